"""Maxima and minima of powers c·y^(−p), written as sums of multiples of maxima alone."""

from lambdaci.algebra.expr import ONE, ZERO, Expr, Symbol, add, by_variation, is_call, split, summands
from lambdaci.algebra.normal import normal
from lambdaci.algebra.printing import sides
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, NONNEG, POS
from lambdaci.errors import Undecided

MOST_MAXIMA = 4096

Power = tuple[Expr, Symbol, Expr]
"""c, y and p in c·y^(−p), with c and p positive."""
Maxima = dict[frozenset[Power], Expr]
"""Σ coefficient·max(powers); the maximum of nothing is 0."""


def _combined(*parts: tuple[Expr, Maxima]) -> Maxima:
    total: Maxima = {}
    for factor, part in parts:
        for powers, coefficient in part.items():
            total[powers] = add(total.get(powers, ZERO), factor * coefficient)
    return {powers: coefficient for powers, coefficient in total.items() if coefficient is not ZERO}


def _join(a: Maxima, b: Maxima, largest: bool) -> Maxima:
    """The indicator of max ≤ t is a product, so maxima multiply; and min(a, b) = a + b − max(a, b)."""
    if len(a) * len(b) > MOST_MAXIMA:
        raise Undecided("there are too many maxima and minima")
    both = _combined(*((x, {s | t: y}) for s, x in a.items() for t, y in b.items()))
    return both if largest else _combined((ONE, a), (ONE, b), (-ONE, both))


def lattice(e: Expr, region: Region, scale: Expr = ONE, k: Expr = ONE) -> Maxima:
    """scale·e^k, where e is built from powers by `max`, `min`, positive factors and exponents."""
    varying, constant = by_variation(e)
    if not region.shows(constant, NONNEG):
        raise region.doubt(constant, f"{e} may be negative")
    if not region.sign(constant):
        if not region.shows(k, POS):
            raise Undecided(f"{e} is zero, and is raised to a power that may not be positive")
        return {frozenset(): ONE}
    scale, factors = scale * constant**k, split(varying)[1]
    if len(factors) == 1 and not factors[0][1].varies:
        base, k = factors[0][0], normal(k * factors[0][1])
        if isinstance(base, Symbol) and region.shows(k, NEG):
            return {frozenset({(normal(scale), base, normal(-k))}): ONE}
        if is_call(base, "max", "min"):
            found, *others = (lattice(x, region, scale, k) for x in base.children)
            for other in others:
                found = _join(found, other, is_call(base, "max") == (region.sign(k) > 0))
            return found
    raise Undecided(f"{e} is not a maximum or minimum of powers c/y^p")


def maxima(e: Expr, region: Region) -> Maxima:
    """A sum of multiples of such formulas, and of |a − b| for two of them."""
    parts = []
    for term in summands(e):
        varying, constant = by_variation(term)
        if len(summands(varying)) > 1:
            parts.append((constant, maxima(varying, region)))
        elif is_call(varying, "abs"):
            a, b = (lattice(side, region) for side in sides(varying.children[0]))
            parts += [(constant, _join(a, b, True)), (-constant, _join(a, b, False))]
        else:
            parts.append((constant, lattice(varying, region)))
    return _combined(*parts)
