"""The sign of a formula on a whole neighbourhood of a point, and so on a set of positive measure."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import islice

from flint import arb, ctx

from lambdaci.algebra.cells import doubtful_cells, nonzero, shown
from lambdaci.algebra.enclosure import PRECISIONS, ball_signs, enclose
from lambdaci.algebra.expr import (
    SOME_INTEGRAL,
    Add,
    Apply,
    Expr,
    Integral,
    Symbol,
    coordinates,
    is_call,
    num,
    power_signs,
    split,
)
from lambdaci.algebra.normal import normal
from lambdaci.algebra.points import Point, candidates
from lambdaci.algebra.quadrature import quadrature, unbound
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import ANY_SIGN, NEG, NONZERO, POS, ZERO_SIGN, product_signs
from lambdaci.algebra.traversal import substitute, walk
from lambdaci.errors import Undecided

TOLERANCES = (0.3, 0.03, 0.002)


def numerical(e: Expr, point: Mapping[Symbol, Expr]) -> bool:
    """Whether `e` has a numerical value at the point, perhaps by quadrature."""
    known = all(x in point or x is SOME_INTEGRAL for x in e.free)
    return known and not any(value.free for value in point.values())


def enclosures_near(es: list[Expr], point: Mapping[Symbol, Expr]) -> Iterator[list[arb]]:
    """Ever tighter balls that hold the formulas' values on a box of positive radius around the point."""
    integrals = any(e.binders for e in es)
    for precision, tolerance in [(64, t) for t in TOLERANCES] if integrals else [(p, 0) for p in PRECISIONS]:
        with ctx.workprec(precision):
            slack = arb(1, arb(2) ** (-precision * 2 // 3))
            box = {x: enclose(value, {}) * slack for x, value in point.items()}
            integrate = cache(partial(quadrature, box=box, tolerance=tolerance))
            balls = [enclose(e, box, integrate) for e in es]
        yield balls


def _regular(node: Expr, point: Point, region: Region) -> bool:
    """Whether, at the point, `node` is defined and depends continuously on its children."""

    def shows(e: Expr, allowed: int) -> bool:
        return region.shows(substitute(e, point), allowed)

    if is_call(node, "sign", "above", "atleast", "log", "gamma"):
        return shows(node.children[0], POS if is_call(node, "gamma") else NONZERO)
    if isinstance(node, Apply | Integral):
        return False
    return all(shows(k, POS) or shows(base, NONZERO) for base, k in split(node)[1])


def _continuous(e: Expr, point: Point, region: Region) -> bool:
    return all(_regular(node, point, region) for node in walk(e) if node.varies)


def _is_size(value: Expr, region: Region) -> bool:
    """A sign holds only where a formula is defined, and 1 − log p is no size at p = 0."""
    return region.shows(value, POS) and all(_regular(node, {}, region) for node in walk(value))


def signs_near(e: Expr, point: Point, region: Region, effort: int = len(PRECISIONS)) -> int:
    """POS or NEG if `e` has that sign almost everywhere near the point, for every parameter value.

    The region's facts must be about parameters only. The point may be any guess.
    """
    if not all(x in point for x in coordinates(e)) or not all(_is_size(v, region) for v in point.values()):
        return ANY_SIGN
    coefficient, factors = split(e)
    found = num(coefficient).signs
    for base, k in factors:
        own = base.signs
        if own not in (POS, NEG) and numerical(base, point):
            with suppress(Undecided):
                # Quadrature is coarse, so whatever cancels should do so exactly.
                balls = islice(enclosures_near([normal(base) if base.binders else base], point), effort)
                own = next((s for (ball,) in balls if (s := ball_signs(ball)) != ANY_SIGN), ANY_SIGN)
        elif own not in (POS, NEG) and _continuous(base, point, region):
            own = region.signs(substitute(base, point))
        if own not in (POS, NEG) and not (isinstance(base, Add) and numerical(base, point) and base.free):
            own = region.signs(base)
        if own not in (POS, NEG):
            return NONZERO if own == NONZERO and len(factors) == 1 else ANY_SIGN
        found = product_signs(found, power_signs(own, k))
    return found


def somewhere(e: Expr, wanted: int, region: Region, tries: int = 12) -> Point | None:
    """A point near which `e` has a wanted nonzero sign, for every parameter value; {} if any will do."""
    if not e.signs & wanted:
        return None
    if not e.signs & ~wanted:
        return {}

    def hit(cell: Region, count: int) -> Point | None:
        for point in candidates(cell, coordinates(e), count):
            with suppress(Undecided):
                if not signs_near(e, point, region, 2) & ~wanted:
                    return point
        return None

    # Numbers are quicker than a normal form, unless they need quadrature.
    if not e.binders and (point := hit(region, 2)) is not None:
        return point
    if region.shows(e, wanted):
        return {}
    e = unbound(normal(e))[0]
    if region.shows(e, wanted | ZERO_SIGN) and nonzero(e, region):
        return {}
    symbols = coordinates(e)
    if (point := hit(region, 4)) is not None:
        return point
    for cell, form in islice(doubtful_cells(e, ANY_SIGN & ~wanted, region), 200 if symbols else 0):
        if (point := hit(cell.where(form, wanted), tries)) is not None:
            return point
    return {} if not symbols and shown(e, wanted, region) else None
