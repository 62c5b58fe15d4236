import json
import random
from collections import Counter

import networkx as nx
import pytest
from asking import ask, expect
from implication.ladder_oracle import (
    elementary,
    holds,
    ordinary,
    points_of,
    random_statement,
    random_tables,
    text,
    two_scales,
)

from lambdaci.api.implications import implies, premises
from lambdaci.api.problems import Problem, load, loads
from lambdaci.api.verifying import verify
from lambdaci.api.writing import problem_text
from lambdaci.errors import BadInput
from lambdaci.kernel.rules import shipped
from lambdaci.measures.variables import members, subsets
from lambdaci.search.implication.elementary import Elementary
from lambdaci.search.implication.prover import Prover

CLASSES = ("any", "explosive", "graphoid", "classical")
LEMMA_E5 = ["1,2,3 _||_ 4,5,6", "1 _||_ 2 | 3", "4 _||_ 5 | 6"]


def rules_in(result):
    return [step["rule"] for step in result.proof["steps"]]


def cited(result):
    return {step["fact"] for step in result.proof["steps"] if step["rule"] == "given"}


@pytest.mark.parametrize(
    ("given", "claim", "verdicts"),
    [
        ("a _||_ b | c,d; a _||_ c", "a _||_ b", "rrrr"),
        ("a _||_ b | c; a _||_ c", "a _||_ b,c", "rppp"),
        ("1 _||_ 2; 1 _||_ 3", "1 _||_ 2,3", "rppr"),
        ("1 _||_ 2 | 3; 1 _||_ 3 | 2", "1 _||_ 2,3", "rrpr"),
        ("1 _||_ 2 | 3; 1 _||_ 3 | 4; 1 _||_ 4 | 2", "1 _||_ 2 | 4", "?ppp"),
        ("markov(1->2, 3->2, 3->4, 5->4)", "1 _||_ 5 | 2,4", "?ppr"),
        ("", "1 _||_ {} | 2", "pppp"),
        ("", "L2", "pppp"),
        ("", "L4", "rppp"),
        ("", "L5", "rrpr"),
        ("", "E0", "rpp "),
        ("", "B", "ppp "),
        ("", "never E1", "rrr "),
        ("", "never L5", "rrrr"),
        ("E1; 1 _||_ 2; 1 _||_ 3", "1 _||_ 2,3", "ppp "),
        ("L4; 1 _||_ 2; 1 _||_ 3 | 2", "1 _||_ 2,3", "pppp"),
        ("L5; 1 _||_ 2 | 3; 1 _||_ 3 | 2", "1 _||_ 2,3", "pppp"),
        ("1 _||_ 2,3; 2 _||_ 1,3; 3 _||_ 1,2", "L4", "pppp"),
        ("1 _||_ 2,3; 2 _||_ 1,3; 3 _||_ 1,2", "L5", "pppp"),
        ("1 _||_ 2,3", "L5", "?ppp"),
        ("1 _||_ 2", "never 1 _||_ 2", "rrrr"),
        ("1 _||_ 2 | 3", "never charged(1,2)", "rpp "),
        ("1 _||_ 2 | 3", "never charged(1,2,3)", "rrr "),
        ("1 _||_ 2 | 3", "charged(1)", "rrr "),
        ("charged(1,2)", "never 1 _||_ 2", "rpp "),
        ("never 1 _||_ 2", "never 1 _||_ 2,3", "pppp"),
        ("never 1 _||_ 2", "never 1 _||_ 3", "rrrr"),
        ("never 1 _||_ 2", "2 _||_ 3", "rrrr"),
        ("never 1 _||_ 2; 1 _||_ 2,3", "2 _||_ 3", "pppp"),
        ("markov(1->2->3)", "markov(1-2-3)", "pppp"),
        ("markov(1-2-3)", "markov(3->2->1)", "pppp"),
        ("markov(1->2, 3->2)", "markov(1-2-3)", "rrrr"),
        ("3 _||_ 1 | 2; 4 _||_ 1,2 | 3", "markov(1-2-3-4)", "?ppp"),
        ("1 _||_ 3 | 2,4; 1 _||_ 4 | 2,3; 2 _||_ 4 | 1,3", "markov(1-2-3-4)", "rrpr"),
    ],
)
def test_each_kind_of_claim(given, claim, verdicts):
    """A letter for each class: proved, refuted, not asked, or meaningless there."""
    for class_, letter in zip(CLASSES, verdicts, strict=True):
        if letter == " ":
            with pytest.raises(BadInput, match="class classical"):
                implies(given, claim, class_)
        elif letter != "?":
            problem = premises(given, class_, naming=[claim])
            result = problem.prove(claim)
            assert result.verdict == {"p": "proved", "r": "refuted"}[letter], class_
            (replayed,) = verify(json.loads(json.dumps(problem.certificate([result]))))
            assert replayed.verdict == result.verdict


def test_lemma_e5_is_as_short_as_in_the_paper():
    result = implies([*LEMMA_E5, "2 _||_ 3 | 4"], "1,4 _||_ 2,5 | 3,6")
    assert cited(result) == set(LEMMA_E5)
    axioms = [rule for rule in rules_in(result) if rule not in ("given", "class", "L4-holds")]
    assert len(axioms) <= 8
    assert all(rule.startswith("L") for rule in axioms)


@pytest.mark.parametrize("name", ["lemma-e-5", "proposition-3-5", "theorem-5-3"])
def test_the_shipped_results(name):
    problem = load(shipped("proofs") / f"{name}.toml")
    assert len(problem.claims) >= 2
    assert [problem.prove(claim).verdict for claim, _ in problem.claims] == [v for _, v in problem.claims]


@pytest.mark.parametrize("class_", CLASSES)
def test_random_queries_against_the_definition(class_):
    rng, verdicts = random.Random(class_), Counter()
    tables = random_tables(5, 60)
    measures = [two_scales(t) for t in tables] if class_ == "explosive" else tables * (class_ != "graphoid")
    true = ordinary if class_ == "classical" else holds
    for _ in range(120):
        goal, *given = (random_statement(rng, 5) for _ in range(rng.randint(3, 8)))
        result = premises([text(*sets) for sets in given], class_, variables=5).prove(text(*goal))
        verdicts[result.verdict] += 1
        if result.verdict == "refuted":
            points = points_of(result.counter)
            assert all(true(points, *sets) for sets in given)
            assert not true(points, *goal)
        elif result.verdict == "proved":
            assert all(true(points, *goal) for points in measures if all(true(points, *s) for s in given))
    assert verdicts["unknown"] <= 1
    assert min(verdicts["proved"], verdicts["refuted"]) >= 5


def closed_by_brute_force(given, n, intersection):
    known = set()
    for a, b, c in given:
        for i, j in ((1 << i, 1 << j) for i in members(a) for j in members(b)):
            known |= {s for more in subsets((a | b) & ~i & ~j) for s in ((i, j, c | more), (j, i, c | more))}
    while True:
        new = set()
        for i, j, c in known:
            for k in (1 << k for k in members(c)):
                if (i, k, c ^ k) in known or (intersection and (i, k, c ^ k | j) in known):
                    new |= {(i, j, c ^ k), (j, i, c ^ k), (i, k, c ^ k | j), (k, i, c ^ k | j)}
        if new <= known:
            return {sets for sets in elementary(n) if sets in known}
        known |= new


@pytest.mark.parametrize("class_", ["explosive", "graphoid"])
def test_both_closures_agree_with_brute_force_and_their_proofs_are_checked(class_):
    rng = random.Random(7)
    for _ in range(25):
        given = [random_statement(rng, 6, (1, 1, 1, 1)) for _ in range(rng.randint(3, 7))]
        expected = closed_by_brute_force(given, 6, class_ == "graphoid")
        prover = Prover(premises([text(*sets) for sets in given], class_, variables=6).setting)
        bitwise = Elementary(prover.writer, 6, prover.stated, prover.intersection)
        for derive in (prover.closure.run, bitwise.derive):
            prover.writer.start()
            found = {sets: known for sets in elementary(6) if (known := derive(sets))}
            assert set(found) == expected
            assert all(prover.writer.step(known, sets).fact.sets == sets for sets, known in found.items())


def dag_premises(rng, n):
    names = rng.sample(range(n), n)
    dag, given = nx.DiGraph(), []
    for k, v in enumerate(names):
        parents = rng.sample(names[max(0, k - 6) : k], min(k, rng.choice([0, 1, 1, 2, 3])))
        dag.add_node(v)
        dag.add_edges_from((u, v) for u in parents)
        if rest := set(names[:k]) - set(parents):
            given.append(text(1 << v, sum(1 << u for u in rest), sum(1 << u for u in parents)))
    rng.shuffle(given)
    return dag, names, given


@pytest.mark.parametrize("listed", [True, False])
def test_a_dag_against_networkx(listed):
    rng, verdicts = random.Random(3), Counter()
    for _ in range(4):
        dag, names, given = dag_premises(rng, 40)
        given = given if listed else [f"markov({', '.join(f'{u + 1}->{v + 1}' for u, v in dag.edges)})"]
        classical, explosive = (premises(given, c, variables=40) for c in ("classical", "explosive"))
        for _ in range(25):
            start = rng.randrange(25)
            i, j, *c = rng.sample(names[start : start + 15], rng.randint(2, 9))
            claim = text(1 << i, 1 << j, sum(1 << v for v in c))
            separated = nx.is_d_separator(dag, {i}, {j}, set(c))
            assert classical.prove(claim).verdict == ("proved" if separated else "refuted")
            verdicts[separated, explosive.prove(claim).verdict] += 1
    assert (
        {(True, "proved"), (False, "refuted")}
        <= set(verdicts)
        <= {(True, "proved"), (False, "refuted"), (False, "proved")}
    )


def test_large_graphs_take_no_exponential_work():
    grid = ", ".join(
        f"{v}-{v + step}"
        for v in range(1, 201)
        for step in (1, 20)
        if v + step <= 200 and (step > 1 or v % 20)
    )
    wall = ",".join(str(v) for v in range(10, 200, 20))
    for class_ in CLASSES:
        problem = premises(f"markov({grid})", class_)
        assert problem.prove(f"1 _||_ 200 | {wall}").verdict == "proved"
        assert problem.prove(f"1 _||_ 200 | {wall[3:]}").verdict == "refuted"
        assert problem.prove(f"markov({grid}, 1-200)").verdict == "proved"
        assert problem.prove(f"markov({grid[5:]})").verdict == "refuted"
    zigzag = "markov(" + ", ".join(f"{v - 1}->{v}, {v + 1}->{v}" for v in range(2, 200, 2)) + ")"
    claim = "1 _||_ 199 | " + ",".join(map(str, range(2, 200, 2)))
    counter = Problem(implies(zigzag, claim, "classical").counter)
    assert len(counter.tables["measure"][0]["generators"]) == 100
    assert [counter.prove(claim).verdict for claim, _ in counter.claims] == ["proved", "refuted"]
    assert implies(zigzag, claim, "explosive").verdict == "proved"


def test_a_proof_along_an_ordering_cites_only_what_it_needs():
    chain = [text(1 << v, (1 << v - 1) - 1, 1 << v - 1) for v in range(2, 60)]
    assert len(cited(premises(chain).prove("20 _||_ 24 | 21"))) == 3


@pytest.mark.parametrize(
    ("given", "claim", "class_"),
    [
        ("", "L4", "any"),
        ("", "L5", "explosive"),
        ("", "E1", "any"),
        ("1 _||_ 2", "never 1 _||_ 2", "explosive"),
        ("a _||_ b; never a _||_ c", "a _||_ b | c", "explosive"),
        ("1 _||_ 2; 1 _||_ 3", "1 _||_ 2,3", "classical"),
        ("markov(1-2-3-4)", "1 _||_ 4", "graphoid"),
        ("markov(1->2, 3->2, 3->4, 5->4, 5->6, 7->6)", "1 _||_ 7 | 2,4,6", "classical"),
    ],
)
def test_a_printed_counter_measure_is_a_problem_whose_claims_hold(given, claim, class_):
    counter = loads(problem_text(implies(given, claim, class_).counter))
    assert [counter.prove(claim).verdict for claim, _ in counter.claims] == [v for _, v in counter.claims]
    assert counter.claims[-1] == (claim, "refuted")


COMPOSITION = {
    "name": "composition",
    "premises": ["A _||_ B | C", "A _||_ D | C"],
    "conclusion": "A _||_ B,D | C",
}


def test_a_rule_of_the_user_is_an_assumption_only_where_it_is_used():
    given = ["1 _||_ 2 | 4", "1 _||_ 3 | 4"]
    problem = Problem({"variables": 4, "class": "classical", "given": given, "rule": [COMPOSITION]})
    results = list(problem.prove_each(["1 _||_ 2 | 3,4", "2 _||_ 1 | 4", "1 _||_ 2"]))
    found = [(result.verdict, result.assumptions) for result in verify(problem.certificate(results))]
    assert found == [("proved", ("composition",)), ("proved", ()), ("refuted", ())]


def test_a_counter_measure_must_obey_the_rules_of_the_user():
    tables = {"variables": 3, "class": "classical", "given": ["1 _||_ 2", "1 _||_ 3"]}
    problem = Problem(tables)
    certificate = problem.certificate([problem.prove("1 _||_ 2,3")])
    with pytest.raises(Exception, match="breaks the rule composition"):
        verify(certificate | {"problem": tables | {"rule": [COMPOSITION]}})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "L4"}, "already a rule"),
        ({"conclusion": "A _||_ B,D | C,E,F"}, "E and F always stand together"),
        ({"conclusion": "E1"}, "are statements"),
        ({"check": "logic.trivial"}, "unknown key"),
        ({"conclusion": "a _||_ b"}, "unknown variable"),
        ({"side": "C is not empty"}, "would not be checked"),
        ({"name": " "}, "cannot be blank"),
    ],
)
def test_a_bad_rule_is_bad_input(change, message):
    with pytest.raises(BadInput, match=message):
        Problem({"variables": 3, "given": [], "rule": [COMPOSITION | change]})


def test_under_e0_only_statements_with_no_condition_forbid_faces():
    given = premises(["E0", "1 _||_ 2", "1 _||_ 3", "2 _||_ 3 | 4"], "any")
    expect(given, holds=["1 _||_ 2,3"], never=["charged(1,2)", "charged(1,3,4)"])
    # An atom on {2,3} and a ray on {2,3,4} meet the premises.
    assert ask(given, "never charged(2,3)").verdict != "proved"
    expect(premises(["1 _||_ 2"], "any"), fails=["never charged(1,2)"])
