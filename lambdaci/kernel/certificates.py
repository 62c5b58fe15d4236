"""Certificates: a problem with verdicts and their proofs, as one JSON object."""

from collections.abc import Iterator
from typing import Any

from lambdaci.errors import BadInput, Rejected, quoted, require
from lambdaci.kernel.problem import FORMAT, Problem
from lambdaci.kernel.rules import Rulebook
from lambdaci.kernel.steps import Setting
from lambdaci.kernel.verdicts import Established, establish
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import parse_claim


def verify(certificate: Any, book: Rulebook | None = None) -> Iterator[tuple[str, str, Established]]:
    """Yield each claim with its verdict once it is checked; raise `Rejected` at the first that is not."""
    place = "the certificate"
    try:
        entry = Entry(certificate).only("format", "problem", "results")
        require(entry["format"].integer() == FORMAT, f"this version of lambdaci reads format {FORMAT}")
        setting = Setting(Problem(entry["problem"].table()), book)
        for result in entry["results"].items():
            claim, verdict = (
                result.only("claim", "verdict", "proof")["claim"].text(),
                result["verdict"].text(),
            )
            place = f"claim {quoted(claim)}"
            fact = parse_claim(claim, setting.variables)
            yield claim, verdict, establish(setting, fact, verdict, result["proof"].value)
    except (BadInput, Rejected, RecursionError) as error:
        raise Rejected(f"{place}: {error}") from None
    except MemoryError:
        raise Rejected(f"{place}: there is not enough memory to check it") from None
