"""`mass(y1 > 1, y2 = 0)`: the mass of the set where all these comparisons hold."""

from collections.abc import Callable, Mapping

from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import (
    NONZERO,
    ONE,
    POS,
    ZERO,
    ZERO_SIGN,
    Expr,
    add,
    call,
    coordinate,
    mul,
    substitute,
)
from lambdaci.algebra.integrals import integrate
from lambdaci.algebra.mass import Mass
from lambdaci.algebra.region import Region
from lambdaci.algebra.syntax import Tree, parse
from lambdaci.errors import BadInput, Undecided
from lambdaci.measures.entries import Entry
from lambdaci.measures.measure import Measure
from lambdaci.measures.quantities import Quantity
from lambdaci.measures.variables import members, subset_of


def mass_of(measure: Measure, keep: int, indicator: Callable[[Mapping[int, Expr]], Expr]) -> Expr | None:
    """The integral of a nonnegative function of the coordinates in `keep`; None if it is infinite."""
    terms = []
    for piece in measure.marginal(keep):
        if piece.ladder:
            raise Undecided("the mass of a set is not computed for a ladder")
        fresh = {t: coordinate(f"inner {t.name}") for t in piece.latents}
        point: dict[int, Expr] = dict.fromkeys(members(keep), ZERO)
        point |= {i: substitute(c.formula, fresh) for i, c in piece.coordinates.items()}
        f = substitute(piece.density, fresh) * indicator(point)
        terms.append(integrate(f, list(fresh.values()), measure.region, eager=True))
        if (
            terms[-1].binders
            and not terms[-1].varies
            and Mass(f, list(fresh.values()), measure.region).infinite
        ):
            return None
    return add(*terms)


def _indicator(e: Expr, allowed: int, region: Region) -> Expr:
    if allowed not in (ZERO_SIGN, NONZERO):
        return call("atleast" if allowed & ZERO_SIGN else "above", e if allowed & POS else -e)
    for case in (allowed, ZERO_SIGN + NONZERO - allowed):
        if shown(e, case, region):
            return ONE if case == allowed else ZERO
    raise region.doubt(e, f"it is not known where {e} = 0")


def _names(tree: Tree) -> set[str]:
    return {tree.text}.union(*map(_names, tree.args))


def evaluate(arguments: str, measure: Measure) -> Quantity:
    tests, variables = parse(f"mass({arguments})").args, measure.variables
    if any(test.op != "compare" for test in tests):
        raise BadInput("describe the set by comparisons, as in mass(y1 > 1, y2 = 0)")

    def indicator(point: Mapping[int, Expr]) -> Expr:
        names = {variables.coordinate(i): y for i, y in point.items()}
        facts = [fact for test in tests for fact in measure.scope.comparisons(Entry(test), names)]
        return mul(*(_indicator(e, allowed, measure.region) for e, allowed in facts))

    # A marginal will do if the set stays clear of its origin. Definitions may name further coordinates.
    used = set().union(*map(_names, tests))
    keep = subset_of(i for i in members(variables.all) if variables.coordinate(i) in used)
    try:
        if indicator(dict.fromkeys(members(keep), ZERO)) is not ZERO:
            keep = variables.all
    except BadInput:
        keep = variables.all
    return Quantity(mass_of(measure, keep, indicator))
