"""Hüsler–Reiss parts: conditional covariances, and the zeros of the precision matrix."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from lambdaci.algebra.sign_sets import NONZERO
from lambdaci.kernel.checks.logic import graph_of
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.measures.kinds.husler_reiss import HuslerReiss
from lambdaci.measures.variables import members
from lambdaci.search.families._shared import by_missing_edge, decisive

if TYPE_CHECKING:
    from lambdaci.search.prover import Prover


def settle(prover: Prover, fact: Fact) -> Step | None:
    setting, infer = prover.setting, prover.infer
    part = setting.measure.alone(sum(fact.sets) if fact.kind == "independent" else setting.variables.all)
    if not isinstance(part, HuslerReiss):
        return None
    if fact.kind == "independent":
        return decisive(
            partial(infer, "husler-reiss", fact), partial(infer, "husler-reiss-fails", fact.negation())
        )
    if fact.kind == "minimal":
        return decisive(partial(infer, "husler-reiss-graph", fact))
    if fact.kind != "markov" or graph_of(fact).directed:
        return None
    support, whole = part.support(setting.variables.all), setting.variables.all
    missing = sorted(set(support) - graph_of(fact).edges)
    if part.radii and missing:
        # A violation that rounding cannot explain says more than one that it can.
        found, rank = part.sensitivity(whole), {v: i for i, v in enumerate(members(whole & part.on))}
        places = {(u, v): (rank[u], rank[v]) for u, v in missing}
        missing.sort(
            key=lambda pair: (not found.certain(*places[pair]), -abs(found.correlation(*places[pair])))
        )
    pairs = (pair for pair in missing if setting.scope.region.shows(support[pair], NONZERO))
    return decisive(
        partial(infer, "husler-reiss-markov", fact), partial(by_missing_edge, prover, fact, pairs)
    )
