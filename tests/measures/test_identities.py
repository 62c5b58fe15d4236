import pytest
from asking import ask, atom, density, expect, problem, ray

import lambdaci
from lambdaci.api.tables import density_table
from lambdaci.cli import main
from lambdaci.kernel.rules import shipped

POSITIVE = "(0, inf)"


@pytest.mark.parametrize(
    ("formula", "claim"),
    [
        ("k(y1, y2)", "density(y1) = y1^-2"),
        ("k(y1, y2)", "V(y1, y2) = 1/y1 + 1/y2 - 1/(y1 + y2)"),
        ("k(y1, y2)", "mass(y1 > a, y2 > 1) = 1/(a + 1)"),
        ("k(y1, y2)", "mass(y1 > 1, y2 < y1) = 3/4"),
        ("k(y1, y2)", "mass(1 < y1 < 2) = 1/2"),
        ("k(y1, y2)", "mass(y1 + y2 > 1) = 2"),
        ("k(y1, y2)", "mass(max(y1, y2) > 1) = 3/2"),
        ("k(y1, y2)", "mass(y1 < 1) = inf"),
        ("12*y1*y2/(y1 + y2)^5", "V(y1, y2) = 1/y1 + 1/y2 - (y1^2 + 3*y1*y2 + y2^2)/(y1 + y2)^3"),
        ("(y1^2 + y2^2)^(-3/2)", "V(y1, y2) = sqrt(y1^-2 + y2^-2)"),
        ("hr(y1, y2, a)", "mass(y1 > 1, y2 > 1) = 2 - 2*Phi(sqrt(a)/2)"),
        (
            "hr(y1, y2, a)",
            "V(y1, y2) = Phi(sqrt(a)/2 + log(y2/y1)/sqrt(a))/y1 + Phi(sqrt(a)/2 + log(y1/y2)/sqrt(a))/y2",
        ),
        ("(2/3)/max(y1, y2)^3", "density(y2) = y2^-2"),
        ("(y1*y2)^(a - 1)/(y1 + y2)^(2*a + 1)", "density(y1) = gamma(a)*gamma(a + 1)/gamma(2*a + 1)/y1^2"),
        ("exp(-a*y1 - y2)*y2^2", "density(y1) = 2*exp(-a*y1)"),
        ("exp(-a*y1 - y2)*y2^2", "mass(y2 > 1) = 5*exp(-1)/a"),
        ("exp(-y1)/((y1 + y2)*(1 + y2))", "density(y1) = exp(-y1)*log(y1)/(y1 - 1)"),
        ("exp(-y1 - y2)/(y1 + y2)", "density(y1) = integral(exp(-y1 - s)/(y1 + s), s)"),
    ],
)
def test_identities_and_their_near_misses(formula, claim):
    measure = problem(2, density(formula), parameters={"a": POSITIVE})
    result = ask(measure, claim)
    assert result.verdict == "proved", result.reason
    left, right = claim.rsplit(" = ", 1)
    wrong = "7" if right == "inf" else f"({right})*{'1.1' if 'integral' in right else '(1 + 10^-30)'}"
    assert ask(measure, f"{left} = {wrong}").verdict == "refuted"


def test_rays_and_atoms():
    measure = problem(2, ray(1, 2), ray(0, -1, weight=3), atom(5, 5, weight=7))
    expect(
        measure,
        holds=[
            "V(y1, y2) = max(1/y1, 2/y2) + 7*ind(min(y1, y2) < 5)",
            "density(y2 < 0) = 3/y2^2",
            "mass(y1 >= 5) = 7.2",
        ],
        fails=["density(y1) = y1^-2", "density(y1, y2) = 0", "mass(y1 > 5) = 7.2", "mass(y1 > 1) = inf"],
    )


def test_a_formula_that_is_wrong_on_a_thin_cell():
    expect(problem(2, density("k(y1, y2)")), fails=["density(y1) = y1^-2*(1 + ind(1000 < y1 < 1000.001))"])


def test_the_factorisation_of_modified_densities():
    chain = [density("k(y1, y2)*k(y2, y3)*y2^2"), density("k(y1, y2)", 1, 2), density("y3^-2", 3)]
    expect(
        problem(3, *chain),
        holds=["factorises(1; 3; 2)"],
        fails=["factorises(1; 2; 3)", "factorises(1; 3; {})"],
    )
    expect(problem(2, ray(1, 0), ray(0, 1)), holds=["factorises(1; 2; {})"])
    expect(problem(3, ray(1, 1, 1)), holds=["1 _||_ 3 | 2"], fails=["factorises(1; 3; 2)"])


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("densty(y1) = 1", "did you mean 'density'"),
        ("density(y1 = 0) = 1", "not defined at the origin"),
        ("density(y1) = y2", "y2 cannot occur here"),
        ("density(y3) = 1", "unknown variable"),
        ("mass(y1) = 1", "comparisons"),
        ("density(y1) = 1/(y1 - y1)", "division by zero"),
    ],
)
def test_bad_identities(claim, message):
    with pytest.raises(lambdaci.BadInput, match=message):
        problem(2, density("k(y1, y2)")).prove(claim)


def test_table_2():
    table = density_table(lambdaci.load(shipped("proofs") / "section-5-4.toml"), statement="1 _||_ 3 | 2")
    rows = dict(zip(table.signs, table.formulas, strict=True))
    assert table.columns == (("1", "2"), ("2", "3"), ("2",), ("1", "2", "3"))
    assert rows == {
        (0, 0, 1): ("1", "(1 - p23)*m(y3)", "1", "(1 - p23)*m(y3)"),
        (1, 0, 0): ("(1 - p12)*m(y1)", "1", "1", "(1 - p12)*m(y1)"),
        (0, 1, 0): ("(1 - p12)*m(y2)", "(1 - p23)*m(y2)", "m(y2)", "(1 - p12)*(1 - p23)*m(y2)"),
        (1, 1, 0): ("p12*kappa12(y1, y2)", "(1 - p23)*m(y2)", "m(y2)", "p12*(1 - p23)*kappa12(y1, y2)"),
        (0, 1, 1): ("(1 - p12)*m(y2)", "p23*kappa23(y2, y3)", "m(y2)", "p23*(1 - p12)*kappa23(y2, y3)"),
        (1, 0, 1): ("(1 - p12)*m(y1)", "(1 - p23)*m(y3)", "1", "0"),
        (1, 1, 1): (
            "p12*kappa12(y1, y2)",
            "p23*kappa23(y2, y3)",
            "m(y2)",
            "p12*p23*kappa12(y1, y2)*kappa23(y2, y3)/m(y2)",
        ),
    }
    assert [signs for signs, exempt in zip(table.signs, table.exempt, strict=True) if exempt] == [(1, 0, 1)]


def test_table_3():
    columns = [(1, 2, 3, 4), (1, 2, 4), (1, 3, 4), (2, 3, 4), (1, 4), (2, 4), (3, 4)]
    table = density_table(lambdaci.load(shipped("proofs") / "example-e-3.toml"), columns, given=[4])
    h, g = "h14(y1, y4)", "h234(y2, y3, y4)"
    h1, g2, g3 = (
        "integral(h14(s1, y4), s1)",
        "integral(h234(s1, y3, y4), s1)",
        "integral(h234(y2, s1, y4), s1)",
    )
    g23 = "integral(integral(h234(s1, s2, y4), s1), s2)"
    assert dict(zip(table.signs, table.formulas, strict=True)) == {
        (0, 0, 0, 1): ("0", "0", "0", h1, g23, h1, h1),
        (1, 0, 0, 1): (h, h, h, h1, h, h1, h1),
        (0, 1, 0, 1): ("0", g3, "0", "0", g23, g3, h1),
        (0, 0, 1, 1): ("0", "0", g2, "0", g23, h1, g2),
        (1, 1, 0, 1): ("0", "0", h, "0", h, g3, h1),
        (1, 0, 1, 1): ("0", h, "0", "0", h, h1, g2),
        (0, 1, 1, 1): (g, g3, g2, g, g23, g3, g2),
        (1, 1, 1, 1): ("0", "0", "0", g, h, g3, g2),
    }


def test_the_table_command(capsys):
    path = str(shipped("proofs") / "section-5-4.toml")
    for style, cell in (("text", "  m(y2)  "), ("markdown", "| `m(y2)` |"), ("latex", r"\overline{\lambda}")):
        assert main(["table", path, "--format", style]) == 0
        assert cell in capsys.readouterr().out
    assert main(["table", str(shipped("proofs") / "example-e-1.toml")]) == 3
    assert "no density" in capsys.readouterr().err


def test_a_value_on_a_negative_orthant_is_the_right_side_of_a_true_claim():
    measure = problem(2, density("exp(y1 - 2*y2)*sqrt(-y1)", signs="-+"))
    for quantity in ("density(y1 < 0)", "density(y1 < 0, y2)"):
        expect(measure, holds=[f"{quantity} = {lambdaci.value(measure, quantity).formula}"])
