"""The factorisation (17): computed face by face, or taken from the statement by Proposition 5.5."""

from functools import partial

from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact, independent
from lambdaci.search.attempts import first_of
from lambdaci.search.prover import Prover


def decide(prover: Prover, fact: Fact) -> Step:
    def from_statement() -> Step | None:
        if (e1 := prover.granted(Fact("E1"))) is None:
            return None
        step = prover.decide(independent(*fact.sets))
        if step.fact.holds:
            return prover.infer("modified-factorisation-needed", fact, step, e1)
        return prover.infer("modified-factorisation", fact.negation(), step, e1, contrapose=0)

    return first_of(
        [
            partial(prover.infer, "modified-densities", fact),
            partial(prover.infer, "modified-densities-differ", fact.negation()),
            from_statement,
        ]
    )
