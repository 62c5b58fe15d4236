"""Searching for a table: fix the points and their masses, and choose a column for each variable.

A column matters only by which points it tells apart and where it is zero. So the columns on a few points
are few, their joins can be tabulated, and each premise narrows the choices left as a set of bits.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product

from lambdaci.kernel.premises import Triple
from lambdaci.measures.tables import Table, columns_independent
from lambdaci.measures.variables import members, subset_of

Column = tuple[int | None, ...]
LEFT, RIGHT, GIVEN = range(3)


def _canonical(values: Iterable[Hashable]) -> Column:
    names: dict[Hashable, int] = {}
    return tuple(None if value is None else names.setdefault(value, len(names) + 1) for value in values)


@cache
def all_columns(points: int, states: int, zero: bool) -> list[Column]:
    values = [*([None] if zero else []), *range(states)]
    return sorted(set(map(_canonical, product(values, repeat=points))), key=_simplicity)


def _simplicity(column: Column) -> tuple[int, int, list[int]]:
    states = [state or 0 for state in column]
    return max(states), sum(states), states


class Space:
    """Columns are numbered; number 0 is zero everywhere. `symmetric` says that points may be permuted."""

    def __init__(
        self, masses: Sequence[int], columns: Iterable[Iterable[Hashable]], repeated: bool, symmetric: bool
    ) -> None:
        self.masses, self.repeated, self._symmetric = masses, repeated, symmetric
        self.columns: list[Column] = []
        self._views: list[frozenset[int]] = []
        """For a finite table, the points where each of the joined columns is nonzero."""
        self._numbers: dict[tuple[Column, frozenset[int]], int] = {}
        for column in map(_canonical, ([None] * len(masses), *columns)):
            view = subset_of(k for k, state in enumerate(column) if state)
            self._number(column, frozenset([view] if view and not repeated else []))
        self._choices = range(len(self.columns))
        self.all = (1 << len(self.columns)) - 1
        self.join = cache(self._join)
        self.holds = cache(self._holds)
        self.keeping = cache(self._keeping)
        self.in_order = cache(self._in_order)
        self.leaving_open = cache(self._leaving_open)

    def _number(self, column: Column, views: frozenset[int]) -> int:
        if (column, views) not in self._numbers:
            self._numbers[column, views] = len(self.columns)
            self.columns.append(column)
            self._views.append(views)
        return self._numbers[column, views]

    def _join(self, x: int, y: int) -> int:
        pairs = zip(self.columns[x], self.columns[y], strict=True)
        column = _canonical(None if pair == (None, None) else pair for pair in pairs)
        return self._number(column, self._views[x] | self._views[y])

    def _holds(self, a: int, b: int, c: int) -> bool:
        if not a or not b:
            return True
        views = None if self.repeated else self._views[a] | self._views[b]
        return columns_independent(self.columns[a], self.columns[b], self.columns[c], self.masses, views)

    def _keeping(self, grows: int, a: int, b: int, c: int) -> int:
        """The columns that can join one of the three sets with the statement true."""
        join, holds = self.join, self.holds
        if grows == GIVEN:
            return sum(1 << x for x in self._choices if holds(a, b, join(c, x)))
        near, far = (a, b) if grows == LEFT else (b, a)
        return sum(1 << x for x in self._choices if holds(join(near, x), far, c))

    def _leaving_open(self, a: int, b: int, c: int) -> int:
        """The columns that can join C and leave a slice on which the statement could still fail."""
        one, other = self.columns[a], self.columns[b]

        def open_(given: Column) -> bool:
            cells = {*zip(one, other, given, strict=True), (None, None, None)}
            return any(x != i and y != j and z == k for x, y, z in cells for i, j, k in cells)

        return sum(1 << x for x in self._choices if open_(self.columns[self.join(c, x)]))

    def _in_order(self, so_far: int) -> int:
        """The columns that do not decrease along points which are still alike: any table can be so sorted."""
        if not self._symmetric:
            return self.all
        kinds = list(zip(self.columns[so_far], self.masses, strict=True))
        alike = [k for k in range(1, len(kinds)) if kinds[k - 1] == kinds[k]]
        columns = ([state or 0 for state in self.columns[x]] for x in self._choices)
        return sum(
            1 << x for x, column in enumerate(columns) if all(column[k - 1] <= column[k] for k in alike)
        )

    def table(self, chosen: dict[int, int]) -> Table:
        merged: dict[tuple[tuple[int, int], ...], int] = {}
        for k, mass in enumerate(self.masses):
            if point := tuple((v, state) for v in sorted(chosen) if (state := self.columns[chosen[v]][k])):
                merged[point] = merged.get(point, 0) + mass
        return Table([dict(point) for point in merged], list(merged.values()), self.repeated)


def search(
    space: Space, premises: Sequence[Triple], goal: Triple, whole: int, budget: int
) -> Iterator[Table]:
    """Tables in which the premises hold and the goal fails, until `budget` choices have been tried."""
    statements = [goal, *premises]
    roles = {
        v: [(k, role) for k, sets in enumerate(statements) for role in range(3) if sets[role] >> v & 1]
        for v in members(whole)
    }
    first = [*members(goal[0] | goal[1])], [*members(goal[2])]
    wanted = sum(1 << v for v in roles if roles[v])

    def narrow(v: int, x: int, left: int, joins: list[Triple], domains: dict[int, int]) -> bool:
        """Give variable v column x. By (L2) a premise binds as soon as at most one variable of C is open."""
        for k, role in roles[v]:
            a, b, c = joins[k]
            joins[k] = a, b, c = (
                (space.join(a, x), b, c) if role == LEFT
                else (a, space.join(b, x), c) if role == RIGHT
                else (a, b, space.join(c, x))
            )  # fmt: skip
            open_a, open_b, open_c = statements[k]
            open_a, open_b, open_c = open_a & left, open_b & left, open_c & left
            masks: Sequence[tuple[int, int]] = ()
            if not k:
                if (open_a | open_b | open_c).bit_count() == 1:
                    grows = LEFT if open_a else RIGHT if open_b else GIVEN
                    masks = [(open_a | open_b | open_c, ~space.keeping(grows, a, b, c))]
                elif open_c and not open_a and not open_b:
                    masks = [(open_c, space.leaving_open(a, b, c))]
            elif not open_c:
                masks = [(open_a, space.keeping(LEFT, a, b, c))] if open_a and b else []
                masks = [*masks, (open_b, space.keeping(RIGHT, a, b, c))] if open_b and a else masks
            elif a and b and not open_c & open_c - 1:
                masks = [(open_c, space.keeping(GIVEN, a, b, c))]
            for variables, mask in masks:
                for u in members(variables):
                    domains[u] &= mask
                    if not domains[u]:
                        return False
        return True

    # Each entry gives one variable a column, on top of the state that its siblings share.
    stack = [
        (-1, 0, wanted, 0, [(0, 0, 0)] * len(statements), dict.fromkeys(members(wanted), space.all), {0: 0})
    ]
    while stack and budget:
        v, x, left, so_far, joins, domains, chosen = stack.pop()
        budget -= 1
        if v >= 0:
            joins, domains, chosen = joins.copy(), domains.copy(), chosen | {v: x}
            del domains[v]
            if not narrow(v, x, left, joins, domains):
                continue
        if not left:
            yield space.table(chosen)
            continue
        urgent = [u for u in first[0] if u in domains] or [u for u in first[1] if u in domains] or domains
        v = min(urgent, key=lambda u: domains[u].bit_count() / (1 + len(roles[u])))
        so_far = space.join(so_far, x)
        options = members(domains[v] & space.in_order(so_far))
        stack += reversed([(v, y, left & ~(1 << v), so_far, joins, domains, chosen) for y in options])
