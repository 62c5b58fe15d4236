"""Try one step on premises that are granted without proof."""

import pytest

from lambdaci.api.implications import premises
from lambdaci.errors import Rejected
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import parse_fact


def unknown(variables, class_="explosive", given=()):
    return premises(given, class_, variables=variables)


def granted(setting, text, *assumptions):
    return Step(setting, None, parse_fact(text, setting.variables), (), {}, frozenset(assumptions))


def infer(problem, rule, text, witness=None):
    """`text` is a fact, or "premise & premise => fact"."""
    setting, (cited, _, fact) = problem.setting, text.rpartition("=>")
    steps = [granted(setting, part) for part in cited.split("&") if part.strip()]
    return setting.infer(rule, parse_fact(fact, setting.variables), *steps, witness=witness)


def check(rule, right, *misses):
    """Each case is a problem, the facts, and perhaps a witness. `right` lists those that are accepted."""
    for problem, *step in right:
        assert infer(problem, rule, *step).rule.name == rule
    for problem, *step in misses:
        with pytest.raises(Rejected):
            infer(problem, rule, *step)
