"""What max-linear and linear models share: one ray for each innovation (Lemmas 7.3 and 7.7)."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, ClassVar

from flint import fmpq

from lambdaci.algebra.expr import ONE, ZERO, Expr, Num, lift
from lambdaci.algebra.sign_sets import NONNEG, POS
from lambdaci.algebra.tropical import parents_first, path_sums
from lambdaci.errors import located
from lambdaci.measures.conditions import confirm_bounded
from lambdaci.measures.entries import Entry
from lambdaci.measures.graphs import Graph
from lambdaci.measures.part import Part, Source, T
from lambdaci.measures.pieces import Piece
from lambdaci.measures.variables import members

Arcs = Sequence[Collection[int]]


def within_reach(arcs: Arcs, start: Iterable[int], avoiding: Collection[int] = ()) -> set[int]:
    """`start`, and all that its arcs lead to without entering `avoiding`."""
    found = set(start)
    pending = list(found)
    while pending:
        new = [v for v in arcs[pending.pop()] if v not in found and v not in avoiding]
        found.update(new)
        pending += new
    return found


class Recursive(Part):
    weight_signs: ClassVar[tuple[int, str]]
    diagonal_signs: ClassVar[tuple[int, str]]
    """The signs that are allowed, and what is wrong otherwise."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        entry, names = source.keys("edges", "diagonal", "alpha", "radial"), source.variables.names
        self.parents: list[dict[int, Expr]] = [{} for _ in names]
        self.children: list[dict[int, Expr]] = [{} for _ in names]
        self._read_edges(entry["edges"])
        with located(entry["edges"].place):
            self.order = parents_first(self.parents, names)
        self.diagonal = self._each("diagonal", lambda item: source.number(item, *self.diagonal_signs))
        self.alpha: dict[int, Expr] = {}
        if "radial" not in entry:
            self.alpha = self._each("alpha", lambda item: source.number(item, POS, "alpha is not positive"))
            densities = {alpha: alpha * T ** (-alpha - 1) for alpha in set(self.alpha.values())}
            self.radial = {v: densities[alpha] for v, alpha in self.alpha.items()}
        elif "alpha" in entry:
            entry.fail("give `alpha` or `radial`, not both")
        else:
            self.radial = self._each("radial", source.radial)
            for radial in dict.fromkeys(self.radial.values()):
                source.require(radial, NONNEG, entry["radial"], "a radial density is negative")
        self._columns: dict[int, dict[int, Expr]] = {}

    def _read_edges(self, entry: Entry) -> None:
        source, known, on = self.source, {}, set(self.source.on)
        for edge in entry.items():
            tail, head, weight = edge.items(3)
            u, v = source.index(tail), source.index(head)
            if u not in on or v not in on:
                edge.fail("the ends of an edge must be in `on`")
            if u in self.parents[v]:
                edge.fail(f"the edge {tail.value} -> {head.value} is listed twice")
            if (typed := weight.scalar()) not in known:
                known[typed] = source.number(weight, *self.weight_signs)
            self.parents[v][u] = self.children[u][v] = known[typed]

    def _each(self, key: str, read: Callable[[Entry], Expr]) -> dict[int, Expr]:
        """A key has a list, or one value for all the nodes."""
        entry, on = self.source.entry.get(key, 1), self.source.on
        if isinstance(entry.value, list | tuple):
            return dict(zip(on, map(read, entry.items(len(on))), strict=True))
        return dict.fromkeys(on, read(entry))

    def total(self, terms: list[Expr]) -> Expr:
        """How the paths between two nodes combine."""
        raise NotImplementedError

    def rational_total(self, terms: list[fmpq]) -> fmpq:
        raise NotImplementedError

    @cached_property
    def graph(self) -> Graph:
        edges = frozenset((u, v) for v, parents in enumerate(self.parents) for u in parents)
        return Graph(self.source.variables.all, edges, directed=True)

    @cached_property
    def rank(self) -> list[int]:
        return sorted(range(len(self.order)), key=self.order.__getitem__)

    @cached_property
    def _upwards(self) -> tuple[Sequence[Mapping[int, Any]], list[int], Any, Any]:
        """Plain rationals are many times quicker than formulas."""
        rank = [-place for place in self.rank]
        plain = [{u: w.value for u, w in row.items() if isinstance(w, Num)} for row in self.parents]
        if list(map(len, plain)) == list(map(len, self.parents)):
            return plain, rank, fmpq(1), self.rational_total
        return self.parents, rank, ONE, self.total

    def paths_to(self, v: int) -> dict[int, Expr]:
        """For v and each ancestor, children first, the total of the paths to v: γ without the diagonal."""
        if v not in self._columns:
            arcs, rank, one, total = self._upwards
            self._columns[v] = {u: lift(x) for u, x in path_sums(arcs, rank, v, one, total).items()}
        return self._columns[v]

    def ray(self, j: int, paths: Mapping[int, Expr]) -> Piece:
        size = self.diagonal[j]
        return self.source.ray(
            paths if size is ONE else {v: size * x for v, x in paths.items()}, self.radial[j]
        )

    def own_pieces(self, keep: int) -> Iterable[Piece]:
        rays: dict[int, dict[int, Expr]] = {}
        for v in members(keep & self.on):
            for j, paths in self.paths_to(v).items():
                if paths is not ZERO:
                    rays.setdefault(j, {})[v] = paths
        return [self.ray(j, rays[j]) for j in sorted(rays)]

    def candidates(self, meeting: Sequence[int], missing: int) -> set[int]:
        """The innovations whose rays may meet each set of `meeting` and miss `missing`."""
        found = set(members(self.on & ~missing))
        for subset in meeting:
            found &= self._ancestors(subset & self.on)
        return found

    @cached_property
    def _ancestors(self) -> Callable[[int], set[int]]:
        """A search for faces asks about the same nodes again and again."""
        return lru_cache(512)(lambda subset: within_reach(self.parents, members(subset)))

    def stand_in(self, j: int, face: Iterable[int]) -> Piece:
        """A ray with the mass of the j-th. No ray is zero, so that does not depend on its direction."""
        return self.source.ray(dict.fromkeys(face, ONE), self.radial[j]).weighted(self.source.weight)

    @cached_property
    def _innovations(self) -> list[Piece]:
        nodes = {radial: v for v, radial in self.radial.items()}
        return [self.stand_in(v, [v]) for v in nodes.values()]

    def confirm_bounded(self) -> None:
        for piece in self._innovations:
            confirm_bounded(piece.mass, self.source.entry.place)

    def explosive(self) -> bool:
        return all(piece.mass.zero_or_infinite for piece in self._innovations)
