import json
import random
import subprocess
import sys

import pytest
from implication.ladder_oracle import elementary, random_statement, text

from lambdaci.api.implications import census, closure, premises, variables_in
from lambdaci.cli import main
from lambdaci.kernel.checks.logic import weaker
from lambdaci.measures.facts import parse_fact
from lambdaci.search.implication.census import AXIOMS, REALISED, VIEWS, Structures, Task, examine

RULE = """
[[rule]]
name = "composition"
premises = ["A _||_ B | C", "A _||_ D | C"]
conclusion = "A _||_ B,D | C"
"""


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main(words)
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("claims", "variables"),
    [
        (["2 _||_ 1 | 3"], 3),
        (["10 _||_ 2"], ["2", "10"]),
        (["never rain⊥dam|B", "markov(town->dam)", "E1"], ["rain", "dam", "B", "town"]),
        (["a_||_b"], ["a", "b"]),
        (["never L4"], 3),
    ],
)
def test_variables_are_read_off_the_claims(claims, variables):
    assert variables_in(claims) == variables


def test_implies(run):
    assert run("implies", "1 _||_ 2; 1 _||_ 3", "1 _||_ 2,3")[0] == 0
    status, said = run("implies", "--class", "Classical", "--json", "1 _||_ 2", "1 _||_ 3", "1 _||_ 2,3")
    assert (status, json.loads(said)["results"][0]["verdict"]) == (1, "refuted")
    assert run("implies", "--variables", "2", "L5")[0] == 0
    assert run("implies", "--variables", "a,b", "a _||_ c") == (
        2,
        "lambdaci: claim 'a _||_ c': unknown variable 'c'; known: a, b\n",
    )


def test_a_rule_file_ends_up_in_the_certificate(run, tmp_path):
    (tmp_path / "mine.toml").write_text(RULE)
    words = [
        "implies",
        "--rules",
        "mine.toml",
        "1 _||_ 2 | 4",
        "1 _||_ 3 | 4",
        "1 _||_ 2,3 | 4",
        "--certificate",
    ]
    assert run(*words, "mine.toml")[0] == 2
    assert run(*words, "proof.json")[0] == 0
    (tmp_path / "mine.toml").unlink()
    status, said = run("verify", "proof.json")
    assert (status, "(assuming composition)" in said) == (0, True)
    assert "mine.toml: cannot be read" in run(*words, "proof.json")[1]


@pytest.mark.parametrize("class_", ["any", "explosive", "graphoid", "classical"])
def test_the_closure_is_maximal_and_gives_just_what_is_implied(class_):
    rng = random.Random(5)
    for _ in range(4):
        problem = premises([text(*random_statement(rng, 4)) for _ in range(3)], class_, variables=4)
        found = closure(problem)
        listed = [parse_fact(claim, problem.setting.variables).sets for claim in found.statements]
        assert found.complete
        assert not any(weaker(one, other) for one in listed for other in listed if one != other)
        for sets in elementary(4):
            assert any(weaker(sets, other) for other in listed) == (
                problem.prove(text(*sets)).verdict == "proved"
            )


def test_closure_says_how_far_it_goes(run):
    status, said = run("closure", "1 _||_ 2", "1 _||_ 3", "--certificate", "all.json")
    assert (status, said.splitlines()[1:-1]) == (0, ["  1 _||_ 2,3"])
    assert run("verify", "all.json")[0] == 0
    assert "more may follow" in run("closure", "1 _||_ 2", "--variables", "12")[1]
    status, said = run("closure", "markov(1-2)", "--variables", "100")
    assert (status, "too many" in said) == (3, True)


def test_equivalent(run, tmp_path):
    (tmp_path / "chain.toml").write_text('variables = 3\ngiven = ["markov(1->2->3)"]\n')
    assert run("equivalent", "chain.toml", "3 _||_ 1 | 2")[0] == 0
    status, said = run("equivalent", "1 _||_ 2,3", "1 _||_ 2; 1 _||_ 3", "--class", "classical")
    assert status == 1
    assert said.startswith("not equivalent: 1 _||_ 2,3 follows from the first, but not from the second")
    assert json.loads(run("equivalent", "1 _||_ 2", "1 _||_ 3", "--json")[1])["separating"] == "1 _||_ 3"
    (tmp_path / "other.toml").write_text("variables = 4\ngiven = []\n")
    assert "same variables" in run("equivalent", "chain.toml", "other.toml")[1]
    assert "brings its own" in run("equivalent", "chain.toml", "other.toml", "--class", "any")[1]


@pytest.mark.parametrize(
    ("class_", "closed", "realised"),
    [("explosive", 22, 18), ("graphoid", 18, 14), ("classical", 22, 22), ("any", 80, 52)],
)
def test_the_census_on_three_variables_is_exact(class_, closed, realised):
    found = census(3, class_)
    assert (found.axioms.labelled, found.rules.labelled, found.realised.labelled) == (
        closed,
        realised,
        realised,
    )


def test_the_census_on_four_variables():
    """26,424 and 6,482 are the published numbers of semi-graphoids and graphoids."""
    assert sum(Structures(4, "graphoid").classes().values()) == 6482
    found = census(4)
    assert (found.axioms, found.views.labelled) == ((26424, 1512), 12434)
    assert (found.rules, found.realised, len(found.open)) == ((6652, 423), (6568, 418), 3)


@pytest.mark.parametrize(
    ("holding", "stage"),
    [
        (((1, 2, 0), (1, 4, 0)), AXIOMS),
        (((1, 2, 8), (1, 2, 0), (1, 2, 4)), VIEWS),
        (((1, 2, 4), (1, 4, 8)), REALISED),
    ],
)
def test_each_stage_of_the_census(holding, stage):
    assert examine(Task(4, "explosive", holding)).stage == stage


def test_census_refuses_what_it_cannot_list(run):
    assert run("census", "5") == (2, "lambdaci: a census of class explosive takes 1 to 4 variables\n")
    assert json.loads(run("census", "2", "--json")[1])["realised"] == {"labelled": 2, "unlabelled": 2}


def test_premises_need_no_heavy_library():
    script = (
        "import sys; from lambdaci.api.implications import implies\n"
        "assert implies('', 'L4', 'any').verdict == 'refuted'\n"
        "assert not {'flint', 'z3', 'numpy', 'sympy', 'networkx'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
