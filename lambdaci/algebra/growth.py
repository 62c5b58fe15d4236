"""Convergence of integrals over the orthant, by tropical upper bounds.

In log coordinates a formula is bounded, up to constants and powers of logarithms, by the largest of a few
functions exp(concave and piecewise linear). The integral converges if each of these falls in every direction,
that is, if zero is interior to its set of slopes. That is a linear program.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from math import prod
from typing import NamedTuple

from lambdaci.algebra.cells import cells, nonzero, switches
from lambdaci.algebra.expr import (
    MINUS_ONE,
    ONE,
    ZERO,
    Add,
    Call,
    E,
    Expr,
    Mul,
    Num,
    Symbol,
    add,
    by_variation,
    coordinates,
    exp,
    is_placeholder,
    log,
    mul,
    num,
    split,
    summands,
)
from lambdaci.algebra.normal import essence, normal
from lambdaci.algebra.printing import sides
from lambdaci.algebra.quadratic import Form, confined_forms, log_quadratic
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, NONNEG, NONPOS, NONZERO, POS
from lambdaci.algebra.simplex import CONSTANT, obstacle
from lambdaci.errors import Undecided

MOST_BOUNDS = 2000


class Bound(NamedTuple):
    """y^slope · Π min(each of `least`) · Π cone^s · Π line^r, where all s ≥ 0 and all real r give a bound."""

    slope: tuple[tuple[Symbol, Expr], ...] = ()
    least: tuple[tuple[Bound, ...], ...] = ()
    cones: tuple[Bound, ...] = ()
    lines: tuple[Bound, ...] = ()


Envelope = list[Bound]
"""The largest of these; none for the zero function."""
FLAT = [Bound()]


def _choices(envelopes: Sequence[Envelope]) -> Iterator[tuple[Bound, ...]]:
    if prod(map(len, envelopes)) > MOST_BOUNDS:
        raise Undecided("the formula has too many terms to bound")
    return product(*envelopes)


def _times(envelopes: Sequence[Envelope]) -> Envelope:
    return [
        Bound(*(sum(parts, ()) for parts in zip(*choice, *FLAT, strict=True)))
        for choice in _choices(envelopes)
    ]


def _least(envelopes: Sequence[Envelope]) -> Envelope:
    return [Bound(least=(choice,)) for choice in _choices(envelopes)]


def _largest(envelopes: Iterable[Envelope]) -> Envelope:
    return list(dict.fromkeys(bound for envelope in envelopes for bound in envelope))


class _Bounder:
    def __init__(self, region: Region) -> None:
        self.region = region
        self.doubts: list[Undecided] = []
        """Why a sharper bound was passed over."""
        self._known: dict[tuple[Expr, Expr], Envelope | Undecided] = {}

    def optional(self, e: Expr, k: Expr) -> list[Envelope]:
        try:
            return [self.of(e, k)]
        except Undecided as doubt:
            self.doubts.append(doubt)
            return []

    def cone(self, e: Expr, k: Expr = ONE) -> Envelope:
        """For a factor that is below a multiple of (e^k)^s for every s ≥ 0."""
        return next(([Bound(cones=(bound,)) for bound in found] for found in self.optional(e, k)), FLAT)

    def inside(self, positive: Expr) -> Envelope:
        """For the indicator that a formula is not negative."""
        gain, loss = sides(add(essence(normal(positive))))
        linear, square, rest, _ = log_quadratic(positive, coordinates(positive))
        if linear and not square and not rest:
            return self.cone(_power_product(linear))
        return self.cone(gain / loss) if self.region.shows(loss, POS) else FLAT

    def of(self, e: Expr, k: Expr = ONE) -> Envelope:
        """An upper envelope of |e|^k."""
        if (e, k) not in self._known:
            try:
                self._known[e, k] = self._envelope(e, k)
            except Undecided as doubt:
                self._known[e, k] = doubt
        if isinstance(found := self._known[e, k], Undecided):
            raise found
        return found

    def _envelope(self, e: Expr, k: Expr) -> Envelope:
        if isinstance(e, Symbol) and e.varies:
            return [Bound(((e, k),))]
        if isinstance(e, Mul):
            return _times([self._power(b, x * k) if x.varies else self.of(b, x * k) for b, x in e.factors])
        if e.binders:
            raise Undecided(f"{e} is not shown to be finite")
        if not e.varies:
            if not self.region.shows(e, NONZERO) and not self.region.shows(k, NONNEG):
                raise self.region.doubt(e, "a coefficient may vanish")
            return [] if e is ZERO else FLAT
        if self.region.shows(k, NONNEG):
            return self._sum(e, k, True) if isinstance(e, Add) else self._function(e, k, True)
        if self.region.shows(k, NONPOS):
            return self._sum(e, k, False) if isinstance(e, Add) else self._function(e, k, False)
        raise self.region.doubt(k, "the sign of an exponent is not known")

    def _power(self, base: Expr, k: Expr) -> Envelope:
        if not nonzero(base, self.region):
            raise self.region.doubt(base, "the base of a power may vanish")
        return self._exp(k * log(base))

    def _sum(self, e: Add, k: Expr, above: bool) -> Envelope:
        for one, other in (e.terms, e.terms[::-1]) if len(e.terms) == 2 else ():
            coefficient, factors = split(other)
            if isinstance(one, Num) and one.value == -coefficient and [b for b, _ in factors] == [E]:
                # 1 − exp(−x) is comparable to min(1, x) for x ≥ 0.
                x = factors[0][1]
                if (falls := self.region.shows(x, NONPOS)) or self.region.shows(x, NONNEG):
                    both = [FLAT, self.of(x, k)]
                    return _times(
                        [_least(both) if above else _largest(both), FLAT if falls else self._exp(x * k)]
                    )
        if above:
            return _largest(self.of(term, k) for term in e.terms)
        # Below, the sum must outweigh a share of its terms of one sign, which may depend on the parameters.
        for whole in (e, add(-e)):
            sizes = [term for term in summands(whole) if self.region.shows(term, NONNEG)]
            if len(sizes) == len(e.terms):
                return self._smallest(sizes, k)
        if (form := _by_coordinates(e.terms)) is not e:
            return self.of(form, k)
        for whole in (e, add(-e)):
            sizes = [term for term in summands(whole) if self.region.shows(term, NONNEG)]
            if sizes and self.region.shows(whole - _tiny(e) * add(*sizes), NONNEG):
                return self._smallest(sizes, k)
        raise self.region.doubt(
            mul(*(by_variation(term)[1] for term in e.terms)), f"the terms of {e} may cancel"
        )

    def _smallest(self, parts: Sequence[Expr], k: Expr) -> Envelope:
        if found := [envelope for part in parts for envelope in self.optional(part, k)]:
            return _least(found)
        raise self.doubts[-1]

    def _function(self, e: Expr, k: Expr, above: bool) -> Envelope:
        name, args = (e.name, e.args) if isinstance(e, Call) else ("", ())
        if name == "abs":
            return self.of(args[0], k)
        if name in ("max", "min"):
            if above != (name == "max") and all(self.region.shows(x, NONNEG) for x in args):
                return self._smallest(args, k)
            return _largest(self.of(x, k) for x in args)
        if name == "log":
            small = args[0] - 1
            sign_known = self.region.shows(small, NONNEG)
            if above:
                self.of(args[0], ONE), self.of(args[0], MINUS_ONE)  # so it is at most a logarithm
                return _least([FLAT, *(self.optional(small, k) if sign_known else [])])
            # On (0, 1), |log x| ≥ 1 − x.
            if sign_known or (self.region.shows(small, NONPOS) and self.region.shows(args[0], NONNEG)):
                return _largest([FLAT, self.of(small, k)])
        if name == "Phi" and self.region.shows(args[0], NONNEG):
            return FLAT
        if name in ("sign", "above", "atleast", "Phi") and above:
            if name == "sign" or not self.region.shows(k, POS):
                return FLAT
            return self.cone(exp(args[0])) if name == "Phi" else self.inside(args[0])
        raise Undecided(f"the growth of {e} is not known")

    def _exp(self, exponent: Expr) -> Envelope:
        if exponent.binders:
            raise Undecided(f"{exponent} is not shown to be finite")
        linear, square, rest, _ = log_quadratic(exponent, coordinates(exponent))
        found = [self.of(base, c) for base, c in linear.items()]
        for form in confined_forms(square, self.region):
            slope = tuple((x, c) for x, c in form.items() if isinstance(x, Symbol))
            if len(slope) == len(form):
                found.append([Bound(lines=(Bound(slope),))])
            else:
                found += [self.cone(_power_product(form), side) for side in (ONE, MINUS_ONE)]
        rest = list(summands(_by_coordinates(rest)))
        falling = [-term for term in rest if self.region.shows(term, NONPOS)]
        if len(falling) < len(rest):
            # Most of the falling terms may be spent on keeping the others bounded.
            ceiling = 10**9 * add(ONE, *(by_variation(term)[1] ** 2 for term in rest))
            others = [term for term in rest if -term not in falling]
            shrink = add(ONE, *(c**2 for term in others if (c := by_variation(term)[1]).free))
            kept = (
                add(*falling) / (1000 * divisor)
                for divisor in dict.fromkeys([ONE, shrink, 1 / _tiny(exponent)])
            )
            gaps = (top - add(*rest) - share for share in kept for top in (ceiling, ZERO))
            if not any(self.region.shows(gap, NONNEG) for gap in gaps):
                if not self.region.shows(ceiling - add(*rest), NONNEG):
                    raise self.region.doubt(others[0], "an exponential may grow")
                falling = []
        return _times(found + [self.cone(term, MINUS_ONE) for term in falling])


def _tiny(e: Expr) -> Expr:
    """A small positive number that shrinks towards the open ends of the ranges of the parameters in `e`."""
    factors: list[Expr] = [num(1) / 10**9]
    for x in (x for x in e.free if not x.varies and not is_placeholder(x)):
        low, high, has_low, has_high = x.range
        gaps = [x - low] if low is not None and not has_low else []
        gaps += [num(high) - x] if high is not None and not has_high else []
        factors += gaps if low is not None and high is not None else [gap / (1 + gap) for gap in gaps]
    return mul(*factors)


def _power_product(form: Form) -> Expr:
    return mul(*(base**c for base, c in form.items()))


def _by_coordinates(terms: Iterable[Expr]) -> Expr:
    """The sum with the terms joined that differ only in their parameters."""
    groups: dict[Expr, list[Expr]] = {}
    for term in terms:
        varying, constant = by_variation(term)
        groups.setdefault(varying, []).append(constant)
    return add(*(x * add(*constants) for x, constants in groups.items()))


def _decaying(e: Expr, region: Region) -> Expr:
    """The same in size, with the largest exponential taken out of each sum, so that they can cancel."""
    coefficient, factors = split(e)
    found: list[Expr] = [num(coefficient)]
    for base, k in factors:
        terms = summands(base)
        rates = [dict(split(term)[1]).get(E, ZERO) for term in terms] if len(terms) > 1 else []
        top = next((x for x in rates if all(region.shows(x - other, NONNEG) for other in rates)), ZERO)
        found += [exp(top * k), add(*(term * exp(-top) for term in terms)) ** k]
    return mul(*found)


def escape(
    bound: Bound, variables: Sequence[Symbol], large: Sequence[Symbol | None], region: Region
) -> dict[Symbol, Expr] | None:
    """None if the bound is integrable on the sets of `escapes`; else a direction where it does not fall."""
    slopes: dict[Symbol, dict[int, Expr]] = {x: {CONSTANT: ONE} for x in variables}  # the Jacobian
    shares: list[dict[int, Expr]] = []
    free: list[int] = []
    columns = count()

    def enter(part: Bound, weight: int) -> None:
        for x, k in part.slope:
            slopes[x][weight] = add(slopes[x][weight], k) if weight in slopes[x] else k
        for options in part.least:
            share: dict[int, Expr] = {weight: MINUS_ONE}
            shares.append(share)
            for option in options:
                share[column := next(columns)] = ONE
                enter(option, column)
        for cone in part.cones:
            enter(cone, next(columns))
        for line in part.lines:
            free.append(next(columns))
            enter(line, free[-1])

    enter(bound, CONSTANT)
    # The indicator of x ≥ ε is a cone with the slope x.
    extras = [None if x is None else variables.index(x) for x in large]
    found = obstacle([*slopes.values(), *shares], free, extras, region)
    return None if found is None else {x: found.get(i, ZERO) for i, x in enumerate(variables)}


def escapes(
    e: Expr, variables: Sequence[Symbol], large: Sequence[Symbol | None], region: Region
) -> tuple[list[dict[Symbol, Expr]], list[Undecided]]:
    """Obstacles to integrating `e` over all sets {x ≥ ε} for x in `large`; None is the whole orthant.

    If both lists are empty, all these integrals are finite. The first has directions where they may not be.
    """
    directions: list[dict[Symbol, Expr]] = []
    doubts: list[Undecided] = []

    def falls(pieces: Iterable[tuple[Region, Expr]]) -> bool:
        bounder = _Bounder(region)
        try:
            for cell, form in pieces:
                bounder = _Bounder(cell)
                walls = [
                    bounder.inside(x if allowed == POS else -x)
                    for x, allowed in cell.facts
                    if x.varies and allowed in (POS, NEG)
                ]
                for bound in _times([bounder.of(form), *walls]):
                    if (found := escape(bound, variables, large, region)) is not None:
                        directions.append(found)
                        doubts.extend(bounder.doubts)
                        return False
        except Undecided as doubt:
            doubts.extend([doubt, *bounder.doubts])
            return False
        return True

    def bounded(part: Expr) -> bool:
        return (
            falls([(region, part)])
            or falls((region, _decaying(normal(x), region)) for x in [part])
            or (any(switches(part)) and falls(cells(part, region, lambda form, _: switches(form))))
        )

    terms = summands(e)
    if all(map(bounded, terms)) or (len(terms) > 1 and bounded(e)):
        return [], []
    return directions, doubts
