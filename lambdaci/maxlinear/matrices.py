"""Labelled matrices over the max-times semiring. Entry (u, v) is from u to v."""

from __future__ import annotations

import gc
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from typing import Any

from lambdaci.errors import BadInput, quoted, unknown_name
from lambdaci.maxlinear import showing, sizes
from lambdaci.maxlinear.weights import (
    ONE,
    ZERO,
    Weight,
    decimal_of,
    heaviest,
    is_symbolic,
    mapping,
    same,
    substitute,
    whole,
)

Label = Hashable
Row = dict[Label, Weight]
Given = Mapping[Label, "Weight | float"]
"""A float stands for its decimal; working that out waits until its row is read."""
MOST_POWER = 10_000


@contextmanager
def no_collection() -> Iterator[None]:
    """The collector would walk every new Fraction several times, and they form no cycles."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            if not gc.get_freeze_count():
                # This makes them old, so that the next collection does not walk them either.
                gc.freeze()
                gc.unfreeze()
            gc.enable()


class Matrix:
    """`matrix[u, v]` is a Fraction, or a maximum of monomials. `@` is ⊙, `|` is ∨, and `**` a ⊙-power."""

    def __init__(self, rows: Iterable[Label], columns: Iterable[Label], given: Mapping[Label, Given]) -> None:
        """`given` has each row, and in it only what is not zero. Use `tropical_matrix` to make one."""
        self.rows, self.columns = tuple(rows), tuple(columns)
        self._given = given
        self._known: dict[Label, Row] = {}
        self._index = {v: j for j, v in enumerate(self.columns)}
        self._lists: dict[Label, list[Weight]] = {}

    def __getitem__(self, pair: tuple[Label, Label]) -> Weight:
        u, v = pair
        try:
            return self._lists[u][self._index[v]]
        except KeyError:
            self._lists[u] = self._listed(u)
        return self._lists[u][self._index[v]]

    def _listed(self, u: Label) -> list[Weight]:
        entries: list[Weight] = [ZERO] * len(self.columns)
        for j, weight in self._placed(u):
            entries[j] = weight
        return entries

    def _placed(self, u: Label) -> Iterator[tuple[int, Weight]]:
        return ((self._index[v], weight) for v, weight in self._row(u).items())

    def _row(self, u: Label) -> Row:
        if u not in self._known:
            self._compute(u)
        return self._known[u]

    def _compute(self, u: Label) -> None:
        self._known[u] = {v: decimal_of(w) if isinstance(w, float) else w for v, w in self._given[u].items()}

    def _all_rows(self) -> Iterator[tuple[Label, Row]]:
        self._expect_all()
        return ((u, self._row(u)) for u in self.rows)

    def _expect_all(self) -> None:
        """Every row is about to be read."""

    def row(self, u: Label) -> Row:
        """The entries that are not zero."""
        return dict(self._row(u))

    def items(self) -> Iterator[tuple[tuple[Label, Label], Weight]]:
        """Each entry that is not zero, with its row and column."""
        return (((u, v), weight) for u, row in self._all_rows() for v, weight in row.items())

    def tolist(self) -> list[list[Weight]]:
        with no_collection():
            self._expect_all()
            return list(map(self._listed, self.rows))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy as np

        try:
            return np.array(self.tolist(), dtype=dtype or float)
        except (TypeError, OverflowError):
            if all(isinstance(weight, Fraction) for _, weight in self.items()):
                raise BadInput("an entry is too large for this type of array; use dtype=object") from None
            raise BadInput(
                "the matrix has symbols; give them values with `at`, or use dtype=object"
            ) from None

    def __iter__(self) -> Iterator[list[Weight]]:
        return iter(self.tolist())

    def __matmul__(self, other: Matrix) -> Matrix:
        if set(self.columns) != set(_matrix(other).rows):
            raise BadInput("the columns of the left matrix must have the labels of the rows of the right one")
        product = {}
        for u in self.rows:
            terms: dict[Label, list[Weight]] = {}
            for k, left in self._row(u).items():
                for v, right in other._row(k).items():
                    terms.setdefault(v, []).append(left * right)
            product[u] = {v: heaviest(weights) for v, weights in terms.items()}
        return Matrix(self.rows, other.columns, product)

    def __or__(self, other: Matrix) -> Matrix:
        if not self._labelled_as(_matrix(other)):
            raise BadInput("the two matrices must have the same labels")
        joined = {}
        for u in self.rows:
            ours, theirs = self._row(u), other._row(u)
            joined[u] = ours | {v: heaviest([w, ours[v]]) if v in ours else w for v, w in theirs.items()}
        return Matrix(self.rows, self.columns, joined)

    def __pow__(self, power: int) -> Matrix:
        power = whole("the power", power, 0, MOST_POWER)
        result = Matrix(self.nodes, self.nodes, {u: {u: ONE} for u in self.nodes})
        for bit in f"{power:b}":
            result = result._times(result)
            result = result._times(self) if bit == "1" else result
        return result

    def _times(self, other: Matrix) -> Matrix:
        """`@`, unless that would not end."""
        columns: dict[Label, list[float]] = {k: [] for k in self.columns}
        for (_, k), weight in self.items():
            columns[k].append(sizes.digits(weight))
        sizes.check_product(
            (columns[k], list(map(sizes.digits, row.values()))) for k, row in other._all_rows()
        )
        product = self @ other
        product.refuse_long("ask for a lower power")
        return product

    @cached_property
    def _symbolic(self) -> bool:
        return any(map(is_symbolic, {type(w) for row in self._given.values() for w in row.values()}))

    @cached_property
    def _size(self) -> float:
        return sum(sizes.size(weight) for _, weight in self.items())

    def refuse_long(self, advice: str, most: int = sizes.MOST_DIGITS) -> None:
        """`most` is a limit on the digits of a matrix without symbols."""
        most = sizes.MOST_DIGITS if self._symbolic else most
        if self._size > most:
            limit = f"{sizes.MOST_SYMBOLS:,} symbols" if self._symbolic else f"{most:,} digits"
            raise BadInput(f"the whole exact matrix is past the limit of {limit}; {advice}")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Matrix):
            return NotImplemented
        pairs = ((self._row(u), other._row(u)) for u in self.rows)
        return self._labelled_as(other) and all(
            ours.keys() == theirs.keys() and all(same(w, theirs[v]) for v, w in ours.items())
            for ours, theirs in pairs
        )

    def _labelled_as(self, other: Matrix) -> bool:
        return set(self.rows) == set(other.rows) and set(self.columns) == set(other.columns)

    @cached_property
    def nodes(self) -> tuple[Label, ...]:
        if set(self.rows) != set(self.columns):
            raise BadInput("the rows and the columns must have the same labels")
        return self.rows

    def is_idempotent(self) -> bool:
        return self @ self == self

    def at(self, values: Mapping[str, Any]) -> Matrix:
        """The matrix with numbers in place of some symbols."""
        known = {name for _, w in self.items() if not isinstance(w, Fraction) for name in w.symbols}
        for name in mapping(values):
            if name not in known:
                raise BadInput(unknown_name("symbol", name, sorted(known)))
        entries = {u: {v: substitute(w, values) for v, w in self._row(u).items()} for u in self.rows}
        return Matrix(self.rows, self.columns, entries)

    def cells(self, digits: int | None = None) -> list[list[str]]:
        """The entries as text, with the labels above and beside them."""
        return list(self.lines(digits))

    def lines(self, digits: int | None = None) -> Iterator[list[str]]:
        """The same, one row at a time."""
        yield ["", *map(str, self.columns)]
        zeros = dict.fromkeys(self.columns, "0")
        for u, row in self._all_rows():
            shown = {v: showing.rounded(weight, digits) for v, weight in row.items()}
            yield [str(u), *(zeros | shown).values()]

    def _repr_latex_(self) -> str | None:
        from lambdaci.typeset import labelled_matrix

        return labelled_matrix(self.cells()) if max(len(self.rows), len(self.columns)) <= 30 else None

    def __repr__(self) -> str:
        if len(self.rows) * len(self.columns) > 10_000:
            return f"<tropical matrix, {len(self.rows)} × {len(self.columns)}>"
        return self.table()

    def table(self, digits: int | None = None) -> str:
        top, *rest = self.cells(digits)
        return showing.table([["from\\to", *top[1:]], *rest])


def _matrix(other: object) -> Matrix:
    if not isinstance(other, Matrix):
        raise BadInput(f"expected a matrix from `tropical_matrix`, found {quoted(other)}")
    return other
