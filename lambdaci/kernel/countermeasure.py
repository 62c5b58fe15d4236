"""Refuting an implication: a measure of the class for which the premises hold and the claim fails."""

from lambdaci.errors import Rejected, require
from lambdaci.kernel.checks.tables import model_of
from lambdaci.kernel.premises import DEFINING, check_kind, violations
from lambdaci.kernel.problem import Problem
from lambdaci.kernel.steps import Setting
from lambdaci.kernel.verdicts import Established
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact, show_claim


def refute(setting: Setting, claim: Fact, proof: Entry) -> Established:
    """`proof` holds the parts of the measure. The problem around them is made here, from the premises."""
    problem, variables = setting.problem, setting.variables
    premises = problem.premises
    if premises is None:
        raise Rejected("a counter-measure answers premises")
    check_kind(claim, premises.class_)
    ordinary = premises.class_ == "classical"
    required = [*(Fact(kind) for kind in DEFINING[premises.class_] if kind in ("E1", "L5")), *premises.given]
    tables = {
        "title": f"A counter-{'example: a random vector, up to total mass' if ordinary else 'measure'}",
        "variables": problem.tables["variables"],
        "measure": proof.only("measure")["measure"].value,
        "claims": {
            "holds": [show_claim(fact, variables) for fact in required],
            "fails": [show_claim(claim, variables)],
        },
    }
    counter = Setting(Problem(tables), setting.book)
    facts = dict.fromkeys([Fact("ordinary" if ordinary else "valid"), *required])
    steps = [counter.infer("table", fact) for fact in (*facts, claim.negation())]
    for rule in premises.rules:
        broken = next(violations(rule, variables.all, model_of(counter).independent), None)
        require(broken is None, f"the counter-measure breaks the rule {rule.name}")
    return Established(tuple(steps), {}, tables)
