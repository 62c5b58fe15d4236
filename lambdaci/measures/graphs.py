"""Graphs on the variables, and separation in them (Definitions 6.1 and 7.1)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from lambdaci.errors import BadInput
from lambdaci.measures.variables import Variables, members


def reach(start: int, step: Sequence[int], within: int) -> int:
    """All that can be reached from `start` inside `within`, where `step[v]` is next to v."""
    seen = frontier = start
    while frontier:
        frontier = adjacent(frontier, step) & within & ~seen
        seen |= frontier
    return seen


def adjacent(nodes: int, step: Sequence[int]) -> int:
    found = 0
    for v in members(nodes):
        found |= step[v]
    return found


def components(within: int, step: Sequence[int]) -> Iterator[int]:
    while within:
        component = reach(within & -within, step, within)
        yield component
        within &= ~component


@dataclass(frozen=True)
class Graph:
    """An undirected graph, whose edges have the lower index first, or a DAG."""

    nodes: int
    edges: frozenset[tuple[int, int]]
    directed: bool

    @cached_property
    def parents(self) -> list[int]:
        """The neighbours, if the graph is undirected."""
        parents = [0] * self.nodes.bit_length()
        for u, v in self.edges:
            parents[v] |= 1 << u
            if not self.directed:
                parents[u] |= 1 << v
        return parents

    def order(self, variables: Variables) -> list[int]:
        """The nodes of a DAG, parents first."""
        try:
            sorter = TopologicalSorter({v: list(members(self.parents[v])) for v in members(self.nodes)})
            return list(sorter.static_order())
        except CycleError as error:
            cycle = " -> ".join(variables.names[v] for v in error.args[1])
            raise BadInput(f"the graph has a cycle: {cycle}") from None

    @cached_property
    def children(self) -> list[int]:
        """The neighbours, if the graph is undirected."""
        children = [0] * len(self.parents)
        for v, parents in enumerate(self.parents):
            for u in members(parents):
                children[u] |= 1 << v
        return children

    def induced(self, nodes: int) -> "Graph":
        edges = frozenset((u, v) for u, v in self.edges if nodes >> u & nodes >> v & 1)
        return Graph(nodes, edges, self.directed)

    def moral(self, within: int) -> list[int]:
        """The neighbours in the moral graph of the ancestral set of `within`; a node may be its own."""
        if not self.directed:
            return self.parents
        moral = [0] * len(self.parents)
        for v in members(reach(within, self.parents, self.nodes)):
            family = self.parents[v] | 1 << v
            for u in members(family):
                moral[u] |= family
        return moral

    def separates(self, a: int, b: int, c: int) -> bool:
        """In a DAG, separation is read in the moral graph of the ancestral set."""
        return not reach(a, self.moral(a | b | c), ~c) & b

    def sources(self, needs: Iterable[int], off: int) -> int:
        """The nodes with a directed path to each of the sets `needs` that avoids `off`."""
        found = self.nodes & ~off
        for need in needs:
            found &= reach(need & ~off, self.parents, ~off)
        return found

    def full_components(self) -> Iterator[tuple[int, int]]:
        """Each (K, S) where S is a minimal separator and K a component beside it that touches all of S.

        The enumeration is that of Berry, Bordat and Cogis (2000).
        """
        near = self.parents
        pending = [near[v] | 1 << v for v in members(self.nodes)]
        separators: set[int] = set()
        while pending:
            for component in components(self.nodes & ~pending.pop(), near):
                separator = adjacent(component, near) & ~component
                if separator not in separators:
                    separators.add(separator)
                    pending += [separator | near[v] for v in members(separator)]
                    for side in components(self.nodes & ~separator, near):
                        if adjacent(side, near) & ~side == separator:
                            yield side, separator
