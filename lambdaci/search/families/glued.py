"""A glued measure is Markov with respect to its graph."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.search.attempts import optional

if TYPE_CHECKING:
    from lambdaci.search.prover import Prover

RULES = {"independent": "glued-separation", "markov": "glued-markov"}


def settle(prover: Prover, fact: Fact) -> Step | None:
    return optional(partial(prover.infer, RULES[fact.kind], fact)) if fact.kind in RULES else None
