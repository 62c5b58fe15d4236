"""The table of integrals: each entry at the edge of its conditions, and just beyond."""

from math import factorial

import pytest
from algebra.oracle import NAMES, read

from lambdaci.algebra.expr import ONE, ZERO, Function, apply, coordinate, exp, summands
from lambdaci.algebra.integrals import evaluated, integrate
from lambdaci.algebra.normal import normal
from lambdaci.algebra.primitives import powers_of, primitives
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import POS
from lambdaci.algebra.traversal import integral, substitute
from lambdaci.errors import Undecided

X, Y, Z = (NAMES[name] for name in "xyz")
U, V, W = map(coordinate, "uvw")


def over(text, variables=(X,), eager=False):
    return integrate(read(text), variables, Region(), eager)


def same(a, b):
    return normal(a - b) is ZERO


def test_closed_forms():
    for text, result in [
        ("x^3*exp(-3*x^2)", "1/18"),
        ("x^-3*exp(-2/x)", "1/4"),
        ("1/((2*x + 1)*(x + 3))", "log(6)/5"),
        ("(1 + x^2)/((x + 1)^2*(x + 2)^2)", "2 + 5/2 - 6*log(2)"),
        ("ind(x < 1)*x^2*(1 + x)^(-1/2)", "(14*2^(1/2) - 16)/15"),
        ("ind(x < 2)*x*(2 + x)^(-1/2)", "8*(2^(1/2) - 1)/3"),
        ("ind(x < 1)*(1 + (1 + x)^(-5/2) + (2 + x)^(1/2))", "1 + 2*(1 - 2^(-3/2) + 3^(3/2) - 2^(3/2))/3"),
        ("ind(x < max(y, z))*x", "max(y, z)^2/2"),
        ("ind(x < 1)*x^2*exp(2*x)", "(exp(2) - 1)/4"),
        ("ind(x < 1)*x^3*exp(x^2)", "1/2"),
        ("ind(x < 1)*x*Phi(log(x))", "(1/2 - exp(2)*Phi(-2))/2"),
    ]:
        assert same(over(text), read(result)), text


def test_what_diverges_or_only_resembles_an_entry_stays_an_integral():
    for text in [
        "1/(1 + x) - 1/(2 + x)^(1/2) + 1",
        "exp(-log(x)^2 - log(1 + x)^2)",
        "exp(-log(x)^2 + x^(1/2))",
        "exp(-log(x)^2 + y*log(1 + x))",
        "exp(x)",
        "exp(-x)/x^2",
        "exp(-1/x)",
        "1/(1 + x)^(1/2)",
        "1/(x^2*(1 + x))",
        "1/(d*x + 1)^2",
        "1/(x + d)^2",
        "(1 + x)^(-2 - x)",
        "(1 + x)^(1/2)/(2 + x)^3",
        "(1 + x)^b/(2 + x)^6",
        "(1 + exp(-x))/((1 + x)*(2 + x))",
        "(1 + Phi(x))/((1 + x)*(2 + x))",
        "(1 + x^(1/2))/((1 + x)*(2 + x))",
        "x^(1/2)/((1 + x)*(2 + x))",
        "1/((1 + x^2)*(2 + x))",
        "1/((1 + x + x^2)*(2 + x))",
        "1/((1 + q*x)*(2 + x)^2*(3 + x))",
        "1/((1 + d^2*x)^2*(y + x))",
        "1/((1 + x)*(b + x)*(2 + x))",
        "x^x",
        "ind(x < 1)*x^x",
    ]:
        assert over(text).binders, text


def test_terms_that_diverge_alone_are_integrated_together():
    assert same(over("1/(1 + x) - 1/(2 + x)"), read("log(2)"))


def test_residues_are_taken_up_to_the_total_order_sixteen():
    assert not over("1/((1 + x)^15*(2 + x))").binders
    assert over("1/((1 + x)^16*(2 + x))").binders


def test_bounds_that_may_be_negative():
    for text, results in [
        ("ind(x > y - 1)*(1 + x)^-2", ["1", "2/3", "2/7"]),
        ("ind(x < y - 1)*(1 + x)^-2", ["0", "1/3", "5/7"]),
        ("ind(x > y - 1)*ind(x < 3 - y)*x", ["25/8", "1", "0"]),
    ]:
        for y, result in zip(("1/2", "3/2", "7/2"), results, strict=True):
            assert same(substitute(over(text), {Y: read(y)}), read(result)), (text, y)


def test_a_bound_that_is_zero_for_some_parameter_is_not_put_into_a_primitive():
    assert over("ind(x > q)*x^-2").binders


def test_a_main_term_is_parted_from_a_small_one():
    hard = "exp(-x - 1/x)"
    found = over(f"exp(-x)*(2 + {hard})")
    assert same(found, 2 + over(f"exp(-x)*{hard}"))
    constant = "*".join(f"({n} + y)" for n in range(1, 9))
    assert same(over(f"{constant}*exp(-x)*(2 + {hard})"), read(constant) * found)
    for text in (f"exp(-x)*(2 + {hard})^(1/2)", f"exp(-x)*(2 - {hard})", f"exp(-x)*(d + {hard})"):
        assert len(summands(over(text))) == 1


def test_a_formula_with_cancelling_terms_waits_for_the_last_variable_unless_eager():
    text = "ind(x < y)*exp(-x - y)*(1 + 1/y)^(1/3)"
    assert over(text, (X, Y)).binders == 2
    assert over(text, (X, Y), eager=True).binders == 1
    assert over("ind(x > y)*exp(-x)*(1 + 1/y)^(1/3)*log(y)^2", (X, Y)).binders == 1
    assert over("ind(x > 1)*ind(x < y)/x*exp(-y - 1/y)", (X, Y)).binders == 1
    assert over("ind(x > y)*(1 + x)^-2*log(y)^2/y^(1/2)", (X, Y)).binders == 1
    assert over("(x - y)^2*exp(-x - y - 1/y)", (X, Y)).binders == 1


def test_a_typed_integral_must_have_a_nonnegative_integrand():
    with pytest.raises(Undecided, match="nonnegative"):
        evaluated(integral(read("(1 - x)*exp(-x)"), X), Region())


def test_a_declared_integral_is_used_only_where_nothing_else_has_its_variables():
    f = Function("f", (U, V, W))
    f.integrals = {frozenset({0}): V * W, frozenset({0, 1}): W**2}
    assert integrate(apply(f, X, Y, Z), [X], Region()) is Y * Z
    assert integrate(apply(f, X, Y, Z), [X, Y], Region()) is Z**2
    for g in (apply(f, X, Y, Z) ** 2, apply(f, X, Y, Z) * X, apply(f, X, Y, X), apply(f, X, X, Z)):
        assert integrate(g, [X], Region()).binders


def test_integrals_of_an_abstract_function_do_not_depend_on_the_names_of_their_variables():
    f, g = Function("f", (U, V, W)), Function("g", (U, V))
    for build in (
        lambda a, b: apply(g, a, b) * apply(g, ONE, a + b),
        lambda a, b: apply(g, a, b) * apply(f, ONE, b, a),
    ):
        assert integrate(build(X, Y), [X, Y], Region()) is integrate(build(Y, X), [X, Y], Region())


def test_a_power_of_the_variable_has_a_constant_exponent():
    with pytest.raises(Undecided):
        powers_of(X**X, X)


def test_a_power_of_a_sum_has_a_constant_exponent():
    f, region = read("(q*x + p)^(-2 - x)"), Region((NAMES[name], POS) for name in "pq")
    assert integrate(f, [X], region).binders
    assert not list(primitives(f, X, region))


def guesses(text):
    return [g for g in primitives(normal(read(text)), X, Region()) if g is not ZERO]


def test_no_primitive_is_guessed_that_may_divide_by_zero_or_have_a_pole():
    for text in [
        "Phi(d*log(x))",
        "x^d*Phi(log(x))",
        "Phi(log(x))/x",
        "1/(x - 1)^2",
        "(1 + q*x)^(1/2)",
        "exp(d*x)",
    ]:
        assert not guesses(text), text


def test_no_primitive_is_guessed_outside_the_table():
    for text in [
        "Phi(log(x))^2",
        "Phi(log(x) + log(x)^2)",
        "Phi(log(x) + x)",
        "log(log(x))",
        "exp(-log(x)^2 - x)",
        "exp(-log(x)^2 - log(1 + x)^2)",
        "x^(1/2)*exp(x)",
        "exp(x)/x^2",
        "x^30*exp(x)",
    ]:
        assert not guesses(text), text
    (g,) = guesses("x^29*exp(x)")
    assert -factorial(29) * exp(X) in summands(g)
