"""What a bare undirected graph says: cliques, separators, the factorisation (23), and allowed faces."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from lambdaci.errors import BadInput, Undecided, located
from lambdaci.kernel.problem import Problem
from lambdaci.measures.chordal import junction_tree
from lambdaci.measures.faces import count_connected_sets
from lambdaci.measures.facts import parse_graph
from lambdaci.measures.graphs import Graph, components
from lambdaci.measures.variables import Variables, members

Nodes = tuple[str, ...]
MOST_FACES = 1_000_000
MOST_LISTED = 64
MOST_NODES = 2000
FIRST_COLUMN = ("from", "source", "v1", "node1")


def braces(nodes: Iterable[str]) -> str:
    return f"{{{','.join(nodes)}}}"


def listing(items: Sequence[str], most: int = MOST_LISTED) -> str:
    more = f", … and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more or "none"


def _densities(sets: Iterable[Nodes]) -> list[str]:
    return [
        f"λ̄_{braces(nodes)}" + f"^{count}" * (count > 1) for nodes, count in Counter(sets).items() if nodes
    ]


@dataclass(frozen=True)
class Decomposition:
    nodes: Nodes
    edges: tuple[tuple[str, str], ...]
    cliques: tuple[Nodes, ...] | None
    """In an order with the running intersection property; None if the graph is not decomposable."""
    separators: tuple[Nodes, ...]
    """The multiset: what each clique after the first shares with those before it."""
    excluded: tuple[tuple[Nodes, tuple[Nodes, ...]], ...]
    """Z(G): for each separator S the groups that it separates; y_S = 0 while two groups are not."""

    @property
    def factorisation(self) -> str | None:
        """Equation (23)."""
        if self.cliques is None:
            return None
        return f"{' · '.join(['λ̄', *_densities(self.separators)])} = {' · '.join(_densities(self.cliques))}"

    def decomposition(self) -> list[str]:
        if self.cliques is None:
            return ["The graph is not decomposable, so Theorem 6.4 does not apply."]
        lines = [
            f"Cliques: {listing(list(map(braces, self.cliques)))}",
            f"Separators: {listing(list(map(braces, self.separators)))}",
            f"Factorisation (Theorem 6.4): {self.factorisation}" + " outside Z(G)" * bool(self.separators),
        ]
        lines += ["Z(G), which has no mass, is the union of:"] * bool(self.excluded)
        lines += [f"Z(G) is written out for at most {MOST_LISTED} nodes."] * (len(self.nodes) > MOST_LISTED)
        for separator, groups in self.excluded:
            sides = [f"y_{braces(group)}" for group in groups]
            both = f"{sides[0]} ≠ 0, {sides[1]} ≠ 0" if len(sides) == 2 else f"two of {listing(sides)} ≠ 0"
            lines.append(f"  y_{braces(separator)} = 0, {both}" if separator else f"  {both}")
        return lines

    def as_json(self) -> dict[str, Any]:
        excluded = [{"separator": separator, "groups": groups} for separator, groups in self.excluded]
        return vars(self) | {"excluded": excluded, "factorisation": self.factorisation}


@dataclass(frozen=True)
class GraphSummary(Decomposition):
    allowed: int | None
    """The number of connected sets of nodes (Corollary 8.12); None if it could not be counted."""
    faces: tuple[Nodes, ...]
    """Those sets, or some of them."""
    largest: int

    def __str__(self) -> str:
        count = "too many to count" if self.allowed is None else _large(self.allowed)
        lines = [f"Nodes: {len(self.nodes):,}", f"Edges: {len(self.edges):,}", *self.decomposition()]
        lines.append(
            f"Allowed faces (Corollary 8.12): {count} of {_large(2 ** len(self.nodes) - 1)}; "
            f"the largest has size {self.largest:,}"
        )
        if self.faces:
            lines.append(
                "  " + ", ".join([*map(braces, self.faces), *["…"] * (len(self.faces) != self.allowed)])
            )
        return "\n".join(lines)


def _large(count: int) -> str:
    from decimal import Decimal

    return f"{count:,}" if count < 10**24 else f"about {Decimal(count):.3e}"


def _named(variables: Variables, subset: int) -> Nodes:
    return tuple(variables.names[v] for v in members(subset))


def decompose(graph: Graph, variables: Variables) -> Decomposition:
    named, cliques = partial(_named, variables), junction_tree(graph)
    separators = [clique.separator for clique in (cliques or [])[1:]]
    # Z(G) takes the square of the number of nodes to write out.
    listed = dict.fromkeys(separators) if graph.nodes.bit_count() <= MOST_LISTED else {}
    return Decomposition(
        named(graph.nodes),
        tuple((variables.names[u], variables.names[v]) for u, v in sorted(graph.edges)),
        None if cliques is None else tuple(named(clique.nodes) for clique in cliques),
        tuple(map(named, separators)),
        tuple((named(s), tuple(map(named, components(graph.nodes & ~s, graph.parents)))) for s in listed),
    )


def summarise(graph: Graph, variables: Variables, most: int) -> GraphSummary:
    try:
        allowed = count_connected_sets(graph)
    except Undecided:
        allowed = None
    faces = sorted(
        islice(connected_sets(graph), min(most, MOST_FACES)),
        key=lambda face: (face.bit_count(), [*members(face)]),
    )
    return GraphSummary(
        **vars(decompose(graph, variables)),
        allowed=allowed,
        faces=tuple(_named(variables, face) for face in faces),
        largest=max(part.bit_count() for part in components(graph.nodes, graph.parents)),
    )


def graph(edges: Any, nodes: int | Sequence[Any] | None = None, most: int = MOST_LISTED) -> GraphSummary:
    """`edges` is text such as "1-2-3, 2-4", pairs of nodes, or an undirected networkx graph.

    `nodes` is a number or a list of names, for nodes without edges. At most `most` faces are listed.
    """
    if hasattr(edges, "is_directed"):
        if edges.is_directed():
            raise BadInput("the graph must be undirected")
        nodes, edges = nodes or list(edges.nodes), edges.edges()
    text = edges if isinstance(edges, str) else ", ".join(f"{u}-{v}" for u, v in edges)
    if nodes is None:
        nodes = list(dict.fromkeys(re.findall(r"\w+", text)))
        if all(name.isdecimal() for name in nodes):
            nodes.sort(key=lambda name: (len(name), name))
    declared = nodes if isinstance(nodes, int) else [str(name) for name in nodes]
    if (declared if isinstance(declared, int) else len(declared)) > MOST_NODES:
        raise BadInput(f"a graph may have at most {MOST_NODES:,} nodes")
    variables = Problem({"variables": declared, "given": []}).variables
    found = parse_graph(text, variables)
    if found.directed:
        raise BadInput("the graph must be undirected; write its edges as 1-2")
    return summarise(found, variables, most)


def read_edges(path: Path) -> list[tuple[str, str]]:
    """The first two columns of a CSV file."""
    from lambdaci.spreadsheets import read_sheet

    with located(path):
        sheet, edges = read_sheet(path), []
        for line, cells in sheet.rows():
            ends = [cell.strip() for cell in cells[sheet.labelled :][:2]]
            if len(ends) < 2 or not all(re.fullmatch(r"\w+", end) for end in ends):
                raise BadInput(f"line {line}: expected two nodes, named by letters, digits and _")
            edges.append((ends[0], ends[1]))
        nodes, top = {node for edge in edges for node in edge}, (sheet.header or [])[sheet.labelled :][:2]
        if len(top) == 2 and not nodes.isdisjoint(top):
            edges.insert(0, (top[0], top[1]))
        elif top and top[0].lower() not in FIRST_COLUMN and not all(map(str.isdecimal, nodes)):
            raise BadInput(
                f"line {sheet.first.line} could be an edge or a header; write `from,to` above the edges"
            )
    return edges


def connected_sets(graph: Graph) -> Iterator[int]:
    """Lazily, by their lowest node."""
    near = graph.parents
    for v in members(graph.nodes):
        pending = [(1 << v, near[v], (2 << v) - 1)]
        while pending:
            face, border, decided = pending.pop()
            if open_ := border & ~decided:
                u = next(members(open_))
                pending += [
                    (face | 1 << u, border | near[u], decided | 1 << u),
                    (face, border, decided | 1 << u),
                ]
            else:
                yield face
