"""The measure on [0, ∞)^on with Λ(some coordinate exceeds its y) = V(y).

Derivatives miss mass on rays and surfaces, which shows as a kink in V. So V is split into summands that are
smooth once each max(c_i/y_i^p_i) in them is named 1/z; the coordinates in such a maximum are tied to z.
A summand in two variables may instead be smooth between rays.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import combinations, product

from lambdaci.algebra.cells import switches
from lambdaci.algebra.expr import (
    ONE,
    ZERO,
    Expr,
    Num,
    Symbol,
    add,
    by_variation,
    call,
    coordinate,
    coordinates,
    summands,
)
from lambdaci.algebra.formula import Condition
from lambdaci.algebra.lattice import Power, lattice, maxima
from lambdaci.algebra.local import signs_near
from lambdaci.algebra.normal import normal
from lambdaci.algebra.points import candidates
from lambdaci.algebra.sign_sets import NEG, NONNEG, NONZERO, ZERO_SIGN
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import BadInput, Undecided
from lambdaci.measures.conditions import at_point, confirm
from lambdaci.measures.kinked import Kinked
from lambdaci.measures.part import Part, Source
from lambdaci.measures.pieces import Coordinate, Piece
from lambdaci.measures.smooth import Smooth, doubtful_coefficient, is_smooth
from lambdaci.measures.variables import subset_of

Tie = tuple[tuple[int, Expr, Expr], ...]
"""y_i = scale·z^power, for each (i, scale, power)."""


def read(source: Source) -> list[Part]:
    return [Exponent(source)]


class Exponent(Part):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.entry, self.region = source.keys("V")["V"], source.region
        self.index = {source.size(i): i for i in source.on}
        self.v = source.formula(self.entry, {x.name: x for x in self.index})
        self._ties: dict[Tie, Symbol] = {}
        self._confirmed: set[Smooth | Kinked] = set()

    def _tied(self, powers: frozenset[Power]) -> Expr:
        """The maximum of these powers, in terms of one variable."""
        scales: dict[int, list[Expr]] = {}
        rates: dict[int, Expr] = {}
        for c, y, p in sorted(powers, key=lambda power: self.index[power[1]]):
            if not self.region.equal(rates.setdefault(self.index[y], p), p):
                raise Undecided(f"a maximum has two powers of {y}")
            scales.setdefault(self.index[y], []).append(c)
        terms = [(i, call("max", *scales[i]), rates[i]) for i in scales]
        if len(terms) < 2:
            return add(*(c * self.source.size(i) ** -p for i, c, p in terms))
        # z is the first coordinate on the curve where all the powers are equal.
        _, c0, p0 = terms[0]
        tie = tuple((i, normal((c / c0) ** (1 / p)), normal(p0 / p)) for i, c, p in terms)
        return c0 * self._named(tie) ** -p0

    def _named(self, tie: Tie) -> Symbol:
        return self._ties.setdefault(tie, coordinate(f"z{len(self._ties) + 1}′"))

    def _kinked(self, v: Expr) -> Kinked:
        x, y = sorted(coordinates(v), key=self.index.__getitem__)
        i, j = self.index[x], self.index[y]
        return Kinked(v, x, y, lambda c: self._named(((i, ONE, ONE), (j, c, ONE))), self.region)

    def _smoothed(self, term: Expr) -> Iterator[Expr]:
        varying, constant = by_variation(term)
        if is_smooth(term, self.region):
            yield term
        elif len(summands(varying)) > 1:
            for inner in summands(varying):
                yield from self._smoothed(constant * inner)
        else:
            try:
                yield from [c * self._tied(powers) for powers, c in maxima(term, self.region).items()]
            except Undecided as doubt:
                if doubt.on:
                    raise
                yield self._nested(term)

    def _nested(self, term: Expr) -> Expr:
        """Such as sqrt(max(1/y1, 1/y2)^2 + 1/y3^2), whose mass lies on a plane."""
        names = {}
        for switch in [switch for switch in switches(term) if switch.varies]:
            k = ONE if switch.name == "max" else -ONE
            with suppress(Undecided):
                (powers, _), *others = lattice(switch, self.region, ONE, k).items()
                if not others:
                    names[switch] = self._tied(powers) ** k
        smooth = substitute(term, names)
        on = [i for z in coordinates(smooth) for i, _, _ in self._axis(z)]
        if not is_smooth(smooth, self.region) or len(set(on)) < len(on):
            raise Undecided(f"{term} is not smooth, and may hide mass on a surface")
        return smooth

    def _axis(self, z: Symbol) -> Tie:
        return next((tie for tie, own in self._ties.items() if own is z), None) or (
            (self.index[z], ONE, ONE),
        )

    @cached_property
    def _summands(self) -> Sequence[Smooth | Kinked]:
        """One for each set of ties, and one for each pair of variables with other kinks."""
        groups: dict[frozenset[Symbol], list[Expr]] = {}
        pairs: dict[tuple[Symbol, ...], list[Expr]] = {}
        with self._explained():
            for typed in summands(self.v):
                try:
                    terms = list(self._smoothed(typed))
                except Undecided as doubt:
                    if doubt.on or len(coordinates(typed)) != 2:
                        raise
                    if len(coordinates(self.v)) == 2:
                        return [self._kinked(self.v)]
                    pairs.setdefault(tuple(coordinates(typed)), []).append(typed)
                    continue
                for term in terms:
                    groups.setdefault(frozenset(coordinates(term)) - set(self.index), []).append(term)
            plain = [Smooth(v := add(*terms), coordinates(v), self.region) for terms in groups.values()]
            surfaces = any(len(s.variables) > 1 for s, ties in zip(plain, groups, strict=True) if ties)
            # In 1 − exp(−max(…)) only the sum vanishes at infinity, so the limits are set apart.
            ends = [s.at_infinity() for s in plain] if len(plain) > 1 else []
            if any(end.varies for end in ends):
                raise Undecided("a summand of V has no limit at infinity")
            if any(end is not ZERO for end in ends):
                plain = [
                    Smooth(s.v - end, s.variables, self.region) for s, end in zip(plain, ends, strict=True)
                ]
                plain.append(Smooth(add(*ends), [], self.region))
            found: list[Smooth | Kinked] = [*plain]
            found += [self._kinked(add(*terms)) for terms in pairs.values()]
            if surfaces or pairs or (len(found) > 1 and self.source.scope.symbols) or self._may_meet():
                # Summands on surfaces share faces with others, and rays may meet at special values. So one
                # that is negative shows nothing, and it is not enough that their sum is valid in each case.
                try:
                    self._confirm(found)
                except BadInput:
                    raise Undecided("a summand of V is not an exponent function by itself") from None
        return found

    def _may_meet(self) -> bool:
        """Whether two ties that are written differently may be one curve."""
        curves: dict[tuple[int, ...], list[list[Expr]]] = {}
        for tie in self._ties:
            curves.setdefault(tuple(i for i, _, _ in tie), []).append([x for _, *own in tie for x in own])
        rivals = (
            (a, b)
            for found in curves.values()
            for a in found
            if not all(isinstance(x, Num) for x in a)
            for b in found
        )
        return any(
            a is not b and not any(self.region.shows(x - y, NONZERO) for x, y in zip(a, b, strict=True))
            for a, b in rivals
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Where V is not understood, a box of negative mass may still show that it is invalid."""
        try:
            yield
        except Undecided as doubt:
            # With parameters this is slow, and search goes on to single values anyway.
            if not self.source.scope.symbols:
                self._look_for_negative_mass()
            reason = f"{self.entry.place}: {str(doubt).removeprefix(self.entry.place + ': ')}"
            raise Undecided(reason, doubt.on or doubtful_coefficient(self.v, self.region)) from None

    def _look_for_negative_mass(self) -> None:
        sizes = coordinates(self.v)
        faces = [face for count in (1, 2) for face in combinations(sizes[:8], count)]
        for face, point in product(faces, candidates(self.region, sizes, 12)):
            corners = product(*(((x, x), (x, 2 * x)) for x in face))
            mass = add(*(substitute(self.v, dict(c)) * (-1) ** sum(x is y for x, y in c) for c in corners))
            if signs_near(-mass, point, self.region, 1) == NEG:
                names = " and ".join(map(str, face))
                self.entry.fail(
                    f"V gives negative mass to the box from {at_point(point)} to twice that in {names}"
                )

    def _confirm(self, parts: Iterable[Smooth | Kinked]) -> None:
        for smooth in parts:
            if smooth in self._confirmed:
                continue
            for face, e in smooth.faces(smooth.variables):
                names = self.source.variables.show(subset_of(i for z in face for i, _, _ in self._axis(z)))
                cause = f"V gives negative mass to the face {{{names}}}"
                confirm(Condition(e, NONNEG, cause, self.entry.place), self.region)
            cause = "V does not vanish at infinity"
            confirm(Condition(smooth.at_infinity(), ZERO_SIGN, cause, self.entry.place), self.region)
            self._confirmed.add(smooth)

    def conditions(self) -> Iterable[Condition]:
        for condition in super().conditions():
            confirm(condition, self.region)
        parts = self._summands
        with self._explained():
            self._confirm(parts)
        return ()

    def confirm_bounded(self) -> None:
        """(B) says that V is finite, and a smooth summand is."""
        _ = self._summands

    def exceeding(self, levels: Mapping[int, Expr]) -> Expr | None:
        """V of a marginal. The typed formula will not do: it may be wrong on a null set."""
        terms = []
        with suppress(Undecided):
            for smooth in self._summands:
                if not isinstance(smooth, Smooth):
                    return None
                ends = {
                    z: [
                        (levels[i] / scale) ** (1 / power) for i, scale, power in self._axis(z) if i in levels
                    ]
                    for z in smooth.variables
                }
                first = {z: call("min", *found) for z, found in ends.items() if found}
                terms.append(substitute(smooth.marginal(first), first))
            return add(*terms)
        return None

    def own_pieces(self, keep: int) -> Iterator[Piece]:
        for smooth in self._summands:
            axes = {z: self._axis(z) for z in smooth.variables}
            kept = [z for z, tie in axes.items() if any(keep >> i & 1 for i, _, _ in tie)]
            for face, density in smooth.faces(kept):
                shape = {i: Coordinate(scale, z, power) for z in face for i, scale, power in axes[z]}
                yield self.source.piece(shape, face, density)
