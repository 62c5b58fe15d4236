"""Which of a table's first rows are titles, which is its header, and whether its rows have names."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from lambdaci.csv_cells import Row, is_missing, is_number, numbered

_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+,[0-9]+([eE][+-]?[0-9]+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[, ][0-9]{3}(\.[0-9]+)?")


def filled_places(cells: Sequence[str]) -> list[int]:
    return [i for i, cell in enumerate(cells) if cell.strip()]


def trimmed(cells: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in cells[: filled_places(cells)[-1] + 1]]


def usual_width(rows: Sequence[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _numeric_columns(rows: Sequence[Row]) -> set[int]:
    counts = Counter(i for row in rows for i, cell in enumerate(row.cells) if is_number(cell))
    return {i for i, count in counts.items() if 2 * count >= len(rows)}


def _has_point(cells: Sequence[str]) -> bool:
    return any("." in cell and is_number(cell) for cell in cells)


def may_be_split(rows: Sequence[Row], separator: str) -> bool:
    """Whether each row could have a number that the separator cut in two."""
    cut = _THOUSANDS if separator != "," or any(_has_point(row.cells) for row in rows) else _DECIMAL_COMMA
    return all(any(cut.fullmatch(separator.join(pair)) for pair in pairwise(row.cells)) for row in rows)


def top_row(rows: Sequence[Row], saved: Sequence[Row], separator: str) -> int:
    """The first row that is no title. `saved` has the same rows with their empty cells."""
    width = usual_width(rows[len(rows) // 2 :])
    for i, (row, below) in enumerate(pairwise(rows)):
        filled = [cell for cell in row.cells if cell]
        above_words = not any(map(is_number, below.cells))
        comment, spaced = filled[0].startswith("#"), below.line > row.line + 1
        padded = len(saved[i].cells) >= width
        if is_number(filled[0]):
            title = len(filled) == 1 and above_words and not all(map(is_missing, below.cells))
        elif len(filled) == 1:
            title = True
        elif len(filled) >= width - 1:
            shorter = len(filled) < len(filled_places(below.cells))
            # Among words only, the row below may as well be the first edge under a short header.
            header_below = any(map(is_number, rows[-1].cells)) or "weight" in map(str.lower, below.cells)
            title = above_words and (comment or (shorter and padded) or shorter + spaced + header_below >= 2)
        else:
            # A few words above numbers may as well be a header that is too short.
            prose = separator == " " or padded or any(map(is_number, filled))
            apart = (comment or spaced) and not may_be_split([below], separator)
            title = above_words or (2 * len(filled) <= width and (prose or apart))
        if not title:
            return i
    return len(rows) - 1


def are_row_names(rows: Sequence[Row], separator: str) -> bool:
    """Whether the first cells, which are not quoted, can only be the names of the rows."""
    first = [row.cells[0] for row in rows]
    others = {cell for row in rows for cell in row.cells[1:]}
    if len(set(first)) < len(first) or may_be_split(rows, separator):
        return False
    if not any(map(is_number, first)):
        return others.isdisjoint(first)
    if not all(name.isdecimal() and len(name) < 20 for name in first):
        return False
    counts = list(map(int, first))
    # Where rows were dropped, R's numbers have gaps.
    return counts == sorted(counts) and (
        (counts[0] <= 1 and counts[-1] - counts[0] < len(counts))
        or any(is_number(cell) and not cell.isdecimal() for cell in others)
    )


def is_header(cells: Sequence[str], body: Sequence[Row]) -> bool:
    numeric = _numeric_columns(body)
    if not any(is_number(cell) for cell in cells):
        return True
    if len(cells) == usual_width(body) - 1:
        return numbered(cells)
    if not is_number(cells[0]) and (not cells[0] or 0 in numeric) and numbered(cells[1:]):
        return True
    words = sum(i in numeric and cell != "" and not is_number(cell) for i, cell in enumerate(cells))
    return 2 * words > len(numeric)
