"""The measure of an exponent function V that is smooth on the open orthant.

For a set F of coordinates, D_F = −∂_F V is the density of y_F on {all others ≤ their y}. The density on the
face F is the limit of D_F as the other coordinates go to 0, or to ∞ for those that are integrated out. If all
faces are nonnegative then so is every D_F, from the largest F down, since ∂_i D_F = D_{F∪i}. If V also
vanishes at infinity, it is therefore the exponent function of a measure with (B).
"""

from collections.abc import Collection, Iterator, Sequence

from lambdaci.algebra.asymptotics import limit
from lambdaci.algebra.cells import switches
from lambdaci.algebra.derivative import derivative
from lambdaci.algebra.expr import (
    MINUS_ONE,
    ONE,
    ZERO,
    Apply,
    Expr,
    Integral,
    Num,
    Symbol,
    add,
    by_variation,
    coordinates,
    is_call,
    summands,
)
from lambdaci.algebra.normal import by_roots, normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NONZERO
from lambdaci.algebra.traversal import delicate, walk
from lambdaci.errors import Undecided

MOST_FACES = 5000


def is_smooth(e: Expr, region: Region) -> bool:
    # A root of a sum with parameters is written with |·|, which has no kink if the sum keeps its sign.
    if any(s.varies and not (s.name == "abs" and region.shows(s.args[0], NONZERO)) for s in switches(e)):
        return False
    return is_regular(e, region)


def is_regular(e: Expr, region: Region) -> bool:
    """Whether `e` is smooth but for its switches."""
    wild = (isinstance(node, Apply | Integral) or is_call(node, "gamma") for node in walk(e) if node.varies)
    return not any(wild) and not any(_may_vanish(e, region))


def _may_vanish(e: Expr, region: Region) -> Iterator[Expr]:
    """The bases and the arguments of logarithms at whose zeros `e` may not be smooth."""
    found = delicate(e, lambda k: isinstance(k, Num) and k.value.q == 1 and k.value > 0)
    return (x for x in found if x.varies and not region.shows(x, NONZERO))


def doubtful_coefficient(e: Expr, region: Region) -> object:
    """What to split cases on: sqrt(p/x + q/y) is smooth once it is known which of p and q are 0."""
    coefficients = (by_variation(term)[1] for x in _may_vanish(e, region) for term in summands(x))
    return next(filter(None, (region.doubt(c, "").on for c in coefficients)), None)


class Smooth:
    """V must be smooth, with coordinates among `variables`."""

    def __init__(self, v: Expr, variables: Sequence[Symbol], region: Region) -> None:
        self.v, self.variables, self.region = v, variables, region
        self._known: dict[tuple[Symbol, ...], Expr] = {}
        self._end: Expr | None = None

    def derivatives(self, among: Sequence[Symbol]) -> Iterator[tuple[tuple[Symbol, ...], Expr]]:
        """Each nonempty F within `among` with its D_F, unless that is zero."""
        pending: list[tuple[tuple[Symbol, ...], Expr, int]] = [((), -self.v, 0)]
        for _ in range(MOST_FACES):
            if not pending:
                return
            face, e, start = pending.pop()
            for i, x in list(enumerate(among))[start:]:
                larger = (*face, x)
                if larger not in self._known:
                    self._known[larger] = add(*map(normal, summands(derivative(e, x))))
                if self._known[larger] is not ZERO:
                    pending.append((larger, self._known[larger], i + 1))
                    yield larger, self._known[larger]
        raise Undecided(f"the exponent function has more than {MOST_FACES:,} faces")

    def at_infinity(self) -> Expr:
        if self._end is None:
            self._end = limit(self.v, dict.fromkeys(self.variables, ONE), self.region)
        return self._end

    def marginal(self, keep: Collection[Symbol]) -> Expr:
        """V with the other variables at infinity. It is smooth, so it is right at every point."""
        e = self.v
        for x in coordinates(e):
            e = e if x in keep else limit(e, {x: ONE}, self.region)
        if not is_smooth(e, self.region):
            raise Undecided(f"{e} is not smooth")
        return e

    def faces(self, keep: Collection[Symbol]) -> Iterator[tuple[tuple[Symbol, ...], Expr]]:
        """The faces of the marginal on `keep`, with their densities."""
        for face, e in self.derivatives([x for x in self.variables if x in keep]):
            for x in sorted(coordinates(e), key=lambda x: x in keep):
                if x not in face:
                    e = limit(e, {x: MINUS_ONE if x in keep else ONE}, self.region)
            if e is not ZERO:
                yield face, _shorter(e)


def _shorter(e: Expr) -> Expr:
    """Terms with the same bases are worth joining; unrelated ones are not."""
    return add(*(min(normal(total), total, key=lambda x: x.size) for total in by_roots(summands(e))))
