"""All that follows from premises, as maximal statements."""

from collections.abc import Iterator
from typing import NamedTuple

from lambdaci.errors import Undecided
from lambdaci.kernel.premises import Triple
from lambdaci.kernel.verdicts import establish
from lambdaci.measures.facts import independent
from lambdaci.measures.tables import Model
from lambdaci.measures.variables import subsets
from lambdaci.search.implication.elementary import elementary_statements
from lambdaci.search.implication.prover import MOST_WORK
from lambdaci.search.implication.refuter import parts_of
from lambdaci.search.implication.solver import ImplicationSolver
from lambdaci.search.implication.writer import Known

MOST_EXAMINED = 7
"""With more variables, only the axioms are applied, and what is left out is not refuted."""


class Consequences(NamedTuple):
    maximal: list[Known]
    open: list[Triple] | None
    """The statements that are neither derived nor refuted; None if they were not examined."""


def deciding_statements(whole: int, contraction: bool) -> Iterator[Triple]:
    """Statements that fix all the others: with (L4), the elementary ones."""
    if contraction:
        return elementary_statements(whole)
    return (
        (a, b, c)
        for c in subsets(whole)
        for a in subsets(whole & ~c)
        for b in subsets(whole & ~a & ~c)
        if 0 < a < b
    )


def sift(solver: ImplicationSolver) -> tuple[list[Triple], list[Model]]:
    """Decide every statement: those derived join the closure. Return the open ones, and the measures."""
    prover, setting = solver.prover, solver.setting
    left: list[Triple] = []
    models: list[Model] = []
    for sets in deciding_statements(prover.whole, prover.contraction):
        if prover.closure.run(sets) or not all(model.independent(*sets) for model in models):
            continue
        found = solver.decide(sets)
        if isinstance(found, Known):
            prover.closure.add(found)
        elif found:
            establish(setting, independent(*sets), "refuted", {"measure": parts_of(found, setting.variables)})
            models.append(found)
        else:
            left.append(sets)
    unbroken = (sets for sets in left if all(model.independent(*sets) for model in models))
    return [sets for sets in unbroken if not prover.closure.run(sets)], models


def consequences(solver: ImplicationSolver) -> Consequences:
    prover, left = solver.prover, None
    if prover.size <= MOST_EXAMINED:
        left, _ = sift(solver)
    closure = prover.closure
    if prover.lists_every_separation:
        closure.run(until=10 * MOST_WORK)
    if not closure.finished or not prover.lists_every_separation:
        raise Undecided("there are too many maximal statements to list; ask for single statements")
    return Consequences(list(prover.closure.reached), left)
