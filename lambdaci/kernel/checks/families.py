"""Lemmas about logistic-type families, forests and glued measures. `docs/families.md` has the proofs."""

from collections.abc import Sequence
from typing import TypeVar

from lambdaci.algebra.sign_sets import POS
from lambdaci.errors import Rejected, located, require
from lambdaci.kernel.checks import equations
from lambdaci.kernel.checks.logic import graph_of
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Equation, Fact
from lambdaci.measures.kinds._family import Family, PowerOfSum
from lambdaci.measures.kinds._graphical import Graphical
from lambdaci.measures.kinds.forest import Forest
from lambdaci.measures.part import Part
from lambdaci.measures.variables import members

Kind = TypeVar("Kind", bound=Part)


def alone(setting: Setting, subset: int, kind: type[Kind], charged: bool = False) -> Kind:
    """The one part on these variables; those outside it are zero, and so count for nothing in a statement."""
    part = setting.measure.alone(subset)
    if not isinstance(part, kind):
        raise Rejected("these variables do not come from one part of this kind alone")
    require(not charged or setting.scope.region.sign(part.source.weight) > 0, "its weight is zero")
    return part


def power_of_sum(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    a, b, c = fact.sets
    part = alone(setting, a | b | c, PowerOfSum, charged=True)
    require(a & part.on and b & part.on and part.regular(), "no density joins A and B")
    return [[f"{part.kind}, where {part.convention}"]]


def graphoid(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    """With no density, a family lies on the axes, where every statement holds, or has two variables."""
    part = alone(setting, fact.sets[0], Family)
    return [[f"the marginal is that of one {part.kind} part"]]


def separated(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    a, b, c = fact.sets
    part = alone(setting, a | b | c, Graphical)
    require(part.graph.separates(a & part.on, b, c), "the graph does not have this separation")
    return [[f"this is a separation in the graph of {part.source.entry.place}"]]


def markov(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    part, graph = alone(setting, setting.variables.all, Graphical), graph_of(fact)
    require(not graph.directed and part.graph.edges <= graph.edges, "the graph lacks an edge of the part")
    return [[f"the graph has every edge of {part.source.entry.place}"]]


def open_path(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    (a, b, c), region, variables = fact.sets, setting.scope.region, setting.variables
    forest = alone(setting, a | b | c, Forest, charged=True)
    with located("witness"):
        start, end = (variables.index(witness[key].scalar()) for key in ("from", "to"))
    ends = 1 << start | 1 << end
    require(a & ends and b & ends, "the path must join A and B")
    path, given = forest.path(start, end), set(members(c))
    require(path and given.isdisjoint(path), "no path joins the two and avoids C")
    edges = forest.edges_between(start, end)
    require(all(region.sign(edge.p) > 0 for edge in edges), "an edge of the path has p = 0")
    require(all(edge.link.homogeneous for edge in edges[1:]), "an edge of the path is not homogeneous")
    require(forest.explodes(), "the margin is not shown to have infinite mass")
    forced = forest.spread(path, lambda edge, v: v not in given and not region.shows(1 - edge.p, POS))
    for u in forced:
        for v, edge in forest.near[u].items():
            if v in given and not edge.link.positive:
                require(region.sign(1 - edge.p) > 0, "an edge into C has a density that may vanish")
    names = [variables.names[v] for v in path]
    shown = "-".join(names if len(names) <= 20 else [*names[:9], "…", *names[-9:]])
    return [[f"the path {shown} avoids C, and each of its edges has p > 0"]]


def residual(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    require(
        isinstance(fact.detail, Equation) and fact.detail.quantity == "eta", "the identity is not about η"
    )
    return (equations.equal if fact.holds else equations.different)(setting, fact, premises, witness)


def faithful(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    """`open_path` applies to every path, so the statements are the separations, and these satisfy (L5)."""
    forest, region = alone(setting, fact.sets[0], Forest), setting.scope.region
    require(forest.explodes(), "the margin is not shown to have infinite mass")
    for edge in forest.edges:
        require(edge.link.homogeneous, "an edge is not homogeneous")
        require(edge.link.positive or region.shows(1 - edge.p, POS), "an edge has a density that may vanish")
    return [["the statements that hold are exactly the separations in the forest of the edges with p > 0"]]
