"""Estimating a max-linear model from data, by minimum ratios (Buck and Klüppelberg)."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lambdaci import files
from lambdaci.algebra.tropical import parents_first
from lambdaci.api.writing import problem_text
from lambdaci.errors import BadInput, located, quoted, unknown_name
from lambdaci.maxlinear import estimation, samples, showing
from lambdaci.maxlinear.edge_lists import read_graph
from lambdaci.maxlinear.matrices import Matrix
from lambdaci.maxlinear.weights import nonnegative

if TYPE_CHECKING:
    from lambdaci.api.problems import Problem

_ARROW = re.compile(r"\s*(->|<-|→|←)\s*")


@dataclass(frozen=True, repr=False)
class Estimate:
    """The matrices have the names of the columns as labels; entry (u, v) is from u to v."""

    size: int
    """The number of observations."""
    ratios: Matrix
    """Entry (u, v) is the least U_v/U_u in the sample."""
    order: tuple[str, ...]
    r_max: float
    """The share of the off-diagonal sum of `ratios` that agrees with the order."""
    coefficients: Matrix
    """The estimate of the Kleene star B, after the threshold δ₁."""
    edges: dict[tuple[str, str], Fraction]
    """The graph after the threshold δ₂, with its weights."""
    alpha: Fraction
    method: str

    @property
    def tables(self) -> dict[str, Any]:
        """The estimated model, as the tables of a problem file."""
        columns = [str(column) for column in self.ratios.rows]
        plain = [str(i + 1) for i in range(len(columns))]
        counted = columns in (plain, [f"y{i}" for i in plain])
        names = dict(
            zip(columns, map(int, plain) if counted else showing.variable_names(columns), strict=True)
        )
        edges = [[names[u], names[v], showing.exact(weight)] for (u, v), weight in self.edges.items()]
        renamed = [f"{names[c]} is the column {c!r}" for c in columns if not counted and names[c] != c]
        return {
            "title": f"Max-linear model estimated from {self.size:,} observations",
            "notes": "; ".join([self.method, *renamed]),
            "variables": len(columns) if counted else list(names.values()),
            "measure": [{"kind": "max-linear", "alpha": showing.exact(self.alpha), "edges": edges}],
        }

    def problem(self) -> "Problem":
        from lambdaci.api.problems import Problem

        return Problem(self.tables)

    def problem_text(self) -> str:
        return problem_text(self.tables)

    def report(self, digits: int = 3) -> str:
        edges = [[f"{u} -> {v}", showing.rounded(weight, digits)] for (u, v), weight in self.edges.items()]
        return "\n\n".join(
            [
                f"{self.size:,} observations of {len(self.order)} variables; {self.method}",
                f"Minimum ratios (the least column/row):\n{showing.table(self.ratios.cells(digits))}",
                f"Order: {', '.join(self.order)}\nR_max: {self.r_max:.3f}",
                f"Edges ({len(edges)}):\n{showing.table(edges)}".rstrip(),
            ]
        )

    def __repr__(self) -> str:
        return self.report()


def estimate(
    data: Any,
    *,
    dag: Any = None,
    order: Sequence[str | int] | None = None,
    delta1: Any = 0,
    delta2: Any = 0,
    ranks: bool = False,
    alpha: Any = 1,
    columns: Sequence[str | int] | None = None,
    exclude: Sequence[str | int] = (),
    header: bool | None = None,
) -> Estimate:
    """Estimate from a CSV file, a data frame, a mapping of names to columns, or an array.

    `dag` is a networkx graph, pairs of names, text such as "a->b, b->c", or the path of an edge list. Names
    may be a list or text such as "a,b". With `ranks`, each column is first moved to a Fréchet margin with
    index `alpha`.
    """
    first, second = nonnegative("delta1", delta1), nonnegative("delta2", delta2)
    index = nonnegative("alpha", alpha, zero=False)
    if dag is not None and order is not None:
        raise BadInput("give a DAG or an order, not both")
    if isinstance(order, set | frozenset):
        raise BadInput("order: a set has no order; give a list")
    if ranks not in (True, False) or header not in (True, False, None):
        raise BadInput("`ranks` and `header` must be True or False")
    wanted, unwanted = None if columns is None else _names(columns), _names(exclude)
    if isinstance(data, str | PathLike):
        with located(data):
            text = files.read_text(Path(data), samples.MOST_CHARACTERS)
            sample = samples.read_sample(text, wanted, unwanted, header, positive=not ranks)
    else:
        sample = samples.sample_of(data, wanted, unwanted, positive=not ranks)
    names = list(sample)
    known, sequence = None, None
    if dag is not None:
        with located(dag_file(dag) or "dag"):
            known = {(_position(u, names), _position(v, names)) for u, v in _pairs(dag, names)}
            sequence = parents_first(
                [sorted(u for u, w in known if w == v) for v in range(len(names))], names
            )
    if order is not None:
        with located("order"):
            sequence = _permutation(_names(order), names)
    margins = [samples.to_frechet(column, index) if ranks else column for column in sample.values()]
    ratios = samples.minimum_ratios(margins)
    method = [
        "known DAG" if dag is not None else "known order" if order is not None else "order estimated",
        *[f"ranks moved to Fréchet({showing.exact(index)}) margins"] * bool(ranks),
        f"delta1 = {showing.exact(first)}, delta2 = {showing.exact(second)}",
    ]
    sequence = sequence or estimation.greedy_order(ratios)
    star, edges = estimation.coefficients(ratios, sequence, known, first, second)
    return Estimate(
        size=len(margins[0].approximate),
        ratios=_matrix(names, ratios),
        order=tuple(names[i] for i in sequence),
        r_max=estimation.agreement(ratios, sequence),
        coefficients=_matrix(names, star),
        edges={(names[i], names[j]): star[i][j] for i, j in edges},
        alpha=index,
        method="; ".join(method),
    )


def _names(given: Any) -> list[str]:
    if isinstance(given, str):
        return [name.strip() for name in given.split(",") if name.strip()]
    if isinstance(given, Iterable):
        return list(map(str, given))
    return [] if given is None else [str(given)]


def dag_file(dag: Any) -> Path | None:
    """The file that `dag` names, if it names one."""
    is_path = isinstance(dag, PathLike) or (isinstance(dag, str) and dag and not _ARROW.search(dag))
    return Path(dag) if is_path else None


def _typed_pairs(text: str, names: list[str]) -> Iterator[tuple[str, str]]:
    for item in _names(text):
        parts = _ARROW.split(item)
        if "" in parts or "<->" in item or (len(parts) == 1 and item not in names):
            raise BadInput(f"expected an edge such as a->b, found {quoted(item)}")
        for left, arrow, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            yield (left, right) if arrow in ("->", "→") else (right, left)


def _pairs(dag: Any, names: list[str]) -> Iterable[tuple[Any, Any]]:
    if path := dag_file(dag):
        return [(edge.tail, edge.head) for edge in read_graph(files.read_text(path)).edges]
    if isinstance(dag, str):
        if not _names(dag):
            raise BadInput("expected edges such as a->b, or the path of a file")
        return _typed_pairs(dag, names)
    if isinstance(dag, Matrix):
        return [(u, v) for (u, v), _ in dag.items() if u != v]
    if hasattr(dag, "is_directed") and not dag.is_directed():
        raise BadInput("the graph must be directed")
    edges, pairs = getattr(dag, "edges", dag), []
    for edge in edges if isinstance(edges, Iterable) else [edges]:
        ends = (
            list(edge) if isinstance(edge, Iterable) and not isinstance(edge, str | set | frozenset) else []
        )
        if len(ends) < 2:
            raise BadInput(f"expected a pair (from, to), found {quoted(edge)}")
        pairs.append((ends[0], ends[1]))
    return pairs


def _position(node: object, names: list[str]) -> int:
    """Node 12 may be the column X12 or V12, as R names it, or y12, as `simulate` does."""
    if str(node) in names:
        return names.index(str(node))
    found = [names.index(name) for letter in "XVy" if (name := f"{letter}{node}") in names]
    if len(found) != 1 or not str(node).isdigit():
        raise BadInput(unknown_name("column", node, names))
    return found[0]


def _permutation(order: Sequence[object], names: list[str]) -> list[int]:
    sequence = [_position(node, names) for node in order]
    for i, name in enumerate(names):
        if sequence.count(i) != 1:
            raise BadInput(
                f"each column must be named once, but {quoted(name)} is named {sequence.count(i)} times"
            )
    return sequence


def _matrix(names: list[str], table: estimation.Table) -> Matrix:
    rows = zip(names, table, strict=True)
    return Matrix(names, names, {u: {v: w for v, w in zip(names, row, strict=True) if w} for u, row in rows})
