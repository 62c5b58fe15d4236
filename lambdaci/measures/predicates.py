"""Conditions on the parameters: comparisons, `true` and `false`, joined by `and`, `or` and brackets."""

import re
from typing import NamedTuple

from lambdaci import limits
from lambdaci.algebra.syntax import parse
from lambdaci.errors import BadInput, Undecided, quoted
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import closing
from lambdaci.measures.scope import Scope


class Junction(NamedTuple):
    decisive: bool
    """The value of a term that settles it: True for `or`, False for `and`."""
    terms: tuple["Predicate", ...]


Predicate = Junction | str


def _outside_brackets(text: str, word: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for found in re.finditer(rf"[()]|\b{word}\b", text):
        depth += (found[0] == "(") - (found[0] == ")")
        if found[0] == word and not depth:
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def read_predicate(text: str, depth: int = 0) -> Predicate:
    if depth > limits.NESTING:
        raise BadInput(f"the condition is nested more than {limits.NESTING} deep")
    text = text.strip()
    for word in ("or", "and"):
        if len(parts := _outside_brackets(text, word)) > 1:
            return Junction(word == "or", tuple(read_predicate(part, depth + 1) for part in parts))
    if text.startswith("(") and closing(text, 0) == len(text) - 1:
        return read_predicate(text[1:-1], depth + 1)
    if text in ("true", "false"):
        return Junction(text == "false", ())
    if parse(text).op != "compare":
        raise BadInput(f"expected a comparison such as a + b < 1, found {quoted(text)}")
    return text


def truth(predicate: Predicate, scope: Scope) -> bool:
    """Its value throughout the scope, or `Undecided` with something to split on. Read from the left."""
    if isinstance(predicate, Junction):
        settled = any(truth(term, scope) == predicate.decisive for term in predicate.terms)
        return settled == predicate.decisive
    region, comparisons = scope.region, scope.comparisons(Entry(predicate, "the condition"))
    if any(not region.signs(e) & allowed for e, allowed in comparisons):
        return False
    for e, allowed in comparisons:
        if not region.shows(e, allowed):
            doubt = region.doubt(e, f"it is not known whether {predicate}")
            raise doubt if doubt.on or not e.free else Undecided(str(doubt), e)
    return True
