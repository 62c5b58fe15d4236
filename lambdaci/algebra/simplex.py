"""A linear program in exact arithmetic, whose entries may be formulas in the parameters."""

from collections.abc import Callable, Sequence
from operator import pos
from typing import Any

from flint import fmpq

from lambdaci.algebra.expr import ZERO, Expr, Num, lift
from lambdaci.algebra.normal import normal
from lambdaci.algebra.positivity import sign_of
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, NONNEG, NONZERO, POS, ZERO_SIGN
from lambdaci.errors import Undecided

CONSTANT, SMALL = -1, -2
MOST_PIVOTS = 5000

Row = dict[int, Any]
"""Σ row[j]·x_j + row[CONSTANT] = 0 over j ≥ 0. The key SMALL − 1 − i has the share of equation i in it."""
Multipliers = dict[int, Expr]


def obstacle(
    equations: list[dict[int, Expr]], free: list[int], extras: Sequence[int | None], region: Region
) -> Multipliers | None:
    """None if, for all parameters, the equations are independent and solved with x_j > 0 unless j is `free`.

    This is asked once for each of `extras`, with one more positive unknown added to that equation (or none).
    If it fails, the result is multipliers for the equations whose sum has no negative entry.
    """
    shared = _Tableau(equations, region)
    shared.eliminate(free)
    for extra in extras:
        if (found := shared.solve(extra)) is not None:
            return found
    return None


class _Tableau:
    def __init__(self, equations: list[dict[int, Expr]], region: Region) -> None:
        numbers = all(isinstance(x, Num) for equation in equations for x in equation.values())
        self.region = region
        self.tidy: Callable[[Any], Any] = pos if numbers else normal
        self.signs: Callable[[Any], int] = sign_of if numbers else region.signs
        self.zero: Any = fmpq(0) if numbers else ZERO
        self.rows: list[Row] = []
        self.basis: list[int | None] = []
        self.spare = 1 + max([0, *(j for equation in equations for j in equation)])
        for i, equation in enumerate(equations):
            row: Row = {
                j: x.value if numbers and isinstance(x, Num) else normal(x) for j, x in equation.items()
            }
            # With x = ε + z for an infinitesimal ε, positive becomes nonnegative.
            total: Any = sum([x for j, x in row.items() if j >= 0], self.zero)
            row[SMALL] = self.tidy(total)
            row[SMALL - 1 - i] = self.zero + 1
            self.rows.append({j: x for j, x in row.items() if x != self.zero})

    def _pivot(self, rows: list[Row], index: int, column: int) -> None:
        tidy, zero, lead = self.tidy, self.zero, rows[index][column]
        rows[index] = chosen = {j: tidy(x / lead) for j, x in rows[index].items()}
        for row in rows:
            if row is not chosen and (factor := row.get(column)) is not None:
                for j, x in chosen.items():
                    if (value := tidy(row.get(j, zero) - factor * x)) != zero:
                        row[j] = value
                    else:
                        del row[j]

    def _sure(self, row: Row, wanted: int) -> int | None:
        """The first column whose entry is shown to have a wanted sign."""
        return next((j for j in sorted(row) if j >= 0 and not self.signs(row[j]) & ~wanted), None)

    def eliminate(self, free: list[int]) -> None:
        """The work that all extra unknowns share: free ones go, and rows get a basic unknown if they can."""
        rows = self.rows
        for j in free:
            usable = (i for i, row in enumerate(rows) if j in row and not self.signs(row[j]) & ZERO_SIGN)
            if (index := next(usable, None)) is not None:
                self._pivot(rows, index, j)
                del rows[index]
        for index in range(len(rows)):
            self.basis.append(column := self._sure(rows[index], NONZERO))
            if column is not None:
                self._pivot(rows, index, column)

    def solve(self, extra: int | None) -> Multipliers | None:
        signs, zero, rows = self.signs, self.zero, [row.copy() for row in self.rows]
        for row in rows:
            # A row has as much of the extra unknown as it has of that equation.
            if extra is not None and (share := row.get(SMALL - 1 - extra)) is not None:
                row[self.spare] = share
                if (small := self.tidy(row.pop(SMALL, zero) + share)) != zero:
                    row[SMALL] = small
        basis = []
        for index, column in enumerate(self.basis):
            if column is None:
                if (column := self._sure(rows[index], NONZERO)) is None:
                    side = -1 if signs(rows[index].get(CONSTANT, zero)) == NEG else 1
                    return self._multipliers(rows[index], NONZERO, side)
                self._pivot(rows, index, column)
            basis.append(column)
        for _ in range(MOST_PIVOTS):
            # A basic unknown is −row[CONSTANT] − ε·row[SMALL]. Bland's rule picks the first that is negative.
            states = [(signs(-row.get(CONSTANT, zero)), signs(-row.get(SMALL, zero))) for row in rows]
            bad = [i for i, (a, b) in enumerate(states) if a == NEG or (a == ZERO_SIGN and b == NEG)]
            if not bad:
                for row, (a, b) in zip(rows, states, strict=True):
                    if a != POS and (a | b) & ~NONNEG:
                        raise self._doubt(row[SMALL if a == ZERO_SIGN else CONSTANT])
                return None
            index = min(bad, key=basis.__getitem__)
            if (column := self._sure(rows[index], NEG)) is None:
                return self._multipliers(rows[index], NEG, 1)
            self._pivot(rows, index, column)
            basis[index] = column
        raise Undecided("a linear program took too many steps")

    def _multipliers(self, row: Row, missing: int, side: int) -> Multipliers:
        """Those of a row in which no entry is shown to have a `missing` sign, if none can have one."""
        for j in sorted(row):
            if j >= 0 and self.signs(row[j]) & missing:
                raise self._doubt(row[j])
        return {SMALL - 1 - j: lift(x * side) for j, x in row.items() if j < SMALL}

    def _doubt(self, e: Expr) -> Undecided:
        return self.region.doubt(e, "a rate of growth depends on the parameters")
