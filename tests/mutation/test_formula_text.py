"""Typed formulas: what they mean, what they need in order to be defined, and what is refused."""

import re

import pytest
from algebra.oracle import NAMES, read
from flint import fmpq

from lambdaci import limits
from lambdaci.algebra.expr import ZERO, Function, call, exp, num
from lambdaci.algebra.formula import Definition, Reader
from lambdaci.algebra.sign_sets import NONNEG, NONZERO, POS
from lambdaci.algebra.syntax import exact, parse
from lambdaci.errors import BadInput

X = NAMES["x"]


def reader(**definitions):
    names = {name: Definition(("u",), parse(body)) for name, body in definitions.items()}
    barred = {"width": "width is barred", "gamma": "gamma is barred"}
    return Reader(NAMES | barred | {"m": Function("m", (X,))} | names)


def refused(words):
    return pytest.raises(BadInput, match=re.escape(words))


def test_numerals_are_exact_up_to_the_limit(monkeypatch):
    assert read("1" + "0" * 5000) is num(10**5000)
    monkeypatch.setattr(limits, "DIGITS", 5)
    assert list(map(exact, ["1.2345", "1e5", "2e-000001"])) == [fmpq(12345, 10**4), 10**5, fmpq(1, 5)]
    for text in ["1234567", "1e6", "1e-6", "1e00000001"]:
        with refused("more than 5 digits"):
            exact(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x  2", "an operator is missing before '2'; write * for a product, at character 4, near 'x  2'"),
        ("2(x)", "an operator is missing before '('"),
        ("(x", "')' is missing, at character 3"),
        ("x²", "write a power with ^"),
        ("0,x", "write decimals with a point"),
        ("x,5", "unexpected ',', at character 2"),
        ("2)", "unexpected ')'"),
        ("x+" * 20 + "?" + "+y" * 20, f"at character 41, near '+{'x+' * 12}?{'+y' * 12}'"),
        ("x < 1", "a comparison belongs inside ind"),
        ("ind(x)", "ind takes a comparison"),
        ("ind(x = 1)", "ind takes a comparison"),
        ("ind(0 < x != 1)", "ind takes a comparison"),
        ("exp(x, y)", "exp takes one argument"),
        ("exp", "exp takes one argument"),
        ("max", "max takes arguments"),
        ("integral(x)", "write integral(formula, variable)"),
        ("integral(s, s, s)", "write integral(formula, variable)"),
        ("integral(s, 2)", "write integral(formula, variable)"),
        ("m(x, y)", "m takes 1 arguments, not 2"),
        ("x(2)", "x is not a function"),
        ("integral(m(m), m)", "m is not a function"),
        ("log1pp", "unknown name 'log1pp'; did you mean 'log1p'?"),
        ("log1pp(x)", "unknown function 'log1pp'; did you mean 'log1p'?"),
        ("width", "width is barred"),
        ("width(x)", "width is barred"),
        ("gamma", "gamma is barred"),
        ("m(0)", "an argument of m is not positive"),
        ("0^p", "zero is raised to a power"),
        ("gamma(-2)", "gamma has a pole"),
        ("gamma(-201/2)", "gamma has a pole"),
    ],
)
def test_a_faulty_formula_is_refused_with_its_cause(text, words):
    with refused(words):
        reader().formula(text)


def test_a_comparison_is_expected_where_one_is_read():
    with refused("expected a comparison"):
        reader().comparisons("x")


def test_a_name_in_use_can_still_be_called_as_a_built_in():
    assert reader().formula("gamma(x)") is call("gamma", X)
    assert reader().formula("exp(exp)", {"exp": X}) is exp(X)


@pytest.mark.parametrize(("before", "after"), [("(", ")"), ("exp(", ")"), ("-", ""), ("x^", "")])
def test_nesting_is_limited(before, after):
    assert parse(before * limits.NESTING + "x" + after * limits.NESTING)
    with refused("nested more than"):
        parse(before * (limits.NESTING + 1) + "x" + after * (limits.NESTING + 1))


def test_the_depth_of_operations_is_limited():
    assert read("exp(1 + 2*" * 66 + "exp(exp(x))" + ")" * 66).varies
    with refused("nested more than"):
        read("exp(1 + 2*" * 67 + "x" + ")" * 67)


@pytest.mark.parametrize("body", ["f{}(u)", "f{}(u) + 1"])
def test_a_long_chain_of_definitions_is_not_followed_to_its_end(body):
    links = {f"f{i}": Definition(("u",), parse(body.format(i + 1))) for i in range(2 * limits.NESTING + 9)}
    links[f"f{len(links)}"] = Definition(("u",), None)  # reading this body would crash
    with refused("nested more than"):
        Reader(links).formula("f0(1)")


def test_a_cycle_of_definitions_is_named():
    with refused("a cycle: f -> g -> f"):
        reader(f="g(u)", g="f(u)").formula("f(x)")


def test_the_number_of_operations_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "FORMULA_NODES", 3)
    assert read("x + y").size == 3
    for text in ["x + y + z", "f(x)"]:
        with refused("over 3 operations"):
            reader(f="u - u + u").formula(text)


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("log(c)", {"c": NONNEG, "c ": NONZERO}),
        ("m(p)", {"p": POS}),
        ("c^0", {}),
        ("p^a", {"p": NONZERO}),
        ("(p*x)^a", {"p*x": NONZERO}),
        ("max(p, c)^a", {}),
        ("max(1 - x, 0)^a", {}),
        ("max(1 - x, 0)^p", {"max(1 - x, 0)": NONZERO}),
        ("ind(x < 1)*sqrt(1 - x)", {"ind(x < 1)*(1 - x)": NONNEG}),
        ("sqrt(1 - x)/ind(x < 1)", {"1 - x": NONNEG, "ind(x < 1)": NONZERO}),
        ("p*sqrt(1 - x)", {"1 - x": NONNEG}),
        ("(p*ind(x < 2))*sqrt(1 - x)", {"1 - x": NONNEG}),
    ],
)
def test_what_a_formula_needs_in_order_to_be_defined(text, needed):
    (typed := reader()).formula(text)
    assert {(c.expr, c.allowed) for c in typed.conditions} == {(read(e), s) for e, s in needed.items()}


def test_zero_to_a_positive_power_is_zero():
    assert read("0^a") is ZERO


def test_gamma_of_a_negative_number_follows_from_its_recurrence():
    assert read("gamma(-3/2)") is read("4/3*gamma(1/2)")
