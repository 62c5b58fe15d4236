"""Exponents that are quadratic in logarithms: the Gaussian factors of Hüsler–Reiss densities."""

from collections.abc import Collection
from typing import NamedTuple

from lambdaci.algebra.expr import ONE, ZERO, Expr, Symbol, add, is_call, num, partition, split, summands
from lambdaci.algebra.normal import expand, normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, ZERO_SIGN

Form = dict[Expr, Expr]
"""Σ c·log b, as b: c."""


class LogQuadratic(NamedTuple):
    """linear + Σ square[a, b]·log a·log b + Σ rest + Σ constant."""

    linear: Form
    square: dict[tuple[Expr, Expr], Expr]
    rest: list[Expr]
    constant: list[Expr]


def log_quadratic(exponent: Expr, variables: Collection[Symbol]) -> LogQuadratic:
    found = LogQuadratic({}, {}, [], [])
    for term in summands(expand(exponent)):
        inside, outside = partition(term, lambda part: not part.free.isdisjoint(variables))
        logs = []
        for base, k in split(inside)[1]:
            count = 1 if k is ONE else 2 if k is num(2) else 3
            logs += [base.children[0]] * count if is_call(base, "log") else [base] * 3
        if len(logs) == 1:
            found.linear[logs[0]] = add(found.linear.get(logs[0], ZERO), outside)
        elif len(logs) == 2:
            for pair in (logs[0], logs[1]), (logs[1], logs[0]):
                found.square[pair] = add(found.square.get(pair, ZERO), outside / 2)
        else:
            (found.rest if logs else found.constant).append(term)
    return found


def confined_forms(square: dict[tuple[Expr, Expr], Expr], region: Region) -> list[Form]:
    """For a negative semidefinite form, a basis of the linear forms in which it is negative definite."""
    bases = sorted({a for a, _ in square}, key=lambda base: base.key)
    rows = {a: {b: normal(square.get((a, b), ZERO)) for b in bases} for a in bases}
    pivots = []
    for a in bases:
        row, rest = rows[a], [b for b in bases if b not in pivots]
        if all(region.shows(row[b], ZERO_SIGN) for b in rest):
            continue
        if not region.shows(row[a], NEG):
            raise region.doubt(row[a], "a Gaussian factor is not shown to decay")
        pivots.append(a)
        rows[a] = row = {b: normal(x / row[a]) for b, x in row.items()}
        for other in bases:
            if other is not a and (factor := rows[other][a]) is not ZERO:
                rows[other] = {b: normal(x - factor * row[b]) for b, x in rows[other].items()}
    return [{b: x for b, x in rows[a].items() if x is not ZERO} for a in pivots]
