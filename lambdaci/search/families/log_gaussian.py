"""Identities for η, which rest on a cited result and not on a computation."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Equation, Fact
from lambdaci.search.attempts import first_of

if TYPE_CHECKING:
    from lambdaci.search.prover import Prover


def settle(prover: Prover, fact: Fact) -> Step | None:
    if not isinstance(fact.detail, Equation) or fact.detail.quantity != "eta":
        return None
    return first_of([partial(prover.infer, "eta", fact), partial(prover.infer, "eta-fails", fact.negation())])
