"""From minimum ratios to a model (Buck and Klüppelberg, Sections 4 and 6). Entry (i, j) is from i to j."""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from math import inf, log

from lambdaci.maxlinear.heaviest import CLOSE
from lambdaci.measures.variables import members

Table = Sequence[Sequence[Fraction]]
ZERO = Fraction(0)


def greedy_order(ratios: Table) -> list[int]:
    """Add pairs by decreasing ratio, skipping any that would close a cycle."""
    nodes = range(len(ratios))
    after = [1 << i for i in nodes]
    before = after.copy()
    pairs = [(i, j) for i in nodes for j in nodes if i != j]
    for i, j in sorted(pairs, key=lambda pair: ratios[pair[0]][pair[1]], reverse=True):
        if not (after[j] >> i | after[i] >> j) & 1:
            earlier, later = before[i], after[j]
            for k in members(earlier):
                after[k] |= later
            for k in members(later):
                before[k] |= earlier
    return sorted(nodes, key=lambda i: before[i].bit_count())


def agreement(ratios: Table, order: Sequence[int]) -> float:
    """R_max: the share of the off-diagonal sum that agrees with the order."""
    pairs = [(order[a], order[b]) for a, b in _nearest_first(len(order))]
    forward = sum(float(ratios[i][j]) for i, j in pairs)
    return forward / (forward + sum(float(ratios[j][i]) for i, j in pairs))


def _nearest_first(size: int) -> Iterator[tuple[int, int]]:
    return ((a, a + gap) for gap in range(1, size) for a in range(size - gap))


def coefficients(
    ratios: Table,
    order: Sequence[int],
    dag: Collection[tuple[int, int]] | None,
    delta1: Fraction,
    delta2: Fraction,
) -> tuple[list[list[Fraction]], list[tuple[int, int]]]:
    """The idempotent matrix B after the threshold δ₁, and the edges that the threshold δ₂ keeps.

    Minimum ratios are never below their products along a path. So one sweep gives both the ratios in the
    order and, where only the edges of a `dag` count, the Kleene star of those.
    """
    size = len(order)
    star = [[Fraction(i == j) for j in range(size)] for i in range(size)]
    logs = [[-inf] * size for _ in order]
    into, out_of = [0] * size, [0] * size
    edges = []
    for a, b in _nearest_first(size):
        i, j = order[a], order[b]
        sums = [logs[a][c] + logs[c][b] for c in range(a + 1, b)]
        enough = max(sums, default=-inf) - CLOSE
        near = [order[c] for c, total in enumerate(sums, a + 1) if total > enough]
        around = max((star[i][k] * star[k][j] for k in near), default=ZERO)
        direct = dag is None or (i, j) in dag
        entry = ratios[i][j] if direct and (around or ratios[i][j] >= delta1) else around
        if entry:
            star[i][j], logs[a][b] = entry, log(entry.numerator) - log(entry.denominator)
            joined = out_of[a] & into[b]
            if kept := direct and (not joined or entry - around > delta2):
                edges.append((i, j))
            if kept or joined:
                out_of[a] |= 1 << b
                into[b] |= 1 << a
    place = {node: a for a, node in enumerate(order)}
    return star, sorted(edges, key=lambda edge: (place[edge[0]], place[edge[1]]))
