"""Premises about an unknown measure."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from operator import or_

from lambdaci.errors import BadInput, located, quoted
from lambdaci.kernel.rules import CLASSES, LETTERS, Rule, read_rule, rulebook
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact, parse_claim
from lambdaci.measures.variables import Variables, members, subsets

PREMISE_KEYS = ("given", "class", "rule")
AXIOMS = ("L1", "L2", "L3", "L4", "L5")
DEFINING = {
    "any": ("nonnegative", "B"),
    "explosive": ("nonnegative", "B", "E1"),
    "graphoid": ("nonnegative", "B", "E1", "L5"),
    "classical": ("L4",),
}
"""What each class says of its members."""

Triple = tuple[int, int, int]


@dataclass(frozen=True)
class Premises:
    given: tuple[Fact, ...]
    class_: str
    rules: tuple[Rule, ...] = ()
    """The user's own rules, which the measure is assumed to obey."""


def check_kind(fact: Fact, class_: str) -> None:
    """Refuse a claim that means nothing without a given measure, or for a random vector."""
    about_measures = () if class_ == "classical" else ("nonnegative", "B", "E0", "E1", "charged")
    if fact.kind not in ("independent", "markov", *AXIOMS, *about_measures):
        known = ", ".join(("statements", "markov(…)", "L1 to L5", *about_measures))
        raise BadInput(f"with premises of class {class_}, the claims are: {known}")


def read_premises(problem: Entry, variables: Variables) -> Premises:
    class_ = problem.get("class", "explosive").choice("class", CLASSES[1:])
    given = []
    for item in problem["given"].items():
        text = item.text()
        with located(item.place):
            given.append(parse_claim(text, variables))
            check_kind(given[-1], class_)
    rules: dict[str, Rule] = {}
    for entry in problem.get("rule", []).items():
        rule = read_own_rule(entry)
        if rule.name in rules or rule.name in rulebook().rules:
            entry.fail(f"there is already a rule named {quoted(rule.name)}")
        rules[rule.name] = rule if "classes" in entry else replace(rule, classes=(class_,))
    return Premises(tuple(given), class_, tuple(rule for rule in rules.values() if class_ in rule.classes))


def is_plain(rule: Rule) -> bool:
    """Whether the rule leads from statements to a statement, with no side condition."""
    return not rule.check and all(p and p.kind == "independent" and p.holds for p in rule.patterns)


def read_own_rule(entry: Entry) -> Rule:
    rule = read_rule(entry, assumed=True)
    if rule.side:
        entry["side"].fail("a condition in words would not be checked; put it in `premises` or `single`")
    if not rule.name.strip():
        entry["name"].fail("results list a rule by its name, so it cannot be blank")
    if not is_plain(rule):
        entry.fail("the premises and the conclusion of a rule are statements, such as `A _||_ B,D | C`")
    slots = [subset for pattern in rule.patterns if pattern for subset in pattern.sets]
    for x, y in combinations(members(reduce(or_, slots)), 2):
        if all(slot >> x & 1 == slot >> y & 1 for slot in slots):
            entry.fail(
                f"{LETTERS.names[x]} and {LETTERS.names[y]} always stand together; use one letter for both"
            )
    return rule


def violations(rule: Rule, whole: int, holds: Callable[[int, int, int], bool]) -> Iterator[list[Triple]]:
    """The instances of a rule on statements whose premises hold, and whose conclusion, the last, fails."""
    patterns = [[tuple(members(s)) for s in pattern.sets] for pattern in rule.patterns if pattern]
    single, value = set(map(LETTERS.index, rule.single)), [0] * len(LETTERS.names)
    # Letters get their sets in the order of first use; a statement is tested once it has all of its own.
    letters = list(dict.fromkeys(x for pattern in patterns for slot in pattern for x in slot))
    needs = [max((letters.index(x) + 1 for slot in pattern for x in slot), default=0) for pattern in patterns]

    def extend(found: list[Triple], count: int, free: int) -> Iterator[list[Triple]]:
        while needs[len(found)] <= count:
            a, b, c = [sum([value[x] for x in slot]) for slot in patterns[len(found)]]
            found = [*found, (a, b, c)]
            last = len(found) == len(patterns)
            if (not a or not b or holds(a, b, c)) == last:
                return
            if last:
                yield found
                return
        letter = letters[count]
        for subset in [1 << v for v in members(free)] if letter in single else subsets(free):
            value[letter] = subset
            yield from extend(found, count + 1, free & ~subset)

    return extend([], 0, whole)
