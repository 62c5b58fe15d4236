"""Exponent functions: the known formulas, and which typed ones count as smooth or as kinked on rays."""

import pytest
from asking import problem

from lambdaci.algebra.expr import ZERO, Function, coordinate, exp, num, symbol
from lambdaci.algebra.formula import Reader
from lambdaci.algebra.normal import normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import POS, Interval
from lambdaci.errors import Undecided
from lambdaci.measures import closed_forms, smooth
from lambdaci.measures.closed_forms import box_mass, exponent_function
from lambdaci.measures.kinked import Kinked
from lambdaci.measures.smooth import Smooth, is_regular, is_smooth

X, Y, Z = map(coordinate, "xyz")
P = symbol("p", Interval(num(0).value, num(1).value, True, True))
NAMES = {"x": X, "y": Y, "z": Z, "p": P, "f": Function("f", (X,), "")}
LOGISTIC = {"kind": "logistic", "theta": "1/2"}
NEGATIVE = {"kind": "negative-logistic", "theta": 1}
HR_4 = "(Phi(1 + log(y/x)/2)/x + Phi(1 + log(x/y)/2)/y)"
TYPED = {"density": "2/(y1 + y2)^3"}


def read(text):
    return Reader(NAMES).formula(text)


def same(e, text):
    return normal(e - read(text)) is ZERO


def part(table, variables=3):
    (found,) = problem(variables, table).setting.measure.parts
    return found


def forest(*edges, **keys):
    """Each edge is its ends and its keys."""
    return {"kind": "forest", "edges": [{"on": [u, v], **own} for u, v, own in edges], **keys}


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (LOGISTIC | {"on": [1, 3]}, "1/x"),
        (LOGISTIC | {"weight": 3}, "3*sqrt(x^-2 + y^-2)"),
        (LOGISTIC | {"scale": [2, 3, -1], "power": [2, 1, 1]}, "sqrt(2/x + 9/y^2)"),
        (NEGATIVE, "1/x + 1/y - 1/(x + y)"),
        ({"kind": "husler-reiss", "on": [1, 2], "variogram": [[0, 4], [4, 0]]}, HR_4),
        (forest((1, 3, {"gamma": 1})), "1/x + 1/y"),
        (forest((1, 3, {"gamma": 1}), (3, 2, {"gamma": 3, "p": "1/3"})), f"{HR_4}/3 + 2/3*(1/x + 1/y)"),
        (forest((1, 2, NEGATIVE | {"p": "1/3"})), "1/x + 1/y - 1/(3*(x + y))"),
    ],
)
def test_the_exponent_function_of_a_pair(table, expected):
    assert same(exponent_function(part(table), {0: X, 1: Y}), expected)


@pytest.mark.parametrize(
    "table",
    [
        LOGISTIC | {"scale": [1, -1, 1]},
        {"kind": "log-gaussian", "on": [1, 2], "rho": 1},
        forest(margin="t^-3"),
        forest((1, 2, TYPED)),
        forest((1, 3, LOGISTIC), (3, 2, LOGISTIC)),
        forest((1, 3, {"gamma": 1}), (3, 2, LOGISTIC)),
    ],
)
def test_no_formula_is_given_where_none_is_known(table):
    assert exponent_function(part(table), {0: X, 1: Y}) is None


def test_a_max_infinitely_divisible_distribution_is_exp_of_minus_v():
    pair = part({"kind": "log-gaussian", "rho": "1/2"}, 2)
    assert normal(exp(-exponent_function(pair, {0: X, 1: Y})) - pair.distribution(X, Y)) is ZERO


def test_inclusion_and_exclusion_go_up_to_their_limit(monkeypatch):
    monkeypatch.setattr(closed_forms, "MOST_ALTERNATING", 2)
    assert same(box_mass(part(NEGATIVE), {0: X, 1: Y}, {}), "1/(x + y)")
    assert box_mass(part(LOGISTIC), {0: X, 1: Y, 2: Z}, {}) is None
    assert exponent_function(part(NEGATIVE), {0: X, 1: Y, 2: Z}) is None


@pytest.mark.parametrize(
    "text",
    ["(x - y)^2", "max(p, 1/2)/x", "abs(x - y + y^2 + 1)^2", "gamma(p + 1/3)/x", "f(1)/x", "sqrt(p)/x"],
)
def test_formulas_that_are_smooth(text):
    assert is_smooth(read(text), Region())


@pytest.mark.parametrize(
    "text",
    [
        "abs(x - y)",
        "max(x, y)",
        "f(x)",
        "gamma(x)",
        "integral(f(s*x), s)",
        "1/(x - y)",
        "(x - y)^(3/2)",
        "(x - y)^(p + 1)",
        "log(x - y)",
    ],
)
def test_formulas_that_are_not_shown_to_be_smooth(text):
    assert not is_smooth(read(text), Region())


@pytest.mark.parametrize(("power", "regular"), [("3", True), ("3/2", False), ("p + 1", False), ("-1", False)])
def test_only_a_positive_whole_power_is_regular_where_its_base_vanishes(power, regular):
    assert is_regular(read(f"abs(x - y)^({power})"), Region()) == regular


def test_an_absolute_value_has_no_kink_where_its_argument_keeps_its_sign():
    e = read("abs(x + p - 1/2)")
    assert is_smooth(e, Region([(read("p - 1/2"), POS)]))
    assert not is_smooth(e, Region())


def test_a_marginal_of_a_smooth_function_may_have_a_kink():
    v = Smooth(read("sqrt((1/x - 1/y)^2 + 1/z^2)"), [X, Y, Z], Region())
    assert same(v.marginal([X, Z]), "sqrt(1/x^2 + 1/z^2)")
    with pytest.raises(Undecided, match="not smooth"):
        v.marginal([X, Y])


def test_variables_are_integrated_out_before_a_face_is_taken():
    v = Smooth(read("1/(x + y*z) + 1/x"), [X, Y, Z], Region())
    ((face, e),) = v.faces([X, Y])
    assert face == (X,)
    assert same(e, "1/x^2")


def test_faces_beyond_the_limit_are_not_left_out_in_silence(monkeypatch):
    monkeypatch.setattr(smooth, "MOST_FACES", 3)
    with pytest.raises(Undecided, match="more than 3 faces"):
        list(Smooth(read("1/(x + y + z)"), [X, Y, Z], Region()).faces([X, Y, Z]))


def kinked(text):
    return Kinked(read(text), X, Y, lambda c: Z, Region())


@pytest.mark.parametrize(
    "text",
    [
        "max(1/x, 1/y) + ind(x < y)/x",
        "abs(x - y)/(x - y)/x",
        "max(1/x - 1, 0)",
        "max(1/x, 1/y^2)",
        "1/(x + abs(x - y))",
    ],
)
def test_jumps_curved_kinks_and_forms_with_poles_are_not_taken_for_rays(text):
    with pytest.raises(Undecided, match="not smooth between rays"):
        kinked(text)


def test_a_ray_that_may_lie_on_an_axis_asks_for_cases():
    with pytest.raises(Undecided) as doubt:
        kinked("1/x + 1/y - 1/max(y, p*x)")
    assert doubt.value.on is P


@pytest.mark.parametrize(
    ("text", "on_ray"),
    [("max(1/x - 1/y, 0)", "1/z^2"), ("ind(p < 1/2)*max(1/x, 2/y)", "ind(p < 1/2)/z^2")],
)
def test_the_mass_on_a_ray_is_the_jump_of_the_derivative(text, on_ray):
    assert same(dict(kinked(text).faces([X, Y]))[Z,], on_ray)
