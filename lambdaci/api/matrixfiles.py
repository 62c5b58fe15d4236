"""A matrix named by its path is copied into the problem, so that its certificates stand alone."""

from pathlib import Path
from typing import Any

from lambdaci.errors import BadInput, located, quoted
from lambdaci.measures.entries import Tables

MATRIX_KEYS = ("variogram", "precision")
NESTING_KEYS = ("measure", "cliques", "parts", "edges")


def inline_matrices(tables: Tables, folder: Path) -> Tables:
    """Replace each `variogram = "FILE"` or `precision = "FILE"` by the rows of that CSV file."""
    declared = tables.get("variables")
    names = [str(name) for name in declared] if isinstance(declared, list) else declared

    def visit(table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        found = dict(table)
        for key, value in table.items():
            if key in NESTING_KEYS and isinstance(value, list):
                found[key] = [visit(item) for item in value]
            elif key in MATRIX_KEYS and isinstance(value, str):
                with located(folder / value):
                    found[key] = _rows(folder / value, table.get("on", names))
        return found

    inlined: Tables = visit(dict(tables))
    return inlined


def _rows(path: Path, on: Any) -> list[list[str]]:
    """In the order of `on` if the file's labels are those variables; other labels are passed over."""
    from lambdaci.spreadsheets import read_square

    labels, entries = read_square(path)
    count = len(on) if isinstance(on, list) else on
    if isinstance(count, int) and count != len(entries):
        raise BadInput(f"the matrix has {len(entries)} rows, but its part is on {count} variables")
    names = [str(name) for name in on] if isinstance(on, list) else [str(i + 1) for i in range(len(entries))]
    if not labels or set(labels).isdisjoint(names) or labels == [str(i) for i in range(len(labels))] != names:
        return entries
    position = {label: i for i, label in enumerate(labels)}
    for name in names:
        if name not in position:
            raise BadInput(f"some labels of the matrix are variables, but none is {quoted(name)}")
    return [[entries[position[u]][position[v]] for v in names] for u in names]
