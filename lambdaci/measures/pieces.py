"""Pieces: what every measure here is a sum of.

A piece is the image of `density`(t) dt on (0, ∞)^k under a map whose every coordinate is scale·t_j^power or
a constant. With k = 0 it is an atom, with k = 1 a ray, and with one t_j for each coordinate a density.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from lambdaci.algebra.expr import ONE, ZERO, Expr, Symbol, mul, num
from lambdaci.algebra.integrals import integrate
from lambdaci.algebra.mass import Mass
from lambdaci.algebra.normal import normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.traversal import substitute
from lambdaci.measures.variables import members, subset_of


class Coordinate(NamedTuple):
    scale: Expr
    latent: Symbol | None = None
    power: Expr = ONE
    """Always positive."""

    @property
    def formula(self) -> Expr:
        return self.scale * self.latent**self.power if self.latent else self.scale


ORIGIN = Coordinate(ZERO)


class Chart(NamedTuple):
    """A piece written in some of its own coordinates, whose sizes |y| take the place of the t_j."""

    coordinates: dict[int, Coordinate]
    change: dict[Symbol, Expr]
    jacobian: Expr


@dataclass(frozen=True, eq=False)
class Piece:
    coordinates: Mapping[int, Coordinate]
    """By variable; the others are zero."""
    latents: tuple[Symbol, ...]
    density: Expr
    region: Region
    ladder: Hashable = None
    """If set, this atom is repeated at every small scale, in the way that this value identifies."""
    _marginals: dict[frozenset[Symbol], Expr] = field(default_factory=dict)

    @cached_property
    def face(self) -> int:
        return subset_of(i for i, c in self.coordinates.items() if not self.region.equal(c.scale, ZERO))

    @property
    def orthant(self) -> dict[int, int]:
        """The sign of each nonzero coordinate."""
        return {i: self.region.sign(self.coordinates[i].scale) for i in members(self.face)}

    @property
    def singular(self) -> bool:
        """Whether it lies on a Lebesgue null set of its face."""
        return len({self.coordinates[i].latent for i in members(self.face)} - {None}) < self.face.bit_count()

    @cached_property
    def mass(self) -> Mass:
        return Mass(self.density, self.latents, self.region, repeated=self.ladder is not None)

    def marginal(self, keep: int) -> Piece:
        """The same piece with the other coordinates forgotten; nothing is integrated yet."""
        kept = {i: c for i, c in self.coordinates.items() if keep >> i & 1}
        if len(kept) == len(self.coordinates):
            return self
        piece = replace(self, coordinates=kept)
        piece.__dict__["mass"] = self.mass
        return piece

    def weighted(self, weight: Expr) -> Piece:
        return self if weight is ONE else replace(self, density=weight * self.density, _marginals={})

    def moved(self, moves: Mapping[int, tuple[Expr, Expr]]) -> Piece:
        """The image under y ↦ scale·sign(y)·|y|^power, for (scale, power) by variable."""
        coordinates = dict(self.coordinates)
        for i, (old, latent, rate) in self.coordinates.items():
            scale, power = moves[i]
            if power is not ONE and (sign := self.region.sign(old)):
                old = sign * (sign * old) ** power
            coordinates[i] = Coordinate(scale * old, latent, rate * power if latent else ONE)
        return replace(self, coordinates=coordinates, ladder=self.ladder and tuple(moves.items()))

    @cached_property
    def hidden(self) -> frozenset[Symbol]:
        """The t_j that no coordinate shows."""
        shown = {c.latent for i, c in self.coordinates.items() if self.face >> i & 1}
        return frozenset(self.latents) - shown

    def chart(self, first: int, sizes: Mapping[int, Symbol]) -> Chart:
        """Each t_j is replaced by the size of the first coordinate that shows it, preferring `first`."""
        leads: dict[Symbol, tuple[Symbol, Expr, Expr]] = {}
        coordinates, change, jacobian = {}, {}, []
        for i in sorted(self.coordinates, key=lambda i: (not first >> i & 1, i)):
            scale, latent, power = self.coordinates[i]
            if not self.face >> i & 1:
                continue
            if latent is None:
                coordinates[i] = Coordinate(normal(scale))
                continue
            if latent not in leads:
                sign = self.region.sign(scale)
                size, unit = sizes[i], scale * sign
                leads[latent] = size, unit, power
                if (t := (size / unit) ** (1 / power)) is not latent:
                    change[latent] = t
                    jacobian.append(t / (power * size))
                coordinates[i] = Coordinate(num(sign), size)
            else:
                size, unit, rate = leads[latent]
                ratio = normal(power / rate)
                coordinates[i] = Coordinate(normal(scale / unit**ratio), size, ratio)
        return Chart(coordinates, change, mul(*jacobian))

    def density_in(self, chart: Chart) -> Expr:
        if self.hidden not in self._marginals:
            self._marginals[self.hidden] = integrate(self.density, self.hidden, self.region)
        return substitute(self._marginals[self.hidden], chart.change) * chart.jacobian
