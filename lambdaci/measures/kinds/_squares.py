"""Reading symmetric matrices. Plain numbers go straight to rationals, with no formula built for each."""

import re
from itertools import combinations

from flint import fmpq

from lambdaci.algebra.expr import Num, lift
from lambdaci.algebra.normal import normal
from lambdaci.algebra.sign_sets import ZERO_SIGN
from lambdaci.measures.entries import Entry
from lambdaci.measures.matrices import MOST_SYMBOLIC, Matrix, Number, rational
from lambdaci.measures.numerals import TRUSTED_DIGITS, digits
from lambdaci.measures.part import Source

_PLAIN = re.compile(r"(-?[0-9]{1,999})(?:\.([0-9]{1,999})|/([1-9][0-9]{0,999}))?")


def number(source: Source, typed: object, entry: Entry, *at: int) -> Number:
    """`typed` is the value of the entry, or of its cell `at`."""
    if type(typed) is int:
        return fmpq(typed)
    if isinstance(typed, str) and (found := _PLAIN.fullmatch(typed)):
        whole, decimals, below = found.groups("")
        return fmpq(int(whole + decimals), int(below) if below else 10 ** len(decimals))
    value = normal(source.number(cell(entry, *at) if at else entry))
    return value.value if isinstance(value, Num) else value


def uniform(rows: Matrix, entry: Entry) -> Matrix:
    """All rationals, or all formulas."""
    if all(type(x) is fmpq for row in rows for x in row):
        return rows
    if len(rows) > MOST_SYMBOLIC:
        entry.fail(f"a matrix with parameters or irrational entries may have at most {MOST_SYMBOLIC} rows")
    return [list(map(lift, row)) for row in rows]


def cell(entry: Entry, i: int, j: int) -> Entry:
    return Entry(entry.value[i][j], f"{entry.place}[{i + 1}][{j + 1}]")


def is_noise(entry: Entry, rows: Matrix, gap: Number, i: int, j: int) -> bool:
    """Whether a gap at these mirror cells is no more than computing with doubles leaves behind."""
    typed = [digits(entry.value[u][v]) for u, v in ((i, j), (j, i))]
    double = any(place and TRUSTED_DIGITS <= place.first - place.last <= 18 for place in typed)
    return double and rational(rows) and abs(gap) * 10**TRUSTED_DIGITS <= max(map(abs, rows[i]))


def symmetric(source: Source, entry: Entry) -> Matrix:
    """In the order of `on`. Of two mirror cells that differ by noise, the upper one counts."""
    if isinstance(entry.value, str):
        entry.fail("expected rows; a CSV file is read only when the problem is loaded from a file or text")
    size, typed = len(source.on), entry.value
    rows: Matrix = []
    for i, row in enumerate(entry.items(size)):
        if not isinstance(row.value, list | tuple) or len(row.value) != size:
            row.items(size)
        rows.append(
            [
                rows[j][i]
                if j < i and x == typed[j][i] and type(x) is not bool
                else number(source, x, entry, i, j)
                for j, x in enumerate(row.value)
            ]
        )
    rows = uniform(rows, entry)
    for i, j in combinations(range(size), 2):
        if rows[i][j] is rows[j][i]:
            continue
        if rows[i][j] != rows[j][i] and not is_noise(entry, rows, gap := rows[i][j] - rows[j][i], i, j):
            cause = f"the matrix is not symmetric: {entry.value[i][j]} here, {entry.value[j][i]} opposite"
            source.require(lift(gap), ZERO_SIGN, cell(entry, i, j), cause)
        rows[j][i] = rows[i][j]
    return rows
