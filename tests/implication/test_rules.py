"""The kernel's rules for premises: each accepts an instance, rejects near misses, and is true of ladders."""

import random
from collections import Counter
from functools import cache, partial
from itertools import permutations

import pytest
from implication.ladder_oracle import elementary, holds, in_view, ordinary, random_tables, text, two_scales

from lambdaci.api.implications import premises
from lambdaci.errors import BadInput, Rejected
from lambdaci.kernel.checks.allowed import allowed_faces
from lambdaci.kernel.rules import LETTERS, rulebook
from lambdaci.kernel.steps import Step
from lambdaci.kernel.verdicts import establish
from lambdaci.measures.facts import Fact, parse_fact
from lambdaci.measures.variables import members
from lambdaci.search.export import in_order
from lambdaci.search.implication.prover import LEVELS, Prover


def apply(rule, /, facts, conclusion, class_="explosive", given=(), **witness):
    setting = premises(given, class_, variables=5).setting
    steps = [Step(setting, None, parse_fact(f, setting.variables), (), {}, frozenset()) for f in facts]
    return setting.infer(rule, parse_fact(conclusion, setting.variables), *steps, witness=witness)


CHAIN = ["1 _||_ 4 | 2", "1 _||_ 2 | 3", "1 _||_ 3 | 4"]
# A rule, an instance of it, and near misses: another conclusion, or other premises.
INSTANCES = [
    ("L2-L3-mirrored", ["1,2 _||_ 3,4 | 5"], "3 _||_ 1 | 2,5", ["3 _||_ 1 | 2", "2 _||_ 1 | 5"]),
    ("L2-both", ["1,2 _||_ 3,4 | 5"], "1 _||_ 3 | 5", ["1 _||_ 3", "1,4 _||_ 3 | 5"]),
    ("L3-both", ["1,2 _||_ 3,4"], "1 _||_ 3 | 2,4", ["1 _||_ 3 | 2,4,5"]),
    (
        "chain",
        [*CHAIN, "E1"],
        "1 _||_ 2 | 4",
        ["1 _||_ 2", "1 _||_ 5 | 4", "E1", CHAIN, [*CHAIN[::-1], "E1"], ["E1"]],
    ),
    ("chain", [*CHAIN, "E1"], "1 _||_ 2 | 4", [[*CHAIN[:2], "5 _||_ 3 | 4", "E1"], "view(1; 2; 4; 1; {})"]),
    ("faces", ["E1", "1 _||_ 2 | 3", "1 _||_ 3"], "null(1; 2; {})", ["null(2; 3; {})", "not null(1; 2; {})"]),
    (
        "faces",
        ["E1", "1 _||_ 2 | 3"],
        "zero(2; 1; 3)",
        ["zero(2; 1; {})", ["E1", "not 1 _||_ 2 | 3"], ["1 _||_ 2"]],
    ),
    (
        "faces-E0",
        ["E0", "1 _||_ 2,3"],
        "not charged(1,2)",
        ["not charged(2,3)", ["E0", "1 _||_ 2 | 3"], ["not E0", "1 _||_ 2"], ["L4", "1 _||_ 2"]],
    ),
    ("faces", ["E1", "1 _||_ 2 | 3"], "apart(1; 2; 4; 3)", ["apart(1; 2; 3; 4)", "1 _||_ 2 | 3"]),
    ("faces", ["E1", "1 _||_ 2 | 3"], "not charged(1,2)", ["not charged(1,2,3)", "charged(1,2)"]),
    (
        "one-source",
        ["E1", "markov(1->2, 3->2)"],
        "null(1; 3; {})",
        ["null(1; 2; {})", ["E1", "markov(1-2-3)"]],
    ),
    ("supergraph", ["markov(1->2, 3->2)"], "markov(1-2-3-1)", ["markov(1-2-3)", "markov(2->1, 2->3)"]),
    (
        "supergraph",
        ["markov(1->2, 1->3)"],
        "markov(1->2, 1->3, 2->3)",
        [["markov(1-3, 2-3)"], "not markov(1->2)"],
    ),
    (
        "view",
        ["1 _||_ 2 | 3"],
        "view(1; 2; 3; 1; 3)",
        ["view(1; 2; 3; 4; {})", "view(1; 2; 3; 1; 4)", "view(1; 2; {}; 1; {})"],
    ),
    ("view", ["view(1; 2; 3; 4; {})"], "view(1; 2; 3; 3,4; {})", ["view(1; 2; 3; 3; {})", "1 _||_ 2 | 3"]),
    (
        "view",
        ["1 _||_ 2 | 3"],
        "view(1; 2; 3; 3; {})",
        ["view(1; 2; 3; {}; 3)", "view(1; 2; 3; 3; 3)", ["not 1 _||_ 2 | 3"]],
    ),
    (
        "view-L1-L3",
        ["view(1; 2,3; {}; 4; {})"],
        "view(2; 1; 3; 4; {})",
        ["view(2; 1; 3; 5; {})", "view(2; 1; 4; 4; {})"],
    ),
    (
        "view-L4",
        ["view(1; 2; {}; 4; {})", "view(1; 3; 2; 4; {})"],
        "view(1; 2,3; {}; 4; {})",
        [
            "1 _||_ 2,3",
            ["view(1; 2; {}; 4; {})", "view(1; 3; 2; 5; {})"],
            ["view(1; 2; 3; 4; {})", "view(1; 3; 2; 4; {})"],
        ],
    ),
    (
        "view-constants",
        ["zero(1; 3; {})"],
        "view(1; 2; 4; 3; {})",
        ["view(1,5; 2; 4; 3; {})", "view(1; 2; 4; 4; {})"],
    ),
    (
        "view-constants",
        ["view(1; 2; 4; 3; {})", "zero(4; 3; {})"],
        "view(1; 2; {}; 3; {})",
        [
            "view(1; 2; 5; 3; {})",
            ["view(1; 2; 4; 3; {})", "zero(4; 3; 5)"],
            ["view(1; 2; 4; 3; {})", "not zero(4; 3; {})"],
        ],
    ),
    (
        "view-cases",
        ["view(1; 2; 3; 3,4; {})", "view(1; 2; 3; 4; 3)"],
        "view(1; 2; 3; 4; {})",
        [
            ["view(1; 2; 3; 4,5; {})", "view(1; 2; 3; 4; 5)"],
            ["view(1; 2; 3; 3,4; {})"] * 2,
            "view(1; 2; 3; 3; {})",
        ],
    ),
    (
        "view-cases",
        ["view(1; 2; 3; 4,5; {})", "zero(4; 4; 5)"],
        "view(1; 2; 3; 4; {})",
        [["view(1; 2; 3; 4,5; {})", "zero(5; 4; {})"]],
    ),
    (
        "view-cases",
        ["view(1; 2; 3; 4; 5)", "zero(5; 4; {})"],
        "view(1; 2; 3; 4; {})",
        [["view(1; 2; 3; 4; 5)", "zero(4; 4; 5)"]],
    ),
    (
        "view-apart",
        ["view(1; 2; 3; 3; {})", "apart(1; 2; 3; {})"],
        "view(1; 2; 3,4; 3; {})",
        ["view(1; 2; 4; 3; {})", "view(1; 2,4; 3; 3; {})", ["view(1; 2; 3; 3; {})", "apart(1; 2; 3; 5)"]],
    ),
    (
        "views-of-C",
        ["view(1; 2; 3; 3; {})"],
        "kernel(1; 2; 3)",
        [["view(1; 2; 3; 1; {})"], ["view(1; 2; 3; 3; 4)"]],
    ),
    (
        "views",
        ["view(1; 2; {}; 1; {})", "view(1; 2; {}; 2; {})"],
        "1 _||_ 2",
        [["view(1; 2; {}; 1; {})"], "1 _||_ 2 | 3"],
    ),
    ("class", [], "E1", ["L5", "not E1", "1 _||_ 2"]),
]


@pytest.mark.parametrize(("rule", "facts", "conclusion", "misses"), INSTANCES)
def test_a_rule_accepts_an_instance_and_rejects_near_misses(rule, facts, conclusion, misses):
    assert apply(rule, facts, conclusion).rule.name == rule
    for miss in misses:
        with pytest.raises(Rejected):
            apply(rule, *((facts, miss) if isinstance(miss, str) else (miss, conclusion)))


@pytest.mark.parametrize(
    ("class_", "rule", "facts", "conclusion"),
    [
        ("any", "class", [], "E1"),
        ("any", "class", [], "L4"),
        ("any", "chain", CHAIN, "1 _||_ 2 | 4"),
        ("any", "apart-1", ["1 _||_ 3 | 4", "2 _||_ 3 | 4", "1 _||_ 2"], "3 _||_ 1,2 | 4"),
        ("classical", "apart-1", ["1 _||_ 3 | 4", "2 _||_ 3 | 4", "1 _||_ 2"], "3 _||_ 1,2 | 4"),
        ("classical", "class", [], "E1"),
        ("classical", "view", ["1 _||_ 2"], "view(1; 2; {}; 1; {})"),
        ("explosive", "given", [], "1 _||_ 2"),
        ("explosive", "table", [], "valid"),
    ],
)
def test_a_rule_is_refused_outside_its_class(class_, rule, facts, conclusion):
    with pytest.raises(Rejected):
        apply(rule, facts, conclusion, class_)


def test_the_markov_rule_needs_a_true_order_and_the_axioms_it_leans_on():
    graph, basis = "markov(1->2->3->4->5)", ["3 _||_ 1 | 2", "4 _||_ 1,2 | 3", "5 _||_ 1,2,3 | 4"]
    assert apply("markov", [*basis, "L4"], graph, order=[1, 2, 3, 4, 5])
    for facts, order in (
        (basis, [1, 2, 3, 4, 5]),
        ([*basis, "L4"], [1, 2, 3, 4, 4]),
        (["L4"], [2, 1, 3, 4, 5]),
    ):
        with pytest.raises(Rejected):
            apply("markov", facts, graph, order=order)
    local = [text(1 << v, 31 & ~(1 << v | 1 << (v ^ 1)), 1 << (v ^ 1)) for v in range(4)] + ["5 _||_ 1,2,3,4"]
    assert apply("markov", [*local, "L4", "L5"], "markov(1-2, 3-4)")
    with pytest.raises(Rejected):
        apply("markov", [*local, "L4"], "markov(1-2, 3-4)")


def test_only_rules_for_random_vectors_apply_in_a_view():
    def seen(*statements):
        return [f"view({sets}; 1; {{}})" for sets in statements]

    *given, goal = seen("1; 2; 3", "1; 3; 2", "1; 4; 2", "2; 3; 4", "1; 2; 4")
    assert apply("view-rule", given, goal, "any", rule="common-1")
    *apart, composed = seen("1; 3; 4", "2; 3; 4", "1; 2; {}", "3; 1,2; 4")
    for facts, conclusion, name in (
        (given, goal, "common-2"),
        (apart, composed, "apart-1"),
        ([], goal, "trivial"),
    ):
        with pytest.raises(Rejected):
            apply("view-rule", facts, conclusion, rule=name)


def test_suppositions_must_be_discharged():
    steps = [{"fact": "1 _||_ 2,3", "rule": "given"}, {"fact": "1 _||_ 2", "rule": "L2", "from": [1]}]
    assert apply("contradiction", ["not 1 _||_ 2"], "not 1 _||_ 2,3", steps=steps)
    for facts, conclusion in ((["not 1 _||_ 3"], "not 1 _||_ 2,3"), (["not 1 _||_ 2"], "not 1 _||_ 2,4")):
        with pytest.raises(Rejected):
            apply("contradiction", facts, conclusion, steps=steps)
    for conclusion in ("L5", "E1", "not L5"):
        with pytest.raises(Rejected):
            apply("each-instance", [], conclusion, proofs=[])


@pytest.mark.parametrize(
    ("class_", "given", "parts"),
    [
        ("explosive", [], [{"kind": "ray", "direction": [1, 0, 1]}]),
        ("explosive", ["1 _||_ 3"], [{"kind": "ray", "direction": [1, 1, 1]}]),
        ("explosive", [], [{"kind": "atom", "at": [1, 1, 0]}, {"kind": "atom", "at": [2, 2, 0]}]),
        ("graphoid", [], [{"kind": "ray", "direction": [1, 1, 1]}]),
        ("classical", [], [{"kind": "ray", "direction": [1, 1, 0]}]),
        ("classical", [], [{"kind": "atom", "at": [1, 1, 0]}, {"kind": "atom", "at": [2, 0, 0]}]),
        ("any", ["markov(1-3, 2-3)"], [{"kind": "ray", "direction": [1, 1, 0]}]),
        ("any", [], [{"kind": "density", "density": "1"}]),
    ],
)
def test_a_counter_measure_must_meet_the_premises_and_the_class_and_break_the_goal(class_, given, parts):
    setting = premises(given, class_, variables=3).setting
    with pytest.raises((Rejected, BadInput)):
        establish(setting, Fact("independent", (1, 2, 0)), "refuted", {"measure": parts})


@pytest.mark.parametrize("claim", [Fact("E1"), Fact("charged", (1,)), Fact("B", holds=False)])
def test_a_random_vector_refutes_no_claim_about_measures(claim):
    setting = premises([], "classical", variables=3).setting
    with pytest.raises(BadInput, match="class classical"):
        establish(setting, claim, "refuted", {"measure": [{"kind": "atom", "at": [1, 1, 1]}]})


def test_the_search_for_faces_agrees_with_enumeration():
    rng = random.Random(0)
    for _ in range(300):
        statements = rng.sample(elementary(5), 12)
        (a, b, c), *given = statements
        allowed = [f for f in range(32) if not any(i & f and j & f and not k & f for i, j, k in given)]
        wanted = {f for f in allowed if f & a and f & b and not f & c}
        found = set(allowed_faces(given, [a, b], c))
        assert found <= wanted
        assert all(any(not small & ~face for small in found) for face in wanted)


@cache
def ladders():
    """Thousands of ladders on four variables, by their statements."""
    found = {}
    for table in random_tables(4, 3000):
        points = two_scales(table)
        found.setdefault(frozenset(sets for sets in elementary(4) if holds(points, *sets)), []).append(points)
    return found


FOUR_SETS = [
    r
    for r in rulebook().rules.values()
    if r.name.split("-")[0] in ("apart", "common", "projections", "vanishing")
]


def instance(rule, values):
    value = {LETTERS.index(letter): subset for letter, subset in zip("ABCDK", values, strict=True)}
    return [tuple(sum(value[x] for x in members(s)) for s in pattern.sets) for pattern in rule.patterns]


@pytest.mark.parametrize("rule", FOUR_SETS, ids=lambda rule: rule.name)
def test_a_rule_on_four_sets_is_true_of_ladders(rule):
    used = 0
    for group in ladders().values():
        for values in permutations((1, 2, 4, 8)):
            *given, conclusion = instance(rule, (*values, 0))
            if all(holds(group[0], *sets) for sets in given):
                assert holds(group[0], *conclusion)
                used += len(group)
    assert used > 1000


@pytest.mark.parametrize("rule", FOUR_SETS, ids=lambda rule: rule.name)
def test_a_rule_on_four_sets_needs_each_premise(rule):
    *given, conclusion = (text(*sets) for sets in instance(rule, (1, 2, 4, 8, 0)))
    class_ = "classical" if "classical" in rule.classes else "explosive"
    assert premises(given, class_, variables=4).prove(conclusion).verdict == "proved"
    for left_out in given:
        rest = [each for each in given if each != left_out]
        assert premises(rest, class_, variables=4).prove(conclusion).verdict == "refuted"
        with pytest.raises(Rejected):
            apply(rule.name, [each if each != left_out else "1 _||_ 5" for each in given], conclusion)


def test_rules_with_a_common_condition_are_true_of_ladders_and_of_random_vectors():
    rules, used = [instance(rule, (1, 2, 4, 8, 16)) for rule in FOUR_SETS if "classical" in rule.classes], 0
    for table in random_tables(5, 600):
        for true in (partial(holds, two_scales(table)), cache(partial(ordinary, table))):
            for *given, conclusion in rules:
                if all(true(*sets) for sets in given):
                    assert true(*conclusion)
                    used += 1
    assert used > 3000


def test_all_that_is_derived_in_views_is_checked_and_true_of_ladders():
    rng, used = random.Random(0), Counter()
    for structure, group in list(ladders().items())[:250]:
        given = rng.sample(sorted(structure), min(len(structure), 6))
        prover = Prover(premises([text(*sets) for sets in given], variables=4).setting)
        for goal in set(elementary(4)) - structure:
            assert prover.beyond_axioms(goal, LEVELS - 1) is None
        for region, closure in prover.views._closures.items():
            for known in closure.reached:
                used.update(step.rule.name for step in in_order(prover.writer.step(known)))
                assert all(in_view(points, *known.sets, *region) for points in group[:3])
    assert min(used[rule] for rule in ("view", "view-L4", "view-constants", "view-cases", "view-apart")) > 5
