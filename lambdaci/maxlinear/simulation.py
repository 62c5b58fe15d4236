"""Seeded samples of a recursive model, in floating point."""

from fractions import Fraction
from math import cos, gamma, log, pi, tan

import numpy as np

from lambdaci.algebra.enclosure import refinements
from lambdaci.algebra.expr import Expr
from lambdaci.errors import BadInput
from lambdaci.maxlinear.decimals import Floats
from lambdaci.maxlinear.weights import whole
from lambdaci.measures.kinds._recursive import Recursive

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
    return np.asarray(np.power(scale, 1 / alpha) * unit)


def _float(e: Expr) -> float:
    if e.free:
        raise BadInput(f"give values to the parameters: {', '.join(sorted(x.name for x in e.free))}")
    return float(next(refinements(e)).mid())


def simulate(model: Recursive, size: int, seed: int, noise: Fraction, index: Fraction) -> Floats:
    source, linear, count = model.source, model.kind == "linear", len(model.order)
    size, seed = whole("the number of rows", size, 1, MOST_CELLS // count), whole("the seed", seed, 0)
    if not model.alpha or source.moves:
        raise BadInput("a model with `radial`, `scale` or `power` cannot be simulated")
    if noise and linear:
        raise BadInput("propagating noise is defined for max-linear models")
    if (mass := _float(source.weight)) <= 0:
        raise BadInput("the weight must be positive")
    # Two streams, so that a seed gives the same innovations with and without noise.
    first, second = np.random.default_rng(seed).spawn(2)
    draw, join = (stable, np.add) if linear else (frechet, np.maximum)
    values = np.empty((count, size))
    with np.errstate(all="ignore"):
        for v in range(count):
            values[v] = _float(model.diagonal[v]) * draw(first, _float(model.alpha[v]), mass, size)
        for v in model.order:
            for u, weight in model.parents[v].items():
                join(values[v], _float(weight) * values[u], out=values[v])
            if noise:
                values[v] *= np.exp(second.gamma(float(index), float(noise), size))
    if not np.isfinite(values).all() or not (linear or values.all()):
        raise BadInput("the sample is out of the range of floating point; try a larger alpha or less noise")
    return values.T
