"""Two values that differ, written for the reader. No verdict rests on this."""

from contextlib import suppress

from lambdaci.algebra.expr import Expr
from lambdaci.algebra.local import enclosures_near, numerical
from lambdaci.algebra.normal import normal
from lambdaci.algebra.points import Point
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import Undecided


def side_by_side(sides: list[Expr], point: Point) -> list[Expr | str]:
    """Exact if that is short, and otherwise as balls with enough digits to differ."""
    shown: list[Expr | str] = list(sides)
    with suppress(Undecided):
        if not any(side.binders for side in sides):
            shown = [substitute(side, point) for side in sides]
            if all(len(str(value)) < 70 and "(" not in str(value) for value in shown):
                return shown
        if not all(numerical(side, point) for side in sides):
            return [normal(value) if isinstance(value, Expr) else value for value in shown]
        for left, right in enclosures_near(sides, point):
            if not left.overlaps(right) and (gap := abs(left - right).lower() / (abs(left) + abs(right))) > 0:
                digits = 4 - int(float(gap.log_base(10).mid()))
                return [ball.str(digits, more=True) for ball in (left, right)]
    return shown
