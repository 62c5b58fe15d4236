"""How exact a typed decimal is, to tell a slip in a matrix from the rounding of its entries."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from lambdaci.measures.matrices import Matrix

TRUSTED_DIGITS = 13
"""A computed double is taken to be right to this many digits of the largest entry."""

_DECIMAL = re.compile(r"\s*[-+]?(?=\.?\d)([0-9]*)(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]{1,6}))?\s*")


class Digits(NamedTuple):
    """The powers of ten of the first and the last digit of a numeral."""

    first: int
    last: int


def digits(typed: object) -> Digits | None:
    """None for zero, and for anything but a plain numeral."""
    if not (found := _DECIMAL.fullmatch(str(typed))):
        return None
    whole, decimals, exponent = found.groups("")
    last, length = int(exponent or 0) - len(decimals), len((whole + decimals).lstrip("0"))
    return Digits(last + length - 1, last) if length else None


def radii(typed: Sequence[Sequence[object]]) -> Matrix | None:
    """Half a unit in the last place of each numeral; None if there are only whole numbers and formulas.

    Programs drop trailing zeros, so the place is read off the whole matrix, as a number of decimals or of
    significant digits, whichever leaves more doubt.
    """
    places = {x: digits(x) for x in set().union(*typed)}
    known = {place for place in places.values() if place}
    if not any(place.last for place in known):
        return None
    length = max(first - last for first, last in known)
    lowest = min(last for _, last in known)
    if length in (13, 14, 15, 16, 17):
        lowest = max(lowest, max(first for first, _ in known) + 1 - TRUSTED_DIGITS)
    half = {place: fmpq(10) ** max(lowest, place.first - length) / 2 for place in known}
    radius = {x: half[place] if place else fmpq(0) for x, place in places.items()}
    return [[radius[x] for x in row] for row in typed]
