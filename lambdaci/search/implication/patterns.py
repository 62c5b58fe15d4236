"""Applying rules that are plain patterns on statements: the book's on four sets, and a user's."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from lambdaci.kernel.checks.views import View
from lambdaci.kernel.premises import Triple, is_plain, violations
from lambdaci.kernel.rules import Rule
from lambdaci.kernel.steps import Setting, Step
from lambdaci.search.implication.saturation import Saturation
from lambdaci.search.implication.writer import Known, Writer


def on_four_sets(setting: Setting, class_: str) -> list[Rule]:
    """The book's rules beyond the axioms, to be tried with single variables for all but the condition K."""
    rules = (rule for rule in setting.book.rules.values() if len(rule.premises) > 2 and is_plain(rule))
    return [_on_variables(rule) for rule in rules if class_ in rule.classes]


@cache
def _on_variables(rule: Rule) -> Rule:
    return replace(rule, single="ABCD")


def applied(writer: Writer, closure: Saturation, rules: Iterable[Rule], whole: int) -> list[Known]:
    find, new = cache(closure.reached.find), []
    for rule in rules:
        for *premises, goal in violations(rule, whole, lambda *sets: bool(find(*sets))):
            if closure.is_new(*goal):
                parents = [find(*sets) or writer.trivial(sets) for sets in premises]
                new.append(Known(*goal, partial(_step, writer, rule, premises, goal), *parents, cost=5))
    return new


def _step(writer: Writer, rule: Rule, premises: list[Triple], goal: Triple, *steps: Step) -> Step:
    exact = [
        writer.weaken(step, *sets) if sets[0] and sets[1] else writer.step(writer.trivial(sets))
        for step, sets in zip(steps, premises, strict=True)
    ]
    view = View(*goal, *(exact[0].fact.sets[3:] if exact else ()))
    if view.on:
        return writer.infer("view-rule", view.fact(), *exact, witness={"rule": rule.name})
    return writer.infer(rule.name, view.fact(), *exact)
