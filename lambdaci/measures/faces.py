"""The faces that a measure charges, and those that a graph allows (Corollary 8.12)."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import prod

from lambdaci.errors import Undecided
from lambdaci.measures.graphs import Graph, components
from lambdaci.measures.measure import Measure
from lambdaci.measures.variables import members, subset_of

MOST_STATES = 200_000


def possible_faces(measure: Measure) -> Iterator[int]:
    """Lazily, every face that is not shown to have no mass. Gaps are passed in strides that double."""
    whole = measure.variables.all
    # The next member is in `among`; there is none if that is empty.
    pending = [(0, 0, whole, 1)]
    while pending:
        face, zero, among, stride = pending.pop()
        meeting = [1 << v for v in members(face)] + [among] * bool(among)
        with suppress(Undecided):
            if all(piece.mass.zero for _, piece in measure.reaching(meeting, zero)):
                continue
        if among.bit_count() > 1:
            low = subset_of(islice(members(among), min(stride, among.bit_count() // 2)))
            pending += [(face, zero | low, among & ~low, 2 * stride), (face, zero, low, stride)]
        elif rest := whole & ~face & ~among & ~zero:
            pending += [(face | among, zero, rest, 1), (face | among, zero | rest, 0, 1)]
        else:
            yield face | among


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
