"""Counting independence structures: those closed under a class's rules, and those that a measure has.

A structure is an integer with a bit for each statement of a list. Each is examined on its own, one for each
class under relabelling, so the work is a map over plain tasks.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from lambdaci.errors import BadInput
from lambdaci.kernel.checks.logic import instances, weaker
from lambdaci.kernel.premises import DEFINING, Triple
from lambdaci.kernel.problem import Problem
from lambdaci.kernel.steps import Setting
from lambdaci.kernel.verdicts import establish
from lambdaci.measures.facts import independent, show_fact
from lambdaci.measures.variables import Variables, members, subset_of
from lambdaci.search.export import dump
from lambdaci.search.implication.columns import search
from lambdaci.search.implication.consequences import deciding_statements, sift
from lambdaci.search.implication.prover import LEVELS
from lambdaci.search.implication.solver import ImplicationSolver
from lambdaci.search.implication.spaces import FINITE, spaces

MOST_VARIABLES = {"any": 3, "explosive": 4, "graphoid": 4, "classical": 4}
"""With one more, the structures that the axioms allow are too many to list."""
AXIOMS, VIEWS, ALL_RULES, REALISED = range(4)


class Task(NamedTuple):
    size: int
    class_: str
    holding: tuple[Triple, ...]


class Finding(NamedTuple):
    stage: int
    """The last of AXIOMS, VIEWS, ALL_RULES and REALISED that the structure passes."""
    open: tuple[Triple, ...] = ()


Mapper = Callable[[Callable[[Task], Finding], Sequence[Task]], Iterable[Finding]]


class Structures:
    def __init__(self, size: int, class_: str) -> None:
        if not 1 <= size <= MOST_VARIABLES[class_]:
            raise BadInput(f"a census of class {class_} takes 1 to {MOST_VARIABLES[class_]} variables")
        self.size, self.class_ = size, class_
        whole = (1 << size) - 1
        self.statements = list(deciding_statements(whole, class_ != "any"))
        self._relabellings = [
            [
                self._below([subset_of(order[v] for v in members(s)) for s in sets], True)
                for sets in self.statements
            ]
            for order in permutations(range(size))
        ]
        if class_ == "any":
            self._clauses = [(1 << k, self._below(sets)) for k, sets in enumerate(self.statements)]
            return
        self._clauses = [
            (self._below(first.sets) | self._below(second.sets), self._below(conclusion.sets))
            for axiom in ("L4", "L5")[: 1 + ("L5" in DEFINING[class_])]
            for first, second, conclusion in instances(axiom, whole, elementary=True)
        ]

    def _below(self, strong: Sequence[int], same: bool = False) -> int:
        """The statements that (L1)–(L3) give from one; or only that one."""
        found = (k for k, sets in enumerate(self.statements) if weaker(sets, strong))
        return subset_of(k for k in found if not same or weaker(strong, self.statements[k]))

    def _closed(self, structure: int) -> int:
        before = -1
        while before != structure:
            before = structure
            for premises, conclusions in self._clauses:
                if structure & premises == premises:
                    structure |= conclusions
        return structure

    def relabelled(self, structure: int) -> list[int]:
        held = list(members(structure))
        return [sum([moved[k] for k in held]) for moved in self._relabellings]

    def classes(self) -> dict[int, int]:
        """One structure from each class that is closed under the axioms, with the size of the class."""
        sizes, seen, pending = {0: 1}, {0}, [0]
        for structure in pending:
            for k in range(len(self.statements)):
                if (larger := self._closed(structure | 1 << k)) not in seen:
                    orbit = set(self.relabelled(larger))
                    seen |= orbit
                    sizes[larger] = len(orbit)
                    pending.append(larger)
        return sizes

    def listed(self, structure: int) -> tuple[Triple, ...]:
        return tuple(self.statements[k] for k in members(structure))


def _solver(task: Task, class_: str) -> ImplicationSolver:
    variables = Variables([str(v + 1) for v in range(task.size)])
    given = [show_fact(independent(*sets), variables) for sets in task.holding]
    return ImplicationSolver(Setting(Problem({"variables": task.size, "class": class_, "given": given})))


def examine(task: Task) -> Finding:
    """The kernel checks the derivation that rules a structure out, or each measure that keeps it in."""
    solver = _solver(task, task.class_)
    prover = solver.prover
    missing = [
        sets for sets in deciding_statements(prover.whole, prover.contraction) if sets not in task.holding
    ]
    for level, goal in product(range(LEVELS), missing):
        if known := prover.beyond_axioms(goal, level):
            steps = dump(prover.writer.step(known, goal))
            establish(solver.setting, independent(*goal), "proved", {"steps": steps})
            return Finding(VIEWS if level else AXIOMS)
    # Ladders add up, and random vectors pair up, to one whose statements are those that all share.
    _, models = sift(solver if task.class_ == "classical" else _solver(task, "explosive"))
    # (L4) may add to a structure of class any, so the measures are tested on what is missing from it.
    left = tuple(sets for sets in missing if all(model.independent(*sets) for model in models))
    if left and task.class_ == "any":
        return Finding(REALISED if _has_finite_table(task, missing) else ALL_RULES)
    return Finding(ALL_RULES if left else REALISED, left)


def _has_finite_table(task: Task, missing: Sequence[Triple]) -> bool:
    whole = (1 << task.size) - 1
    for space in (space for level in range(LEVELS) for space in spaces(FINITE, level)):
        for table in search(space, task.holding, missing[0], whole, 20_000):
            if all(table.independent(*sets) == (sets in task.holding) for sets in (*missing, *task.holding)):
                return True
    return False


class Tally(NamedTuple):
    counts: list[tuple[int, int]]
    """For each stage, how many structures pass it, and how many up to relabelling."""
    open: list[tuple[tuple[Triple, ...], tuple[Triple, ...]]]
    """The smallest structures that are neither ruled out nor realised, each with its open statements."""


def tally(size: int, class_: str, mapper: Mapper = map) -> Tally:
    structures = Structures(size, class_)
    sizes = structures.classes()
    tasks = [Task(size, class_, structures.listed(structure)) for structure in sizes]
    findings = dict(zip(sizes, mapper(examine, tasks), strict=True))
    passing = ([sizes[s] for s in sizes if findings[s].stage >= stage] for stage in range(REALISED + 1))
    undecided = {
        structure: subset_of(map(structures.statements.index, finding.open))
        for structure, finding in findings.items()
        if finding.stage == ALL_RULES
    }
    smallest = [(structures.listed(s), findings[s].open) for s in _smallest(structures, undecided)]
    return Tally(
        [(sum(each), len(each)) for each in passing], sorted(smallest, key=lambda pair: len(pair[0]))
    )


def _smallest(structures: Structures, undecided: dict[int, int]) -> Iterator[int]:
    """Leave out a structure that would fall with an open implication of a smaller one."""
    pairs = [
        pair
        for structure, left in undecided.items()
        for pair in zip(structures.relabelled(structure), structures.relabelled(left), strict=True)
    ]
    for structure in undecided:
        if not any(less != structure and not less & ~structure and left & ~structure for less, left in pairs):
            yield structure
