"""How far the last digits of a typed variogram could move its precision matrix. No verdict rests on this."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from flint import arb, arb_mat, ctx, fmpq

from lambdaci.measures.matrices import BALL_PRECISIONS, Matrix, with_zero_sums
from lambdaci.measures.variograms import Variogram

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


def _enclosed_precision(variogram: Variogram) -> Matrix:
    with ctx.workprec(BALL_PRECISIONS[0]):
        with suppress(ZeroDivisionError):
            found = with_zero_sums(arb_mat(variogram.covariance).inv().tolist(), arb(0))
            if all(row[i].rel_accuracy_bits() > 60 for i, row in enumerate(found)):
                return found
        return [list(map(arb, row)) for row in variogram.precision]


class Sensitivity:
    """Θ, and a bound on how far it moves while each entry of Γ moves by at most its radius.

    A change 2E of Γ turns Θ into (I − ΘE)⁻¹Θ. So with N = |Θ|·radii/2 the bound is (I − N)⁻¹N|Θ|, provided
    that the spectral radius of N is below 1, which (I − N)⁻¹·1 > 0 shows.
    """

    def __init__(self, variogram: Variogram, radii: Matrix | None) -> None:
        self.theta = _enclosed_precision(variogram)
        self.bound: Matrix | None = None
        if radii:
            size = arb_mat([[x.abs_upper() for x in row] for row in self.theta])
            step = size * arb_mat(radii) / 2
            with suppress(ZeroDivisionError):
                series = (1 - step).inv()
                if all(sum(row) > 0 for row in series.tolist()):
                    self.bound = (series * step * size).tolist()

    def certain(self, i: int, j: int) -> bool:
        """Whether Θ_ij ≠ 0 for every matrix that rounds to this one."""
        return self.bound is not None and bool(abs(self.theta[i][j]) > self.bound[i][j])

    def correlation(self, i: int, j: int) -> float:
        """The partial correlation of log y_i and log y_j given all the others, for display."""
        return float(-self.theta[i][j] / (self.theta[i][i] * self.theta[j][j]).sqrt())
