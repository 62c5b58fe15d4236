"""The leading behaviour of a formula along a curve y_i·s^(u_i), as s → ∞."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cmp_to_key
from typing import NamedTuple

from lambdaci.algebra.cells import nonzero
from lambdaci.algebra.derivative import derivative
from lambdaci.algebra.expr import (
    MINUS_ONE,
    ONE,
    ZERO,
    Add,
    Apply,
    Call,
    E,
    Expr,
    Integral,
    Mul,
    Symbol,
    add,
    call,
    coordinate,
    exp,
    is_call,
    log,
    mul,
    power,
    split,
    summands,
)
from lambdaci.algebra.normal import normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, NONNEG, NONZERO, POS
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import Undecided

SCALE = coordinate("scale s")
Direction = Mapping[Symbol, Expr]


class Leading(NamedTuple):
    """(coefficient + o(1))·s^order·(log s)^logs, for almost every y."""

    coefficient: Expr
    order: Expr = ZERO
    logs: Expr = ZERO


def leading(e: Expr, direction: Direction, region: Region) -> Leading | None:
    """None if the formula falls faster than every power of s."""
    moved = substitute(e, {x: x * SCALE**u for x, u in direction.items()})
    try:
        return _Expansion(region).of(normal(moved))
    except Undecided as first:
        try:
            return _Expansion(region).of(moved)
        except Undecided:
            raise first from None


def limit(e: Expr, direction: Direction, region: Region) -> Expr:
    """The finite limit, almost everywhere."""
    terms = summands(e)
    if len(terms) > 1:
        with suppress(Undecided):
            return add(*(limit(term, direction, region) for term in terms))
    return _Expansion(region).limit(leading(e, direction, region), e)


def diverging(f: Expr, direction: Direction, region: Region) -> Expr:
    """A formula that is positive only at y whose curves carry infinite mass of the density f.

    By Tonelli's theorem, if such y have positive measure then the tube around their curves has infinite mass.
    """
    expansion = _Expansion(region)
    exponent = dict(split(form := normal(f))[1]).get(E, ZERO)
    rise = leading(exponent, direction, region)
    if rise and expansion.trend(rise, Leading(ONE, ZERO, ONE)) > 0 and region.shows(rise.coefficient, POS):
        found = leading(form / exp(exponent), direction, region)
        return found.coefficient if found else ZERO
    if found := leading(f, direction, region):
        order = found.order + add(*direction.values())
        if region.shows(order, NONNEG) and region.shows(found.logs + 1, NONNEG):
            return found.coefficient
        return found.coefficient if (region.sign(order) or region.sign(found.logs + 1)) >= 0 else ZERO
    return ZERO


def converging(f: Expr, x: Symbol, u: Expr, region: Region) -> bool:
    """Whether f, in x alone, is integrable along x·s^u for all s past some point."""
    found = leading(f, {x: u}, region)
    return not found or (region.sign(found.order + u) or region.sign(found.logs + 1)) < 0


def degree(e: Expr) -> Expr | None:
    """k such that f(s·y) = s^k·f(y), where the form of f shows it."""
    if not e.varies:
        return ZERO
    if isinstance(e, Symbol):
        return ONE
    if isinstance(e, Mul):
        parts = []
        for base, k in e.factors:
            if (own := degree(base)) is None or (k.varies and (own is not ZERO or degree(k) is not ZERO)):
                return None
            parts.append(own * k)
        return normal(add(*parts))
    degrees = {degree(child) for child in e.children if child is not ZERO}
    if len(degrees) != 1 or None in degrees or isinstance(e, Apply | Integral):
        return None
    if is_call(e, "sign", "above", "atleast"):
        return ZERO
    return degrees.pop() if isinstance(e, Add) or is_call(e, "max", "min", "abs") or ZERO in degrees else None


class _Expansion:
    def __init__(self, region: Region) -> None:
        self.region = region
        self.patience = 6
        self.known: dict[Expr, Leading | None] = {}

    def trend(self, a: Leading | None, b: Leading | None = Leading(ONE)) -> int:  # noqa: B008
        """Whether a grows faster than b (1), as fast (0) or slower (−1)."""
        if a is None or b is None:
            return (a is not None) - (b is not None)
        return self.region.sign(a.order - b.order) or self.region.sign(a.logs - b.logs)

    def limit(self, found: Leading | None, e: Expr) -> Expr:
        if (trend := self.trend(found)) > 0:
            raise Undecided(f"{e} has no finite limit")
        return found.coefficient if found and not trend else ZERO

    def exact(self, e: Expr) -> Leading:
        """The leading term, which must not vanish."""
        found = self.of(e)
        if found is None or not nonzero(found.coefficient, self.region):
            raise self.region.doubt(found.coefficient if found else ZERO, "a leading term may vanish")
        return found

    def of(self, e: Expr) -> Leading | None:
        if e not in self.known:
            self.known[e] = self._leading(e)
        return self.known[e]

    def _leading(self, e: Expr) -> Leading | None:
        if SCALE not in e.free:
            return None if e is ZERO else Leading(e)
        if e is SCALE:
            return Leading(ONE, ONE)
        if isinstance(e, Mul):
            parts = [self._power(base, k) for base, k in e.factors]
            if not (found := [part for part in parts if part]) or len(found) < len(parts):
                return None
            coefficients, orders, logs = zip(*found, strict=True)
            return Leading(mul(*coefficients) * e.coefficient, add(*orders), add(*logs))
        if isinstance(e, Add):
            return self._sum(e)
        if isinstance(e, Call) and e.name != "gamma":
            return self._extreme(e) if e.name in ("max", "min") else self._function(e.name, e.args[0])
        raise Undecided("the growth of an unknown function or an integral is not known")

    def _power(self, base: Expr, k: Expr) -> Leading | None:
        if SCALE in k.free:
            if not self.region.shows(base, NONZERO):
                self.exact(base)  # so it has a logarithm
            found = self.of(exponent := normal(k * log(base)))
            steep = self.trend(found, Leading(ONE, ZERO, ONE)) > 0
            if steep and self.region.shows(self.exact(exponent).coefficient, NEG):
                return None
            return Leading(exp(self.limit(found, k)))
        found = self.of(base) if self.region.shows(k, POS) else self.exact(base)
        return found and Leading(power(found.coefficient, k), found.order * k, found.logs * k)

    def _sum(self, e: Add) -> Leading | None:
        terms = [found for found in map(self.of, e.terms) if found]
        if not terms:
            return None
        top = max(terms, key=cmp_to_key(self.trend))
        total = normal(add(*(term.coefficient for term in terms if not self.trend(term, top))))
        if total is not ZERO:
            return top._replace(coefficient=total)
        return self._cancelling(e, next(term for term in e.terms if not self.trend(self.of(term), top)))

    def _cancelling(self, e: Add, largest: Expr) -> Leading | None:
        """g = e/largest tends to 0, so it is minus the integral of g′ from s to ∞; g′ has one term less."""
        if self.patience <= 0:
            raise Undecided("the leading terms of a sum cancel")
        self.patience -= 1
        unit = self.exact(largest)
        slope = self.of(normal(derivative(add(*(term / largest for term in e.terms)), SCALE)))
        if slope is None:
            return None
        if self.region.sign(slope.order + 1) >= 0:
            raise Undecided("the leading terms of a sum cancel")
        coefficient = unit.coefficient * slope.coefficient / (slope.order + 1)
        return Leading(coefficient, unit.order + slope.order + 1, unit.logs + slope.logs)

    def _extreme(self, e: Call) -> Leading | None:
        """Arguments are compared two at a time, by the leading term of their difference."""
        best = e.args[0]
        for other in e.args[1:]:
            a, b = self.of(best), self.of(other)
            if a and b and not self.trend(a, b):
                scale = SCALE**a.order * log(SCALE) ** a.logs
                both = call(e.name, a.coefficient, b.coefficient)
                if not nonzero(both, self.region):
                    raise Undecided("a leading term may vanish")
                best = both * scale
            elif a or b:
                first = self.trend(a, b) > 0
                rises = self.region.sign(self.exact(best if first else other).coefficient) > 0
                best = best if first == (rises == (e.name == "max")) else other
        return self.of(best)

    def _function(self, name: str, x: Expr) -> Leading | None:
        if name == "abs":
            return (found := self.of(x)) and found._replace(coefficient=call(name, found.coefficient))
        if name == "Phi" and self.trend(found := self.of(x)) <= 0:
            return Leading(call(name, self.limit(found, x)))
        found = self.exact(x)
        if name == "Phi":
            if self.region.sign(found.coefficient) > 0:
                return Leading(ONE)
            if self.trend(found, Leading(ONE, ZERO, ONE)) < 0:
                raise Undecided("Phi falls too slowly")
            return None
        if name != "log":
            return self.of(normal(call(name, found.coefficient)))
        if self.region.sign(found.order):
            return Leading(found.order, ZERO, ONE)
        if self.region.sign(found.logs):
            raise Undecided("an iterated logarithm")
        if normal(found.coefficient) is ONE:
            return self.of(normal(x + MINUS_ONE))
        return Leading(log(found.coefficient))
