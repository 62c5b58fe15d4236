"""Trying one strategy after another."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from lambdaci.errors import Rejected, Undecided

T = TypeVar("T")


def first_of(attempts: Iterable[Callable[[], T | None]], otherwise: str = "no strategy applies") -> T:
    """The first result. If there is none, raise the most useful failure: one with something to split on."""
    failures: list[Rejected] = []
    for attempt in attempts:
        try:
            if (found := attempt()) is not None:
                return found
        except Rejected as failure:
            failures.append(failure)
    doubts = [failure for failure in failures if isinstance(failure, Undecided)]
    raise next((doubt for doubt in doubts if doubt.on), doubts[0] if doubts else Undecided(otherwise))


def optional(attempt: Callable[[], T]) -> T | None:
    try:
        return attempt()
    except Rejected:
        return None
