"""Options and output that the commands on max-linear and linear models share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from lambdaci.errors import BadInput
from lambdaci.maxlinear.matrices import Matrix
from lambdaci.maxlinear.showing import rounded

if TYPE_CHECKING:
    from lambdaci.api.maxlinear import RecursiveModel

MOST_NODES = 3000
MOST_PRINTED = 100_000_000
"""Digits in a matrix that is not rounded."""
WIDEST = 20
"""A matrix with more columns is printed as a list of its entries."""


def assignments(text: str) -> dict[str, str]:
    pairs = [[side.strip() for side in item.split("=")] for item in text.split(",")]
    if any(len(pair) != 2 or "" in pair for pair in pairs) or len({pair[0] for pair in pairs}) < len(pairs):
        raise ArgumentTypeError("expected NAME=VALUE, … with each name once")
    return {pair[0]: pair[1] for pair in pairs}


def digits(text: str) -> int:
    if not 1 <= int(text) <= 1000:
        raise ArgumentTypeError("must be from 1 to 1000")
    return int(text)


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a problem file, or a CSV edge list")
    parser.add_argument("--at", type=assignments, default={}, metavar="a=1,…", help="values for parameters")


def read_model(options: Namespace) -> "RecursiveModel":
    from lambdaci.api.maxlinear import RecursiveModel

    model = RecursiveModel(options.file, getattr(options, "timeout", None))
    return model.at(options.at) if options.at else model


def add_digits(parser: ArgumentParser) -> None:
    parser.add_argument("--digits", type=digits, metavar="N", help="round to N significant digits")


def refuse_large(matrix: Matrix, advice: str) -> None:
    if len(matrix.rows) > MOST_NODES:
        raise BadInput(f"a whole matrix is printed for at most {MOST_NODES:,} nodes; {advice}")


def refuse_long(matrix: Matrix, digits: int | None, advice: str) -> None:
    matrix.refuse_long(advice)
    if digits is None:
        matrix.refuse_long("round it with --digits", MOST_PRINTED)


def print_matrix(matrix: Matrix, digits: int | None) -> None:
    if len(matrix.columns) <= WIDEST:
        print(matrix.table(digits))
        return
    width = max(len(str(node)) for node in matrix.rows)
    line = f"{{!s:{max(width, 4)}}}  {{!s:{max(width, 2)}}}  {{}}\n".format
    entries = (line(u, v, rounded(weight, digits)) for (u, v), weight in matrix.items())
    sys.stdout.write(line("from", "to", "weight"))
    sys.stdout.writelines(entries)
