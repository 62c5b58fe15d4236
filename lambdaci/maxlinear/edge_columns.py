"""Which columns of an edge list hold the tails, the heads and the weights."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lambdaci.csv_cells import Row, is_number
from lambdaci.errors import BadInput, quoted

_ROLES = {
    "weight": ("weight", "weights", "value", "coefficient"),
    "from": ("from", "source", "src", "parent", "tail", "origin", "upstream"),
    "to": ("to", "target", "dst", "dest", "child", "head", "destination", "downstream"),
}
_FILLERS = ("node", "vertex", "edge", "id", "name")
_NO_WEIGHTS = ("id", "edge id", "index", "key", "type")


class Columns(NamedTuple):
    tail: int
    head: int
    weight: int | None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def role(name: str) -> str | None:
    """`from`, `to` or `weight`, for a name such as `parent_id` that says nothing else."""
    bare = "".join(word for word in _words(name) if word not in _FILLERS)
    return next((key for key, words in _ROLES.items() if bare in words), None)


def _named(key: str, names: dict[int, str]) -> int | None:
    """The plainest name wins: `source` over `source_id`, and that over `data source`."""
    words = _ROLES[key]
    found = (
        [i for i, name in names.items() if name.lower() in words]
        or [i for i, name in names.items() if role(name) == key]
        or [i for i, name in names.items() if not role(name) and not set(words).isdisjoint(_words(name))]
    )
    if len(found) > 1:
        raise BadInput(f"both {quoted(names[found[0]])} and {quoted(names[found[1]])} could be `{key}`")
    return found[0] if found else None


def columns_of(header: Sequence[str], start: int, rows: Sequence[Row]) -> Columns:
    """Names decide. Columns whose names do not tell are from, to and weight, in that order."""
    rest, found = dict(list(enumerate(header))[start:]), []
    for key in _ROLES:
        found.append(column := _named(key, rest))
        if column is not None:
            del rest[column]
    weight, tail, head = found
    others = [i for i, name in rest.items() if " ".join(_words(name)) not in _NO_WEIGHTS]
    if tail is None or head is None:
        free, wanted = list(rest), [tail, head].count(None)
        if len(free) != wanted and not (weight is None and len(free) == len(others) == wanted + 1):
            raise BadInput("name the columns `from`, `to` and `weight`")
        tail = free.pop(0) if tail is None else tail
        head = free.pop(0) if head is None else head
        others = free
    if weight is not None or not others:
        return Columns(tail, head, weight)
    weight = others[0]
    numeric = not rows or any(is_number(row.cells[weight]) for row in rows)
    if len(others) > 1 or (header[weight] and not numeric) or weight < min(tail, head):
        raise BadInput(
            f"the column {quoted(header[weight])} may not hold the weights; "
            "name the column of the weights `weight`, or keep only the two columns of nodes"
        )
    return Columns(tail, head, weight)
