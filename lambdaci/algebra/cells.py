"""Formulas with cases: `max`, `min`, `abs`, `sign` and `ind` split a region into cells."""

from collections.abc import Callable, Iterator

from lambdaci.algebra.derivative import derivative
from lambdaci.algebra.expr import ZERO, Call, Expr, call, coordinates, is_call, is_integer, num, split
from lambdaci.algebra.normal import normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, NONNEG, NONPOS, NONZERO, POS, STRICT, ZERO_SIGN, call_signs
from lambdaci.algebra.traversal import substitute, walk
from lambdaci.errors import Undecided

SWITCHES = ("max", "min", "abs", "sign", "above", "atleast")
MOST_CELLS = 4000

Cell = tuple[Region, Expr]


def switches(e: Expr) -> Iterator[Call]:
    """Innermost first."""
    return (node for node in walk(e) if isinstance(node, Call) and node.name in SWITCHES)


def _branches(switch: Call, region: Region) -> Iterator[Cell]:
    """Cells that cover the region up to a null set, each with what the switch is there."""
    first, *others = switch.args
    test = first - others[0] if others else first
    possible = region.signs(test)
    if switch.name in ("max", "min", "abs") and possible & NONZERO != NONZERO:
        # These are continuous, so the boundary goes with a side.
        sides = [NONPOS if possible & NEG else NONNEG]
    elif possible in STRICT:
        sides = [possible]
    elif nonzero(test, region):
        sides = [sign for sign in (NEG, POS) if sign & possible]
    elif (doubt := region.doubt(test, f"the cases of {switch} depend on the parameters")).on:
        raise doubt
    else:
        sides = [sign for sign in STRICT if sign & possible]
    for side in sides:
        cell = region if len(sides) == 1 else region.where(test, side)
        if others:
            winner = first if bool(side & POS) == (switch.name == "max") else others[0]
            yield cell, call(switch.name, winner, *others[1:])
        elif switch.name == "abs":
            yield cell, first if side & POS else -first
        else:
            yield cell, num(STRICT.index(call_signs(switch.name, [side])) - 1)


def cells(e: Expr, region: Region, pick: Callable[[Expr, Region], Iterator[Call]]) -> Iterator[Cell]:
    """Split at the switches that `pick` names, until it names none. Yields normal forms, except zero."""
    pending: list[tuple[Region, Expr, frozenset[Call]]] = [(region, e, frozenset())]
    for _ in range(MOST_CELLS):
        if not pending:
            return
        region, e, stuck = pending.pop()
        if (form := normal(e)) is ZERO:
            continue
        switch = next((node for node in pick(form, region) if node not in stuck), None)
        if switch is None:
            yield region, form
            continue
        # Under a root, |x| comes back when x is put in its place.
        stuck |= {switch} if switch.name == "abs" else set()
        pending += [(cell, substitute(form, {switch: x}), stuck) for cell, x in _branches(switch, region)]
    raise Undecided(f"the formula has more than {MOST_CELLS} cases")


def _unsettled(e: Expr, region: Region) -> Iterator[Call]:
    """The switches that may matter to the sign; indicators first, since they end a case soonest."""
    bases = sorted((base for base, _ in split(e)[1]), key=lambda base: not is_call(base, *SWITCHES))
    return (switch for base in bases if region.signs(base) & ZERO_SIGN for switch in switches(base))


def doubtful_cells(e: Expr, allowed: int, region: Region) -> Iterator[Cell]:
    """Outside these cells, `e` has an allowed sign almost everywhere. Zero must be allowed."""

    def pick(form: Expr, cell: Region) -> Iterator[Call]:
        return iter(()) if cell.shows(form, allowed) else _unsettled(form, cell)

    return (found for found in cells(e, region, pick) if not found[0].shows(found[1], allowed))


def shown(e: Expr, allowed: int, region: Region) -> bool:
    """Whether, for every parameter value, `e` is shown to have an allowed sign almost everywhere."""
    if not e.signs & ~allowed or (allowed != ZERO_SIGN and region.shows(e, allowed)):
        return True
    if allowed != NONZERO and next(doubtful_cells(e, allowed | ZERO_SIGN, region), None):
        return False
    return bool(allowed & ZERO_SIGN) or nonzero(e, region)


def nonzero(e: Expr, region: Region, depth: int = 3) -> bool:
    """Whether the zeros of `e` are shown to be a null set, for every parameter value."""
    if region.shows(e, NONZERO):
        return True
    form = normal(e)
    return form is not ZERO and all(_nonzero_base(base, region, depth) for base, _ in split(form)[1])


def _nonzero_base(base: Expr, region: Region, depth: int) -> bool:
    if region.shows(base, NONZERO):
        return True
    if not base.varies:
        return False
    if is_call(base, "abs", "sign"):
        return nonzero(base.children[0], region, depth)
    rooted = {b for node in walk(base) for b, k in split(node)[1] if not is_integer(k)}
    if switch := next((s for s in switches(base) if s.name != "abs" or s not in rooted), None):
        return all(
            nonzero(substitute(base, {switch: x}), cell, depth) for cell, x in _branches(switch, region)
        )
    # Where a function vanishes on a set of positive measure, so do its derivatives.
    for x in coordinates(base) if base.size < 100 * depth else ():
        try:
            slope = derivative(base, x)
        except Undecided:
            continue
        if nonzero(slope, region, depth - 1):
            return True
    return False
