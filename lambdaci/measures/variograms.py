"""Variograms Γ, with Σ_ij = (Γ_ik + Γ_jk − Γ_ij)/2 and the precision matrix Θ. Indices are positions in Γ."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

from flint import fmpq, fmpq_mat, fmpz_mat, nmod_mat

from lambdaci.algebra.expr import HALF, ONE, PI, ZERO, Expr, add, exp, lift, log, mul
from lambdaci.measures.chordal import Clique
from lambdaci.measures.matrices import (
    Matrix,
    Number,
    block,
    inverse,
    pivots,
    rational,
    schur,
    tidy,
    with_zero_sums,
)
from lambdaci.measures.variables import members

PRIME = 2**61 - 1
FEW = 12


class Variogram:
    def __init__(self, rows: Matrix) -> None:
        self.rows, self.rational = rows, rational(rows)

    def marginal(self, keep: Sequence[int]) -> "Variogram":
        whole = list(keep) == list(range(len(self.rows)))
        return self if whole else Variogram(block(self.rows, keep, keep))

    @cached_property
    def covariance(self) -> Matrix:
        """Σ, for k the first position."""
        if self.rational and len(self.rows) > 1:
            top = self.rows[0][1:]
            sides = fmpq_mat([top] * len(top))
            inner = fmpq_mat([row[1:] for row in self.rows[1:]])
            found: Matrix = ((sides + sides.transpose() - inner) / 2).tolist()
            return found
        rows = self.rows[1:]
        return [[tidy((row[0] + rows[j][0] - x) / 2) for j, x in enumerate(row[1:])] for row in rows]

    @cached_property
    def precision(self) -> Matrix:
        return with_zero_sums(inverse(self.covariance), self.rows[0][0])

    def conditional(self, a: Sequence[int], b: Sequence[int], c: Sequence[int]) -> Matrix:
        """The covariances of log y_A and log y_B given y_C, for nonempty C."""
        given = schur(self.marginal([*c, *a, *b]).covariance, len(c) - 1)
        return [row[len(a) :] for row in given[: len(a)]]

    @cached_property
    def support(self) -> dict[tuple[int, int], Expr]:
        """The pairs i < j for which Θ_ij is not identically zero, each with a nonzero multiple of it."""
        size = len(self.rows)
        if self.rational and size > FEW and "precision" not in self.__dict__ and (near := self._neighbours()):
            return {(i, j): ONE for i in range(size) for j in near[i] if i < j}
        theta, zero, pairs = self.precision, self.rows[0][0], combinations(range(size), 2)
        return {(i, j): ONE if self.rational else theta[i][j] for i, j in pairs if theta[i][j] != zero}

    def _neighbours(self) -> list[list[int]] | None:
        """The nonzero places of each row of Θ, without its long entries; None if the prime is unlucky.

        What is not zero modulo a prime is not zero. The other places are confirmed over the rationals.
        """
        size, whole = len(self.rows), fmpq_mat(self.rows).numer_denom()[0]
        # Θ is a multiple of the leading block of the inverse of Γ with a border of ones.
        rows = whole.tolist()
        try:
            residues = nmod_mat(_bordered(rows), PRIME).inv().tolist()
        except ZeroDivisionError:
            return None
        near = [[j for j in range(size) if row[j] and j != i] for i, row in enumerate(residues[:size])]
        done, crowded = set[int](), []
        for i in sorted(range(size), key=lambda i: len(near[i])):
            if len(done.union(near[i])) < size - 1:
                if len(near[i]) > FEW:
                    crowded.append(i)
                elif not _explained(rows, i, near[i]):
                    return None
            done.add(i)
        if crowded:
            units = fmpz_mat([[int(i == j) for j in crowded] for i in range(size + 1)])
            columns = _bordered(rows).solve(units).transpose().tolist()
            for i, column in zip(crowded, columns, strict=True):
                if near[i] != [j for j in range(size) if column[j] and j != i]:
                    return None
        return near

    def density(self, sizes: Sequence[Expr]) -> Expr:
        """That of log(y_i/y_k) + Γ_ik/2 is Gaussian with covariance Σ, and y_k has the density y⁻²."""
        first, *others = sizes
        z = [log(y) - log(first) + row[0] / 2 for y, row in zip(others, self.rows[1:], strict=True)]
        theta = [row[1:] for row in self.precision[1:]]
        form = add(*(z[i] * z[j] * x for i, row in enumerate(theta) for j, x in enumerate(row)))
        factors = [fmpq_mat(self.covariance).det()] if self.rational and z else pivots(self.covariance)
        scale = mul(*(lift(x) ** -HALF for x in factors), (2 * PI) ** fmpq(-len(z), 2))
        return scale * exp(-form / 2) / mul(first, *sizes)


def _bordered(rows: Matrix) -> Any:
    return fmpz_mat([[*row, 1] for row in rows] + [[1] * len(rows) + [0]])


def _explained(rows: Matrix, i: int, near: list[int]) -> bool:
    """Whether row i of Θ is zero outside `near`, for a variogram of integers.

    That row is, up to a factor, the one x with sum 0 for which Γx is constant outside the place i.
    """
    if not near:
        return False
    targets = fmpz_mat([[rows[i][j]] for j in near] + [[1]])
    weights, scale = _bordered(block(rows, near, near)).solve(targets).numer_denom()
    fitted = weights.transpose() * fmpz_mat([*(rows[j] for j in near), [1] * len(rows)])
    gaps = (fitted - fmpz_mat([rows[i]]) * scale).entries()
    return not any(gaps[:i] + gaps[i + 1 :])


def from_precision(theta: Matrix) -> Variogram:
    """For Θ with zero row sums that is positive definite without its first row and column."""
    zero = fmpq(0) if rational(theta) else ZERO
    sigma = [[zero] * len(theta), *([zero, *row] for row in inverse([row[1:] for row in theta[1:]]))]
    found = Variogram(
        [[tidy(row[i] + sigma[j][j] - 2 * x) for j, x in enumerate(row)] for i, row in enumerate(sigma)]
    )
    found.__dict__["precision"] = theta
    return found


def completed(partial: Matrix, cliques: Sequence[Clique]) -> Variogram:
    """Fill in Γ outside the cliques of a connected graph, so that each separator separates."""
    rows, seen = [row.copy() for row in partial], 0
    for nodes, separator, _ in cliques:
        if separator:
            k, *given = members(separator)

            def sigma(u: int, v: int, k: int = k) -> Number:
                return (rows[u][k] + rows[v][k] - rows[u][v]) / 2

            solved = inverse([[tidy(sigma(s, t)) for t in given] for s in given])
            for v in members(nodes & ~separator):
                slopes = [
                    tidy(sum(x * sigma(t, v) for x, t in zip(row, given, strict=True))) for row in solved
                ]
                for u in members(seen & ~separator):
                    shared = sum(x * sigma(u, s) for x, s in zip(slopes, given, strict=True))
                    rows[u][v] = rows[v][u] = tidy(rows[u][k] + rows[v][k] - 2 * shared)
        seen |= nodes
    return Variogram(rows)
