"""In a logistic, negative logistic or Dirichlet density no statement holds."""

from __future__ import annotations

from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from lambdaci.kernel.checks.logic import graph_of
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.measures.kinds._family import PowerOfSum
from lambdaci.measures.variables import members
from lambdaci.search.families._shared import by_missing_edge, decisive

if TYPE_CHECKING:
    from lambdaci.search.prover import Prover


def settle(prover: Prover, fact: Fact) -> Step | None:
    if fact.kind == "independent":
        return decisive(partial(prover.infer, "power-of-sum", fact.negation()))
    if fact.kind != "markov" or (graph := graph_of(fact)).directed:
        return None
    part = prover.setting.measure.alone(graph.nodes)
    if not isinstance(part, PowerOfSum) or not part.regular():
        return None
    pairs = (pair for pair in combinations(members(graph.nodes & part.on), 2) if pair not in graph.edges)
    return by_missing_edge(prover, fact, pairs)
