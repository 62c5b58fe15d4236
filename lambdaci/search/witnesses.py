"""Looking for four corners at which a table of densities is not a product."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import combinations_with_replacement, islice, product
from typing import Any

from flint import fmpq

from lambdaci.algebra.cells import doubtful_cells
from lambdaci.algebra.expr import ZERO, Expr, Symbol, coordinates, is_placeholder, num, summands
from lambdaci.algebra.local import numerical, signs_near
from lambdaci.algebra.normal import normal
from lambdaci.algebra.points import Point, candidates
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, POS, ZERO_SIGN
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import Undecided
from lambdaci.kernel.checks.minors import written
from lambdaci.kernel.checks.products import determined, views
from lambdaci.kernel.steps import Setting, Step
from lambdaci.measures.facts import Fact
from lambdaci.measures.fibres import Cell, Fibre, fibres, minor
from lambdaci.search.attempts import Attempt, optional

MOST_PAIRS = 3000


class Corners:
    """The search for a witness against `kernel(A; B; C)` or `restricted(A; B; C)`, cheapest first."""

    def __init__(self, setting: Setting, fact: Fact) -> None:
        self.setting, self.denial = setting, fact.negation()
        self.region = setting.scope.region
        a, b, c = fact.sets
        self.given = fact.kind == "kernel"
        self.tables = fibres(setting.measure, a, b, c, self.given)
        if not self.given:
            self.tables = [
                view for table in self.tables for view in views(table, a | b).values() if view.cells
            ]
        self.tables = [table for table in self.tables if determined(table) is None]

    def _infer(self, rule: str, table: Fibre, **witness: Any) -> Step:
        given = {"given": written(table.place, self.setting)} if self.given else {}
        return self.setting.infer(rule, self.denial, witness=given | witness)

    def _corners(self, table: Fibre, first: Cell, second: Cell, point: Point | None) -> Step:
        rows, columns = ([written(p, self.setting) for p in side] for side in zip(first, second, strict=True))
        near = {} if point is None else {"near": {x.name: str(value) for x, value in point.items()}}
        rule = "factorisation-fails" if self.given else "test-class-fails"
        return self._infer(rule, table, rows=rows, columns=columns, **near)

    def _pairs(self, hidden: bool) -> Iterator[tuple[Fibre, Cell, Cell]]:
        """Pairs of opposite corners; those with an empty corner come first, as they need no arithmetic."""
        found = []
        for table in self.tables:
            table = table.merged
            tied = {cell for cell, _ in table.tied()}
            cells = [cell for cell in table.cells if cell not in tied]
            cost = {cell: sum(len(piece.hidden) for piece, _ in table.cells[cell]) for cell in cells}
            for first, second in _opposite(sorted(cells, key=cost.__getitem__)):
                if all(p != q or table.own(p) for p, q in zip(first, second, strict=True)):
                    corners = list(product((first[0], second[0]), (first[1], second[1])))
                    work = sum(cost.get(corner, 0) for corner in corners)
                    if hidden or not work:
                        found.append((all(corner in cost for corner in corners), work, table, first, second))
        return (item[2:] for item in sorted(found, key=lambda item: item[:2]))

    def _near(
        self, pair: tuple[Fibre, Cell, Cell], difference: Expr, point: Point, effort: int
    ) -> Step | None:
        sides = pair[0].crossed(*pair[1:])
        point = dict.fromkeys(coordinates(*sides), num(1)) | point
        if numerical(difference, point) and signs_near(difference, point, self.region, effort) & ZERO_SIGN:
            return None
        return self._corners(*pair, point)

    def plain(self, hidden: bool) -> Iterator[Attempt]:
        """Ties, and minors at a few plain points. Variables are integrated out only if `hidden`."""
        for table in self.tables:
            if table.tied():
                yield partial(self._infer, "kernel-tied" if self.given else "test-class-tied", table)
        for pair in self._pairs(hidden):
            yield partial(self._plain, pair)

    def _plain(self, pair: tuple[Fibre, Cell, Cell]) -> Step | None:
        crossed = pair[0].crossed(*pair[1:])
        if (difference := minor(crossed)) is ZERO:
            return None
        point = _spread(difference, 0)
        if not numerical(difference, point) or difference.binders:
            if ZERO in crossed and (step := optional(partial(self._corners, *pair, None))):
                return step
            if any(map(is_placeholder, difference.free)):
                return None
        return self._near(pair, difference, point, 2)

    def thorough(self) -> Iterator[Attempt]:
        """Points in every cell on which a minor is not shown to vanish, and then quadrature."""
        integrals = []
        for pair in islice(self._pairs(True), 300):
            difference = minor(pair[0].crossed(*pair[1:]))
            if difference.binders:
                integrals.append((pair, difference))
            elif difference is not ZERO:
                yield partial(self._in_cells, pair, difference)
        integrals = [(pair, e) for pair, e in integrals[:60] if optional(partial(normal, e)) is not ZERO]
        for effort, turn in ((1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (3, 1)):
            for pair, difference in integrals[: 24 // effort**2]:
                if numerical(difference, point := _spread(difference, turn)):
                    yield partial(self._near, pair, difference, point, effort)

    def _in_cells(self, pair: tuple[Fibre, Cell, Cell], difference: Expr) -> Step | None:
        symbols, failure = coordinates(difference), None
        for cell, form in islice(doubtful_cells(difference, ZERO_SIGN, self.region), 40):
            for point in points_in(cell, symbols):
                try:
                    if step := self._near(pair, difference, point, 4):
                        return step
                except Undecided as doubt:
                    failure = failure if failure and failure.on else doubt
            if form.free and (step := optional(partial(self._corners, *pair, None))):
                return step
        if failure:
            raise failure
        return None


def _opposite(cells: list[Cell]) -> Iterator[tuple[Cell, Cell]]:
    """Some pairs of the cells; enough to find any fault, if the first cell's entry is positive."""
    if cells:
        (row, column), present = cells[0], set(cells)
        rows, columns = [r for r, c in cells if c == column], [c for r, c in cells if r == row]
        gap = next(((r, c) for r in rows for c in columns if (r, c) not in present), None)
        yield from [((gap[0], column), (row, gap[1]))] if gap else ()
    yield from islice(combinations_with_replacement(cells, 2), max(MOST_PAIRS, len(cells)))


def points_in(cell: Region, symbols: list[Symbol]) -> Iterator[Point]:
    yield from candidates(cell, symbols, 6, seed=1)
    if any(e.varies for e, _ in cell.facts) and all(x.varies for e, _ in cell.facts for x in e.free):
        from lambdaci.search.nonlinear import solved  # z3 is slow to load

        yield from solved(cell, symbols)


def mixed(table: Fibre) -> bool:
    """Whether some entry that is a sum is seen not to factorise. Factoring such a sum can take long."""
    for cell in table.cells:
        if len(summands(table.entry(*cell))) > 1 and not (e := minor(table.crossed(cell, cell))).binders:
            parameters = [x for x in e.free if not x.varies and not is_placeholder(x)]
            for values in candidates(table.region, sorted(parameters, key=str), 1, seed=1):
                with suppress(Undecided):
                    if signs_near(substitute(e, values), _spread(e, 0), Region(), 1) in (POS, NEG):
                        return True
    return False


def _spread(e: Expr, turn: int) -> Point:
    """A point in general position; in later turns each coordinate is far from its primed twin."""
    point: Point = {}
    for i, x in enumerate(coordinates(e)):
        twin = x.name.endswith("'")
        if turn == 0:
            point[x] = num(i + 1)
        else:
            far = fmpq((6, 30, 3)[turn - 1]) ** (1 if twin else -1)
            paired = any(y.name.rstrip("'") == x.name.rstrip("'") and y is not x for y in e.free)
            point[x] = num(fmpq(i + 8, 8) * (far if paired or (turn > 1 and i % 2) else 1))
    return point
