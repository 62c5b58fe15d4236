"""What the DAG of a max-linear model shows, with no weight computed."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from lambdaci.errors import Rejected
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact

if TYPE_CHECKING:
    from lambdaci.search.prover import Prover

MOST_FOR_MORAL_GRAPH = 20_000


def settle(prover: Prover, fact: Fact) -> Step | None:
    def by(rule: str, shown: Fact = fact) -> Step | None:
        with suppress(Rejected):
            return prover.setting.infer(rule, shown)
        return None

    if fact.kind == "markov":
        return by("recursive-markov")
    if fact.kind != "independent":
        return None
    if not (step := by("recursive-star")):
        # With numbers, the rays themselves make a plainer refutation.
        symbolic = prover.setting.scope.symbols
        return by("recursive-faces") or (by("recursive-corner", fact.negation()) if symbolic else None)
    # Where the paper's theorem applies, the reader would rather see it cited.
    return (
        len(prover.setting.variables.names) <= MOST_FOR_MORAL_GRAPH and by("recursive-separation")
    ) or step
