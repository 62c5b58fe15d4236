"""Questions about premises: what they imply, all that follows, equivalence, and the census."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lambdaci.api.problems import Problem, result_of
from lambdaci.api.results import Result, Verdict
from lambdaci.api.rulefiles import inline_rules
from lambdaci.errors import BadInput, Undecided, located
from lambdaci.kernel.rules import CLASSES
from lambdaci.kernel.steps import Setting
from lambdaci.kernel.verdicts import establish
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import NAMED_CLAIMS, independent, show_fact
from lambdaci.measures.variables import Variables, members
from lambdaci.search.export import dump

if TYPE_CHECKING:
    from lambdaci.search.implication.census import Mapper

_NOT_NAMES = re.compile(r"^\s*(never|not)\s+(?!\s|_\|\|_|[,⊥⫫⟂])|\w+\s*\(|_\|\|_")


def variables_in(claims: Iterable[str]) -> int | list[str]:
    """The variables that claims name, as `variables` of a problem; three if they name none."""
    texts = (_NOT_NAMES.sub(" ", claim) for claim in claims if not _is_named(claim))
    names = list(dict.fromkeys(name for text in texts for name in re.findall(r"\w+", text)))
    if not all(name.isascii() and name.isdigit() for name in names):
        return names
    names.sort(key=lambda name: (len(name), name))
    return len(names) or 3 if names == [str(k + 1) for k in range(len(names))] else names


def _is_named(claim: str) -> bool:
    *denial, last = claim.split()
    return denial in ([], ["never"]) and last in NAMED_CLAIMS


def _claims(given: str | Iterable[str]) -> list[str]:
    """One text may hold several claims, separated by `;` or line ends."""
    texts = [given] if isinstance(given, str) else given
    return [part.strip() for text in texts for part in re.split("[;\n]", text) if part.strip()]


def premises(
    given: str | Iterable[str],
    class_: str = "explosive",
    *,
    variables: int | Sequence[int | str] | None = None,
    rules: Iterable[str | PathLike[str]] = (),
    naming: Iterable[str] = (),
) -> Problem:
    """The problem of these premises. By default the variables are those that they, or `naming`, mention."""
    given = _claims(given)
    variables = variables_in([*given, *_claims(naming)]) if variables is None else variables
    tables: dict[str, Any] = {"variables": variables, "class": class_, "given": given}
    if paths := [fspath(path) for path in ([rules] if isinstance(rules, str | PathLike) else rules)]:
        tables["rules"] = paths
    return Problem(inline_rules(tables, Path()))


def implies(
    given: str | Iterable[str], claim: str, class_: str = "explosive", *, timeout: float | None = None
) -> Result:
    """Derive the claim from the premises, or refute it with a counter-measure.

    >>> implies(["a _||_ b | c", "a _||_ c"], "a _||_ b,c", "classical")
    <proved: a _||_ b,c>
    """
    return premises(given, class_, naming=[claim]).prove(claim, timeout)


def _setting(problem: Problem) -> Setting:
    if not problem.setting.problem.premises:
        with located(problem.name):
            raise BadInput("this describes a measure; premises are needed, under `given`")
    return problem.setting


def with_premises(problem: Problem, given: str | Iterable[str]) -> Problem:
    """Other premises on the same variables, in the same class and under the same rules."""
    kept = {key: value for key, value in _setting(problem).problem.tables.items() if key != "claims"}
    return Problem(kept | {"given": _claims(given)})


def _upright(sets: Sequence[int]) -> tuple[int, int, int]:
    """The smaller side first, or the one with the first variable."""
    a, b = sorted(sets[:2], key=lambda side: (side.bit_count(), side & -side))
    return a, b, sets[2]


def _shown(sets: Sequence[int], variables: Variables) -> str:
    return show_fact(independent(*_upright(sets)), variables)


@dataclass(frozen=True)
class Closure:
    results: tuple[Result, ...]
    """The maximal statements that follow, each with its proof. (L1)–(L3) give the rest from them."""
    open: tuple[str, ...] | None
    """What is neither derived nor refuted; None if there are too many variables to examine the rest."""

    @property
    def statements(self) -> list[str]:
        return [result.claim for result in self.results]

    @property
    def complete(self) -> bool:
        """Whether a counter-measure was checked for every statement that the list does not give."""
        return self.open == ()


def _closure(problem: Problem) -> Iterator[Closure | str]:
    from lambdaci.search.implication.consequences import consequences
    from lambdaci.search.implication.solver import ImplicationSolver

    setting, results = problem.setting, []
    solver, variables = ImplicationSolver(setting), setting.variables
    try:
        maximal, left = consequences(solver)
    except Undecided as error:
        yield str(error)
        return
    for known in sorted(maximal, key=lambda k: (k.c.bit_count(), [*members(k.c)], sorted(k.sets[:2]))):
        claim = independent(*(sets := _upright(known.sets)))
        solver.prover.writer.start()
        proof = {"steps": dump(solver.prover.writer.step(known, sets))}
        results.append(
            result_of(
                show_fact(claim, variables), "proved", proof, establish(setting, claim, "proved", proof)
            )
        )
    yield Closure(tuple(results), None if left is None else tuple(_shown(sets, variables) for sets in left))


def closure(problem: Problem, timeout: float | None = None) -> Closure:
    """What follows from the premises. Raises `Undecided` if that is too much to list, or takes too long."""
    from lambdaci.api.deadline import Stopped, within

    _setting(problem)
    try:
        (found,) = within(timeout, _closure, problem)
    except Stopped as stop:
        raise Undecided(f"{stop}; try a longer timeout") from None
    if isinstance(found, str):
        raise Undecided(found)
    return found


@dataclass(frozen=True)
class Equivalence:
    verdict: Verdict
    forward: tuple[Result, ...]
    """Premises of the second problem, asked of the first; they stop at one that is refuted."""
    backward: tuple[Result, ...]

    @property
    def separating(self) -> Result | None:
        """A premise of one that does not follow from the other, with its counter-measure."""
        return next((r for r in (*self.forward, *self.backward) if r.verdict == Verdict.REFUTED), None)

    def __bool__(self) -> bool:
        raise TypeError("there are three possible answers; compare `.verdict` with one of them")


def _ask(problem: Problem, other: Problem, timeout: float | None) -> tuple[Result, ...]:
    results = []
    for result in problem.prove_each(other.tables["given"], timeout):
        results.append(result)
        if result.verdict == Verdict.REFUTED:
            break
    return tuple(results)


def equivalent(first: Problem, second: Problem, timeout: float | None = None) -> Equivalence:
    """Whether each set of premises follows from the other. `timeout` is for each premise."""
    classes = _setting(first).class_, _setting(second).class_
    if classes[0] != classes[1]:
        raise BadInput(f"the premises are of different classes, {classes[0]} and {classes[1]}")
    if differing := set(first.variables) ^ set(second.variables):
        raise BadInput(f"the premises must declare the same variables, but only one has {min(differing)}")
    forward = _ask(first, second, timeout)
    refuted = bool(forward) and forward[-1].verdict == Verdict.REFUTED
    backward = () if refuted else _ask(second, first, timeout)
    verdicts = {result.verdict for result in (*forward, *backward)}
    verdict = next((v for v in (Verdict.REFUTED, Verdict.UNKNOWN) if v in verdicts), Verdict.PROVED)
    return Equivalence(verdict, forward, backward)


class Count(NamedTuple):
    labelled: int
    unlabelled: int
    """Up to relabelling the variables."""


@dataclass(frozen=True)
class Census:
    variables: int
    class_: str
    axioms: Count
    """Structures closed under the axioms of the class."""
    views: Count
    """Those also closed under the support rule and the views from single variables."""
    rules: Count
    """Those closed under every rule: an upper bound."""
    realised: Count
    """Those for which a measure was found: a lower bound."""
    open: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]
    """The smallest structures between the bounds, each with the statements that may follow from it."""


def census(variables: int, class_: str = "explosive", mapper: Mapper = map) -> Census:
    """Count independence structures. `mapper` may be the `map` of a process pool."""
    from lambdaci.search.implication.census import tally

    counts, left = tally(variables, Entry(class_).choice("class", CLASSES[1:]), mapper)
    names = Variables([str(v + 1) for v in range(variables)])
    shown = tuple(
        (tuple(_shown(s, names) for s in given), tuple(_shown(s, names) for s in goals))
        for given, goals in left
    )
    axioms, views, rules, realised = (Count(*count) for count in counts)
    return Census(variables, class_, axioms, views, rules, realised, shown)
