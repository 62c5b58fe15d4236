"""The measure is Markov with respect to a graph, and to none with an edge less."""

from functools import partial

from lambdaci.kernel.checks.graphical import across, without
from lambdaci.kernel.checks.logic import graph_of
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.search.attempts import optional
from lambdaci.search.prover import Prover


def decide(prover: Prover, fact: Fact) -> Step:
    graph = graph_of(fact)
    cited = [prover.decide(Fact("markov", detail=graph))]
    if not cited[0].fact.holds:
        return prover.infer("minimal-is-markov", fact.negation(), cited[0], contrapose=0)
    for edge in sorted(graph.edges):
        ends = sorted(edge, key=lambda v: graph.parents[v].bit_count())
        step = optional(partial(prover.decide, across(graph, *ends)))
        if not step or step.fact.holds:
            step = prover.decide(without(graph, edge))
        if step.fact.holds:
            return prover.infer("minimal-needs", fact.negation(), step, contrapose=0)
        cited.append(step)
    return prover.infer("minimal", fact, *cited)
