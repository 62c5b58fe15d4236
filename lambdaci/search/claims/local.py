"""The local and the pairwise Markov property."""

from functools import partial

from lambdaci.kernel.checks.graphical import statements
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.search.attempts import optional
from lambdaci.search.graphical import conjunction, has_families
from lambdaci.search.prover import Prover


def decide(prover: Prover, fact: Fact) -> Step:
    suspect = 0
    # A family settles the global property at once, or names a node at which it fails.
    markov = Fact("markov", detail=fact.detail)
    if has_families(prover.setting.measure) and (step := optional(partial(prover.decide, markov))):
        if step.fact.holds:
            return prover.infer(fact.kind, fact, step)
        suspect = sum(sum(premise.fact.sets[:2]) for premise in step.premises[:1])
    asked = sorted(statements(fact), key=lambda s: -((s.sets[0] | s.sets[1]) & suspect).bit_count())
    found = conjunction(prover, asked)
    if isinstance(found, Step):
        return prover.infer(f"{fact.kind}-needs", fact.negation(), found, contrapose=0)
    return prover.infer(fact.kind, fact, *found)
