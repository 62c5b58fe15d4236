"""Formulas on which a careless step gives a false answer, or none."""

from contextlib import suppress

import pytest
from algebra.oracle import NAMES, read
from asking import density, expect, problem
from flint import arb, ctx, fmpq

from lambdaci.algebra.cells import nonzero
from lambdaci.algebra.expr import ONE, ZERO, Function, apply, coordinate, is_placeholder
from lambdaci.algebra.integrals import integrate
from lambdaci.algebra.mass import Mass
from lambdaci.algebra.normal import normal
from lambdaci.algebra.points import candidates
from lambdaci.algebra.quadrature import quadrature, unbound
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, POS, ZERO_SIGN
from lambdaci.algebra.signs import signs, value_range
from lambdaci.algebra.traversal import integral, substitute
from lambdaci.errors import Undecided

X, Y = NAMES["x"], NAMES["y"]


def mass(text):
    return Mass(read(text), [X, Y], Region())


@pytest.mark.parametrize("text", ["p^x", "p^x + p^(2*x)", "p^log(2)", "p^(1 - a) + p^(2 - a)", "q^(-n)*x"])
def test_a_power_of_a_vanishing_parameter_vanishes(text):
    assert signs(normal(read(text))) & ZERO_SIGN
    assert not nonzero(read(text), Region())


@pytest.mark.parametrize("text", ["p^(1 - a) - 2", "q^(-n) - 2"])
def test_the_normal_form_is_defined_where_the_base_is_zero(text):
    at = {NAMES[name]: read(value) for name, value in {"p": "0", "q": "0", "a": "1/2", "n": "-1"}.items()}
    assert normal(substitute(normal(read(text)), at)) is read("-2")


def test_a_face_has_no_mass_where_the_base_is_zero():
    expect(problem(1, density("p^y1/y1^2"), parameters={"p": "[0, 1)"}), holds=["B"], fails=["charged(1)"])


def test_a_clipped_base_may_have_a_symbolic_exponent():
    expect(problem(1, density("max(1 - y1, 0)^a/y1^2"), parameters={"a": "(0, 2)"}), holds=["B", "E1"])


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("exp(log(abs(x - y)))", "abs(x - y)"),
        ("exp(log((x - y)^2)/2)", "abs(x - y)"),
        ("exp(3*log(abs(c - 2*x)))", "abs(c - 2*x)^3"),
        ("sqrt(3 - 2*sqrt(2))", "sqrt(2) - 1"),
        ("sqrt(12*(10^3000 + 7))^2", "12*(10^3000 + 7)"),
        ("p^(a + 1) + p^a", "(1 + p)*p^a"),
    ],
)
def test_equal_normal_forms(left, right):
    assert normal(read(left)) is normal(read(right))


@pytest.mark.parametrize("text", ["p*x^(p - 1)*exp(-x^p)", "p*x^(p - 1)/(1 + x^p)^2"])
def test_no_closed_form_divides_by_a_rate_that_may_vanish(text):
    assert integrate(read(text), [X], Region()).binders
    assert normal(integrate(read(text), [X], Region([(NAMES["p"], POS)]))) is ONE


def test_an_integral_may_be_infinite():
    assert not mass("integral(1, s)*exp(-x - y)").bounded
    assert not mass("exp(integral(1, s) - x - y)").finite
    assert not Mass(read("integral(1, s)"), [], Region()).finite


@pytest.mark.parametrize("declared", ["finite", "infinite", "any"])
def test_a_product_of_margins_needs_their_masses_finite(declared):
    m = Function("m", (coordinate("u"),), declared)
    both = Mass(apply(m, X) * apply(m, Y), [X, Y], Region())
    assert both.bounded == both.finite == (declared == "finite")
    assert {x for x in both.f.free if not is_placeholder(x)} == {X, Y}


def test_dropping_a_bounded_factor_lets_nothing_cancel():
    m = Function("m", (coordinate("u"),), "infinite")
    assert not Mass(read("sign(y - 1)*(y - 1)/(y^(1/2) + y^(5/2))") * apply(m, X), [X, Y], Region()).finite


def test_the_range_of_a_huge_negative_constant():
    assert value_range(read("-exp(1000)")).signs == NEG


def test_opening_an_integral_captures_no_variable():
    once, (outer,) = unbound(read("integral(exp(-s)*(1 + integral(exp(-u - s*u), u)), s)"))
    (inner,) = unbound(integral(read("exp(-x)") * outer, X))[1]
    assert outer in once.free and inner is not outer


def test_a_point_between_close_irrational_walls():
    low, high = read("sqrt(2)"), read("sqrt(2) + 10^-20")
    (point,) = candidates(Region([(X - low, POS), (high - X, POS)]), [X], 1)
    assert signs(substitute((X - low) * (high - X), point)) == POS


def test_a_printed_logarithm_keeps_its_modulus():
    assert str(normal(read("log((x - 1)^2)"))).startswith("2*log(abs(")


def test_quadrature_in_two_dimensions():
    node = read("integral(integral(exp(-s - u)/(s + u), s), u)")
    with ctx.workprec(64):
        ball = quadrature(node, {}, 0.05)
        assert ball.contains(arb(1)) and ball.rad() < 0.1


@pytest.mark.parametrize("wall", ["x - y", "x^2 - 3*y", "1/x - y^3", "2 - x", "x - y - 1"])
@pytest.mark.parametrize("order", [fmpq(1, 2), fmpq(99, 100), 1, 2])
def test_a_pole_on_a_wall_is_integrable_below_order_one(wall, order):
    pole = mass(f"exp(-x - y - 1/x - 1/y)/abs({wall})^({order})")
    assert pole.bounded == pole.finite == (order < 1)
    assert bool(pole.unbounded()) == (order >= 1)


@pytest.mark.parametrize("text", ["exp(-x - y)/abs(x - 1/4)", "ind(x < 1/2)*ind(y < 1/2)/abs(x - y)"])
def test_a_pole_close_to_the_origin_counts(text):
    assert not mass(text).bounded


def test_poles_that_may_meet_add_up():
    assert not mass("exp(-x - y)/abs((x - y)*(x - 2*y/b))^(2/3)").bounded
    assert mass("exp(-x - y)/abs((x - y)*(x - 2*y))^(2/3)").bounded
    assert mass("exp(-x - y)*abs(log(abs(x - y)))").bounded


def test_the_facts_of_a_cell_bound_an_exponential():
    assert mass("exp(-abs(x - y) - x)").finite
    assert not mass("exp(-abs(x - y))").bounded


def test_a_tiny_perturbation_under_an_integral_is_seen():
    chain = "k(y1, y2)*k(y2, y3)*hr(y3, y4, 1)*(y2*y3)^2"
    expect(problem(4, density(f"{chain}*(1 + 10^-60*y1*y4/(y1 + y4)^2)")), fails=["1 _||_ 3 | 2"])


def test_a_drift_of_any_size_is_tempered():
    assert mass("exp(-y - (x - d*y)^2/y)/y").bounded
    assert not mass("exp(-(x - y)^2/y)/y").bounded


def test_a_fact_settles_a_comparison_of_powers():
    assert Region([(read("b - 2"), POS)]).signs(read("b^x - 2^x")) == POS


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(2 - " * 90 + "a" + ")" * 90,
        "(1 - " * 30 + "x" + ")^2" * 30,
        "(x - a)^200 + (y - b)^200 - 1",
        "(a*b*p)^399 - a^200*x + b^100*c^399 - 1/2",
        " + ".join(f"{(-1) ** i}*x^{i}" for i in range(700)),
    ],
    ids=["roots", "squares", "high powers", "few terms", "many terms"],
)
def test_large_formulas_end_without_a_crash(text):
    with suppress(Undecided):
        assert normal(read(text)) is not ZERO
    assert signs(read(text)) & POS


def test_nested_logarithms_are_bounded_once_each():
    assert mass("exp(-x - y)*" + "log(1 + " * 40 + "x" + ")" * 40).bounded
