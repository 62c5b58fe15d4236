"""Marginal and modified densities (16), with respect to the measure μ of (19)."""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod

from lambdaci import limits
from lambdaci.algebra.expr import ONE, Expr, add
from lambdaci.errors import Undecided
from lambdaci.measures.measure import Measure
from lambdaci.measures.variables import members, subset_of

Orthant = Mapping[int, int]
"""The sign of each coordinate: −1, 0 or 1."""


class Singular(Undecided):
    """There is no density: an atom, a ray or a surface is shown to have mass."""


def modified_density(measure: Measure, orthant: Orthant) -> Expr:
    """λ̄_D on an orthant of a face of ℝ^D, in the sizes of the coordinates; λ_D unless all signs are 0."""
    keep, nonzero = subset_of(orthant), {i: sign for i, sign in orthant.items() if sign}
    if not nonzero:
        return ONE
    terms, sizes, face = [], measure.sizes(keep), subset_of(nonzero)
    for piece in measure.marginal(keep):
        if piece.face == face and piece.orthant == nonzero:
            if not piece.singular:
                terms.append(piece.density_in(piece.chart(0, sizes)))
            elif not piece.mass.zero:
                reason = f"Λ has no density on the face {{{measure.variables.show(piece.face)}}}"
                if piece.mass.positive:
                    raise Singular(f"{reason}: an atom, a ray or a surface has mass there")
                raise piece.mass.doubt(f"perhaps {reason}")
    return add(*terms)


def orthants(measure: Measure, keep: int) -> Iterator[dict[int, int]]:
    """All orthants of faces with signs that Λ gives to each coordinate, lower faces first."""
    seen = {i: {0} for i in members(keep)}
    for piece in measure.marginal(keep):
        for i, sign in piece.orthant.items():
            seen[i].add(sign)
    if prod(map(len, seen.values())) > limits.ORTHANTS:
        raise Undecided(f"there are more than {limits.ORTHANTS:,} faces and orthants")
    found = product(*(sorted(signs, key=(1, -1, 0).index) for signs in seen.values()))
    return (dict(zip(seen, signs, strict=True)) for signs in sorted(found, key=lambda s: sum(map(abs, s))))


def within(orthant: Orthant, subset: int) -> dict[int, int]:
    return {i: sign for i, sign in orthant.items() if subset >> i & 1}


def excluded(orthant: Orthant, a: int, b: int, c: int) -> bool:
    """Whether y_A ≠ 0, y_B ≠ 0 and y_C = 0, where (17) is not asked for."""
    return [any(within(orthant, subset).values()) for subset in (a, b, c)] == [True, True, False]


def sides_of_factorisation(measure: Measure, orthant: Orthant, a: int, b: int, c: int) -> tuple[Expr, Expr]:
    """Those of (17): λ̄·λ̄_C and λ̄_{A∪C}·λ̄_{B∪C}."""
    whole, given, left, right = (
        modified_density(measure, within(orthant, s)) for s in (a | b | c, c, a | c, b | c)
    )
    return whole * given, left * right
