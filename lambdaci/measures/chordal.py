"""Decomposable graphs: cliques in an order with the running intersection property (Section 6.2)."""

from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from lambdaci.measures.graphs import Graph
from lambdaci.measures.variables import members


class Clique(NamedTuple):
    nodes: int
    separator: int
    """What it shares with the earlier cliques."""
    parent: int | None
    """The position of an earlier clique that contains the separator, unless that is empty."""


def undirected(nodes: int, pairs: Iterable[tuple[int, int]]) -> Graph:
    return Graph(nodes, frozenset((min(pair), max(pair)) for pair in pairs), False)


def union_of_cliques(nodes: int, cliques: Iterable[int]) -> Graph:
    return undirected(nodes, (pair for clique in cliques for pair in combinations(members(clique), 2)))


def junction_tree(graph: Graph, first: int = 0) -> list[Clique] | None:
    """By maximum cardinality search; None if the graph is not decomposable. Ties go to `first`."""
    near, count = graph.parents, dict.fromkeys(members(graph.nodes), 0)
    waiting, seen = [graph.nodes], 0
    latest: dict[int, int] = {}
    home: dict[int, int] = {}
    cliques: list[Clique] = []
    while count:
        while not waiting[-1]:
            waiting.pop()
        v = next(members(waiting[-1] & first or waiting[-1]))
        waiting[count.pop(v)] ^= 1 << v
        earlier, parent = near[v] & seen, home[latest[v]] if v in latest else None
        if parent is not None and earlier & ~cliques[parent].nodes:
            return None
        if cliques and earlier == cliques[-1].nodes:
            cliques[-1] = cliques[-1]._replace(nodes=earlier | 1 << v)
        else:
            cliques.append(Clique(earlier | 1 << v, earlier, parent))
        home[v], seen = len(cliques) - 1, seen | 1 << v
        waiting.append(0)
        for u in members(near[v] & ~seen):
            waiting[count[u]] ^= 1 << u
            count[u], latest[u] = count[u] + 1, v
            waiting[count[u]] |= 1 << u
    return cliques
