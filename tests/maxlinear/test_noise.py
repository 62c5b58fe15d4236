import json
import random
from fractions import Fraction

import numpy as np
import pytest

from lambdaci import BadInput, Problem
from lambdaci.api.maxlinear import RecursiveModel
from lambdaci.cli import main

EDGES = {(1, 2): "0.5", (2, 3): "0.8", (1, 3): "0.1", (3, 4): "2", (2, 4): "1.6"}


def model_of(kind, edges, **keys):
    part = {"kind": kind, "edges": [[u, v, w] for (u, v), w in edges.items()], **keys}
    return RecursiveModel(Problem({"variables": max(map(max, edges)), "measure": [part]}))


@pytest.mark.parametrize("seed", range(10))
def test_the_solution_solves_the_recursion(seed):
    rng = random.Random(seed)
    z, eps = ([Fraction(rng.randint(4, 12), 4) for _ in range(4)] for _ in range(2))
    model, u = model_of("max-linear", EDGES, diagonal=[3, 1, 1, 1]), {}
    for v in (1, 2, 3, 4):
        inputs = [Fraction(w) * u[p] for (p, head), w in EDGES.items() if head == v]
        u[v] = max([z[v - 1] * (3 if v == 1 else 1), *inputs]) * eps[v - 1]
    assert model.solve(z, eps) == u
    values = {f"{stem}_{v}": x for stem, xs in (("Z", z), ("eps", eps)) for v, x in enumerate(xs, 1)}
    assert {v: entry.at(values) for v, entry in model.solve().items()} == u


def test_random_coefficients():
    model = RecursiveModel({(1, 2): "a", (2, 3): "b", (1, 3): "c"})
    assert str(model.random_coefficients()[1, 3]) == "max(a*b*eps_1*eps_2*eps_3, c*eps_1*eps_3)"
    assert model.random_coefficients([1, 1, 1]) == model.star
    # Since ε ≥ 1, an edge that is not critical without noise is not needed with it.
    assert str(RecursiveModel(EDGES).random_coefficients()[1, 3]) == "2*eps_1*eps_2*eps_3/5"
    with pytest.raises(BadInput, match="eps_2: it must be at least 1"):
        model.random_coefficients({2: 0.5})


@pytest.mark.parametrize("noise", [0, 0.2])
def test_supports_match_a_sample(noise):
    model = RecursiveModel({(1, 2): 0.5, (2, 3): 3, (4, 3): 1})
    sample = model.simulate(50_000, seed=1, noise=noise)
    for i in range(4):
        for j in range(4):
            (low, high), ratios = model.support(i + 1, j + 1), sample[:, i] / sample[:, j]
            assert float(low) * (1 - 1e-12) <= ratios.min() < float(low) + 0.01
            assert ratios.max() > 100 if high is None else 0.99 < ratios.max() / float(high) < 1 + 1e-12


@pytest.mark.parametrize(
    ("pair", "index", "shape"), [((1, 2), 1, 1), ((1, 3), 1, 2), ((1, 3), 0.5, 1), ((2, 3), 2, 2)]
)
def test_the_weibull_shape_matches_simulation(pair, index, shape):
    model = RecursiveModel({(1, 2): 0.5, (2, 3): 0.8, (1, 3): 0.1})
    assert model.weibull_shape(*pair, index) == shape
    sample = model.simulate(1_000_000, seed=3, noise=0.3, index=index)
    least = (sample[:, pair[1] - 1] / sample[:, pair[0] - 1]).reshape(1000, -1).min(axis=1)
    # The logarithm of a Weibull variable has the standard deviation π/(shape·√6).
    spread = np.log(least / float(model.star[pair]) - 1).std()
    assert np.pi / (spread * 6**0.5) == pytest.approx(shape, rel=0.12)


def test_no_shape_without_one_critical_path():
    model = RecursiveModel(EDGES)
    assert [model.weibull_shape(*pair) for pair in ((2, 4), (4, 2), (1, 1))] == [None] * 3


def test_frechet_margins():
    sample = model_of("max-linear", {(1, 2): 2}, alpha=2, weight=3, diagonal=[1, 2]).simulate(100_000)
    assert (sample < 5).mean(axis=0) == pytest.approx(np.exp(-3 * np.array([1, 8]) / 25), abs=0.006)


@pytest.mark.parametrize("alpha", [0.5, 1, 1.5])
def test_linear_models_have_the_stated_jumps(alpha):
    sample = model_of("linear", {(1, 2): -2}, alpha=str(alpha), weight=2).simulate(400_000, seed=1)
    level = 400 ** (1 / alpha)
    assert (sample[:, 0] > level).mean() == pytest.approx(2 / 400, rel=0.1)
    assert (sample[:, 1] < -2 * level).mean() == pytest.approx(2 / 400, rel=0.1)
    assert sample[:, 0].min() > -50


@pytest.mark.parametrize(
    ("kind", "keys", "options", "message"),
    [
        ("max-linear", {}, {"size": 10**9}, "number of rows"),
        ("max-linear", {}, {"noise": -1}, "noise"),
        ("max-linear", {"alpha": "0.001"}, {}, "floating point"),
        ("max-linear", {"radial": "exp(-t)"}, {}, "cannot be simulated"),
        ("linear", {"alpha": 2}, {}, "below 2"),
        ("linear", {}, {"noise": 1}, "max-linear"),
    ],
)
def test_bad_simulations(kind, keys, options, message):
    with pytest.raises(BadInput, match=message):
        model_of(kind, EDGES, **keys).simulate(**{"size": 100} | options)


def test_commands(tmp_path, capsys):
    path = tmp_path / "edges.csv"
    path.write_text("from,to,weight\n1,2,a\n2,3,0.5\n")

    def output(*words):
        assert main([words[0], str(path), *words[1:]]) == 0
        return capsys.readouterr().out

    assert main(["simulate", str(path)]) == 2
    assert "give values to the parameters: a" in capsys.readouterr().err
    first, again, other = (output("simulate", "--at", "a=2", "-n", "5", "--seed", s) for s in "112")
    assert first == again != other
    header, *rows = (line.split(",") for line in first.splitlines())
    assert header == ["y1", "y2", "y3"]
    assert (np.array(rows, float) == RecursiveModel(path).at({"a": 2}).simulate(5, seed=1)).all()
    found = json.loads(output("noise", "--eps", "1,2,1.5", "--innovations", "4,1,1", "--at", "a=1", "--json"))
    assert found["solution"] == {"1": "4", "2": "8", "3": "6"}
    assert {"from": 1, "to": 3, "support": "[0.5, inf)", "shape": "2"} in found["ratios"]
