"""Identity claims, and the factorisation (17) of modified densities."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import Expr, coordinates
from lambdaci.algebra.integrals import evaluated
from lambdaci.algebra.local import somewhere
from lambdaci.algebra.normal import normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NONZERO, ZERO_SIGN
from lambdaci.errors import BadInput, Rejected, Undecided, located, most_useful, quoted, require, unknown_name
from lambdaci.kernel.checks.values import side_by_side
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures import quantities
from lambdaci.measures.conditions import at_point
from lambdaci.measures.densities import Singular, excluded, modified_density, orthants, sides_of_factorisation
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Equation, Fact
from lambdaci.measures.quantities import Quantity

INFINITY = ("inf", "oo", "∞")


@cache
def _quantities() -> list[str]:
    return sorted(path.stem for path in Path(quantities.__path__[0]).glob("[A-Za-z]*.py"))


def quantity(setting: Setting, equation: Equation) -> Quantity:
    name, known = equation.quantity, _quantities()
    if name not in known:
        raise BadInput(unknown_name("quantity", name, known))
    module = import_module(f"{quantities.__name__}.{name}")
    found: Quantity = module.evaluate(equation.arguments, setting.measure)
    return found


def sides(setting: Setting, fact: Fact) -> tuple[Expr | None, Expr | None]:
    if not isinstance(fact.detail, Equation):
        raise Rejected("the fact has no equation")
    name, arguments, formula = fact.detail
    with located(f"claim {quoted(f'{name}({arguments}) = {formula}')}"):
        left, names = quantity(setting, fact.detail)
        if formula in INFINITY and formula not in setting.scope.names:
            return left, None
        right = setting.scope.defined(Entry(formula, "the right side"), names)
        return left, evaluated(right, setting.scope.region)


def _confirm_equal(left: Expr, right: Expr, region: Region) -> None:
    if not shown(left - right, ZERO_SIGN, region):
        raise region.doubt(left - right, f"the engine finds {normal(left)}, which is not shown to be {right}")


def _confirm_different(left: Expr, right: Expr, region: Region, names: tuple[str, str]) -> Note:
    point = somewhere(left - right, NONZERO, region)
    if point is None:
        raise region.doubt(left - right, f"{normal(left)} is not shown to differ from {right}")
    note: list[list[str | Expr]] = [
        [f"{name} is ", normal(e)] for name, e in zip(names, (left, right), strict=True)
    ]
    if (point and set(point) >= set(coordinates(left, right))) or not coordinates(left, right):
        values = side_by_side([left, right], point)
        note.append([f"near {at_point(point)}: " if point else "", values[0], " against ", values[1]])
    return note


def equal(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    left, right = sides(setting, fact)
    if left is None or right is None:
        require(left is right, "one side is infinite and the other is not shown to be")
        return ()
    _confirm_equal(left, right, setting.scope.region)
    return [["both sides are ", normal(left)]]


def different(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    try:
        left, right = sides(setting, fact)
    except Singular as singular:
        return [[str(singular)]]
    if left is None or right is None:
        other = left or right
        if other is None or other.binders:
            raise Undecided("an integral without a closed form may be infinite")
        return [["the left side is ", left or "infinite"]]
    return _confirm_different(left, right, setting.scope.region, ("the left side", "the right side"))


def _face(setting: Setting, orthant: dict[int, int]) -> str:
    return ", ".join(f"{setting.variables.coordinate(i)} {'<=>'[sign + 1]} 0" for i, sign in orthant.items())


def factorises(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    (a, b, c), measure = fact.sets, setting.measure
    note: list[list[str | Expr]] = []
    for orthant in orthants(measure, a | b | c):
        left, right = sides_of_factorisation(measure, orthant, a, b, c)
        if not excluded(orthant, a, b, c) and any(orthant.values()):
            _confirm_equal(left, right, measure.region)
            note.append([f"on {_face(setting, orthant)}: both sides are ", normal(left)])
    return note


def does_not_factorise(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    (a, b, c), measure, doubts = fact.sets, setting.measure, []
    for orthant in orthants(measure, a | b | c):
        try:
            left, right = sides_of_factorisation(measure, orthant, a, b, c)
            if not excluded(orthant, a, b, c) and left is not right:
                note = _confirm_different(left, right, measure.region, ("the left side", "the right side"))
                return [[f"on {_face(setting, orthant)}:"], *note]
        except Singular as singular:
            return [[str(singular)]]
        except Undecided as doubt:
            doubts.append(doubt)
    raise most_useful([Undecided("the two sides of (17) are not shown to differ"), *doubts])


def has_density(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    a, b, c = fact.sets
    for orthant in orthants(setting.measure, a | b | c):
        modified_density(setting.measure, orthant)
    return ()
