"""Guesses at a primitive that is smooth on (0, ∞). They are checked by differentiating."""

from collections.abc import Iterator
from math import comb

from lambdaci.algebra.expr import (
    HALF,
    ONE,
    PI,
    ZERO,
    E,
    Expr,
    Num,
    Symbol,
    add,
    call,
    exp,
    is_call,
    log,
    split,
)
from lambdaci.algebra.normal import normal
from lambdaci.algebra.quadratic import log_quadratic
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NONZERO, POS
from lambdaci.algebra.solving import binomial_in
from lambdaci.errors import Undecided


def powers_of(f: Expr, x: Symbol) -> tuple[Expr, list[tuple[Expr, Expr]]]:
    """s and the other factors of f = x^(s − 1)·others, where every factor has x in it."""
    factors = dict(split(f)[1])
    s = factors.pop(x, ZERO) + 1
    if x in s.free:
        raise Undecided("the variable is in its own exponent")
    return s, list(factors.items())


def _steps(e: Expr) -> int:
    """n if e is a small positive integer n, else 0."""
    e = normal(e)
    return int(e.value.p) if isinstance(e, Num) and e.value.q == 1 and 0 < e.value <= 30 else 0


def _power(w: Expr, s: Expr, region: Region) -> Expr:
    """A primitive of w^(s − 1) in w."""
    return w**s / s if not region.equal(normal(s), ZERO) else log(w)


def primitives(f: Expr, x: Symbol, region: Region) -> Iterator[Expr]:
    s, others = powers_of(f, x)
    if not others:
        yield _power(x, s, region)
    if len(others) != 1:
        return
    ((base, k),) = others
    if base is E:
        yield from _exponential(s, k, x, region)
    elif is_call(base, "Phi") and k is ONE:
        linear, square, rest, _ = log_quadratic(base.children[0], [x])
        a = linear.get(x, ZERO)
        if not square and not rest and region.shows(a, NONZERO) and region.shows(s, NONZERO):
            z = base.children[0]
            shift = exp(s**2 / (2 * a**2) - s * normal(z - a * log(x)) / a)
            yield (x**s * base - shift * call("Phi", z - s / a)) / s
    elif x not in k.free and (found := binomial_in(base, x)) and region.shows(base, POS):
        a, p, b = found
        # The same with w = a·x^p + b, and then with w = a + b·x^(−p).
        for w, slope, rate, start, order in ((base, a, p, b, s), (base / x**p, b, -p, a, s + p * k)):
            if (n := _steps(order / rate)) and region.shows(slope * rate, NONZERO):
                terms = (
                    comb(n - 1, j) * (-start) ** (n - 1 - j) * _power(w, k + j + 1, region) for j in range(n)
                )
                yield add(*terms) / (rate * slope**n)


def _exponential(s: Expr, exponent: Expr, x: Symbol, region: Region) -> Iterator[Expr]:
    linear, square, rest, _ = log_quadratic(exponent, [x])
    if list(square) == [(x, x)] and not rest and region.shows(a := -square[x, x], POS):
        b = linear.get(x, ZERO) + s
        yield (PI / a) ** HALF * exp(b**2 / (4 * a)) * call("Phi", (2 * a) ** HALF * (log(x) - b / (2 * a)))
    elif (found := binomial_in(exponent, x)) and region.shows(found[0] * found[1], NONZERO):
        a, p, _ = found
        term, terms = exp(exponent) * x ** (s - p) / (a * p), []
        for j in reversed(range(_steps(s / p))):
            terms.append(term)
            term = -j * term / (a * x**p)
        yield add(*terms)
