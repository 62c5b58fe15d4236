"""Showing that a table of densities does not have rank one."""

from collections.abc import Iterable, Sequence

from lambdaci.algebra.expr import Expr, coordinates
from lambdaci.algebra.local import signs_near, somewhere
from lambdaci.algebra.sign_sets import NEG, NONZERO, POS, ZERO_SIGN
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import Rejected, require
from lambdaci.kernel.checks.values import side_by_side
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.conditions import at_point
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact
from lambdaci.measures.fibres import Fibre, Place, describe, fibres, minor
from lambdaci.measures.variables import subset_of


def written(place: Place, setting: Setting) -> dict[str, str]:
    """A place as it stands in a witness: each nonzero coordinate as a formula."""
    return {setting.variables.names[i]: str(c.formula) for i, c in place}


def _find(places: Iterable[Place], entry: Entry, setting: Setting) -> Place:
    sizes = setting.measure.sizes(subset_of(map(setting.variables.index, entry.table())))
    names = {x.name: x for x in sizes.values()}
    for place in places:
        if written(place, setting) == entry.table():
            return place
    # A certificate may write the same formulas in another way.
    names |= {c.latent.name: c.latent for place in places for _, c in place if c.latent}
    wanted = {i: setting.scope.formula(entry[setting.variables.names[i]], [], names) for i in sizes}
    for place in places:
        same = (setting.scope.region.shows(c.formula - wanted[i], ZERO_SIGN) for i, c in place)
        if {i for i, _ in place} == set(wanted) and all(same):
            return place
    raise Rejected(f"the measure has nothing at {entry.place}")


def _fibre(setting: Setting, fact: Fact, witness: Entry) -> Fibre:
    a, b, c = fact.sets
    found = {fibre.place: fibre for fibre in fibres(setting.measure, a, b, c, given=fact.kind == "kernel")}
    return found[_find(list(found), witness.get("given", {}), setting)]


def tied(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    """A product of two laws gives no mass to a curve along which both coordinates move."""
    (a, b, _), variables = fact.sets, setting.variables
    for (row, column), piece in _fibre(setting, fact, witness).tied():
        if piece.mass.positive:
            where = f"{describe(row, a, variables)}, {describe(column, b, variables)}"
            return [[f"there is mass on {where}, where both sides move in step"]]
    raise Rejected("no piece with mass ties the two sides")


def nonzero_minor(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    (a, b, c), variables, region = fact.sets, setting.variables, setting.scope.region
    fibre = _fibre(setting, fact, witness.only("given", "rows", "columns", "near")).merged
    rows = [_find(fibre.rows, item, setting) for item in witness["rows"].items(2)]
    columns = [_find(fibre.columns, item, setting) for item in witness["columns"].items(2)]
    for places, others in ((rows, b), (columns, a)):
        foreign = setting.measure.sizes(others).values()
        require(set(fibre.own(*places)).isdisjoint(foreign), "a row or a column is tied to the other side")
    if fact.kind == "restricted":
        common = ({i for i, _ in first} & {i for i, _ in second} for first, second in (rows, columns))
        require(any(common), "the four corners lie in no one test set")
    crossed = fibre.crossed((rows[0], columns[0]), (rows[1], columns[1]))
    sides, difference = [crossed[0] * crossed[1], crossed[2] * crossed[3]], minor(crossed)
    note: list[list[str | Expr]] = [[f"c: {describe(fibre.place, c, variables)}"]] if c else []
    for name, places, subset in (("a", rows, a), ("b", columns, b)):
        other = describe(places[1], subset, variables, fibre.own(places[1]))
        note.append([f"{name}: {describe(places[0], subset, variables)};   {name}′: {other}"])
    if "near" in witness:
        point = {x: setting.scope.defined(witness["near"][x.name]) for x in coordinates(*sides)}
        if signs_near(difference, point, region) not in (POS, NEG, NONZERO):
            raise region.doubt(substitute(difference, point), "the two sides are not shown to differ there")
        note += [[f"near {at_point(point)} (sizes of the coordinates):"]] if point else []
        values = side_by_side(sides, point)
    else:
        require(somewhere(difference, NONZERO, region) is not None, "the two sides are not shown to differ")
        note.append(["on a set of positive measure, these differ:"])
        values = list(sides)
    tail = ", c" if c else ""
    return [
        *note,
        [f"λ(a, b{tail})·λ(a′, b′{tail}) = ", values[0]],
        [f"λ(a, b′{tail})·λ(a′, b{tail}) = ", values[1]],
    ]
