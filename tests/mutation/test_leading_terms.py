"""Leading terms as x → ∞, divergence, and degrees of homogeneity."""

from contextlib import suppress

import pytest
from algebra.oracle import NAMES, read

from lambdaci.algebra.asymptotics import degree, diverging, leading
from lambdaci.algebra.expr import ONE, ZERO
from lambdaci.algebra.normal import normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import POS
from lambdaci.errors import Undecided

OUTWARD = {NAMES["x"]: ONE}


def lead(text):
    return leading(read(text), OUTWARD, Region())


def test_leading_terms():
    """With x·s for x: the coefficient, the power of s and the power of log s."""
    for text, expected in {
        "log(1 + x) + y": ("1", "0", "1"),
        "log(1 + 1/x)": ("1/x", "-1", "0"),
        "log(y + 1/x)": ("log(y)", "0", "0"),
        "sqrt(x^2 + x) - x": ("1/2", "0", "0"),
        "sqrt(x^2 + 1) - x": ("1/(2*x)", "-1", "0"),
        "sqrt(log(x)^2 + 1/x) - log(x)": ("1/(2*x)", "-1", "-1"),
        "Phi(-sqrt(log(2 + x)))": ("1/sqrt(2*pi*x)", "-1/2", "-1/2"),
        "(1 + x)^(1/x)": ("1", "0", "0"),
        "max(x*y, x + 1)": ("x*max(y, 1)", "1", "0"),
        "max(x - y, exp(-x))": ("x", "1", "0"),
        "max(y - x, 1/x - 1)": ("-1", "0", "0"),
        "abs(x*y - x + 1)": ("x*abs(y - 1)", "1", "0"),
        "ind(1/x > y/x^2)": ("1", "0", "0"),
        "Phi(y + 1/x)": ("Phi(y)", "0", "0"),
        "Phi(1/x)": ("1/2", "0", "0"),
        "Phi(x)": ("1", "0", "0"),
    }.items():
        assert [normal(e - read(part)) for e, part in zip(lead(text), expected, strict=True)] == [ZERO] * 3, (
            text
        )


def test_a_power_beats_what_falls_faster_than_all_powers():
    for small in ("exp(-x)", "exp(-2*x)", "exp(-x^2)", "exp(-x*y)"):
        for power in ("y/x", "z/x", "a/x"):
            assert lead(f"max({small}, {power})") == (read(power), read("-1"), ZERO)
            assert lead(f"min({small}, {power})") is None


def test_what_falls_faster_than_all_powers():
    for text in ("exp(-x)*x^9", "Phi(-log(x))", "max(exp(-x), y*exp(-2*x))", "abs(exp(-x) - y*exp(-2*x))"):
        assert lead(text) is None, text


@pytest.mark.parametrize(
    "text",
    [
        "exp(x)",
        "gamma(x)",
        "1/Phi(-x)",
        "log(log(2 + x))",
        "Phi(-y*sqrt(log(2 + x)))",
        "1/(p*x + 1)",
        "p^(1/x)",
    ],
)
def test_no_leading_term_is_given_if_none_holds_for_all_parameters(text):
    with pytest.raises(Undecided):
        lead(text)


def test_a_power_with_a_varying_exponent_is_still_a_power():
    with suppress(Undecided):
        assert lead("x^(-y)") is not None


def test_a_cancellation_down_to_a_logarithm_is_reported():
    with pytest.raises(Undecided, match="cancel"):
        lead("sqrt(log(x)^2 + 1) - log(x)")


def test_divergence_at_infinity():
    for text, infinite in {
        "1/x": True,
        "x^(q - 1)": True,
        "1/(x*log(1 + x))": True,
        "1/(x*sqrt(log(1 + x)))": True,
        "x^a/(x*log(1 + x)^2)": True,
        "exp(x)/x^5": True,
        "1/(x*log(1 + x)^2)": False,
        "1/x^2": False,
        "exp(1/x)/x^2": False,
        "exp(-x)": False,
    }.items():
        found = diverging(read(text), OUTWARD, Region())
        assert Region().shows(found, POS) if infinite else found is ZERO, text
    with suppress(Undecided):
        assert diverging(read("x^(y/(1 + y))/x^3"), OUTWARD, Region()) is ZERO


def test_divergence_that_depends_on_a_parameter_asks_for_cases():
    with pytest.raises(Undecided) as doubt:
        diverging(read("1/(x*log(1 + x)^(2*a))"), OUTWARD, Region())
    assert normal(doubt.value.on**2) is normal(read("(2*a - 1)^2"))


def test_degrees():
    for text, expected in {
        "max(x, y)^a*abs(x - y)": "a + 1",
        "min(x - y, 0)": "1",
        "log(x/y)*Phi(x/y)/x": "-1",
        "exp(x/y)*(1 + x/y)^(y/x)": "0",
        "ind(x^2 > x*y)": "0",
        "x^(x/y)": None,
        "2^x": None,
        "log(x)": None,
        "x + 1": None,
    }.items():
        assert degree(read(text)) is (expected and read(expected)), text


def test_an_integral_has_not_the_degree_of_its_integrand():
    assert degree(read("integral(exp(-s/x), s)")) in (None, ONE)
