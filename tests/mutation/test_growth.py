"""Tropical bounds, and the linear programs that decide whether they are integrable."""

import pytest
from algebra.oracle import NAMES, read

from lambdaci.algebra import growth, simplex
from lambdaci.algebra.expr import MINUS_ONE, ONE, Function, apply, coordinates, log, symbol
from lambdaci.algebra.growth import _Bounder, _tiny, escape, escapes
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NONNEG, POS
from lambdaci.algebra.simplex import CONSTANT, obstacle
from lambdaci.errors import Undecided

X = NAMES["x"]


def solved(*rows, free=(), extra=None):
    """Each row is its coefficients and then its constant."""
    equations = [dict(enumerate(map(read, row[:-1]))) | {CONSTANT: read(row[-1])} for row in rows]
    return obstacle(equations, list(free), [extra], Region())


def test_multipliers_give_a_sum_with_no_negative_entry():
    assert solved(["-1"]) == {0: MINUS_ONE}
    assert solved(["1"]) == solved(["1", "1"]) == {0: ONE}


def test_an_extra_unknown_must_be_positive():
    """u + v = 2 and u = 1 have a positive solution; u = 2 and u + v = 1 have none."""
    rows = ["1", "-2"], ["1", "-1"]
    assert solved(*rows, extra=0) is solved(*rows[::-1], extra=1) is None
    assert solved(*rows[::-1], extra=0) == {0: ONE, 1: MINUS_ONE}
    assert solved(*rows, extra=1) == {0: MINUS_ONE, 1: ONE}


@pytest.mark.parametrize(("entry", "free"), [("p", [0]), ("c", [])])
def test_an_entry_of_unknown_sign_decides_nothing(entry, free):
    with pytest.raises(Undecided) as doubt:
        solved([entry, "1"], free=free)
    assert doubt.value.on is NAMES[entry]


def test_a_program_that_runs_out_of_steps_is_not_solved(monkeypatch):
    monkeypatch.setattr(simplex, "MOST_PIVOTS", 0)
    with pytest.raises(Undecided):
        solved(["1", "1"])


def integrable(text):
    return escapes(e := read(text), coordinates(e), [None], Region()) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        "p*exp(-x)",
        "min(1, x^-2)",
        "1/max(1, x^2)",
        "1/(x - x^2 - 1)^2",
        "1/(-x - 1)^2",
        "log(1 + x)/x^(3/2)",
        "exp(-x)/sqrt(log(1 + x))",
        "exp(-x)/Phi(x)",
        "Phi(x)*exp(-x)",
        "Phi(-x)",
        "exp(-log(1 + x)^2)",
        "exp(-log(x)^2)/x",
    ],
)
def test_integrable_by_the_bound_of_the_formula_as_typed(text):
    bounds = _Bounder(Region()).of(read(text))
    assert bounds and all(escape(bound, [X], [None], Region()) is None for bound in bounds)


@pytest.mark.parametrize(
    "text",
    [
        "1/(1 + exp(-x))/(1 + x)^2",
        "exp(-x)*(x^2 - 1)/(x - 1)",
        "1/(1 + x) - 1/(2 + x)",
        "exp(x)/(exp(2*x) + exp(-x))",
        "exp(x)/(exp(x) + 1)^2",
    ],
)
def test_integrable_as_typed_or_in_normal_form_or_as_a_whole(text):
    assert integrable(text)


@pytest.mark.parametrize(
    "text",
    [
        "ind(log(x)^2 + log(x) > 0)/x^2",
        "ind(log(x) + 1/x > 0)/x^2",
        "exp(-x)/(p^(1/(1 + x)) + x^2)",
        "(2 - exp(-x))*exp(-x)/x",
        "exp(-x)/(c*x - 1)^2",
        "max(1, x^-2)",
        "exp(-x)/min(1, x^2)",
        "abs(min(exp(-x), 1 - x))",
        "exp(-x)/abs(log(x))",
        "ind(x < 1)/abs(log(x))",
        "exp(-x)/abs(log(abs(x - 2)))^(1/2)/abs(x - 1)^(1/2)",
        "exp(-x)/log(1 + x)",
        "exp(-x)/Phi(-x)",
        "abs(sign(1 - x))",
        "Phi(-x)^p",
        "Phi(-1/x)",
        "Phi(x)",
        "exp(-log(x/(1 + x))^2)",
    ],
)
def test_not_integrable_for_some_parameter_value(text):
    assert not integrable(text)


def test_a_fact_does_not_bound_the_other_side():
    assert escapes(ONE, [X], [None], Region([(X - 1, NONNEG)])) != ([], [])


def test_a_positive_sum_may_be_smaller_than_all_its_terms():
    e = read("c*x + d")
    with pytest.raises(Undecided):
        _Bounder(Region([(e, POS)])).of(e, MINUS_ONE)


@pytest.mark.parametrize("text", ["exp(c*x - p*y)", "exp(c*y - p*x)", "exp(c*x^2 - p/x)"])
def test_a_doubt_names_the_rate_of_the_term_that_may_grow(text):
    with pytest.raises(Undecided) as doubt:
        _Bounder(Region()).of(read(text))
    assert doubt.value.on is NAMES["c"]


def test_the_number_of_bounds_is_limited(monkeypatch):
    monkeypatch.setattr(growth, "MOST_BOUNDS", 4)
    assert len(_Bounder(Region()).of(read("(1 + x)*(1 + y)"))) == 4
    with pytest.raises(Undecided, match="too many terms"):
        _Bounder(Region()).of(read("(1 + x)*(1 + y + z)"))


def test_a_tiny_share_vanishes_at_the_open_ends_of_ranges():
    shares = {"a": "a*(1 - a)", "b": "b - 1", "n": "-n/(1 - n)", "p + q + d + x": "1"}
    for text, share in shares.items():
        assert _tiny(read(text)) is read(share) / 10**9
    t = symbol("t")
    assert _tiny(apply(Function("m", (X,)), t)) is t / (1 + t) / 10**9


@pytest.mark.parametrize("argument", ["x", "x - 2", "-x"])
def test_a_logarithm_is_bounded_below_only_on_one_side_of_one(argument):
    # log reads the size of its argument, so that of −x vanishes where −x − 1 does not.
    with pytest.raises(Undecided):
        _Bounder(Region()).of(log(read(argument)), MINUS_ONE)


def test_an_exponential_near_one_is_compared_with_its_exponent_only_if_that_keeps_its_sign():
    assert _Bounder(Region()).of(read("1 - exp(x/(1 + x))"), MINUS_ONE)
    with pytest.raises(Undecided):
        _Bounder(Region()).of(read("1 - exp(c*x/(1 + x))"), MINUS_ONE)
