import random

import pytest
from implication.ladder_oracle import holds, ordinary, random_statement, random_tables, text, two_scales

from lambdaci.api import problems
from lambdaci.errors import Rejected
from lambdaci.kernel.checks.tables import broken_instance, evaluate
from lambdaci.kernel.problem import Problem
from lambdaci.kernel.steps import Setting
from lambdaci.measures.facts import Fact, parse_fact
from lambdaci.measures.graphs import Graph
from lambdaci.measures.tables import Code, Table
from lambdaci.measures.variables import Variables, subsets
from lambdaci.search.implication.paths import stretches

FOUR = Variables("1234")
STATEMENTS = [(a, b, c) for a in range(1, 16) for b in subsets(15 & ~a) if b for c in subsets(15 & ~a & ~b)]


def model(table, repeated):
    points = [{v: s for v, s in enumerate(point) if s} for point, _ in table]
    return Table(points, [mass for _, mass in table], repeated)


@pytest.mark.parametrize("repeated", [True, False])
def test_counting_agrees_with_the_definition(repeated):
    rng, answers = random.Random(1), set()
    for table in random_tables(5, 400):
        for sets in (random_statement(rng, 5) for _ in range(6)):
            answer = model(table, repeated).independent(*sets)
            assert answer == holds(two_scales(table) if repeated else table, *sets)
            answers.add(answer)
    assert answers == {True, False}


@pytest.mark.parametrize("kind", ["atom", "ladder"])
def test_counting_agrees_with_the_engine_for_measures(kind):
    """Weights in quotes are no whole numbers to the rule `table`, so the engine must use its own rules."""
    rng = random.Random(6)
    for table in random_tables(4, 40, seed=6):
        parts = [{"at": list(p)} if kind == "atom" else {"points": [list(p)]} for p, _ in table]
        parts = [{"kind": kind, "weight": str(m), **part} for part, (_, m) in zip(parts, table, strict=True)]
        problem = problems.Problem({"variables": 4, "measure": parts})
        for sets in (random_statement(rng, 4) for _ in range(5)):
            result = problem.prove(text(*sets))
            assert all(step["rule"] != "table" for step in result.proof["steps"])
            assert (result.verdict == "proved") == model(table, kind == "ladder").independent(*sets)


def test_a_code_in_a_sum_is_listed():
    code = {"kind": "code", "generators": ["101", "011", "110"], "repeated": True}
    problem = problems.Problem(
        {"variables": 4, "measure": [code | {"on": [1, 2, 3]}, {"kind": "atom", "at": [0, 0, 0, 1]}]}
    )
    verdicts = [problem.prove(claim).verdict for claim in ("1 _||_ 4", "1 _||_ 2", "1 _||_ 2 | 3")]
    assert verdicts == ["proved", "refuted", "refuted"]


def test_a_finite_table_on_one_face_is_a_random_vector():
    rng = random.Random(2)
    for table in random_tables(4, 200):
        shifted = [(tuple(s + 1 for s in point), mass) for point, mass in table]
        sets = random_statement(rng, 4)
        assert model(shifted, False).ordinary
        assert model(shifted, False).independent(*sets) == ordinary(table, *sets)


@pytest.mark.parametrize("repeated", [True, False])
def test_ranks_agree_with_the_listed_code(repeated):
    rng = random.Random(3)
    for _ in range(100):
        code = Code({v: rng.randrange(16) for v in range(5)}, 4, repeated)
        sets = random_statement(rng, 6)
        assert code.independent(*sets) == code.table().independent(*sets)
        listed = [tuple(point.values()) for point in code.reduced().table().points]
        assert sorted(listed) == sorted({tuple(point.values()) for point in code.table().points})


@pytest.mark.parametrize("repeated", [True, False])
def test_markov_properties_and_axioms_agree_with_enumeration(repeated):
    rng, answers = random.Random(4), set()
    for table in random_tables(4, 120, seed=4):
        found = model(table, repeated)
        edges = frozenset((u, v) for v in range(4) for u in range(v) if rng.random() < 0.6)
        graph = Graph(15, edges, rng.random() < 0.5)
        markov = all(found.independent(*sets) for sets in STATEMENTS if graph.separates(*sets))
        assert evaluate(found, Fact("markov", detail=graph), FOUR)[0] == markov
        for axiom in ("L4", "L5"):
            obeyed = all(
                found.independent(a, b | d, c)
                for a, b, c in STATEMENTS
                for d in subsets(15 & ~(a | b | c))
                if found.independent(a, b, c if axiom == "L4" else c | d) and found.independent(a, d, b | c)
            )
            assert evaluate(found, Fact(axiom), FOUR)[0] == obeyed
            answers.add((markov, obeyed))
    assert len(answers) == 4


def test_without_contraction_a_zero_variable_cannot_be_dropped_from_a_dag():
    """Example 3.6 has 1 ⊥ 2 and 1 ⊥ 3 | 2,4. Without node 4 the graph would also ask for 1 ⊥ 3."""
    example = Table([{2: 1}, {0: 1, 1: 1, 2: 1}], [1, 1], repeated=False)
    assert evaluate(example, parse_fact("markov(1->4, 2->4, 4->3, 2->3)", FOUR), FOUR)[0]
    assert not evaluate(example, parse_fact("markov(2->3)", FOUR), FOUR)[0]


def test_the_stretches_of_a_path_have_its_separations_and_no_more():
    path, graph = stretches([2, 0, 3, 1]), Graph(15, frozenset({(0, 2), (0, 3), (1, 3)}), False)
    assert all(path.independent(*sets) == graph.separates(*sets) for sets in STATEMENTS)
    assert broken_instance(stretches(range(20)), "L5", Variables([str(v) for v in range(20)])) is None


@pytest.mark.parametrize(
    ("extra", "part", "fact"),
    [
        ({}, {"kind": "ray", "direction": [1, 1, 0]}, "1 _||_ 2"),
        ({}, {"kind": "ray", "direction": [1, 1, 0]}, "not 1 _||_ 3"),
        ({}, {"kind": "ray", "direction": [1, 1, 1]}, "L5"),
        ({}, {"kind": "ray", "direction": [1, 0, 1]}, "markov(1-2, 2-3)"),
        ({}, {"kind": "ray", "direction": [1, 1, 0]}, "ordinary"),
        ({}, {"kind": "ray", "direction": [1, 1, 0]}, "levy"),
        ({}, {"kind": "ray", "direction": [1, 1, 0]}, "E1(1)"),
        ({}, {"kind": "ray", "direction": [0, 0, 0]}, "valid"),
        ({}, {"kind": "ray", "direction": [1, 1, 0], "radial": "1"}, "valid"),
        ({}, {"kind": "atom", "at": [1, 1, 0]}, "E1"),
        ({}, {"kind": "atom", "at": [1, 1, 0], "weight": -1}, "valid"),
        ({}, {"kind": "atom", "at": [1, 1], "on": [1, 1]}, "valid"),
        ({}, {"kind": "ladder", "points": [[1, 1, 0]], "masses": [0]}, "charged(1,2)"),
        ({}, {"kind": "ladder", "points": [[1, 1, 0]], "weight": 0}, "charged(1,2)"),
        ({}, {"kind": "code", "generators": ["120"]}, "valid"),
        ({"restrict": [1, 2]}, {"kind": "ray", "direction": [1, 1, 1]}, "not 1 _||_ 2"),
        ({"marginal": [1, 2]}, {"kind": "ray", "direction": [1, 1, 1]}, "not charged(1,2)"),
    ],
)
def test_the_table_rule_rejects(extra, part, fact):
    setting = Setting(Problem({"variables": 3, "measure": [part], **extra}))
    with pytest.raises(Rejected):
        setting.infer("table", parse_fact(fact, setting.variables))
