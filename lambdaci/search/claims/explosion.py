"""The explosiveness conditions (E0) and (E1)."""

from collections.abc import Iterator
from functools import partial

from lambdaci.kernel.checks.validity import doubtful_sets
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.search.attempts import Attempt, first_of
from lambdaci.search.prover import Prover


def decide(prover: Prover, fact: Fact) -> Step:
    infer, setting = prover.infer, prover.setting

    def refutations() -> Iterator[Attempt]:
        for d, within in doubtful_sets(setting.measure, fact.kind == "E1"):
            witness = {"variable": setting.variables.show(d), "within": setting.variables.show(within)}
            yield partial(infer, f"not-{fact.kind}", fact.negation(), witness=witness)

    def from_assumption() -> Step | None:
        if fact.kind == "E1":
            return infer("assume", fact)
        return (e1 := prover.granted(Fact("E1"))) and infer("E1-gives-E0", fact, e1)

    return first_of([partial(infer, fact.kind, fact), lambda: first_of(refutations()), from_assumption])
