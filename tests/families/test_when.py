import json
from fractions import Fraction
from itertools import product

import pytest
from asking import ask, expect, problem

import lambdaci
from lambdaci.api.conditions import when
from lambdaci.cli import main

DIAMOND = {"kind": "max-linear", "edges": [[1, 2, "a"], [1, 3, "b"], [2, 4, "c"], [3, 4, "d"]]}
TRIANGLE = {"kind": "husler-reiss", "variogram": [[0, "a", "c"], ["a", 0, "b"], ["c", "b", 0]]}
CHAIN = {
    "kind": "forest",
    "edges": [{"on": [1, 2], "p": "p", "gamma": 1}, {"on": [2, 3], "p": "q", "gamma": 2}],
}


def test_the_conditions_of_the_paper():
    diamond = problem(4, DIAMOND, parameters=dict.fromkeys("abcd", "(0, inf)"))
    assert when(diamond, "1 _||_ 4 | 2").condition == "a*c >= b*d"
    assert when(diamond, "never 1 _||_ 4 | 2").condition == "a*c < b*d"
    assert when(diamond, "2 _||_ 3 | 1").condition == "true"
    assert when(diamond, "2 _||_ 3").condition == "false"
    triangle = problem(3, TRIANGLE, parameters=dict.fromkeys("abc", "[1, 3]"))
    assert str(when(triangle, "1 _||_ 3 | 2")) == "1 _||_ 3 | 2 iff c = a + b"


@pytest.mark.parametrize("claim", ["1 _||_ 3", "charged(2)", "charged(1,2)", "markov(1-2)", "faces() = 3"])
def test_a_condition_agrees_with_the_verdicts_on_a_grid(claim):
    model = problem(3, CHAIN, parameters=dict.fromkeys("pq", "[0, 1]"))
    found = when(model, claim)
    assert found.necessary
    python = found.condition.replace(" = ", " == ")
    for p, q in product([0, Fraction(1, 3), 1], repeat=2):
        verdict = model.at({"p": str(p), "q": str(q)}).prove(claim).verdict
        assert (verdict == "proved") == eval(python, {"p": p, "q": q})


def test_both_directions_are_checked():
    expect(
        problem(3, CHAIN, parameters=dict.fromkeys("pq", "[0, 1]")),
        holds=[
            "1 _||_ 3 iff p*q = 0",
            "1 _||_ 3 iff (p = 0 or q = 0) and true",
            "1 _||_ 3 if p = 0",
            "(never 1 _||_ 3) iff 0 < p and 0 < q",
            "charged(2) iff p != 1 and q/(1 - p) < 1/(1 - p)",
            "B iff true",
        ],
        fails=["1 _||_ 3 iff p = 0", "1 _||_ 3 iff p*q < 1/100", "1 _||_ 3 if p <= 1/100", "E1 iff false"],
    )


def test_a_condition_that_is_only_sufficient_says_so():
    # χ is not known across three log-Gaussian edges.
    edges = [{"on": [v, v + 1], "kind": "log-gaussian", "rho": "1/2", "p": "p"} for v in (1, 2, 3)]
    model = problem(4, {"kind": "forest", "edges": edges}, parameters={"p": "[0, 1]"})
    found = when(model, "chi(1, 4) = 0")
    assert (found.condition, found.necessary) == ("p = 0", False)
    assert "only sufficient" in str(found)
    assert ask(model, found.results[0].claim).verdict == "proved"


@pytest.mark.parametrize("condition", ["p + 1 and q = 0", "z = 1", "p = 0 or", "y1 > 0"])
def test_bad_conditions(condition):
    with pytest.raises(lambdaci.BadInput):
        problem(3, CHAIN, parameters=dict.fromkeys("pq", "[0, 1]")).prove(f"1 _||_ 3 iff {condition}")


def test_the_command_writes_a_certificate(tmp_path, capsys):
    path, out = tmp_path / "p.toml", tmp_path / "c.json"
    path.write_text(str(problem(3, CHAIN, parameters=dict.fromkeys("pq", "[0, 1]"))))
    assert main(["when", str(path), "1 _||_ 2", "--json", "--certificate", str(out)]) == 0
    assert json.loads(capsys.readouterr().out)["condition"] == "p = 0"
    assert main(["verify", str(out)]) == 0
    out.write_text(out.read_text().replace("iff p = 0", "iff q = 0"))
    assert main(["verify", str(out)]) == 1
