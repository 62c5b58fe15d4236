"""Rules that need no measure, and tables that are decided by counting: near misses of each."""

from itertools import product

import pytest
from asking import atom, problem, ray
from mutation.granting import check, infer, unknown

from lambdaci import limits
from lambdaci.errors import Rejected
from lambdaci.kernel.checks.allowed import allowed_faces
from lambdaci.kernel.checks.logic import instances
from lambdaci.kernel.checks.premises import supposing
from lambdaci.kernel.checks.tables import _is_path_model, model_of
from lambdaci.kernel.steps import Setting
from lambdaci.measures.facts import independent, show_fact

FIVE = unknown(5)
SEEN = "view(1; 2; 3; 3; {})"

# Rule: the right step, then near misses.
STEPS = [
    (
        "faces",
        "E1 & 1 _||_ 2 | 3 & 4 _||_ 5 => null(1; 2; 3)",
        "E1 & not 1 _||_ 2 | 3 & 4 _||_ 5 => null(1; 2; 3)",
        "E1 & kernel(1; 2; 3) => null(1; 2; 3)",
    ),
    ("trivial", "{} _||_ 1", "2 _||_ 1"),
    ("supergraph", "markov() => markov(1->2)", "markov(1-2) => markov(1->2)"),
    ("supergraph", "markov(1->2) => markov(1->2)", "markov(1->2) => markov(1->3)"),
    (
        "view",
        f"view(1; 2; 3; 3; {{}}) => {SEEN}",
        f"view(1; 2; 3; 3; 4) => {SEEN}",
        f"view(1; 2; 3; {{}}; {{}}) => {SEEN}",
    ),
    (
        "view-L1-L3",
        f"{SEEN} => {SEEN}",
        *(f"view({s}; 4; {{}}) => view({s}; 4; {{}})" for s in ("1; 1; 3", "1; 2; 1", "1; 2; 2")),
    ),
    (
        "view-L4",
        "view(1; 2; {}; 4; {}) & view(1; 3; 2; 4; {}) => view(1; 2,3; {}; 4; {})",
        "1 _||_ 2 & 1 _||_ 3 | 2 => 1 _||_ 2,3",
    ),
    (
        "view-cases",
        "view(1; 2; 3,4; 3,5; {}) & view(1; 2; 3,4; 5; 3) => view(1; 2; 3,4; 5; {})",
        "view(1; 2; 3,4; 3,4,5; {}) & view(1; 2; 3,4; 5; 3,4) => view(1; 2; 3,4; 5; {})",
    ),
    (
        "view-apart",
        f"{SEEN} & apart(1; 2; 3; {{}}) => {SEEN}",
        f"view(4; 2; 3; 3; {{}}) & apart(1; 2; 3; {{}}) => {SEEN}",
    ),
    ("chain", f"{SEEN} => {SEEN}", "1 _||_ 2 | 3 => 1 _||_ 2 | 3"),
    ("L1", "1 _||_ 2 => 2 _||_ 1", "2 _||_ 1", "1 _||_ 2 & 1 _||_ 2 => 2 _||_ 1"),
]


@pytest.mark.parametrize(
    ("rule", "steps"), [(rule, steps) for rule, *steps in STEPS], ids=[s[0] for s in STEPS]
)
def test_rule(rule, steps):
    check(rule, [(FIVE, steps[0])], *((FIVE, miss) for miss in steps[1:]))


def test_a_view_applies_only_a_rule_that_exists():
    step = f"{SEEN} => view(2; 1; 3; 3; {{}})"
    check("view-rule", [(FIVE, step, {"rule": "L1"})], (FIVE, step, {"rule": "L0"}))


def test_only_statements_are_listed_as_used():
    assert not list(allowed_faces([(1, 4, 2), (1, 2, 0)], [1, 2], 0, used := set()))
    assert used == {1}


def test_the_local_property_gives_the_global_one_only_with_both_axioms():
    three = unknown(3)
    check("markov", [(three, "L4 & L5 & 1 _||_ 3 | 2 => markov(3->2->1)")])
    local = " & ".join(f"{v} _||_ {','.join('1234'.replace(v, ''))}" for v in "1234")
    check(
        "markov", [(unknown(4), f"L4 & L5 & {local} => markov()")], (unknown(4), f"L5 & {local} => markov()")
    )


def every_instance(axiom, count, elementary):
    """By giving each variable a role: A, B, D, C or none."""
    for roles in product(range(5), repeat=count):
        a, b, d, c = (sum(1 << v for v, role in enumerate(roles) if role == k) for k in range(4))
        if a and b and d and (not elementary or (a | b | d).bit_count() == 3) and (axiom == "L4" or b < d):
            first = independent(a, b, c if axiom == "L4" else c | d)
            yield first, independent(a, d, b | c), independent(a, b | d, c)


@pytest.mark.parametrize("axiom", ["L4", "L5"])
@pytest.mark.parametrize("elementary", [False, True])
def test_the_instances_of_an_axiom_are_all_listed(axiom, elementary):
    assert sorted(instances(axiom, 15, elementary)) == sorted(every_instance(axiom, 4, elementary))


@pytest.mark.parametrize("by_supposition", [False, True])
def test_single_variables_suffice_only_for_l5_and_only_given_l4(by_supposition):
    def step(axiom, elementary, *cited):
        variables = unknown(4).setting.variables
        shown = [show_fact(last, variables) for *_, last in instances(axiom, 15, elementary)]
        if not by_supposition:
            return unknown(4), f"{' & '.join([*cited, *shown])} => {axiom}"
        proofs = [[{"rule": "given", "fact": fact}] for fact in shown]
        return unknown(4, given=sorted(set(shown))), f"{' & '.join(cited)} => {axiom}", {"proofs": proofs}

    for axiom, right, miss in (
        ("L5", step("L5", True, "L4"), step("L5", True)),
        ("L4", step("L4", False), step("L4", True, "L4")),
    ):
        check("each-instance" if by_supposition else f"{axiom}-instances", [right], miss)


def test_having_no_instances_shows_only_l4_and_l5():
    two, none = unknown(2, "any"), {"proofs": []}
    check("each-instance", [(two, "L5", none)], (two, "E1", none), (two, "not L5", none))


def test_suppositions_nest_up_to_the_limit():
    deepest = supposing(Setting(FIVE.setting.problem, depth=limits.CASE_DEPTH - 1))
    with pytest.raises(Rejected, match="too deeply"):
        supposing(deepest)


def test_a_table_decides_only_its_own_kinds_of_fact():
    diagonal = problem(3, ray(1, 1, 1))
    right = [(diagonal, fact) for fact in ("charged(1,2,3)", "L1", "not markov(2->1, 3->1)")]
    misses = ("graphoid(1,2,3)", "charged(1,2,3; 1)", "markov(2->1, 3->1)")
    check("table", right, *((diagonal, fact) for fact in misses))


def test_a_table_is_not_read_as_its_marginal():
    part = ray(1, 1, on=[1, 2])
    check("table", [(problem(3, part), "not 1 _||_ 2")], (problem(3, part, marginal=[1, 2]), "not 1 _||_ 2"))


def test_a_finite_table_may_be_markov_for_a_dag():
    check("table", [(problem(3, atom(1, 0, 0), atom(0, 1, 1)), "markov(1->2->3, 1->3)")])


def test_tables_are_enumerated_up_to_the_stated_sizes():
    def two_faces(count):
        return problem(count, atom(*[1] * count), atom(*[1] * (count - 1), 0))

    def complete(count):
        return f"markov({', '.join(f'{u}-{v}' for v in range(2, count + 1) for u in range(1, v))})"

    check("table", [(two_faces(8), complete(8)), (problem(13, atom(*[1] * 13)), "L4")])
    check("table", [(problem(9, ray(*[1] * 9)), "not L5")])
    with pytest.raises(Rejected, match="at most 8"):
        infer(two_faces(9), "table", complete(9))


def is_path_model(faces, repeated=True):
    """Each face has a state of its own, so the measure is Markov for any graph that connects each face."""
    count = int(max(faces))
    points = [[k * (str(v + 1) in face) for v in range(count)] for k, face in enumerate(faces.split(), 1)]
    parts = [{"kind": "ladder", "points": points}] if repeated else [atom(*point) for point in points]
    setting = problem(count, *parts).setting
    return _is_path_model(model_of(setting), setting.variables)


@pytest.mark.parametrize(
    "faces",
    [
        "12 23 34 1234",
        "12 23 34 14 123 1234",
        "12 13 14 123 124 1234",
        "12 23 34 123 124 1234",
        "12 23 34 45 15 123 234 345 145 125 1234 2345 1345 1245 1235 6",
    ],
)
def test_a_path_model_charges_just_the_stretches_of_a_path(faces):
    assert is_path_model("12 23 34 123 234 1234")
    assert not is_path_model(faces)


def test_a_path_model_explodes_and_is_markov_for_its_path():
    assert not is_path_model("12", repeated=False)
    points = [
        [1, 1, 1, 1],
        [2, 1, 2, 2],
        [1, 2, 0, 0],
        [0, 3, 3, 0],
        [0, 0, 4, 4],
        [1, 4, 5, 0],
        [0, 5, 6, 6],
    ]
    tied = problem(4, {"kind": "ladder", "points": points})
    check("table", [(tied, "not L5")], (tied, "L5"))
