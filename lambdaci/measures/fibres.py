"""A marginal Λ_{A∪B∪C} as tables, one for each of the mutually singular pieces of y_C.

In a table, a row is a place where y_A can be given y_C: a point, a curve or an open orthant. Columns are the
same for y_B. An entry is the density of Λ there. The kernel of Lemma 4.3 is a product just if the table has
rank one.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from lambdaci.algebra.expr import ZERO, Expr, Num, Symbol, add, coordinate
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NONZERO, ZERO_SIGN
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import Undecided
from lambdaci.measures.measure import Measure
from lambdaci.measures.pieces import Chart, Coordinate, Piece
from lambdaci.measures.variables import Variables, members

Place = tuple[tuple[int, Coordinate], ...]
"""The nonzero coordinates of one of A, B and C, by variable."""
Cell = tuple[Place, Place]


def primed(x: Symbol) -> Symbol:
    return coordinate(x.name + "'")


def describe(place: Place, subset: int, variables: Variables, prime: Iterable[Symbol] = ()) -> str:
    """Such as `y1 > 0, y2 = 2*y1, y3 = 0`; on the right of =, a coordinate stands for its size."""
    known, primes = dict(place), {x: primed(x) for x in prime}
    words = []
    for i in members(subset):
        name, c = variables.coordinate(i), known.get(i)
        if c and c.latent and c.latent.name == name:
            words.append(f"{primes.get(c.latent, c.latent)} {'>' if str(c.scale) == '1' else '<'} 0")
        elif c or subset.bit_count() <= 6:
            words.append(f"{name} = {substitute(c.formula, primes) if c else 0}")
    return ", ".join(words + ["the others 0"] * (len(words) < subset.bit_count()))


def _coincide(first: Place, second: Place, region: Region) -> bool:
    """For places of one shape. If they do not coincide they are mutually singular."""
    gaps = [
        x - y
        for (_, c), (_, d) in zip(first, second, strict=True)
        for x, y in ((c.scale, d.scale), (c.power, d.power))
        if x is not y
    ]
    if any(region.shows(gap, NONZERO) for gap in gaps):
        return False
    for gap in gaps:
        if not region.shows(gap, ZERO_SIGN):
            raise region.doubt(gap, f"two rays or atoms coincide if {gap} = 0, which is not decided")
    return True


def representatives(places: Iterable[Place], region: Region) -> dict[Place, Place]:
    """One name for each place, so that places with different names are mutually singular."""
    chosen: dict[Place, Place] = {}
    shapes: dict[object, tuple[list[Place], list[Place]]] = {}
    for place in dict.fromkeys(places):
        plain = all(isinstance(c.scale, Num) and isinstance(c.power, Num) for _, c in place)
        rational, others = shapes.setdefault(tuple((i, c.latent) for i, c in place), ([], []))
        rivals = others if plain else rational + others
        chosen[place] = next((other for other in rivals if _coincide(place, other, region)), place)
        if chosen[place] is place:
            (rational if plain else others).append(place)
    return chosen


class Fibre:
    def __init__(self, place: Place, cells: dict[Cell, list[tuple[Piece, Chart]]], region: Region) -> None:
        self.place, self.cells, self.region = place, cells, region
        self.rows = list(dict.fromkeys(row for row, _ in cells))
        self.columns = list(dict.fromkeys(column for _, column in cells))
        self._entries: dict[Cell, Expr] = {}

    def own(self, *places: Place) -> list[Symbol]:
        """The coordinates that still vary in these places once y_C is given."""
        given = {c.latent for _, c in self.place}
        return list(
            dict.fromkeys(c.latent for p in places for _, c in p if c.latent and c.latent not in given)
        )

    def entry(self, row: Place, column: Place) -> Expr:
        cell = (row, column)
        if cell not in self._entries:
            self._entries[cell] = add(*(piece.density_in(chart) for piece, chart in self.cells.get(cell, ())))
        return self._entries[cell]

    def tied(self) -> list[tuple[Cell, Piece]]:
        """The pieces on which, given y_C, a coordinate of A moves in step with one of B."""
        return [
            (cell, piece)
            for cell, pieces in self.cells.items()
            if not set(self.own(cell[0])).isdisjoint(self.own(cell[1]))
            for piece, _ in pieces
        ]

    def only(self, keep: Sequence[Cell]) -> Fibre:
        return Fibre(self.place, {cell: self.cells[cell] for cell in keep}, self.region)

    @cached_property
    def merged(self) -> Fibre:
        """With mutually singular rows and columns. Rank one survives merging; higher rank may not."""
        rows, columns = representatives(self.rows, self.region), representatives(self.columns, self.region)
        if len(set(rows.values())) == len(rows) and len(set(columns.values())) == len(columns):
            return self
        cells: dict[Cell, list[tuple[Piece, Chart]]] = {}
        for (row, column), pieces in self.cells.items():
            cells.setdefault((rows[row], columns[column]), []).extend(pieces)
        return Fibre(self.place, cells, self.region)

    def crossed(self, first: Cell, second: Cell, entries: dict[Cell, Expr] | None = None) -> list[Expr]:
        """λ(a, b), λ(a′, b′), λ(a, b′) and λ(a′, b), for (a, b) in `first` and (a′, b′) in `second`."""
        (row, column), (other_row, other_column) = first, second
        a, b = ({x: primed(x) for x in self.own(place)} for place in second)
        corners: tuple[tuple[Cell, dict[Symbol, Symbol]], ...]
        corners = ((first, {}), (second, a | b), ((row, other_column), b), ((other_row, column), a))
        return [
            substitute(self.entry(*cell) if entries is None else entries.get(cell, ZERO), primes)
            for cell, primes in corners
        ]


def minor(crossed: Sequence[Expr]) -> Expr:
    return crossed[0] * crossed[1] - crossed[2] * crossed[3]


_known: WeakKeyDictionary[Measure, dict[tuple[int, int, int, bool], list[Fibre]]] = WeakKeyDictionary()


def fibres(measure: Measure, a: int, b: int, c: int, given: bool) -> list[Fibre]:
    """The tables where y_C ≠ 0 if `given`; otherwise the one where y_C = 0, if it has any mass."""
    known = _known.setdefault(measure, {})
    if (a, b, c, given) not in known:
        pieces = [piece for piece in measure.marginal(a | b | c) if bool(piece.face & c) == given]
        ladders = {piece.ladder for piece in pieces if not piece.latents}
        if len(ladders) > 1 or (not given and ladders - {None}):
            raise Undecided("a ladder is mixed with other atoms, or is needed at all its scales at once")
        sizes = measure.sizes(a | b | c)
        charts = [piece.chart(c, sizes) for piece in pieces]
        places = [
            [tuple(sorted(item for item in chart.coordinates.items() if s >> item[0] & 1)) for s in (a, b, c)]
            for chart in charts
        ]
        chosen = representatives((place for *_, place in places), measure.region)
        tables: dict[Place, dict[Cell, list[tuple[Piece, Chart]]]] = {}
        for piece, chart, (row, column, place) in zip(pieces, charts, places, strict=True):
            tables.setdefault(chosen[place], {}).setdefault((row, column), []).append((piece, chart))
        known[a, b, c, given] = [Fibre(place, cells, measure.region) for place, cells in tables.items()]
    return known[a, b, c, given]
