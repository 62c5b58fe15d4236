"""Ordinary conditional independence on test sets. `docs/implications.md` proves each rule.

`view(A; B; C; P; Z)` says that A ⊥ B | C holds in the ordinary sense on every set
{|y_p| ≥ ε_p for all p in P, y_Z = 0} that has mass. P is not empty, so that mass is finite.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lambdaci.errors import Rejected, require
from lambdaci.kernel.checks.logic import weaker
from lambdaci.kernel.premises import is_plain
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact, independent
from lambdaci.measures.variables import members


class View(NamedTuple):
    a: int
    b: int
    c: int
    on: int = 0
    """With `off`, empty for a statement about Λ itself."""
    off: int = 0

    @property
    def mentioned(self) -> int:
        return self.a | self.b | self.c

    def fact(self) -> Fact:
        return Fact("view", tuple(self)) if self.on else independent(*self[:3])


def _either(fact: Fact) -> View:
    require(
        fact.holds and (fact.kind, len(fact.sets)) in (("view", 5), ("independent", 3)), "not a statement"
    )
    view = View(*fact.sets)
    require(not (view.a & view.b or (view.a | view.b) & view.c or view.on & view.off), "the sets overlap")
    require(view.fact() == fact, "a view needs a variable that is not zero")
    return view


def _together(*facts: Fact) -> list[View]:
    views = [_either(fact) for fact in facts]
    require(all(view.on and view[3:] == views[0][3:] for view in views), "the facts are not in one view")
    return views


def _zero(facts: Sequence[Fact], view: View) -> int:
    """The variables that the facts show to be zero throughout the view."""
    zero = view.off
    for fact in facts:
        require(fact == Fact("zero", (*fact.sets[:1], view.on, view.off)), "cite what is zero in this view")
        zero |= fact.sets[0]
    return zero


def narrowed(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    wide, (view,) = _either(premises[0]), _together(fact)
    require(weaker(view[:3], wide[:3]), "the statement does not follow by (L1)–(L3)")
    require(not (wide.on & ~view.on or wide.off & ~view.off), "the view is not a part of the first")
    added = view.on & ~wide.on | view.off & ~wide.off
    require(not added & ~wide.mentioned, "the statement must mention each variable that narrows the view")
    return ()


def weakened(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    view, strong = _together(fact, *premises)
    require(weaker(view[:3], strong[:3]), "the statement does not follow by (L1)–(L3)")
    return ()


def contracted(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    last, *first = (independent(*view[:3]) for view in _together(fact, *premises))
    setting.rule("L4").match([*first, Fact("L4")], last)
    return ()


def by_ordinary_rule(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    rule = setting.book.rules.get(witness.only("rule")["rule"].text())
    if rule is None or "classical" not in rule.classes or not is_plain(rule):
        raise Rejected("there is no such rule on statements for random vectors")
    last, *first = (independent(*view[:3]) for view in _together(fact, *premises))
    rule.match(first, last)
    return [[f"{rule.name}: {rule.source}"]]


def up_to_constants(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    view, *known = _together(fact, *(each for each in premises if each.kind != "zero"))
    zero = _zero([each for each in premises if each.kind == "zero"], view)
    a, b, c = (subset & ~zero for subset in view[:3])
    follows = any(weaker((a, b, c), [subset & ~zero for subset in other[:3]]) for other in known)
    require(follows or not a or not b, "the statement does not follow when the constants are left out")
    return ()


def by_cases(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    (view,), first = _together(fact), _either(premises[0])
    z = (first.on | first.off) ^ (view.on | view.off)
    require(z.bit_count() == 1 and not z & (view.on | view.off), "the cases are on one further variable")
    nonzero, zero = view._replace(on=view.on | z), view._replace(off=view.off | z)
    right = {
        (nonzero.fact(), zero.fact()): z & view.c,
        (nonzero.fact(), Fact("zero", (view.on, view.on, view.off | z))): True,
        (zero.fact(), Fact("zero", (z, view.on, view.off))): True,
    }
    require(right.get((premises[0], premises[1])), "cite both cases of a variable of C, or one that is all")
    return ()


def told_apart(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    view, known = _together(fact, premises[0])
    require(view[:2] == known[:2] and not known.c & ~view.c, "the conclusion may only condition on more")
    require(premises[1] == Fact("apart", (view.a, view.b, view.on, view.off)), "cite that A and B are apart")
    return ()


def from_every(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    a, b, c = fact.sets
    for v in members(c if fact.kind == "kernel" else a | b | c):
        name = setting.variables.names[v]
        require(View(a, b, c, 1 << v).fact() in premises, f"the view from {name} is not cited")
    return ()


def chained(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    """The norm of E(f(y_A) | y_S) grows with S, and A ⊥ B | C says that B adds nothing to C."""
    explosive = Fact("E1") in premises or setting.class_ == "classical"
    view, links = _either(fact), [_either(each) for each in premises if each != Fact("E1")]
    require(view.on or explosive, "outside a view, the rule needs (E1)")
    require(all(link.a == view.a and link[3:] == view[3:] for link in links), "the statements differ in A")
    smaller = [view.b | view.c, *(subset for link in links for subset in (link.b | link.c, link.c)), view.c]
    pairs = list(pairwise(smaller))[::2]
    require(not any(inner & ~outer for inner, outer in pairs), "the statements do not form a chain")
    return ()
