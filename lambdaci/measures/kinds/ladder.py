"""A finite table of points, repeated at the scales 2⁻ⁿ for n ≥ 0.

A state s ≥ 1 at scale n stands for the value (2 − 1/s)·2⁻ⁿ, so every nonzero coordinate shows n.
"""

from collections.abc import Iterator

from lambdaci.algebra.expr import num
from lambdaci.measures.part import Explicit, Part, Source
from lambdaci.measures.pieces import Coordinate, Piece


def read(source: Source) -> Iterator[Part]:
    entry = source.keys("points", "masses")
    points = entry["points"].items()
    for point, mass in zip(points, entry.get("masses", [1] * len(points)).items(len(points)), strict=True):
        states = [item.integer() for item in point.items(len(source.on))]
        if min(states) < 0 or not any(states):
            point.fail("the states are 0, 1, 2, …, and not all 0")
        coordinates = {i: Coordinate(num(state)) for i, state in zip(source.on, states, strict=True) if state}
        piece = Piece(coordinates, (), source.number(mass), source.region, ladder=True)
        yield Explicit(source, piece, "the mass is negative", mass)
