"""Exact linear algebra on symmetric matrices whose entries are all rationals or all formulas."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from flint import arb_mat, ctx, fmpq, fmpq_mat

from lambdaci.algebra.expr import ZERO, Expr, add, num
from lambdaci.algebra.normal import normal
from lambdaci.errors import Undecided

Number = Any
"""An `fmpq` or an `Expr`."""
Matrix = list[list[Number]]
MOST_SYMBOLIC = 60
BALL_PRECISIONS = (120, 1000)


def rational(matrix: Matrix) -> bool:
    return not matrix or isinstance(matrix[0][0], fmpq)


def tidy(x: Number) -> Number:
    return normal(x) if isinstance(x, Expr) else x


def block(matrix: Matrix, rows: Sequence[int], columns: Sequence[int]) -> Matrix:
    return [[matrix[i][j] for j in columns] for i in rows]


def _eliminated(matrix: Matrix) -> Matrix:
    """The Schur complement of the first entry."""
    (pivot, *top), *rest = matrix
    if pivot is ZERO:
        raise Undecided("a matrix is singular")
    found = [row[1:] for row in rest]
    for i, x in enumerate(top):
        for j in range(i + 1) if x is not ZERO else ():
            found[i][j] = found[j][i] = normal(found[i][j] - x * top[j] / pivot)
    return found


def _complement(matrix: Matrix, size: int, kind: Any) -> Matrix:
    head, tail = range(size), range(size, len(matrix))
    side = kind(block(matrix, head, tail))
    solved = kind(block(matrix, head, head)).solve(side)
    found: Matrix = (kind(block(matrix, tail, tail)) - side.transpose() * solved).tolist()
    return found


def schur(matrix: Matrix, size: int) -> Matrix:
    """The Schur complement of the leading block of this size, which must be positive definite."""
    if size and rational(matrix):
        return _complement(matrix, size, fmpq_mat)
    if size > MOST_SYMBOLIC:
        raise Undecided(f"a matrix of formulas has more than {MOST_SYMBOLIC} rows")
    for _ in range(size):
        matrix = _eliminated(matrix)
    return matrix


def inverse(matrix: Matrix) -> Matrix:
    """Of a positive definite matrix."""
    n = len(matrix)
    if rational(matrix):
        found: Matrix = fmpq_mat(matrix).inv().tolist() if n else []
        return found
    ones = [[num(int(i == j)) for j in range(n)] for i in range(n)]
    bordered = [row + one for row, one in zip(matrix, ones, strict=True)] + [one + [ZERO] * n for one in ones]
    return [[-x for x in row] for row in schur(bordered, n)]


def pivots(matrix: Matrix) -> Iterator[Expr]:
    """The ratios of successive leading minors of a matrix of formulas, up to the first that is zero."""
    while matrix:
        yield (pivot := matrix[0][0])
        matrix = [] if pivot is ZERO else _eliminated(matrix)


def _positive_pivots(matrix: Matrix, kind: Any) -> int:
    """How many pivots, from the first on, are certainly positive."""
    if len(matrix) == 1:
        return int(matrix[0][0] > 0)
    half = len(matrix) // 2
    count = _positive_pivots(block(matrix, range(half), range(half)), kind)
    return count if count < half else half + _positive_pivots(_complement(matrix, half, kind), kind)


def definite_order(matrix: Matrix) -> int:
    """The size of the largest leading block of a rational matrix that is positive definite."""
    if not matrix:
        return 0
    # Balls settle almost every definite matrix, and far sooner than exact elimination.
    for precision in BALL_PRECISIONS:
        with suppress(ZeroDivisionError), ctx.workprec(precision):
            if _positive_pivots(arb_mat(matrix).tolist(), arb_mat) == len(matrix):
                return len(matrix)
    return _positive_pivots(matrix, fmpq_mat)


def with_zero_sums(matrix: Matrix, zero: Number) -> Matrix:
    """With a first row and column that make every row add up to zero."""

    def missing(row: list[Number]) -> Number:
        return normal(-add(*row)) if zero is ZERO else -sum(row, zero)

    side = [missing(row) for row in matrix]
    return [[missing(side), *side], *([x, *row] for x, row in zip(side, matrix, strict=True))]
