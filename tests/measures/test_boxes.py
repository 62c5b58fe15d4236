"""Masses of boxes from an exponent function, where integration finds no formula."""

import random
from fractions import Fraction

import pytest
from asking import ask, density, expect, exponent, problem, ray

LOGISTIC = [exponent("(y1^(-1/a) + y2^(-1/a) + y3^(-1/a))^a"), {"kind": "logistic", "theta": "a"}]


@pytest.mark.parametrize("part", LOGISTIC)
def test_logistic_boxes(part):
    expect(
        problem(3, part, parameters={"a": "(0, 1)"}),
        holds=[
            "mass(y1 > 1, y2 > 1) = 2 - 2^a",
            "mass(1 < y1 < 2, y2 >= 1) = 1/2 - 2^a + (1 + 2^(-1/a))^a",
            "mass(2 > y1 > 1, y2 < 1, y3 <= 1) = 3^a - (2 + 2^(-1/a))^a",
            "V(y1, y3) = (y1^(-1/a) + y3^(-1/a))^a",
            "chi(1, 2) = 2 - 2^a",
        ],
        fails=["mass(y1 > 1, y2 > 1) = 2^a - 1"],
    )


def test_exponent_functions_of_typed_densities():
    logistic = density("(1/a - 1)*(y1*y2)^(-1/a - 1)*(y1^(-1/a) + y2^(-1/a))^(a - 2)")
    expect(
        problem(2, logistic, parameters={"a": "(0, 1)"}),
        holds=[
            "V(y1, y2) = (y1^(-1/a) + y2^(-1/a))^a",
            "chi(1, 2) = 2 - 2^a",
            "mass(y1 > 1, y2 < 1) = 2^a - 1",
        ],
    )
    pairs = "V(y1, y2, y3) = 1/y1 + 1/y2 + 1/y3 - 1/(y1 + y2) - 1/(y1 + y3) - 1/(y2 + y3)"
    boxes = ["mass(y1 > 1, y2 < 1, y3 < 1) = 1/3", "mass(1 < y1 < 2, y2 > 1, y3 > 1) = 1/12"]
    dirichlet = problem(3, density("6/(y1 + y2 + y3)^4"))
    expect(dirichlet, holds=[pairs + " + 1/(y1 + y2 + y3)", *boxes], fails=[pairs])


def test_a_typed_formula_that_is_wrong_on_a_null_set_is_not_evaluated_there():
    measure = problem(2, exponent("ind(y1 < y2)/y1 + ind(y2 < y1)/y2"))
    assert ask(measure, "mass(y1 > 1, y2 > 1) = 1").verdict != "refuted"
    assert ask(measure, "mass(y1 > 1, y2 > 1) = 2").verdict != "proved"


@pytest.mark.parametrize(
    "claim",
    [
        "mass(2 < y1 < 1) = 0",
        "mass(y1 > 1, y1 > 2) = 1",
        "mass(y1 > 1, y2 > -1) = 2",
        "mass(y1 > 1, y2 > 0) = 1",
        "mass(y1 > 1, y2 + 5*ind(y2 <= 0) < 1) = 0",
        "mass(y1 > 1, y2 < y1) = 1",
        "mass(y1 < 1) = inf",
        "mass(y1 = 1) = 0",
    ],
)
def test_sets_that_only_look_like_boxes(claim):
    expect(problem(2, exponent("1/y1 + max(1/y1, 1/y2)")), holds=[claim])


@pytest.mark.parametrize("seed", range(12))
def test_boxes_of_rays_against_their_intervals(seed):
    rng = random.Random(seed)
    rays = [[rng.randint(0, 3) for _ in "12"] + [rng.randint(1, 3)] for _ in range(3)]
    scale, power = [rng.randint(1, 3) for _ in "123"], [1, 1, 2]
    lower = {i: rng.randint(1, 3) for i in rng.sample(range(3), rng.randint(1, 3))}
    upper = {i: rng.randint(3, 9) for i in rng.sample(range(3), rng.randint(0, 3))}
    mass = 0
    for a in (a for a in rays if all(a[i] for i in lower)):
        start = max(Fraction(y, a[i]) for i, y in lower.items())
        mass += max(0, 1 / start - max((Fraction(a[i], y) for i, y in upper.items()), default=0))
    tests = [
        f"y{i + 1} {sign} {scale[i] * y ** power[i]}"
        for sign, levels in ((">", lower), ("<", upper))
        for i, y in levels.items()
    ]
    maxima = [f"max({', '.join(f'{c}/y{i + 1}' for i, c in enumerate(a) if c)})" for a in rays[1:]]
    moves = {"scale": scale, "power": power}
    measure = problem(3, exponent(" + ".join(maxima), **moves), ray(*rays[0], **moves))
    expect(measure, holds=[f"mass({', '.join(tests)}) = {mass}"])
