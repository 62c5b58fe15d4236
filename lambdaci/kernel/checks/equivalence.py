"""`CLAIM iff CONDITION` and `CLAIM if CONDITION`, in one case of the parameters."""

from collections.abc import Sequence

from lambdaci.errors import Rejected, require
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Equivalence, Fact
from lambdaci.measures.predicates import read_predicate, truth


def equivalence_of(fact: Fact) -> Equivalence:
    if not isinstance(fact.detail, Equivalence):
        raise Rejected("the fact has no condition")
    return fact.detail


def compared(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    claim, condition, necessary = equivalence_of(fact)
    met = truth(read_predicate(condition), setting.scope)
    if met or necessary:
        needed = claim if met == fact.holds else claim.negation()
        require(needed in premises, "the premise does not give the claim the value that is needed")
    else:
        require(fact.holds, "a sufficient condition says nothing where it is not met")
    return [[f"here the condition is {'true' if met else 'false'}"]]
