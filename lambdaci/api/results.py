"""The answer to one claim, as plain data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from lambdaci.api.reading import Line, plain_text
from lambdaci.kernel.problem import FORMAT
from lambdaci.measures.entries import Tables


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNKNOWN = "unknown"


@dataclass(frozen=True, repr=False)
class Result:
    claim: str
    verdict: Verdict
    reason: str
    """One sentence: why it is so, or why it is unknown and what to try."""
    assumptions: tuple[str, ...] = ()
    lines: Sequence[Line] = ()
    """The proof, for reading."""
    proof: Tables | None = None
    """The proof, as it stands in a certificate."""
    parameters: Tables | None = None
    """The values at which the claim fails."""
    counter: Tables | None = None
    """The measure that refutes an implication, as the tables of a problem."""

    def __bool__(self) -> bool:
        raise TypeError("a result has three possible verdicts; compare `result.verdict` with one of them")

    def __repr__(self) -> str:
        return f"<{self.verdict}: {self.claim}>"

    def _repr_html_(self) -> str:
        from lambdaci.api.display import result_html

        return result_html(self)

    def __str__(self) -> str:
        head = f"{self.verdict}: {self.claim}"
        if self.assumptions:
            head += f"   (assuming {', '.join(self.assumptions)})"
        text = f"{head}\n{plain_text(self.lines) if self.lines else '  ' + self.reason}"
        if self.counter:
            from lambdaci.api.writing import problem_text

            text += f"\n\n{problem_text(self.counter)}".rstrip()
        return text

    def as_json(self) -> dict[str, Any]:
        found = {"parameters": self.parameters, "counter": self.counter}
        return {
            "claim": self.claim,
            "verdict": str(self.verdict),
            "assumptions": list(self.assumptions),
            "reason": self.reason,
            "explanation": plain_text(self.lines).splitlines(),
        } | {key: value for key, value in found.items() if value}


def certificate(tables: Tables, results: list[Result]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "problem": tables,
        "results": [
            {"claim": result.claim, "verdict": str(result.verdict), "proof": result.proof}
            for result in results
            if result.verdict != Verdict.UNKNOWN
        ],
    }


def assumptions_of(results: Iterable[Result]) -> list[str]:
    return sorted({name for result in results for name in result.assumptions})
