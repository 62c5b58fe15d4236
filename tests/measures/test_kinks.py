"""Exponent functions from piecewise smooth Pickands functions."""

import pytest
from asking import expect, exponent, problem

import lambdaci
from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import HALF, call, coordinate
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import ZERO_SIGN
from lambdaci.measures.kinked import Kinked

PICKANDS = "(1/y1 + 1/y2)*max(y1/(y1 + y2), y2/(y1 + y2), {})"


@pytest.mark.parametrize(
    ("formula", "claims"),
    [
        ("max(y1, y2)/(y1*y2)", ["mass(y1 != y2) = 0", "density(y1) = y1^-2"]),
        ("(y1 + y2 + abs(y1 - y2))/(2*y1*y2)", ["mass(y1 != y2) = 0"]),
        (
            "max(1/y1 + 1/(2*y2), 1/(2*y1) + 1/y2)",
            ["mass(y1 = y2, y1 > 1) = 1/2", "density(y1, y2 = 0) = 1/(2*y1^2)"],
        ),
        (
            PICKANDS.format("3/4"),
            ["mass(y2 = 3*y1, y1 > 1) = 1/4", "mass(y1 = 3*y2, y1 > 1) = 3/4", "never charged(1)"],
        ),
        (PICKANDS.format("p"), ["density(y2) = y2^-2", "E1"]),
        ("max(y1, 2*y2)/(y1*y2) + 1/y1 + 1/y2 - 1/(y1 + y2)", ["density(y1) = 3/y1^2", "never charged(2)"]),
    ],
)
def test_the_pieces_give_v_back(formula, claims):
    measure = problem(2, exponent(formula), parameters={"p": "(1/2, 1)"})
    expect(measure, holds=[*claims, f"V(y1, y2) = {formula}"], never=["1 _||_ 2"])


def test_such_a_summand_among_others():
    measure = problem(3, exponent(PICKANDS.format("3/4") + " + 1/y3"))
    expect(measure, holds=["1,2 _||_ 3"], fails=["1 _||_ 2 | 3"])


def test_a_pickands_function_that_is_not_convex_is_refused():
    with pytest.raises(lambdaci.BadInput, match="negative mass"):
        problem(2, exponent("min(1/y1 + 1/(2*y2), 1/(2*y1) + 1/y2)")).prove("B")


@pytest.mark.parametrize("formula", ["max(1/y1 + 1/y2^2, 1/y1^2 + 1/y2)", "(1/y1 + 1/y2)*(1 + ind(y1 < y2))"])
def test_other_kinks_give_no_verdict(formula):
    try:
        assert problem(2, exponent(formula)).prove("1 _||_ 2").verdict == "unknown"
    except lambdaci.BadInput as error:
        assert "negative mass" in str(error)


@pytest.mark.parametrize(
    ("formula", "holds", "fails"),
    [
        ("max(y1, p*y2)/(y1*y2)", ["density(y2) = y2^-2"], ["charged(1,2)", "never charged(2)"]),
        ("max(1/y1 + 1/(2*y2), p/y1 + 1/y2)", ["density(y1) = y1^-2"], ["1 _||_ 2", "never 1 _||_ 2"]),
    ],
)
def test_a_ray_may_fall_onto_an_axis(formula, holds, fails):
    expect(problem(2, exponent(formula), parameters={"p": "[0, 1]"}), holds=holds, fails=fails)


def test_a_form_need_only_vanish_at_infinity_in_its_sector():
    x, y, z = map(coordinate, "xyz")
    w = 2 * call("max", x, y) - call("min", x, y)
    v = ((w**2 + 1) ** HALF - w) / call("max", x, y)
    assert shown(Kinked(v, x, y, lambda _: z, Region()).at_infinity(), ZERO_SIGN, Region())


def test_v_must_vanish_at_infinity():
    with pytest.raises(lambdaci.BadInput, match="does not vanish"):
        problem(2, exponent("max(y1, y2)/(y1*y2) + 1")).prove("B")
