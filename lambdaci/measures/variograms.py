"""Variograms Γ, with Σ_ij = (Γ_ik + Γ_jk − Γ_ij)/2 and the precision matrix Θ. Indices are positions in Γ."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

from flint import fmpq, fmpq_mat, nmod_mat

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
        pairs = combinations(range(len(self.rows)), 2)
        if self.rational and self._dense():
            return dict.fromkeys(pairs, ONE)
        theta, zero = self.precision, self.rows[0][0]
        return {(i, j): ONE if self.rational else theta[i][j] for i, j in pairs if theta[i][j] != zero}

    def _dense(self) -> bool:
        """What is not zero modulo a prime is not zero; this spares the long entries of a dense Θ."""
        if len(self.rows) < 8 or "precision" in self.__dict__:
            return False
        try:
            rows = nmod_mat(fmpq_mat(self.covariance).numer_denom()[0], PRIME).inv().tolist()
        except ZeroDivisionError:
            return False
        return all(all(row) and sum(row) for row in rows)

    def density(self, sizes: Sequence[Expr]) -> Expr:
        """That of log(y_i/y_k) + Γ_ik/2 is Gaussian with covariance Σ, and y_k has the density y⁻²."""
        first, *others = sizes
        z = [log(y) - log(first) + row[0] / 2 for y, row in zip(others, self.rows[1:], strict=True)]
        theta = [row[1:] for row in self.precision[1:]]
        form = add(*(z[i] * z[j] * x for i, row in enumerate(theta) for j, x in enumerate(row)))
        factors = [fmpq_mat(self.covariance).det()] if self.rational and z else pivots(self.covariance)
        scale = mul(*(lift(x) ** -HALF for x in factors), (2 * PI) ** fmpq(-len(z), 2))
        return scale * exp(-form / 2) / mul(first, *sizes)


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
