"""What a cell of a CSV file holds: a number, a name or nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

NUMBER = re.compile(r"[+-]?([0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]+)?|[+-]?[0-9]+/[0-9]+")
GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}([., '’\xa0\u202f])[0-9]{3}(\1[0-9]{3})*((?!\1)[.,][0-9]+)?")
TWO_READINGS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_MISSING = ("", ".", "na", "n/a", "#n/a", "<na>", "nan", "null", "none")
INDEX_NAMES = ("", "Unnamed: 0", "...1")


class Row(NamedTuple):
    line: int
    cells: list[str]


def is_number(cell: str) -> bool:
    cell = cell.strip().replace("−", "-")
    return bool(NUMBER.fullmatch(cell) or GROUPED.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def numbered(cells: Sequence[str]) -> bool:
    """Whether these could be columns named by numbers."""
    return all(cell.strip().isdigit() for cell in cells) and len(set(cells)) == len(cells)
