"""Claims about a given measure that is a plain table, such as a printed counter-measure."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lambdaci.errors import Rejected
from lambdaci.kernel.checks.tables import evaluate, model_of
from lambdaci.kernel.steps import Setting, Step
from lambdaci.measures.facts import Fact

if TYPE_CHECKING:
    from lambdaci.search.prover import Prover


def by_counting(setting: Setting, claim: Fact) -> Step | None:
    """The step of the claim or of its negation; None if counting does not decide it."""
    try:
        true, _ = evaluate(model_of(setting), claim, setting.variables)
    except Rejected:
        return None
    return setting.infer("table", claim if true else claim.negation())


def settle(prover: Prover, fact: Fact) -> Step | None:
    return by_counting(prover.setting, fact)
