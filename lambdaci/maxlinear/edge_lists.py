"""Graphs in CSV files: edge lists, and square matrices with one row for each tail."""

import re
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from lambdaci.errors import BadInput, located, quoted
from lambdaci.spreadsheets import Sheet, is_missing, is_number, square

TAILS = ("from", "source", "src", "parent", "tail", "origin", "upstream")
HEADS = ("to", "target", "dst", "dest", "child", "head", "destination", "downstream")
WEIGHTS = ("weight", "weights", "value", "coefficient")


class Edge(NamedTuple):
    tail: str
    head: str
    weight: str
    place: str


class Listing(NamedTuple):
    nodes: list[str]
    edges: list[Edge]


def read_graph(text: str) -> Listing:
    sheet = Sheet(text, header=False)
    names = [cell.removeprefix("#").strip().lower() for cell in sheet.first.cells]
    # The nodes of a matrix may have such names too, but then they also stand beside it.
    beside = {row.cells[0].strip().lower() for row in islice(sheet.rows(), 1, sheet.width + 1)}
    if set(names) & set(TAILS) and set(names) & set(HEADS) and not beside >= set(names[1:]):
        return _edge_list(Sheet(text, header=True))
    readings, faults = [], []
    for read in (_matrix, _unnamed_edge_list):
        try:
            readings.append(read(text))
        except BadInput as error:
            faults.append(error)
    if len(readings) == 2:
        loops = [edge.weight for edge in readings[0].edges if edge.tail == edge.head]
        if all(re.fullmatch(r"[01](\.0*)?", weight) for weight in loops):
            raise BadInput(
                "this could be an edge list or a matrix; put the header `from,to,weight` above an edge list, "
                "or names above and beside a matrix"
            )
    if readings:
        return readings[-1]
    raise faults[0] if sheet.width > 3 or not names[0] else faults[1]


def _matrix(text: str) -> Listing:
    labels, entries = square(text)
    if labels and not all(is_number(row[i]) for i, row in enumerate(entries)):
        raise BadInput("expected a square matrix, with names in the first column and numbers on the diagonal")
    nodes = labels or [str(i + 1) for i in range(len(entries))]
    edges = [
        Edge(u, v, weight, f"row {u}, column {v}")
        for u, row in zip(nodes, entries, strict=True)
        for v, weight in zip(nodes, row, strict=True)
        if not re.fullmatch(r"0(\.0*)?(e\+00)?", weight)
    ]
    return Listing(nodes, edges)


def _unnamed_edge_list(text: str) -> Listing:
    """The first row is a header only if it cannot be an edge."""
    sheet = Sheet(text, header=False)
    first, *rest = (row.cells for row in sheet.rows())
    nodes = {cell.strip() for cells in rest for cell in cells[:2]}
    apart = bool(rest) and not any(is_number(cell) or cell.strip() in nodes for cell in first)
    header = first[-1].strip().lower() in WEIGHTS or (apart and all(map(is_number, nodes)))
    if apart and not header:
        if not all(is_number(cells[-1]) for cells in rest):
            raise BadInput(
                f"line {sheet.first.line} could be an edge or a header; write `from,to,weight` above"
            )
        header = True
    sheet = Sheet(text, header)
    if sheet.width - sheet.labelled not in (2, 3):
        raise BadInput("an edge list has the columns from, to and weight")
    listing = _edge_list(sheet)
    for edge in listing.edges:
        if edge.tail == edge.head or any(is_number(node) and not node.isdigit() for node in edge[:2]):
            raise BadInput(f"{edge.place}: expected two different nodes, found {edge.tail} and {edge.head}")
    return listing


def _edge_list(sheet: Sheet) -> Listing:
    names = [name.lower() for name in sheet.header or [""] * sheet.width]
    columns = range(sheet.labelled, sheet.width)

    def named(words: tuple[str, ...]) -> list[int]:
        return [i for i in columns if names[i] in words]

    tail, head = (named(TAILS)[0], named(HEADS)[0]) if named(TAILS) and named(HEADS) else columns[:2]
    weights = named(WEIGHTS) or [i for i in columns if i not in (tail, head)]
    if len(weights) > 1:
        raise BadInput(f"line {sheet.first.line}: name the column of the weights `weight`")
    edges: dict[tuple[str, str], Edge] = {}
    for line, cells in sheet.rows():
        with located(f"line {line}"):
            weight = sheet.plain(cells[weights[0]]) if weights else "1"
            edge = Edge(cells[tail].strip(), cells[head].strip(), weight, f"line {line}")
            if "" in edge or is_missing(weight):
                raise BadInput("a node or the weight is missing")
            if earlier := edges.get((edge.tail, edge.head)):
                raise BadInput(f"the edge {quoted(f'{edge.tail} -> {edge.head}')} is also on {earlier.place}")
            edges[edge.tail, edge.head] = edge
    if not edges:
        raise BadInput("there are no edges")
    nodes = list(dict.fromkeys(node for pair in edges for node in pair))
    spellings: dict[str, str] = {}
    for node in nodes:
        key = normalize("NFKC", node).rstrip(".")
        if (other := spellings.setdefault(key.casefold() if len(key) > 2 else key, node)) != node:
            raise BadInput(f"{quoted(other)} and {quoted(node)} look like one node, spelled in two ways")
    if all(node.isascii() and node.isdigit() for node in nodes):
        nodes.sort(key=lambda node: (len(node), node))
    return Listing(nodes, list(edges.values()))
