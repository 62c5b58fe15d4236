"""Applying rules that are plain patterns on statements: the book's on four sets, and a user's."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations, permutations

from lambdaci.kernel.checks.views import View
from lambdaci.kernel.premises import Triple, is_plain, violations
from lambdaci.kernel.rules import LETTERS, Rule
from lambdaci.kernel.steps import Step
from lambdaci.measures.variables import members, subsets
from lambdaci.search.implication.elementary import elementary_statements, pieces
from lambdaci.search.implication.saturation import Saturation
from lambdaci.search.implication.writer import Known, Writer

FOUR, CONDITION = LETTERS.parse("A,B,C,D"), LETTERS.parse("K")
ON_FOUR = list(elementary_statements(FOUR))

Use = tuple[Rule, list[Triple]]
"""A rule with the sets of its premises and, last, of its conclusion."""


def _images(values: Sequence[int]) -> list[int]:
    """For each set of the letters A to D, the union of their values."""
    images = [0]
    for value in values:
        images += [image | value for image in images]
    return images


def _bits(statements: Sequence[Triple]) -> int:
    found = {(min(a, b), max(a, b), c) for sets in statements for a, b, c in pieces(*sets)}
    return sum(1 << ON_FOUR.index(sets) for sets in found)


@cache
def _orders(rule: Rule) -> list[tuple[int, int, bool, Use]]:
    """Each way to put four variables for A to D: the bits needed, those gained, and whether K may be used."""
    patterns = [pattern.sets for pattern in rule.patterns if pattern]
    if any(sum(sets) & ~(FOUR | CONDITION) for sets in patterns):
        return []
    conditional, found = all(sets[2] & CONDITION for sets in patterns), []
    for image in map(_images, permutations((1, 2, 4, 8))):
        statements = [(image[a], image[b], image[c & FOUR]) for a, b, c in patterns]
        found.append((_bits(statements[:-1]), _bits(statements[-1:]), conditional, (rule, statements)))
    return found


def _uses(closure: Saturation, rules: Sequence[Rule], whole: int) -> Iterator[Use]:
    find, orders = cache(closure.reached.find), [order for rule in rules for order in _orders(rule)]
    for image in map(_images, combinations([1 << v for v in members(whole)], 4)):
        for k in subsets(whole & ~image[FOUR]):
            held = sum(
                1 << n for n, (a, b, c) in enumerate(ON_FOUR) if find(image[a], image[b], image[c] | k)
            )
            for needed, gained, conditional, (rule, statements) in orders if held.bit_count() > 2 else ():
                if not needed & ~held and gained & ~held and (conditional or not k):
                    yield rule, [(image[a], image[b], image[c] | k) for a, b, c in statements]


def by_four_sets(writer: Writer, closure: Saturation, class_: str, whole: int) -> list[Known]:
    """The book's rules for this class beyond the axioms, with single variables for A to D."""
    rules = [rule for rule in writer.setting.book.rules.values() if len(rule.premises) > 2 and is_plain(rule)]
    return _new(writer, closure, _uses(closure, [rule for rule in rules if class_ in rule.classes], whole))


def by_own_rules(writer: Writer, closure: Saturation, whole: int) -> list[Known]:
    holds = cache(lambda *sets: bool(closure.reached.find(*sets)))
    uses = ((rule, found) for rule in writer.premises.rules for found in violations(rule, whole, holds))
    return _new(writer, closure, uses)


def _new(writer: Writer, closure: Saturation, uses: Iterator[Use]) -> list[Known]:
    new = []
    for rule, (*premises, goal) in uses:
        if closure.is_new(*goal):
            parents = [closure.reached.find(*sets) or writer.trivial(sets) for sets in premises]
            new.append(Known(*goal, partial(_step, writer, rule, premises, goal), *parents, cost=5))
    return new


def _step(writer: Writer, rule: Rule, premises: list[Triple], goal: Triple, *steps: Step) -> Step:
    exact = [
        writer.weaken(step, *sets) if sets[0] and sets[1] else writer.step(writer.trivial(sets))
        for step, sets in zip(steps, premises, strict=True)
    ]
    view = View(*goal, *(exact[0].fact.sets[3:] if exact else ()))
    if view.on:
        return writer.infer("view-rule", view.fact(), *exact, witness={"rule": rule.name})
    return writer.infer(rule.name, view.fact(), *exact)
