"""Signs near a point, and the points that are tried."""

from fractions import Fraction
from itertools import combinations, count, islice

import pytest
from algebra.oracle import NAMES, exact, read
from asking import density, expect, problem
from flint import arb, ctx

from lambdaci.algebra.expr import Function, Num, apply, coordinate
from lambdaci.algebra.formula import Reader
from lambdaci.algebra.local import enclosures_near, numerical, signs_near, somewhere
from lambdaci.algebra.points import candidates, simplest_between
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import ANY_SIGN, NEG, NONZERO, POS
from lambdaci.algebra.traversal import substitute

X, Y = NAMES["x"], NAMES["y"]


def at(**values):
    return {NAMES[name]: read(str(text)) for name, text in values.items()}


def region(*facts):
    return Region(fact for text in facts for fact in Reader(NAMES).comparisons(text))


def test_a_value_is_numerical_if_every_symbol_is_a_number():
    assert numerical(read("x + integral(exp(-s*x), s)"), at(x=2))
    assert not numerical(read("x + a"), at(x=2))
    assert not numerical(read("x"), at(x="a"))


def test_enclosures_hold_integrals_and_tighten():
    one, half = next(enclosures_near([read("1"), read("integral(exp(-s*x), s)")], at(x=2)))
    assert one == 1 and half.contains(arb(0.5)) and half > 0
    ((ball,),) = islice(enclosures_near([read("sqrt(x)")], at(x=4)), 1, 2)
    with ctx.workprec(400):
        assert ball.contains(arb(2)) and 0 < ball.rad() < 1e-40


def test_the_sign_near_a_point():
    for text, point, expected in [
        ("x - 1", at(x=2), POS),
        ("(x - 3)*(y - 1)", at(x=2, y=2), NEG),
        ("x - a", at(x=1), POS),
        ("x - 2*a", at(x="a"), NEG),
        ("sqrt(abs(x - 1)) - a", at(x=1), NEG),
        ("abs(x - 1)^b - a", at(x=1), NEG),
        ("ind(x > 1) - a", at(x=2), POS),
        ("ind(x > 3) - a", at(x=2), NEG),
        ("ind(d > 0)*x + p^x + x - a", at(x=1), POS),
        ("a*ind(x > 1) + x^2 - x + 1", at(x=1), POS),
        ("log(1 + x/10^100)", at(x=1), POS),
        ("exp(10^-100) - 1", {}, POS),
        ("integral(exp(-s)/(1 + s*x), s)*((x + 1)^2 - x^2 - 2*x) - 1/10", at(x=1), POS),
    ]:
        assert signs_near(read(text), point, Region(), 1) == expected, text


def test_what_cancels_between_integrals_does_so_exactly():
    e = read("integral(2*exp(-s)/(1 + s*x), s) - 2*integral(exp(-s)/(1 + s*x), s) + 10^-9")
    assert signs_near(e, at(x=1), Region(), 1) == POS


def test_the_value_at_a_jump_says_nothing_about_its_neighbourhood():
    for text in [
        "ind(x >= 1) - a",
        "ind(x > 1) - a",
        "sign(x - 1) + a",
        "1/(x - 1) + b",
        "log(abs(x - 1)) + a",
        "abs(x - 1)^p - a",
        "p^((x - 1)^2) - 1/2",
        "integral(exp(-s)*ind(x >= 1), s) - a*integral(exp(-s), s)",
        "x - 1",
    ]:
        assert signs_near(read(text), at(x=1), Region(), 1) == ANY_SIGN, text
    m = Function("m", (coordinate("u"),))
    assert signs_near(apply(m, X) - apply(m, read("1")) / 2, at(x=1), Region()) == ANY_SIGN


def test_a_point_gives_every_coordinate_a_positive_size_for_all_parameters():
    assert signs_near(read("x + y"), at(x=1), Region()) == ANY_SIGN
    for size in ("-1", "p", "1 - log(p)", "1/p", "p^n", "gamma(p)"):
        assert signs_near(read("x + 1"), at(x=size), Region()) == ANY_SIGN, size
        assert (signs_near(read("x + 1"), at(x=size), region("p > 0")) == POS) == (size != "-1"), size


def test_a_parameter_that_is_not_zero_may_have_either_sign():
    assert signs_near(read("2*d"), {}, region("d != 0")) == NONZERO
    for name in "cd":
        assert signs_near(read("c*d"), {}, region(f"{name} != 0")) == ANY_SIGN


def test_no_point_is_needed_if_almost_any_will_do():
    for text, wanted in [("x", POS), ("x - d", NONZERO), ("x^2 - 2*x*d + d^2", POS)]:
        assert somewhere(read(text), wanted, Region()) == {}, text


def test_a_sign_is_not_found_if_some_parameter_value_lacks_it():
    for text in ["2*x*d - x^2 - d^2", "d - x", "p*x", "log(max(p*exp(x), 1)) - 1", "p^((x - 1)^2) - 1/2"]:
        assert somewhere(read(text), POS, Region()) is None, text


@pytest.mark.parametrize(("interval", "holds"), [("[0, 1]", False), ("(0, 1]", True)])
def test_a_support_that_leaves_for_infinity_is_gone_in_the_limit(interval, holds):
    measure = problem(1, density("ind(log(max(p*exp(y1), 1)) > 1)/y1^2"), parameters={"p": interval})
    expect(measure, **{"holds" if holds else "fails": ["charged(1)"]})


def test_the_simplest_fraction_between_two():
    for low, high in combinations(sorted({Fraction(p, q) for p in range(-7, 8) for q in (1, 2, 3, 5)}), 2):
        inside = ([Fraction(p, q) for p in range(-7 * q, 7 * q) if low * q < p < high * q] for q in count(1))
        assert simplest_between(exact(low), exact(high)) == exact(min(next(filter(None, inside)), key=abs))


def test_candidates_lie_in_a_region_whose_facts_can_be_solved():
    for names, facts in [
        ("xy", ["5 < x < y < 6"]),
        ("xy", ["x + 3 < y < 4"]),
        ("xy", ["9*x^2 < y", "y < 1/100"]),
        ("dn", ["d < n - 5"]),
        ("dx", ["d > -2", "x > 9 + d"]),
        ("x", ["b < x < 2*b"]),
        ("x", ["sqrt(2) < x < 2*b"]),
        ("x", ["a < x < sqrt(2)"]),
        ("x", ["sqrt(2) < x < sqrt(2) + 10^-40"]),
        ("d", ["d > c + 9"]),
        ("d", ["d > 9*c"]),
    ]:
        where = region(*facts)
        points = list(candidates(where, [NAMES[name] for name in names], 5))
        assert len(points) == 5
        for point in points:
            assert all(Region().shows(substitute(e, point), s) for e, s in where.facts), (facts, point)


def test_the_first_candidate_is_plain():
    for names, facts, expected in [
        ("xad", [], at(x=1, a="1/2", d=1)),
        ("x", ["x > a"], at(x=1)),
        ("x", ["x > q", "q < 1"], at(x=1)),
        ("x", ["x > b"], at(x="2*b")),
        ("x", ["1 < x < 4"], at(x="5/2")),
        ("x", ["sqrt(2) < x < 3"], at(x=2)),
        ("x", ["1 < x < sqrt(5)"], at(x=2)),
    ]:
        assert next(candidates(region(*facts), [NAMES[name] for name in names], 1)) == expected, facts
    assert list(candidates(Region(), [], 9)) == [{}]


def test_later_candidates_scatter():
    points = list(candidates(Region(), [X, Y, NAMES["d"]], 12))
    assert all(isinstance(v, Num) for point in points for v in point.values())
    sizes = [point[x].value for point in points for x in (X, Y)]
    assert min(sizes) * 8 < 1 and max(sizes) > 8
    assert {point[NAMES["d"]].signs for point in points} >= {NEG, POS}
    assert next(candidates(Region(), [X, Y, NAMES["d"]], 1, seed=1)) != points[0]
