"""Trying one strategy after another."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from lambdaci.errors import Rejected, Undecided
from lambdaci.kernel.steps import Step

T = TypeVar("T")
Attempt = Callable[[], Step | None]


@dataclass(frozen=True)
class Decisive:
    """An attempt after which no other is made, if it fails with something to split cases on."""

    attempt: Attempt

    def __call__(self) -> Step | None:
        return self.attempt()


def first_of(attempts: Iterable[Attempt], otherwise: str = "no strategy applies") -> Step:
    """The first result. If there is none, raise the most useful failure: one with something to split on."""
    failures: list[Rejected] = []
    for attempt in attempts:
        try:
            if (found := attempt()) is not None:
                return found
        except Rejected as failure:
            if isinstance(attempt, Decisive) and isinstance(failure, Undecided) and failure.on:
                raise
            failures.append(failure)
    doubts = [failure for failure in failures if isinstance(failure, Undecided)]
    raise next((doubt for doubt in doubts if doubt.on), doubts[0] if doubts else Undecided(otherwise))


def optional(attempt: Callable[[], T]) -> T | None:
    try:
        return attempt()
    except Rejected:
        return None
