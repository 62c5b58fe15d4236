"""What a proof must show to establish a verdict. Every verdict passes through `establish`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from lambdaci.errors import require
from lambdaci.kernel.proofs import replay
from lambdaci.kernel.steps import Setting, Step
from lambdaci.measures.entries import Entry, Tables
from lambdaci.measures.facts import Fact

VALID = Fact("valid")
BEFORE_VALIDITY = ("nonnegative", "B", "valid", "cases", "assume", "table")
"""The rules that may show validity. The others presume it, and without it may contradict each other."""


@dataclass(frozen=True)
class Established:
    steps: tuple[Step, ...]
    """The last step of each derivation that the verdict rests on, in reading order."""
    at: Tables
    """The parameter values of a refutation."""
    counter: Tables | None = None
    """The counter-measure that refutes an implication, as the tables of a problem."""

    @property
    def assumptions(self) -> list[str]:
        return sorted({name for step in self.steps for name in step.assumptions})


def derive(setting: Setting, steps: Entry, fact: Fact) -> Step:
    last = replay(setting, steps)
    require(last.fact == fact, "the proof ends with another fact")
    return last


def _presumes_nothing(last: Step) -> None:
    pending, seen = [last], {last}
    for step in pending:
        require(step.rule.name in BEFORE_VALIDITY, f"the rule {step.rule.name} cannot show validity")
        new = {earlier for earlier in (*step.premises, *step.branches) if earlier} - seen
        seen |= new
        pending += new


def establish(setting: Setting, claim: Fact, verdict: str, proof: Any) -> Established:
    """Raise `Rejected` unless `proof` shows that the claim has this verdict.

    For a measure, `valid` shows that it is nonnegative and satisfies (B) on the whole range. Then `steps`
    show the claim on the whole range, or its negation `at` one choice of the parameters.
    """
    require(verdict in ("proved", "refuted"), "a certified verdict is proved or refuted")
    entry, proved = Entry(proof, "proof"), verdict == "proved"
    if setting.problem.premises:
        if proved:
            return Established((derive(setting, entry.only("steps")["steps"], claim),), {})
        from lambdaci.kernel.countermeasure import refute  # it establishes verdicts in turn

        return refute(setting, claim, entry)
    valid = derive(setting, entry.only("valid", "steps", *(() if proved else ("at",)))["valid"], VALID)
    _presumes_nothing(valid)
    if proved:
        return Established((valid, derive(setting, entry["steps"], claim)), {})
    at = entry.get("at", {}).table()
    return Established((valid, derive(setting.at(at), entry["steps"], claim.negation())), at)
