"""How long exact answers are, and how long they may be. `docs/max-linear.md` lists these limits."""

from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from math import log10

from lambdaci.errors import BadInput
from lambdaci.maxlinear.weights import Weight

ENTRY_DIGITS = 200_000
MOST_DIGITS = 1_000_000_000
"""In a row or a whole matrix. A fraction has the digits of its longer side."""
MOST_SYMBOLS = 500_000
PER_SYMBOL = MOST_DIGITS // MOST_SYMBOLS
MOST_PRODUCTS = 20_000_000
MOST_DIGIT_PAIRS = 500_000_000_000
SAMPLED_ROWS = 32


def digits(weight: Weight) -> float:
    if isinstance(weight, Fraction):
        return log10(max(weight.numerator, weight.denominator))
    return weight.digits


def size(weight: Weight) -> float:
    """In digits, where a symbol counts for `PER_SYMBOL`, since it takes that much longer."""
    return digits(weight) + (0 if isinstance(weight, Fraction) else PER_SYMBOL * weight.factors)


def too_long() -> BadInput:
    return BadInput(
        f"the exact answer is past the limit of {ENTRY_DIGITS:,} digits in an entry or {MOST_DIGITS:,} in all"
    )


def estimated(count: int, row: Callable[[int], Iterable[Weight]]) -> float:
    """The size of a matrix, from evenly spaced rows. It stops once that is past `MOST_DIGITS`."""
    samples = min(count, SAMPLED_ROWS)
    total = largest = estimate = 0.0
    # In the order of a DAG, the last rows are the cheapest.
    for k in reversed(range(samples)):
        found = sum(map(size, row((2 * k + 1) * count // (2 * samples))))
        total, largest = total + found, max(largest, found)
        # One long row, such as that of a hub, need not stand for others.
        if (estimate := largest + (total - largest) * count / samples) > MOST_DIGITS:
            break
    return estimate


def check_product(pairs: Iterable[tuple[Sequence[float], Collection[float]]]) -> None:
    """Refuse a product of matrices by the digits in each column of the left and that row of the right."""
    count, work = 0, 0.0
    for column, row in pairs:
        count, work = count + len(column) * len(row), work + sum(column) * sum(row)
        if column and row and max(column) + max(row) > ENTRY_DIGITS:
            raise too_long()
    if count > MOST_PRODUCTS or work > MOST_DIGIT_PAIRS:
        raise BadInput(
            f"one step of this power is past the limit of {MOST_PRODUCTS:,} products or "
            f"{MOST_DIGIT_PAIRS:,} pairs of digits; ask for a lower power"
        )
