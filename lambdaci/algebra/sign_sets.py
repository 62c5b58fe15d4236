"""Sets of possible signs, and how the operations of a formula combine them."""

from collections.abc import Iterable
from typing import NamedTuple

from flint import fmpq

# A set of possible signs is a union of these bits.
NEG, ZERO_SIGN, POS = 1, 2, 4
NONNEG, NONPOS, NONZERO, ANY_SIGN = 6, 3, 5, 7
STRICT = (NEG, ZERO_SIGN, POS)


def negated(signs: int) -> int:
    return signs & ZERO_SIGN | (signs & NEG) << 2 | (signs & POS) >> 2


def product_signs(a: int, b: int) -> int:
    return (b if a & POS else 0) | (negated(b) if a & NEG else 0) | a & ZERO_SIGN


def sum_signs(signs: Iterable[int]) -> int:
    union, zero = 0, ZERO_SIGN
    for one in signs:
        union |= one
        zero &= one
    return ANY_SIGN if union & NONZERO == NONZERO else union & NONZERO | zero


class Interval(NamedTuple):
    """None is an infinite end."""

    low: fmpq | None
    high: fmpq | None
    has_low: bool = False
    has_high: bool = False

    @property
    def signs(self) -> int:
        below, above = self.low is None or self.low < 0, self.high is None or self.high > 0
        zero = (below or (self.low == 0 and self.has_low)) and (above or (self.high == 0 and self.has_high))
        return NEG * below | ZERO_SIGN * zero | POS * above

    def narrowed(self, lower: bool, end: fmpq, closed: bool) -> "Interval | None":
        """The interval with a new end, if that lies strictly inside; or with an end that it had made open."""
        if (self.low is None or self.low < end) and (self.high is None or end < self.high):
            return (
                self._replace(low=end, has_low=closed) if lower else self._replace(high=end, has_high=closed)
            )
        if not closed and end == (self.low if lower else self.high):
            return self._replace(has_low=False) if lower else self._replace(has_high=False)
        return None


POSITIVE = Interval(fmpq(0), None)


def call_signs(name: str, args: list[int]) -> int:
    if name in ("max", "min"):
        flip = negated if name == "min" else int
        floor = max(flip(one) & -flip(one) for one in args)
        union = 0
        for one in args:
            union |= flip(one)
        return flip(union & ~(floor - 1))
    if name == "abs":
        return args[0] & ZERO_SIGN | (POS if args[0] & NONZERO else 0)
    if name in ("above", "atleast"):
        true = POS if name == "above" else NONNEG
        return (POS if args[0] & true else 0) | (ZERO_SIGN if args[0] & ~true else 0)
    if name == "sign":
        return args[0]
    return ANY_SIGN if name == "log" or (name == "gamma" and args[0] != POS) else POS
