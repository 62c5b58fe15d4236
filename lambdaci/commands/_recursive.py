"""Options and output that the commands on max-linear and linear models share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from lambdaci.errors import BadInput
from lambdaci.maxlinear.matrices import Matrix
from lambdaci.maxlinear.showing import rounded, table

if TYPE_CHECKING:
    from lambdaci.api.maxlinear import RecursiveModel

MOST_NODES = 3000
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

    model = RecursiveModel(options.file)
    return model.at(options.at) if options.at else model


def add_digits(parser: ArgumentParser) -> None:
    parser.add_argument("--digits", type=digits, metavar="N", help="round to N significant digits")


def refuse_large(matrix: Matrix, advice: str) -> None:
    if len(matrix.rows) > MOST_NODES:
        raise BadInput(f"a whole matrix is printed for at most {MOST_NODES:,} nodes; {advice}")


def shown_matrix(matrix: Matrix, digits: int | None) -> str:
    if len(matrix.columns) <= WIDEST:
        return matrix.table(digits)
    entries = ([str(u), str(v), rounded(weight, digits)] for (u, v), weight in matrix.items())
    return table([["from", "to", "weight"], *entries])
