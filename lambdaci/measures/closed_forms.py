"""Exponent functions of parts, where a formula is known, and the masses of boxes that follow."""

from collections.abc import Mapping
from itertools import combinations, product

from lambdaci.algebra.expr import HALF, ZERO, Expr, add, call, lift, log, mul
from lambdaci.algebra.sign_sets import POS
from lambdaci.measures.kinds._family import Family
from lambdaci.measures.kinds.exponent import Exponent
from lambdaci.measures.kinds.forest import Forest
from lambdaci.measures.kinds.husler_reiss import HuslerReiss
from lambdaci.measures.kinds.log_gaussian import LogGaussian
from lambdaci.measures.kinds.logistic import Logistic
from lambdaci.measures.kinds.negative_logistic import NegativeLogistic
from lambdaci.measures.part import Part

MOST_ALTERNATING = 10


def exponent_function(part: Part, levels: Mapping[int, Expr]) -> Expr | None:
    """The part's mass where some of these coordinates exceeds its positive level."""
    source, own = part.source, {i: y for i, y in levels.items() if part.on >> i & 1}
    for i in own if source.moves else ():
        scale, power = source.moves[i]
        if not source.region.shows(scale, POS):
            return None
        own[i] = (own[i] / scale) ** (1 / power)
    found = _plain(part, own) if own else ZERO
    return found and source.weight * found


def box_mass(part: Part, lower: Mapping[int, Expr], upper: Mapping[int, Expr]) -> Expr | None:
    """The part's mass where lower < y ≤ upper, by inclusion and exclusion.

    The levels are positive and in order, and there is a lower one. No part with a formula charges a level.
    """
    if len(lower) > MOST_ALTERNATING:
        return None
    terms = []
    for lowered in product((False, True), repeat=len(lower)):
        corner = {**upper, **{i: y for (i, y), low in zip(lower.items(), lowered, strict=True) if low}}
        if not (found := exponent_function(part, corner)):
            return None
        terms.append(found if sum(lowered) % 2 else -found)
    return add(*terms)


def _husler_reiss(gamma: Expr, x: Expr, y: Expr) -> Expr:
    """Example 2.2."""
    root = gamma**HALF
    return add(*(call("Phi", root / 2 + log(v / u) / root) / u for u, v in ((x, y), (y, x))))


def _plain(part: Part, levels: dict[int, Expr]) -> Expr | None:
    ys = list(levels.values())
    if isinstance(part, Exponent):
        return part.exceeding(levels)
    if len(ys) == 1 and isinstance(part, Family | Forest):
        if part.margin is LogGaussian.margin:
            return -log(call("Phi", log(ys[0])))
        return 1 / ys[0] if part.margin is Family.margin else None
    if isinstance(part, Logistic):
        return add(*(y ** (-1 / part.theta) for y in ys)) ** part.theta
    if isinstance(part, NegativeLogistic) and len(ys) <= MOST_ALTERNATING:
        groups = (group for count in range(len(ys)) for group in combinations(ys, count + 1))
        return -add(*((-1) ** len(g) * add(*(y**part.theta for y in g)) ** (-1 / part.theta) for g in groups))
    if len(ys) != 2:
        return None
    i, j = levels
    if isinstance(part, HuslerReiss):
        return _husler_reiss(lift(part.variogram.rows[part.position[i]][part.position[j]]), *ys)
    if isinstance(part, LogGaussian) and part.regular():
        return -log(part.distribution(*ys))
    return _forest_pair(part, levels) if isinstance(part, Forest) else None


def _forest_pair(forest: Forest, levels: dict[int, Expr]) -> Expr | None:
    """The margin on two nodes is again (20), with the product of the p on their path."""
    singles = [found for i, y in levels.items() if (found := _plain(forest, {i: y}))]
    if len(singles) < 2:
        return None
    if not (edges := forest.edges_between(*levels)):
        return add(*singles)
    gammas, family = [edge.link.gamma for edge in edges if edge.link.gamma], edges[0].link.family
    if len(gammas) == len(edges):
        joint: Expr | None = _husler_reiss(add(*gammas), *levels.values())
    else:
        joint = _plain(family, levels) if family and len(edges) == 1 else None
    alive = mul(*(edge.p for edge in edges))
    return joint and alive * joint + (1 - alive) * add(*singles)
