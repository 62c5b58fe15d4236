"""Deciding facts about a measure in one setting."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from lambdaci.algebra.expr import NEG, POS, Expr, log, split, summands
from lambdaci.algebra.region import Region
from lambdaci.errors import Rejected, Undecided
from lambdaci.kernel.checks.logic import graph_of, instances, markov_basis, unordered
from lambdaci.kernel.checks.validity import doubtful_sets
from lambdaci.kernel.steps import Setting, Step
from lambdaci.measures.facts import Fact, independent
from lambdaci.search import graphical
from lambdaci.search.attempts import Attempt, Decisive, first_of, optional
from lambdaci.search.implication.tables import by_counting
from lambdaci.search.statements import Statement

MOST_CASES = 2000
MOST_INSTANCES = 200_000
MOST_SEPARATIONS = 20_000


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
    terms = summands(on)
    if len(terms) == 2 and any(k.free for term in terms for _, k in split(term)[1]):
        for p, n in (terms, terms[::-1]):
            if region.shows(p, POS) and region.shows(n, NEG):
                found = region.doubt(log(p) - log(-n), "").on
                return found if isinstance(found, Expr) else on
    return on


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
            mirror = (
                self._decided.get(independent(fact.sets[1], fact.sets[0], fact.sets[2]))
                if fact.kind == "independent"
                else None
            )
            try:
                self._decided[fact] = (
                    self.mirrored(mirror) if isinstance(mirror, Step) else first_of(self._attempts(fact))
                )
            except Rejected as failure:
                self._decided[fact] = failure
        if isinstance(found := self._decided[fact], Rejected):
            raise found
        return found

    def everywhere(self, fact: Fact, attempt: Callable[[Prover], Step] | None = None) -> Step:
        """Show this very fact, by cases on the parameters where needed; or raise `Contrary`."""
        fuel = iter(range(MOST_CASES))

        def visit(setting: Setting, path: tuple[str, ...]) -> Step:
            prover = self.within(setting)
            try:
                step = attempt(prover) if attempt else prover.decide(fact)
            except Rejected as failure:
                doubt = failure.on if isinstance(failure, Undecided) else None
                on = str(_plainest(doubt, setting.scope.region)) if isinstance(doubt, Expr) else ""
                fresh = bool(on) and on not in path and next(fuel, None) is not None
                cases = optional(partial(setting.cases, on)) if fresh else None
                if not cases:
                    raise Contrary(str(failure), setting) from None
                # The boundary is where a claim most often fails, so it goes first.
                found = {i: visit(case, (*path, on)) for i in (1, 0, 2) if (case := cases[i])}
                return setting.join(fact, on, [found.get(i) for i in range(3)])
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
        a, b, c = step.fact.sets
        fact = Fact("independent", (b, a, c), step.fact.holds)
        return self.infer("L1", fact, step, contrapose=None if fact.holds else 0)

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
        elif kind in ("E0", "E1"):
            yield partial(self.infer, kind, fact)
            yield partial(self._not_explosive, fact)
            if kind == "E0":
                yield lambda: (e1 := self.granted(Fact("E1"))) and self.infer("E1-gives-E0", fact, e1)
            elif fact in self.setting.problem.assumed:
                yield partial(self.infer, "assume", fact)
        elif kind in ("L1", "L2", "L3"):
            yield partial(self.infer, f"{kind}-holds", fact)
        elif kind in ("L4", "L5"):
            yield partial(self.granted, fact, True) if kind == "L4" else lambda: None
            yield partial(self._axiom, fact)
        elif kind == "markov":
            yield partial(self._markov, fact)
        else:
            yield partial(import_module(f"lambdaci.search.claims.{kind}").decide, self, fact)

    def _not_explosive(self, fact: Fact) -> Step:
        show = self.setting.variables.show
        return first_of(
            partial(
                self.infer,
                f"not-{fact.kind}",
                fact.negation(),
                witness={"variable": show(d), "within": show(within)},
            )
            for d, within in doubtful_sets(self.setting.measure, fact.kind == "E1")
        )

    def _axiom(self, fact: Fact) -> Step:
        """(L4) or (L5), instance by instance."""
        l4 = self.granted(Fact("L4"), cheap=True) if fact.kind == "L5" else None
        cited, doubt = dict.fromkeys([l4] if l4 else []), None
        for count, statements in enumerate(instances(fact.kind, self.setting.variables.all, bool(l4))):
            if count > MOST_INSTANCES:
                raise Undecided(
                    f"({fact.kind}) has more than {MOST_INSTANCES:,} instances on these variables"
                )

            def settles(statement: Fact, holds: bool) -> Step | None:
                step = self.decide(unordered(statement))
                return step if step.fact.holds == holds else None

            # What is known already is tried first, to keep the proof short.
            wanted = sorted(
                zip(statements, (False, False, True), strict=True),
                key=lambda w: unordered(w[0]) not in self._decided,
            )
            try:
                cited[first_of(partial(settles, *pair) for pair in wanted)] = None
            except Undecided as failure:
                steps = [optional(partial(self.decide, statement)) for statement in statements]
                if found := [step for step in steps if step][:3] if all(steps) else None:
                    return self.infer(fact.kind, fact.negation(), *found, contrapose=2)
                if failure.on:
                    raise
                doubt = doubt or failure
        if doubt:
            raise doubt
        return self.infer(f"{fact.kind}-instances", fact, *cited)

    def _markov(self, fact: Fact) -> Step:
        l4 = self.granted(Fact("L4"), cheap=True)
        cited, doubt = [l4] if l4 else [], None
        for count, statement in enumerate(markov_basis(graph_of(fact), self.setting.variables, bool(l4))):
            if count > MOST_SEPARATIONS:
                raise Undecided(f"the graph has more than {MOST_SEPARATIONS:,} separations to check")
            try:
                cited.append(step := self.decide(statement))
            except Undecided as failure:
                doubt = doubt if doubt and doubt.on else failure
                continue
            if not step.fact.holds:
                return self.infer("separation", fact.negation(), step, contrapose=0)
        if doubt:
            raise doubt
        return self.infer("markov", fact, *cited)
