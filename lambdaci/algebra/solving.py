"""Solving a·x^k + b = 0, or > 0, for x."""

from lambdaci.algebra.expr import ONE, Expr, Symbol, add, partition, split, summands
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, POS


def binomial_in(e: Expr, x: Symbol) -> tuple[Expr, Expr, Expr] | None:
    """(a, k, b) such that the sum `e` is a·x^k + b, with a, k and b free of x."""
    groups: dict[Expr, list[Expr]] = {}
    for term in summands(e):
        inside, outside = partition(term, lambda part: x in part.free)
        groups.setdefault(inside, []).append(outside)
    b = add(*groups.pop(ONE, []))
    if len(groups) == 1:
        ((inside, outsides),) = groups.items()
        (base, k), *others = split(inside)[1]
        if base is x and not others and x not in k.free:
            return add(*outsides), k, b
    return None


def bound_on(x: Symbol, e: Expr, region: Region) -> tuple[bool, Expr] | None:
    """Solve e > 0 for x: (True, r) for x > r, or (False, r) for x < r."""
    if found := binomial_in(e, x):
        a, k, b = found
        slope, rise = region.signs(a), region.signs(k)
        if slope in (POS, NEG) and k is ONE:
            return slope == POS, -b / a
        if slope in (POS, NEG) and rise in (POS, NEG) and x.signs == POS and region.shows(-b / a, POS):
            return slope == rise, (-b / a) ** (1 / k)
    return None
