"""Solve a max-linear model with propagating noise, and give the limit law of each minimum ratio.

Noise and innovations that are not given stay symbols.
"""

from argparse import ArgumentParser, Namespace
from json import dumps
from typing import Any

from lambdaci.commands._recursive import (
    add_digits,
    add_model,
    assignments,
    print_matrix,
    read_model,
    refuse_large,
    refuse_long,
)
from lambdaci.commands._shared import add_json
from lambdaci.errors import BadInput, located
from lambdaci.maxlinear.showing import rounded, table
from lambdaci.maxlinear.weights import nonnegative


def by_node(text: str) -> list[str] | dict[str, str]:
    return assignments(text) if "=" in text else text.split(",")


def arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    form = "a value for each node, or NODE=VALUE,…"
    parser.add_argument("--eps", type=by_node, metavar="VALUES", help=f"the noise, at least 1: {form}")
    parser.add_argument("--innovations", type=by_node, metavar="VALUES", help=form)
    parser.add_argument("--index", default="1", metavar="α", help="that of ln ε at 0 (default 1)")
    add_json(parser)
    add_digits(parser)


def run(options: Namespace) -> int:
    model, digits, index = (
        read_model(options),
        options.digits,
        nonnegative("index", options.index, zero=False),
    )
    with located(options.file):
        refuse_large(model.weights, "in Python, ask for single entries")
        refuse_long(model.star, digits, "in Python, ask for single entries")
        coefficients = model.random_coefficients(options.eps)
        refuse_long(coefficients, digits, "in Python, ask for single entries")
        solved = model.solve(options.innovations, options.eps)
    solution = {u: rounded(value, digits) for u, value in solved.items()}
    ratios: list[dict[str, Any]] = []
    for (u, v), weight in model.star.items():
        if u != v:
            try:
                shape = rounded(model.weibull_shape(u, v, index) or "not generic", digits)
            except BadInput:
                shape = "depends on the parameters"
            ratios.append(
                {"from": u, "to": v, "support": f"[{rounded(weight, digits)}, inf)", "shape": shape}
            )
    if options.json:
        entries = [[u, v, rounded(weight, digits)] for (u, v), weight in coefficients.items()]
        print(dumps({"coefficients": entries, "solution": solution, "ratios": ratios}, ensure_ascii=False))
        return 0
    print("Random coefficients:")
    print_matrix(coefficients, digits)
    print("\nSolution:")
    print(*(f"U_{u} = {value}" for u, value in solution.items()), sep="\n", end="\n\n")
    rows = [[f"U_{ratio['to']}/U_{ratio['from']}", ratio["support"], ratio["shape"]] for ratio in ratios]
    print(table([["ratio", "support", "Weibull shape"], *rows]))
    return 0
