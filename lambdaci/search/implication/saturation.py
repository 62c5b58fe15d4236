"""Closure under the axioms, on whole sets.

Only statements that (L1)–(L3) do not give from another are kept. Contracting two of them as widely as
their sets allow, as Studený does for dominant triplets, then reaches everything.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from math import inf

from lambdaci.kernel.checks.logic import weaker
from lambdaci.kernel.premises import Triple
from lambdaci.measures.variables import members
from lambdaci.search.implication.writer import Known, Writer

Parts = tuple[int, int, int, int]
"""A, B, D and C of a conclusion A ⊥ B,D | C."""


def contracted(first: Triple, second: Triple) -> Parts:
    """The widest use of (L4), for statements that each mention the other's conditioning set."""
    (a, b, c), (i, j, k) = first, second
    given, near = c | a & k, b & (i | j | k)
    return a & i, near, j & ~near & ~given, given


def intersected(first: Triple, second: Triple) -> Parts:
    """The same for (L5)."""
    (a, b, c), (i, j, k) = first, second
    near = b & (i | j | k)
    return a & i, near, j & (a | c), (c | k) & ~(b | j)


class Statements:
    """A set of statements, each stored both ways round, with a bit for each in an index by variable."""

    def __init__(self, whole: int) -> None:
        self._variables = [(v, 1 << v) for v in members(whole)]
        self._whole = whole
        self._left, self._right, self._given, self._mentions = ([0] * whole.bit_length() for _ in range(4))
        self.stored: list[tuple[Triple, Known]] = []
        self._maximal = 0

    def __iter__(self) -> Iterator[Known]:
        """Those that no other gives by (L1)–(L3)."""
        return iter([self.stored[k][1] for k in members(self._maximal) if not k & 1])

    def _stronger(self, a: int, b: int, c: int) -> int:
        found = (1 << len(self.stored)) - 1 if not (a | b | c) & ~self._whole else 0
        for v, bit in self._variables:
            if not found:
                break
            if bit & c:
                found &= self._mentions[v]
            else:
                found &= self._left[v] if bit & a else self._right[v] if bit & b else ~self._given[v]
        return found

    def find(self, a: int, b: int, c: int) -> Known | None:
        """The earliest that gives this statement by (L1)–(L3)."""
        found = self._stronger(a, b, c)
        return self.stored[(found & -found).bit_length() - 1][1] if found else None

    def insert(self, known: Known) -> None:
        a, b, c = known.sets
        left, right, given, mentions = self._left, self._right, self._given, self._mentions
        one, other, size = 1 << len(self.stored), 2 << len(self.stored), len(self.stored)
        weak = self._maximal
        for v, bit in self._variables:
            if bit & a:
                weak &= ~right[v]
                left[v], right[v] = left[v] | one, right[v] | other
            elif bit & b:
                weak &= ~left[v]
                left[v], right[v] = left[v] | other, right[v] | one
            elif bit & c:
                weak &= given[v]
                given[v] |= one | other
            else:
                weak &= ~mentions[v]
                continue
            mentions[v] |= one | other
        for k in members(weak):
            self._maximal &= ~(3 << (k & ~1))
        self._maximal |= 3 << size
        self.stored += [((a, b, c), known), ((b, a, c), known)]

    def partners(self, known: Known) -> Iterator[tuple[Triple, tuple[Triple, Known]]]:
        """Each way to put another statement beside this one so that (L4) or (L5) could join them."""
        a, b, c = known.sets
        fitting, beside_a, beside_b = self._maximal & (1 << len(self.stored) - 2) - 1, 0, 0
        for v, bit in self._variables:
            if bit & a:
                beside_a |= self._left[v]
            elif bit & b:
                beside_b |= self._left[v]
            else:
                fitting &= self._mentions[v] if bit & c else ~self._given[v]
        for sets, beside in (((a, b, c), beside_a), ((b, a, c), beside_b)):
            for k in members(fitting & beside):
                yield sets, self.stored[k]


class Saturation:
    """Works through the statements cheapest proof first, and can stop and go on."""

    def __init__(self, writer: Writer, whole: int, contraction: bool = True, intersection: bool = False):
        self.reached = Statements(whole)
        self.work = 0
        """How many pairs have been tried."""
        self._writer = writer
        self._contraction, self._intersection = contraction, intersection
        self._waiting: list[tuple[int, int, int, Known]] = []
        self._seen: set[Triple] = set()
        self._order = count()

    @property
    def finished(self) -> bool:
        return not self._waiting

    def is_new(self, a: int, b: int, c: int) -> bool:
        """True at most once for each statement, and only if nothing reached gives it."""
        key = (a, b, c) if a < b else (b, a, c)
        if not a or not b or key in self._seen:
            return False
        self._seen.add(key)
        return not self.reached.find(a, b, c)

    def add(self, known: Known) -> None:
        size = (known.a | known.b).bit_count()
        heappush(self._waiting, (known.cost, -size, next(self._order), known))

    def run(self, goal: Triple | None = None, until: float = inf) -> Known | None:
        """Go on until the goal is reached, nothing is left, or `work` passes `until`."""
        if goal:
            waiting = (item[3] for item in sorted(self._waiting) if weaker(goal, item[3].sets))
            if known := self.reached.find(*goal) or next(waiting, None):
                return known
        while self._waiting and self.work <= until:
            known = heappop(self._waiting)[3]
            if not self.reached.find(*known.sets):
                self.reached.insert(known)
                new = list(self._consequences(known))
                for each in new:
                    self.add(each)
                if goal and (found := [each for each in new if weaker(goal, each.sets)]):
                    return min(found, key=lambda each: each.cost)
        return None

    def _consequences(self, known: Known) -> Iterator[Known]:
        if not self._contraction and not self._intersection:
            return
        for ours, (theirs, other) in self.reached.partners(known):
            self.work += 1
            if self._contraction:
                for (a, b, d, c), pair in (
                    (contracted(ours, theirs), (known, other)),
                    (contracted(theirs, ours), (other, known)),
                ):
                    if b and d and self.is_new(a, b | d, c):
                        yield self._writer.contraction(*pair, a, b, d, c)
            if self._intersection:
                a, b, d, c = intersected(ours, theirs)
                if b and d and self.is_new(a, b | d, c):
                    yield self._writer.intersection(known, other, a, b, d, c)
