"""The edges of a forest: a mixture probability p and a bivariate density κ, as in (20)."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from lambdaci.algebra.asymptotics import degree
from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import ZERO, Expr, coordinate, lift
from lambdaci.algebra.formula import Condition
from lambdaci.algebra.integrals import integrate
from lambdaci.algebra.sign_sets import NONNEG, POS, ZERO_SIGN
from lambdaci.algebra.traversal import substitute
from lambdaci.measures.entries import Entry
from lambdaci.measures.kinds._family import Family
from lambdaci.measures.kinds._graphical import densities
from lambdaci.measures.kinds.husler_reiss import HuslerReiss
from lambdaci.measures.measure import read_parts
from lambdaci.measures.part import Part, Source, T
from lambdaci.measures.variograms import Variogram

FIRST, SECOND = coordinate("y_i"), coordinate("y_j")
"""The ends of an edge, in the order of its `on`. Edges with one formula then share its checks."""


class Link:
    """A density κ(FIRST, SECOND), given by a formula."""

    margin: Expr | None = None
    """Its margin, where that is known without integration."""
    gamma: Expr | None = None
    """Γ, if it is a Hüsler–Reiss density."""
    family: Family | None = None

    def __init__(self, source: Source, place: str, formula: Expr) -> None:
        self.region, self.place, self.formula = source.region, place, formula

    @cached_property
    def kappa(self) -> Expr:
        return self.formula

    @cached_property
    def positive(self) -> bool:
        return self.margin is not None or shown(self.kappa, POS, self.region)

    @cached_property
    def homogeneous(self) -> bool:
        return self.margin is Family.margin or degree(self.kappa) is not None

    def conditions(self, margin: Expr) -> Iterator[Condition]:
        cause = f"the margins of this edge are not {margin}, the `margin` of the forest"
        if self.margin is not None:
            yield Condition(self.margin - margin, ZERO_SIGN, cause, self.place)
            return
        yield Condition(self.kappa, NONNEG, "the density is negative", self.place)
        for kept, other in ((FIRST, SECOND), (SECOND, FIRST)):
            found = substitute(integrate(self.kappa, [other], self.region), {kept: T})
            yield Condition(found - margin, ZERO_SIGN, cause, self.place)


class HuslerReissLink(Link):
    """(32); `formula` is Γ."""

    margin = Family.margin

    def __init__(self, source: Source, place: str, formula: Expr) -> None:
        super().__init__(source, place, formula)
        self.gamma = formula

    @cached_property
    def kappa(self) -> Expr:
        return Variogram([[ZERO, self.formula], [self.formula, ZERO]]).density([FIRST, SECOND])


class Edge(NamedTuple):
    u: int
    v: int
    p: Expr
    link: Link

    def kappa(self, source: Source) -> Expr:
        return substitute(self.link.kappa, {FIRST: source.size(self.u), SECOND: source.size(self.v)})


class EdgeReader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.links: dict[tuple[type, Expr], Link] = {}
        self.parts: list[Part] = []
        """Those that edges name by `kind`."""

    def read(self, entry: Entry) -> Edge:
        source = self.source
        u, v = source.indices(entry["on"], 2)
        p = source.number(entry.get("p", 1), NONNEG, "p is not in [0, 1]")
        source.require(1 - p, NONNEG, entry.get("p", 1), "p is not in [0, 1]")
        if "kind" in entry:
            return self._from_part(entry, u, v, p)
        if ("gamma" in entry.only("on", "p", "gamma", "density", "kind")) == ("density" in entry):
            entry.fail("give one of `gamma`, `density` and `kind`")
        if "gamma" in entry:
            gamma = source.number(entry["gamma"], POS, "gamma is not positive")
            return Edge(u, v, p, self._link(HuslerReissLink, entry, gamma))
        kappa = source.formula(entry["density"], {source.size(u).name: FIRST, source.size(v).name: SECOND})
        return Edge(u, v, p, self._link(Link, entry["density"], kappa))

    def _link(self, kind: type[Link], entry: Entry, formula: Expr) -> Link:
        if (kind, formula) not in self.links:
            self.links[kind, formula] = kind(self.source, entry.place, formula)
        return self.links[kind, formula]

    def _from_part(self, entry: Entry, u: int, v: int, p: Expr) -> Edge:
        source, table = self.source, {key: value for key, value in entry.table().items() if key != "p"}
        parts = read_parts(Entry(table, entry.place), source.scope, source.variables)
        self.parts += parts
        family = parts[0] if parts and table.keys().isdisjoint(("weight", "scale", "power")) else None
        if isinstance(family, HuslerReiss):
            return Edge(u, v, p, self._link(HuslerReissLink, entry, lift(family.variogram.rows[0][1])))
        if isinstance(family, Family) and family.regular():
            link = self._link(Link, entry, family.density([u, v], [FIRST, SECOND]))
            link.margin, link.family = family.margin, family
            return Edge(u, v, p, link)
        found = densities(source, parts, 1 << u | 1 << v)
        if isinstance(family, Family):
            # Its mass lies on the axes, which is p = 0 with any κ.
            link = self._link(Link, entry, family.margin)
            link.margin = family.margin
            return Edge(u, v, ZERO, link)
        if set(found) != {frozenset({(u, 1), (v, 1)})}:
            entry.fail('an edge is a density where both ends are positive; for more, use kind = "glued"')
        kappa = substitute(found.popitem()[1], {source.size(u): FIRST, source.size(v): SECOND})
        return Edge(u, v, p, self._link(Link, entry, kappa))
