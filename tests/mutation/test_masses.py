"""Zero, finite and infinite masses, of formulas whose integrals are known."""

import random
from fractions import Fraction

import pytest
from algebra.oracle import NAMES

from lambdaci.algebra import mass as masses
from lambdaci.algebra.expr import ZERO, Function
from lambdaci.algebra.formula import Reader
from lambdaci.algebra.mass import Mass
from lambdaci.algebra.region import Region
from lambdaci.errors import Undecided

X, Y = NAMES["x"], NAMES["y"]
FUNCTIONS = {
    "light": Function("light", (X,), "finite"),
    "heavy": Function("heavy", (X,), "infinite"),
    "pair": Function("pair", (X, Y), "finite"),
}


def mass(text, variables="x", repeated=False):
    f = Reader(NAMES | FUNCTIONS).formula(text)
    return Mass(f, [NAMES[x] for x in variables], Region(), repeated)


@pytest.mark.parametrize(
    ("question", "text", "variables"),
    [
        ("zero_or_infinite", "ind(c*x > y)", "xy"),
        ("zero_or_infinite", "p/(1 + x)", "x"),
        ("zero_or_infinite", "1/(1 + x) + exp(-x)", "x"),
        ("infinite", "x^d", "x"),
        ("infinite", "1/(x^2*sqrt(abs(1 - x)))", "x"),
        ("infinite", "heavy(x)", "x"),
        ("finite", "abs(log(abs(x - 1)))*exp(-x)", "x"),
        ("finite", "exp(-x)/sqrt(abs(x^pi - 1))", "x"),
        ("finite", "light(x)", "x"),
        ("finite", "pair(y, x)", "xy"),
        ("finite", "light(x)*exp(-y)", "xy"),
        ("finite", "light(x)*x*exp(-x*y)", "xy"),
        ("finite", "light(x)*light(y)*Phi(x*y)", "xy"),
        ("bounded", "heavy(x)", "x"),
    ],
)
def test_what_holds_is_shown(question, text, variables):
    assert getattr(mass(text, variables), question)


@pytest.mark.parametrize(
    ("question", "text", "variables"),
    [
        ("zero_or_infinite", "exp(-x) + p/x", "x"),
        ("zero_or_infinite", "exp(-x) + p/(1 + x)", "x"),
        ("infinite", "1/(1 + x) - 1/(2 + x)", "x"),
        ("infinite", "p*heavy(x)", "x"),
        ("finite", "light(x) + 1/x", "x"),
        ("finite", "light(x)*integral(1, s)", "x"),
        ("finite", "light(1/x)", "x"),
        ("finite", "pair(x, x)", "x"),
        ("finite", "2^integral(1, s)", ""),
        ("bounded", "x*light(x)", "x"),
        ("bounded", "heavy(x)*exp(-y)", "xy"),
        ("bounded", "1/sqrt(abs(x - 1))", "x"),
        ("bounded", "exp(-x - y)/(x*sqrt(abs(y - 1)))", "xy"),
    ],
)
def test_what_may_fail_is_not_shown(question, text, variables):
    assert not getattr(mass(text, variables), question)


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        ("light(1)/(1 + x)", "x"),
        ("ind(x < 1)/(1 - x)", "x"),
        ("ind(x > 1)*exp(-x)/(x - 1)", "x"),
        ("exp(-x - y - z)/(x*sqrt(abs(y - z)))", "xyz"),
    ],
)
def test_infinite_mass_away_from_the_origin_is_found(text, variables):
    assert mass(text, variables).unbounded()


def test_what_is_repeated_without_end_is_finite_only_if_it_is_zero():
    assert mass("p", "", repeated=True).zero_or_infinite
    assert mass("0", "", repeated=True).finite and mass("1", "").finite
    assert not mass("1", "", repeated=True).finite
    assert not mass("exp(-x)", repeated=True).finite


def test_standing_still_is_no_way_to_diverge():
    light = mass("exp(-x)")
    assert not light._diverges(light.f, {X: ZERO})


def test_a_mass_is_over_all_the_coordinates():
    with pytest.raises(Undecided):
        mass("x*y")


def test_a_doubt_names_a_parameter_within_the_formula():
    assert mass("1/(1 + x^c)").doubt("").on is NAMES["c"]


def test_the_number_of_walls_is_limited(monkeypatch):
    text = "exp(-x - y)/sqrt(abs((x - 1)*(y - 1)))"
    assert mass(text, "xy").finite
    monkeypatch.setattr(masses, "MOST_WALLS", 1)
    assert not mass(text, "xy").finite


@pytest.mark.parametrize(
    ("text", "variables", "finite", "bounded"),
    [
        ("1/((2 + x)*log(2 + x)^2)", "x", True, True),
        ("1/(x*log(2 + x)^2)", "x", False, True),
        ("1/(x*(1 + log(x)^2))", "x", True, True),
        ("ind(x < 1/2)/(x*log(x)^2)", "x", True, True),
        ("ind(x > 2)/(x*log(x)^(3/2))", "x", True, True),
        ("1/(x^2*log(2 + 1/x)^2)", "x", False, True),
        ("1/((2 + x)*log(2 + x))", "x", False, False),
        ("1/(sqrt(x)*log(2 + x)^2)", "x", False, False),
        ("1/(x*log(x)^2)", "x", False, False),
        ("1/((2 + x)*log(2 + x)^2)", "xy", False, False),
    ],
)
def test_a_logarithm_decides_at_the_critical_power(text, variables, finite, bounded):
    assert (mass(text, variables).finite, mass(text, variables).bounded) == (finite, bounded)


def test_products_of_powers_and_logarithms_obey_bertrands_rule():
    rng = random.Random(1)
    for _ in range(30):
        a, b = (rng.choice([-2, -1, -1, -1, 0]) for _ in "ab")
        m, n = (Fraction(rng.randint(-4, 0), 2) for _ in "mn")
        # x^a·|log x|^m towards 0, and x^b·(log x)^n towards ∞.
        found = mass(f"x^({a})*(3 + x)^({b - a})*log(2 + 1/x)^({m})*log(2 + x^2)^({n})")
        outer, inner = (b, n) < (-1, -1), (-a, m) < (1, -1)
        assert (found.bounded, found.finite) == (outer, outer and inner)
