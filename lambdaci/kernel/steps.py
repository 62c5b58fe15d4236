"""Proof steps. Only a `Setting` makes one, and only after checking it."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lambdaci import limits
from lambdaci.errors import Rejected, quoted, require
from lambdaci.kernel.problem import Problem
from lambdaci.kernel.rules import Rule, Rulebook, rulebook
from lambdaci.measures.entries import Entry, Tables
from lambdaci.measures.facts import Fact

if TYPE_CHECKING:
    from lambdaci.algebra.expr import Expr
    from lambdaci.measures.measure import Measure
    from lambdaci.measures.scope import Scope

Note = Sequence[Sequence["str | Expr"]]
"""What a check saw, for the reader: lines of words and formulas."""
Check = Callable[["Setting", Fact, Sequence[Fact], Entry], Note]
"""Called with the conclusion, the premises and the witness; raises `Rejected` unless the step is right."""


@dataclass(frozen=True, eq=False)
class Step:
    """`fact` holds for every parameter value, or every measure, that `setting` allows."""

    setting: Setting
    rule: Rule
    fact: Fact
    premises: tuple[Step, ...]
    witness: Tables
    assumptions: frozenset[str]
    note: Note = ()
    contrapose: int | None = None
    branches: tuple[Step | None, ...] = ()


@cache
def _check(name: str) -> Check:
    module, _, function = name.rpartition(".")
    check: Check = getattr(import_module(f"lambdaci.kernel.checks.{module}"), function)
    return check


class Setting:
    """A problem, with its parameters perhaps narrowed to one case or one point."""

    def __init__(
        self, problem: Problem, book: Rulebook | None = None, scope: Scope | None = None, depth: int = 0
    ) -> None:
        self.problem = problem
        self.variables = problem.variables
        self.book = book or rulebook()
        self.depth = depth
        premises = problem.premises
        self.class_ = premises.class_ if premises else "measure"
        self.rules: Mapping[str, Rule] = self.book.rules
        if premises and premises.rules:
            self.rules = {**{rule.name: rule for rule in premises.rules}, **self.rules}
        self._scope = scope
        self._checked: dict[object, Note] = {}
        self._cases: dict[str, tuple[Setting | None, ...]] = {}
        self._points: dict[str, Setting] = {}

    @property
    def scope(self) -> Scope:
        require(not self.problem.premises, "the rule is about a given measure")
        return self._scope or self.problem.scope

    @cached_property
    def measure(self) -> Measure:
        from lambdaci.measures.measure import read_measure  # premises need no algebra

        problem = self.problem
        return read_measure(problem.entry["measure"], self.scope, problem.variables, problem.zero)

    def rule(self, name: str) -> Rule:
        rule = self.rules.get(name)
        if rule is None or self.class_ not in rule.classes:
            raise Rejected(f"there is no rule {quoted(name)} for this problem")
        return rule

    def infer(
        self,
        name: str,
        fact: Fact,
        *premises: Step,
        witness: Tables | None = None,
        contrapose: int | None = None,
    ) -> Step:
        """Apply a rule.

        With `contrapose=k` it is read backwards: the k-th premise given is the negation of the rule's
        conclusion, and `fact` is the negation of the rule's k-th premise.
        """
        rule, witness = self.rule(name), witness or {}
        facts, conclusion = [step.fact for step in premises], fact
        assumptions = frozenset({rule.name} if rule.assumed else {fact.kind} if name == "assume" else ())
        for step in premises:
            require(step.setting is self, "a premise was shown in another setting")
            assumptions |= step.assumptions
        if contrapose is not None:
            require(0 <= contrapose < len(facts), "there is no such premise to deny")
            facts[contrapose], conclusion = fact.negation(), facts[contrapose].negation()
        key = (name, conclusion, tuple(facts), json.dumps(witness, sort_keys=True) if witness else "")
        if (note := self._checked.get(key)) is None:
            rule.match(facts, conclusion)
            note = (
                _check(rule.check)(self, conclusion, facts, Entry(witness, "witness")) if rule.check else ()
            )
            self._checked[key] = note
        return Step(self, rule, fact, premises, witness, assumptions, note, contrapose)

    def cases(self, on: str) -> tuple[Setting | None, ...]:
        """The settings where the formula `on` is negative, zero and positive; None for an empty one."""
        require(self.depth < limits.CASE_DEPTH, "the cases are nested too deeply")
        if on not in self._cases:
            self._cases[on] = tuple(
                self._narrowed(scope) if scope else None for scope in self.scope.split(on)
            )
        return self._cases[on]

    def join(self, fact: Fact, on: str, branches: Sequence[Step | None]) -> Step:
        """What holds in each of the cases holds."""
        cases = self.cases(on)
        require(len(branches) == len(cases), "there must be three cases")
        assumptions: frozenset[str] = frozenset()
        for case, step in zip(cases, branches, strict=True):
            if case or step:
                if not step or step.setting is not case or step.fact != fact:
                    raise Rejected("a case is not proved")
                assumptions |= step.assumptions
        return Step(self, self.rule("cases"), fact, (), {"on": on}, assumptions, branches=tuple(branches))

    def at(self, values: Mapping[str, Any]) -> Setting:
        """The setting with each parameter and abstract function given a value that is in range."""
        key = json.dumps(values, sort_keys=True)
        if key not in self._points:
            scope = self.scope.at(Entry(values, "at"))
            self._points[key] = self if scope is self.scope else self._narrowed(scope)
        return self._points[key]

    def _narrowed(self, scope: Scope) -> Setting:
        return Setting(self.problem, self.book, scope, self.depth + 1)
