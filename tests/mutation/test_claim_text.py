"""How claims, conditions, definitions and tables are read, and what is refused."""

import pytest
from asking import atom, problem, ray

from lambdaci import limits
from lambdaci.algebra.expr import ONE, coordinate
from lambdaci.algebra.integrals import evaluated
from lambdaci.errors import BadInput, Undecided
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Equivalence, Fact, independent, parse_claim, parse_fact
from lambdaci.measures.predicates import Junction, read_predicate, truth
from lambdaci.measures.tables import read_model
from lambdaci.measures.variables import Variables

VARIABLES = Variables(["1", "2", "3", "12", "not", "if"])
E1 = Fact("E1")


def when(claim, necessary, holds=True):
    return Fact("iff", holds=holds, detail=Equivalence(claim, "p > 0", necessary))


@pytest.mark.parametrize(
    ("text", "fact"),
    [
        ("not _||_ 1", independent(16, 1)),
        ("1 _||_ if | 2", independent(1, 32, 2)),
        ("E1 if p > 0", when(E1, False)),
        ("E1 iff p > 0", when(E1, True)),
        ("never E1 if p > 0", when(E1.negation(), False)),
        ("never E1 iff p > 0", when(E1, True, holds=False)),
    ],
)
def test_what_a_claim_means(text, fact):
    assert parse_claim(text, VARIABLES) == fact


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("not E1", "write `never CLAIM`"),
        ("valid", "unknown claim"),
        ("valid iff p > 0", "unknown claim"),
        ("charged()", "one face"),
        ("charged(1; 2)", "one face"),
        ("factorises(1)", "expected factorises"),
        ("1 _||_ 2 _||_ 3", "expected `A"),
        ("1 _||_ 2 | 3 | 12", "expected `A"),
        ("_||_ 2", "expected `A"),
        ("1 _||_ | 3", "expected `A"),
        ("{12 _||_ 3", "unknown variable"),
        ("12} _||_ 3", "unknown variable"),
        ("markov(1-1)", "to itself"),
        ("markov(1-2, 2->3)", "all directed or all undirected"),
        ("markov(1->2->3->1)", "has a cycle"),
    ],
)
def test_a_malformed_claim_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_claim(text, VARIABLES)


@pytest.mark.parametrize("text", ["independent(1; 1; 1)", "iff", "equation", "markov", "factorises"])
def test_a_kind_of_fact_cannot_be_named_without_its_content(text):
    with pytest.raises(BadInput, match="alone is not a claim"):
        parse_fact(text, VARIABLES)


def test_brackets_around_the_sides_of_a_comparison_stay():
    assert read_predicate("((p + 1) < 2*(p))") == "(p + 1) < 2*(p)"
    with pytest.raises(BadInput, match="expected a comparison"):
        read_predicate("p")


def test_brackets_and_junctions_count_towards_the_depth(monkeypatch):
    monkeypatch.setattr(limits, "NESTING", 2)
    assert read_predicate("(p > 0 or p < 0)") == Junction(True, ("p > 0", "p < 0"))
    with pytest.raises(BadInput, match="nested more than 2 deep"):
        read_predicate("((p > 0) or p < 0)")


def test_a_chain_of_comparisons_is_false_if_one_link_is():
    scope = problem(1, ray(1), parameters={"p": "(0, 1)"}).setting.scope
    assert truth("1/2 < p < 0", scope) is False


@pytest.mark.parametrize(
    ("define", "cycle"),
    [
        ({"a": "a + 1"}, "a -> a"),
        ({"a": "2*b", "b": "exp(c)", "c": "ind(a < 1)", "d": "a"}, "a -> b -> c -> a"),
        ({"f(x)": "g(x, 1)", "g(x, y)": "f(x + y)"}, "f -> g -> f"),
        ({"exp(x)": "exp(-x)"}, "exp -> exp"),
        ({"a": "integral(exp(-a*s), s)"}, "a -> a"),
        ({"a": "a*integral(exp(-a), a)"}, "a -> a"),
    ],
)
def test_a_cycle_of_definitions_is_refused_even_if_unused(define, cycle):
    with pytest.raises(BadInput, match=f"^define: the definitions form a cycle: {cycle}$"):
        problem(2, atom(1, 1), define=define)


@pytest.mark.parametrize(
    "define", [{"a": "f(1)", "f(a)": "a"}, {"a": "integral(exp(-a), a)"}, {"a": "b*b", "b": "1"}]
)
def test_an_argument_or_a_variable_of_integration_hides_a_definition(define):
    scope = problem(1, ray(1), define=define).setting.scope
    assert scope.region.equal(evaluated(scope.defined(Entry("a")), scope.region), ONE)


def test_a_constant_may_be_named_integral():
    assert (
        problem(1, ray(1, weight="a"), define={"a": "integral", "integral": "1"}).prove("B").verdict
        == "proved"
    )


def test_an_integral_has_a_value_however_it_grows_at_the_ends_of_another_coordinate():
    scope, y = problem(1, ray(1)).setting.scope, coordinate("y")
    assert scope.defined(Entry("integral(exp(-s^2)*sqrt(y^-4 + y^4 + s), s)"), {"y": y}).binders
    with pytest.raises(Undecided, match="an integral is infinite"):
        scope.defined(Entry("integral(sqrt(y^-4 + y^4 + s), s)"), {"y": y})


def test_a_flag_is_not_a_number_and_a_missing_key_is_named():
    with pytest.raises(BadInput, match="expected a whole number"):
        Entry(True).integer()
    with pytest.raises(BadInput, match="the key 'at' is missing"):
        Entry({})["at"]


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ([atom(1, 1, scale=[2, 2])], "unknown key 'scale'"),
        ([atom(1, 1), {"kind": "ray", "at": [1, 1]}], "unknown kind"),
        ([{"kind": "code", "generators": ["1"]}], "2 binary digits"),
        ([{"kind": "code", "generators": [], "on": []}], "at least one variable"),
    ],
)
def test_what_is_not_a_plain_table_is_not_read_as_one(parts, cause):
    with pytest.raises(BadInput, match=cause):
        read_model(Entry(parts), Variables("12"))
