"""Enclosures of formulas, and of integrals with log-concave integrands."""

from math import exp as float_exp

import pytest
from algebra.oracle import NAMES, read
from flint import arb, fmpq
from mpmath import quad

from lambdaci.algebra import quadrature as module
from lambdaci.algebra.enclosure import enclose, rational
from lambdaci.algebra.expr import ZERO, call, log, num
from lambdaci.algebra.normal import normal
from lambdaci.algebra.quadratic import confined_forms, log_quadratic
from lambdaci.algebra.quadrature import _Concave, _rejoined, _shaped, _swept, quadrature, unbound
from lambdaci.algebra.region import Region
from lambdaci.algebra.traversal import integral
from lambdaci.errors import Undecided

X, Y, Z, B, D, Q = (NAMES[name] for name in "xyzbdq")
AROUND_ZERO = arb(0, 2)
BELL = read("exp(-log(x)^2)")


def test_a_formula_has_no_value_without_its_symbols_and_integrals():
    for e, integrate in [(X, None), (X, lambda _: arb(1)), (integral(BELL, X), None)]:
        with pytest.raises(Undecided, match="no numerical value"):
            enclose(e, {}, integrate)


def test_powers_hold_every_value_on_a_box():
    for e, box, values in [
        (D**3, {D: arb(-2)}, [-8]),
        (D**3, {D: AROUND_ZERO}, [-8, 0, 8]),
        (Q**B, {Q: arb(1, 1), B: arb(2, 1)}, [0, 8]),
        (Q**B, {Q: arb(0), B: arb(2, 1)}, [0]),
        (Q**B, {Q: arb(0).union(arb(4)).nonnegative_part(), B: arb(0.5)}, [0, 2]),
        # Unless r is a whole number, x^r is |x|^r.
        (X**B, {X: arb(-2), B: arb(3)}, [8]),
        (X ** num(fmpq(1, 2)), {X: arb(-4)}, [2]),
    ]:
        found = enclose(e, box)
        assert found.is_finite()
        assert all(found.contains(v) for v in values)
    assert enclose(D**3, {D: arb(-2)}) < 0


def test_a_power_of_what_may_be_zero_is_not_bounded_unless_its_exponent_is_positive():
    for e, box in [(D**-2, {D: AROUND_ZERO}), (Q**D, {Q: arb(0), D: arb(0)}), (D**2, {D: arb.nan()})]:
        assert not enclose(e, box).is_finite()


def test_a_switch_on_a_ball_around_zero_may_take_each_of_its_values():
    assert all(enclose(call("sign", D), {D: AROUND_ZERO}).contains(v) for v in (-1, 0, 1))
    step = enclose(call("above", D), {D: AROUND_ZERO})
    assert [step.contains(v) for v in (-1, 0, 1)] == [False, True, True]


def test_a_ball_becomes_a_rational_only_up_to_a_size():
    assert rational(arb(2) ** -100_000) == fmpq(2) ** -100_000
    with pytest.raises(Undecided):
        rational(arb(2) ** 100_001)


def forms(text):
    return confined_forms(log_quadratic(read(text), [X, Y]).square, Region())


def test_a_gaussian_factor_confines_as_many_directions_as_its_rank():
    ((first, second),) = [(form[X], form[Y]) for form in forms("-(log(x) - 2*log(y))^2")]
    assert normal(second + 2 * first) is ZERO
    assert len(forms("-log(x)^2 - log(y)^2 + log(x)*log(y)")) == 2
    for text in ("log(x)^2", "-log(x)^2 - log(y)^2 + 3*log(x)*log(y)"):
        with pytest.raises(Undecided, match="decay"):
            forms(text)


def test_only_integrals_of_nonnegative_formulas_to_the_first_power_are_opened():
    for e in (integral(BELL, X) ** 2, integral(log(X) * BELL, X)):
        assert unbound(e) == (e, [])
    assert len(set(unbound(integral(integral(Z, Y) * BELL, X) * integral(Z + 1, Y))[1])) == 3


def shaped(text, bend):
    try:
        return _shaped(read(text), [X, Y], bend)
    except Undecided:
        return False


def test_formulas_that_are_log_concave_or_log_convex_in_log_coordinates():
    for text, concave, convex in [
        ("x^d*(1 + z)^d", True, True),
        ("x*y", True, True),
        ("x + y", False, True),
        ("max(x, y)", False, True),
        ("min(x, y)", True, False),
        ("1/(x + y)", True, False),
        ("x*(x + y)^b", False, True),
        ("exp(-x - y)", True, False),
        ("exp(x)", False, True),
        ("exp(-log(x)^2)", True, False),
        ("exp(log(x)^2)", False, True),
        ("ind(x > y + 1)", True, False),
    ]:
        assert (shaped(text, -1), shaped(text, 1)) == (concave, convex), text


def test_formulas_that_are_neither():
    for text in [
        "-x",
        "d*x",
        "x - y",
        "x + min(x, y)",
        "min(x + y, 1)",
        "(x + y)^d",
        "min(x, y)^d",
        "ind(x + y > 1)",
        "ind(max(x, y) > 1)",
        "ind(1 > x + min(x, y))",
        "exp(x - y)",
        "exp(log(1 + x) - log(1 + y))",
        "a^x*2^y",
        "Phi(x)*gamma(x)",
    ]:
        assert not shaped(text, -1), text
        assert not shaped(text, 1), text
    # With a base below 1 the exponent bends the other way.
    assert not _shaped(NAMES["a"] ** -X, [X], -1)


def test_only_a_factoring_with_a_minus_sign_is_undone():
    rest = normal(read("3*log(x)*log(y)/((1 + x)*(x + 9*y)^2*max(x, y))"))
    for n in range(1, 7):
        cubes = read(f"x^3 + ({n}*y)^3")
        assert _rejoined(normal(rest / cubes)) is rest / cubes
    plain = normal(read("1/((x + y)*(x + 2*y))"))
    assert _rejoined(plain) is plain


def test_an_integrand_with_two_humps_is_refused():
    with pytest.raises(Undecided, match="not of a form"):
        quadrature(integral(read("max(exp(-log(x)^2), exp(-(log(x) - 90)^2))/x"), X), {}, 0.1)


def test_the_mean_of_an_exponential():
    assert _swept(arb(0)) == 1
    assert abs(_swept(arb(2)) - (float_exp(2) - 1) / 2) < 1e-9


def test_the_bounds_on_a_box_hold_the_integral_and_the_largest_value():
    low, high, top, _ = _Concave(BELL, [X], {})._bounds((1.0,), (0.5,))
    assert low < float(quad(lambda u: float_exp(-u * u), [0.5, 1.5])) < high
    assert top > float_exp(-0.25)


def test_the_tail_bound_is_that_of_a_steady_fall_from_the_surface_of_the_cube():
    for size in (1, 2, 3):
        variables = [X, Y, Z][:size]
        steep = read(f"exp({''.join(f'-9*log({x})^2' for x in variables)})")
        fall = quad(lambda t, n=size: n * t ** (n - 1) * float_exp(-12 * t), [1, 2, 9])
        assert (
            abs(_Concave(steep, variables, {})._tail((0.0,) * size, 8.0) / 16**size / float(fall) - 1) < 1e-6
        )


def test_there_is_no_tail_bound_if_the_surface_is_high_somewhere(monkeypatch):
    ridge = read("exp(-log(x)^2/1000 - 9*(log(y) - log(x)/3)^2)")
    assert _Concave(ridge, [X, Y], {})._tail((0.0, 0.0), 8.0) is None
    monkeypatch.setattr(module, "MOST_EVALUATIONS", 0)
    assert _Concave(BELL, [X], {})._tail((0.0,), 8.0) is None


def test_an_integral_that_diverges_is_not_enclosed():
    for text in ("1/(1 + x)", "ind(x > y)*ind(x < 1)"):
        with pytest.raises(Undecided, match="tail"):
            quadrature(integral(read(text), X), {Y: arb(2)}, 0.1)


def test_an_integral_is_enclosed_wherever_its_mass_lies():
    for text, y, true in [
        ("ind(x > y)*y/x^2", 1e40, 1),
        ("ind(x < y)/y", 1e-40, 1),
        ("exp(-(log(x) + 100)^2)/x/pi^(1/2)", 1, 1),
        ("min(x, 1/x)^(1/80)/x", 1, 160),
    ]:
        found = quadrature(integral(read(text), X), {Y: arb(y), D: arb(0)}, 0.05)
        assert found.contains(true), text
        assert found.rad() < true / 10, text


def test_no_spot_is_so_far_out_that_floats_would_round_it():
    (spot,) = _Concave(read("ind(x > y)/x"), [X], {Y: arb(2**60).exp()})._peak()
    assert abs(spot) < 1000


def test_no_box_is_so_narrow_that_floats_would_round_its_corners():
    widths = []

    class Spike(_Concave):
        """The doubt is all on one line, and stays there however the boxes are halved."""

        def _tail(self, peak, radius):
            return arb(0)

        def _bounds(self, middle, radii):
            widths.append(radii[0])
            return arb(0), arb(int(abs(middle[0] - 1 / 3) <= radii[0])), arb(1), 0

    Spike(BELL * read("exp(-log(y)^2)"), [X, Y], {}).integral(0.1)
    assert 2**-32 < min(widths) < 2**-20


def test_an_enclosure_is_still_right_when_its_evaluations_run_out(monkeypatch):
    monkeypatch.setattr(module, "MOST_EVALUATIONS", 40)
    concave = _Concave(BELL, [X], {})
    assert concave.integral(1e-3).contains(arb.pi().sqrt())
    assert len(concave.logs) < 50
