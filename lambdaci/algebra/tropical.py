"""Sums over the paths of a DAG, (25) and (27). With max as the sum they are a row of the Kleene star."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from typing import Any, TypeVar

from lambdaci.errors import BadInput

W = TypeVar("W", bound=Any)


def parents_first(parents: Sequence[Iterable[int]], names: Sequence[object]) -> list[int]:
    try:
        return list(TopologicalSorter(dict(enumerate(parents))).static_order())
    except CycleError as error:
        raise BadInput(
            f"the graph has a cycle: {' -> '.join(str(names[v]) for v in error.args[1])}"
        ) from None


def path_sums(
    arcs: Sequence[Mapping[int, W]], rank: Sequence[int], start: int, one: W, total: Callable[[list[W]], W]
) -> dict[int, W]:
    """For each node in reach of `start`, the total over the paths to it of their products of weights.

    Every arc leads to a higher `rank`, and the result is in that order. Only those nodes are visited.
    """
    sums: dict[int, W] = {}
    arriving, queue = {start: [one]}, [(rank[start], start)]
    while queue:
        u = heappop(queue)[1]
        terms = arriving.pop(u)
        sums[u] = here = terms[0] if len(terms) == 1 else total(terms)
        for v, weight in arcs[u].items():
            if v not in arriving:
                arriving[v] = []
                heappush(queue, (rank[v], v))
            arriving[v].append(here * weight)
    return sums
