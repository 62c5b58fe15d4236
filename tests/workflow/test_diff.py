import json
import random
import shutil
import subprocess
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

import lambdaci as lc
from lambdaci import atom, density, measure, ray
from lambdaci.api.sameness import sameness


def changes(found):
    return {(change.direction, change.what, change.name) for change in found.changes}


def test_it_names_what_broke(run, broken):
    Path("new.toml").write_text(broken)
    status, out, _ = run("diff", "model.toml", "new.toml", "-v")
    assert (status, out.startswith("Not the same: for p = ")) == (1, True)
    assert "lost    statement  1 _||_ 3 | 2\n" in out
    listed = json.loads(run("diff", "new.toml", "model.toml", "--json").out)["changes"]
    assert [(x["direction"], x["name"]) for x in listed] == [
        ("gained", "1 _||_ 3 | 2"),
        ("gained", "markov(1-2, 2-3)"),
    ]
    assert run("diff", "model.toml", "model.toml").status == 0


def test_faces_and_conditions():
    found = lc.diff(measure(2, ray([1, 0]), ray([0, 1])), measure(2, ray([1, 0]), atom([1, 1])))
    assert changes(found) == {
        ("lost", "statement", "1 _||_ 2"),
        ("lost", "condition", "E0"),
        ("lost", "condition", "E1"),
        ("lost", "face", "{2}"),
        ("gained", "face", "{1,2}"),
    }


K = "2/(y1 + y2)^3"
P = {"parameters": {"p": "(0, 1)"}}
F = {"functions": {"m(t)": {"mass": "infinite"}}}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (lambda: measure(2, ray([1, 2], weight=2)), lambda: measure(2, ray([2, 4]))),
        (lambda: measure(2, ray([1, 0])), lambda: measure(2, density("y1^-2", on=[1]))),
        (lambda: measure(2, lc.exponent("max(1/y1, 1/y2)")), lambda: measure(2, ray([1, 1]))),
        (lambda: measure(2, lc.max_linear([(1, 2, 3)])), lambda: measure(2, ray([1, 3]), ray([0, 1]))),
        (lambda: measure(2, lc.logistic("1/2")), lambda: measure(2, lc.exponent("sqrt(y1^-2 + y2^-2)"))),
        (
            lambda: measure(2, density(K)),
            lambda: measure(2, density(f"{K}*ind(y1 < y2)"), density(f"{K}*ind(y1 > y2)")),
        ),
        (lambda: measure(["a", "b"], ray([1, 2])), lambda: measure(["b", "a"], ray([2, 1]))),
        (lambda: measure(3, ray([1, 2, 3])).marginal(1, 2), lambda: measure(2, ray([1, 2]))),
        (lambda: measure(2, ray([1, 2])), lambda: measure(3, ray([1, 2, 0]), ray([1, 1, 1])).restrict(1, 2)),
        (lambda: measure(3, ray([1, 2, 0]), ray([1, 1, 1])).restrict(1, 2), lambda: measure(2, ray([1, 2]))),
        (
            lambda: measure(2, ray([1, "p"]), **P),
            lambda: measure(2, ray([1, "q"]), parameters={"q": "(0,1)"}),
        ),
        (
            lambda: measure(1, ray([1], "m(t)", weight=2), **F),
            lambda: measure(1, density("m(y1)"), ray([1], "m(t)"), **F),
        ),
        (lambda: lc.premises("1 _||_ 2,3"), lambda: lc.premises("1 _||_ 2; 1 _||_ 3 | 2")),
    ],
)
def test_the_same_in_other_words(old, new):
    found = lc.diff(old(), new())
    assert (found.status, found.changes) == (0, ()), found.reason


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (lambda: measure(2, ray([1, 2])), lambda: measure(2, ray([2, 4]))),
        (lambda: measure(2, ray([1, 2])), lambda: measure(2, ray([1, 2], power=[1, 2]))),
        (lambda: measure(2, ray([1, 2])), lambda: measure(2, ray([1, "2 + 10^-40"]))),
        (lambda: measure(2, density(K)), lambda: measure(2, density(f"{K}*(1 + ind(7 < y1 < 7.000001))"))),
        (lambda: measure(2, density(K)), lambda: measure(2, density("-2/(y1 - y2)^3*(-1)", signs="+-"))),
        (lambda: measure(["a", "b"], ray([1, 2])), lambda: measure(["b", "a"], ray([1, 2]))),
        (lambda: measure(1, atom([1])), lambda: measure(1, lc.ladder([[1]]))),
        (lambda: measure(1, ray([1], weight="p"), **P), lambda: measure(1, ray([1], weight="1 - p"), **P)),
        (lambda: measure(1, ray(["p"]), **P), lambda: measure(1, ray(["p"]), parameters={"p": "(0, 1]"})),
        (lambda: measure(1, ray(["c"]), define={"c": 1}), lambda: measure(1, ray(["c"]), define={"c": 2})),
        (lambda: measure(1, ray([1], "m(t)"), **F), lambda: measure(1, ray([2], "m(t)"), **F)),
        (lambda: measure(2, ray([1, 1])), lambda: measure(3, ray([1, 1, 0]))),
        (lambda: lc.premises("1 _||_ 2,3"), lambda: lc.premises("1 _||_ 2 | 3")),
        (lambda: lc.premises("1 _||_ 2"), lambda: lc.premises("1 _||_ 2", "any")),
    ],
)
def test_near_misses_differ(old, new):
    assert lc.diff(old(), new()).status == 1


def test_it_says_when_it_cannot_tell(monkeypatch):
    old = measure(1, ray([1], weight="p"), constraints=["p^2 < 1/2"], **P)
    assert lc.diff(old, measure(1, ray([1], weight="p"), constraints=["p^2 < 0.51"], **P)).status in (1, 3)
    narrow = measure(1, ray([1], weight="1 + ind(0.37 <= p <= 0.37)"), **P)
    assert lc.diff(measure(1, ray([1]), **P), narrow).status in (1, 3)
    monkeypatch.setattr("lambdaci.api.sameness.shown", lambda *_: False)
    assert lc.diff(measure(1, ray([1])), measure(1, ray([2], weight="1/2")), timeout=None).status == 3


def test_against_adding_up_rays():
    """The ray t·d with density w/t² is the ray t·d/s with density w·s/t²."""
    rng, seen = random.Random(5), Counter()

    def canonical(rays):
        total = Counter()
        for direction, weight in rays:
            size = max(map(abs, direction))
            total[tuple(Fraction(x, size) for x in direction)] += weight * size
        return total

    for _ in range(40):
        options = [(1, 0), (2, 0), (1, -1), (2, -2)]
        sides = [[(rng.choice(options), rng.randint(1, 2)) for _ in range(rng.randint(1, 2))] for _ in "ab"]
        old, new = (measure(2, *(ray(d, weight=w) for d, w in rays)) for rays in sides)
        same = canonical(sides[0]) == canonical(sides[1])
        assert lc.diff(old, new, timeout=None).status == (0 if same else 1), sides
        seen[same] += 1
    assert min(seen[True], seen[False]) > 0


def test_one_edge_of_a_large_forest():
    def path(last):
        edges = [{"on": [v, v + 1], "gamma": last if v == 30 else 1, "p": "1/2"} for v in range(1, 40)]
        return measure(40, lc.forest(edges))

    ((same, reason),) = sameness(path(1), path(2))
    assert (same, "marginal on {30,31}" in reason) == ("refuted", True)


def test_bad_input(run):
    Path("premises.toml").write_text("variables = 3\ngiven = []")
    Path("invalid.toml").write_text(Path("model.toml").read_text().replace("1 - p", "-p"))
    for old, new in [
        ("model.toml", "premises.toml"),
        ("invalid.toml", "invalid.toml"),
        ("no.toml", "model.toml"),
    ]:
        assert run("diff", old, new).status == 2
    assert "neither a file nor" in run("diff", "--", "--output=x", "model.toml").err


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_revision_brings_its_own_matrix(run):
    Path("sub").mkdir()
    Path("sub/m.toml").write_text('variables = 3\n[[measure]]\nkind = "husler-reiss"\nvariogram = "../g.csv"')
    Path("g.csv").write_text("0,1,2\n1,0,1\n2,1,0\n")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "First"]):
        subprocess.run(["git", *words], check=True)
    assert run("diff", "HEAD", "sub/m.toml").status == 0
    Path("g.csv").write_text("0,1,1\n1,0,1\n1,1,0\n")
    status, out, _ = run("diff", "HEAD", "sub/m.toml")
    assert (status, "lost    statement  1 _||_ 3 | 2" in out) == (1, True)
    assert run("diff", "HEAD:sub/m.toml", "HEAD").status == 0
    status, _, err = run("diff", "nowhere", "sub/m.toml")
    assert (status, "git says" in err) == (2, True)
