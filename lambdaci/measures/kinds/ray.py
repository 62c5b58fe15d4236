"""The image of radial(t) dt under t ↦ t·direction."""

from lambdaci.algebra.expr import ZERO, add
from lambdaci.algebra.sign_sets import POS
from lambdaci.measures.part import Explicit, Part, Source, T


def read(source: Source) -> list[Part]:
    entry = source.keys("direction", "radial")
    direction = source.numbers(entry["direction"])
    source.require(add(*(x**2 for x in direction)), POS, entry["direction"], "the direction is zero")
    radial = source.radial(entry["radial"]) if "radial" in entry else T**-2
    piece = source.ray({i: x for i, x in zip(source.on, direction, strict=True) if x is not ZERO}, radial)
    if "radial" in entry:
        return [Explicit(source, piece, "weight × radial is negative", entry["radial"])]
    return [Explicit(source, piece, "the weight is negative", entry.get("weight", 1))]
