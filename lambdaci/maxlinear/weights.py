"""An entry of a tropical matrix: a Fraction, or a `Maximum` of monomials. Numbers load no algebra."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeAlias

from lambdaci import limits
from lambdaci.errors import BadInput, located, quoted

if TYPE_CHECKING:
    from lambdaci.maxlinear.maxima import Maximum

Weight: TypeAlias = "Fraction | Maximum"
ZERO, ONE = Fraction(0), Fraction(1)

_DECIMAL = re.compile(r"([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE]([+-]?[0-9]+))?)(?: */ *([0-9]+))?")


def decimal_of(value: float) -> Fraction:
    return Fraction(Decimal(repr(value)))


def number(value: Any) -> Fraction | None:
    """The exact value, or None for a formula. A float is the decimal that Python prints for it."""
    if isinstance(value, int | Fraction):
        return Fraction(value)
    text = str(value).strip()
    if text.lower().lstrip("+-") in ("nan", "inf", "infinity", "none", "na", ""):
        raise BadInput(f"expected a finite number, found {quoted(text)}")
    if not (found := _DECIMAL.fullmatch(text)):
        return {"True": ONE, "False": ZERO}.get(text)
    decimal, exponent, below = found.groups()
    if len(text) > limits.DIGITS or (exponent and abs(Decimal(exponent)) > limits.DIGITS):
        raise BadInput(f"the number is past the limit of {limits.DIGITS:,} digits")
    if below and not Decimal(below):
        raise BadInput(f"{quoted(text)} divides by zero")
    return Fraction(Decimal(decimal)) / Fraction(Decimal(below)) if below else Fraction(Decimal(decimal))


def nonnegative(name: str, value: Any, zero: bool = True) -> Fraction:
    """The value of an option."""
    with located(name):
        if (exact := number(value)) is None or exact < 0 or not (exact or zero) or exact > 1e100:
            raise BadInput(f"expected {'0 or ' * zero}a positive number up to 1e100, found {quoted(value)}")
        return exact


def whole(name: str, value: Any, least: int, most: int | None = None) -> int:
    if not isinstance(value, Integral) or int(value) < least or (most is not None and int(value) > most):
        bounds = f"from {least:,} " + ("up" if most is None else f"to {most:,}")
        raise BadInput(f"{name} must be a whole number {bounds}")
    return int(value)


def mapping(values: Any) -> Mapping[str, Any]:
    if not isinstance(values, Mapping):
        raise BadInput(f"expected a mapping from names to values, found {quoted(values)}")
    return values


def is_symbolic(kind: type) -> bool:
    return kind not in (Fraction, float)


def heaviest(weights: Sequence[Weight]) -> Weight:
    numbers = [weight for weight in weights if type(weight) is Fraction]
    if len(numbers) == len(weights):
        return max(numbers)
    from lambdaci.maxlinear import maxima

    return maxima.heaviest(weights)


def compare(x: Weight, y: Weight) -> int | None:
    """The sign of x − y, if it is shown to be the same for all values of the symbols."""
    if isinstance(x, Fraction) and isinstance(y, Fraction):
        return (x > y) - (x < y)
    from lambdaci.maxlinear import maxima

    return maxima.compare(x, y)


def same(x: Weight, y: Weight) -> bool:
    return x == y or compare(x, y) == 0


def substitute(weight: Weight, values: Mapping[str, Any]) -> Weight:
    return weight if isinstance(weight, Fraction) else weight.at(values)
