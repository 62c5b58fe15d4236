"""Describe an undirected graph: cliques, separators, the factorisation of Theorem 6.4, and allowed faces."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lambdaci.api.graphical import MOST_LISTED, graph, read_edges
from lambdaci.commands._shared import UNKNOWN, add_json, add_variables, print_json
from lambdaci.errors import BadInput


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("edges", nargs="*", metavar="EDGES", help="such as '1-2-3, 2-4', or a .csv file")
    add_variables(parser)
    parser.add_argument(
        "--list",
        type=int,
        default=MOST_LISTED,
        metavar="N",
        help=f"list up to N faces (default {MOST_LISTED})",
    )
    add_json(parser)


def run(options: Namespace) -> int:
    if options.list < 0:
        raise BadInput("--list: expected a number of faces")
    text = ", ".join(word.strip(", ") for word in options.edges)
    edges = read_edges(Path(text)) if text.lower().endswith(".csv") else text
    found = graph(edges, options.variables, options.list)
    if options.json:
        print_json(found.as_json())
    else:
        print(found)
    return UNKNOWN if found.allowed is None else 0
