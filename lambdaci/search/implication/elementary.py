"""Closure under the axioms on elementary statements, all conditioning sets at once.

For each pair (i, j) one integer has bit K set when i ⊥ j | K, so an axiom is a shift and a mask. This
takes over when the maximal statements are too many; the proof is still written on whole sets.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import combinations, product

from lambdaci.kernel.premises import Triple
from lambdaci.measures.variables import members, subsets
from lambdaci.search.implication.saturation import Statements, contracted, intersected
from lambdaci.search.implication.writer import Known, Writer

MOST_VARIABLES = 22


def elementary_statements(whole: int) -> Iterator[Triple]:
    for i, j in combinations(members(whole), 2):
        yield from ((1 << i, 1 << j, c) for c in subsets(whole & ~(1 << i | 1 << j)))


def pieces(a: int, b: int, c: int) -> Iterator[Triple]:
    """Elementary statements that together give A ⊥ B | C by (L4), and that it gives by (L1)–(L3)."""
    for i in members(a):
        for j in members(b):
            yield 1 << i, 1 << j, c | a & (1 << i) - 1 | b & (1 << j) - 1


def _turned(known: Known, pivot: int) -> Triple:
    return known.sets if known.a & pivot else (known.b, known.a, known.c)


def _cube(fixed: int, free: int) -> int:
    """A bit for each set between `fixed` and `fixed | free`."""
    cube = 1
    for v in members(free):
        cube |= cube << (1 << v)
    return cube << fixed


class Elementary:
    def __init__(self, writer: Writer, size: int, known: Iterable[Known], intersection: bool) -> None:
        whole = (1 << size) - 1
        self._writer, self._size = writer, size
        self._without = [_cube(0, whole & ~(1 << k)) for k in range(size)] if intersection else None
        self._lifted = Statements(whole)
        self._pairs = list(combinations(range(size), 2))
        self._table = [[0] * size for _ in range(size)]
        for each in sorted(known, key=lambda each: each.cost):
            self._lifted.insert(each)
        for each in self._lifted:
            without = {v: _cube(each.c, (each.a | each.b) & ~(1 << v)) for v in members(each.a | each.b)}
            for i, j in product(members(each.a), members(each.b)):
                self._table[i][j] = self._table[j][i] = self._table[i][j] | without[i] & without[j]
        self._clock = self._idle = 0
        self._visited = dict.fromkeys(self._pairs, 0)
        self._history: dict[tuple[int, int], tuple[list[int], list[int]]] = {}
        """For each pair, the times at which its integer grew, and the integers."""
        for i, j in self._pairs:
            self._history[i, j] = self._history[j, i] = [0], [self._table[i][j]]

    def derive(self, goal: Triple) -> Known | None:
        wanted = [(i.bit_length() - 1, j.bit_length() - 1, c) for i, j, c in pieces(*goal)]
        while wanted := [(i, j, c) for i, j, c in wanted if not self._table[i][j] >> c & 1]:
            if self._idle >= len(self._pairs):
                return None
            for _ in range(self._size):
                self._visit(*self._pairs[self._clock % len(self._pairs)])
        return self._whole(*goal)

    def _absorb(self, ours: int, i: int, j: int, k: int, one: int, other: int) -> int:
        """Take in i ⊥ k | L, which moves k out of K, and i ⊥ k | j,L, which moves it in; and so for j.

        A shift leaves stray bits, but only at sets that the other operand cannot have.
        """
        down, up = one | other, one >> (1 << j) | other >> (1 << i)
        if self._without:
            down |= up & self._without[k]
        return ours | ours >> (1 << k) & down | (ours & up) << (1 << k)

    def _visit(self, i: int, j: int) -> None:
        self._clock += 1
        self._idle += 1
        one, other, history, since = self._table[i], self._table[j], self._history, self._visited[i, j]
        self._visited[i, j] = self._clock
        ours = before = one[j]
        settled = history[i, j][0][-1] < since
        for k in range(self._size if ours else 0):
            if k in (i, j) or not (one[k] or other[k]):
                continue
            if not settled or max(history[i, k][0][-1], history[j, k][0][-1]) > since:
                grown = self._absorb(ours, i, j, k, one[k], other[k])
                if grown != ours:
                    ours, settled = grown, False
        if ours is not before:
            one[j] = other[i] = ours
            history[i, j][0].append(self._clock)
            history[i, j][1].append(ours)
            self._idle = 0

    def _before(self, time: int, i: int, j: int) -> int:
        times, tables = self._history[i, j]
        return tables[bisect_left(times, time) - 1]

    def _whole(self, a: int, b: int, c: int) -> Known:
        """A statement on whole sets that gives this one, all of whose pieces are in the table."""
        if known := self._lifted.find(a, b, c):
            return known
        a, b = sorted((a, b), key=int.bit_count)
        if b.bit_count() == 1:
            return self._explain(a.bit_length() - 1, b.bit_length() - 1, c)
        last = 1 << b.bit_length() - 1
        first, second = self._whole(a, b ^ last, c), self._whole(a, last, c | b ^ last)
        return self._lifted.find(a, b, c) or self._join(first, second, a)

    def _explain(self, i: int, j: int, given: int) -> Known:
        """Replay the visit that found i ⊥ j | K, and walk back to a set that the pair had before it."""
        i, j = sorted((i, j))
        times, tables = self._history[i, j]
        time = times[bisect_left(tables, True, key=lambda table: bool(table >> given & 1))]
        stages, ours = [], self._before(time, i, j)
        for k in range(self._size):
            if k not in (i, j):
                stages.append((k, ours))
                ours = self._absorb(ours, i, j, k, self._before(time, i, k), self._before(time, j, k))
        moves = []
        for k, ours in reversed(stages):
            if not ours >> given & 1 and not self._lifted.find(1 << i, 1 << j, given):
                moves.append(k)
                given ^= 1 << k
        known = self._whole(1 << i, 1 << j, given)
        for k in reversed(moves):
            given ^= 1 << k
            known = self._lifted.find(1 << i, 1 << j, given) or self._move(known, time, i, j, k, given)
        return known

    def _move(self, known: Known, time: int, i: int, j: int, k: int, given: int) -> Known:
        rest, inward = given & ~(1 << k), given >> k & 1
        ways = [(v, rest | 1 << i + j - v) for v in (i, j)]
        ways = ways if inward else [(i, rest), (j, rest), *ways]
        v, c = next((v, c) for v, c in ways if self._before(time, v, k) >> c & 1)
        other = self._whole(1 << v, 1 << k, c)
        if found := self._lifted.find(1 << i, 1 << j, given):
            return found
        if inward:
            return self._join(known, other, 1 << v)
        return self._join(other, known, 1 << v, crossed=c != rest)

    def _join(self, first: Known, second: Known, pivot: int, crossed: bool = False) -> Known:
        sets = _turned(first, pivot), _turned(second, pivot)
        if crossed:
            known = self._writer.intersection(first, second, *intersected(*sets))
        else:
            known = self._writer.contraction(first, second, *contracted(*sets))
        self._lifted.insert(known)
        return known
