"""The faces that a measure charges, and those that a graph allows (Corollary 8.12)."""

from collections.abc import Iterator
from math import prod

from lambdaci.errors import Undecided
from lambdaci.measures.graphs import Graph, components
from lambdaci.measures.measure import Measure
from lambdaci.measures.variables import members

MOST_STATES = 200_000


def possible_faces(measure: Measure) -> Iterator[int]:
    """Lazily, every face that is not shown to have no mass. Each costs at most two questions a variable."""
    whole = measure.variables.all
    pending = [(1 << v, whole & (1 << v) - 1) for v in members(whole)][::-1]
    while pending:
        face, zero = pending.pop()
        try:
            if all(piece.mass.zero for _, piece in measure.reaching([1 << v for v in members(face)], zero)):
                continue
        except Undecided:
            pass
        if rest := whole & ~face & ~zero:
            pending += [(face | rest & -rest, zero), (face, zero | rest & -rest)]
        else:
            yield face


def count_connected_sets(graph: Graph) -> int:
    """Nodes are decided one by one; what is left falls into components, which are counted apart and once."""
    near = graph.parents

    def apart(border: int, rest: int) -> list[tuple[int, int]]:
        return [(border & part, part) for part in components(rest, near) if border & part]

    # For (border, rest): the subsets of `rest` whose every node has a path within the subset to `border`.
    known: dict[tuple[int, int], int] = {}
    branches: dict[tuple[int, int], list[list[tuple[int, int]]]] = {}

    def count(states: list[tuple[int, int]]) -> int:
        pending = states.copy()
        while pending:
            border, rest = state = pending[-1]
            if state in known or border == rest:
                known.setdefault(pending.pop(), 1 << rest.bit_count())
            elif state in branches:
                known[state] = sum(prod(known[part] for part in parts) for parts in branches.pop(state))
            elif len(known) > MOST_STATES:
                raise Undecided("the graph is too tangled for its connected sets to be counted")
            else:
                v = next(members(border))
                branches[state] = [apart(side, rest & ~(1 << v)) for side in (border, border | near[v])]
                pending += [part for parts in branches[state] for part in parts]
        return prod(known[state] for state in states)

    total, left = 0, list(components(graph.nodes, near))
    while left:
        part = left.pop()
        v = next(members(part))
        total += count(apart(near[v], part & ~(1 << v)))
        left += components(part & ~(1 << v), near)
    return total
