"""Graphs in CSV files: edge lists, and square matrices with one row for each tail."""

import re
from decimal import Decimal
from itertools import islice
from typing import NamedTuple
from unicodedata import category, normalize

from lambdaci.csv_cells import is_missing, is_number
from lambdaci.errors import BadInput, located, quoted
from lambdaci.maxlinear.edge_columns import columns_of, role
from lambdaci.spreadsheets import Sheet, square

_WHOLE = re.compile(r"\+?[0-9]+(\.0*)?|[0-9](\.[0-9]+)?[eE]\+[0-9]{1,3}")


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
    roles = set(map(role, sheet.first.cells))
    if roles >= {"from", "to"} and not any(map(is_number, names)) and not beside >= set(names[1:]):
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
    raise faults[0] if (sheet.width > 3 or not names[0]) and "weight" not in roles else faults[1]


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
    weighted = not any(map(is_number, first)) and any(
        # Where a node would stand, a name such as `value` may be one.
        role(name) == "weight"
        and (i >= 2 or "weight" in name.lower() or all(is_number(cells[i]) for cells in rest))
        for i, name in enumerate(first)
    )
    header = weighted or (apart and all(map(is_number, nodes)))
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
        if edge.tail == edge.head or any(map(_is_decimal, edge[:2])):
            raise BadInput(f"{edge.place}: expected two different nodes, found {edge.tail} and {edge.head}")
    return listing


def _is_decimal(node: str) -> bool:
    return is_number(node) and not node.isdigit()


def _edge_list(sheet: Sheet) -> Listing:
    header = sheet.header or [""] * sheet.width
    names, rows = [name.lower() for name in header], []
    for row in sheet.rows():
        cells = [cell.strip().lower() for cell in row.cells]
        # Files that were joined repeat their header.
        if cells != names and (any(cells[1:]) or not cells[0].startswith("#")):
            if sorted(cells) == sorted(names) or (
                not any(map(is_number, cells)) and set(map(role, cells)) >= {"from", "to", "weight"}
            ):
                raise BadInput(f"line {row.line}: this is a second header, and it differs from the first")
            rows.append(row)
    with located(f"line {sheet.first.line}"):
        tail, head, weights = columns_of(header, sheet.labelled, rows)
    heads, shifted = {row.cells[head].strip() for row in rows}, sheet.header and sheet.is_shifted()
    edges: dict[tuple[str, str], Edge] = {}
    for line, cells in rows:
        with located(f"line {line}"):
            weight = "1" if weights is None else sheet.plain(cells[weights])
            edge = Edge(cells[tail].strip(), cells[head].strip(), weight, f"line {line}")
            if (first := cells[0].strip()).startswith("#") and first not in heads and edge.head[:1] != "#":
                raise BadInput(
                    f"{quoted(first)} could start a comment or be a name; remove the line or the #"
                )
            if "" in edge or is_missing(weight):
                raise BadInput("a node or the weight is missing")
            if shifted and _is_decimal(edge.head) and not _is_decimal(edge.tail):
                raise BadInput(f"there are {len(cells)} cells, but the header names {len(cells) - 1} columns")
            if "type" in names and cells[names.index("type")].strip().lower() == "undirected":
                raise BadInput("the edge is undirected, and the graph must be directed")
            if earlier := edges.get((edge.tail, edge.head)):
                raise BadInput(f"the edge {quoted(f'{edge.tail} -> {edge.head}')} is also on {earlier.place}")
            edges[edge.tail, edge.head] = edge
    if not edges:
        raise BadInput("there are no edges")
    return Listing(_nodes(list(edges.values())), list(edges.values()))


def _nodes(edges: list[Edge]) -> list[str]:
    places: dict[str, str] = {}
    for edge in edges:
        for node in edge[:2]:
            places.setdefault(node, edge.place)
    spellings: dict[object, str] = {}
    for node, place in places.items():
        if (other := spellings.setdefault(_look(node), node)) != node:
            raise BadInput(
                f"{place}: {quoted(node)} and {quoted(other)} on {places[other]} look like one node, "
                "spelled in two ways"
            )
    if all(node.isascii() and node.isdigit() for node in places):
        return sorted(places, key=lambda node: (len(node), node))
    return list(places)


def _look(node: str) -> str | Decimal:
    """The same for two names that a reader would take for one."""
    key = "".join(x for x in normalize("NFKC", node) if category(x) != "Cf")
    key = " ".join(key.split()).rstrip(".")
    if _WHOLE.fullmatch(number := key.replace(",", ".")):
        return Decimal(number)
    return key.casefold() if len(key) > 2 else key
