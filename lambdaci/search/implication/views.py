"""Deriving a statement from its ordinary counterparts on test sets (Theorem 4.1)."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product

from lambdaci.kernel.checks.views import View
from lambdaci.kernel.premises import Triple
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.measures.variables import members, subset_of, subsets
from lambdaci.search.implication.chains import chains
from lambdaci.search.implication.dags import recognise
from lambdaci.search.implication.patterns import by_four_sets
from lambdaci.search.implication.saturation import Saturation, Statements
from lambdaci.search.implication.support import Support
from lambdaci.search.implication.writer import Known, Writer

Region = tuple[int, int]
"""The variables that are nonzero in a view, and those that are zero."""

MOST_CASES = 400


class Views:
    """In each view, statements are kept without the variables that are zero there.

    Without (E1) there is no `support`, and only the variables that define a view are known to be zero.
    """

    def __init__(self, writer: Writer, support: Support | None) -> None:
        self._writer, self._support = writer, support
        self._whole = writer.setting.variables.all
        self._closures: dict[Region, Saturation] = {}
        self._passed: set[tuple[Known, Region]] = set()
        self._chained: dict[Region, int] = {}
        """How many statements each view had when chains were last sought in it."""
        self._cases = 0

    def _live(self, region: Region) -> int:
        return self._support.possible(*region) if self._support else self._whole & ~region[1]

    def _zero(self, variables: int, region: Region) -> list[Step]:
        return [self._support.step(Fact("zero", (variables, *region)))] if variables and self._support else []

    def _restate(self, region: Region, sets: Triple, *steps: Step) -> Step:
        """The step for a statement that `steps`, if any, give once constants are left out."""
        differing, dead = min(sets[:2], key=lambda side: side & self._live(region)), ~self._live(region)
        for step in steps:
            a, b, c = step.fact.sets[:3]
            a, b = (a, b) if sets[0] & a & ~dead else (b, a)
            differing = sets[0] & ~a | sets[1] & ~b | sets[2] & ~(a | b | c) | c & ~sets[2]
            if not differing:
                return self._writer.weaken(step, *sets)
        fact = View(*sets, *region).fact()
        return self._writer.infer("view-constants", fact, *steps, *self._zero(differing & ~region[1], region))

    def _restated(self, region: Region, sets: Triple, *known: Known) -> Known:
        return Known(*sets, lambda *steps: self._restate(region, sets, *steps), *known)

    def _narrowed(self, known: Known, region: Region, sets: Triple | None = None) -> Known:
        view = View(*sets or known.sets, *region)
        return Known(*view[:3], lambda step: self._writer.infer("view", view.fact(), step), known)

    def _merged(self, region: Region, z: int, sets: Triple, *cases: Known | None) -> Known:
        """Join the cases y_z ≠ 0 and y_z = 0. A case is None if it has no mass."""
        (on, off), (nonzero, zero) = region, cases

        def build(*steps: Step) -> Step:
            empty = [] if nonzero and zero else self._zero(on, (on, off | z))
            return self._writer.infer("view-cases", View(*sets, *region).fact(), *steps, *empty)

        return Known(*sets, build, *filter(None, cases))

    def conclude(self, goal: Triple, in_view: Callable[[Region, Triple], Known | None]) -> Known | None:
        """The goal, from the view of each variable of C and the support rule; or of each of its variables."""
        writer, support, (a, b, c) = self._writer, self._support, goal
        if support and not support.denies(Fact("null", goal)):
            return None
        seen, self._cases = [], 0
        for v in members(c if support else a | b | c):
            if not (known := in_view((1 << v, 0), goal)):
                return None
            seen.append(known)

        def build(*steps: Step) -> Step:
            fact = Fact("independent", goal)
            if not support:
                return writer.infer("views", fact, *steps)
            rest = writer.infer("support", Fact("restricted", goal), support.step(Fact("null", goal)))
            if not c:
                return writer.infer("unconditional", fact, rest)
            return writer.infer(
                "kernel", fact, rest, writer.infer("views-of-C", Fact("kernel", goal), *steps)
            )

        return Known(a, b, c, build, *seen, cost=4)

    def by_constants(
        self, region: Region, goal: Triple, derive: Callable[[Triple], Known | None]
    ) -> Known | None:
        """Condition on what is zero in the view, or ignore it, and ask the axioms; else split on C."""
        (on, off), live = region, self._live(region)
        a, b, c = (subset & live for subset in goal)
        if not a or not b:
            return self._restated(region, goal)
        for sets in dict.fromkeys([(a, b, c | off), (a, b, goal[2]), (a, b, c | self._whole & ~live)]):
            if known := derive(sets):
                return self._restated(region, goal, self._narrowed(known, region, sets))
        self._cases += 1
        if self._cases > MOST_CASES or not c & ~on:
            return None
        # Split where that makes the most variables zero.
        z = 1 << min(members(c & ~on), key=lambda v: self._live((on, off | 1 << v)).bit_count())
        cases = []
        for case in ((on | z, off), (on, off | z)):
            cases.append(self.by_constants(case, goal, derive) if self._live(case) else None)
            if self._live(case) and not cases[-1]:
                return None
        return self._merged(region, z, goal, *cases)

    def by_ordering(self, region: Region, goal: Triple, statements: Sequence[Known]) -> Known | None:
        """Along the ordering of a DAG among the statements that hold in the view from one variable."""
        seen = [self._narrowed(known, region) for known in statements if sum(known.sets) & region[0]]
        known = recognise(seen, self._whole).derive(self._writer, *goal)
        return known and self._restated(region, goal, known)

    def by_closure(self, region: Region, goal: Triple) -> Known | None:
        """What `close` has reached."""
        a, b, c = (subset & self._live(region) for subset in goal)
        if not a or not b:
            return self._restated(region, goal)
        known = self._closures[region].reached.find(a, b, c) if region in self._closures else None
        return known and self._restated(region, goal, known)

    def _regions(self, depth: int) -> Iterator[Region]:
        for size in range(1, depth + 1):
            for fixed in map(subset_of, combinations(members(self._whole), size)):
                yield from (
                    (on, fixed & ~on) for on in subsets(fixed) if on and self._live((on, fixed & ~on))
                )

    def close(self, known: Statements, depth: int, further: bool, until: int) -> None:
        """Saturate the views that fix up to `depth` variables; `further` adds the rules beyond the axioms.

        `until` bounds the work in each view.
        """
        regions = list(self._regions(depth))
        for region in regions:
            self._closures.setdefault(region, Saturation(self._writer, self._whole))
        before, size = -1, 0
        while before < size:
            for region in regions:
                self._inherit(region, known)
                self._closures[region].run(until=until)
            for region in reversed(regions) if further else ():
                self._extend(region)
                self._closures[region].run(until=until)
            before, size = size, sum(len(self._closures[region].reached.stored) for region in regions)

    def apply_four_sets(self) -> bool:
        """Use rules for random vectors in the views from single variables. True if they give anything."""
        found = False
        for region in self._regions(1):
            for known in by_four_sets(self._writer, self._closures[region], "classical", self._live(region)):
                self._closures[region].add(known)
                found = True
        return found

    def _inherit(self, region: Region, about_all: Statements) -> None:
        (on, off), closure, live = region, self._closures[region], self._live(region)
        for z in (1 << v for v in members(on | off)):
            wider = on & ~z, off & ~z
            if not wider[0] and wider[1]:
                continue
            for known in self._closures[wider].reached if wider[0] else about_all:
                if (known, region) in self._passed:
                    continue
                self._passed.add((known, region))
                a, b, c = sets = known.a & live, known.b & live, known.c & live
                mentions = z & (known.a | known.b | known.c)
                if (mentions or self._is_all_of(wider, region)) and closure.is_new(a, b, c):
                    if not mentions:
                        known = self._restated(wider, (known.a, known.b, known.c | z), known)
                    narrowed = self._narrowed(known, region)
                    closure.add(narrowed if narrowed.sets == sets else self._restated(region, sets, narrowed))

    def _is_all_of(self, wider: Region, region: Region) -> bool:
        """Whether the view only adds that a variable is zero which always is."""
        return bool(wider[0]) and not region[1] & ~wider[1] & self._live(wider) and wider[0] == region[0]

    def _extend(self, region: Region) -> None:
        closure = self._closures[region]
        for v in members(self._live(region) & ~region[0]):
            self._merge(region, 1 << v)
        self._tell_apart(region)
        if self._chained.get(region, 0) < len(closure.reached.stored):
            self._chained[region] = len(closure.reached.stored)
            for known in chains(self._writer, closure):
                closure.add(known)

    def _merge(self, region: Region, z: int) -> None:
        """What holds, given y_z, both where it is zero and where it is not."""
        (on, off), closure, live = region, self._closures[region], self._live(region)
        cases = (on | z, off), (on, off | z)
        if cases[0] not in self._closures:
            return
        if not self._live(cases[1]):
            for known in self._closures[cases[0]].reached:
                if closure.is_new(*known.sets):
                    closure.add(self._merged(region, z, known.sets, known, None))
            return
        choices = []
        for case in cases:
            dead = live & ~self._live(case)
            # A constant may go on either side, and a statement with an empty side always holds.
            found = [known.sets for known in self._closures[case].reached] + [(0, live, 0)]
            choices.append([(a | dead, b | dead, c) for a, b, c in found])
        for (a, b, c), (i, j, k) in product(*choices):
            given = c | k | z
            if not given & ~((a | b | c) & (i | j | k)):
                for x, y in ((a & i & ~given, b & j & ~given), (a & j & ~given, b & i & ~given)):
                    if closure.is_new(*(sets := (x, y & ~x, given))):
                        closure.add(self._merged(region, z, sets, *(self.by_closure(r, sets) for r in cases)))

    def _tell_apart(self, region: Region) -> None:
        (on, off), closure, support = region, self._closures[region], self._support
        for known in closure.reached if support else ():
            for i in members(known.a):
                for j in members(known.b & ~self._live((on | 1 << i, off))):
                    for more in subsets(self._live(region) & ~known.c & ~(1 << i | 1 << j)):
                        if closure.is_new(1 << i, 1 << j, known.c | more):
                            closure.add(self._apart(known, View(1 << i, 1 << j, known.c | more, on, off)))

    def _apart(self, known: Known, view: View) -> Known:
        def build(step: Step) -> Step:
            apart = [self._support.step(Fact("apart", (*view[:2], *view[3:])))] if self._support else []
            step = self._writer.weaken(step, view.a, view.b, known.c)
            return self._writer.infer("view-apart", view.fact(), step, *apart)

        return Known(*view[:3], build, known, cost=3)
