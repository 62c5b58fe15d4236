"""The global Markov property, from a basis of the graph's separations."""

from lambdaci.errors import Undecided
from lambdaci.kernel.checks.logic import graph_of, markov_basis
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.search.prover import Prover

MOST_SEPARATIONS = 20_000


def decide(prover: Prover, fact: Fact) -> Step:
    l4 = prover.granted(Fact("L4"), cheap=True)
    cited, doubt = [l4] if l4 else [], None
    for count, statement in enumerate(markov_basis(graph_of(fact), prover.setting.variables, bool(l4))):
        if count > MOST_SEPARATIONS:
            raise Undecided(f"the graph has more than {MOST_SEPARATIONS:,} separations to check")
        try:
            cited.append(step := prover.decide(statement))
        except Undecided as failure:
            doubt = doubt if doubt and doubt.on else failure
            continue
        if not step.fact.holds:
            return prover.infer("separation", fact.negation(), step, contrapose=0)
    if doubt:
        raise doubt
    return prover.infer("markov", fact, *cited)
