"""A measure as a whole: its faces, its densities and its graph."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from lambdaci.api.deadline import Stopped, within
from lambdaci.api.results import Verdict
from lambdaci.errors import BadInput, Undecided, located
from lambdaci.measures.variables import members, subset_of, subsets

if TYPE_CHECKING:
    from lambdaci.algebra.expr import Expr
    from lambdaci.api.problems import Problem
    from lambdaci.measures.fibres import Place
    from lambdaci.measures.measure import Measure

ALL_FACES_UP_TO = 6
MOST_FACES = 256
Face = tuple[str, ...]


@dataclass(frozen=True)
class Faces:
    states: dict[Face, str]
    """For which parameter values each face has mass: `always`, `sometimes`, `never` or `unknown`."""
    complete: bool
    """Whether the faces that are not listed have no mass."""

    @property
    def charged(self) -> list[Face]:
        """Those shown to have mass for some parameter value."""
        return [face for face, state in self.states.items() if state in ("always", "sometimes")]


def has_parameters(problem: Problem) -> bool:
    return bool(problem.tables.get("parameters") or problem.tables.get("functions"))


def states(problem: Problem, claims: Sequence[str], timeout: float | None) -> list[str]:
    """For which parameter values each claim is true."""
    words = {Verdict.PROVED: "always", Verdict.REFUTED: "never", Verdict.UNKNOWN: "unknown"}
    found = [words[result.verdict] for result in problem.prove_each(claims, timeout)]
    if has_parameters(problem):
        words |= {Verdict.PROVED: "never", Verdict.REFUTED: "sometimes"}
        again = [i for i, state in enumerate(found) if state == "never"]
        for i, result in zip(
            again, problem.prove_each([f"never {claims[i]}" for i in again], timeout), strict=True
        ):
            found[i] = words[result.verdict]
    return found


def _suspects(problem: Problem) -> Iterator[int | None]:
    """Faces that may have mass, and then None if they could be listed."""
    from lambdaci.measures.faces import possible_faces

    try:
        found = list(islice(possible_faces(problem.setting.measure), MOST_FACES + 1))
    except Undecided:
        yield from (part.on & problem.setting.variables.all for part in problem.setting.measure.parts)
    else:
        yield from (*found, None)


def candidate_faces(problem: Problem, timeout: float | None) -> tuple[list[Face], bool]:
    """The faces that may have mass, and whether there are no others."""
    variables = problem.setting.variables
    found: set[int | None] = set()
    if variables.all.bit_count() <= ALL_FACES_UP_TO:
        found = {*subsets(variables.all), None}
    else:
        with suppress(Stopped, Undecided), located(problem.name):
            found.update(within(timeout, _suspects, problem))
    listed = sorted(([*members(face)] for face in found if face), key=lambda face: (len(face), face))
    return [tuple(variables.names[i] for i in face) for face in listed[:MOST_FACES]], (
        None in found and len(found) <= MOST_FACES
    )


def face_claim(face: Face) -> str:
    return f"charged({','.join(face)})"


def faces(problem: Problem, timeout: float | None = None) -> Faces:
    problem.require_measure()
    listed, complete = candidate_faces(problem, timeout)
    found = states(problem, [face_claim(face) for face in listed], timeout)
    return Faces(dict(zip(listed, found, strict=True)), complete)


def minimal_graph(problem: Problem, timeout: float | None) -> Any:
    import networkx as nx

    from lambdaci.api.structure import structure

    found = structure(problem, timeout, ["graph"])
    if found.unknown or found.edges is None:
        raise Undecided("; ".join(found.unknown[:3]))
    graph = nx.Graph(assumptions=found.assumptions)
    graph.add_nodes_from(problem.variables)
    graph.add_edges_from(found.edges)
    return graph


def densities(measure: Measure, keep: int) -> dict[tuple[object, Place], Expr]:
    """The marginal on `keep`, as a density for each place. A place may have two names: see `representatives`.

    The first part of a key is None, except for the atoms of a ladder.
    """
    from lambdaci.algebra.expr import add

    sizes = measure.sizes(keep)
    terms: dict[tuple[object, Place], list[Expr]] = {}
    for piece in measure.marginal(keep):
        chart = piece.chart(0, sizes)
        terms.setdefault((piece.ladder, tuple(sorted(chart.coordinates.items()))), []).append(
            piece.density_in(chart)
        )
    return {key: add(*found) for key, found in terms.items()}


def face_density(problem: Problem, face: Sequence[str], signs: str) -> Any:
    from lambdaci.algebra.expr import MINUS_ONE, ONE, ZERO
    from lambdaci.api.symbolic import to_sympy
    from lambdaci.measures.pieces import Coordinate

    signs, variables, measure = signs or "+" * len(face), problem.setting.variables, problem.setting.measure
    if len(signs) != len(face) or set(signs) - set("+-") or not 0 < len(set(face)) == len(face):
        raise BadInput("name the variables of one face, and give one of + and - for each")
    indices = [variables.index(name) for name in face]
    sizes = measure.sizes(subset_of(indices))
    place = sorted(
        (i, Coordinate(ONE if s == "+" else MINUS_ONE, sizes[i])) for i, s in zip(indices, signs, strict=True)
    )
    return to_sympy(densities(measure, variables.all).get((None, tuple(place)), ZERO))
