"""Propagating noise (Buck and Klüppelberg): U_i = max(Z_i, c_ki·U_k for parents k)·ε_i, with ε ≥ 1."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from lambdaci.maxlinear.matrices import Label, Matrix
from lambdaci.maxlinear.showing import exact
from lambdaci.maxlinear.star import Star
from lambdaci.maxlinear.weights import ONE, Weight

_ADVICE = "give values to the noise and the parameters, with few digits, or take a part of the graph"


def _diagonal(noise: Mapping[Label, Weight]) -> Matrix:
    return Matrix(noise, noise, {u: {u: eps} for u, eps in noise.items()})


def random_coefficients(weights: Matrix, noise: Mapping[Label, Weight]) -> Matrix:
    """B̄ = diag(ε) ⊙ (I ∨ C̄)^⊙(d−1), where c̄_ji = c_ji·ε_i."""
    star = Star(weights @ _diagonal(noise))
    star.refuse_long(_ADVICE)
    return _diagonal(noise) @ star


def solution(
    weights: Matrix, noise: Mapping[Label, Weight], innovations: Mapping[Label, Weight]
) -> dict[Label, Weight]:
    """U = Z ⊙ B̄: the heaviest paths from one more node, whose edges have the weights Z_i·ε_i."""
    source, noisy = object(), weights @ _diagonal(noise)
    if not all(isinstance(eps, Fraction) for eps in noise.values()):
        # The solution then has a term for each entry of B̄.
        Star(noisy).refuse_long(_ADVICE)
    rows = {source: {u: z * noise[u] for u, z in innovations.items() if z}} | {u: noisy.row(u) for u in noise}
    star = Star(Matrix(rows, rows, rows))
    return {v: star[source, v] for v in weights.nodes}


class Support(NamedTuple):
    """A closed interval; None stands for ∞."""

    low: Weight
    high: "Weight | None"

    def __str__(self) -> str:
        return f"[{exact(self.low)}, " + ("inf)" if self.high is None else f"{exact(self.high)}]")


def support(star: Star, top: Label, bottom: Label) -> Support:
    """That of U_top/U_bottom, with or without noise."""
    if top == bottom:
        return Support(ONE, ONE)
    return Support(star[bottom, top], ONE / star[top, bottom] if star[top, bottom] else None)


def weibull_shape(star: Star, u: Label, v: Label, index: Fraction) -> Fraction | None:
    """The index of ln ε times the number of edges on the critical path, if there is exactly one."""
    steps = star.critical_length(u, v)
    return index * steps if steps else None
