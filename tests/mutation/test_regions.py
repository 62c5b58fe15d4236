"""Regions, and the cells into which the cases of a formula cut them."""

from fractions import Fraction
from itertools import product

import pytest
from algebra.oracle import NAMES, close, read, sign, value

from lambdaci.algebra import cells as cells_module
from lambdaci.algebra.cells import cells, doubtful_cells, nonzero, shown, switches
from lambdaci.algebra.formula import Reader
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import ANY_SIGN, NEG, NONNEG, NONZERO, POS, STRICT, ZERO_SIGN
from lambdaci.errors import Undecided


def region(*facts):
    return Region(fact for text in facts for fact in Reader(NAMES).comparisons(text))


def all_cells(text, *facts):
    return list(cells(read(text), region(*facts), lambda form, _: switches(form)))


def test_signs_follow_from_facts():
    for facts, text, expected in [
        (["(x - 1)*(y - 1) > 0"], "x*y - x - y + 1", POS),
        (["x < y <= z"], "x - z", NEG),
        (["x <= y <= z"], "z - x", NONNEG),
        (["x < y", "x < z"], "y - z", ANY_SIGN),
        (["log(x) + log(y) > 1"], "x*y - 2", POS),
        (["x = y"], "x^2 - y^2", ZERO_SIGN),
    ]:
        assert region(*facts).signs(read(text)) == expected, (facts, text)


def test_an_empty_region_still_gives_a_sign():
    assert region("1 < x < 1").signs(read("x - 1")) in STRICT


def test_contradictory_facts_leave_nothing():
    for facts in [
        ["x < y < z < q < x"],
        ["(x - 1)/n > 0", "x > 1"],
        ["n^2*(x - 1) > 0", "x < 1"],
        ["1/(x - y) > 0", "y > x + 1"],
        ["sqrt(q)/(x - y) >= 0", "1/(x - y)^3 > 0", "x < y"],
        ["d < x - 1", "x < y", "y <= d"],
        ["x^2 + x < y", "y^2 + y < z", "z < x"],
    ]:
        assert region(*facts).empty(), facts


def test_facts_that_hold_at_a_point_are_not_contradictory():
    for facts, at in [
        (["x <= y", "y <= z", "z <= x"], "x=1 y=1 z=1"),
        (["n^2*(x - 1) > 0", "x > 1"], "n=-1 x=2"),
        (["n*(x - 1) > 0", "x < 1"], "n=-1 x=1/2"),
        (["p*(x - 1) >= 0", "x < 1"], "p=0 x=1/2"),
        (["d*(x - 1) > 0", "x < 1"], "d=-1 x=1/2"),
        (["d^2 > 4", "d < 1"], "d=-3"),
    ]:
        point = {name: Fraction(v) for name, v in (pair.split("=") for pair in at.split())}
        assert all(value(f"ind({fact})", point) for fact in facts)
        assert not region(*facts).empty(), facts


def test_a_power_of_zero_is_one_where_its_exponent_is_zero():
    assert not region("p^q*n < 0", "p = 0").empty()


def test_formulas_are_equal_or_different_throughout():
    for left, right, facts, expected in [
        ("2", "2", [], True),
        ("2", "3", [], False),
        ("a", "a", [], True),
        ("log(4)/log(2)", "2", [], True),
        ("2", "log(4)/log(2)", [], True),
        ("a", "b", [], False),
        ("d", "1", ["d != 1"], False),
        ("d", "a", ["d = a"], True),
    ]:
        assert region(*facts).equal(read(left), read(right)) is expected, (left, right)
    for left, right in (("p", "1"), ("a", "1/2"), ("x", "y")):
        with pytest.raises(Undecided):
            Region().equal(read(left), read(right))


def test_a_doubt_names_a_factor_in_the_parameters_whose_sign_is_open():
    assert Region().doubt(read("a*b*d*(x - 1)"), "").on is NAMES["d"]
    for text in ("x - d", "a*(x - 1)", "(gamma(1/3)*gamma(2/3) - 2*pi/sqrt(3))*x"):
        assert Region().doubt(read(text), "").on is None, text


@pytest.mark.parametrize(
    "text",
    [
        "max(x, y, 1) + min(x, 2)",
        "sqrt(abs(x - y))",
        "1 + abs(c*x - p*y)",
        "max(1 + c*x, 1 + p*y)",
        "ind(c*x >= p*y) + 2*sign(x - y)",
        "ind(p*x + q*y > 0) + 1",
    ],
)
def test_almost_every_point_is_in_one_cell_and_has_its_value(text):
    found = [([(str(e), s) for e, s in cell.facts], str(form)) for cell, form in all_cells(text)]
    for *numbers, p in product(["2/3", "7/3"], ["3/5", "13/5"], [-1, 0, 1], [0, 1]):
        at = dict(zip("xycpq", map(Fraction, [*numbers, p, 0]), strict=True))
        (form,) = (form for facts, form in found if all(sign(value(e, at)) & s for e, s in facts))
        assert close(value(form, at), value(text, at)), at


def test_a_case_that_the_facts_settle_is_not_split():
    for text, fact, expected in [
        ("max(d, 0)", "d >= 0", "d"),
        ("abs(d)*x", "d <= 0", "-d*x"),
        ("ind(d > 0) + 1", "d < 0", "1"),
        ("ind(x >= y)", "x = y", "1"),
        ("ind(x > y) + 1", "x >= y", "2"),
    ]:
        assert [form for _, form in all_cells(text, fact)] == [read(expected)], text


def test_a_sign_that_is_never_taken_gets_no_cell():
    assert sorted(str(form) for _, form in all_cells("ind(p*x + q*y > 0) + 1")) == ["1", "2"]


def test_cases_of_the_parameters_are_left_to_the_caller():
    with pytest.raises(Undecided) as doubt:
        all_cells("ind(d*(x - 1) > 0)")
    assert doubt.value.on is NAMES["d"]


def test_too_many_cells_are_not_cut_short(monkeypatch):
    monkeypatch.setattr(cells_module, "MOST_CELLS", 3)
    with pytest.raises(Undecided):
        all_cells("max(x, y, z, 1)")


def test_a_positive_factor_is_not_split():
    assert len(list(doubtful_cells(read("max(x, y)*(z - 1)"), NONNEG, Region()))) == 1


def test_signs_almost_everywhere():
    for text, allowed, expected in [
        ("(1 + x)^(a + 1) - x^(a + 1)", POS, True),
        ("(x - y)^2", POS, True),
        ("p*(x - y)^2", POS, False),
        ("max(x, y) + min(x, y) - x - y", ZERO_SIGN, True),
        ("x - y", NONZERO, True),
        ("x - y", NONNEG, False),
    ]:
        assert shown(read(text), allowed, Region()) is expected, text


def test_zeros_are_a_null_set_or_not():
    for text, expected in {
        "sqrt(abs(x - y)) - z": True,
        "sqrt(max(x, 1)) - x": True,
        "abs(x - 1) + abs(y - 1) - 1": True,
        "abs(x - 1) + abs(x - 2) - x/2": True,
        "abs(x - 1) + abs(x - 2) - 1": False,
        "sqrt(max(x, 1)) - 1": False,
        "p*exp(x) - q*exp(2*x)": False,
    }.items():
        assert nonzero(read(text), Region()) is expected, text


def test_walls_narrow_the_box_of_a_polynomial_that_is_not_monotone():
    e = read("1 + (2 - x)*(2 - y)")
    walls = ["2*x > 2", "2*x < 6", "3*y > 3", "y < 3"]
    assert region(*walls, "x < 5", "x > 1/3").signs(e) == POS
    assert region("2*x > 3", "2*x < 5", "y < 4", "y > 1").signs(e) == POS
    assert region("2*x > 1", *walls[1:]).signs(e) == ANY_SIGN
    assert region(*walls[:3], "2*y < 7").signs(e) == ANY_SIGN
