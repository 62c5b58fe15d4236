"""A sample: named columns of exact numbers, from a CSV file or from Python."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set, Sized
from fractions import Fraction
from itertools import chain, islice
from operator import itemgetter
from typing import Any, cast

import numpy as np

from lambdaci.csv_cells import Row, is_number, numbered
from lambdaci.errors import BadInput, located, quoted, unknown_name
from lambdaci.maxlinear import decimals
from lambdaci.maxlinear.decimals import Column, Decimals
from lambdaci.spreadsheets import Sheet

Sample = dict[str, Column]

MOST_CHARACTERS = 500_000_000
MOST_COLUMNS = 500
CELLS_AT_ONCE = 20_000
RANK_DIGITS = 10


def chosen_columns(names: Sequence[str], columns: Sequence[str] | None, exclude: Sequence[str]) -> list[int]:
    for name in (*(columns or ()), *exclude):
        if name not in names:
            raise BadInput(unknown_name("column", name, names))
    wanted = [name for name in (names if columns is None else columns) if name not in exclude]
    counts = Counter(names) | Counter(wanted)
    for name in wanted:
        if counts[name] > 1:
            raise BadInput(f"the column {quoted(name)} occurs twice")
    if not 2 <= len(wanted) <= MOST_COLUMNS:
        raise BadInput(f"there must be from 2 to {MOST_COLUMNS} columns, not {len(wanted):,}")
    return [names.index(name) for name in wanted]


def read_sample(
    text: str, columns: Sequence[str] | None, exclude: Sequence[str], header: bool | None, positive: bool
) -> Sample:
    sheet = Sheet(text, header)
    if header is None and not sheet.header and _may_be_names(sheet):
        raise BadInput(
            f"line {sheet.first.line} could be data or names of columns; say --header or --no-header"
        )
    if header is None and not sheet.header and re.match(r"[^,\n]+\n(-?[0-9]+,[0-9]+(\n|$)){2}", text):
        raise BadInput("line 2 has 2 cells, but line 1 names 1 column; if that is a title, say --no-header")
    names = [name or str(i) for i, name in enumerate(sheet.header or [""] * sheet.width, 1)][sheet.labelled :]
    chosen = chosen_columns(names, columns, exclude)
    places, width = [i + sheet.labelled for i in chosen], len(chosen)
    point, size, count = "," if sheet.decimal_comma else ".", CELLS_AT_ONCE // width, 0
    parts: list[list[Any]] = []
    for lines in sheet.blocks(size):
        whole = decimals.parse_lines(lines, point)
        part = Decimals(*(cast(Any, x).reshape(-1, sheet.width).T[places] for x in whole))
        if whole.odd.any() or (positive and part.approximate.min() <= 0):
            break
        parts.append(list(part))
        count += part.odd.shape[1]
    rows, pick = sheet.rows(count), itemgetter(*places)
    others: list[dict[int, Fraction]] = [{} for _ in chosen]
    while block := list(islice(rows, size)):
        cells = list(chain.from_iterable(pick(row.cells) for row in block))

        def place(i: int, block: Sequence[Row] = block, count: int = count) -> str:
            row, column = divmod(i, width)
            return f"line {block[row].line} (row {count + row + 1}), column {quoted(names[chosen[column]])}"

        part, odd = _read_cells(cells, sheet.plain, point, place, positive)
        for i, value in odd.items():
            others[i % width][count + i // width] = value
        parts.append([np.ascontiguousarray(cast(Any, x).reshape(-1, width).T) for x in part])
        count += len(block)
    if not count:
        raise BadInput("there are no rows of data")
    joined = [np.concatenate(pieces, axis=1) for pieces in zip(*parts, strict=True)]
    sample = {}
    for k, i in enumerate(chosen):
        sample[names[i]] = decimals.column_of(Decimals(*(x[k] for x in joined)))
        sample[names[i]].others = others[k]
    return sample


def _may_be_names(sheet: Sheet) -> bool:
    """Distinct whole numbers above decimals, or pandas' default names."""
    first = sheet.first.cells
    if not numbered(first):
        return False
    below = (cell for row in islice(sheet.rows(), 1, 20) for cell in row.cells)
    return first == [str(i) for i in range(len(first))] or any(
        is_number(c) and not c.isdigit() for c in below
    )


def _read_cells(
    cells: list[str], plain: Callable[[str], str], point: str, place: Callable[[int], str], positive: bool
) -> tuple[Decimals, dict[int, Fraction]]:
    part = decimals.parse(cells, point)
    odd = {}
    for i in np.flatnonzero(part.odd | (positive & (part.approximate <= 0))).tolist():
        with located(place(i)):
            odd[i] = value = decimals.read_exactly(plain(cells[i]))
            if positive and value <= 0:
                raise BadInput(
                    f"the value is {'zero' if value == 0 else 'negative'}, and ratios need positive values; "
                    "remove the row, or transform the margins with --ranks"
                )
        part.approximate[i] = float(value)
    return part, odd


def sample_of(data: Any, columns: Sequence[str] | None, exclude: Sequence[str], positive: bool) -> Sample:
    """From a data frame, a mapping of names to columns, or an array with one row an observation."""
    if not isinstance(data, Mapping) and not hasattr(data, "columns"):
        array = data if isinstance(data, np.ndarray) else np.array(data, dtype=object)
        if array.ndim != 2:
            raise BadInput("the data must have one row for each observation, all of one length")
        data = {str(i): column for i, column in enumerate(array.T, 1)}
    pairs = [(str(name), values) for name, values in data.items()]
    chosen = [pairs[i] for i in chosen_columns([name for name, _ in pairs], columns, exclude)]
    for name, values in chosen:
        if (
            isinstance(values, str | Mapping | Set)
            or not isinstance(values, Sized)
            or getattr(values, "ndim", 1) != 1
        ):
            raise BadInput(f"column {quoted(name)}: expected a list of numbers, found {quoted(values)}")
    if len({len(values) for _, values in chosen}) > 1 or not len(chosen[0][1]):
        raise BadInput("the columns must have one length, and at least one row")
    return {name: _column(name, values, positive) for name, values in chosen}


def _column(name: str, values: Any, positive: bool) -> Column:
    """A float stands for the shortest decimal that gives it, which is what Python prints."""
    if np.ma.is_masked(values):
        values = np.ma.filled(values.astype(object), "")
    array = np.asarray(values, dtype=None if hasattr(values, "dtype") else object)
    if array.dtype.kind in "iu" or array.dtype == np.float64:
        floats = np.ascontiguousarray(array, dtype=np.float64)
        sizes = floats if positive else np.abs(floats[floats != 0])
        if ((sizes > 10.0**-decimals.RANGE) & (sizes < 10.0**decimals.RANGE)).all():
            return Column(
                floats,
                lambda: decimals.parse(list(map(repr, array.tolist()))),
                lambda row: Fraction(repr(array[row].item())),
            )
    cells = list(map(str, array))
    part, odd = _read_cells(cells, str.strip, ".", lambda i: f"row {i + 1}, column {quoted(name)}", positive)
    column = decimals.column_of(part)
    column.others = odd
    return column


def to_frechet(column: Column, alpha: Fraction) -> Column:
    """(−log(rank/(n + 1)))^(−1/α), rounded to `RANK_DIGITS` significant digits."""
    ranks = column.ranks()
    logarithm = np.log10(-np.log(ranks / (len(ranks) + 1))) / -float(alpha)
    if np.abs(logarithm).max() >= decimals.RANGE - 1:
        raise BadInput("alpha is too small: the transformed values are out of range")
    exponent = np.floor(logarithm).astype(np.int64) - (RANK_DIGITS - 1)
    mantissa = np.rint(10 ** (logarithm - exponent)).astype(np.uint64)
    return decimals.column_of(decimals.from_digits(mantissa, exponent))


def minimum_ratios(columns: Sequence[Column]) -> list[list[Fraction]]:
    """Entry (i, j) is the least U_j/U_i in the sample, exactly."""
    least = [[Fraction(1)] * len(columns) for _ in columns]
    for i, first in enumerate(columns):
        for j, second in enumerate(columns[:i]):
            ratios = second.approximate / first.approximate
            low = np.flatnonzero(ratios <= ratios.min() * (1 + decimals.SLACK))
            high = np.flatnonzero(ratios >= ratios.max() * (1 - decimals.SLACK))
            least[i][j] = decimals.least_ratio(second, first, low)
            least[j][i] = decimals.least_ratio(first, second, high)
    return least
