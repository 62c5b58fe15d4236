"""In a forest a statement holds by separation, or fails along an open path."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from lambdaci.kernel.checks.logic import graph_of
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.measures.kinds.forest import Forest
from lambdaci.measures.variables import members
from lambdaci.search.families import glued, log_gaussian
from lambdaci.search.families._shared import MOST_TRIES, by_missing_edge, decisive

if TYPE_CHECKING:
    from lambdaci.search.prover import Prover


def _ends(forest: Forest, fact: Fact) -> Iterator[tuple[int, int]]:
    """The ends of open paths, shortest first, in both directions."""
    a, b, c = (set(members(subset)) for subset in fact.sets)
    origin: dict[int, int] = {}
    for v, before in forest.spread(sorted(a), lambda edge, v: v not in c).items():
        origin[v] = origin.get(before, v)
        if v in b:
            yield from ((origin[v], v), (v, origin[v]))


def settle(prover: Prover, fact: Fact) -> Step | None:
    if step := glued.settle(prover, fact) or log_gaussian.settle(prover, fact):
        return step
    measure, names = prover.setting.measure, prover.setting.variables.names
    if fact.kind == "independent" and isinstance(forest := measure.alone(sum(fact.sets)), Forest):
        return decisive(
            *(
                partial(
                    prover.infer, "forest-path", fact.negation(), witness={"from": names[u], "to": names[v]}
                )
                for u, v in islice(_ends(forest, fact), MOST_TRIES)
            )
        )
    if fact.kind != "markov" or (graph := graph_of(fact)).directed:
        return None
    if isinstance(forest := measure.alone(graph.nodes), Forest):
        missing = sorted(forest.graph.induced(graph.nodes).edges - graph.edges)
        return decisive(partial(by_missing_edge, prover, fact, missing))
    return None
