"""For which parameter values a claim holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lambdaci.api.deadline import Stopped, within
from lambdaci.api.problems import Problem
from lambdaci.api.results import Result, Verdict, assumptions_of
from lambdaci.errors import BadInput, Undecided, located
from lambdaci.measures.facts import Fact, parse_claim, show_fact


@dataclass(frozen=True)
class When:
    claim: str
    condition: str | None
    """Where the claim is proved to hold; None if no such values were found."""
    necessary: bool
    """Whether it is also proved to fail everywhere else."""
    results: tuple[Result, ...]
    """The proved claims behind this answer: one with `iff`, or one with `if` for each direction."""
    fails_if: str | None = None
    """If the condition is only sufficient: where the claim is proved to fail."""
    reason: str = ""
    """Why the other values are undecided."""

    def __str__(self) -> str:
        assumed = assumptions_of(self.results)
        ending = f"   (assuming {', '.join(assumed)})" if assumed else ""
        claim = f"({self.claim})" if self.claim.startswith("never ") else self.claim
        if self.necessary:
            words = {"true": "holds for every parameter value", "false": "holds for no parameter value"}
            return f"{claim} {words.get(self.condition or '', f'iff {self.condition}')}{ending}"
        lines = [f"{claim} if {self.condition}{ending}", "This condition is only sufficient."]
        lines = lines if self.condition else [f"No condition for {self.claim} was found."]
        lines += [f"The claim fails if {self.fails_if}."] * bool(self.fails_if)
        return "\n".join([*lines, f"Undecided{' elsewhere' * bool(self.results)}: {self.reason}"])

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"results": [result.as_json() for result in self.results]}


def when(problem: Problem, claim: str, timeout: float | None = None) -> When:
    """The condition on the parameters under which the claim holds, with its proof."""
    with located(problem.name):
        if problem.setting.problem.premises:
            raise BadInput("`when` is about a measure with parameters, and this problem has premises")
        fact = parse_claim(claim, problem.setting.variables)
        if fact.kind == "iff":
            raise BadInput("give the claim without a condition")
    try:
        (found,) = within(timeout, _when, problem, claim, fact)
    except Stopped as stop:
        return When(claim, None, False, (), reason=f"{stop}; try a longer timeout")
    return found


def _when(problem: Problem, claim: str, fact: Fact) -> Iterator[When]:
    from lambdaci.search.casework import Cover, cases

    setting = problem.setting

    def stated(fact: Fact, word: str, condition: str) -> Result:
        text = show_fact(fact.positive(), setting.variables)
        return problem.prove(f"{text if fact.holds else f'(never {text})'} {word} {condition}")

    # This also shows that the measure is valid, which the cases take for granted.
    if (valid := problem.prove("B")).verdict != Verdict.PROVED:
        yield When(claim, None, False, (), reason=valid.reason)
        return
    if fact.kind in ("nonnegative", "B"):
        condition = "true" if fact.holds else "false"
        yield When(claim, condition, True, (stated(fact, "iff", condition),))
        return
    with located(problem.name):
        found = list(cases(setting, fact))
    reason = next((case.reason for case in found if case.holds is None), "")
    try:
        holds = Cover(found, True).text(setting)
        if not reason:
            if (result := stated(fact, "iff", holds)).verdict == Verdict.PROVED:
                yield When(claim, holds, True, (result,))
                return
            reason = result.reason
        fails = Cover(found, False).text(setting)
    except Undecided as doubt:
        yield When(claim, None, False, (), reason=str(doubt))
        return
    proved = {
        condition: result
        for side, condition in ((fact, holds), (fact.negation(), fails))
        if condition != "false" and (result := stated(side, "if", condition)).verdict == Verdict.PROVED
    }
    yes, no = (condition if condition in proved else None for condition in (holds, fails))
    yield When(claim, yes, False, tuple(proved.values()), no, reason)
