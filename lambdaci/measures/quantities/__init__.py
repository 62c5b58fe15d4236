"""The left sides of identity claims. The module named after one has `evaluate(arguments, measure)`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lambdaci.algebra.expr import Expr
from lambdaci.errors import BadInput, quoted
from lambdaci.measures.measure import Measure

_ARGUMENT = re.compile(r"\s*(\w+)\s*(?:([<>=])\s*0\s*)?")


class Quantity(NamedTuple):
    value: Expr | None
    """None is ∞."""
    names: Mapping[str, Expr] = {}
    """The coordinates that the right side may use."""


def read_orthant(arguments: str, measure: Measure) -> dict[int, int]:
    """`y1, y2 = 0, y3 < 0` as a sign for each variable. A variable's name does as well as its coordinate."""
    variables, orthant = measure.variables, {}
    by_coordinate = {variables.coordinate(i): name for i, name in enumerate(variables.names)}
    for text in arguments.split(","):
        if not (found := _ARGUMENT.fullmatch(text)):
            raise BadInput(
                f"expected a coordinate such as y1, y1 = 0 or y1 < 0, found {quoted(text.strip())}"
            )
        index = variables.index(by_coordinate.get(found[1], found[1]))
        if index in orthant:
            raise BadInput(f"{found[1]} is named twice")
        orthant[index] = "<=>".index(found[2] or ">") - 1
    return orthant
