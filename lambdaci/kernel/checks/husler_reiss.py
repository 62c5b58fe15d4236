"""Statements about a Hüsler–Reiss part, as linear algebra. `docs/families.md` has the proofs."""

from collections.abc import Iterator, Sequence
from itertools import product

from lambdaci.algebra.expr import Expr, lift
from lambdaci.algebra.sign_sets import NONZERO, ZERO_SIGN
from lambdaci.errors import Rejected, require
from lambdaci.kernel.checks.families import alone
from lambdaci.kernel.checks.logic import graph_of
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact
from lambdaci.measures.kinds.husler_reiss import HuslerReiss
from lambdaci.measures.variables import members

CONVENTION = [HuslerReiss.convention]


def _covariances(part: HuslerReiss, fact: Fact) -> Iterator[tuple[tuple[int, int], Expr]]:
    """For each pair in A × B, something that vanishes for all of them just if the statement holds."""
    a, b, c = (subset & part.on for subset in fact.sets)
    require(a and b and c, "each of the three sets must meet the part")
    pairs = product(members(a), members(b))
    if a | b | c == part.on and part.variogram.rational:
        support = part.support(part.on)
        return ((pair, lift(int((min(pair), max(pair)) in support))) for pair in pairs)
    rows = part.variogram.conditional(*map(part.positions, (a, b, c)))
    return zip(pairs, (lift(x) for row in rows for x in row), strict=True)


def uncorrelated(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    part = alone(setting, sum(fact.sets), HuslerReiss)
    found = [x for _, x in _covariances(part, fact)]
    region = setting.scope.region
    require(not any(region.shows(x, NONZERO) for x in found), "a conditional covariance is not zero")
    require(not any(map(region.sign, found)), "a conditional covariance is not zero")
    return [["given y_C, log y_A and log y_B are Gaussian and uncorrelated"], CONVENTION]


def correlated(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    part, region = alone(setting, sum(fact.sets), HuslerReiss, charged=True), setting.scope.region
    for (u, v), x in _covariances(part, fact):
        if region.shows(x, NONZERO):
            if part.variogram.rational:
                return [*_violation(setting, part, fact), CONVENTION]
            first, second = map(setting.variables.coordinate, (u, v))
            return [[f"the conditional covariance of log {first} and log {second} is ", x], CONVENTION]
    raise Rejected("no conditional covariance is shown to be nonzero")


def _violation(setting: Setting, part: HuslerReiss, fact: Fact) -> Note:
    """How far the statement is from holding, and whether rounding could be why."""
    a, b, c = fact.sets
    nodes, found = list(members((a | b | c) & part.on)), part.sensitivity(a | b | c)
    sides = ([i for i, v in enumerate(nodes) if side >> v & 1] for side in (a, b))
    pairs = list(product(*sides))
    i, j = max(pairs, key=lambda pair: abs(found.correlation(*pair)))
    first, second = (setting.variables.coordinate(nodes[k]) for k in (i, j))
    note = [[f"the partial correlation of log {first} and log {second} is {found.correlation(i, j):.3g}"]]
    if part.radii:
        slack = f"{float(max(map(max, part.radii))):.1g}"
        if any(found.certain(*pair) for pair in pairs):
            note.append([f"rounding cannot explain it: it stays if entries of Γ move by up to {slack}"])
        else:
            note.append([f"the last digit of the input could explain it: entries of Γ may be off by {slack}"])
    return note


def markov(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    part, graph = alone(setting, setting.variables.all, HuslerReiss), graph_of(fact)
    require(not graph.directed, "the graph must be undirected")
    region = setting.scope.region
    others = [x for pair, x in part.support(graph.nodes).items() if pair not in graph.edges]
    require(not any(region.shows(x, NONZERO) for x in others), "Θ is not zero at a missing edge")
    for x in others:
        if not region.shows(x, ZERO_SIGN):
            raise region.doubt(x, "Θ is not shown to be zero at a missing edge")
    return [["the precision matrix Θ is zero at every missing edge"], CONVENTION]


def minimal(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    markov(setting, fact, premises, witness)
    part, graph = alone(setting, setting.variables.all, HuslerReiss, charged=True), graph_of(fact)
    support, region = part.support(graph.nodes), setting.scope.region
    require(
        all(pair in support and region.sign(support[pair]) for pair in graph.edges), "Θ is zero at an edge"
    )
    return [["the precision matrix Θ is zero at the missing edges and nowhere else"], CONVENTION]
