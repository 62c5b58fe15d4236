"""Max-times matrices from what users have: graphs, arrays, CSV files and problem files."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from lambdaci import files
from lambdaci.errors import BadInput, located, quoted
from lambdaci.maxlinear.edge_lists import read_graph
from lambdaci.maxlinear.matrices import Matrix
from lambdaci.maxlinear.showing import labels_of
from lambdaci.maxlinear.star import Star
from lambdaci.maxlinear.weights import Weight, decimal_of, heaviest, number

Arc = tuple[Hashable, Hashable, Any]


def kleene_star(source: Any, labels: Sequence[Hashable] | None = None, *, weight: str = "weight") -> Star:
    """`star[u, v]` is the weight of the heaviest path from u to v, exactly. `source`: see `tropical_matrix`.

    >>> kleene_star({("a", "b"): 0.7, ("b", "c"): 0.1})["a", "c"]
    Fraction(7, 100)
    """
    matrix = tropical_matrix(source, labels, weight=weight)
    with located(source if isinstance(source, str | PathLike) else ""):
        return Star(matrix)


def tropical_matrix(
    source: Any,
    labels: Sequence[Hashable] | None = None,
    columns: Sequence[Hashable] | None = None,
    *,
    weight: str = "weight",
) -> Matrix:
    """The matrix whose entry (u, v) is the weight of the edge from u to v.

    `source` is a networkx DiGraph; a mapping from pairs to weights; rows (lists, an array, a data frame, a
    SciPy or SymPy matrix), labelled 0, 1, … or by `labels` and `columns`; or the path of a CSV or problem
    file. A weight is a number or a formula, whose names stand for positive numbers.
    """
    if isinstance(source, Matrix):
        return source
    if isinstance(source, str | PathLike):
        return _from_file(Path(source))
    if hasattr(source, "is_directed"):
        return _build(source, source, _graph_arcs(source, weight))
    if isinstance(source, Mapping):
        if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in source):
            raise BadInput("the keys of the mapping must be pairs (from, to)")
        nodes = dict.fromkeys([*(labels or ()), *(node for pair in source for node in pair)])
        return _build(nodes, nodes, ((u, v, w) for (u, v), w in source.items()))
    return _from_rows(source, labels, columns)


def _graph_arcs(graph: Any, attribute: str) -> list[Arc]:
    if not graph.is_directed():
        raise BadInput("the graph must be directed")
    if graph.is_multigraph():
        arcs = list(graph.edges(data=attribute))
    else:
        arcs = [(u, v, data.get(attribute)) for u, row in graph.adjacency() for v, data in row.items()]
    if not any(data for _, _, data in graph.edges(data=True)):
        return [(u, v, 1) for u, v, _ in arcs]
    for u, v, value in arcs:
        if value is None:
            raise BadInput(f"the edge {u} -> {v} has no attribute '{attribute}'")
    return arcs


def _from_rows(source: Any, labels: Sequence[Hashable] | None, columns: Sequence[Hashable] | None) -> Matrix:
    if hasattr(source, "columns"):
        if labels is None:
            labels, columns = list(source.index), list(source.columns)
        source = source.to_numpy()
    arcs: Iterable[tuple[int, int, Any]]
    if hasattr(source, "tocsr"):
        sparse = source.tocsr().tocoo()
        (height, width), arcs = sparse.shape, zip(sparse.row, sparse.col, sparse.data, strict=True)
    else:
        # An array of single precision prints its own shortest decimals only as long as it is an array.
        listed = hasattr(source, "tolist") and getattr(source, "itemsize", 8) >= 8
        rows = source.tolist() if listed else source
        if not hasattr(rows, "__len__") or not all(
            hasattr(r, "__len__") and not isinstance(r, str) for r in rows
        ):
            raise BadInput("expected a directed graph, the rows of a matrix, or the path of a file")
        height, width = len(rows), max(map(len, rows), default=0)
        if any(len(row) != width for row in rows):
            raise BadInput("the rows of the matrix must have one length")
        arcs = ((i, j, value) for i, row in enumerate(rows) for j, value in enumerate(row) if value != 0)
    side = list(range(height) if labels is None else labels)
    top = list(columns) if columns is not None else side if width == height else list(range(width))
    if (len(set(side)), len(set(top)), len(side), len(top)) != (height, width) * 2:
        raise BadInput(f"the matrix is {height} × {width}, and needs that many distinct labels")
    return _build(side, top, ((side[i], top[j], value) for i, j, value in arcs))


def _from_file(path: Path) -> Matrix:
    if path.suffix.lower() == ".toml":
        from lambdaci.api.maxlinear import RecursiveModel

        return RecursiveModel(path).weights
    with located(path):
        names, edges = read_graph(files.read_text(path))
        label = dict(zip(names, labels_of(names), strict=True))
        arcs = [(label[edge.tail], label[edge.head], edge.weight) for edge in edges]
        return _build(label.values(), label.values(), arcs, [edge.place for edge in edges])


def _build(
    rows: Iterable[Hashable], columns: Iterable[Hashable], arcs: Iterable[Arc], places: Sequence[str] = ()
) -> Matrix:
    entries: dict[Hashable, dict[Hashable, Any]] = {u: {} for u in rows}
    for i, (u, v, value) in enumerate(arcs):
        row = entries[u]
        if isinstance(value, float) and 1e-300 < value < 1e300 and v not in row:
            row[v] = float(value)
            continue
        try:
            weight = read_weight(value)
        except BadInput as error:
            raise BadInput(f"{places[i] if places else f'the edge {u} -> {v}'}: {error}") from None
        if weight:
            row[v] = (
                heaviest([decimal_of(row[v]) if type(row[v]) is float else row[v], weight])
                if v in row
                else weight
            )
    return Matrix(entries, columns, entries)


def read_weight(value: Any) -> Weight:
    if (exact := number(value)) is None:
        from lambdaci.maxlinear.maxima import read_formula

        return read_formula(str(value))
    if exact.numerator < 0:
        raise BadInput(f"the weight {quoted(value)} is negative")
    return exact
