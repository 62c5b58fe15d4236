"""Steps that rest on the premises: citing one, and reasoning under a supposition."""

from collections.abc import Sequence

from lambdaci import limits
from lambdaci.errors import Rejected, require
from lambdaci.kernel.checks.logic import instances
from lambdaci.kernel.premises import DEFINING, Premises
from lambdaci.kernel.problem import Problem
from lambdaci.kernel.steps import Note, Setting
from lambdaci.kernel.verdicts import derive
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact, show_claim, show_fact


def premises_of(setting: Setting) -> Premises:
    if setting.problem.premises is None:
        raise Rejected("the problem has no premises")
    return setting.problem.premises


def given(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    require(fact in premises_of(setting).given, "this is not a premise")
    return ()


def of_class(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    require(fact in map(Fact, DEFINING[premises_of(setting).class_]), "the class does not say this")
    return ()


def supposing(setting: Setting, *facts: Fact) -> Setting:
    """The problem with more premises. It has none of the user's rules: their use would go unlisted."""
    require(setting.depth < limits.CASE_DEPTH, "the suppositions are nested too deeply")
    given = [show_claim(fact, setting.variables) for fact in (*premises_of(setting).given, *facts)]
    tables = {"variables": setting.problem.tables["variables"], "class": setting.class_, "given": given}
    return Setting(Problem(tables), setting.book, depth=setting.depth + 1)


def absurd(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    last = derive(supposing(setting, fact.negation()), witness.only("steps")["steps"], premises[0].negation())
    shown = show_fact(last.fact, setting.variables).replace("_||_", "⊥")
    return [[f"otherwise {shown} follows, in {len(witness['steps'].items())} steps"]]


def each_instance(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    require(fact in (Fact("L4"), Fact("L5")), "the rule shows (L4) or (L5)")
    proofs = iter(witness.only("proofs")["proofs"].items())
    elementary = fact.kind == "L5" and Fact("L4") in premises
    for first, second, conclusion in instances(fact.kind, setting.variables.all, elementary):
        derive(supposing(setting, first, second), next(proofs, Entry([])), conclusion)
    return ()
