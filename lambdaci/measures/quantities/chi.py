"""`chi(1, 2)`: the extremal correlation (30), the limit of Λ(y_i > u, y_j > u)/Λ(y_j > u) as u → ∞."""

from lambdaci.algebra.asymptotics import degree, limit
from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import ONE, ZERO, Expr, call, coordinate
from lambdaci.algebra.normal import normal
from lambdaci.algebra.sign_sets import POS
from lambdaci.errors import BadInput
from lambdaci.measures.kinds.forest import Forest
from lambdaci.measures.kinds.log_gaussian import LogGaussian
from lambdaci.measures.measure import Measure
from lambdaci.measures.quantities import Quantity, read_orthant
from lambdaci.measures.quantities.mass import beyond

LEVEL = coordinate("the level u")


def read_pair(arguments: str, measure: Measure) -> tuple[int, int]:
    orthant = read_orthant(arguments, measure)
    if list(orthant.values()) != [1, 1]:
        raise BadInput("name two variables, as in chi(1, 2)")
    i, j = orthant
    return i, j


def _tail(measure: Measure, nodes: tuple[int, ...], level: Expr) -> Expr:
    return normal(beyond(measure, dict.fromkeys(nodes, level)))


def _homogeneous(measure: Measure, keep: int) -> bool:
    pieces = measure.marginal(keep)
    if not all(c.latent and c.power is ONE for piece in pieces for c in piece.coordinates.values()):
        return False
    orders = {(k := degree(piece.density)) and normal(k + len(piece.latents)) for piece in pieces}
    return len(orders) == 1 and None not in orders


def log_gaussian_path(measure: Measure, i: int, j: int) -> list[Expr]:
    """The ρ of each edge from i to j, if the pair comes from a log-Gaussian part or tree; else nothing."""
    part, region = measure.alone(1 << i | 1 << j), measure.region
    if not isinstance(part, LogGaussian | Forest) or (1 << i | 1 << j) & ~part.on or part.source.moves:
        return []
    edges = part.edges_between(i, j) if isinstance(part, Forest) else []
    families = [edge.link.family for edge in edges] if isinstance(part, Forest) else [part]
    found = [family.rho for family in families if isinstance(family, LogGaussian)]
    if len(found) < len(families) or not found:
        return []
    return found if all(map(region.sign, [part.source.weight, *(edge.p for edge in edges)])) else []


def evaluate(arguments: str, measure: Measure) -> Quantity:
    (i, j), region = read_pair(arguments, measure), measure.region
    if 0 < len(rhos := log_gaussian_path(measure, i, j)) <= 2:
        # By Proposition 8.11, η < 1 unless ρ = 1.
        return Quantity(ZERO if region.sign(1 - rhos[0]) else ONE)
    joint, margin = _tail(measure, (i, j), LEVEL), _tail(measure, (j,), LEVEL)
    if (joint.binders or margin.binders) and _homogeneous(measure, 1 << i | 1 << j):
        joint, margin = _tail(measure, (i, j), ONE), _tail(measure, (j,), ONE)
    if not shown(margin, POS, region) and limit(call("above", margin), {LEVEL: ONE}, region) is not ONE:
        raise region.doubt(margin, "χ needs a margin with mass beyond every level")
    ratio = normal(joint / margin)
    return Quantity(limit(ratio, {LEVEL: ONE}, region) if LEVEL in ratio.free else ratio)
