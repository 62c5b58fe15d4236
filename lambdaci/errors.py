"""The three ways in which a computation stops short."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager


class BadInput(ValueError):
    """The user's input is at fault. The message names the place and the cause."""


class Rejected(Exception):
    """A proof step, or a certificate, does not establish what it says."""


class Undecided(Rejected):
    """A check can neither confirm nor exclude something.

    `on` is an expression in the parameters whose sign would help; search splits cases on it.
    """

    def __init__(self, reason: str, on: object = None) -> None:
        super().__init__(reason)
        self.on = on


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` before the message of any bad input raised inside."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}" if place else str(error)) from None


def quoted(text: object, most: int = 60) -> str:
    shown = str(text)
    return repr(shown if len(shown) <= most else shown[: most - 1] + "…")


def unknown_name(what: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not known, with the nearest one that is."""
    from difflib import get_close_matches

    names = list(known)
    lowered = {option.lower(): option for option in names}
    if near := get_close_matches(str(name).lower()[:100], lowered, n=1):
        return f"unknown {what} {quoted(name)}; did you mean '{lowered[near[0]]}'?"
    listed = f"; known: {', '.join(names)}" if 0 < len(names) <= 16 else ""
    return f"unknown {what} {quoted(name)}{listed}"


def most_useful(doubts: Sequence[Undecided]) -> Undecided:
    """The first with something to split cases on, or else the first."""
    return next((doubt for doubt in doubts if doubt.on), doubts[0])
