"""Deciding facts about a measure in one setting."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from lambdaci.algebra.expr import Add, Expr, add
from lambdaci.algebra.region import Region
from lambdaci.algebra.signs import logarithmic
from lambdaci.errors import Rejected, Undecided
from lambdaci.kernel.steps import Setting, Step
from lambdaci.measures.facts import Fact, independent
from lambdaci.search import graphical
from lambdaci.search.attempts import Attempt, Decisive, first_of, optional
from lambdaci.search.implication.tables import by_counting
from lambdaci.search.statements import Statement

MOST_CASES = 2000
MODULES = {"E0": "explosion", "E1": "explosion"} | {f"L{n}": "axioms" for n in range(1, 6)}
"""The kinds of claim whose module in `claims` is not named after them."""


class Contrary(Undecided):
    """In this case of the parameters the fact is false, or could not be shown."""

    def __init__(self, reason: str, setting: Setting) -> None:
        super().__init__(reason)
        self.setting = setting


@cache
def _family(kind: str) -> Any:
    name = f"lambdaci.search.families.{kind.replace('-', '_')}"
    return import_module(name) if find_spec(name) else None


def _plainest(on: Expr, region: Region) -> Expr:
    """Where P − N has exponentials in it, a factor of log P − log N can be solved for a parameter."""
    if isinstance(total := add(on), Add) and (difference := logarithmic(total, region.signs)):
        found = region.doubt(difference, "").on
        return found if isinstance(found, Expr) else on
    return on


def splitting(
    failure: Rejected, setting: Setting, used: Container[str], fuel: Iterator[int]
) -> tuple[str, tuple[Setting | None, ...]] | None:
    """The formula that a failure asks to split on, with its cases; None if it is `used`, or out of fuel."""
    if isinstance(failure, Undecided) and isinstance(failure.on, Expr):
        on = str(_plainest(failure.on, setting.scope.region))
        if (
            on not in used
            and next(fuel, None) is not None
            and (cases := optional(partial(setting.cases, on)))
        ):
            return on, cases
    return None


def _mirror(statement: Fact) -> Fact:
    a, b, c = statement.sets
    return statement._replace(sets=(b, a, c))


class Prover:
    """`decide` gives a step for a fact or for its negation, valid for all parameter values of the setting."""

    def __init__(self, setting: Setting, provers: dict[Setting, Prover] | None = None) -> None:
        self.setting = setting
        self.infer = setting.infer
        self._provers = {} if provers is None else provers
        self._decided: dict[Fact, Step | Rejected] = {}
        self._granted: dict[tuple[Fact, bool], Step | None] = {}

    def within(self, setting: Setting) -> Prover:
        if setting is not self.setting and setting not in self._provers:
            self._provers[setting] = Prover(setting, self._provers)
        return self._provers.get(setting, self)

    def decide(self, fact: Fact) -> Step:
        """Raises `Undecided`, if possible with something to split cases on."""
        fact = fact.positive()
        if fact not in self._decided:
            try:
                self._decided[fact] = first_of(self._attempts(fact))
            except Rejected as failure:
                self._decided[fact] = failure
        if isinstance(found := self._decided[fact], Rejected):
            raise found
        return found

    def knows(self, fact: Fact) -> bool:
        return isinstance(self._decided.get(fact.positive()), Step)

    def everywhere(self, fact: Fact, attempt: Callable[[Prover], Step] | None = None) -> Step:
        """Show this very fact, by cases on the parameters where needed; or raise `Contrary`."""
        fuel = iter(range(MOST_CASES))

        def visit(setting: Setting, path: tuple[str, ...]) -> Step:
            prover = self.within(setting)
            try:
                step = attempt(prover) if attempt else prover.decide(fact)
            except Rejected as failure:
                if (found := splitting(failure, setting, path, fuel)) is None:
                    raise Contrary(str(failure), setting) from None
                on, cases = found
                # The boundary is where a claim most often fails, so it goes first.
                steps = {i: visit(case, (*path, on)) for i in (1, 0, 2) if (case := cases[i])}
                return setting.join(fact, on, [steps.get(i) for i in range(3)])
            if step.fact != fact:
                raise Contrary("it fails in a case for which no parameter values were found", setting)
            return step

        return visit(self.setting, ())

    def granted(self, fact: Fact, cheap: bool = False) -> Step | None:
        """A step for a side condition, if it holds throughout. If `cheap`, (L4) must come from (E1)."""
        if (fact, cheap) not in self._granted:
            if cheap:
                found = (e1 := self.granted(Fact("E1"))) and self.infer("L4-holds", fact, e1)
            else:
                found = optional(partial(self.everywhere, fact))
            self._granted[fact, cheap] = found
        return self._granted[fact, cheap]

    def mirrored(self, step: Step) -> Step:
        """(L1), for a statement or its negation."""
        return self.infer("L1", _mirror(step.fact), step, contrapose=None if step.fact.holds else 0)

    def narrowed(self, step: Step, fact: Fact) -> Step:
        """The statement, from one with the same condition and larger sides, by (L1) and (L2)."""
        a, b, c = fact.sets
        for _ in range(3):
            if step.fact == fact:
                break
            left, right, _ = step.fact.sets
            keep = a if right & a else b
            if right != keep:
                step = self.infer("L2", independent(left, keep, c), step)
            if step.fact != fact:
                step = self.mirrored(step)
        return step

    def _attempts(self, fact: Fact) -> Iterator[Attempt]:
        if fact.kind == "independent" and self.knows(mirror := _mirror(fact)):
            yield partial(self.mirrored, self.decide(mirror))
        for kind in dict.fromkeys(part.kind for part in self.setting.measure.parts):
            if family := _family(kind):
                # A family's cases are far cheaper than the general route, so its doubts end the search.
                yield Decisive(partial(family.settle, self, fact))
        yield partial(graphical.settle, self, fact)
        kind = fact.kind
        # On few variables a derivation is short, and says more than a count.
        if kind in ("markov", "L4", "L5") and self.setting.variables.all.bit_count() > 5:
            yield partial(by_counting, self.setting, fact)
        if kind == "independent":
            yield Statement(self, fact).decide
        elif kind in ("null", "charged"):
            yield partial(self.infer, kind, fact)
            yield partial(self.infer, f"not-{kind}", fact.negation())
        else:
            module = import_module(f"lambdaci.search.claims.{MODULES.get(kind, kind)}")
            yield partial(module.decide, self, fact)
