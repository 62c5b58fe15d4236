"""CSV files as R, pandas, NumPy and spreadsheets save them. Cells stay text, so numbers stay exact.

Callers add the file's name to errors, with `located`.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lambdaci import files
from lambdaci.csv_cells import (
    GROUPED,
    INDEX_NAMES,
    NUMBER,
    TWO_READINGS,
    Row,
    is_missing,
    is_number,
    numbered,
)
from lambdaci.csv_layout import (
    are_row_names,
    filled_places,
    is_header,
    may_be_split,
    top_row,
    trimmed,
    usual_width,
)
from lambdaci.errors import BadInput, quoted

SAMPLE = 200
"""The layout is read from this many rows."""

_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u2060\ufeff]")


class Sheet:
    """One table. Titles above it, empty rows and empty columns around it are no part of it.

    `header` says whether the first row names the columns; by default it does if it is not numbers.
    """

    def __init__(self, text: str, header: bool | None = None) -> None:
        self._lines = (text if text.isascii() else _INVISIBLE.sub("", text)).split("\n")
        if announced := re.fullmatch(r'"?sep=(.)"?', self._lines[0]):
            self._lines[0] = ""
        self._separator = announced[1] if announced else self._find_separator()
        saved = list(islice(self._records(1), SAMPLE))
        if not saved:
            raise BadInput("the file is empty")
        self._left = min(filled_places(row.cells)[0] for row in saved)
        sample = [Row(line, trimmed(cells[self._left :])) for line, cells in saved]
        top = top_row(sample, saved, self._separator)
        self.first = sample[top]
        """The header if there is one, else the first row of values."""
        body, self._saved = sample[top + 1 :], saved[top:]
        self.width = max(len(self.first.cells), usual_width(body))
        if header is None:
            header = is_header(self.first.cells, body)
        self.header: list[str] | None = None
        if header:
            names = [self.first.cells[0].removeprefix("#").strip(), *self.first.cells[1:]]
            if self._separator == " " and self.first.cells[0] == "#":
                names = names[1:]
                self.width = max(len(names), usual_width(body))
            self.header = ["", *names] if self.is_shifted() else names + [""] * (self.width - len(names))
        self._start = self.first.line if not header else body[0].line if body else len(self._lines) + 1
        self.labelled = bool(self.header and self.header[0] in INDEX_NAMES)
        """Whether the first column holds R's row names or pandas' index."""
        self.decimal_comma = self._has_decimal_comma([c for row in sample[top:] for c in row.cells])

    def is_shifted(self) -> bool:
        """Whether the first row has no cell above the row names, as from R's write.table.

        Any other row of names that is too short is refused.
        """
        top, *body = (
            Row(line, [cell.strip() for cell in cells[self._left :]]) for line, cells in self._saved
        )
        named = len(self.first.cells)
        long = [row for row in body if len(row.cells) > len(top.cells) and any(row.cells[named:])]
        if named >= self.width or not long:
            return False
        if named == self.width - 1 and all(len(row.cells) >= self.width for row in body):
            in_quotes = all(self._lines[row.line - 1].lstrip().startswith('"') for row in (top, *body))
            if (in_quotes and not self._has_decimal_comma([row.cells[0] for row in body])) or are_row_names(
                body, self._separator
            ):
                return True
        advice = "give each column a name, or an empty cell above row names"
        if self._separator == "," and may_be_split(long[:1], ","):
            advice = f"write numbers without commas, or else {advice}"
        raise BadInput(
            f"line {long[0].line} has {len(trimmed(long[0].cells))} cells, "
            f"but line {top.line} names {named} columns; {advice}"
        )

    def _records(self, start: int) -> Iterator[Row]:
        lines = (f"{line}\n" for line in islice(self._lines, start - 1, None))
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)
        line = start
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield Row(line, cells)
                line = start + reader.line_num
        except csv.Error as error:
            raise BadInput(f"line {line}: {error}; look at its quotation marks") from None

    def _find_separator(self) -> str:
        """Commas come late, since they may be decimal commas."""
        lines = list(islice(filter(str.strip, self._lines), SAMPLE))
        bare = [re.sub('"[^"]*"', "", line) for line in lines[len(lines) // 2 :]]
        return next((mark for mark in "\t;|, " if 2 * sum(mark in line for line in bare) > len(bare)), ",")

    def _has_decimal_comma(self, cells: Sequence[str]) -> bool:
        numbers = [cell for cell in cells if NUMBER.fullmatch(cell)]
        telling = "".join(cell for cell in numbers if not TWO_READINGS.fullmatch(cell))
        if "," in telling or "." in telling:
            return telling.count(",") > telling.count(".")
        return self._separator == ";" and "," in "".join(numbers)

    def blocks(self, size: int) -> Iterator[str]:
        """A quick way through a large file: `size` rows at a time, with one cell on each line.

        Row names become 0. It stops early at anything irregular; `rows(done)` goes on from there.
        """
        end = len(self._lines) - (not self._lines[-1])
        for start in range(self._start - 1, end, size):
            lines = self._lines[start : min(start + size, end)]
            if self.labelled:
                lines = [f"0{self._separator}{line.partition(self._separator)[2]}" for line in lines]
            text = "\n".join(lines)
            if (
                self._left
                or '"' in text
                or {line.count(self._separator) for line in lines} != {self.width - 1}
            ):
                return
            yield text.replace(self._separator, "\n")

    def rows(self, done: int = 0) -> Iterator[Row]:
        """The rows below the header, each with `width` cells."""
        left, width = self._left, self.width
        for row in self._records(self._start + done):
            line, cells = row
            if left or len(cells) != width:
                if any(map(str.strip, cells[:left] + cells[left + width :])):
                    raise BadInput(
                        f"line {line}: there are more cells than the {width} columns of the table "
                        f"(cells are separated by {self._separator!r})"
                    )
                row = Row(line, (cells[left:] + [""] * width)[:width])
            yield row

    def plain(self, cell: str) -> str:
        """A number with its digits as written, a decimal point and no grouping. Other text is kept."""
        cell = cell.strip()
        if not is_number(cell):
            return cell
        cell = cell.replace("−", "-")
        if TWO_READINGS.fullmatch(cell):
            if ("," in cell) != self.decimal_comma:
                raise BadInput(
                    f"{quoted(cell)} has a decimal mark or a thousands separator, and the other cells do "
                    "not tell which; save the file with decimal points and no thousands separators"
                )
        elif grouped := GROUPED.fullmatch(cell):
            cell = cell.replace(grouped[1], "")
        return cell.replace(",", ".")


def read_sheet(path: Path, header: bool | None = None) -> Sheet:
    return Sheet(files.read_text(path), header)


class Square(NamedTuple):
    labels: list[str] | None
    entries: list[list[str]]
    """Numbers as `Sheet.plain` gives them, and formulas as they were typed. None is empty."""


def square(text: str) -> Square:
    """A square matrix with names above it, beside it, both or neither. Its shape tells which."""
    sheet = Sheet(text, header=False)
    rows, width = list(sheet.rows()), sheet.width
    top, side = sheet.first.cells, [row.cells[0].strip() for row in rows[1:]]
    names: list[str] | None = None
    beside = True
    if len(top) < width and sorted(top) != sorted(side) and (numbered(top) or not any(map(is_number, top))):
        sheet.is_shifted()
    if len(rows) == width and len(top) == width - 1:
        names = top
    elif len(rows) == width > 1 and not is_number(top[0]) and _is_corner(top, side):
        names = top[1:]
    elif len(rows) == width + 1 and len(top) == width:
        names, beside = [top[0].removeprefix("#").strip(), *top[1:]], False
    elif len(rows) == width:
        beside = False
    elif len(rows) != width - 1 or (is_number(top[0]) and not numbered([top[0], *side])):
        raise _not_square(rows)
    if names and not beside and any(map(is_number, names)) and not numbered(names):
        raise _not_square(rows)
    rows = rows[1:] if names else rows
    if beside and names and sorted(side) == sorted(names):
        rows.sort(key=lambda row: names.index(row.cells[0].strip()))
    elif beside and names and not numbered(side) and list(map(_letters, side)) != list(map(_letters, names)):
        raise BadInput("the names beside the matrix are not those above it")
    labels = names or ([top[0], *side] if beside else None)
    if labels and len(set(labels)) < len(labels):
        raise BadInput(f"the name {quoted(Counter(labels).most_common(1)[0][0])} is used twice")
    entries: list[list[str]] = []
    for line, cells in rows:
        entries.append([])
        for column, cell in enumerate(cells[beside:], 1 + beside):
            try:
                if is_missing(cell):
                    raise BadInput("the value is missing" if cell.strip() else "the cell is empty")
                entries[-1].append(sheet.plain(cell))
            except BadInput as error:
                raise BadInput(f"line {line}, column {column}: {error}") from None
    return Square(labels, entries)


def _not_square(rows: Sequence[Row]) -> BadInput:
    """Names above and beside the matrix are not counted."""
    top = rows[0].cells
    corner = top[0].strip() in INDEX_NAMES
    body = rows[1:] if corner or not any(map(is_number, top)) else rows
    width = len(top) - (corner or not any(is_number(row.cells[0]) for row in body))
    return BadInput(f"the matrix is not square: it has {len(body)} rows and {width} columns")


def _letters(name: str) -> str:
    """What is left of a name after R has made it a column name."""
    return re.sub(r"^x(?=\d)|[\W_]", "", name.lower())


def _is_corner(top: Sequence[str], side: Sequence[str]) -> bool:
    return top[0] in INDEX_NAMES or sorted(top[1:]) == sorted(side) or not any(map(is_number, top))


def read_square(path: Path) -> Square:
    return square(files.read_text(path))
