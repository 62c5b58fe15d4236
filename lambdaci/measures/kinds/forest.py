"""A forest of bivariate densities, (20) and (33).

Given y_v ≠ 0 it is a Markov tree: a neighbour of a node at y is zero with probability 1 − p, and otherwise
has the density κ(y, ·)/m(y). Beyond a zero everything is zero. So its faces are connected sets of nodes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from lambdaci.algebra.expr import ONE, Expr, mul
from lambdaci.algebra.formula import Condition
from lambdaci.algebra.mass import Mass
from lambdaci.algebra.sign_sets import NONNEG, POS, ZERO_SIGN
from lambdaci.algebra.traversal import substitute
from lambdaci.measures.chordal import undirected
from lambdaci.measures.conditions import confirm_bounded
from lambdaci.measures.graphs import Graph
from lambdaci.measures.kinds._edges import Edge, EdgeReader
from lambdaci.measures.kinds._family import Family
from lambdaci.measures.kinds._graphical import MOST_FACES, Graphical
from lambdaci.measures.kinds.husler_reiss import HuslerReiss
from lambdaci.measures.part import Part, Source, T
from lambdaci.measures.pieces import Piece
from lambdaci.measures.variables import members


class Forest(Graphical):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        table, self.region, self._reader = source.keys("edges", "margin"), source.region, EdgeReader(source)
        self.near: dict[int, dict[int, Edge]] = {v: {} for v in source.on}
        """The edges at each node, without those whose p is zero."""
        leader = {v: v for v in source.on}

        def tree_of(v: int) -> int:
            while leader[v] != v:
                leader[v] = leader[leader[v]]
                v = leader[v]
            return v

        for item in table.get("edges", []).items():
            u, v, p, _ = edge = self._reader.read(item)
            if u not in leader or v not in leader:
                item.fail("an end of this edge is not in `on`")
            if tree_of(u) == tree_of(v):
                item.fail('this edge closes a cycle, or is given twice; for cliques, use kind = "glued"')
            leader[tree_of(u)] = tree_of(v)
            if not self.region.shows(p, ZERO_SIGN):
                self.near[u][v] = self.near[v][u] = edge
        own = (link.margin for link in self._reader.links.values() if link.margin)
        self.margin = source.radial(table["margin"]) if "margin" in table else next(own, Family.margin)
        self._known_margin = self.margin is Family.margin or "margin" not in table
        self._margin_mass = Mass(self.margin, [T], self.region)

    @property
    def convention(self) -> str:
        links = self._reader.links.values()
        own = (HuslerReiss if link.gamma else link.family for link in links)
        return "; ".join(dict.fromkeys(family.convention for family in own if family))

    @cached_property
    def edges(self) -> list[Edge]:
        return [edge for u, near in self.near.items() for v, edge in near.items() if u < v]

    @cached_property
    def graph(self) -> Graph:
        return undirected(self.on, ((edge.u, edge.v) for edge in self.edges))

    def conditions(self) -> Iterator[Condition]:
        yield from super().conditions()
        yield Condition(
            self.margin, NONNEG, "the margin is negative", self.source.entry.get("margin", 1).place
        )
        for part in self._reader.parts:
            yield from part.conditions()
        for link in self._reader.links.values():
            yield from link.conditions(self.margin)

    def confirm_bounded(self) -> None:
        if not self._known_margin:
            confirm_bounded(Mass(self.source.weight * self.margin, [T], self.region), self.source.entry.place)

    def explosive(self) -> bool:
        """The mass of a face is a multiple of the margin's."""
        return self._known_margin or self._margin_mass.zero_or_infinite

    def explodes(self) -> bool:
        return self._known_margin or self._margin_mass.infinite

    def spread(self, start: Iterable[int], crossing: Callable[[Edge, int], object]) -> dict[int, int]:
        """Breadth first, over the edges that may be crossed to a node. Each node with the one before it."""
        came = {v: v for v in start if v in self.near}
        queue = list(came)
        for u in queue:
            for v, edge in self.near[u].items():
                if v not in came and crossing(edge, v):
                    came[v] = u
                    queue.append(v)
        return came

    def path(self, start: int, end: int) -> list[int]:
        """The nodes from one to the other; none if they are in different trees."""
        came = self.spread([end], lambda edge, v: True)
        nodes = [start] if start in came else []
        while nodes and nodes[-1] != end:
            nodes.append(came[nodes[-1]])
        return nodes

    def edges_between(self, start: int, end: int) -> list[Edge]:
        return [self.near[u][v] for u, v in pairwise(self.path(start, end))]

    def _largest_faces(self, meeting: Sequence[int], missing: int, sure: bool) -> Iterator[dict[int, int]]:
        """The largest faces with mass among those asked for: for all values of p if `sure`, else for some."""

        def may_be(e: Expr) -> bool:
            return self.region.shows(e, POS) if sure else not self.region.shows(e, ZERO_SIGN)

        blocked = self.spread(members(missing), lambda edge, v: not may_be(1 - edge.p))
        seen, wanted = set(blocked), [set(members(s)) for s in sorted(meeting, key=int.bit_count)]
        for start in sorted(wanted[0]) if wanted else self.near:
            if start not in seen:
                face = self.spread([start], lambda edge, v: v not in blocked and may_be(edge.p))
                seen.update(face)
                if all(not subset.isdisjoint(face) for subset in wanted):
                    yield face

    def reaching(self, meeting: Sequence[int], missing: int) -> Iterator[Piece]:
        asked = {v for subset in meeting for v in members(subset)}
        for face in self._largest_faces(meeting, missing, sure=True):
            ends = dict.fromkeys(asked.intersection(face) or face, ONE)
            yield self.source.ray(ends, Family.margin if self._known_margin else self.margin).weighted(
                self.source.weight
            )
            return
        for face in self._largest_faces(meeting, missing, sure=False):
            # Some edge of its tree may or may not carry mass; the nearest goes first.
            for u in self.spread(face, lambda edge, v: True):
                for edge in self.near[u].values():
                    self.region.sign(edge.p)
                    self.region.sign(1 - edge.p)
            raise self.region.doubt(ONE, "a p is not shown to lie in [0, 1]")

    def own_pieces(self, keep: int) -> Iterator[Piece]:
        seen: set[int] = set()
        for root in members(keep & self.on):
            if root not in seen:
                came = self.spread([root], lambda edge, v: True)
                seen.update(came)
                # Branches with no node to keep integrate to 1.
                children: dict[int, list[int]] = {}
                for v in reversed(came):
                    if v in children or keep >> v & 1:
                        children.setdefault(v, [])
                        if v != root:
                            children.setdefault(came[v], []).append(v)
                # Listed first, so that too many are refused before any density is written.
                for face, weight in list(self._faces(children, came)):
                    if nodes := self._pruned(face, keep):
                        yield self._piece(nodes, weight)

    def _faces(
        self, children: dict[int, list[int]], came: dict[int, int]
    ) -> Iterator[tuple[list[int], Expr]]:
        """The connected sets of a rooted tree, with the product of p inside and 1 − p on the border."""
        pending = [([v], children[v], ONE if came[v] == v else 1 - self.near[v][came[v]].p) for v in children]
        count = 0
        while pending:
            face, border, weight = pending.pop()
            if self.region.shows(weight, ZERO_SIGN):
                continue
            if border:
                v, *rest = border
                p = self.near[v][came[v]].p
                pending += [(face, rest, weight * (1 - p)), ([*face, v], rest + children[v], weight * p)]
            elif (count := count + 1) > MOST_FACES:
                raise self.too_many_faces()
            else:
                yield face, weight

    def _pruned(self, face: list[int], keep: int) -> list[int]:
        """Without the hidden nodes that lie between no two kept ones."""
        nodes, leaves = set(face), face.copy()
        for v in leaves:
            inside = nodes.intersection(self.near[v])
            if v in nodes and not keep >> v & 1 and len(inside) < 2:
                nodes.remove(v)
                leaves += inside
        return sorted(nodes)

    def _piece(self, nodes: list[int], weight: Expr) -> Piece:
        source, inside, factors = self.source, set(nodes), [weight]
        divisor = self.divisor(self.margin)
        for u in nodes:
            edges = [edge for v, edge in self.near[u].items() if v in inside]
            factors += [edge.kappa(source) for edge in edges if edge.u == u]
            factors.append(
                substitute(divisor ** (1 - len(edges)) if edges else self.margin, {T: source.size(u)})
            )
        return source.density(nodes, mul(*factors))


def read(source: Source) -> list[Part]:
    return [Forest(source)]
