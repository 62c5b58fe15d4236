"""The rule book, read from `rules/*.toml`, and the one matching step that applies every rule."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from importlib import import_module
from operator import or_
from pathlib import Path
from string import ascii_uppercase

from lambdaci.errors import Rejected, located
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact, parse_fact
from lambdaci.measures.variables import Variables, members

LETTERS = Variables(ascii_uppercase)
ANY = "*"
"""A pattern that every fact fits, and `not *` every negation; the rule's check must constrain it."""
CLASSES = ("measure", "any", "explosive", "graphoid", "classical")


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    source: str
    premises: tuple[str, ...]
    conclusion: str
    side: str = ""
    """The side condition in words; `check` names the function that computes it."""
    check: str = ""
    more: bool = False
    """Whether further premises follow the listed ones, for the check to examine."""
    single: str = ""
    """The letters that stand for exactly one variable."""
    classes: tuple[str, ...] = CLASSES[:-1]
    assumed: bool = False
    """A user's rule: results that use it list it as an assumption."""

    @cached_property
    def patterns(self) -> tuple[Fact | None, ...]:
        with located(f"rule {self.name}"):
            return tuple(_pattern(text) for text in (*self.premises, self.conclusion))

    @cached_property
    def _letters(self) -> dict[str, tuple[list[int], list[int]]]:
        """For each letter, the positions of the sets in the patterns that have it, and of the others."""
        sets = [subset for pattern in self.patterns if pattern for subset in pattern.sets]
        return {
            LETTERS.names[letter]: (
                [i for i, subset in enumerate(sets) if subset >> letter & 1],
                [i for i, subset in enumerate(sets) if not subset >> letter & 1],
            )
            for letter in members(reduce(or_, sets, 0))
        }

    def match(self, premises: Sequence[Fact], conclusion: Fact) -> None:
        """Require disjoint sets for the letters that turn the patterns into these facts."""
        count = len(self.premises)
        if len(premises) < count or (len(premises) > count and not self.more):
            raise Rejected(f"rule {self.name} takes {count} premises")
        sets: list[int] = []
        for pattern, fact in zip(self.patterns, (*premises[:count], conclusion), strict=True):
            if pattern is None:
                continue
            if (pattern.kind, pattern.holds, len(pattern.sets)) != (fact.kind, fact.holds, len(fact.sets)):
                raise Rejected(f"the facts do not have the form of rule {self.name}")
            sets += fact.sets
        # A letter is what lies in exactly the sets that name it, so the letters are disjoint.
        covered = [0] * len(sets)
        for letter, (inside, outside) in self._letters.items():
            found = -1
            for i in inside:
                found &= sets[i]
            for i in outside:
                found &= ~sets[i]
            for i in inside:
                covered[i] |= found
            if letter in self.single and found.bit_count() != 1:
                raise Rejected(f"the sets do not fit rule {self.name}")
        if covered != sets:
            raise Rejected(f"the sets do not fit rule {self.name}")


def _pattern(text: str) -> Fact | None:
    """Facts that carry a graph or a formula are written by their kind alone, as in `markov *`."""
    if text == ANY:
        return None
    if text.endswith(" " + ANY):
        *denial, kind, _ = text.split()
        return Fact(kind, holds=not denial)
    return parse_fact(text, LETTERS)


def read_rule(entry: Entry, assumed: bool = False) -> Rule:
    """A user's rule is purely logical: it can name no check."""
    computed = () if assumed else ("check", "more")
    entry.only("name", "source", "premises", "conclusion", "side", "single", "classes", *computed)
    classes = entry.get("classes", Rule.classes).items()
    rule = Rule(
        name=entry["name"].text(),
        source=entry.get("source", entry["name"].text()).text(),
        premises=tuple(premise.text() for premise in entry.get("premises", []).items()),
        conclusion=entry["conclusion"].text(),
        side=entry.get("side", "").text(),
        check=entry.get("check", "").text(),
        more=entry.get("more", False).flag(),
        single=entry.get("single", "").text(),
        classes=tuple(name.choice("class", CLASSES) for name in classes),
        assumed=assumed,
    )
    if not rule.check and any(ANY in text for text in (*rule.premises, rule.conclusion)):
        entry.fail(f"only a rule with a check may use {ANY}")
    detailed = assumed and any(pattern and pattern.detail is not None for pattern in rule.patterns)
    if detailed or not all(letter in rule._letters for letter in rule.single):
        entry.fail("a rule speaks of sets named by capital letters, and `single` lists some of those letters")
    return rule


@dataclass(frozen=True)
class Rulebook:
    rules: Mapping[str, Rule]
    wording: Mapping[str, Mapping[str, str]]
    """For each kind of fact, how it `reads` and how it reads when `denied`."""


def read_rulebook(folder: Path) -> Rulebook:
    rules: dict[str, Rule] = {}
    wording: dict[str, Mapping[str, str]] = {}
    for path in sorted(folder.glob("*.toml")):
        with located(path):
            tables = Entry(tomllib.loads(path.read_text(encoding="utf-8"))).only("facts", "rule")
            wording.update(tables.get("facts", {}).table())
            for entry in tables.get("rule", []).items():
                rule = read_rule(entry)
                if rule.name in rules:
                    entry.fail(f"there are two rules named {rule.name}")
                rules[rule.name] = rule
    return Rulebook(rules, wording)


def shipped(package: str) -> Path:
    """The installed copy of the folder `rules` or `proofs`."""
    return Path(import_module(f"lambdaci.{package}").__path__[0])


@cache
def rulebook() -> Rulebook:
    return read_rulebook(shipped("rules"))
