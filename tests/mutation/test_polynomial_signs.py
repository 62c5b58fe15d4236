"""Signs of polynomials on boxes, and one step of Fourier–Motzkin elimination."""

from itertools import product

from flint import fmpq, fmpq_mpoly_ctx

from lambdaci.algebra.positivity import _inside, box_signs
from lambdaci.algebra.region import _without
from lambdaci.algebra.sign_sets import ANY_SIGN, NEG, NONNEG, NONPOS, POS, POSITIVE, Interval

x, y, z = fmpq_mpoly_ctx.get(("x", 3), "lex").gens()
LINE = Interval(None, None)


def side(low, high, has_low=False, has_high=False):
    return Interval(*(None if end is None else fmpq(end) for end in (low, high)), has_low, has_high)


def test_signs_on_the_positive_orthant():
    for p, expected in [
        ((x - 1) ** 2, NONNEG),
        (-((x - 1) ** 2) * (x**2 - x + 1), NONPOS),
        ((x + y + 1) * (x**2 - y**3 - 1) ** 2, NONNEG),
        (x * y - x**2 - y**2 - 1, NEG),
        ((x - 1) ** 2 + (y - 1) ** 2, NONNEG),
        ((y - 1) ** 2 * (x**2 + 1) - (y - 1) ** 2 * x + (y - 1) ** 4, NONNEG),
        ((x * y - x - 1) ** 2 + (y - 2) ** 2, NONNEG),
        (x**3 + y**3 + 1 - x * y, POS),
        (x**3 + y**3 + 1 - fmpq(301, 100) * x * y, ANY_SIGN),
    ]:
        assert box_signs(p, [POSITIVE] * 3) == expected, p


def test_signs_on_an_interval():
    for p, interval, expected in [
        (x**2 - x + 1, side(0, None, True, True), POS),
        ((1 - x) * (2 - x), side(None, 1), POS),
        ((1 - x) * (2 - x), side(None, 1, False, True), NONNEG),
        ((1 - x) * (2 - x), side(1, 2), NEG),
        ((1 - x) * (2 - x), side(1, 2, True), NONPOS),
        (x**2 + x + 1, LINE, POS),
        (x**2, LINE, NONNEG),
    ]:
        assert box_signs(p, [interval, LINE, LINE]) == expected, (p, interval)


def test_high_powers_need_no_change_of_variable():
    high = x**10**6
    for p, interval, expected in [
        (high + 1, side(0, 1, True), POS),
        (high, side(0, 1, True), NONNEG),
        (high, side(1, 2, True), POS),
        (x**20000 - 3, side(1, 2), ANY_SIGN),
    ]:
        assert box_signs(p, [interval, LINE, LINE]) == expected, (p, interval)


def test_variables_that_do_not_occur_change_nothing():
    last = fmpq_mpoly_ctx.get(("x", 9), "lex").gen(8)
    assert box_signs(last**2 + last + 1, [LINE] * 9) == POS


def test_sample_points_lie_in_their_interval():
    for low, high, step in product([None, -3, 2], [None, 5], [fmpq(1, 90), fmpq(1), fmpq(70)]):
        inside = _inside(side(low, high), step)
        assert (low is None or low < inside) and (high is None or inside < high)


def without_x(interval, *inequalities):
    """What follows, for positive y and z, less what holds anyway."""
    found = _without(0, list(inequalities), [interval, POSITIVE, POSITIVE])
    return [(p, strict) for p, strict in found if box_signs(p, [interval, POSITIVE, POSITIVE]) != POS]


def test_each_lower_bound_lies_below_each_upper_bound():
    for low, high, has_low, has_high in product([False, True], repeat=4):
        found = without_x(side(1, 3, has_low, has_high), (x - z, low), (y - 2 * x, high))
        expected = [(y - 2 * z, low or high), (3 - z, low or not has_high), (y - 2, high or not has_low)]
        assert sorted(found, key=str) == sorted(expected, key=str)
        assert without_x(LINE, (x - z, low), (y - x, high)) == [(y - z, low or high)]


def test_a_monotone_inequality_holds_at_a_linear_bound():
    for low, high in product([False, True], repeat=2):
        assert without_x(POSITIVE, (x**2 - z, low), (y - 2 * x, high)) == [(y**2 - 4 * z, low or high)]
        assert without_x(POSITIVE, (2 * x - z, low), (y - x - x**2, high)) == [
            (4 * y - 2 * z - z**2, low or high)
        ]


def test_a_square_is_not_monotone_on_both_sides_of_zero():
    for interval in (LINE, side(-1, None)):
        assert without_x(interval, (x**2 - z, True), (y - x, True)) == [(x**2 - z, True)]
        assert without_x(interval, (y - x**2, True), (x - z, True)) == [(y - x**2, True)]


def test_no_bound_is_put_in_that_is_negative_or_not_linear():
    assert not without_x(POSITIVE, (x + z, True), (y - x**2, True))
    assert not without_x(POSITIVE, (x**2 + x - z, True), (y - x**2, True))


def test_a_slope_of_unknown_sign_gives_no_bound():
    assert without_x(LINE, ((y - 1) * x - z, True), (x - z, True)) == [((y - 1) * x - z, True)]
