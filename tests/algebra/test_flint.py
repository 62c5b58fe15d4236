"""Numbers that FLINT and z3 hold, but that Python's own conversions do not."""

import pytest
from asking import ask, atom, expect, problem

from lambdaci.algebra.expr import num, symbol
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, ZERO_SIGN, Interval
from lambdaci.search.nonlinear import solved


def test_z3_may_answer_with_a_very_long_number():
    huge = problem(2, atom("a", 1), parameters={"a": "(0, inf)"}, constraints=["a^2 + a > 1e10000"])
    expect(huge, holds=["1 _||_ 2"])


def test_z3_answers_are_read_exactly():
    x = symbol("x", Interval(None, None))
    assert list(solved(Region([(3 * x + 7, ZERO_SIGN)]), [x])) == [{x: num(-7) / 3}]
    assert not list(solved(Region([(x * x + 1, NEG)]), [x]))


@pytest.mark.parametrize(
    ("scale", "keys", "reported"),
    [("e400", {}, False), ("e-400", {}, False), ("", {"rounding": "1e400"}, False), ("e200", {}, True)],
)
def test_rounding_is_reported_only_within_the_range_of_floats(scale, keys, reported):
    a, b, c = (f"{x}{scale}" for x in (1.5, 1.6, 1.7))
    part = {"kind": "husler-reiss", "variogram": [[0, a, b], [a, 0, c], [b, c, 0]], **keys}
    result = ask(problem(3, part), "1 _||_ 2 | 3")
    assert result.verdict == "refuted"
    assert ("entries of Γ" in str(result)) == reported
