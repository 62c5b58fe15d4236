"""What the strategies of the families share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TYPE_CHECKING

from lambdaci.errors import Undecided
from lambdaci.kernel.checks.graphical import given_the_rest
from lambdaci.kernel.checks.logic import graph_of
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.search.attempts import first_of

if TYPE_CHECKING:
    from lambdaci.search.prover import Prover

MOST_TRIES = 20


def decisive(*attempts: Callable[[], Step | None]) -> Step | None:
    """The first step. A doubt is passed on only if cases on the parameters would settle it."""
    try:
        return first_of(attempts)
    except Undecided as doubt:
        if doubt.on:
            raise
        return None


def by_missing_edge(prover: Prover, fact: Fact, pairs: Iterable[tuple[int, int]]) -> Step | None:
    """Refute an undirected Markov property by two nodes with no edge that are dependent given all others."""
    for u, v in islice(pairs, MOST_TRIES):
        step = prover.decide(given_the_rest(u, v, graph_of(fact).nodes))
        if not step.fact.holds:
            return prover.infer("separation", fact.negation(), step, contrapose=0)
    return None
