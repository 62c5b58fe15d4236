"""Print the Kleene star of a weighted graph: for each pair of nodes, the heaviest path, exactly.

FILE is a CSV edge list (from, to, weight), a CSV matrix with a row for each tail, or a problem file.
"""

from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Hashable, Iterator
from itertools import islice
from json import dumps
from typing import Any

from lambdaci.api.tropical import tropical_matrix
from lambdaci.commands._recursive import add_digits, add_model, print_matrix, refuse_large, refuse_long
from lambdaci.errors import BadInput, located, unknown_name
from lambdaci.maxlinear.matrices import Matrix
from lambdaci.maxlinear.showing import arrows, csv_text, rounded
from lambdaci.maxlinear.star import Star
from lambdaci.maxlinear.weights import compare

MOST_PATHS = 20


def arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--path", nargs=2, metavar=("FROM", "TO"), help="one entry, with its critical paths")
    what.add_argument("--power", type=int, metavar="K", help="the K-th power instead of the star")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--csv", action="store_true", help="print only the matrix, as CSV")
    form.add_argument("--json", action="store_true", help="print one JSON object")
    add_digits(parser)


def run(options: Namespace) -> int:
    weights, digits = tropical_matrix(options.file), options.digits
    with located(options.file):
        weights = weights.at(options.at) if options.at else weights
        if options.path:
            found = _entry(Star(weights), options)
            print(dumps(found, ensure_ascii=False) if options.json else "\n".join(_entry_lines(found)))
            return 0
        refuse_large(weights, "ask for one entry with --path")
        matrix = Star(weights) if options.power is None else weights**options.power
        refuse_long(matrix, digits, "ask for one entry with --path")
        # A row may still be refused, and that must come before any output.
        deque(matrix.items(), 0)
        if options.csv:
            for line in matrix.lines(digits):
                print(csv_text([line]), end="")
            return 0
        found = _structure(matrix, digits) if isinstance(matrix, Star) else {}
    if options.json:
        entries = [[u, v, rounded(weight, digits)] for (u, v), weight in matrix.items()]
        print(dumps({"nodes": matrix.rows, "entries": entries} | found, ensure_ascii=False))
    else:
        print_matrix(matrix, digits)
        for text in _structure_lines(found):
            print(text)
    return 0


def _node(name: str, matrix: Matrix) -> Hashable:
    nodes = {str(node): node for node in matrix.rows}
    if name not in nodes:
        raise BadInput(unknown_name("node", name, nodes))
    return nodes[name]


def _entry(star: Star, options: Namespace) -> dict[str, Any]:
    u, v = (_node(name, star) for name in options.path)
    found = {"from": u, "to": v, "weight": rounded(star[u, v], options.digits)}
    try:
        paths = list(islice(star.critical_paths(u, v), MOST_PATHS + 1))
    except BadInput as error:
        return found | {"note": str(error)}
    return found | {"critical_paths": paths[:MOST_PATHS], "more": len(paths) > MOST_PATHS}


def _entry_lines(found: dict[str, Any]) -> Iterator[str]:
    yield f"from {found['from']} to {found['to']}: {found['weight']}"
    yield from (f"critical: {arrows(path)}" for path in found.get("critical_paths", ()))
    if found.get("more"):
        yield "… and more critical paths"
    if "note" in found:
        yield found["note"]


def _structure(star: Star, digits: int | None) -> dict[str, Any]:
    found: dict[str, Any] = {"idempotent": star.weights == star}
    if not star.acyclic:
        return found
    found |= {"minimum_dag": [], "dropped": [], "kept_if": []}
    weights = dict(star.weights.items())
    for (u, v), rival in star.rivals().items():
        if (sign := compare(weights[u, v], rival)) is None:
            found["kept_if"].append([u, v, f"{rounded(weights[u, v], digits)} > {rounded(rival, digits)}"])
        else:
            found["minimum_dag" if sign > 0 else "dropped"].append([u, v])
    try:
        tie = star.tie()
    except BadInput:
        return found | {"generic": None}
    return found | {"generic": tie is None} | ({"tie": tie} if tie else {})


def _structure_lines(found: dict[str, Any]) -> Iterator[str]:
    if found.get("idempotent"):
        yield "\nThe input is idempotent: it is its own star."
    if "minimum_dag" not in found:
        return
    yield f"\nMinimum DAG: {', '.join(map(arrows, found['minimum_dag'])) or 'no edges'}"
    yield from (f"  and {u} -> {v} if {condition}" for u, v, condition in found["kept_if"])
    if found["dropped"]:
        yield f"Not the only critical path: {', '.join(map(arrows, found['dropped']))}"
    if "tie" in found:
        yield "Generic: no, more than one path from {} to {} is critical".format(*found["tie"])
    else:
        yield f"Generic: {'yes' if found['generic'] else 'wherever no two heaviest paths tie'}"
