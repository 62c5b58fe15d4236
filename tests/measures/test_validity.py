import pytest
from asking import ask, atom, density, expect, exponent, problem, ray

import lambdaci


@pytest.mark.parametrize(
    ("formula", "explosive"),
    [
        ("k(y1, y2)", True),
        ("hr(y1, y2, 1/100)", True),
        ("1/(y1^3 + y2^3)", True),
        ("1/(y1^2 - y1*y2 + y2^2)^2", True),
        ("1/max(y1, y2)^3", True),
        ("min(y1, y2)/max(y1, y2)^4", True),
        ("exp(-y1 - y2)/(y1 + y2)^2", True),
        ("exp(-y1 - y2)/(y1 + y2)^1.999", False),
        ("exp(-sqrt(y1^2 + y2^2))/(y1^2 + y2^2)^(5/4)", True),
        ("ind(y1 < y2 < 2*y1)/y1^3", True),
        ("ind(y1 + y2 < 1)/(y1 + y2)^2", True),
        ("ind(y1 > 1)*k(y1, y2)", False),
        ("ind(y1 < 1)*ind(y2 < 1)", False),
        ("ind(y1^2 < y2 < 2*y1^2)*exp(-y1)/y1^3", True),
        ("abs(log(y1/y2))/(y1 + y2)^3", True),
        ("(y1 - y2)^2/(y1 + y2)^5", True),
        ("abs(y1 - y2)/(y1 + y2)^4", True),
        ("(y1^2 - y1*y2 + y2^2)/(y1 + y2)^5", True),
        ("k(y1, y2) - k(y1, y2)*exp(-y1)/2", True),
        ("(1 - exp(-y1 - y2))/(y1 + y2)^3", True),
        ("(1 - exp(-y1 - y2))^2/(y1 + y2)^3", False),
        ("log(1 + y1 + y2)/(y1 + y2)^3", True),
        ("phi(log(y1))*phi(log(y2))/(y1*y2)", False),
        ("phi(y1 - 3)*phi(y2 - y1)", False),
        ("phi(log(y2/y1))*Phi(log(y1))/(y1^2*y2)", False),
        ("phi(log(y2/y1))*Phi(log(y2/y1))/(y1^2*y2)", True),
        ("1/((1 + y1^2)*(1 + y2^2))", False),
        ("1/(sqrt(y1*y2)*(y1 + y2)^2)", True),
        ("exp(-y2/y1)/y1^3*exp(-y1/y2)", True),
        ("exp(-abs(log(y1/y2))*3)/(y1*y2)^(3/2)", True),
        ("1/((y1 + y2)^2*(exp(y1 + y2) - 1))", True),
        ("(y1 + y2)^(-2 - sqrt(2))", True),
        ("(2 + sign(y1 - y2))/(y1 + y2)^3", True),
        ("ind(y1 < y2)/y2^3 + ind(y2 <= y1)/y1^3", True),
        ("1/(ind(y1 < y2)*y2^3 + ind(y2 <= y1)*y1^3)", True),
    ],
)
def test_valid_densities(formula, explosive):
    measure = problem(2, density(formula))
    assert ask(measure, "B").verdict == "proved"
    assert ask(measure, "E1").verdict == ("proved" if explosive else "refuted")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("1/(y1 + y2)^2", r"\(B\) fails"),
        ("y1^-2*y2^-2", r"\(B\) fails"),
        ("exp(-y1)", r"\(B\) fails"),
        ("exp(-y1 - y2)/y1", r"\(B\) fails"),
        ("exp(y1 - y2)*k(y1, y2)", r"\(B\) fails"),
        ("exp(-y1*y2)", r"\(B\) fails"),
        ("ind(y1 < y2 < 2*y1)/y1^2", r"\(B\) fails"),
        ("ind(y1^3 < y2 < 2*y1^3)/y1^4", r"\(B\) fails"),
        ("phi(log(y2/y1))/(y1*y2)", r"\(B\) fails"),
        ("exp(-y1 - y2)/abs(y1 - y2)", r"\(B\) fails.*near y"),
        ("exp(-y1 - y2)/(y1 - 3)^2", r"\(B\) fails.*near y1 = 3"),
        ("k(y1, y2) + 10^-40/(y1 + y2)^2", r"\(B\) fails"),
        ("1/((y1 + y2)^2*log(2 + y1 + y2))", r"\(B\) fails"),
        ("(y1 - y2)/(y1 + y2)^4", "negative, near y1"),
        ("log(y1/y2)*k(y1, y2)", "negative, near y1"),
        ("k(y1, y2)*(1 - 2*ind(1000*y2 < y1 < 1001*y2))", "negative, near y1"),
        ("k(y1, y2)*((y1 - 17*y2)^2 - y1*y2/10^6)/(y1 + y2)^2", "negative, near y1"),
        ("k(y1, y2)*(1 - y1/10^30)", "negative, near y1"),
        ("-k(y1, y2)", "negative"),
        ("sqrt(1 - y1)*k(y1, y2)", "negative number is raised"),
        ("log(y1 - y2)^2*k(y1, y2)", "logarithm of a negative"),
        ("k(y1, y2)/(y1 - y1)", "division by zero"),
        ("k(y1, y2)/ind(y1 < y2)", "division by zero"),
        ("0*k(y1, y2)*log(-y1)", "logarithm of a negative"),
    ],
)
def test_invalid_densities(formula, message):
    with pytest.raises(lambdaci.BadInput, match=message):
        problem(2, density(formula)).prove("1 _||_ 2")


@pytest.mark.parametrize(
    ("part", "range_", "message"),
    [
        (ray(1, 0, radial="1/(1 + p*t^2)"), "[0, 1]", r"\(B\) fails.*p = 0"),
        (ray(1, 0, radial="t^-p"), "[1, 2]", r"\(B\) fails.*p = 1\)"),
        (ray(1, 0, radial="t^-p"), "(0.999, 2]", r"\(B\) fails"),
        (ray(1, 0, weight="1/p"), "[0, 1]", "division by zero.*p = 0"),
        (ray(1, 0, weight="1/(p - 1/3)^2"), "[0, 1]", "division by zero.*p = 1/3"),
        (ray(1, 0, weight="p^2 - p + 0.2499"), "[0, 1]", "weight is negative"),
        (ray("p", 0), "[0, 1]", "direction is zero.*p = 0"),
        (atom("p - 1/2", "2*p - 1"), "[0, 1]", "origin.*p = 1/2"),
        (ray(1, 1, scale=[1, "p"]), "(-1, 1)", "scale is zero"),
        (ray(1, 1, power=[1, "p"]), "[0, 1)", "power is not positive"),
        (density("(y1 + p*y2)/(y1 + y2)^4"), "(-10^-9, 1)", "negative"),
        (density("(y1^2 + p*y1*y2 + y2^2)/(y1 + y2)^5"), "(-2.01, 1)", "negative"),
        (density("1/(y1 + p*y2)^3"), "[0, 1]", r"\(B\) fails.*p = 0"),
        (density("(y1*y2)^(p - 1)/(y1 + y2)^3"), "(0, 3/2]", r"\(B\) fails.*p = 3/2"),
    ],
)
def test_invalid_for_some_parameter_value(part, range_, message):
    with pytest.raises(lambdaci.BadInput, match=message):
        problem(2, part, parameters={"p": range_}).prove("1 _||_ 2")


@pytest.mark.parametrize(
    ("part", "range_"),
    [
        (ray(1, 0, radial="1/(1 + p*t^2)"), "(0, 1]"),
        (ray(1, 0, radial="t^-p"), "(1, 2]"),
        (ray(1, 0, weight="p^2 - p + 1/4"), "(-inf, inf)"),
        (ray(1, 0, weight="1 - exp(-p)", radial="p/gamma(1 - p)*t^(-1 - p)"), "(0, 1)"),
        (ray(1, 0, radial="phi(t - p)"), "(-inf, inf)"),
        (density("(y1^2 + p*y1*y2 + y2^2)/(y1 + y2)^5"), "[-2, inf)"),
        (density("1/(y1^2 + 2*p*y1*y2 + y2^2)^(3/2)"), "(-1, 1)"),
        (density("1/(p*y1 + (1 - p)*y2)^3"), "(0, 1)"),
        (density("(y1*y2)^(p - 1)/(y1 + y2)^3"), "(0, 3/2)"),
        (density("(y1^p + y2^p)^(-1/p - 2)*(y1*y2)^(p - 1)"), "(0, inf)"),
        (density("k(y1, y2)*(1 + p*sign(y1 - y2))"), "[-1, 1]"),
        (density("k(y1, y2)*(p + (1 - p)*y1/(y1 + y2))"), "[0, 1]"),
        (
            density("exp(-(log(y1)^2 - 2*p*log(y1)*log(y2) + log(y2)^2)/(2*(1 - p^2)))/sqrt(1 - p^2)"),
            "(-1, 1)",
        ),
    ],
)
def test_valid_for_every_parameter_value(part, range_):
    result = ask(problem(2, part, parameters={"p": range_}), "B")
    assert result.verdict == "proved", result.reason


HARD = ray(1, 1, radial="t^-2*gamma(1 + 1/(1 + t))")


def test_what_is_not_shown_is_unknown_until_it_is_assumed():
    result = ask(problem(2, HARD), "1 _||_ 2")
    assert (result.verdict, 'assume = ["B"]' in result.reason) == ("unknown", True)
    result = ask(problem(2, HARD, assume=["B"]), "1 _||_ 2")
    assert (result.verdict, result.assumptions) == ("refuted", ("B",))
    assert ask(problem(2, HARD, assume=["B", "E1"]), "L4").assumptions == ("B", "E1")


def test_an_assumption_that_is_not_needed_is_not_listed():
    assert ask(problem(2, ray(1, 1), assume=["B", "E1", "nonnegative"]), "1 _||_ 2").assumptions == ()


@pytest.mark.parametrize(
    ("part", "assumed"),
    [(density("1/(y1 + y2)^2"), "B"), (ray(1, 1, weight=-1), "nonnegative"), (atom(1, 1), "E1")],
)
def test_a_false_assumption_is_bad_input(part, assumed):
    with pytest.raises(lambdaci.BadInput):
        problem(2, part, assume=[assumed]).prove("L1")


HUSLER_REISS = "Phi(sqrt(g)/2 + log(y2/y1)/sqrt(g))/y1 + Phi(sqrt(g)/2 + log(y1/y2)/sqrt(g))/y2"


@pytest.mark.parametrize(
    ("formula", "claims"),
    [
        (HUSLER_REISS, ["density(y1, y2) = hr(y1, y2, g)", "density(y1, y2 = 0) = 0", "density(y2) = y2^-2"]),
        ("1/y1 + 1/y2", ["1 _||_ 2"]),
        ("1/y1 + 1/y2 - 1/(y1 + y2)", ["density(y1, y2) = k(y1, y2)", "never charged(1)"]),
        ("1/y1 + 1/y2 - p*(y1^g + y2^g)^(-1/g)", ["density(y1, y2 = 0) = (1 - p)/y1^2"]),
        ("(1 - p)/y1 + ((p/y1)^(1/p) + y2^(-1/p))^p", ["density(y1) = y1^-2", "never 1 _||_ 2"]),
        ("max(1/y1, 2/y2)", ["never 1 _||_ 2", "mass(y2 = 2*y1, y1 > 1) = 1", "never charged(1)"]),
        ("1/min(y1, y2)^g", ["mass(y1 = y2, y1 > 2) = 2^-g"]),
        (
            "1/y1 + 1/y2 - p*min(1/y1, 1/y2)",
            ["mass(y1 > 1, y2 > 1) = p", "density(y1 = 0, y2) = (1 - p)/y2^2"],
        ),
        ("(1/y1 + 1/y2 + abs(1/y1 - 1/y2))/2", ["mass(y1 != y2) = 0"]),
        ("1/y1 + 1/y2 - 1/max(y1, y2)", ["never charged(1)", "charged(1,2)"]),
        ("max(1/y1, 1/y2^2)", ["mass(y1 != y2^2) = 0"]),
        ("exp(-y1) + exp(-y2) - exp(-y1 - y2)", ["1 _||_ 2", "never E0"]),
        ("log(1 + 1/y1 + 1/y2)", ["E1", "density(y1) = 1/(y1*(1 + y1))"]),
    ],
)
def test_exponent_functions(formula, claims):
    expect(problem(2, exponent(formula), parameters={"g": "(0, inf)", "p": "(0, 1)"}), holds=claims)


def test_mass_on_a_plane_is_kept():
    plane = problem(3, exponent("sqrt(max(1/y1, 1/y2)^2 + 1/y3^2)"))
    expect(
        plane,
        holds=["1 _||_ 3 | 2", "E1", "density(y1, y3) = y1^-3*y3^-3*(y1^-2 + y3^-2)^(-3/2)"],
        fails=["1 _||_ 2 | 3", "1 _||_ 2", "density(y1, y2, y3) = 0"],
    )


def test_the_logistic_model_is_independent_at_one():
    logistic = exponent("(y1^(-1/th) + y2^(-1/th) + y3^(-1/th))^th")
    assert ask(problem(3, logistic, parameters={"th": "(0, 1]"}), "never 1 _||_ 2").parameters == {"th": "1"}
    expect(problem(3, logistic, parameters={"th": "(0, 1)"}), holds=["E1"], never=["1 _||_ 2 | 3"])


@pytest.mark.parametrize(
    "formula",
    [
        "(y1^(-1/2) + y2^(-1/2))^2",
        "-Phi(1/2 + log(y2/y1))/y1 - Phi(1/2 + log(y1/y2))/y2",
        "min(1/y1, 1/y2)",
        "1/y1 + 1/y2 - 2*min(1/y1, 1/y2)",
        "1 + 1/y1 + 1/y2",
        "1/(y1*y2)",
        "y1 + y2",
        "1/(y1 + y2)",
        "max(1/y1 + 1/y2, 3/(y1 + y2)) - abs(1/y1 - 1/y2)^2",
    ],
)
def test_what_is_no_exponent_function_is_refused(formula):
    with pytest.raises(lambdaci.BadInput, match=r"measure\[1\].V"):
        problem(2, exponent(formula)).prove("1 _||_ 2")


def test_a_kink_that_is_not_understood_gives_no_verdict():
    result = problem(2, exponent("max(1/y1 + 1/(2*y2), 1/(2*y1) + 1/y2, 0.9*sqrt(2/y1^2 + 1/y2^2))")).prove(
        "1 _||_ 2"
    )
    assert (result.verdict, "not smooth" in result.reason) == ("unknown", True)


def test_a_meixner_density_is_valid_while_its_exponentials_fall():
    radial = "exp(b*t)/(t*(exp(a*t) - exp(-a*t)))"
    ranges = {"a": "(0, inf)", "b": "(-inf, inf)"}
    expect(
        problem(2, ray(1, 1, radial=radial), parameters=ranges, constraints=["b < a"]), holds=["E1", "levy"]
    )
    wider = problem(2, ray(1, 1, radial=radial), parameters=ranges, constraints=["b <= a"])
    assert ask(wider, "B").verdict != "proved"


def test_an_asymmetric_logistic_model_may_have_weights_zero():
    v = "(1 - p)/y1 + (1 - q)/y2 + ((p/y1)^(1/a) + (q/y2)^(1/a))^a"
    model = problem(2, exponent(v), parameters={"p": "[0, 1]", "q": "[0, 1]", "a": "(0, 1)"})
    expect(model, holds=["E1", "1 _||_ 2 iff p = 0 or q = 0", "density(y1) = 1/y1^2"])


def test_a_typed_integral_is_evaluated_where_it_can_be():
    mixture = problem(2, density("integral(exp(-y1/s - y2/s)/s^4, s)", weight="integral(exp(-2*s), s)"))
    expect(mixture, holds=["density(y1, y2) = k(y1, y2)/2"], fails=["1 _||_ 2"])


def test_a_polynomial_need_be_nonnegative_only_between_its_walls():
    fgm = density("ind(y1 < 1)*ind(y2 < 1)*(1 + t*(1 - 2*y1)*(1 - 2*y2))")
    expect(problem(2, fgm, parameters={"t": "[-1, 1]"}), holds=["1 _||_ 2 iff t = 0"])
    with pytest.raises(lambdaci.BadInput, match="negative"):
        problem(2, fgm, parameters={"t": "[-1, 11/10]"}).prove("B")


def test_a_gaussian_factor_may_be_nearly_degenerate():
    tempered = density("exp(-(y1^2 + y2^2 - 2*r*y1*y2))/(y1^2 + y2^2)", signs="**")
    expect(problem(2, tempered, parameters={"r": "(-1, 1)"}), holds=["E1"])


def test_a_tilt_must_be_weaker_than_the_tempering():
    tilted = density("exp(b*y1 - sqrt(y1^2 + y2^2))/(y1^2 + y2^2)", signs="**")
    expect(problem(2, tilted, parameters={"b": "[-9/10, 9/10]"}), holds=["E1", "levy"])
    with pytest.raises(lambdaci.BadInput, match=r"\(B\) fails"):
        problem(2, tilted, parameters={"b": "[0, 3]"}).prove("B")


@pytest.mark.parametrize("v", ["1 - exp(-max(1/y1, 1/y2))", "sqrt(1 + max(1/y1, 1/y2)^2) - 1"])
def test_only_the_whole_of_v_must_vanish_at_infinity(v):
    expect(problem(2, exponent(v)), holds=[f"V(y1, y2) = {v}"], fails=["charged(1)"])
    with pytest.raises(lambdaci.BadInput, match="does not vanish"):
        problem(2, exponent(f"1 + {v}")).prove("B")


@pytest.mark.parametrize(
    ("radial", "mass"),
    [
        ("(1 + sign(1 - t))^a", "2^a"),
        ("exp(-t) + max(p - 1, 0)^a", "1"),
        ("exp(-t) + max(1 - sqrt(2), 0)^a", "1"),
        ("exp(-t)*max(p - 1/2, 0)^a", "max(p - 1/2, 0)^a"),
    ],
)
def test_zero_may_be_raised_to_a_positive_formula(radial, mass):
    measure = problem(1, ray(1, radial=radial), parameters={"a": "[1, 2]", "p": "[0, 1]"})
    expect(measure, holds=["B"])
    assert ask(measure, f"mass(y1 > 0) = {mass}").verdict != "refuted"
