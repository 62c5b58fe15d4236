"""From a problem's tables to parameter ranges, pieces and tables of densities."""

from fractions import Fraction
from itertools import product

import pytest
from asking import atom, density, problem, ray
from mutation.granting import check

from lambdaci.algebra.expr import ONE, ZERO, coordinate, num
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, NONZERO, POS, ZERO_SIGN
from lambdaci.errors import BadInput, Rejected, Undecided
from lambdaci.kernel.problem import Problem
from lambdaci.kernel.steps import Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.fibres import fibres, representatives
from lambdaci.measures.part import Part, Source, T
from lambdaci.measures.pieces import Coordinate, Piece

X, Y = coordinate("y1"), coordinate("y2")
UNIT = {"a": "(0, 1)", "b": "(0, 1)"}


def setting(*parts, variables=2, **keys):
    return Setting(Problem({"variables": variables, "measure": list(parts or [ray(1, 1)]), **keys}))


def scope(interval, **keys):
    return setting(parameters={"a": interval}, **keys).scope


def admits(scope, **values):
    try:
        return bool(scope.at(Entry({name: str(value) for name, value in values.items()})))
    except Rejected:
        return False


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        *(({"parameters": {"a": x}}, "is empty") for x in ("(inf, 1)", "(1, 1]", "[1, 1)", "[2, 1]")),
        ({"parameters": {"a b": "(0, 1)"}}, "not a name"),
        ({"parameters": {"y1": "(0, 1)"}}, "already in use"),
        ({"parameters": {"a": "(-2, -1)"}, "constraints": ["log(a) < 0"]}, "log"),
        (
            {"parameters": UNIT | {"c": "(1, 2)"}, "constraints": ["a^2 + b^2 < 1", "c = a^2 + b^2"]},
            "no parameter values",
        ),
        ({"functions": {"y1(u)": {}}}, "already in use"),
        ({"functions": {"f + g": {}}}, "neither a name"),
        ({"functions": {"f(2)": {}}}, "neither a name"),
        ({"functions": {"f(u, u)": {}}}, "the same name"),
        ({"functions": {"f": {}}}, "needs arguments"),
        ({"functions": {"f(u)": {"margin": "1"}}}, "unknown key"),
        ({"functions": {"f(u)": {"margins": "1"}}}, "has no margins"),
        ({"functions": {"f(u)": {"integrals": {"v": "1"}}}}, "unknown argument"),
        ({"measure": ray(1, 1)}, "double brackets"),
        ({"measure": [ray(on=[])]}, "at least one variable"),
        ({"measure": [ray(1, 1, on=[1, 1])]}, "none twice"),
        ({"measure": [ray(1, 1, scale=[1, 0])]}, "a scale is zero"),
    ],
)
def test_malformed_tables_are_refused(keys, cause):
    with pytest.raises(BadInput, match=cause):
        _ = setting(**keys).measure


def test_an_infinite_end_is_open_and_a_rational_one_is_no_constraint():
    for text in ("[-inf, 1]", "[0, inf]"):
        ((x,), facts) = scope(text).symbols, scope(text).region.facts
        assert (x.range.has_low, x.range.has_high, facts) == ("0" in text, "1" in text, ())


@pytest.mark.parametrize("brackets", ["()", "(]", "[)", "[]"])
def test_a_case_has_just_the_values_of_the_range_with_that_sign(brackets):
    whole = scope("{}0, 2{}".format(*brackets))
    (a,) = whole.symbols
    for end, allowed in product(range(-1, 4), (NEG, POS, NEG | ZERO_SIGN, POS | ZERO_SIGN, NONZERO)):
        case = whole.where(a - end, allowed)
        for x in (Fraction(k, 2) for k in range(-2, 7)):
            inside = 0 < x < 2 or (x, brackets[0]) == (0, "[") or (x, brackets[1]) == (2, "]")
            sign = POS if x > end else NEG if x < end else ZERO_SIGN
            assert admits(case, a=x) == bool(inside and sign & allowed), (end, allowed, x)
        opened = (end, allowed, brackets[0]) == (0, POS, "[") or (end, allowed, brackets[1]) == (2, NEG, "]")
        if opened or (end == 1 and allowed != NONZERO):
            assert not case.region.facts, "the bound belongs in the range"


def test_narrowing_never_widens_a_range():
    (a,) = scope("(0, 2)").symbols
    for lower, end in ((True, -1), (True, 0), (False, 2), (False, 3)):
        assert a.range.narrowed(lower, num(end).value, closed=True) is None


def test_a_parameter_that_equals_another_is_no_longer_free():
    assert len(setting(parameters=UNIT, constraints=["a = b"]).scope.symbols) == 1


def test_a_point_names_only_parameters():
    with pytest.raises(BadInput, match="unknown key"):
        admits(scope("(0, 1)"), a="1/2", b=1)


def test_cases_are_not_on_an_abstract_function():
    with pytest.raises(Rejected, match="in the parameters"):
        scope("(0, 1)", functions={"f(u)": {}}).split("f(1) - 1")


def test_a_chosen_function_has_the_declared_integral():
    declared = setting(functions={"f(u)": {"integrals": {"u": "1"}}}).scope
    assert admits(declared, f="exp(-u)")
    assert not admits(declared, f="exp(-2*u)")


def test_a_typed_integral_converges():
    def typed(body):
        return problem(1, density(f"y1^-2*integral({body}, s)")), "nonnegative"

    misses = ("exp(-s - s^3)/s^2", "1/(s + y1 + exp(-s))")
    check("nonnegative", [typed("exp(-s - s^3)")], *map(typed, misses))


def test_a_power_applies_to_the_direction_too():
    check("identity", [(problem(1, ray(2, power=[2])), "mass(y1 > 4) = 1")])


def test_a_coordinate_with_scale_zero_shows_nothing():
    piece = Piece({0: Coordinate(ONE, X), 1: Coordinate(ZERO, Y)}, (X, Y), ONE, Region())
    assert piece.hidden == {Y}
    assert list(piece.chart(0, {0: X, 1: Y}).coordinates) == [0]


def test_a_marginal_has_only_the_pieces_that_reach_it_and_pass_the_restriction():
    parts = ray(1, 0, 0), ray(0, 1, 0), ray(2, 0, 1), ray(3, 1, 0, weight=0)
    (piece,) = setting(*parts, variables=3, restrict=[1, 2]).measure.marginal(1)
    assert piece.coordinates == {0: Coordinate(ONE, T)}


def test_a_part_is_alone_whatever_lies_on_other_variables():
    measure = setting(ray(1, on=[1]), ray(1, on=[2])).measure
    assert (measure.alone(1), measure.alone(3)) == (measure.parts[0], None)


def test_a_part_explodes_only_if_each_of_its_pieces_does():
    class Mixed(Part):
        def own_pieces(self, keep):
            return [self.source.ray({0: ONE}, T**-2), self.source.ray({1: ONE}, (1 + T) ** -2)]

    given = setting()
    assert not Mixed(Source(Entry({"kind": "mixed"}), given.scope, given.variables)).explosive()


def test_places_are_told_apart_only_where_they_are_shown_to_differ():
    (a,), region = scope("[1, 2]").symbols, Region()

    def place(*coordinates):
        return tuple(enumerate(coordinates))

    apart = [place(Coordinate(ONE), Coordinate(ONE)), place(Coordinate(num(2)), Coordinate(a))]
    assert list(representatives(apart, region).values()) == apart
    for unsure in ([Coordinate(a), Coordinate(ONE)], [Coordinate(ONE, X, a), Coordinate(ONE, X)]):
        for places in (unsure, unsure[::-1]):
            with pytest.raises(Undecided):
                representatives(map(place, places), region)


def test_rows_and_columns_that_coincide_are_merged():
    parts = atom("a + exp(a)", 1), atom("b + exp(b)", 2)
    measure = setting(*parts, parameters=UNIT, constraints=["a + exp(a) = b + exp(b)"]).measure
    for a, b in ((1, 2), (2, 1)):
        (fibre,) = fibres(measure, a, b, 0, given=False)
        assert (len(fibre.merged.rows), len(fibre.merged.columns)) == (a, b)


def test_ladders_with_different_scales_do_not_share_a_table():
    ladder = {"kind": "ladder", "points": [[1, 1, 1]]}
    measure = setting(ladder, ladder | {"scale": [1, 1, 2]}, variables=3).measure
    with pytest.raises(Undecided, match="a ladder is mixed"):
        fibres(measure, 1, 2, 4, given=True)


def test_a_case_of_a_case_remembers_the_whole_range():
    whole = setting(parameters=UNIT).scope
    for first, second in product(("a - 1/2", "a - b"), ("b - 1/3", "a + b - 1")):
        assert whole.split(first)[2].split(second)[2].whole is whole


def test_parts_are_joined_unless_a_parameter_may_be_typed_differently():
    def count(first, second, **keys):
        return len(setting(atom(first, 1), atom(second, 1), **keys).measure.parts)

    assert count("sqrt(4)", 2) == count("4/2", 2, parameters=UNIT) == 1
    assert count("a + 1", "1 + a", parameters=UNIT) == 2


def test_a_boundary_is_not_solved_by_dividing_by_what_may_vanish():
    """a = c/b would lose the values with b = c = 0."""
    ranges = dict.fromkeys("abc", "[0, 1]")
    _, boundary, _ = problem(1, atom(1), parameters=ranges).setting.scope.split("a*b - c")
    assert {name: str(x) for name, x in boundary.values.items()} == {"a": "a", "b": "b", "c": "a*b"}
