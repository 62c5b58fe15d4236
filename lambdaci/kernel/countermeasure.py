"""Refuting an implication."""

from lambdaci.errors import Rejected
from lambdaci.kernel.steps import Setting
from lambdaci.kernel.verdicts import Established
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact


def refute(setting: Setting, claim: Fact, proof: Entry) -> Established:
    raise Rejected("no rule refutes an implication")
