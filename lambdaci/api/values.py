"""The left side of an identity claim by itself: its formula and, if it is a number, an enclosure."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from lambdaci.api.deadline import Stopped, within
from lambdaci.api.problems import Problem
from lambdaci.api.results import Verdict
from lambdaci.errors import BadInput, Undecided, located, quoted
from lambdaci.measures.facts import Equation, parse_fact


class Value(NamedTuple):
    quantity: str
    formula: str | None
    """None if it is unknown, for `reason`."""
    enclosure: str | None = None
    """A ball, `[middle +/- radius]`, that is proved to hold it."""
    reason: str = ""

    def __str__(self) -> str:
        if self.formula is None:
            return f"{self.quantity} is unknown: {self.reason}"
        exact = "" if self.enclosure and "integral(" in self.formula else f" = {self.formula}"
        return self.quantity + exact + (f" ∈ {self.enclosure}" if self.enclosure else "")


def value(problem: Problem, quantity: str, timeout: float | None = None) -> Value:
    """Such as `chi(1, 3)`, `V(y1, y2)`, `density(y1)` or `mass(y1 > 1)`."""
    problem.require_measure()
    with located(problem.name):
        fact = None
        with suppress(BadInput):
            fact = parse_fact(f"{quantity} = 0", problem.setting.variables)
        if (
            not fact
            or not isinstance(equation := fact.detail, Equation)
            or not quantity.strip().endswith(")")
        ):
            raise BadInput(f"expected a quantity such as chi(1, 2) or V(y1, y2), found {quoted(quantity)}")
    found = Value(quantity, None)
    try:
        # The formula comes first, so that it stands if quadrature runs out of time.
        for found in within(timeout, _value, problem, quantity, equation):  # noqa: B007
            pass
    except Stopped as stop:
        return found._replace(reason=str(stop))
    return found


def _value(problem: Problem, quantity: str, equation: Equation) -> Iterator[Value]:
    from lambdaci.algebra.expr import Num, absolute, coordinates
    from lambdaci.algebra.local import enclosures_near, numerical
    from lambdaci.algebra.normal import normal
    from lambdaci.algebra.traversal import substitute
    from lambdaci.kernel.checks import equations

    if (valid := problem.prove("B")).verdict != Verdict.PROVED:
        yield Value(quantity, None, reason=valid.reason)
        return
    try:
        with located(problem.name), located(quoted(quantity)):
            left, names = equations.quantity(problem.setting, equation)
        # Inside, a coordinate stands for its size; here, as in a claim, it has its sign.
        negative = {x: absolute(x) for x in coordinates(*names.values()) if names[x.name] is not x}
        e = left and substitute(normal(left), negative)
    except Undecided as doubt:
        yield Value(quantity, None, reason=str(doubt))
        return
    yield (found := Value(quantity, str(e or "inf")))
    if e and not isinstance(e, Num) and numerical(e, {}):
        with suppress(Undecided):
            for (ball,) in enclosures_near([e], {}):
                if ball.is_finite():
                    yield found._replace(enclosure=ball.str(10, more=e.binders > 0))
                    if not e.binders:
                        return
