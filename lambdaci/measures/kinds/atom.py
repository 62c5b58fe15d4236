"""A point mass."""

from lambdaci.algebra.expr import ONE, ZERO, add
from lambdaci.algebra.sign_sets import POS
from lambdaci.measures.part import Explicit, Part, Source
from lambdaci.measures.pieces import Coordinate


def read(source: Source) -> list[Part]:
    entry = source.keys("at")
    point = source.numbers(entry["at"])
    source.require(add(*(x**2 for x in point)), POS, entry["at"], "the origin is not a point of the space")
    piece = source.piece(
        {i: Coordinate(x) for i, x in zip(source.on, point, strict=True) if x is not ZERO}, [], ONE
    )
    return [Explicit(source, piece, "the weight is negative", entry.get("weight", 1))]
