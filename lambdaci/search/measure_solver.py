"""From a claim about a measure with parameters to a verdict and its proof."""

from collections.abc import Iterator
from functools import cached_property, partial

from lambdaci.errors import BadInput, Undecided
from lambdaci.kernel.steps import Setting, Step
from lambdaci.kernel.verdicts import VALID
from lambdaci.measures.entries import Tables
from lambdaci.measures.facts import Fact
from lambdaci.search.attempts import optional
from lambdaci.search.choices import Choice, choices, is_fixed, naming, suspects
from lambdaci.search.export import dump
from lambdaci.search.prover import Contrary, Prover
from lambdaci.search.validity import BOUNDED, NONNEGATIVE, condition, shown_or_assumed

E1 = Fact("E1")
Settled = tuple[Choice, Step]
"""A claim on the whole range, or its negation at one choice."""


class MeasureSolver:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.prover = Prover(setting)

    def solve(self, claim: Fact) -> tuple[str, Tables]:
        if isinstance(valid := self._valid, Undecided):
            raise valid
        shown = {step.fact: step for step in valid.premises}
        choice, step = (
            self._settle_condition(claim, shown) if claim.positive() in shown else self._settle(claim)
        )
        proof = {"valid": dump(valid)} | ({"at": choice} if choice else {}) | {"steps": dump(step)}
        return "proved" if step.fact == claim else "refuted", proof

    def _settle_condition(self, claim: Fact, shown: dict[Fact, Step]) -> Settled:
        if claim.holds:
            return {}, shown[claim]
        for choice, point in choices(self.setting, self.setting, 1):
            return choice, condition(claim.positive(), point, True)
        raise Undecided("no values of the parameters were found")

    def _settle(self, claim: Fact) -> Settled:
        root = self.setting
        if is_fixed(root):
            return {}, self.prover.decide(claim)
        # Points in general position refute most false claims, and far more cheaply than formulas do.
        if found := self._refuted(claim, choices(root, root, 1)):
            return found
        # What is false in general is most often true at the end of a range.
        if not claim.holds and (found := self._refuted(claim, choices(root, root, 1, special=True))):
            return found
        if (step := optional(partial(self.prover.decide, claim))) and step.fact == claim:
            return {}, step
        if found := self._refuted(claim, choices(root, root, min(16, len(root.scope.symbols) ** 2 or 1))):
            return found
        try:
            return {}, self.prover.everywhere(claim)
        except Contrary as contrary:
            if found := self._refuted(claim, suspects(root, contrary.setting)):
                return found
            raise Undecided(
                f"{contrary}; it was not refuted at the values tried. Try a narrower range"
            ) from None

    def _refuted(self, claim: Fact, tried: Iterator[tuple[Choice, Setting]]) -> Settled | None:
        for choice, point in tried:
            with naming(choice):
                step = optional(partial(self.prover.within(point).decide, claim))
            if step and step.fact != claim:
                return choice, step
        return None

    @cached_property
    def _valid(self) -> Step | Undecided:
        """Raises `BadInput` if the measure, or an assumption about it, is shown to be wrong."""
        try:
            steps = [shown_or_assumed(fact, self.prover) for fact in (NONNEGATIVE, BOUNDED)]
        except Undecided as doubt:
            return doubt
        if E1 in self.setting.problem.assumed and (found := optional(partial(self._settle, E1))):
            choice, step = found
            if not step.fact.holds:
                seen = "".join(str(part) for line in step.note for part in line)
                with naming(choice):
                    raise BadInput(f"assume: (E1) is assumed, but it fails: {seen}")
        return self.setting.infer("valid", VALID, *steps)
