"""Premises about an unknown measure."""

from dataclasses import dataclass

from lambdaci.errors import located
from lambdaci.kernel.rules import CLASSES, Rule
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact, parse_claim
from lambdaci.measures.variables import Variables

PREMISE_KEYS = ("given", "class")


@dataclass(frozen=True)
class Premises:
    given: tuple[Fact, ...]
    class_: str
    rules: tuple[Rule, ...] = ()


def read_premises(problem: Entry, variables: Variables) -> Premises:
    with located("given"):
        given = tuple(parse_claim(item.text(), variables) for item in problem["given"].items())
    return Premises(given, problem.get("class", "explosive").choice("class", CLASSES[1:]))
