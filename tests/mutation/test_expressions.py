"""Building formulas, and replacing their parts."""

from fractions import Fraction

import pytest
from algebra.oracle import NAMES, read, sign

from lambdaci.algebra.expr import (
    HALF,
    MINUS_ONE,
    MOST_BITS,
    ONE,
    ZERO,
    TooLarge,
    Undefined,
    call,
    log,
    num,
    power,
    power_signs,
    prime_powers,
    split,
)
from lambdaci.algebra.normal import normal
from lambdaci.algebra.sign_sets import ANY_SIGN, NEG, NONNEG, POS
from lambdaci.algebra.traversal import cached, substitute

X, Y, A, P, N = (NAMES[name] for name in "xyapn")


@pytest.mark.parametrize("exponent", ["2", "3", "-1", "-2", "1/2", "3/2", "-1/2", "a", "p", "n", "c"])
def test_the_signs_of_a_power_are_those_of_its_values(exponent):
    """Only a whole number as the exponent keeps the sign of the base. With no value, any sign will do."""
    samples = {"a": [0.5], "p": [0, 0.5], "n": [-0.5], "c": [-0.5, 0, 0.5]}
    ks = samples.get(exponent) or [Fraction(exponent)]
    for signs in range(1, 8):
        bases = [b for b in (-2, 0, 2) if sign(b) & signs]
        seen = {sign((b if k == int(k) else abs(b)) ** k) for b in bases for k in ks if b or k >= 0}
        assert power_signs(signs, read(exponent)) == (sum(seen) or ANY_SIGN)


def test_the_size_of_a_formula_counts_every_occurrence():
    assert (X + log(X + Y)).size == 6


def test_numbers_are_exact_up_to_the_limit():
    assert num(2**MOST_BITS - 1).value + 1 == 2 * (num(2) ** (MOST_BITS - 1)).value
    with pytest.raises(TooLarge):
        num(2**MOST_BITS)


def test_trivial_powers():
    assert X**0 is ZERO**0 is ONE**A is MINUS_ONE**10**30 is ONE
    assert MINUS_ONE ** (10**30 + 1) is MINUS_ONE
    assert ZERO**10**30 is ZERO**A is ZERO


@pytest.mark.parametrize("build", [lambda: 1 / ZERO, lambda: ZERO**P, lambda: ZERO**N, lambda: log(ZERO)])
def test_zero_has_no_inverse_and_no_logarithm(build):
    with pytest.raises(Undefined):
        build()


def test_a_number_of_eighty_bits_is_split_into_primes():
    p, q = 2**40 - 87, 2**40 - 167
    assert dict(prime_powers(num(p * q).value)) == {num(p): 1, num(q): 1}


def test_a_base_under_a_root_needs_no_second_modulus():
    assert split(power(normal(read("sqrt(1 - a)")), HALF))[1] == ((1 - A, HALF / 2),)


def test_the_modulus_of_a_formula_of_one_sign():
    assert (call("abs", N), call("abs", -P), call("abs", P)) == (-N, P, P)


@pytest.mark.parametrize(
    ("body", "signs"), [("s", POS), ("-s", NEG), ("p*s", NONNEG), ("s - 1", ANY_SIGN), ("log(s)", ANY_SIGN)]
)
def test_an_integral_has_the_sign_of_its_integrand(body, signs):
    assert read(f"integral({body}, s)").signs == signs


def test_an_integrand_without_zeros_may_have_the_integral_zero():
    assert read("integral(1/(s - 1), s)").signs == ANY_SIGN


def test_constants_and_symbols_are_replaced_together():
    assert substitute(read("Phi(log(2)) + x"), {log(num(2)): Y, X: A}) is read("Phi(y) + a")


def test_a_variable_of_integration_is_not_replaced():
    node = read("integral(exp(-x*s), s)")
    s = node.variable
    assert substitute(node * s, {s: A, X: Y}) is read("a*integral(exp(-y*s), s)")


def test_a_cached_function_is_computed_once():
    calls = []
    size = cached(lambda e: calls.append(e) or e.size)
    assert (size(X), size(X), calls) == (1, 1, [X])
