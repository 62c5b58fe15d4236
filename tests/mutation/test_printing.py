"""Formulas are printed as one would type them, and the text is read back as the same formula."""

from algebra.oracle import NAMES, formula, read, run, some_names

from lambdaci.algebra.expr import Function, coordinate, symbol
from lambdaci.algebra.formula import Reader
from lambdaci.algebra.normal import normal


def test_a_formula_in_its_usual_form_is_printed_as_typed():
    for text in [
        "1/x",
        "-2*x/(3*y^2)",
        "x^a*y^2*z^(3/2)",
        "x^(2*a)",
        "x^(a - 1)",
        "exp(-x)",
        "1/x^d",
        "1/p^a",
        "p^(-n)",
        "p^(-d)",
        "log(x)",
        "log(q)",
        "2^a*pi*q*(a + b)*x*y*(x + y)",
        "sqrt(2)*pi*d*gamma(a)*z*exp(a)*log(x)",
        "ind(1 + x >= y)",
    ]:
        assert str(read(text)) == text


def test_numbers_in_names_are_sorted_by_value():
    names = {name: coordinate(name) for name in ("y2", "y10")}
    assert str(Reader(names).formula("y10 + y2")) == "y2 + y10"


def test_a_variable_of_integration_captures_no_name():
    names = NAMES | {"s1": symbol("s1"), "s1_": symbol("s1_"), "s2": Function("s2", (coordinate("u"),))}
    for text in [
        "integral(exp(-u*s1), u)",
        "integral(exp(-u*s1 - s1_*u^2), u)",
        "integral(s2(v)*integral(exp(-u*v*s1), u), v)",
    ]:
        e = Reader(names).formula(text)
        assert Reader(names).formula(str(e)) is e, text


def test_printed_formulas_are_read_back():
    def read_back(random):
        e = read(formula(random, some_names(random), 2))
        assert normal(read(str(e))) is normal(e), e
        return True

    run(read_back, 40)
