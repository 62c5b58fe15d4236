"""Trying one strategy after another."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from lambdaci.errors import Rejected, Undecided, most_useful
from lambdaci.kernel.steps import Step

T = TypeVar("T")
Attempt = Callable[[], Step | None]


@dataclass(frozen=True)
class Decisive:
    """An attempt after which no other is made, if it fails with something to split cases on."""

    attempt: Attempt

    def __call__(self) -> Step | None:
        return self.attempt()


class Exhausted(Undecided):
    """No attempt applied, which says less than any attempt's own doubt."""


def first_of(attempts: Iterable[Attempt], otherwise: str = "no strategy applies") -> Step:
    """The first result. If there is none, raise the most useful doubt: one with something to split on."""
    doubts: list[Undecided] = []
    for attempt in attempts:
        try:
            if (found := attempt()) is not None:
                return found
        except Undecided as doubt:
            if isinstance(attempt, Decisive) and doubt.on:
                raise
            doubts += [] if isinstance(doubt, Exhausted) else [doubt]
        except Rejected:
            continue
    raise most_useful(doubts) if doubts else Exhausted(otherwise)


def optional(attempt: Callable[[], T]) -> T | None:
    try:
        return attempt()
    except Rejected:
        return None
