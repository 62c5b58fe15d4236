"""Enclosures of integrals whose integrand is log-concave in log coordinates, or a sum of such terms.

Concavity does all the work. Inside a box, the values at the corners bound the integral from below, and those
at the middles of the box and its faces bound it from above. Outside all boxes the integrand falls at least
exponentially. Floating point only chooses where to look.
"""

from collections.abc import Collection, Sequence
from heapq import heappop, heappush
from itertools import count, product
from math import factorial, prod

from flint import arb

from lambdaci.algebra.enclosure import Box, enclose
from lambdaci.algebra.expr import (
    ONE,
    Add,
    E,
    Expr,
    Integral,
    Mul,
    Symbol,
    add,
    collect,
    coordinate,
    is_call,
    mul,
    partition,
    split,
    summands,
)
from lambdaci.algebra.normal import multiplied_out, normal
from lambdaci.algebra.quadratic import confined_forms, log_quadratic
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, NONNEG, NONPOS
from lambdaci.algebra.signs import signs
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import Undecided

MOST_EVALUATIONS = 40_000
WIDEST = 1024
FARTHEST = 2**19

Spot = tuple[float, ...]
"""Log coordinates. They are sums of few powers of two, so floats hold them exactly."""


def unbound(e: Expr) -> tuple[Expr, list[Symbol]]:
    """The integrand of a product with integrals of nonnegative formulas in it, and its new variables."""
    variables: list[Symbol] = []
    while True:
        coefficient, factors = split(e)
        for base, k in factors:
            if isinstance(base, Integral) and k is ONE and not signs(base.body) & NEG:
                names = (coordinate(f"hidden z{i}") for i in count(1))
                variables.append(next(x for x in names if x not in e.free and x not in variables))
                rest = collect(coefficient, [factor for factor in factors if factor[0] is not base])
                e = mul(rest, substitute(base.body, {base.variable: variables[-1]}))
                break
        else:
            return e, variables


def _shaped(e: Expr, variables: Collection[Symbol], bend: int) -> bool:
    """Whether e ≥ 0 and log e is convex (`bend` = 1) or concave (−1) in the logarithms of the variables."""
    if e.free.isdisjoint(variables) or isinstance(e, Symbol):
        return not signs(e) & NEG
    if isinstance(e, Mul):
        return e.coefficient > 0 and all(_shaped_power(b, k, variables, bend) for b, k in e.factors)
    if bend == 1:
        return (isinstance(e, Add) or is_call(e, "max")) and all(_shaped(x, variables, 1) for x in e.children)
    if is_call(e, "above", "atleast"):
        gains = [term for term in summands(e.children[0]) if split(term)[0] > 0]
        losses = [-term for term in summands(e.children[0]) if split(term)[0] < 0]
        convex = all(_shaped(x, variables, 1) for x in losses)
        return convex and len(gains) == 1 and _shaped(gains[0], variables, -1)
    return is_call(e, "min") and all(_shaped(x, variables, -1) for x in e.children)


def _shaped_power(base: Expr, k: Expr, variables: Collection[Symbol], bend: int) -> bool:
    if not k.free.isdisjoint(variables):
        linear, square, rest, _ = log_quadratic(k * -bend, variables)
        confined_forms(square, Region())
        plain = all(isinstance(b, Symbol) for b in (*linear, *(a for a, _ in square)))
        return base is E and plain and all(_shaped(-term, variables, 1) for term in rest)
    if base.free.isdisjoint(variables) or isinstance(base, Symbol):
        return _shaped(base, variables, bend)
    side = 1 if not signs(k) & ~NONNEG else -1 if not signs(k) & ~NONPOS else 0
    return bool(side) and _shaped(base, variables, bend * side)


def _rejoined(e: Expr) -> Expr:
    """Undo a factoring such as that of x³ + y³, whose factor x² − x·y + y² has a minus sign."""
    for base, k in split(e)[1]:
        if isinstance(base, Add) and base.signs & NEG:
            alike = [
                b for b, other in split(e)[1] if other is k and isinstance(b, Add) and b.free == base.free
            ]
            rest = collect(split(e)[0], [factor for factor in split(e)[1] if factor[0] not in alike])
            return rest * add(*multiplied_out(mul(*alike))) ** k
    return e


def quadrature(node: Integral, box: Box, tolerance: float) -> arb:
    """A ball that holds the integral at every point of the box, aiming at this relative width."""
    integrand, variables = unbound(node)
    total = arb(0)
    for term in multiplied_out(_rejoined(normal(integrand))):
        inside, outside = partition(term, lambda part: not part.free.isdisjoint(variables))
        if not variables or inside.binders or not _shaped(inside, variables, -1):
            raise Undecided(f"the integrand {inside} is not of a form that can be enclosed")
        total += enclose(outside, box) * _Concave(mul(inside, *variables), variables, box).integral(tolerance)
    return total


def _swept(slope: arb) -> arb:
    """An upper bound for the integral of exp(slope·t) over (0, 1)."""
    top = slope.upper()
    return top.max(0).exp() if abs(top) < 1e-6 else top.expm1() / top


class _Concave:
    def __init__(self, integrand: Expr, variables: Sequence[Symbol], box: Box) -> None:
        self.integrand, self.variables, self.box = integrand, variables, box
        self.logs: dict[Spot, arb] = {}

    def _over(self, sides: Sequence[arb]) -> arb:
        return enclose(
            self.integrand, {**self.box, **dict(zip(self.variables, map(arb.exp, sides), strict=True))}
        )

    def log(self, spot: Spot) -> arb:
        """Not finite where the integrand may be zero."""
        if spot not in self.logs:
            self.logs[spot] = self._over([arb(u) for u in spot]).log()
        return self.logs[spot]

    def _peak(self) -> Spot:
        def height(spot: Spot) -> float:
            return float(self.log(spot).mid()) if self.log(spot).is_finite() else -float("inf")

        size = len(self.variables)
        logs = (float(ball.log().mid()) for ball in self.box.values() if ball > 0)
        anchors = [0.0, *(round(u * 8) / 8 for u in logs if abs(u) < FARTHEST)]
        starts = [(u + shift,) * size for u in anchors for shift in (1 / 32, -1 / 2, 1 / 2, -3, 3)]
        best = max(starts, key=height)
        for step in (4.0, 1.0, 0.25):
            for _ in range(40):
                near = [
                    tuple(map(float.__add__, best, map(float, move)))
                    for move in product((0, -step, step), repeat=size)
                ]
                if (better := max(near, key=height)) == best:
                    break
                best = better
        return best

    def _bounds(self, middle: Spot, radii: Spot) -> tuple[arb, arb, arb, int]:
        """Bounds for the integral over a box, an upper bound for the integrand, and the axis to halve."""
        corners = [
            self.log(spot) for spot in product(*((m - r, m + r) for m, r in zip(middle, radii, strict=True)))
        ]
        volume = prod((arb(2 * r) for r in radii), start=arb(1))
        mean = sum(corners, arb(0)) / len(corners)
        low = (volume * mean.exp()).lower() if mean.is_finite() else arb(0)
        centre = self.log(middle)
        high, top, bends = volume * centre.exp(), centre, []
        for i, r in enumerate(radii):
            falls = [centre - self.log((*middle[:i], middle[i] + s, *middle[i + 1 :])) for s in (-r, r)]
            high *= (_swept(falls[0]) + _swept(falls[1])) / 2
            top += falls[0].max(falls[1]).max(0)
            bend = float((falls[0] + falls[1]).mid()) + abs(float((falls[0] - falls[1]).mid())) / 8
            bends.append(bend * r)
        if top.is_finite():
            return low, high.upper(), top.exp().upper(), bends.index(max(bends))
        top = self._over([arb(m, r) for m, r in zip(middle, radii, strict=True)])
        top = top.upper() if top.is_finite() else arb.pos_inf()
        return low, volume * top, top, radii.index(max(radii))

    def _tail(self, peak: Spot, radius: float) -> arb | None:
        """An upper bound for the integral outside the cube, if the integrand is small on all its surface."""
        size, summit = len(peak), self.log(peak)
        level = (summit - 12).exp()
        pending = [
            (
                tuple(m + side * radius * (i == j) for j, m in enumerate(peak)),
                tuple(radius * (i != j) for j in range(size)),
            )
            for i in range(size)
            for side in (-1, 1)
        ]
        while pending:
            middle, radii = pending.pop()
            if self.log(middle) > summit - 12 or len(self.logs) > MOST_EVALUATIONS:
                return None
            if not self._bounds(middle, radii)[2] < level:
                if max(radii) < 1 / 64:
                    return None
                pending += _halves(middle, radii, radii.index(max(radii)))
        # At t times the cube's size the integrand is below exp(summit − 12t), for t ≥ 1.
        moments = sum(
            (arb(factorial(size)) / factorial(j) / arb(12) ** (size - j) for j in range(size)), arb(0)
        )
        return arb(2 * radius) ** size * level * moments

    def integral(self, tolerance: float) -> arb:
        peak, radius = self._peak(), 8.0
        while not self.log(peak).is_finite() or (tail := self._tail(peak, radius)) is None:
            if (radius := 2 * radius) > WIDEST:
                raise Undecided("the tail of an integral could not be bounded")
        scale, order = self.log(peak).exp().mid(), count()
        heap: list[tuple[float, int, Spot, Spot, int, arb, arb]] = []
        boxes, mass, gap = [(peak, (radius,) * len(peak))], 0.0, 0.0
        while True:
            for middle, radii in boxes:
                low, high, _, axis = self._bounds(middle, radii)
                width = float(((high - low) / scale).mid()) if high.is_finite() else float("inf")
                heappush(heap, (-width, next(order), middle, radii, axis, low, high))
                mass, gap = mass + float((low / scale).mid()), gap + min(width, 1e6)
            narrow = min(heap[0][3]) < 2**-30
            if gap <= tolerance * mass or len(self.logs) > MOST_EVALUATIONS or narrow:
                return sum((item[5] for item in heap), arb(0)).union(sum((item[6] for item in heap), tail))
            width, _, middle, radii, axis, low, _ = heappop(heap)
            mass, gap = mass - float((low / scale).mid()), gap - min(-width, 1e6)
            boxes = _halves(middle, radii, axis)


def _halves(middle: Spot, radii: Spot, axis: int) -> list[tuple[Spot, Spot]]:
    half = radii[axis] / 2
    smaller = (*radii[:axis], half, *radii[axis + 1 :])
    return [((*middle[:axis], middle[axis] + s, *middle[axis + 1 :]), smaller) for s in (-half, half)]
