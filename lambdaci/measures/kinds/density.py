"""A Lebesgue density on open orthants of a face."""

from collections.abc import Iterator
from itertools import product

from lambdaci import limits
from lambdaci.algebra.expr import MINUS_ONE, ONE
from lambdaci.measures.part import Explicit, Part, Source
from lambdaci.measures.pieces import Coordinate

SIGNS = {"+": (ONE,), "-": (MINUS_ONE,), "−": (MINUS_ONE,), "*": (ONE, MINUS_ONE)}


def read(source: Source) -> Iterator[Part]:
    entry = source.keys("density", "signs")
    signs = entry.get("signs", "+" * len(source.on))
    if len(signs.text()) != len(source.on) or not set(signs.text()) <= set(SIGNS):
        signs.fail(f"expected one of +, - and * for each of the {len(source.on)} coordinates")
    if 2 ** signs.text().count("*") > limits.ORTHANTS:
        signs.fail(f"a part may cover at most {limits.ORTHANTS:,} orthants")
    sizes = [source.size(i) for i in source.on]
    for orthant in product(*(SIGNS[sign] for sign in signs.text())):
        coordinates = {i: Coordinate(sign, x) for i, sign, x in zip(source.on, orthant, sizes, strict=True)}
        names = {x.name: sign * x for sign, x in zip(orthant, sizes, strict=True)}
        piece = source.piece(coordinates, sizes, source.formula(entry["density"], names))
        negative = [x.name for sign, x in zip(orthant, sizes, strict=True) if sign is MINUS_ONE]
        where = f" where {', '.join(negative)} < 0 (a point is given by absolute values)" if negative else ""
        yield Explicit(source, piece, f"the density is negative{where}", entry["density"])
