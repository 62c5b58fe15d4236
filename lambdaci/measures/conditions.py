"""Showing that a measure is valid, or that it is not."""

from lambdaci.algebra.cells import doubtful_cells, shown
from lambdaci.algebra.expr import (
    Expr,
    Integral,
    by_variation,
    call,
    coordinate,
    coordinates,
    exp,
    mul,
    split,
    summands,
)
from lambdaci.algebra.formula import Condition
from lambdaci.algebra.integrals import evaluated
from lambdaci.algebra.local import somewhere
from lambdaci.algebra.mass import Mass
from lambdaci.algebra.normal import normal
from lambdaci.algebra.points import Point
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import ANY_SIGN, NEG, NONZERO, POS, ZERO_SIGN
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import BadInput, Undecided


def at_point(point: Point) -> str:
    return ", ".join(f"{x} = {value}" for x, value in sorted(point.items(), key=lambda item: item[0].name))


def _converges(e: Expr, region: Region) -> bool:
    """Almost everywhere in the other coordinates, as when a positive weight in those leaves finite mass."""
    body = e = substitute(e, {x: coordinate(f"outer {x.name}") for x in coordinates(e)})
    if not evaluated(e, region).binders:
        return True
    others, inner = coordinates(e), []
    while isinstance(body, Integral):
        inner.append(coordinate(f"inner {body.variable.name}"))
        body = substitute(body.body, {body.variable: inner[-1]})
    variables, weight = [*inner, *others], mul(*(exp(-x - 1 / x) for x in others))
    if others and Mass(body, variables, region).bounded:
        return True
    return Mass(body * weight, variables, region).finite


def confirm(condition: Condition, region: Region) -> None:
    """Raise `BadInput` if the condition is shown to fail throughout the region, else perhaps `Undecided`."""
    e, allowed, cause, place = condition
    if allowed == ANY_SIGN:
        if _converges(e, region):
            return
        raise Undecided(f"{place}: it could not be excluded that {cause}")
    doubt = None
    try:
        if shown(e, allowed, region):
            return
    except Undecided as error:
        doubt = error
    if not allowed & ZERO_SIGN and (
        shown(e, ZERO_SIGN, region) or somewhere(call("atleast", -call("abs", e)), POS, region) is not None
    ):
        raise BadInput(f"{place}: {cause}")
    if (wrong := NONZERO & ~allowed) and (point := somewhere(e, wrong, region, tries=40)) is not None:
        raise BadInput(f"{place}: {cause}" + (f", near {at_point(point)}" if point else ""))
    on = (doubt and doubt.on) or region.doubt(e, "").on
    if on is None and allowed != NONZERO:
        # Whether a sum keeps its sign often turns on one of its coefficients.
        for _, form in doubtful_cells(e, allowed | ZERO_SIGN, region):
            terms = (term for base, _ in split(normal(form))[1] for term in summands(base))
            sizes = (by_variation(term)[1] for term in terms if coordinates(term))
            on = on or next((region.doubt(x, "").on for x in sizes if region.signs(x) & NEG and x.free), None)
    raise Undecided(f"{place}: it could not be excluded that {cause}", on)


def confirm_bounded(mass: Mass, place: str) -> None:
    """The same for (B)."""
    if not mass.bounded and not mass.zero:
        if where := mass.unbounded():
            raise BadInput(f"{place}: (B) fails: the mass is infinite {where}")
        raise mass.doubt(f"{place}: (B) could be neither shown nor excluded")
