import pytest
from asking import ask, atom, density, expect, problem, ray

import lambdaci

CHAIN = "k(y1, y2)*k(y2, y3)*y2^2"
POSITIVE = "(0, inf)"


@pytest.mark.parametrize(
    ("entry", "range_", "value"),
    [
        ("a", POSITIVE, "1"),
        ("a^2/2", POSITIVE, "sqrt(2)"),
        ("1000*a/7", "(0, 1)", "7/1000"),
        ("exp(a)", "(-inf, inf)", "0"),
    ],
)
def test_rays_that_merge_at_one_value(entry, range_, value):
    rays = problem(4, ray(1, 0, 1, 1), ray(0, 1, 1, entry), parameters={"a": range_})
    assert ask(rays, "1 _||_ 2 | 3,4").parameters == {"a": value}


def test_a_constraint_keeps_them_apart():
    rays = [ray(1, 0, 1, "a"), ray(0, 1, 1, "b")]
    ranges = dict.fromkeys("ab", POSITIVE)
    for constraint in ("a < b", "a != b", "2*a <= b", "a^2 + 1 < b^2", "log(a) < log(b)"):
        expect(problem(4, *rays, parameters=ranges, constraints=[constraint]), holds=["1 _||_ 2 | 3,4"])
    for constraint in ("a <= b", "a + b < 1", "a^2 + b^2 < 1", "a*b = 4"):
        expect(problem(4, *rays, parameters=ranges, constraints=[constraint]), fails=["1 _||_ 2 | 3,4"])
    expect(problem(4, *rays, parameters=ranges, constraints=["a = b"]), never=["1 _||_ 2 | 3,4"])


def test_the_end_of_a_range_counts():
    parts = [ray(1, 1, weight="1 - p"), ray(1, 0, weight="p"), ray(0, 1, weight="p")]
    expect(problem(2, *parts, parameters={"p": "(0, 1)"}), never=["1 _||_ 2"])
    closed = problem(2, *parts, parameters={"p": "(0, 1]"})
    expect(closed, holds=["E1", "L4"], fails=["1 _||_ 2", "charged(1,2)"])
    assert ask(closed, "never 1 _||_ 2").parameters == {"p": "1"}


def test_a_direction_that_may_vanish_or_change_sign():
    rays = problem(3, ray(1, 0, 1), ray(0, 1, "a"), parameters={"a": "[-1, 0]"})
    expect(rays, holds=["1 _||_ 2 | 3", "E1"], fails=["charged(2,3)", "never charged(2,3)"])
    expect(problem(3, ray(1, 0, 1), ray(0, 1, "a"), parameters={"a": "[-1, 0.001]"}), fails=["1 _||_ 2 | 3"])


def test_atoms_with_symbolic_weights():
    weights = {(1, 1): "p*q", (1, 2): "p*(1 - q)", (2, 1): "(1 - p)*q", (2, 2): "(1 - p)*(1 - q) + e"}
    atoms = [atom(*point, weight=weight) for point, weight in weights.items()]
    unit = {"p": "[0, 1]", "q": "[0, 1]"}
    expect(problem(2, *atoms, parameters=unit | {"e": "[0, 0]"}), holds=["1 _||_ 2"])
    expect(problem(2, *atoms, parameters=unit | {"e": "(0, 1)"}), fails=["1 _||_ 2", "never 1 _||_ 2"])
    expect(problem(2, *atoms, parameters=dict.fromkeys("pqe", "(0, 1)")), never=["1 _||_ 2"])


def test_a_boundary_is_not_null_where_it_degenerates():
    part = density(f"{CHAIN}*(1 + ind(a*y1 <= y1)*ind(y1 < y3))")
    expect(problem(3, part, parameters={"a": "(1, 2)"}), holds=["1 _||_ 3 | 2"])
    assert ask(problem(3, part, parameters={"a": "[1, 2)"}), "1 _||_ 3 | 2").parameters == {"a": "1"}


def test_an_interaction_that_vanishes_at_one_value():
    part = density(f"{CHAIN}*(1 + (a - 3/7)^2*y1*y3/(y1 + y3)^2)")
    expect(problem(3, part, parameters={"a": "(1/2, 5)"}), never=["1 _||_ 3 | 2"])
    assert ask(problem(3, part, parameters={"a": "(0, 5)"}), "never 1 _||_ 3 | 2").parameters == {"a": "3/7"}


def test_symbolic_exponents():
    logistic = density("(y1*y2*y3)^(-1/th - 1)*(y1^(-1/th) + y2^(-1/th) + y3^(-1/th))^(th - 3)")
    expect(problem(3, logistic, parameters={"th": "(0, 1)"}), holds=["B", "E1", "L5"], never=["1 _||_ 3 | 2"])
    dirichlet = density("(y1*y2)^(a - 1)/(y1 + y2)^(2*a + 1)*(y2*y3)^(b - 1)/(y2 + y3)^(2*b + 1)*y2^2")
    ranges = dict.fromkeys("ab", POSITIVE)
    expect(problem(3, dirichlet, parameters=ranges), holds=["1 _||_ 3 | 2", "E1"], never=["1 _||_ 2 | 3"])


def test_tempered_stable_rays_explode_for_nonnegative_index():
    part = ray(1, 1, radial="exp(-c*t)*t^(-1 - alpha)")
    expect(problem(2, part, parameters={"alpha": "[0, 2)", "c": POSITIVE}), holds=["E1"], never=["1 _||_ 2"])
    expect(problem(2, part, parameters={"alpha": "(-1, 2)", "c": POSITIVE}), fails=["E1", "never E0"])
    expect(problem(2, part, parameters={"alpha": "(0, 2)", "c": "[0, inf)"}), holds=["B", "E1"])
    with pytest.raises(lambdaci.BadInput, match=r"\(B\) fails.*for alpha = 0, c = 0"):
        problem(2, part, parameters={"alpha": "[0, 2)", "c": "[0, inf)"}).prove("B")


def test_a_cutoff_that_is_a_parameter():
    rays = [ray(1, 0, 1, radial="ind(t < a)/t^2"), ray(0, 1, 1, radial="ind(t > b)/t^2")]
    ranges = dict.fromkeys("ab", POSITIVE)
    expect(problem(3, *rays, parameters=ranges, constraints=["a <= b"]), holds=["1 _||_ 2 | 3"])
    expect(problem(3, *rays, parameters=ranges, constraints=["a > b"]), never=["1 _||_ 2 | 3", "E0"])
    expect(problem(3, *rays, parameters=ranges), fails=["1 _||_ 2 | 3", "never 1 _||_ 2 | 3"])


def test_weights_under_a_joint_constraint():
    parts = [ray(1, 0, weight="a"), ray(0, 1, weight="b"), ray(1, 1, weight="1 - a - b")]
    ranges = dict.fromkeys("ab", "[0, 1]")
    expect(problem(2, *parts, parameters=ranges, constraints=["a + b < 1"]), never=["1 _||_ 2"])
    expect(problem(2, *parts, parameters=ranges, constraints=["a + b <= 1"]), fails=["never 1 _||_ 2"])
    with pytest.raises(lambdaci.BadInput, match="weight is negative"):
        problem(2, *parts, parameters=ranges).prove("B")


def test_irrational_ends_of_a_range():
    part = ray(1, 1, weight="pi - a")
    expect(problem(2, part, parameters={"a": "(0, pi)"}), never=["1 _||_ 2"])
    assert ask(problem(2, part, parameters={"a": "(0, pi]"}), "never 1 _||_ 2").parameters == {"a": "pi"}


ABSTRACT = {"m(t)": {"mass": "infinite"}, "f(u, v)": {"margins": "m(t)"}, "g(u, v)": {"margins": "m(t)"}}


def test_abstract_functions():
    chain = problem(4, density("f(y1, y2)*g(y2, y3)*f(y3, y4)/(m(y2)*m(y3))"), functions=ABSTRACT)
    expect(chain, holds=["E1", "markov(1-2, 2-3, 3-4)", "density(y2, y3) = g(y2, y3)"], never=["1 _||_ 4"])
    result = ask(chain, "1 _||_ 2 | 3")
    assert (result.verdict, set(result.parameters)) == ("refuted", {"m", "f", "g"})


def test_two_abstract_functions_are_not_taken_to_be_equal_or_different():
    both = problem(2, density("f(y1, y2)"), functions=ABSTRACT)
    expect(both, fails=["density(y1, y2) = g(y1, y2)", "never density(y1, y2) = g(y1, y2)"])


def test_an_abstract_function_may_be_finite():
    functions = {"h(u, v)": {"mass": "any"}}
    expect(problem(2, density("h(y1, y2)"), functions=functions), holds=["B"], fails=["E1", "never E1"])
    expect(problem(2, density("h(y1, y2)*exp(-y1)"), functions={"h(u, v)": {"mass": "finite"}}), never=["E0"])


def test_a_merely_positive_function_may_break_b():
    result = problem(2, density("h(y1, y2)"), functions={"h(u, v)": {}}).prove("1 _||_ 2")
    assert (result.verdict, "(B)" in result.reason) == ("unknown", True)


def test_never_with_a_sufficient_condition_is_about_the_values_that_meet_it():
    rays = problem(2, ray(1, 1, weight="p"), ray(1, 0), parameters={"p": "[0, 1]"})
    expect(rays, never=["1 _||_ 2 if p > 0", "1 _||_ 2 iff p > 0"], fails=["never 1 _||_ 2 if p < 1"])
