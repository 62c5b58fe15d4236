"""The measure of a bivariate exponent function that is continuous, and smooth between some rays y = c·x.

This is (1/x + 1/y)·A(x/(x + y)) for a piecewise smooth Pickands function A. Given x, the derivative −∂V/∂x
is the distribution function of y. So each of its jumps is mass on that ray; the rest is as for a smooth V.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cmp_to_key
from itertools import pairwise

from lambdaci.algebra.asymptotics import limit
from lambdaci.algebra.cells import cells, switches
from lambdaci.algebra.derivative import derivative
from lambdaci.algebra.expr import MINUS_ONE, ONE, ZERO, Call, Expr, Symbol, add, call, coordinates, mul, split
from lambdaci.algebra.normal import normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import POS
from lambdaci.algebra.solving import binomial_in, bound_on
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import Undecided
from lambdaci.measures.smooth import is_regular, is_smooth


def _kinks(e: Expr, _: Region) -> Iterator[Call]:
    return (switch for switch in switches(e) if switch.varies)


class Kinked:
    """Like `Smooth`. `on_ray(c)` names the variable z of the ray (z, c·z)."""

    def __init__(
        self, v: Expr, x: Symbol, y: Symbol, on_ray: Callable[[Expr], Symbol], region: Region
    ) -> None:
        self.x, self.y, self.region = x, y, region
        failure = Undecided(f"{v} is not smooth between rays, and may hide mass on a curve")
        jumps = any(switch.varies and switch.name not in ("max", "min", "abs") for switch in switches(v))
        if jumps or not is_regular(v, region):
            raise failure
        self.rays = {c: on_ray(c) for c in self._slopes(v)}
        self.variables = [x, y, *self.rays.values()]
        self.sectors: list[tuple[Expr, Expr]] = []
        """From the x-axis up: the indicator of each sector, and V there."""
        for low, high in pairwise([None, *self.rays, None]):
            walls = [*([y - low * x] if low else []), *([high * x - y] if high else [])]
            sector = Region([*region.facts, *((wall, POS) for wall in walls)])
            cell, form = next(cells(v, sector, _kinks), (sector, ZERO))
            if cell is not sector or not is_smooth(form, region):
                raise failure
            self.sectors.append((mul(*(call("above", wall) for wall in walls)), form))

    def _slopes(self, v: Expr) -> list[Expr]:
        """Candidates, in rising order. If one is missing, some sector is not found to be smooth."""
        slopes: list[Expr] = []
        for cell, _ in cells(v, self.region, _kinks):
            for wall in (base for e, _ in cell.facts for base, _ in split(e)[1] if base.varies):
                # A ray may fall onto an axis, as that of max(x, p·y) does at p = 0.
                terms = binomial_in(wall, self.y)
                if terms and (doubt := self.region.doubt(terms[0], "a ray depends on the parameters")).on:
                    raise doubt
                found = bound_on(self.y, wall, self.region)
                if found and not coordinates(c := normal(found[1] / self.x)) and self.region.sign(c) > 0:
                    slopes += [] if any(self.region.equal(c, other) for other in slopes) else [c]
        return sorted(slopes, key=cmp_to_key(lambda a, b: self.region.sign(a - b)))  # type: ignore[operator]

    def at_infinity(self) -> Expr:
        inside, form = self.sectors[0]
        return inside * limit(form, {self.x: ONE, self.y: ONE}, self.region)

    def faces(self, keep: Collection[Symbol]) -> Iterator[tuple[tuple[Symbol, ...], Expr]]:
        """All the faces and rays, whatever is to be kept."""
        x, y = self.x, self.y
        below = [normal(-derivative(form, x)) for _, form in self.sectors]
        yield (x,), limit(below[0], {y: MINUS_ONE}, self.region)
        yield (y,), limit(normal(-derivative(self.sectors[-1][1], y)), {x: MINUS_ONE}, self.region)
        for (inside, _), e in zip(self.sectors, below, strict=True):
            yield (x, y), inside * normal(derivative(e, y))
        for (c, z), (before, after) in zip(self.rays.items(), pairwise(below), strict=True):
            yield (z,), normal(substitute(add(after, -before), {x: z, y: c * z}))
