"""Whether a nonnegative density on the orthant has zero, positive, finite or infinite mass.

Each question is answered True only if that is shown for every parameter value. It may raise `Undecided`.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from lambdaci.algebra.asymptotics import Direction, converging, degree, diverging
from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import (
    MINUS_ONE,
    ONE,
    ZERO,
    Add,
    Apply,
    Expr,
    Symbol,
    by_variation,
    call,
    coordinate,
    coordinates,
    exp,
    is_call,
    mul,
    split,
    summands,
)
from lambdaci.algebra.growth import escapes
from lambdaci.algebra.integrals import integrate
from lambdaci.algebra.local import somewhere
from lambdaci.algebra.normal import normal
from lambdaci.algebra.quadrature import unbound
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NONNEG, NONZERO, POS, ZERO_SIGN
from lambdaci.algebra.solving import binomial_in, bound_on
from lambdaci.algebra.traversal import substitute, walk
from lambdaci.errors import Undecided

MOST_WALLS = 3


class Mass:
    def __init__(self, f: Expr, variables: Sequence[Symbol], region: Region, repeated: bool = False) -> None:
        if not set(coordinates(f)) <= set(variables):
            raise Undecided("the mass depends on further coordinates")
        self.f, self.variables, self.region = f, variables, region
        self.repeated = repeated
        """An atom that is there infinitely often."""
        self.doubts: list[Undecided] = []

    def doubt(self, reason: str) -> Undecided:
        """The error for a question that was not answered, with something to split cases on if there is."""
        on = next((doubt.on for doubt in self.doubts if doubt.on), None)
        if on is None:
            with suppress(Undecided):
                parts = [self.f, *(node for node in walk(self.f) if node.free and not node.varies)]
                on = next((found.on for part in parts if (found := self.region.doubt(part, "")).on), None)
        return Undecided(f"{reason}: {self.doubts[0]}" if self.doubts else reason, on)

    @cached_property
    def zero(self) -> bool:
        return bool(self.f.signs & ZERO_SIGN) and shown(self.f, ZERO_SIGN, self.region)

    @cached_property
    def positive(self) -> bool:
        return any(somewhere(part, POS, self.region) is not None for part in self._parts)

    @cached_property
    def _parts(self) -> Sequence[Expr]:
        """Nonnegative formulas whose sum is f."""
        terms = summands(self.f)
        return terms if all(self.region.shows(term, NONNEG) for term in terms) else [self.f]

    @cached_property
    def _abstract(self) -> bool:
        return any(isinstance(node, Apply) and node.varies for node in walk(self.f))

    @cached_property
    def homogeneous(self) -> bool:
        return bool(self.variables) and all(degree(part) is not None for part in self._parts)

    @cached_property
    def zero_or_infinite(self) -> bool:
        if self.repeated or self.homogeneous:
            return True
        return (
            all(self._infinite(by_variation(part)[0]) for part in self._parts if part is not ZERO)
            or self.infinite
        )

    @cached_property
    def infinite(self) -> bool:
        if self.repeated or self.homogeneous:
            return self.positive
        return any(map(self._infinite, self._parts))

    def _infinite(self, f: Expr) -> bool:
        if not self.variables:
            return False
        if self._abstract:
            for g, variables in self._margins(f):
                if _declared_mass(g, variables) == "infinite" and self.region.shows(by_variation(g)[1], POS):
                    return True
                if not (inner := Mass(g, variables, self.region))._abstract and inner.infinite:
                    return True
            return False
        inward = dict.fromkeys(self.variables, MINUS_ONE)
        return self._diverges(f, inward) or any(self._diverges(f, u) for u in self._escapes(f, [None]) or ())

    def _diverges(self, f: Expr, direction: Direction) -> bool:
        try:
            moving = any(self.region.shows(u, NONZERO) for u in direction.values())
            return moving and somewhere(diverging(f, direction, self.region), POS, self.region) is not None
        except Undecided as doubt:
            self.doubts.append(doubt)
            return False

    def _escapes(self, f: Expr, large: Sequence[Symbol | None]) -> list[dict[Symbol, Expr]] | None:
        """None if the integrals are finite."""
        directions, doubts = escapes(f, self.variables, large, self.region)
        self.doubts += doubts
        return directions if directions or doubts else None

    def _margins(self, f: Expr) -> Iterator[tuple[Expr, Sequence[Symbol]]]:
        """f itself, and then its margin in each variable."""
        yield normal(f), self.variables
        for x in self.variables if len(self.variables) > 1 else ():
            yield normal(integrate(f, [y for y in self.variables if y is not x], self.region)), [x]

    def _without_bounded(self, f: Expr) -> Expr:
        factors = [b**k for b, k in split(f)[1]]
        kept = mul(*(x for x in factors if x.varies and not self.region.shows(10**9 - x**2, POS)))
        return kept if self.region.shows(kept, NONNEG) else call("abs", kept)

    def _declared(self, large: bool) -> bool:
        """Finiteness, on the orthant or on each {x ≥ 1}, from what is declared of abstract functions."""

        def known(g: Expr, variables: Sequence[Symbol]) -> bool:
            varying, constant = by_variation(g)
            if constant.binders:
                # What is left of the other variables: the margin of m(x)·m(y) is m(x) times the mass of m.
                rest, hidden = unbound(constant)
                if rest.binders or not Mass(rest, hidden, self.region).finite:
                    return False
                g = varying
            if (inner := Mass(g, variables, self.region))._abstract:
                declared = _declared_mass(self._without_bounded(g), variables)
                return declared == "finite" or (large and bool(declared))
            return not g.binders and (inner.bounded if large else inner.finite)

        def fine(f: Expr) -> bool:
            whole, *margins = [known(g, variables) for g, variables in self._margins(f)]
            return whole or (bool(margins) and (all(margins) if large else any(margins)))

        return not self.f.binders and all(fine(x) or fine(self._without_bounded(x)) for x in self._parts)

    @cached_property
    def finite(self) -> bool:
        if self.repeated or not self.variables:
            return not (self.repeated or self.f.binders) or self.zero
        if self._abstract:
            return self._declared(False)
        return self._integrable(self.f, MOST_WALLS) or self._by_ends(ONE, MINUS_ONE)

    def _by_ends(self, *ends: Expr) -> bool:
        """In one variable: f is integrable between 0 and ∞, and towards these ends, as 1/(x·log²x) is."""
        x, *others = self.variables
        try:
            return (
                not others
                and all(converging(self.f, x, u, self.region) for u in ends)
                and self._integrable(self.f * exp(-x - 1 / x), MOST_WALLS)
            )
        except Undecided as doubt:
            self.doubts.append(doubt)
            return False

    def _walls(self, f: Expr) -> Iterator[tuple[Symbol, Expr, Expr]]:
        """(x, r, p) for each factor of f that may have a pole where x^p = r^p, with r positive."""
        for base, k in split(normal(f))[1]:
            if any(is_call(node, "log") for node in walk(base)) or not self.region.shows(k, NONNEG):
                while is_call(base, "abs", "log"):
                    base = base.children[0]
                for x in self.variables if isinstance(base, Add) else ():
                    bound, terms = bound_on(x, base, self.region), binomial_in(base, x)
                    if bound and terms and self.region.shows(bound[1], POS):
                        yield x, bound[1], terms[1]

    def _integrable(self, f: Expr, walls: int) -> bool:
        return self._escapes(f, [None]) is None or self._across_wall(f, ONE, walls)

    def _across_wall(self, f: Expr, cut: Expr, walls: int) -> bool:
        """Whether cut·f is integrable on each side of a pole of f; x = r·(1 + w)^(±1/p) moves it to w = 0."""
        with suppress(Undecided):
            for x, r, p in islice(self._walls(f), 1 if walls else 0):
                # The symbol x serves as w, and the Jacobian is a multiple of (old x)/(1 + w).
                sides = (r * (1 + x) ** (side / p) for side in (1, -1))
                moved = (substitute(cut * f, {x: old}) * old / (1 + x) for old in sides)
                return all(self._integrable(g, walls - 1) for g in moved)
        return False

    @cached_property
    def _obstacles(self) -> list[dict[Symbol, Expr]] | None:
        return self._escapes(self.f, self.variables)

    @cached_property
    def bounded(self) -> bool:
        """(B): finite mass wherever some variable is at least ε, for every ε > 0."""
        if not self.variables:
            return not self.f.binders
        if self._abstract:
            return self._declared(True)
        # Unlike a tropical bound, a wall has a scale: the cut must cover {x ≥ ε} for every ε.
        cuts = (exp(-1 / x) for x in self.variables)
        return (
            self._obstacles is None
            or all(self._across_wall(self.f, cut, MOST_WALLS) for cut in cuts)
            or self._by_ends(ONE)
        )

    def unbounded(self) -> str | None:
        """A description of a set away from the origin that is shown to have infinite mass."""
        if self._abstract:
            return None
        axes = [{x: u * (x is y) for x in self.variables} for y in self.variables for u in (ONE, MINUS_ONE)]
        for direction in [*(self._obstacles or ()), dict.fromkeys(self.variables, ONE), *axes]:
            large = next((x for x, u in direction.items() if self.region.shows(u, NONNEG)), None)
            if large and any(self._diverges(part, direction) for part in self._parts):
                curve = ", ".join(str(x * coordinate("s") ** u) for x, u in direction.items())
                return f"where {large} is bounded away from 0, along ({curve}) as s → ∞"
        gap = coordinate("gap w")
        for x, r, _ in self._walls(self.f):
            for side in (1 + gap, 1 / (1 + gap)):
                if self._diverges(substitute(self.f, {x: r * side}), {gap: MINUS_ONE}):
                    return f"near {x} = {r}"
        return None


def _declared_mass(f: Expr, variables: Sequence[Symbol]) -> str:
    """The declared mass of f, if it is a multiple of one abstract function of just these variables."""
    g = by_variation(f)[0]
    if isinstance(g, Apply) and len(g.args) == len(variables) and set(g.args) == set(variables):
        return g.function.mass
    return ""
