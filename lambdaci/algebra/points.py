"""Candidates for a point of a region. Whoever uses one checks that it is defined and lies where it should."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from flint import fmpq

from lambdaci.algebra.enclosure import rational, refinements
from lambdaci.algebra.expr import Expr, Num, Symbol, call, num
from lambdaci.algebra.normal import essence, normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NONZERO, POS
from lambdaci.algebra.solving import bound_on
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import Undecided

Point = dict[Symbol, Expr]


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The fraction of least height strictly between the two."""
    if low < 0 < high:
        return fmpq(0)
    if high <= 0:
        return -simplest_between(-high, -low)
    wholes = []
    while (whole := fmpq(low.floor())) + 1 >= high and low != whole:
        wholes.append(whole)
        low, high = 1 / (high - whole), 1 / (low - whole)
    value = whole + 1 if whole + 1 < high else whole + 1 / fmpq((1 / (high - whole)).floor() + 1)
    for whole in reversed(wholes):
        value = whole + 1 / value
    return value


def _between(low: Expr | None, high: Expr | None, share: fmpq, region: Region) -> Expr:
    """A value between the two; `share`, in (0, 1), says roughly where."""
    odds = share / (1 - share)
    if low is None:
        return num(odds - 1 / odds + 1) if high is None else high - odds
    if high is None:
        return (
            num(odds)
            if region.shows(odds - low, POS)
            else normal(low * (1 + odds) if low.signs == POS else low + odds)
        )
    if not low.free and not high.free and not (isinstance(low, Num) and isinstance(high, Num)):
        for a, b in zip(refinements(low), refinements(high), strict=True):
            if a < b:
                ends = rational(a.mid()) + rational(a.rad()), rational(b.mid()) - rational(b.rad())
                return num(simplest_between(*ends))
    return normal(low + (high - low) * share)


def point_in(region: Region, shares: Mapping[Symbol, fmpq]) -> Point:
    """Eliminate the symbols one by one, then choose each between its bounds; other symbols stay free."""
    positive = [e if allowed & POS else -e for e, allowed in region.facts if allowed & NONZERO != NONZERO]
    bounds: list[tuple[Symbol, list[Expr], list[Expr]]] = []
    for x in reversed(list(shares)):
        lows, highs = ([] if end is None else [num(end)] for end in x.range[:2])
        sides: dict[bool, list[Expr]] = {True: [*lows], False: [*highs]}
        for e in positive:
            if x in e.free and (found := bound_on(x, e, Region())):
                sides[found[0]].append(found[1])
        gaps = [essence(normal(high - low)) for low in sides[True] for high in sides[False]]
        positive = [e for e in dict.fromkeys(positive + gaps) if x not in e.free and e.signs != POS][:100]
        bounds.append((x, sides[True], sides[False]))
    point: Point = {}
    known = Region(fact for fact in region.facts if fact[0].free.isdisjoint(shares))
    for x, *lists in reversed(bounds):
        low, high = (
            normal(call(name, *(substitute(r, point) for r in found))) if found else None
            for name, found in zip(("max", "min"), lists, strict=True)
        )
        point[x] = _between(low, high, shares[x], known)
    return point


def candidates(region: Region, symbols: Sequence[Symbol], count: int, seed: int = 0) -> Iterator[Point]:
    """Points of the region, as far as its facts can be solved: plain ones first, then ever more scattered."""
    random = Random(seed)
    for turn in range(count if symbols else 1):
        if turn == 0 and not seed:
            odds = [fmpq(1)] * len(symbols)
        elif turn < 4:
            odds = [fmpq(random.randint(1, 2 + 2 * turn), random.randint(1, 1 + turn // 2)) for _ in symbols]
        else:
            odds = [fmpq(random.randint(2, 9), 5) * fmpq(2) ** random.randint(-turn, turn) for _ in symbols]
        try:
            yield point_in(region, {x: r / (1 + r) for x, r in zip(symbols, odds, strict=True)})
        except Undecided:
            continue
