"""Exact numbers, tables and names as text."""

import csv
import io
import re
from collections.abc import Hashable, Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from math import log, log10


def _digits(whole: int) -> str:
    if whole.bit_length() < 2000:
        return str(whole)
    from flint import fmpz  # `str` is slow on long numbers, and refuses very long ones

    return str(fmpz(whole))


def exact(value: object) -> str:
    """A number as a decimal if it has one, else as a fraction; a formula as it is."""
    if not isinstance(value, Fraction):
        return str(value)
    n, d = value.as_integer_ratio()
    twos = (d & -d).bit_length() - 1
    fives = round(log(d >> twos, 5))
    if 5**fives << twos != d:
        return f"{_digits(n)}/{_digits(d)}"
    places = max(twos, fives)
    digits = _digits(abs(n) * 5 ** (places - fives) << places - twos).zfill(places + 1)
    return "-" * (n < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def rounded(value: object, digits: int | None) -> str:
    """To so many significant digits, or exactly."""
    if digits is None or not isinstance(value, Fraction) or not value:
        return exact(value)
    n, d = abs(value).as_integer_ratio()
    shift = digits + 2 - int(log10(n) - log10(d))
    whole, rest = divmod(n * 10 ** max(shift, 0), d * 10 ** max(-shift, 0))
    # The last digit only says whether anything was cut off.
    text = f"{'-' * (value < 0)}{_digits(whole)}{int(rest > 0)}e{-shift - 1}"
    near = Decimal(text).normalize(Context(digits, Emax=MAX_EMAX, Emin=MIN_EMIN))
    return f"{near:f}" if -7 < near.adjusted() < 16 else f"{near:e}"


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def arrows(nodes: Iterable[Hashable]) -> str:
    return " -> ".join(map(str, nodes))


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    """A spreadsheet would run a cell that starts like a formula, so such a cell gets a quote."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([f"'{cell}" if cell[:1] in tuple("=+-@\t\r") else cell for cell in row] for row in rows)
    return text.getvalue()


def variable_names(labels: Iterable[Hashable]) -> list[str]:
    """Distinct names that a problem file accepts, as near to the labels as may be."""
    names, coordinates = [], set()
    for label in map(str, labels):
        stem = label
        if not stem.isidentifier() and not (stem.isascii() and stem.isdigit()):
            letters = "".join(x if f"_{x}".isidentifier() else " " for x in label)
            stem = re.sub(" +", "_", letters.strip())
            stem = stem if stem.isidentifier() else f"x{stem}"
        name, copy = stem, 1
        while (coordinate := f"y{name}" if name.isdigit() else name) in coordinates:
            copy += 1
            name = f"{'x' * stem.isdigit()}{stem}_{copy}"
        coordinates.add(coordinate)
        names.append(name)
    return names


def labels_of(names: Sequence[str]) -> list[Hashable]:
    """Nodes that are all written as whole numbers are whole numbers in Python."""
    whole = all(re.fullmatch("0|[1-9][0-9]{0,17}", name) for name in names)
    return [int(name) if whole else name for name in names]
