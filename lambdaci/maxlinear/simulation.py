"""Seeded samples of a recursive model, in floating point."""

from collections.abc import Mapping, Sequence
from math import cos, gamma, log, pi, tan

import numpy as np

from lambdaci.errors import BadInput
from lambdaci.maxlinear.decimals import Floats

MOST_CELLS = 20_000_000


def frechet(rng: np.random.Generator, alpha: float, mass: float, size: int) -> Floats:
    """The law with exponent measure η((t, ∞)) = mass·t^(−α)."""
    return np.asarray((mass / rng.standard_exponential(size)) ** (1 / alpha))


def stable(rng: np.random.Generator, alpha: float, mass: float, size: int) -> Floats:
    """A stable law with that Lévy measure, by the method of Chambers, Mallows and Stuck."""
    if alpha >= 2:
        raise BadInput("no random vector has this Lévy measure: alpha must be below 2")
    angle, wait = rng.uniform(-pi / 2, pi / 2, size), rng.standard_exponential(size)
    if alpha == 1:
        turned = pi / 2 + angle
        unit = turned * np.tan(angle) - np.log(pi / 2 * wait * np.cos(angle) / turned)
        return np.asarray(mass * (unit + log(mass * pi / 2)))
    skew = tan(pi * alpha / 2)
    turned = alpha * angle + np.arctan(skew)
    unit = np.sin(turned) / np.cos(angle) ** (1 / alpha) * (np.cos(angle - turned) / wait) ** (1 / alpha - 1)
    scale = mass * gamma(1 - alpha) * cos(pi * alpha / 2) * (1 + skew**2) ** 0.5
    return np.asarray(scale ** (1 / alpha) * unit)


def propagate(
    values: Floats,
    order: Sequence[int],
    parents: Sequence[Mapping[int, float]],
    linear: bool,
    noise: Floats | None,
) -> None:
    """Turn the innovations in `values`, one row a node, into the solution of the structural equations."""
    join = np.add if linear else np.maximum
    for v in order:
        for u, weight in parents[v].items():
            join(values[v], weight * values[u], out=values[v])
        if noise is not None:
            values[v] *= noise[v]
