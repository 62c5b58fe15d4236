"""Strategies for any measure: independent blocks, (L5) without enumeration, and Markov under (L5)."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from lambdaci.errors import Rejected
from lambdaci.kernel.checks.graphical import statements
from lambdaci.kernel.checks.logic import graph_of, instances, unordered
from lambdaci.kernel.steps import Setting, Step
from lambdaci.measures.facts import Fact, independent
from lambdaci.measures.measure import Measure
from lambdaci.measures.part import Explicit
from lambdaci.search.attempts import first_of, optional

if TYPE_CHECKING:
    from lambdaci.search.prover import Prover

E1, L4, L5 = Fact("E1"), Fact("L4"), Fact("L5")
MOST_ENUMERATED = 8


def settle(prover: Prover, fact: Fact) -> Step | None:
    if fact.kind == "independent" and has_families(prover.setting.measure):
        return _by_blocks(prover, fact)
    if fact == L5:
        return _intersection(prover, enumerate_=True)
    if fact.kind == "markov" and not graph_of(fact).directed and graph_of(fact).nodes.bit_count() > 4:
        return _by_nodes(prover, fact)
    return None


def quick_axiom(setting: Setting, name: str) -> bool:
    """Whether (L4) or (L5) holds without going through its instances on all the variables."""
    from lambdaci.search.prover import Prover

    prover = Prover(setting)
    if name == "L4":
        return bool(prover.granted(L4, cheap=True))
    return bool(optional(partial(prover.everywhere, L5, lambda case: first_of([partial(settle, case, L5)]))))


def has_families(measure: Measure) -> bool:
    return not all(isinstance(part, Explicit) for part in measure.parts)


def blocks(measure: Measure, within: int) -> list[int]:
    """The finest split of these variables that no part crosses. Those that no part has come last."""
    found: list[int] = []
    covered = 0
    for part in measure.parts:
        if own := part.on & within:
            joined = [block for block in found if block & own] if covered & own else []
            found = [block for block in found if not block & own] if joined else found
            found.append(own | sum(joined))
            covered |= own
    return found + [within & ~covered] * bool(within & ~covered)


def _apart(prover: Prover, first: int, second: int) -> Step:
    sets = (first, second, 0)
    restricted = prover.infer("support", Fact("restricted", sets), prover.infer("null", Fact("null", sets)))
    return prover.infer("unconditional", independent(*sets), restricted)


def _by_blocks(prover: Prover, fact: Fact) -> Step | None:
    """Lemma E.5, on two halves of the blocks."""
    (a, b, _), whole, measure = fact.sets, sum(fact.sets), prover.setting.measure
    found = blocks(measure, whole)
    if not a or not b or len(found) < 2 or measure.alone(whole) or not (e1 := prover.granted(E1)):
        return None
    first = sum(found[: len(found) // 2])
    sides = [first, whole & ~first]
    halves = [independent(*(subset & side for subset in fact.sets)) for side in sides]

    def denied(i: int) -> Step | None:
        if (step := prover.decide(halves[i])).fact.holds:
            return None
        apart = _apart(prover, sides[i], sides[1 - i])
        return prover.infer("concatenation-needs", fact.negation(), step, apart, e1, contrapose=0)

    def affirmed() -> Step:
        return prover.infer("concatenation", fact, *map(prover.decide, halves), _apart(prover, *sides), e1)

    return first_of([partial(denied, 0), partial(denied, 1), affirmed])


def _intersection(prover: Prover, enumerate_: bool) -> Step | None:
    """(L5) by Corollary E.2 and Proposition E.4; small blocks may be enumerated."""
    whole = prover.setting.variables.all

    def within(found: list[int]) -> Step:
        fact = Fact("graphoid", (sum(found),))
        for rule in ("family-graphoid", "forest-graphoid", "graphoid-positive"):
            if step := optional(partial(prover.infer, rule, fact)):
                return step
        if not (e1 := prover.granted(E1)):
            raise Rejected("(E1) is not shown")
        if len(found) > 1:
            halves = found[: len(found) // 2], found[len(found) // 2 :]
            apart = _apart(prover, *map(sum, halves))
            return prover.infer("graphoid-concatenation", fact, *map(within, halves), apart, e1)
        if found == [whole] or found[0].bit_count() > (MOST_ENUMERATED if enumerate_ else 2):
            raise Rejected("a block has no positive density")
        cited = dict.fromkeys(
            map(partial(settle_instance, prover), instances("L5", found[0], elementary=True))
        )
        return prover.infer("graphoid-instances", fact, prover.infer("L4-holds", L4, e1), *cited)

    return optional(lambda: prover.infer("graphoid", L5, within(blocks(prover.setting.measure, whole))))


def settle_instance(prover: Prover, instance: tuple[Fact, Fact, Fact]) -> Step:
    """A premise of an axiom fails, or its conclusion holds. What is known comes first, for a short proof."""

    def shown(fact: Fact) -> Step | None:
        return step if (step := prover.decide(fact)).fact == fact else None

    wanted = map(unordered, (instance[0].negation(), instance[1].negation(), instance[2]))
    return first_of(partial(shown, fact) for fact in sorted(wanted, key=lambda fact: not prover.knows(fact)))


def conjunction(prover: Prover, facts: list[Fact]) -> list[Step] | Step:
    """A step for each of the facts, or the one that denies the first that fails."""

    def denial(fact: Fact) -> Step | None:
        return None if (step := prover.decide(fact)).fact.holds else step

    return optional(lambda: first_of(partial(denial, fact) for fact in facts)) or list(
        map(prover.decide, facts)
    )


def _by_nodes(prover: Prover, fact: Fact) -> Step | None:
    """In a graphoid the local property gives the global one."""
    if not (l4 := prover.granted(L4, cheap=True)) or not (l5 := _intersection(prover, enumerate_=False)):
        return None
    found = conjunction(prover, list(statements(Fact("local", detail=fact.detail))))
    if isinstance(found, Step):
        return prover.infer("separation", fact.negation(), found, contrapose=0)
    return prover.infer("markov", fact, l4, l5, *found)
