"""Print marginal and modified densities, face by face.

An integral that has no closed form is left as it is. A coordinate in a formula stands for its absolute value.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from lambdaci.api.deadline import Stopped, within
from lambdaci.api.problems import Problem, load
from lambdaci.api.tables import density_table
from lambdaci.commands._shared import UNKNOWN, add_timeout, names
from lambdaci.errors import Rejected


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--columns", nargs="+", type=names, default=[], metavar="SET", help="such as 1,2 2,3 2"
    )
    parser.add_argument("--statement", default="", help="show the four densities of (17) for this statement")
    parser.add_argument(
        "--given", type=names, default=[], metavar="SET", help="only faces where these are nonzero"
    )
    parser.add_argument("--format", choices=("text", "markdown", "latex"), default="text")
    add_timeout(parser)


def _printed(problem: Problem, options: Namespace) -> Iterator[str]:
    table = density_table(problem, options.columns, options.statement, options.given)
    yield getattr(table, options.format)()


def run(options: Namespace) -> int:
    try:
        print(*within(options.timeout, _printed, load(options.file), options))
    except (Rejected, Stopped) as reason:
        print(f"lambdaci: {options.file}: no table: {reason}", file=sys.stderr)
        return UNKNOWN
    return 0
