"""Whether a measure satisfies one of (L1)–(L5)."""

from lambdaci.errors import Undecided
from lambdaci.kernel.checks.logic import instances
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.search.graphical import settle_instance
from lambdaci.search.prover import Prover

MOST_INSTANCES = 200_000


def decide(prover: Prover, fact: Fact) -> Step:
    if fact.kind not in ("L4", "L5"):
        return prover.infer(f"{fact.kind}-holds", fact)
    l4 = prover.granted(Fact("L4"), cheap=True)
    if l4 and fact.kind == "L4":
        return l4
    cited, doubt = dict.fromkeys([l4] if l4 else []), None
    for count, statements in enumerate(instances(fact.kind, prover.setting.variables.all, bool(l4))):
        if count > MOST_INSTANCES:
            raise Undecided(f"({fact.kind}) has more than {MOST_INSTANCES:,} instances on these variables")
        try:
            cited[settle_instance(prover, statements)] = None
        except Undecided as failure:
            if failure.on:
                raise
            try:
                return prover.infer(fact.kind, fact.negation(), *map(prover.decide, statements), contrapose=2)
            except Undecided:
                doubt = doubt or failure
    if doubt:
        raise doubt
    return prover.infer(f"{fact.kind}-instances", fact, *cited)
