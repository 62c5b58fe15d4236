"""Estimate a max-linear model from data, and write it as a problem file.

Without --output the problem file goes to standard output, with the report as comments above it.
"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from json import dumps
from pathlib import Path

from lambdaci import files


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA.csv", help="one row for each observation")
    known = parser.add_mutually_exclusive_group()
    known.add_argument("--dag", metavar="EDGES", help="a known DAG: a CSV edge list, or 'a->b, b->c'")
    known.add_argument("--order", metavar="A,B,…", help="a known order, causes first")
    parser.add_argument("--delta1", default="0", metavar="δ", help="below this, a coefficient counts as 0")
    parser.add_argument("--delta2", default="0", metavar="δ", help="an edge must beat other paths by this")
    parser.add_argument("--ranks", action="store_true", help="first move each column to a Fréchet margin")
    parser.add_argument("--alpha", default="1", metavar="α", help="the index of the margins (default 1)")
    parser.add_argument("--columns", metavar="A,B,…", help="use only these columns")
    parser.add_argument("--exclude", metavar="A,B,…", help="leave these columns out")
    parser.add_argument(
        "--header", action=BooleanOptionalAction, help="whether a first row of numbers is one"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the problem file here")
    parser.add_argument("--json", action="store_true", help="print one JSON object, with exact numbers")


def run(options: Namespace) -> int:
    from lambdaci.api.estimation import dag_file, estimate
    from lambdaci.maxlinear.showing import exact

    if options.output:
        files.refuse_overwriting(options.output, options.data, dag_file(options.dag) or options.data)
    keys = ("dag", "order", "delta1", "delta2", "ranks", "alpha", "columns", "exclude", "header")
    found = estimate(options.data, **{key: getattr(options, key) for key in keys})
    if options.output:
        files.write(options.output, found.problem_text())
    if options.json:
        result = {
            "observations": found.size,
            "columns": found.ratios.rows,
            "ratios": [list(map(exact, row)) for row in found.ratios],
            "order": found.order,
            "r_max": found.r_max,
            "coefficients": [list(map(exact, row)) for row in found.coefficients],
            "edges": [[u, v, exact(weight)] for (u, v), weight in found.edges.items()],
            "problem": found.tables,
        }
        print(dumps(result, ensure_ascii=False))
    elif options.output:
        print(found.report())
    else:
        for line in found.report().split("\n"):
            print("#", "".join(x if x.isprintable() else " " for x in line)) if line else print("#")
        print(f"\n{found.problem_text()}", end="")
    return 0
