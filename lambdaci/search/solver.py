"""The way into search."""

from typing import Protocol

from lambdaci.kernel.steps import Setting
from lambdaci.measures.entries import Tables
from lambdaci.measures.facts import Fact


class Solver(Protocol):
    def solve(self, claim: Fact) -> tuple[str, Tables]:
        """A verdict and a proof for `establish`; raises `Undecided` with the reason and what to try."""


def solver_for(setting: Setting) -> Solver:
    """Each solver is imported only when needed, to keep start-up short."""
    if setting.problem.premises:
        from lambdaci.search.implication.solver import ImplicationSolver

        return ImplicationSolver(setting)
    from lambdaci.search.measure_solver import MeasureSolver

    return MeasureSolver(setting)
