"""Heaviest paths with rational weights. Logarithms order the paths, and integers settle every close call."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from math import inf, log

from lambdaci.maxlinear import sizes
from lambdaci.maxlinear.weights import ONE, decimal_of

CLOSE = 1e-6
"""Each logarithm is taken afresh from an exact value, so its error is far below this."""
_LONGEST, _ROOM = sizes.ENTRY_DIGITS * log(10), sizes.MOST_DIGITS * log(10)


class Paths:
    """A graph on 0, 1, …. Sweeps follow that order; one is enough if every arc points forward."""

    def __init__(self, arcs: Sequence[Mapping[int, Fraction | float]]) -> None:
        """A float stands for its decimal, which is worked out only if it is needed."""
        self._arcs = arcs
        self._exact: dict[float, Fraction] = {}
        self.heads = [list(row) for row in arcs]
        self.lengths = [
            [log(w) if isinstance(w, float) else log(w.numerator) - log(w.denominator) for w in row.values()]
            for row in arcs
        ]

    def weight(self, u: int, v: int) -> Fraction:
        if not isinstance(given := self._arcs[u][v], float):
            return given
        if given not in self._exact:
            self._exact[given] = decimal_of(given)
        return self._exact[given]

    def ratio(self, u: int, v: int) -> tuple[int, int]:
        """The same as two integers, which are quicker to get."""
        given = self._arcs[u][v]
        return (Decimal(repr(given)) if isinstance(given, float) else given).as_integer_ratio()

    def starting_at(self, source: int) -> dict[int, Fraction]:
        """The weight of the heaviest path to each node in reach. There must be no `heavy_cycle`."""
        return self._sweep([source], False)[0]

    def heavy_cycle(self) -> list[int]:
        """The nodes of a cycle of weight above 1, in order; none if there is no such cycle."""
        return self._sweep(range(len(self._arcs)), True)[1]

    def _sweep(self, sources: Iterable[int], wary: bool) -> tuple[dict[int, Fraction], list[int]]:
        size, far = len(self._arcs), -CLOSE
        best, pending = [-inf] * size, bytearray(size)
        # The best path so far: its last node but one, and its weight up to there.
        before, so_far = [-1] * size, [ONE] * size
        for u in sources:
            best[u], pending[u] = 0.0, 1
        found, find, weight = {}, pending.find, self.weight
        u, room = find(1), _ROOM
        while u >= 0:
            pending[u] = 0
            found[u] = value = ONE if before[u] < 0 else so_far[u] * weight(before[u], u)
            top, bottom = log(value.numerator), log(value.denominator)
            here, longer = top - bottom, top if top > bottom else bottom
            if longer > _LONGEST or (room := room - longer) < 0:
                raise sizes.too_long()
            for v, length in zip(self.heads[u], self.lengths[u], strict=True):
                if (gain := here + length - best[v]) > far and (
                    gain > CLOSE
                    or value * weight(u, v) > (so_far[v] * weight(before[v], v) if before[v] >= 0 else 1)
                ):
                    best[v], before[v], so_far[v], pending[v] = here + length, u, value, 1
            if (u := find(1, u + 1)) < 0:
                if wary and (cycle := _cycle(before)):
                    return found, cycle
                u, room = find(1), _ROOM
        return found, []


def _cycle(before: Sequence[int]) -> list[int]:
    """A cycle of last arcs, each of which was a strict gain, has weight above 1."""
    visit = [-1] * len(before)
    for start in range(len(before)):
        u = start
        while u >= 0 and visit[u] < 0:
            visit[u], u = start, before[u]
        if u >= 0 and visit[u] == start:
            cycle = [u]
            while before[cycle[-1]] != u:
                cycle.append(before[cycle[-1]])
            least = cycle.index(min(cycle))
            return cycle[least::-1] + cycle[:least:-1]
    return []
