"""Whether the measure is a Lévy measure."""

from functools import partial

from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.search.attempts import first_of
from lambdaci.search.prover import Prover


def decide(prover: Prover, fact: Fact) -> Step:
    return first_of([partial(prover.infer, "levy", fact), partial(prover.infer, "not-levy", fact.negation())])
