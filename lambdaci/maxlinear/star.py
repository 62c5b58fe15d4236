"""The Kleene star, with its critical paths and its minimum DAG."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import TYPE_CHECKING, Any, cast

from lambdaci.algebra.tropical import parents_first, path_sums
from lambdaci.errors import BadInput, located, quoted
from lambdaci.maxlinear import showing, sizes
from lambdaci.maxlinear.heaviest import Paths
from lambdaci.maxlinear.matrices import Label, Matrix, Row
from lambdaci.maxlinear.weights import ONE, ZERO, Weight, compare, heaviest

if TYPE_CHECKING:
    from lambdaci.maxlinear.all_pairs import AllPairs

AT_ONCE = range(80, 3001)
"""The sizes at which it pays to compute all rows together, once a few have been asked for."""
WARY_FROM = 1500
"""From this size, that is done unasked only if the answer is not too long."""


class Star(Matrix):
    """I ∨ C ∨ C⊙C ∨ …: the heaviest path for each pair. Rows are computed when they are read."""

    def __init__(self, weights: Matrix) -> None:
        nodes, given = weights.nodes, weights._given
        if isinstance(weights, Star):
            given = {u: weights._row(u) for u in nodes}
        super().__init__(nodes, nodes, {})
        self.weights = weights
        self._whole: AllPairs | None = None
        self._steps: dict[tuple[Label, Label], int | None] = {}
        for u in nodes:
            if u in given[u] and compare(weights._row(u)[u], ONE) not in (-1, 0):
                raise BadInput(self._too_heavy([u, u]))
        self._symbolic = weights._symbolic
        self._cycle = ""
        self._arrange(list(nodes), given)
        if any(row and min(row) < u for u, row in enumerate(self._arcs)):
            parents: list[list[int]] = [[] for _ in nodes]
            for i, row in enumerate(self._arcs):
                for j in row:
                    parents[j].append(i)
            try:
                self._arrange([nodes[i] for i in parents_first(parents, nodes)], given)
            except BadInput as error:
                if self._symbolic:
                    raise BadInput(f"symbolic weights need a DAG, but {error}") from None
                self._cycle = str(error)
        self.acyclic = not self._cycle
        if self._cycle and (cycle := self._paths.heavy_cycle()):
            raise BadInput(self._too_heavy([nodes[i] for i in (*cycle, cycle[0])]))

    def _arrange(self, order: list[Label], given: Mapping[Label, Mapping[Label, Any]]) -> None:
        self._order = order
        self._rank = rank = {u: i for i, u in enumerate(order)}
        self._arcs = [{rank[v]: w for v, w in given[u].items()} for u in order]
        for i, row in enumerate(self._arcs):
            row.pop(i, None)

    def _too_heavy(self, cycle: list[Label]) -> str:
        weight = prod(cast(Any, self.weights._row(u)[v]) for u, v in pairwise(cycle))
        size = showing.exact(weight)
        size = size if len(size) < 60 else f"about {showing.rounded(weight, 20)}"
        return (
            f"the cycle {showing.arrows(cycle)} has weight {size}; "
            "the Kleene star exists only if no cycle is heavier than 1"
        )

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self._arcs)

    @cached_property
    def _exact_arcs(self) -> list[dict[int, Weight]]:
        return [{self._rank[v]: w for v, w in self.weights._row(u).items() if v != u} for u in self._order]

    @cached_property
    def _parents(self) -> dict[Label, Row]:
        parents: dict[Label, Row] = {v: {} for v in self.rows}
        for (u, v), weight in self.weights.items():
            if u != v:
                parents[v][u] = weight
        return parents

    def _expect_all(self) -> None:
        if self.acyclic and not self._symbolic and len(self._order) in AT_ONCE and self._whole is None:
            from lambdaci.maxlinear.all_pairs import all_pairs

            self._whole = all_pairs(self._paths, [self._index[v] for v in self._order])

    def _all_pairs(self) -> AllPairs | None:
        """Whoever has read a few rows is likely to read them all."""
        count = len(self._order)
        if len(self._known) > count**2 // 1_500_000 and (
            count < WARY_FROM or (count in AT_ONCE and not self._symbolic and self._size <= sizes.MOST_DIGITS)
        ):
            self._expect_all()
        return self._whole

    def _placed(self, u: Label) -> Iterator[tuple[int, Weight]]:
        return whole.row(self._rank[u]) if (whole := self._all_pairs()) else super()._placed(u)

    def _compute(self, u: Label) -> None:
        if self._all_pairs():
            self._known[u] = {self.columns[j]: weight for j, weight in self._placed(u)}
        else:
            self._alone(self._rank[u])

    def _alone(self, start: int) -> Row:
        """One row, by its rank, without the others."""
        if (u := self._order[start]) not in self._known:
            found: Mapping[int, Weight]
            if self._symbolic:
                found = path_sums(
                    self._exact_arcs, range(len(self._order)), start, cast(Weight, ONE), heaviest
                )
            else:
                found = self._paths.starting_at(start)
            self._known[u] = {self._order[v]: weight for v, weight in found.items()}
        return self._known[u]

    @cached_property
    def _size(self) -> float:
        """An estimate, so that a star can be refused before it is computed."""
        return sizes.estimated(len(self._order), lambda start: self._alone(start).values())

    def at(self, values: Mapping[str, Any]) -> Star:
        return Star(self.weights.at(values))

    def _ways_in(self, u: Label, v: Label) -> dict[Label, Weight]:
        """For each parent of v, the heaviest path from u that ends with the edge from it."""
        if self._cycle:
            raise BadInput(f"critical paths are defined on a DAG, but {self._cycle}")
        row = self._row(u)
        return {p: row[p] * weight for p, weight in self._parents[v].items() if p in row}

    def _last_steps(self, u: Label, v: Label) -> list[Label]:
        """The parents of v that lie on a critical path from u."""
        row = self._row(u)
        if len(reached := [p for p in self._parents[v] if p in row]) < 2 and not self._cycle:
            return reached
        ways = self._ways_in(u, v)
        with located(f"from {u} to {v}"):
            return [p for p, weight in ways.items() if _decided(weight, _others(ways, p)) >= 0]

    def critical_paths(self, u: Label, v: Label) -> Iterator[list[Label]]:
        """Every path from u to v whose weight is the entry. There may be very many; they come one by one."""
        pending = [[v]] if self[u, v] else []
        while pending:
            path = pending.pop()
            if path[0] == u:
                yield path
            else:
                pending += [[p, *path] for p in reversed(self._last_steps(u, path[0]))]

    def critical_length(self, u: Label, v: Label) -> int | None:
        """The number of edges on the critical path from u to v, if there is exactly one."""
        path = [v]
        while path[-1] != u and (u, path[-1]) not in self._steps:
            if len(last := self._last_steps(u, path[-1])) == 1:
                path += last
            else:
                self._steps[u, path[-1]] = None
        steps = self._steps.get((u, path.pop()), 0)
        for node in reversed(path):
            self._steps[u, node] = steps = None if steps is None else steps + 1
        return steps

    def tie(self) -> tuple[Label, Label] | None:
        """A pair that is joined by more than one critical path."""
        joins = {v for v, parents in self._parents.items() if len(parents) > 1}
        pairs = ((u, v) for u in self._order for v in self._row(u) if v in joins)
        return next((pair for pair in pairs if len(self._last_steps(*pair)) > 1), None)

    def is_generic(self) -> bool:
        return self.tie() is None

    def rivals(self) -> dict[tuple[Label, Label], Weight]:
        """For each edge, the heaviest other path between its ends."""
        edges = (pair for pair, _ in self.weights.items() if pair[0] != pair[1])
        alone = {v for v, parents in self._parents.items() if len(parents) == 1 and not self._cycle}
        return {(u, v): ZERO if v in alone else _others(self._ways_in(u, v), u) for u, v in edges}

    def minimum_dag(self) -> Matrix:
        """The weights of the edges that are the only critical path between their ends."""
        kept: dict[Label, Row] = {u: {} for u in self.rows}
        for (u, v), rival in self.rivals().items():
            with located(f"the edge {u} -> {v}"):
                if _decided(self._parents[v][u], rival) > 0:
                    kept[u][v] = self._parents[v][u]
        return Matrix(self.rows, self.rows, kept)


def _others(ways: Mapping[Label, Weight], but: Label) -> Weight:
    return heaviest([weight for p, weight in ways.items() if p != but] or [ZERO])


def _decided(x: Weight, y: Weight) -> int:
    if (sign := compare(x, y)) is None:
        raise BadInput(f"it depends on how {quoted(x)} compares with {quoted(y)}; give the symbols values")
    return sign
