"""The families against their definitions, by numerical differentiation and integration."""

import mpmath as mp
import pytest
import sympy
from asking import atom, expect, problem, ray

import lambdaci
from lambdaci.api.values import value

POINT = (mp.mpf(7) / 10, mp.mpf(3) / 2, mp.mpf(2))


def number(model, quantity, point=()):
    formula = sympy.sympify(
        value(model, quantity).formula, {"Phi": lambda x: (1 + sympy.erf(x / sympy.sqrt(2))) / 2}
    )
    return float(formula.subs({f"y{i}": y for i, y in enumerate(point, 1)}))


def galambos(x, y, z):
    groups = [(x,), (y,), (z,), (x, y), (x, z), (y, z), (x, y, z)]
    return -sum((-1) ** len(group) * sum(t**1.5 for t in group) ** (-1 / mp.mpf(1.5)) for group in groups)


@pytest.mark.parametrize(
    ("part", "exponent"),
    [
        ({"kind": "logistic", "theta": "2/5"}, lambda *ys: sum(y**-2.5 for y in ys) ** (mp.mpf(2) / 5)),
        ({"kind": "negative-logistic", "theta": "3/2"}, galambos),
    ],
)
def test_density_is_the_derivative_of_the_exponent_function(part, exponent):
    model = problem(3, part)
    assert number(model, "density(y1, y2, y3)", POINT) == pytest.approx(-mp.diff(exponent, POINT, (1, 1, 1)))
    assert number(model, "V(y1, y2, y3)", POINT) == pytest.approx(exponent(*POINT))
    assert number(model, "chi(1, 3)") == pytest.approx(2 - exponent(1, mp.mpf(10) ** 12, 1))
    expect(model, holds=["E1", "L5", "minimal(1-2-3-1)", "faces() = 1"], fails=["1 _||_ 2", "1 _||_ 2 | 3"])


def test_dirichlet_is_a_scale_mixture_of_gammas():
    alphas = (0.5, 2, 3)

    def mixed(r):
        parts = (
            a**a * (y / r) ** (a - 1) * mp.exp(-a * y / r) / mp.gamma(a) / r
            for a, y in zip(alphas, POINT, strict=True)
        )
        return mp.fprod(parts) / r**2

    model = problem(3, {"kind": "dirichlet", "alpha": ["1/2", 2, 3]})
    assert number(model, "density(y1, y2, y3)", POINT) == pytest.approx(mp.quad(mixed, [0, 1, mp.inf]))
    expect(
        problem(2, {"kind": "dirichlet", "alpha": [1, 1]}),
        holds=["density(y1, y2) = k(y1, y2)", "chi(1, 2) = 1/2"],
    )


def test_log_gaussian_density_at_a_point():
    from flint import fmpq

    from lambdaci.algebra.expr import num
    from lambdaci.algebra.local import enclosures_near

    def exponent(x, y):
        a, b = mp.log(x), mp.log(y)
        return -mp.log(mp.quad(lambda s: mp.npdf(s) * mp.ncdf((b - 0.6 * s) / 0.8), [-12, -3, a]))

    h, (x, y, _) = mp.mpf("1e-4"), POINT
    expected = -sum(s * t * exponent(x + s * h, y + t * h) for s in (1, -1) for t in (1, -1)) / (4 * h * h)
    (part,) = problem(2, {"kind": "log-gaussian", "rho": "3/5"}).setting.measure.parts
    *_, (ball,) = enclosures_near([part.density([0, 1], [num(fmpq(7, 10)), num(fmpq(3, 2))])], {})
    assert abs(float(ball.mid()) - expected) <= float(ball.rad()) + 1e-6 < 0.05 * expected


def test_the_ends_of_a_range_are_cases():
    expect(
        problem(3, {"kind": "logistic", "theta": "th"}, parameters={"th": "(0, 1]"}),
        holds=["1 _||_ 2 | 3 iff th = 1", "charged(1) iff th = 1", "E1", "L5", "chi(1, 2) = 2 - 2^th"],
        fails=["never 1 _||_ 2"],
    )
    expect(
        problem(2, {"kind": "log-gaussian", "rho": "r"}, parameters={"r": "[0, 1]"}),
        holds=["1 _||_ 2 iff r = 0", "chi(1, 2) = 1 iff r = 1", "eta(1, 2) = (1 + r)/2", "levy"],
    )


def test_eta_is_given_only_where_the_proposition_gives_it():
    edges = [{"on": [v, v + 1], "kind": "log-gaussian", "rho": f"1/{v + 1}"} for v in (1, 2, 3)]
    model = problem(4, {"kind": "forest", "edges": edges})
    expect(model, holds=["eta(2, 4) = 13/24"], fails=["eta(1, 3) = 3/4"])
    assert "Proposition 8.11" in model.prove("eta(1, 2) = 3/4").reason
    assert model.prove("eta(1, 4) = 25/48").verdict == "unknown"


def test_chi_of_sums_and_moved_parts():
    logistic = {"kind": "logistic", "theta": "1/2"}
    expect(problem(2, logistic, ray(1, 1, weight=3)), holds=["chi(1, 2) = (5 - sqrt(2))/4"])
    expect(problem(2, logistic | {"scale": [2, 2], "power": [3, 3]}), holds=["chi(1, 2) = 2 - sqrt(2)"])
    expect(problem(2, ray(1, 2)), holds=["chi(1, 2) = 1/2", "chi(2, 1) = 1"])
    expect(problem(2, ray(1, 1, radial="t^-3"), ray(1, 0), ray(0, 1)), holds=["chi(1, 2) = 0"])
    assert problem(2, atom(1, 1)).prove("chi(1, 2) = 1").verdict == "unknown"
    assert problem(2, ray(1, 0)).prove("chi(1, 2) = 0").verdict == "unknown"


def test_a_value_has_an_enclosure():
    found = value(problem(2, {"kind": "husler-reiss", "variogram": [[0, 4], [4, 0]]}), "chi(1, 2)")
    assert found.enclosure.startswith(f"[{float(2 - 2 * mp.ncdf(1)):.10f}")


def test_levy():
    stable = problem(2, ray(1, -1, radial="t^(-1 - a)"), parameters={"a": "(0, inf)"})
    expect(stable, holds=["levy iff a < 2"], fails=["levy"])
    moved = {"kind": "logistic", "theta": "1/2", "power": [1, "b"]}
    expect(problem(2, moved, parameters={"b": "(0, inf)"}), holds=["levy iff b > 1/2"])
    expect(problem(2, atom(1, 1), {"kind": "ladder", "points": [[1, 2]]}), holds=["levy"])
    expect(problem(2, {"kind": "forest", "edges": [], "margin": "t^-3"}), fails=["levy"])


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ({"kind": "logistic", "theta": 2}, r"not in \(0, 1\]; here V ="),
        ({"kind": "logistic", "theta": 0}, r"not in \(0, 1\]"),
        ({"kind": "logistic", "theta": "a"}, r"not in \(0, 1\].*for a ="),
        ({"kind": "negative-logistic", "theta": -1}, "not positive"),
        ({"kind": "dirichlet", "alpha": [1, 0, 1]}, "not positive"),
        ({"kind": "log-gaussian", "rho": "1/2"}, "bivariate"),
        ({"kind": "log-gaussian", "rho": "-1/2", "on": [1, 2]}, r"not in \[0, 1\]"),
    ],
)
def test_parameters_out_of_range(part, cause):
    with pytest.raises(lambdaci.BadInput, match=cause):
        problem(3, part, parameters={"a": "(0, 2)"}).prove("B")
