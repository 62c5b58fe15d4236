"""`chi(1, 2)`: the extremal correlation (30), the limit of Λ(y_i > u, y_j > u)/Λ(y_j > u) as u → ∞."""

from collections.abc import Mapping

from lambdaci.algebra.asymptotics import degree, limit
from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import HALF, ONE, POS, ZERO, Expr, add, call, coordinate, lift, mul
from lambdaci.algebra.normal import normal
from lambdaci.errors import BadInput, Undecided
from lambdaci.measures.kinds._family import Family
from lambdaci.measures.kinds.forest import Forest
from lambdaci.measures.kinds.husler_reiss import HuslerReiss
from lambdaci.measures.kinds.log_gaussian import LogGaussian
from lambdaci.measures.kinds.logistic import Logistic
from lambdaci.measures.kinds.negative_logistic import NegativeLogistic
from lambdaci.measures.measure import Measure
from lambdaci.measures.part import Part
from lambdaci.measures.quantities import Quantity, read_orthant
from lambdaci.measures.quantities.mass import mass_of
from lambdaci.measures.variables import subset_of

LEVEL = coordinate("the level u")


def read_pair(arguments: str, measure: Measure) -> tuple[int, int]:
    orthant = read_orthant(arguments, measure)
    if list(orthant.values()) != [1, 1]:
        raise BadInput("name two variables, as in chi(1, 2)")
    i, j = orthant
    return i, j


def _husler_reiss(gamma: Expr) -> Expr:
    return 2 - 2 * call("Phi", gamma**HALF / 2)


def _closed_form(part: Part, i: int, j: int) -> Expr | None:
    """χ for a part with both margins y⁻², where a formula is known."""
    if isinstance(part, HuslerReiss):
        return _husler_reiss(lift(part.variogram.rows[part.position[i]][part.position[j]]))
    if isinstance(part, Logistic):
        return 2 - lift(2) ** part.theta
    if isinstance(part, NegativeLogistic):
        return lift(2) ** (-1 / part.theta)
    if isinstance(part, Forest) and part.margin is Family.margin:
        edges = part.edges_between(i, j)
        gammas, alive = (
            [edge.link.gamma for edge in edges if edge.link.gamma],
            mul(*(edge.p for edge in edges)),
        )
        if len(gammas) == len(edges):
            return alive * _husler_reiss(add(*gammas)) if edges else ZERO
        if len(edges) == 1 and (family := edges[0].link.family) and (own := _closed_form(family, i, j)):
            return alive * own
    return None


def _tail(measure: Measure, nodes: tuple[int, ...], level: Expr) -> Expr:
    """Λ(each of these coordinates exceeds the level)."""

    def exceeds(point: Mapping[int, Expr]) -> Expr:
        return mul(*(call("above", point[v] - level) for v in nodes))

    terms, keep = [], subset_of(nodes)
    for part in measure.parts:
        if keep & ~part.on:
            continue
        plain = not part.source.moves and not part.on & measure.zero
        if plain and len(nodes) == 2 and (closed := _closed_form(part, *nodes)):
            terms.append(part.source.weight * closed / level)
        elif found := mass_of(Measure([part], measure.scope, measure.variables, measure.zero), keep, exceeds):
            terms.append(found)
        else:
            raise Undecided("a mass away from the origin is infinite")
    return add(*terms)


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
