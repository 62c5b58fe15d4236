import pickle
import random
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import sympy as sp

import lambdaci as lc
from lambdaci.algebra.expr import coordinate
from lambdaci.algebra.formula import Reader

y1, y2, y3, p = sp.symbols("y1 y2 y3 p", positive=True)


def read(text):
    return Reader({name: coordinate(name) for name in ("y1", "y2", "y3", "p")}).formula(text)


def verdicts(problem, *claims):
    return "".join(result.verdict[0] for result in problem.prove_each(claims))


def random_formula(rng, depth):
    """Always positive."""
    if not depth:
        return rng.choice([y1, y2, p, sp.Rational(rng.randint(1, 9), rng.randint(1, 4)), sp.pi, sp.E])
    a, b = (random_formula(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice(
        [
            lambda: a + b,
            lambda: a * b,
            lambda: a / b,
            lambda: a ** sp.Rational(rng.randint(-5, 5), rng.randint(1, 3)),
            lambda: a ** (-p),
            lambda: sp.exp(-a / (1 + b)),
            lambda: 1 + sp.Abs(a - 2 * b),
            lambda: sp.log(1 + a),
            lambda: sp.Max(a, b),
            lambda: 2 - sp.erf(a - b),
            lambda: sp.erfc(a / (a + b)),
            lambda: sp.gamma(1 + a / (a + b)),
            lambda: 1 + sp.Heaviside(y1 - 2 * y2) * a,
            lambda: sp.Piecewise((a, (y1 < 1) & (y2 > 1)), (b, (y1 > 2) | (p < 1)), (3, True)),
        ]
    )()


def test_formulas_keep_their_value_there_and_back():
    rng = random.Random(1)
    for _ in range(80):
        formula = random_formula(rng, 3)
        back = lc.to_sympy(read(lc.formula_text(formula)))
        point = {x: sp.Rational(rng.randint(1, 300), 101) for x in (y1, y2, p)}
        assert float(back.subs(point)) == pytest.approx(float(formula.subs(point)), rel=1e-9), formula


@pytest.mark.parametrize(
    ("value", "exact"),
    [
        (0.1, "1/10"),
        (1e-3, "1/1000"),
        (-2.5e-7, "-1/4000000"),
        (np.float32(0.1), "1/10"),
        (np.float64(0.3), "3/10"),
        (np.int8(-3), "-3"),
        (Fraction(-2, 6), "-1/3"),
        (Decimal("1.5E+2"), "150"),
        (sp.Float(0.1) * y1, "y1/10"),
        (sp.Float("0.12345678901234567891", 20), "12345678901234567891/100000000000000000000"),
        (sp.Pow(-2, 2, evaluate=False), "4"),
        (sp.Pow(sp.Rational(1, 2), 2, evaluate=False), "1/4"),
        (y1 - 0.5 * y2, "y1 - y2/2"),
        (10**5000 + 1, "10^5000 + 1"),
    ],
    ids=lambda _: "",
)
def test_numbers_are_exact(value, exact):
    assert read(lc.formula_text(value)) is read(exact)


@pytest.mark.parametrize(
    "value", [float("nan"), np.inf, sp.oo, sp.I * y1, sp.sin(y1), True, None, 1j, sp.Symbol("a + b")]
)
def test_what_is_no_formula_is_refused(value):
    with pytest.raises(lc.BadInput):
        lc.formula_text(value)


def test_a_parameter_named_pi_does_not_capture_the_constant():
    problem = lc.measure(1, lc.density(sp.pi / y1**2), parameters={"pi": "(0, 1)"})
    assert problem.face_density(1) == sp.pi / y1**2


def chain():
    def k(u, v):
        return 2 / (u + v) ** 3

    return lc.measure(
        3,
        lc.density(p * k(y1, y2) * k(y2, y3) * y2**2),
        lc.ray(np.array([1.0, 0, 0]), weight=1 - p),
        parameters={p: sp.Interval.Lopen(0, 1)},
    )


def test_a_measure_from_sympy():
    assert verdicts(chain(), "1 _||_ 3 | 2", "1 _||_ 2 | 3", "E1") == "prp"
    assert lc.loads(str(chain())).tables == chain().tables == pickle.loads(pickle.dumps(chain())).tables


def test_marginal_and_restriction():
    assert sp.simplify(chain().marginal(1, 2).face_density(1, 2) - 2 * p / (y1 + y2) ** 3) == 0
    assert sp.simplify(chain().marginal(1).face_density(1) - 1 / y1**2) == 0
    assert sp.simplify(chain().restrict(1, 2).face_density(1) - (1 - p) / y1**2) == 0
    assert verdicts(chain().restrict(1, 2), "1 _||_ 2") + verdicts(chain().marginal(1, 2), "1 _||_ 2") == "pr"
    # Restricting a marginal sets only its own other variables to zero.
    rays = lc.measure(
        3, lc.ray([1, 0, 1], weight=2), lc.ray([1, 1, 0], weight=3), lc.ray([1, 0, 0], weight=5)
    )
    assert rays.marginal(1, 2).restrict(1).face_density(1) == 7 / y1**2
    assert rays.restrict(1, 2).marginal(1).face_density(1) == 8 / y1**2
    assert rays.restrict(1, 2).restrict(1).face_density(1) == 5 / y1**2
    with pytest.raises(lc.BadInput, match="unknown variable"):
        rays.marginal(1, 2).prove("1 _||_ 3")
    with pytest.raises(lc.BadInput, match="a measure is needed"):
        lc.premises("1 _||_ 2").marginal(1)


def test_faces_depend_on_parameters():
    faces = chain().faces()
    assert faces.complete
    assert {face: state for face, state in faces.states.items() if state != "never"} == {
        ("1",): "sometimes",
        ("1", "2", "3"): "always",
    }
    assert chain().at({p: 1}).faces().charged == [("1", "2", "3")]
    with pytest.raises(lc.BadInput, match="not in the range"):
        chain().at({p: 0})


def test_faces_of_many_variables():
    faces = lc.measure(40, lc.ray([1, 2], on=[3, 30]), lc.atom([1], on=[7], weight=0)).faces()
    assert (faces.charged, faces.complete) == ([("3", "30")], True)


PATH = nx.Graph([(1, 2, {"gamma": 1}), (2, 3, {"gamma": 0.5, "p": Fraction(1, 2)})])
DAG = nx.DiGraph([(2, 3, {"weight": 0.5}), (1, 2, {"weight": 2})])
GAMMA = np.array([[0, 0.1, 0.3], [0.1, 0, 0.2], [0.3, 0.2, 0]])


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (lc.atom([1, 2, 3]), "pp"),
        (lc.ray(sp.Matrix([1, -2, sp.sqrt(2)]), "exp(-t)/t"), "pp"),
        (lc.ladder([[1, 1, 1], [2, 1, 2]]), "rp"),
        (lc.exponent(sp.Max(1 / y1, 1 / y2) + 1 / y3), "pr"),
        (lc.logistic(0.5), "rr"),
        (lc.husler_reiss(GAMMA), "pr"),
        (lc.husler_reiss(GAMMA.astype(np.float32)), "pr"),
        (lc.forest(PATH), "pr"),
        (lc.max_linear(DAG), "pr"),
        (lc.linear([(1, 2, -1), (2, 3, 1)]), "pp"),
        (lc.negative_logistic(1), "rr"),
        (lc.dirichlet([1, 2, 1]), "rr"),
        (lc.glued(lc.logistic(0.5, on=[1, 2]), lc.husler_reiss(GAMMA[1:, 1:], on=[2, 3])), "pr"),
    ],
    ids=lambda x: getattr(x, "kind", ""),
)
def test_every_kind(part, expected):
    assert verdicts(lc.measure(3, part), "1 _||_ 3 | 2", "1 _||_ 2 | 3") == expected


def test_mistakes_are_bad_input():
    with pytest.raises(lc.BadInput, match="did you mean 'weight'"):
        lc.measure(2, lc.ray([1, 1], wieght=2))
    with pytest.raises(lc.BadInput, match="expected a part"):
        lc.measure(2, [lc.ray([1, 1])])
    with pytest.raises(lc.BadInput, match="direction: nan is not a finite number"):
        lc.measure(2, lc.ray([1, np.nan]))


@pytest.mark.parametrize("error", [RecursionError, MemoryError])
def test_exhaustion_is_unknown(error, monkeypatch):
    def exhausted(*_):
        raise error

    problem = chain()
    monkeypatch.setattr(type(problem._solver), "solve", exhausted)
    assert problem.prove("E1").verdict == "unknown"


def test_every_exported_name_exists():
    assert all(getattr(lc, name).__name__ == name for name in lc.__all__)


def test_a_variable_of_integration_does_not_capture_a_parameter():
    part = lc.density("exp(-y1 - y2 - s1*y1*y2^2 - y2^3)")
    formula = lc.measure(2, part, parameters={"s1": "(0, 1)"}).marginal(1).face_density(1)
    assert {x.name for x in formula.free_symbols} == {"s1", "y1"}
