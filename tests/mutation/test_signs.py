"""Sets of signs, ranges of values, and solving for a symbol. The ranges are those of `oracle.RANGES`."""

from fractions import Fraction
from itertools import product

from algebra.oracle import NAMES, read, real, sign, value
from flint import fmpq
from mpmath import mp

from lambdaci.algebra.expr import call, num
from lambdaci.algebra.normal import normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import (
    ANY_SIGN,
    NEG,
    NONNEG,
    NONPOS,
    NONZERO,
    POS,
    ZERO_SIGN,
    Interval,
    call_signs,
    sum_signs,
)
from lambdaci.algebra.signs import logarithmic, signs, value_range
from lambdaci.algebra.solving import binomial_in, bound_on

MASKS = range(1, 8)


def taken(f, *masks):
    """The signs of f on small integers with these signs."""
    ranges = ([v for v in range(-2, 3) if sign(v) & mask] for mask in masks)
    return sum({sign(f(*args)) for args in product(*ranges)})


def same(e, text):
    return normal(e - read(text)) is num(0)


def test_sums_and_functions_have_the_signs_of_their_values():
    for a, b in product(MASKS, MASKS):
        total = taken(lambda u, v: u + v, a, b)
        assert sum_signs([a, b]) == (ANY_SIGN if total == NONZERO else total)
        assert call_signs("max", [a, b]) == taken(max, a, b)
        assert call_signs("min", [a, b]) == taken(min, a, b)
    for a in MASKS:
        assert call_signs("abs", [a]) == taken(abs, a)
        assert call_signs("above", [a]) == taken(lambda u: u > 0, a)
        assert call_signs("atleast", [a]) == taken(lambda u: u >= 0, a)
    assert call_signs("gamma", [POS]) == POS
    assert call_signs("gamma", [NEG]) & NONZERO == NONZERO


def test_an_interval_has_the_signs_of_its_points():
    for low, high in product([-9, -4, -2, 0, 2], [-2, 0, 2, 4, 9]):
        for has_low, has_high in product([False, True], repeat=2) if low < high else ():
            ends = (None if abs(end) == 9 else fmpq(end) for end in (low, high))
            points = range(low + (not has_low), high + has_high)
            assert Interval(*ends, has_low, has_high).signs == sum(set(map(sign, points)))


def test_the_signs_of_formulas():
    for text, expected in {
        "integral((s^2 - s + 1)*exp(-s), s)": POS,
        "integral((s - x)*exp(-s), s)": ANY_SIGN,
        "exp(10^-40) - 1": POS,
        "log(4) - 2*log(2)": ZERO_SIGN,
        "(1 + x)^(a + 1) - x^(a + 1)": POS,
        "y*x^(a + 1) - y*(1 + x)^(a + 1)": NEG,
        "(1 + y)*(1 + x)^a - x^a - y*x^a": POS,
        "log(x + 1) - log(x)": POS,
        "1 - log(3 + x)": NEG,
        "64*log(1 + x) - log(x)": POS,
        "log(-n) - 1": ANY_SIGN,
        "1 - b^p": NONPOS,
    }.items():
        assert signs(read(text)) == expected, text


def test_a_constant_next_to_a_pole_has_a_sign():
    assert signs(call("gamma", read("10^-40 - 1"))) == NEG


def test_logarithms_compare_only_a_positive_term_with_a_negative_one():
    assert same(logarithmic(read("x^a - y"), signs), "a*log(x) - log(y)")
    for text in ("d*x^a - y", "x^a + d*y", "x^a + y", "p*x^a - y"):
        assert logarithmic(read(text), signs) is None, text


def test_the_ranges_of_generators():
    for text, (low, high, has_low, has_high) in {
        "Phi(d)": (0, 1, False, False),
        "ind(x > 1)": (0, 1, True, True),
        "sign(d)": (-1, 1, True, True),
        "exp(x)": (1, None, False, False),
        "exp(q)": (1, None, True, False),
        "exp(n)": (0, 1, False, False),
        "exp(-q)": (0, 1, False, True),
        "exp(d)": (0, None, False, False),
        "b^n": (0, 1, False, False),
        "a^n": (1, None, False, False),
        "a^p": (0, 1, False, True),
        "x^a": (0, None, False, False),
        "(1 + x)*y": (0, None, False, False),
        "a*b": (0, None, False, False),
        "sqrt(q)": (0, None, True, False),
        "log(a)": (None, 0, False, False),
        "log(x)": (None, None, False, False),
        "exp(10^6)": (1, None, False, False),
        "-exp(-10^6)": (None, 0, False, False),
    }.items():
        found = value_range(read(text))
        assert (found.low, found.high) == (low, high), text
        assert (found.has_low and low is not None, found.has_high and high is not None) == (has_low, has_high)


def test_the_range_of_a_constant_is_tight_around_it():
    for text in ("sqrt(2)", "-pi", "log(3)", "exp(-20)"):
        with mp.workdps(90):
            low, high = (real(Fraction(str(end))) for end in value_range(read(text))[:2])
            assert low < value(text, {}, bound=None) < high < low + 1e-40


def test_a_binomial_has_one_power_of_the_symbol():
    found = binomial_in(read("2*x^a + y*x^a - z + 1"), NAMES["x"])
    assert all(map(same, found, ["2 + y", "a", "1 - z"]))
    products = [f"x*{factor} - 1" for factor in ("exp(x)", "log(x)", "(1 + x)", "2^x", "Phi(x)", "a^x")]
    for text in ["x^2 + x", "log(x) - 1", "x^x - 2", "y - 1", *products]:
        assert binomial_in(read(text), NAMES["x"]) is None, text


def test_an_inequality_is_solved_for_a_symbol():
    for name, text, lower, bound in [
        ("d", "2*d + y", True, "-y/2"),
        ("x", "d - y*x", False, "d/y"),
        ("x", "4*x^2 - y", True, "sqrt(y)/2"),
        ("x", "y - 4*x^2", False, "sqrt(y)/2"),
        ("x", "4/x - y", False, "4/y"),
        ("x", "y - 4/x", True, "4/y"),
        ("x", "4*x^n - 1", False, "4^(-1/n)"),
    ]:
        side, found = bound_on(NAMES[name], read(text), Region())
        assert side == lower and same(found, bound), text


def test_an_inequality_is_not_solved_if_its_solutions_may_be_no_half_line():
    for name, text in [
        ("x", "p*x - 1"),
        ("x", "p*x^2 - 1"),
        ("x", "d*x^2 - d"),
        ("x", "x^d - 2"),
        ("x", "x^p - 2"),
        ("d", "d^2 - 1"),
        ("x", "x^2 + 1"),
        ("x", "x^2 - d"),
    ]:
        assert bound_on(NAMES[name], read(text), Region()) is None, text
    assert bound_on(NAMES["x"], read("d*x^2 - d"), Region([(NAMES["d"], NONZERO)])) is None
    assert bound_on(NAMES["x"], read("d*x - 1"), Region([(NAMES["d"], NONNEG)])) is None


def test_a_root_outweighs_what_its_square_does():
    assert signs(read("sqrt(x^2 + y^2) - x")) == POS
    assert signs(read("sqrt(x + y) - sqrt(2*x + y)")) == NEG
    assert signs(read("x + y - sqrt(x^2 + y^2)")) == POS
    for text in ("sqrt(x^2 + y^2) - 2*x", "(x + y)^(1/3) - x", "sqrt(x + y) - sqrt(1 + x) - 1"):
        assert signs(read(text)) == ANY_SIGN
    assert signs(read("sqrt(x^2 + p) - x")) & NONNEG == NONNEG
    assert signs(read("c*sqrt(1 + x) + c")) == ANY_SIGN
    assert signs(read("x^(1/3)*sqrt(4 + y) - x^(1/3) + (1 + a)^(1/3)*sqrt(4 + y)")) == POS
    assert signs(read("sqrt(x^(2/3) + y) - x^(1/3)")) == POS
    assert signs(read("sqrt((1 + a)^(2/3) + y) - (1 + a)^(1/3)")) == POS
    assert signs(read("sqrt(1 + x)*(2 + y)^(1/3) - x")) == ANY_SIGN
