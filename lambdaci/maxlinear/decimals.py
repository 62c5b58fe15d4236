"""Columns of data that are exact and quick: floats narrow a search, and the digits as written end it."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lambdaci.csv_cells import is_missing
from lambdaci.errors import BadInput, quoted

Floats = NDArray[np.float64]

RANGE = 150
"""Values lie between 10^-RANGE and 10^RANGE in size, so that no ratio overflows."""
SLACK = 4e-15
"""More than twice the relative error in a ratio of two floats of a column."""
PLACES = 19

_TENS = np.array([10**k for k in range(PLACES + 1)], dtype=np.uint64)
_LOWEST = -RANGE - PLACES + 1
_POWERS = np.array([float(f"1e{k}") for k in range(_LOWEST, RANGE - PLACES + 1)])
_SPACED = bytes.maketrans(b"eE", b"\n\n")
_EXACT = re.compile(r"[+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?0*[0-9]{1,4})?|[0-9]+/0*[1-9][0-9]*)")


class Decimals(NamedTuple):
    """Each number is ±mantissa·10^exponent, with a mantissa of exactly 19 digits, or 0."""

    approximate: Floats
    mantissa: NDArray[np.uint64]
    exponent: NDArray[np.int16]
    odd: NDArray[np.bool_]
    """The cells that do not have that form. Their other entries mean nothing."""


def parse(cells: Sequence[str], point: str = ".") -> Decimals:
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        text = "\n".join(cell.replace("\n", "?") for cell in cells)
    return parse_lines(text, point)


def parse_lines(text: str, point: str) -> Decimals:
    """Read a number from each line, all at once, by the places of the characters that are not digits."""
    data = f"\n\n{text}\n".encode("ascii", "replace")
    characters = np.frombuffer(data, np.uint8)
    places = np.flatnonzero(characters - np.uint8(48) > 9)
    marks, digits_before = characters[places], np.diff(places, prepend=-1) - 1
    breaks = np.flatnonzero(marks == ord("\n"))
    # Walk back from the end of each cell, over the marks of [-] digits [. digits] [e [+-] digits].
    end = breaks[2:]
    at, tail, scaled, small = end - 1, end, None, None
    odd = np.zeros(len(end), dtype=bool)
    if b"e" in data or b"E" in data:
        small = marks[at] == ord("-")
        is_e = marks | 32 == ord("e")
        at -= (small | (marks[at] == ord("+"))) & is_e[at - 1] & (digits_before[at] == 0)
        scaled = is_e[at]
        odd |= scaled & ((digits_before[end] == 0) | (digits_before[end] > 3))
        tail = np.where(scaled, at, end)
        at -= scaled
    pointed = marks[at] == ord(point)
    last_digits = digits_before[tail]
    odd |= last_digits + pointed * digits_before[at] == 0
    at -= pointed
    negative = (marks[at] == ord("-")) & (digits_before[at] == 0)
    odd |= at - negative != breaks[1:-1]
    if odd.any():
        rest = parse(
            ["0" if bad else cell for cell, bad in zip(text.split("\n"), odd.tolist(), strict=True)], point
        )
        return rest._replace(odd=rest.odd | odd)
    # A whole number past 2^64 is read as 2^64 - 1, which has 20 digits.
    mantissa = np.fromstring(data.translate(_SPACED, b".,+-"), dtype=np.uint64, sep="\n")
    exponent = -last_digits * pointed
    if scaled is not None and small is not None:
        first = np.arange(len(end)) + np.cumsum(scaled) - scaled
        exponent[scaled] += mantissa[first[scaled] + 1].astype(np.int64) * np.where(small[scaled], -1, 1)
        mantissa = mantissa[first]
    return from_digits(mantissa, exponent, negative)


def from_digits(
    mantissa: NDArray[np.uint64], exponent: NDArray[np.int64], negative: NDArray[np.bool_] | None = None
) -> Decimals:
    missing = PLACES - np.searchsorted(_TENS, mantissa, side="right")
    mantissa = mantissa * _TENS[missing]
    exponent = np.where(mantissa == 0, 0, exponent - missing)
    odd = (missing < 0) | (exponent < _LOWEST) | (exponent >= _LOWEST + len(_POWERS))
    approximate = mantissa * _POWERS.take(exponent - _LOWEST, mode="clip")
    if negative is not None:
        np.negative(approximate, out=approximate, where=negative)
    return Decimals(approximate, mantissa, exponent.astype(np.int16), odd)


def read_exactly(text: str) -> Fraction:
    """One number that `parse` left as odd."""
    if is_missing(text):
        raise BadInput("the value is missing; remove the row or fill it in")
    if not _EXACT.fullmatch(text):
        raise BadInput(f"{quoted(text)} is not a number; correct it, or leave the column out")
    if len(text) > 1000:
        raise BadInput("the number is past the limit of 1,000 digits")
    value = Fraction(text)
    if value and not Fraction(1, 10**RANGE) <= abs(value) < 10**RANGE:
        raise BadInput(f"{quoted(text)} is outside the range from 1e-{RANGE} to 1e{RANGE}")
    return value


class Column:
    """`digits` gives the decimals, when first needed; `others` has the value of each odd cell, by row."""

    def __init__(
        self,
        approximate: Floats,
        digits: Callable[[], Decimals],
        exact: Callable[[int], Fraction] | None = None,
    ) -> None:
        self.approximate = approximate
        self._digits = digits
        self._exact = exact
        self.others: dict[int, Fraction] = {}

    @cached_property
    def decimals(self) -> Decimals:
        return self._digits()

    def exact(self, row: int) -> Fraction:
        if self._exact:
            return self._exact(row)
        if row in self.others:
            return self.others[row]
        mantissa, exponent = int(self.decimals.mantissa[row]), int(self.decimals.exponent[row])
        value = Fraction(mantissa * 10 ** max(exponent, 0), 10 ** max(-exponent, 0))
        return -value if self.approximate[row] < 0 else value

    def ranks(self) -> Floats:
        """From 1 up; equal values share their mean rank."""
        order = np.argsort(self.approximate)
        values = self.approximate[order]
        tied = np.diff(values) <= SLACK * np.abs(values[1:])
        if tied.any():
            _, mantissa, exponent, odd = (part[order] for part in self.decimals)
            if (tied & ((np.diff(mantissa) != 0) | (np.diff(exponent) != 0) | odd[1:] | odd[:-1])).any():
                exact = np.array([self.exact(row) for row in order.tolist()])
                again = np.argsort(exact, kind="stable")
                order, tied = order[again], exact[again][1:] == exact[again][:-1]
        bounds = np.flatnonzero(np.concatenate([[True], ~tied, [True]]))
        ranks = np.empty(len(order))
        ranks[order] = np.repeat((bounds[:-1] + bounds[1:] + 1) / 2, np.diff(bounds))
        return ranks


def column_of(decimals: Decimals) -> Column:
    return Column(decimals.approximate, lambda: decimals)


def least_ratio(top: Column, bottom: Column, rows: NDArray[np.intp]) -> Fraction:
    """The least top/bottom on `rows`, where the floats agree to within `SLACK`."""
    chosen = rows.tolist() if len(rows) <= 4 else _narrowed(top.decimals, bottom.decimals, rows)
    return min(top.exact(row) / bottom.exact(row) for row in chosen)


def _narrowed(top: Decimals, bottom: Decimals, rows: NDArray[np.intp]) -> list[int]:
    """Without noise, a good share of the rows has one ratio up to rounding; floats cannot order those."""
    chosen: list[int] = []
    if top.odd.any() or bottom.odd.any():
        odd = top.odd[rows] | bottom.odd[rows]
        chosen, rows = rows[odd].tolist(), rows[~odd]
        if not len(rows):
            return list(chosen)
    shift = top.exponent[rows] - bottom.exponent[rows]
    shift -= shift.min()
    a, b = top.mantissa[rows] * _TENS.take(shift), bottom.mantissa[rows]
    # Every a/b is below 11 and within 1e-13 of the first. With p/q this close to it, |a·q − b·p| < 1e14,
    # so that arithmetic modulo 2^64 finds it exactly; and a/b is ordered as (a·q − b·p)/b is.
    near = Fraction(int(top.mantissa[rows[0]]) * 10 ** int(shift[0]), int(b[0])).limit_denominator(10**7)
    excess = (a * np.uint64(near.denominator) - b * np.uint64(near.numerator)).view(np.int64)
    key = excess / b
    best = int(key.argmin())
    if excess[best] == 0:
        return [*chosen, int(rows[best])]
    close = np.flatnonzero(key <= key[best] + SLACK * abs(key[best]))
    distinct = zip(excess[close].tolist(), b[close].tolist(), strict=True)
    return [*chosen, *dict(zip(distinct, rows[close].tolist(), strict=True)).values()]
