"""`CLAIM iff CONDITION` in one case; the cases come from the condition first, and then from the claim."""

from lambdaci.kernel.checks.equivalence import equivalence_of
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.measures.predicates import read_predicate, truth
from lambdaci.search.prover import Prover


def decide(prover: Prover, fact: Fact) -> Step:
    claim, condition, necessary = equivalence_of(fact)
    met = truth(read_predicate(condition), prover.setting.scope)
    if not met and not necessary:
        return prover.infer("iff", fact)
    if claim.kind in ("nonnegative", "B"):
        step = prover.infer("nonnegative", Fact("nonnegative"))
        step = prover.infer("B", Fact("B"), step) if claim.kind == "B" else step
    else:
        step = prover.decide(claim)
    if (step.fact == claim) == met:
        return prover.infer("iff", fact, step)
    return prover.infer("not-iff", fact.negation(), step)
