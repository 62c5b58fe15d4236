"""Normal forms, and the polynomials behind them."""

from math import factorial, prod

import pytest
from algebra.oracle import NAMES, close, read, value
from flint import fmpq, fmpq_mpoly_ctx

from lambdaci.algebra import normal as normal_forms
from lambdaci.algebra import ring
from lambdaci.algebra.expr import ZERO, TooLarge, Undefined, call, num, split, summands
from lambdaci.algebra.normal import _root, by_roots, essence, expand, multiplied_out, normal
from lambdaci.algebra.ring import Ring, as_term, factored, from_term, raised, times, unwieldy

HIDDEN_ZERO = "((x + 1)^2 - x^2 - 2*x - 1)"
U, V = fmpq_mpoly_ctx.get(("x", 2), "lex").gens()


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("integral(y*exp(-x*s), s)", "y*integral(exp(-x*s), s)"),
        ("x*y + x*z", "x*(y + z)"),
        ("1 - x", "-1*(x - 1)"),
        ("4*log(x) + 6*abs(c)", "2*(2*log(x) + 3*abs(c))"),
        (f"sqrt({HIDDEN_ZERO})", "0"),
        ("abs(c)^a", "abs(c)^a"),
        ("sqrt(3 + sqrt(2))", "sqrt(3 + sqrt(2))"),
        ("sqrt(3 + 2*sqrt(2))", "1 + sqrt(2)"),
        ("2^x", "exp(x*log(2))"),
        ("log(x*exp(x))", "log(x) + x"),
        ("log(abs(c))", "log(c)"),
        ("Phi(x)", "Phi(x)"),
        ("Phi(0)", "1/2"),
        ("max(x*y, x*z)", "x*max(y, z)"),
        ("max(c*x, c*y)", "max(c*x, c*y)"),
        ("gamma(200)", str(factorial(199))),
        ("gamma(7/2)", "15/8*sqrt(pi)"),
        ("gamma(a + 1)", "a*gamma(a)"),
        ("gamma(p + 1)", "gamma(p + 1)"),
        ("gamma(b)", "gamma(b)"),
        ("p^(n - 1) + p^n", "(1 + p)*p^(n - 1)"),
        ("(x + y)^a + (x + y)^(2*a)", "(x + y)^a*(1 + (x + y)^a)"),
        ("(1 + sqrt(2)*x)^2 - 2*x^2", "1 + 2*sqrt(2)*x"),
    ],
    ids=lambda text: text[:40],
)
def test_the_normal_form(text, form):
    assert normal(read(text)) is read(form)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("2^log(3)", "3^log(2)"),
        ("(1 - a)^(1 - b) + (1 - a)^(2 - b)", "(2 - a)*(1 - a)^(1 - b)"),
        ("log(6*x^2/y)", "log(2) + log(3) + 2*log(x) - log(y)"),
        ("2^log(x)", "x^log(2)"),
        ("(x + x*y)^(1/(1 + a))*x^(a/(1 + a))", "(1 + y)^(1/(1 + a))*x"),
        *((f"max({x}, {x} + p)", f"{x} + p") for x in "xyzabcd"),
        *((f"min({x}, {x} + p)", x) for x in "xyzabcd"),
    ],
)
def test_equal_formulas_have_one_normal_form(left, right):
    assert normal(read(left)) is normal(read(right))


@pytest.mark.parametrize("text", ["(3 + 2*sqrt(2))^(1/3)", "2^log(3)", "(1 + sqrt(3))^(1/2)"])
def test_the_normal_form_of_a_constant_has_its_value(text):
    assert close(value(str(normal(read(text))), {}), value(text, {}))


def test_a_negative_number_has_no_root():
    assert _root(read("2*sqrt(2) - 3")) is None


def test_a_hidden_zero_has_no_logarithm():
    with pytest.raises(Undefined):
        normal(read(f"log({HIDDEN_ZERO})"))


@pytest.mark.parametrize("pole", [0, -1])
def test_a_pole_of_gamma_gets_no_value(pole):
    assert normal(call("gamma", num(pole))) is call("gamma", num(pole))


def test_the_essence_of_zero_is_zero():
    assert essence(ZERO) is ZERO


def test_an_exponent_joins_fractions_in_the_parameters():
    assert expand(read("x/(1 + a) + a*x/(1 + a)")) is NAMES["x"]


@pytest.mark.parametrize("text", ["(x + y)^a", "(x + y)^(3/2)", "(x + y)^-2"])
def test_only_whole_positive_powers_are_multiplied_out(text):
    assert multiplied_out(read(text)) == (read(text),)


def test_multiplying_out_is_limited(monkeypatch):
    with pytest.raises(TooLarge):
        multiplied_out(read("(1 + x)^201"))
    monkeypatch.setattr(normal_forms, "MOST_EXPANDED_TERMS", 4)
    assert set(multiplied_out(read("(x + y)^2"))) == set(summands(read("x^2 + 2*x*y + y^2")))
    with pytest.raises(TooLarge):
        multiplied_out(read("(x + y)^3"))


def test_terms_are_grouped_by_their_roots_of_varying_sums():
    groups = ["1 + sqrt(x) + sqrt(1 + a) + 1/(x + y)", "sqrt(x + y) + z*(x + y)^a", "sqrt(1 + x)"]
    assert set(by_roots(summands(read(" + ".join(groups))))) == set(map(read, groups))


@pytest.mark.parametrize("text", ["p^(-2*n)", "p^(1 - a)", "p^(2 + c)"])
def test_the_exponent_of_a_base_that_may_vanish_stays_whole(text):
    coefficient, powers = as_term(read(text))
    assert len(powers) == 1
    assert from_term(coefficient, powers.items()) is read(text)


def ring_of(text):
    return Ring([[as_term(term) for term in summands(read(text))]])


@pytest.mark.parametrize(
    ("text", "generators"),
    [
        ("x + x^400", 1),
        ("x + x^401", 2),
        ("sqrt(x) + x + x^(3/2)", 1),
        ("sqrt(x) + x^(401/2)", 2),
        ("1 + sqrt(x + y)", 1),
        ("1 + (x + y)^a", 1),
        ("1 + 2^a", 1),
    ],
)
def test_a_polynomial_gives_its_sum_back(text, generators):
    found = ring_of(text)
    (polynomial,) = found.polynomials
    assert (found.formula(polynomial), len(found.generators)) == (read(text), generators)
    assert not found.reducible(polynomial)


def test_the_whole_part_of_a_power_of_a_sum_is_multiplied_out():
    found = ring_of("1 + (x + y)^(3/2)")
    assert found.formula(*found.polynomials) is read("1 + x*sqrt(x + y) + y*sqrt(x + y)")


def test_a_squared_root_is_reducible():
    found = ring_of("x + (1 + sqrt(2))^2")
    assert found.reducible(*found.polynomials)


def test_the_size_of_polynomials_is_limited(monkeypatch):
    three, four = ring_of("1 + x + y"), ring_of("1 + x + y + z")
    monkeypatch.setattr(ring, "MOST_TERMS", 30)
    assert three.formula(*three.polynomials) is read("1 + x + y")
    with pytest.raises(TooLarge):
        four.formula(*four.polynomials)
    monkeypatch.setattr(ring, "MOST_TERMS", 2)
    assert times(sum(U**i for i in range(100)), U - 1) == U**100 - 1
    assert raised(1 + U + V, 1) == 1 + U + V
    for build in (lambda: times(sum(U**i for i in range(101)), U - 1), lambda: raised(1 + U, 2)):
        with pytest.raises(TooLarge):
            build()


def test_the_degree_of_a_power_is_limited():
    assert raised(U**10, 400) == U**4000
    for base, count in ((U, 401), (U**4001, 1)):
        with pytest.raises(TooLarge):
            raised(base, count)


def test_a_polynomial_is_unwieldy_by_the_generators_that_it_uses(monkeypatch):
    generators = fmpq_mpoly_ctx.get(("x", 201), "lex").gens()
    assert unwieldy(sum(generators)) and not unwieldy(sum(generators[1:]))
    monkeypatch.setattr(ring, "MOST_TERMS", 2)
    assert unwieldy(1 + U + V) and not unwieldy(U + V)
    assert factored(2 + 2 * U + 2 * V) == (2, [(1 + U + V, 1)])


@pytest.mark.parametrize(("most", "counts"), [(3000, [1, 1, 2]), (4, [1, 1, 2]), (3, [1, 2])])
def test_only_small_factors_are_split_beyond_their_squares(monkeypatch, most, counts):
    monkeypatch.setattr(ring, "MOST_FACTORING", most)
    whole = fmpq(3, 2) * (U**2 - 1) * (2 * U + 1) ** 2
    constant, factors = factored(whole)
    assert constant * prod(factor**count for factor, count in factors) == whole
    assert sorted(count for _, count in factors) == counts


def test_a_linear_sum_has_whole_coprime_coefficients():
    coefficient, ((base, _),) = split(normal(read("2/3*x + 4/5*y")))
    assert (coefficient, base) == (fmpq(2, 15), read("5*x + 6*y"))
