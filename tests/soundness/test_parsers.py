"""Damaged input gives a verdict, `BadInput` or `Rejected`, and never another exception."""

import json
import traceback
from contextlib import contextmanager
from copy import deepcopy

import pytest
from soundness.drawing import Drawing
from soundness.tally import COUNTS, prove, rounds

import lambdaci
from lambdaci.api.verifying import verify
from lambdaci.cli import main
from lambdaci.errors import BadInput, Rejected
from lambdaci.kernel.rules import rulebook

ATOMS = [
    "y1",
    "y1",
    "y2",
    "p",
    "0",
    "1",
    "2",
    "1/2",
    "0.1",
    "1e3",
    "pi",
    "t",
    "c",
    "(-1)",
    "(y1 - y2)",
    "(1 - p)",
]
FUNCTIONS = ["exp", "log", "sqrt", "abs", "sign", "gamma", "Phi", "phi", "-", "m"]
SYMBOLS = [
    *"()[]{},;|<>=+-*/^. \n\0\\'\"%_eE019²٣∞⊥−×é\ud800",
    "**",
    "_||_",
    "->",
    " iff ",
    " if ",
    "never ",
    "not ",
]
CLAIMS = [
    *("1 _||_ 2", "never {1} ⊥ {2} | {}", "markov(1->2)", "minimal(1-2)", "charged(1,2)", "factorises(1; 2)"),
    *("E1", "L5", "levy", "V(y1, y2) = 1/y1", "mass(y1 > 1, y2 = 0) = p", "density(y1, y2 = 0) = p/y1^2"),
    *("modified(y1 = 0) = 1", "chi(1, 2) = p", "eta(1, 2) = 1", "faces() = 2", "allowed(1-2) = 3"),
    "1 _||_ 2 iff p = 0 or (p > 1/2 and true)",
]
FACTS = [
    "view(1;2;3;1;{})",
    "zero(1;2;3)",
    "apart(1;2)",
    "null(1;1;1)",
    "kernel(1;2;3)",
    "graphoid(1)",
    "charged()",
]
JUNK = [
    None,
    True,
    False,
    0,
    -1,
    1,
    2,
    7,
    1.5,
    10**30,
    "",
    "0",
    "1",
    "-1",
    "p",
    "t",
    "1/0",
    "inf",
    "x",
    "(0, 1)",
]
JUNK += [[], [[]], [1], [1, 1], [1, 2], ["1"], [[1, 2, 3]], [None], {}, [{}], {"on": [1, 2]}, {"1": "y1"}]
JUNK += [*CLAIMS, *FACTS]
SIDE = {"parameters": {"p": "[0, 1]"}, "define": {"c": "2*p", "m(u)": "u^-2"}}
AXES = [{"kind": "ray", "direction": [1, 0], "weight": "p"}, {"kind": "ray", "direction": [1, "p"]}]
EDGE = {"on": [1, 2], "kind": "logistic", "theta": "1/2"}
WRITTEN = [
    {"variables": 2, "measure": AXES, "constraints": ["p < 1"], "assume": ["E1"], "title": "Rays", **SIDE},
    {"variables": 3, "measure": [{"kind": "glued", "cliques": [EDGE, EDGE | {"on": [2, 3]}]}]},
    {"variables": 3, "measure": [{"kind": "forest", "edges": [EDGE | {"p": "1/2"}], "margin": "t^-2"}]},
    {"variables": 3, "measure": [{"kind": "husler-reiss", "edges": [[1, 2, 1], {"on": [2, 3], "gamma": 2}]}]},
    {
        "variables": 2,
        "measure": [{"kind": "husler-reiss", "variogram": [[0, "0.5"], ["0.5", 0]], "rounding": 0}],
    },
    {"variables": 3, "measure": [{"kind": "code", "generators": ["110", "011"], "repeated": True}]},
    {
        "variables": 2,
        "measure": [{"kind": "log-gaussian", "rho": "1/2"}, {"kind": "negative-logistic", "theta": 1}],
    },
    {
        "variables": 2,
        "functions": {"k(u, v)": {"margins": "t^-2", "example": "2/(u + v)^3"}, "f(u)": {"mass": "finite"}},
        "measure": [
            {"kind": "density", "density": "k(y1, y2)"},
            {"kind": "ray", "direction": [1, 0], "radial": "f(t)"},
        ],
    },
    {"variables": 3, "given": ["1 _||_ 2", "markov(1->3, 2->3)", "never 2 _||_ 3"], "class": "graphoid"},
    {"variables": 4, "given": ["1 _||_ 2 | 4", "1 _||_ 3 | 4", "2 _||_ 3", "never 1 _||_ 4"]},
    {
        "variables": 3,
        "class": "classical",
        "given": ["1 _||_ 2", "1 _||_ 3"],
        "rule": [
            {"name": "mine", "premises": ["A _||_ B", "A _||_ D"], "conclusion": "A _||_ B,D", "single": "A"}
        ],
    },
]


def formula(rng, depth):
    if not depth or rng.random() < 0.15:
        return rng.choice(ATOMS)
    x, y = formula(rng, depth - 1), formula(rng, depth - 1)
    forms = [f"({x} {rng.choice('+-*/^')} {y})"] * 5 + [f"{rng.choice(FUNCTIONS)}({x})"] * 3
    return rng.choice([*forms, f"ind({x} < {y})", f"max({x}, {y})", f"min({x}, {y})", f"integral({x}, t)"])


def mistyped(rng, text):
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(text))
        end = min(len(text), start + rng.choice([0, 0, 1, 1, 3]))
        text = text[:start] + rng.choice(["", text[start:end] * 2, *rng.sample(SYMBOLS, 4)]) + text[end:]
    return text


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def damaged(rng, value):
    value = json.loads(json.dumps(value))
    for _ in range(rng.choice([1, 1, 2])):
        places = list(slots(value))
        if places:
            (holder, key), (other, other_key), way = rng.choice(places), rng.choice(places), rng.randrange(7)
            if way == 0:
                del holder[key]
            elif way == 1:
                holder[key] = deepcopy(other[other_key])
            elif way == 2 and isinstance(holder[key], str):
                holder[key] = (
                    rng.choice(sorted(rulebook().rules)) if key == "rule" else mistyped(rng, holder[key])
                )
            elif way == 3 and isinstance(holder, list):
                holder.append(deepcopy(holder[key]))
            elif way == 3:
                holder[rng.choice([str(other_key), mistyped(rng, key)])] = deepcopy(holder[key])
            else:
                holder[key] = deepcopy(rng.choice(JUNK))
    return value


class Crashes:
    def __init__(self, kind, refusal):
        self.counts, self.refusal, self.found = COUNTS[f"damaged input: {kind}"], refusal, {}

    @contextmanager
    def on(self, given):
        try:
            yield
            self.counts["taken"] += 1
        except self.refusal:
            self.counts["refused"] += 1
        except Exception as error:
            self.counts["crashed"] += 1
            trace = traceback.format_tb(error.__traceback__)
            self.found.setdefault(trace[-1], f"{given!a}\n{''.join(trace[-4:])}{error!r}")

    def confirm(self):
        assert not self.found, "\n\n".join(self.found.values())
        assert self.counts["taken"] and self.counts["refused"]


def some_tables(rng):
    if rng.random() < 0.5:
        return rng.choice(WRITTEN)
    kinds = ["atoms", "rays", "ladder", "recursive", "forest", "husler_reiss", "logistic", "power_of_sum"]
    return Drawing(rng, [rng.choice(kinds)], parametric=rng.random() < 0.3, size=3).problem().tables


def some_claim(rng, tables):
    plain = ["1 _||_ 2", "1 _||_ 3 | 2", "1 _||_ 2,3", "2 _||_ 3", "L5", "L4", "markov(1-2)", "E1"]
    return rng.choice(plain if "given" in tables or rng.random() < 0.7 else CLAIMS)


def test_formulas():
    crashes = Crashes("formulas", BadInput)
    for rng in rounds("formulas", 250):
        text = formula(rng, rng.randint(1, 3))
        text = mistyped(rng, text) if rng.random() < 0.4 else text
        constant = text.replace("y1", "p").replace("y2", "2")
        part, claim = rng.choice(
            [
                ({"kind": "density", "density": text}, "E1"),
                ({"kind": "exponent", "V": text}, "1 _||_ 2"),
                ({"kind": "ray", "direction": [1, constant]}, "1 _||_ 2"),
                (AXES[0], f"density(y1, y2 = 0) = {text}"),
                (AXES[0], f"mass(y1 > 1, {text} > 1) = 1"),
                (AXES[0], f"charged(1) iff {constant} > 0"),
            ]
        )
        with crashes.on((part, claim)):
            str(prove(lambdaci.Problem({"variables": 2, "measure": [part], **SIDE}), claim))
    crashes.confirm()


def test_claims():
    crashes = Crashes("claims", BadInput)
    problems = [lambdaci.Problem(WRITTEN[0]), lambdaci.Problem(WRITTEN[-2])]
    for rng in rounds("claims", 1500):
        claim = mistyped(rng, rng.choice(CLAIMS + FACTS))
        with crashes.on(claim):
            str(prove(rng.choice(problems), claim))
    crashes.confirm()


def test_problem_tables():
    crashes = Crashes("problem tables", BadInput)
    for rng in rounds("tables", 150):
        tables = some_tables(rng)
        for _ in range(5):
            broken, claim = damaged(rng, tables), some_claim(rng, tables)
            with crashes.on((broken, claim)):
                str(prove(lambdaci.Problem(broken), claim))
    crashes.confirm()


def test_certificates():
    crashes = Crashes("certificates", Rejected)
    for rng in rounds("certificates", 60):
        problem = lambdaci.Problem(tables := some_tables(rng))
        try:
            certificate = problem.certificate([problem.prove(some_claim(rng, tables))])
        except BadInput:
            continue
        for _ in range(20):
            key = rng.choice(["results", "results", "problem", None])
            broken = certificate | {key: damaged(rng, certificate[key])} if key else damaged(rng, certificate)
            with crashes.on(broken):
                list(map(str, verify(broken)))
    crashes.confirm()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "null",
        "{}",
        '{"format": 1',
        "[" * 100_000,
        '{"format": NaN}',
        '{"format": ' + "9" * 9000 + "}",
    ],
    ids=lambda text: text[:14],
)
def test_a_file_that_is_no_certificate_exits_with_1(text, tmp_path, capsys):
    (path := tmp_path / "certificate.json").write_text(text)
    assert main(["verify", str(path)]) == 1
    assert "rejected" in capsys.readouterr().err
