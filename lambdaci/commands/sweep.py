"""Decide claims at each point of a grid of parameter values.

For example: lambdaci sweep model.toml '1 _||_ 3' --at p=0,1/2,1 --at q=0:2:5
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from lambdaci.api.problems import Problem, load
from lambdaci.api.sweeping import MOST_POINTS, Point, sweep_each
from lambdaci.commands._shared import (
    INTERRUPTED,
    add_json,
    add_pool,
    add_timeout,
    pool_of,
    print_json,
    status_of,
)
from lambdaci.errors import BadInput, Rejected, located, quoted
from lambdaci.measures.entries import Entry


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("claims", nargs="*", metavar="CLAIM", help="default: those in the file")
    parser.add_argument(
        "--at",
        action="append",
        required=True,
        metavar="NAME=VALUES",
        help="as in p=0,1/2,1 or p=FIRST:LAST:COUNT",
    )
    add_json(parser)
    add_timeout(parser)
    add_pool(parser)


def _values(text: str, problem: Problem) -> list[str]:
    if ":" not in text:
        return [value.strip() for value in text.split(",")]
    *ends, count = text.split(":")
    if (
        len(ends) != 2
        or not count.strip().isdecimal()
        or len(count) > 9
        or not 2 <= int(count) <= MOST_POINTS
    ):
        raise BadInput(f"expected FIRST:LAST:COUNT, with a count from 2 to {MOST_POINTS:,}")
    try:
        first, last = (problem.setting.scope.defined(Entry(end)) for end in ends)
    except Rejected as error:
        raise BadInput(str(error)) from None
    return [str(first + (last - first) * i / (int(count) - 1)) for i in range(int(count))]


def _table(points: list[Point], names: list[str], claims: list[str]) -> str:
    rows = [[*names, *claims]]
    for point in points:
        verdicts = [
            r.verdict + f" (assuming {', '.join(r.assumptions)})" * bool(r.assumptions) for r in point.results
        ]
        rows.append([*point.values.values(), *(verdicts or ["outside"] * len(claims))])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def run(options: Namespace) -> int:
    problem = load(options.file)
    problem.require_measure()
    claims = options.claims or [claim for claim, _ in problem.claims]
    if not claims:
        raise BadInput(f"{options.file}: name a claim, since the file lists none")
    grid: dict[str, list[str]] = {}
    for given in options.at:
        name, _, values = (part.strip() for part in given.partition("="))
        with located(f"--at {quoted(given)}"):
            if not values or name in grid:
                raise BadInput("expected NAME=VALUES, once for each parameter")
            grid[name] = _values(values, problem)
    done: dict[int, Point] = {}
    status = None
    try:
        with closing(sweep_each(problem, claims, grid, options.timeout, pool_of(options))) as finished:
            done.update(finished)
    except KeyboardInterrupt:
        print("lambdaci: interrupted; only the finished points are listed", file=sys.stderr)
        status = INTERRUPTED
    points = [done[index] for index in sorted(done)]
    if not status and not any(point.results for point in points):
        raise BadInput(f"{options.file}: no point of the grid satisfies the constraints")
    if options.json:
        listed = [{"at": point.values, "results": [r.as_json() for r in point.results]} for point in points]
        print_json({"points": listed, "interrupted": bool(status)})
    else:
        print(_table(points, list(grid), claims))
    return status or status_of({result.verdict for point in points for result in point.results})
