"""From a claim about a measure with parameters to a verdict and its proof."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain, islice

from lambdaci.algebra.cells import doubtful_cells
from lambdaci.algebra.expr import NONZERO, ZERO_SIGN, coordinates, substitute
from lambdaci.algebra.local import signs_near
from lambdaci.algebra.region import Region
from lambdaci.errors import BadInput, Undecided
from lambdaci.kernel.proofs import dump
from lambdaci.kernel.steps import Setting, Step
from lambdaci.kernel.verdicts import VALID
from lambdaci.measures.conditions import at_point
from lambdaci.measures.entries import Tables
from lambdaci.measures.facts import Fact
from lambdaci.search.attempts import optional
from lambdaci.search.choices import choice_at, choices
from lambdaci.search.prover import Contrary, Prover

NONNEGATIVE, BOUNDED, E1 = Fact("nonnegative"), Fact("B"), Fact("E1")
Choice = tuple[dict[str, str], Setting]


class MeasureSolver:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.prover = Prover(setting)
        # Mistakes of form show at once, not at the first claim.
        optional(lambda: setting.measure)

    def solve(self, claim: Fact) -> tuple[str, Tables]:
        if isinstance(valid := self._valid, Undecided):
            raise valid
        if claim.positive() in (NONNEGATIVE, BOUNDED):
            step = next(step for step in valid.premises if step.fact == claim.positive())
            if claim.holds:
                return "proved", {"valid": dump(valid), "steps": dump(step)}
            for choice, point in choices(self.setting, self.setting, 1):
                return "refuted", {
                    "valid": dump(valid),
                    "at": choice,
                    "steps": dump(_condition(claim.positive(), self.prover.within(point))),
                }
            raise Undecided("no values of the parameters were found")
        choice, step = self._settle(claim)
        proof = {"valid": dump(valid)} | ({"at": choice} if choice else {}) | {"steps": dump(step)}
        return "proved" if step.fact == claim else "refuted", proof

    def _settle(self, claim: Fact) -> tuple[dict[str, str], Step]:
        """The claim on the whole range, or its negation at one choice."""
        root = self.setting
        if not root.scope.symbols and not root.scope.declarations:
            return {}, self.prover.decide(claim)
        # Points in general position refute most false claims, and far more cheaply than formulas do.
        if found := self._refuted(claim, choices(root, root, 1)):
            return found
        # What is false in general is most often true at the end of a range.
        if not claim.holds and (found := self._refuted(claim, choices(root, root, 1, special=True))):
            return found
        if (step := optional(partial(self.prover.decide, claim))) and step.fact == claim:
            return {}, step
        if found := self._refuted(claim, choices(root, root, min(16, len(root.scope.symbols) ** 2))):
            return found
        try:
            return {}, self.prover.everywhere(claim)
        except Contrary as contrary:
            if found := self._refuted(claim, self._suspects(contrary.setting)):
                return found
            raise Undecided(
                f"{contrary}; it was not refuted at the values tried. Try a narrower range"
            ) from None

    def _suspects(self, case: Setting) -> Iterator[Choice]:
        root = self.setting
        return chain(
            choices(root, case, 4), choices(root, case, 1, special=True), choices(root, root, 1, special=True)
        )

    def _refuted(self, claim: Fact, tried: Iterator[Choice]) -> tuple[dict[str, str], Step] | None:
        for choice, point in tried:
            try:
                step = optional(partial(self.prover.within(point).decide, claim))
            except BadInput as error:
                raise _at(choice, error) from None
            if step and step.fact != claim:
                return choice, step
        return None

    @cached_property
    def _valid(self) -> Step | Undecided:
        """Raises `BadInput` if the measure, or an assumption about it, is shown to be wrong."""
        try:
            steps = [self._shown_or_assumed(fact) for fact in (NONNEGATIVE, BOUNDED)]
        except Undecided as doubt:
            return doubt
        if E1 in self.setting.problem.assumed and (found := optional(partial(self._settle, E1))):
            choice, step = found
            if not step.fact.holds:
                seen = "".join(str(part) for line in step.note for part in line)
                raise _at(choice, BadInput(f"assume: (E1) is assumed, but it fails: {seen}"))
        return self.setting.infer("valid", VALID, *steps)

    def _shown_or_assumed(self, fact: Fact) -> Step:
        root = self.setting

        def attempt(prover: Prover) -> Step:
            try:
                return _condition(fact, prover, assume=False)
            except BadInput as error:
                # It is bad input only if this case really has parameter values.
                if prover.setting is root and not root.scope.region.facts and not root.scope.declarations:
                    raise
                raise Undecided(str(error)) from None

        try:
            return self.prover.everywhere(fact, attempt)
        except Contrary as contrary:
            for choice, point in (
                self._suspects(contrary.setting) if root.scope.symbols or root.scope.declarations else ()
            ):
                try:
                    optional(partial(_condition, fact, self.prover.within(point), assume=False))
                except BadInput as error:
                    raise _at(choice, error) from None
            if fact == NONNEGATIVE:
                optional(partial(self._look_for_negative_values, contrary.setting))
            if fact in root.problem.assumed:
                return root.infer("assume", fact)
            raise Undecided(
                f'{contrary}. If you know that it is fine, add assume = ["{fact.kind}"]'
            ) from None

    def _look_for_negative_values(self, case: Setting) -> None:
        """Ask z3 for parameter values and a point at which a formula has a wrong sign."""
        from lambdaci.search.nonlinear import solved  # z3 is slow to load

        scope = case.scope
        for e, allowed, cause, place in case.measure.conditions():
            wrong = NONZERO & ~allowed
            for cell, form in islice(
                doubtful_cells(e, allowed | ZERO_SIGN, scope.region), 20 if wrong else 0
            ):
                for found in solved(cell.where(form, wrong), [*scope.symbols, *coordinates(e)]):
                    values = {x: value for x, value in found.items() if not x.varies}
                    point = {x: value for x, value in found.items() if x.varies}
                    choice = choice_at(self.setting, scope, values)
                    self.setting.at(choice)
                    if not signs_near(substitute(e, values), point, Region()) & ~wrong:
                        near = f", near {at_point(point)}" if point else ""
                        raise _at(choice, BadInput(f"{place}: {cause}{near}"))


def _condition(fact: Fact, prover: Prover, assume: bool = True) -> Step:
    """`nonnegative` or (B), in the prover's setting."""
    assumed = prover.setting.problem.assumed

    def shown(wanted: Fact, may_assume: bool) -> Step:
        try:
            premises = [shown(NONNEGATIVE, True)] if wanted == BOUNDED else []
            return prover.infer(wanted.kind, wanted, *premises)
        except Undecided:
            if may_assume and wanted in assumed:
                return prover.infer("assume", wanted)
            raise

    return shown(fact, assume)


def _at(choice: dict[str, str], error: BadInput) -> BadInput:
    values = ", ".join(f"{name} = {value}" for name, value in choice.items())
    return BadInput(f"{error} (for {values})" if values else str(error))
