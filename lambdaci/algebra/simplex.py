"""A linear program in exact arithmetic, whose entries may be formulas in the parameters."""

from collections.abc import Callable
from typing import Any

from flint import fmpq

from lambdaci.algebra.expr import NEG, NONNEG, NONZERO, POS, ZERO, ZERO_SIGN, Expr, Num, lift
from lambdaci.algebra.normal import normal
from lambdaci.algebra.positivity import sign_of
from lambdaci.algebra.region import Region
from lambdaci.errors import Undecided

CONSTANT, SMALL = -1, -2
MOST_PIVOTS = 5000

Row = dict[int, Any]
"""Σ row[j]·x_j + row[CONSTANT] = 0 over j ≥ 0. Lower keys are carried along."""


def positive_solution(
    equations: list[dict[int, Expr]], free: list[int], region: Region, explain: bool = False
) -> dict[int, Expr] | None:
    """None if the equations are independent and, for all parameters, solved with x_j > 0 unless j is `free`.

    Otherwise, multipliers for the equations whose sum has no negative entry, so that there is none.
    They are carried along only on a second pass, with `explain`.
    """
    numbers = all(isinstance(x, Num) for equation in equations for x in equation.values())
    tidy: Callable[[Any], Any] = (lambda x: x) if numbers else normal
    signs: Callable[[Any], int] = sign_of if numbers else region.signs
    zero: Any = fmpq(0) if numbers else ZERO
    rows: list[Row] = []
    for i, equation in enumerate(equations):
        row: Row = {j: x.value if isinstance(x, Num) and numbers else normal(x) for j, x in equation.items()}
        # With x = ε + z for an infinitesimal ε, positive becomes nonnegative.
        row[SMALL] = tidy(sum((x for j, x in row.items() if j >= 0), zero))
        if explain:
            row[SMALL - 1 - i] = zero + 1
        rows.append({j: x for j, x in row.items() if x != zero})

    def pivot(index: int, column: int) -> None:
        lead = rows[index][column]
        rows[index] = chosen = {j: tidy(x / lead) for j, x in rows[index].items()}
        for row in rows:
            if row is not chosen and (factor := row.get(column)) is not None:
                for j, x in chosen.items():
                    if (value := tidy(row.get(j, zero) - factor * x)) != zero:
                        row[j] = value
                    else:
                        del row[j]

    def column_with(row: Row, wanted: int) -> int | None:
        columns = sorted(j for j in row if j >= 0)
        found = next((j for j in columns if not signs(row[j]) & ~wanted), None)
        for j in columns if found is None else ():
            if signs(row[j]) & wanted:
                raise region.doubt(row[j], "a rate of growth depends on the parameters")
        return found

    def multipliers(row: Row, side: int) -> dict[int, Expr]:
        if not explain:
            return positive_solution(equations, free, region, True) or {}
        return {SMALL - 1 - j: lift(x * side) for j, x in row.items() if j < SMALL}

    for j in free:
        usable = (i for i, row in enumerate(rows) if j in row and not signs(row[j]) & ZERO_SIGN)
        if (index := next(usable, None)) is not None:
            pivot(index, j)
            del rows[index]
    basis: list[int] = []
    for index in range(len(rows)):
        if (column := column_with(rows[index], NONZERO)) is None:
            return multipliers(rows[index], -1 if signs(rows[index].get(CONSTANT, zero)) == NEG else 1)
        pivot(index, column)
        basis.append(column)
    for _ in range(MOST_PIVOTS):
        # A basic variable is −row[CONSTANT] − ε·row[SMALL]. Bland's rule picks the first that is negative.
        states = [(signs(-row.get(CONSTANT, zero)), signs(-row.get(SMALL, zero))) for row in rows]
        bad = [i for i, (a, b) in enumerate(states) if a == NEG or (a == ZERO_SIGN and b == NEG)]
        if not bad:
            for row, (a, b) in zip(rows, states, strict=True):
                if a != POS and (a | b) & ~NONNEG:
                    open_ = row[SMALL if a == ZERO_SIGN else CONSTANT]
                    raise region.doubt(open_, "a rate of growth depends on the parameters")
            return None
        index = min(bad, key=basis.__getitem__)
        if (column := column_with(rows[index], NEG)) is None:
            return multipliers(rows[index], 1)
        pivot(index, column)
        basis[index] = column
    raise Undecided("a linear program took too many steps")
