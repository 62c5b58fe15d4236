"""(B) and (E0) for densities whose powers at each place are known."""

from fractions import Fraction

import pytest
from asking import density, problem, ray
from soundness.tally import Verdicts, prove, rounds

from lambdaci.errors import BadInput

POWERS = [Fraction(k, 2) for k in range(-6, 3)]


def radial(rng):
    """t^a·(1 + t)^b·|t − c|^k on an interval: the formula, whether it has (B), and whether it explodes."""
    a, b, k = rng.choice(POWERS), rng.choice(POWERS), rng.choice([0, 0, 1, *POWERS[2:6]])
    c, low, high = (Fraction(rng.choice([1, 2, 4, 8]), 4) for _ in range(3))
    low, high = rng.choice([0, 0, low / 2]), rng.choice([None, None, high + low / 2])
    damped = rng.random() < 0.3
    cuts = [f"ind(t > {low})"] * bool(low) + [f"ind(t < {high})"] * bool(high) + ["exp(-t)"] * damped
    pole = k <= -1 and low <= c <= (high or c)
    bounded = not pole and bool(high or damped or a + b + k < -1)
    return "*".join([f"t^({a})*(1 + t)^({b})*abs(t - {c})^({k})", *cuts]), bounded, not low and a <= -1


def wedge(rng):
    """(y1·y2)^a·(y1 + y2)^b·|y1 − c·y2|^k, perhaps on a square."""
    a, b, k = rng.choice(POWERS[4:]), rng.choice(POWERS), rng.choice([0, 1, *POWERS[2:6]])
    side, degree = rng.choice([None, "1/4", 3]), 2 * a + b + k
    cuts = [f"ind(y1 < {side})*ind(y2 < {side})"] * bool(side)
    formula = f"(y1*y2)^({a})*(y1 + y2)^({b})*abs(y1 - {rng.choice([1, 3])}*y2)^({k})"
    return "*".join([formula, *cuts]), a > -1 and k > -1 and bool(side or degree < -2), degree <= -2


@pytest.mark.parametrize("shape", [radial, wedge])
def test_boundedness_and_explosion(shape):
    tally = Verdicts(f"(B) and (E0), {shape.__name__}")
    for rng in rounds(shape.__name__, 60):
        formula, bounded, explodes = shape(rng)
        measure = problem(1, ray(1, radial=formula)) if shape is radial else problem(2, density(formula))
        try:
            result = prove(measure, "B")
        except BadInput:
            assert not bounded, formula
            tally.counts["right"] += 1
            continue
        tally.record(measure, result, bounded)
        if bounded:
            tally.ask(measure, "E0", explodes)
    tally.confirm()
