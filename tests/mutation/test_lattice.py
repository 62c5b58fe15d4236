"""Maxima and minima of powers, as sums of maxima."""

import pytest
from algebra.oracle import NAMES, read

from lambdaci.algebra import lattice as module
from lambdaci.algebra.expr import ONE, num
from lambdaci.algebra.lattice import lattice
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import ZERO_SIGN
from lambdaci.errors import Undecided

X, Y = NAMES["x"], NAMES["y"]
NO_Q = Region([(NAMES["q"], ZERO_SIGN)])
OVER_X, OVER_Y = (num(2), X, ONE), (ONE, Y, ONE)


def test_a_minimum_is_a_sum_less_the_maximum():
    both = {frozenset({OVER_X}): ONE, frozenset({OVER_Y}): ONE, frozenset({OVER_X, OVER_Y}): -ONE}
    assert lattice(read("1/max(x/2, y)"), Region()) == both


def test_a_power_with_the_factor_zero_drops_out_of_a_maximum():
    assert lattice(read("max(q/x, 1/y)"), NO_Q) == {frozenset({OVER_Y}): ONE}


def test_only_falling_powers_with_positive_factors_are_read():
    for e in [read("max(-1/x, 1/y)"), read("max(x, 1/y)"), read("1/max(q*x, y)"), X**-Y]:
        with pytest.raises(Undecided):
            lattice(e, NO_Q)


def test_maxima_may_reach_their_limit_but_not_pass_it(monkeypatch):
    monkeypatch.setattr(module, "MOST_MAXIMA", 1)
    assert len(lattice(read("min(1/x, 1/y)"), Region())) == 3
    with pytest.raises(Undecided, match="too many"):
        lattice(read("min(1/x, 1/y, 1/z)"), Region())
