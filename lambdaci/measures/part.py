"""The protocol that every kind of part follows, and the `Source` that it is read from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from lambdaci.algebra.expr import ONE, Expr, Symbol, coordinate
from lambdaci.algebra.formula import Condition, Meaning
from lambdaci.algebra.integrals import evaluated
from lambdaci.algebra.sign_sets import NONNEG, NONZERO, POS
from lambdaci.errors import Undecided, located
from lambdaci.measures.conditions import confirm, confirm_bounded
from lambdaci.measures.entries import Entry
from lambdaci.measures.pieces import Coordinate, Piece
from lambdaci.measures.scope import Scope
from lambdaci.measures.variables import Variables, members, subset_of

T = coordinate("t")


class Source:
    """One `[[measure]]` table. Reading from it gathers the `conditions` for the part to be valid."""

    def __init__(self, entry: Entry, scope: Scope, variables: Variables) -> None:
        self.entry, self.scope, self.variables = entry, scope, variables
        self.region = scope.region
        self.conditions: list[Condition] = []
        self.on = self.indices(entry["on"]) if "on" in entry else list(members(variables.all))
        self.weight = self.number(entry.get("weight", 1))
        self.moves: dict[int, tuple[Expr, Expr]] = {}
        if "scale" in entry or "power" in entry:
            ones = [1] * len(self.on)
            scales = self.numbers(entry.get("scale", ones), NONZERO, "a scale is zero")
            powers = self.numbers(entry.get("power", ones), POS, "a power is not positive")
            self.moves = dict(zip(self.on, zip(scales, powers, strict=True), strict=True))

    def keys(self, *own: str) -> Entry:
        """The table, which may have these keys besides those of every part."""
        return self.entry.only("kind", "on", "weight", "scale", "power", *own)

    def index(self, entry: Entry) -> int:
        name = entry.scalar()
        with located(entry.place):
            return self.variables.index(name)

    def indices(self, entry: Entry, length: int | None = None) -> list[int]:
        found = [self.index(item) for item in entry.items(length)]
        if not found or len(set(found)) < len(found):
            entry.fail("name at least one variable, and none twice")
        return found

    def size(self, index: int) -> Symbol:
        """The symbol for |y| in one coordinate."""
        return coordinate(self.variables.coordinate(index))

    def formula(self, entry: Entry, names: Mapping[str, Meaning]) -> Expr:
        e = self.scope.formula(entry, self.conditions, names)
        if e.binders:
            with suppress(Undecided):
                return evaluated(e, self.region)
        return e

    def radial(self, entry: Entry) -> Expr:
        """A formula in t."""
        if not isinstance(self.scope.names.get("t", ""), str):
            entry.fail("here t is the variable of the formula, so nothing else may be named t")
        return self.formula(entry, {"t": T})

    def number(self, entry: Entry, allowed: int = 0, cause: str = "") -> Expr:
        """A formula in the parameters; if signs are `allowed`, any other is bad input, for this cause."""
        value = self.formula(entry, {})
        if allowed:
            self.require(value, allowed, entry, cause)
        return value

    def numbers(self, entry: Entry, allowed: int = 0, cause: str = "") -> list[Expr]:
        """One for each variable of `on`."""
        return [self.number(item, allowed, cause) for item in entry.items(len(self.on))]

    def require(self, e: Expr, allowed: int, entry: Entry, cause: str) -> None:
        if e.signs & ~allowed:
            self.conditions.append(condition := Condition(e, allowed, cause, entry.place))
            if not e.free:
                confirm(condition, self.region)

    def piece(self, coordinates: Mapping[int, Coordinate], latents: Sequence[Symbol], density: Expr) -> Piece:
        return Piece(coordinates, tuple(latents), density, self.region)

    def ray(self, direction: Mapping[int, Expr], radial: Expr) -> Piece:
        """The image of radial(t) dt under t ↦ t·direction, for `radial` in the symbol `T`."""
        return self.piece({i: Coordinate(scale, T) for i, scale in direction.items()}, [T], radial)

    def density(self, face: Sequence[int], density: Expr) -> Piece:
        """A density on the positive orthant of a face, in the symbols that `size` gives."""
        sizes = [self.size(i) for i in face]
        return self.piece({i: Coordinate(ONE, x) for i, x in zip(face, sizes, strict=True)}, sizes, density)

    def placed(self, piece: Piece) -> Piece:
        """With the table's `weight`, `scale` and `power`."""
        piece = piece.weighted(self.weight)
        return piece.moved(self.moves) if self.moves else piece


class Part:
    """A summand of Λ. A kind must give `own_pieces`; it may override the rest to stay compact."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.kind = source.entry["kind"].text()
        self.on = subset_of(source.on)

    def own_pieces(self, keep: int) -> Iterable[Piece]:
        """Pieces whose marginals on `keep` add up to the part's, before `weight`, `scale` and `power`.

        They may have more coordinates than `keep`, and may leave out what is zero on all of it.
        """
        raise NotImplementedError

    def pieces(self, keep: int) -> Iterable[Piece]:
        return (self.source.placed(piece.marginal(keep)) for piece in self.own_pieces(keep))

    def reaching(self, meeting: Sequence[int], missing: int) -> Iterator[Piece]:
        """The part on the faces that meet each set of `meeting` and miss `missing`, lazily.

        Callers use only each piece's `mass`, and its `face` for display. So a compact kind may yield
        stand-ins, if the part has zero, positive, finite or infinite mass there just when their sum has.
        """
        keep = missing
        for subset in meeting:
            keep |= subset
        for piece in self.pieces(keep):
            if not piece.face & missing and all(piece.face & subset for subset in meeting):
                yield piece

    @cached_property
    def whole(self) -> list[Piece]:
        return list(self.pieces(self.on))

    def conditions(self) -> Iterable[Condition]:
        """For the part to be well defined and nonnegative."""
        weight = Condition(
            self.source.weight, NONNEG, "the weight is negative", self.source.entry.get("weight", 1).place
        )
        return [*self.source.conditions, weight]

    def confirm_bounded(self) -> None:
        """Show (B), given the conditions. Raises `BadInput` or `Undecided`."""
        for piece in self.whole:
            confirm_bounded(piece.mass, self.source.entry.place)

    def explosive(self) -> bool:
        """True if each face is shown to have zero or infinite mass."""
        return all(piece.mass.zero_or_infinite for piece in self.whole)


class Explicit(Part):
    """One piece that is written out, with its weight and its moves in it."""

    def __init__(self, source: Source, piece: Piece, cause: str, entry: Entry) -> None:
        super().__init__(source)
        self.piece = source.placed(piece)
        self.nonnegative = Condition(self.piece.density, NONNEG, cause, entry.place)
        self.others: list[Source] = []

    def absorb(self, other: Explicit) -> None:
        """Add a piece with the same coordinates. Only the sum has to be nonnegative."""
        piece, places = self.piece, f"{self.nonnegative.place} with {other.nonnegative.place}"
        self.piece = Piece(
            piece.coordinates, piece.latents, piece.density + other.piece.density, piece.region, piece.ladder
        )
        self.nonnegative = self.nonnegative._replace(expr=self.piece.density, place=places[-200:])
        self.others.append(other.source)

    def pieces(self, keep: int) -> Iterable[Piece]:
        return [self.piece.marginal(keep)]

    def conditions(self) -> Iterable[Condition]:
        return [*(c for source in (self.source, *self.others) for c in source.conditions), self.nonnegative]
