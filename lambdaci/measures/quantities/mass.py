"""`mass(y1 > 1, y2 = 0)`: the mass of the set where all these comparisons hold."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations, pairwise

from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import ONE, ZERO, Expr, Symbol, add, call, coordinate, mul
from lambdaci.algebra.integrals import integrate
from lambdaci.algebra.mass import Mass
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NONNEG, NONZERO, POS, ZERO_SIGN
from lambdaci.algebra.syntax import Tree, names_in, parse
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import BadInput, Undecided
from lambdaci.measures.closed_forms import MOST_ALTERNATING, box_mass
from lambdaci.measures.entries import Entry
from lambdaci.measures.measure import Measure
from lambdaci.measures.part import Part
from lambdaci.measures.pieces import Piece
from lambdaci.measures.quantities import Quantity
from lambdaci.measures.variables import members, subset_of


def _point(piece: Piece, keep: int, latents: Mapping[Symbol, Expr]) -> dict[int, Expr]:
    own = {i: substitute(c.formula, latents) for i, c in piece.coordinates.items()}
    return dict.fromkeys(members(keep), ZERO) | own


def _exceeds(levels: Mapping[int, Expr], point: Mapping[int, Expr]) -> Expr:
    return mul(*(call("above", point[i] - y) for i, y in levels.items()))


def mass_of(
    measure: Measure,
    keep: int,
    indicator: Callable[[Mapping[int, Expr]], Expr],
    closed: Callable[[Part], Expr | None],
) -> Expr | None:
    """The mass of a set in the coordinates `keep`; None if it is infinite. `closed` may know a part."""
    known = {part: closed(part) for part in measure.parts if part.on & keep and not part.on & measure.zero}
    if terms := list(filter(None, known.values())):
        others = [part for part in measure.parts if not known.get(part)]
        measure = Measure(others, measure.scope, measure.variables, measure.zero)
    for piece in measure.marginal(keep):
        if piece.ladder:
            raise Undecided("the mass of a set is not computed for a ladder")
        fresh = {t: coordinate(f"inner {t.name}") for t in piece.latents}
        f = substitute(piece.density, fresh) * indicator(_point(piece, keep, fresh))
        terms.append(integrate(f, list(fresh.values()), measure.region, eager=True))
        if (
            terms[-1].binders
            and not terms[-1].varies
            and Mass(f, list(fresh.values()), measure.region).infinite
        ):
            return None
    return add(*terms)


def beyond(measure: Measure, levels: Mapping[int, Expr]) -> Expr:
    """Λ(each of these coordinates exceeds its positive level)."""
    keep = subset_of(levels)
    parts = [part for part in measure.parts if not keep & ~part.on]
    wide = Measure(parts, measure.scope, measure.variables, measure.zero)
    if not (found := mass_of(wide, keep, partial(_exceeds, levels), lambda part: box_mass(part, levels, {}))):
        raise Undecided("a mass away from the origin is infinite")
    return found


def by_tails(measure: Measure, every: Mapping[int, Expr], some: Mapping[int, Expr]) -> Expr | None:
    """Λ(all of `every` and one of `some` exceed their levels), if inclusion and exclusion gives a formula.

    An integral to infinity leaves one term, where one between levels leaves two that are hard to part again.
    """
    if not 0 < len(some) <= MOST_ALTERNATING:
        return None
    terms = []
    for group in (g for count in range(len(some)) for g in combinations(some.items(), count + 1)):
        if (tail := beyond(measure, {**every, **dict(group)})).binders:
            return None
        terms.append(tail if len(group) % 2 else -tail)
    return add(*terms)


def _indicator(e: Expr, allowed: int, region: Region) -> Expr:
    if allowed not in (ZERO_SIGN, NONZERO):
        return call("atleast" if allowed & ZERO_SIGN else "above", e if allowed & POS else -e)
    for case in (allowed, ZERO_SIGN + NONZERO - allowed):
        if shown(e, case, region):
            return ONE if case == allowed else ZERO
    raise region.doubt(e, f"it is not known where {e} = 0")


def _box(tests: Sequence[Tree], measure: Measure) -> tuple[dict[int, Expr], dict[int, Expr]] | None:
    """The lower and upper levels, if the tests are typed as bare coordinates against positive constants."""
    index = {measure.variables.coordinate(i): i for i in members(measure.variables.all)}
    lower: dict[int, Expr] = {}
    upper: dict[int, Expr] = {}
    for test in tests:
        for sides, sign in zip(pairwise(test.args), test.signs, strict=True):
            small, large = sides if sign in ("<", "<=") else sides[::-1]
            above = large.text in index
            y, level, levels = (large, small, lower) if above else (small, large, upper)
            if sign not in ("<", "<=", ">", ">=") or y.op != "name" or y.text not in index:
                return None
            positive = Tree("compare", "", (level, Tree("number", "0")), (">",))
            try:
                ((value, _),) = measure.scope.comparisons(Entry(positive))
            except (BadInput, Undecided):
                return None
            if index[y.text] in levels or not measure.region.shows(value, POS):
                return None
            levels[index[y.text]] = value
    ordered = all(measure.region.shows(upper[i] - lower[i], NONNEG) for i in lower if i in upper)
    return (lower, upper) if lower and ordered else None


def evaluate(arguments: str, measure: Measure) -> Quantity:
    tests, variables = parse(f"mass({arguments})").args, measure.variables
    if any(test.op != "compare" for test in tests):
        raise BadInput("describe the set by comparisons, as in mass(y1 > 1, y2 = 0)")

    def indicator(point: Mapping[int, Expr]) -> Expr:
        names = {variables.coordinate(i): y for i, y in point.items()}
        facts = [fact for test in tests for fact in measure.scope.comparisons(Entry(test, "the set"), names)]
        return mul(*(_indicator(e, allowed, measure.region) for e, allowed in facts))

    # A marginal will do if the set stays clear of its origin. Definitions may name further coordinates.
    used = set().union(*map(names_in, tests))
    keep = subset_of(i for i in members(variables.all) if variables.coordinate(i) in used)
    try:
        if indicator(dict.fromkeys(members(keep), ZERO)) is not ZERO:
            keep = variables.all
    except BadInput:
        keep = variables.all
    box = _box(tests, measure)
    total = mass_of(measure, keep, indicator, lambda part: box_mass(part, *box) if box else None)
    if box and total and total.binders and (other := by_tails(measure, *box)):
        total = beyond(measure, box[0]) - other
        # Tails count lower < y ≤ upper. Only an atom can tell that from the ends that were typed.
        for piece in measure.marginal(keep):
            if not piece.latents:
                point = _point(piece, keep, {})
                below = (call("atleast", y - point[i]) for i, y in box[1].items())
                total += piece.density * (indicator(point) - mul(_exceeds(box[0], point), *below))
    return Quantity(total)
