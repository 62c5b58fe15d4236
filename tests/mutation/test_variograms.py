"""Exact linear algebra, the zeros of a precision matrix, and what rounding can do to them."""

import random
from itertools import combinations

import pytest
from flint import arb, fmpq

from lambdaci.algebra.expr import ONE, ZERO, coordinate, lift
from lambdaci.algebra.normal import normal
from lambdaci.errors import Undecided
from lambdaci.measures import matrices, variograms
from lambdaci.measures.matrices import schur, with_zero_sums
from lambdaci.measures.numerals import radii
from lambdaci.measures.rounding import Sensitivity
from lambdaci.measures.variograms import Variogram, from_precision

X = coordinate("x")


def exact(rows):
    return [[fmpq(x) for x in row] for row in rows]


def formulas(rows):
    return [[lift(x) for x in row] for row in rows]


def networks(count, size=6):
    """Connected graphs, each with the variogram whose precision matrix is a weighted Laplacian of it."""
    draw = random.Random(1)
    for _ in range(count):
        edges = {(draw.randrange(v), v) for v in range(1, size)}
        edges |= {pair for pair in combinations(range(size), 2) if draw.random() < 0.3}
        theta = exact([[0] * size] * size)
        for u, v in sorted(edges):
            weight = draw.randint(1, 7)
            for i, j in ((u, v), (v, u)):
                theta[i][j] -= weight
                theta[i][i] += weight
        yield edges, from_precision(theta).rows


def test_elimination_stops_at_a_zero_pivot_and_at_its_limit(monkeypatch):
    monkeypatch.setattr(matrices, "MOST_SYMBOLIC", 1)
    assert schur(formulas([[2, 2], [2, 5]]), 1) == formulas([[3]])
    with pytest.raises(Undecided, match="more than 1 rows"):
        schur(formulas([[2, 2], [2, 5]]), 2)
    with pytest.raises(Undecided, match="singular"):
        schur(formulas([[0, 1], [1, 0]]), 1)


def test_a_border_makes_the_rows_of_formulas_add_up_to_zero():
    assert with_zero_sums([[X]], ZERO) == [[X, -X], [-X, X]]


def test_a_single_variable_has_the_density_of_the_margin():
    assert normal(Variogram(exact([[0]])).density([X]) * X**2) is ONE


@pytest.mark.parametrize("few", [0, 2, 5])
def test_the_zeros_of_a_precision_matrix_are_found_without_it(few, monkeypatch):
    monkeypatch.setattr(variograms, "FEW", few)
    for edges, rows in networks(8):
        variogram = Variogram(rows)
        assert set(variogram.support) == edges
        assert "precision" not in vars(variogram)


@pytest.mark.parametrize("few", [0, 2, 5])
@pytest.mark.parametrize("prime", [3, 5, 7])
def test_an_entry_that_the_prime_divides_is_not_taken_for_zero(prime, few, monkeypatch):
    monkeypatch.setattr(variograms, "FEW", few)
    monkeypatch.setattr(variograms, "PRIME", prime)
    for edges, rows in networks(20):
        assert set(Variogram(rows).support) == edges


def test_a_matrix_of_formulas_is_not_reduced_modulo_a_prime(monkeypatch):
    monkeypatch.setattr(variograms, "FEW", 0)
    path = formulas([[0, X, X + 1], [X, 0, 1], [X + 1, 1, 0]])
    assert set(Variogram(path).support) == {(0, 1), (1, 2)}


@pytest.mark.parametrize(
    ("typed", "halves"),
    [
        (["0.5", "0.25"], [-2, -2]),
        (["1.25", "12.5"], [-2, -1]),
        (["123.456789012345", "0.5"], [-10, -10]),
    ],
)
def test_a_decimal_may_be_off_by_half_a_unit_in_the_last_place_of_the_matrix(typed, halves):
    assert radii([typed]) == [[fmpq(10) ** k / 2 for k in halves]]


def pair(radius):
    return Sensitivity(Variogram(exact([[0, 1], [1, 0]])), exact([[0, radius], [radius, 0]]))


def test_for_a_pair_the_bound_is_attained():
    """Θ₁₂ is −1/Γ, which moves by 1/(1 − r) − 1."""
    assert abs(pair(fmpq(1, 5)).bound[0][1] - arb(1) / 4) < 1e-12
    assert [pair(fmpq(k, 4)).certain(0, 1) for k in (1, 2, 3, 4, 8)] == [True, False, False, False, False]


def test_nothing_is_certain_if_rounding_could_make_the_variogram_singular():
    path = Variogram(exact([[abs(i - j) for j in range(5)] for i in range(5)]))
    slack = exact([[2 * ({i, j} == {0, 1}) for j in range(5)] for i in range(5)])
    assert Sensitivity(path, slack).bound is None


def test_a_nearly_singular_variogram_still_has_an_accurate_precision_matrix():
    far = 4 - fmpq(1, 3**55)
    variogram = Variogram(exact([[0, 1, 1, 1], [1, 0, 2, 2], [1, 2, 0, far], [1, 2, far, 0]]))
    theta = Sensitivity(variogram, None).theta
    assert all(row[i].rel_accuracy_bits() > 60 for i, row in enumerate(theta))
