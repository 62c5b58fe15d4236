"""Deriving statements from the premises: first by the plain axioms, then by stronger rules."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice

from lambdaci.kernel.checks.logic import graph_of, local_basis, markov_basis, weaker
from lambdaci.kernel.premises import Triple
from lambdaci.kernel.steps import Setting
from lambdaci.measures.facts import Fact
from lambdaci.measures.variables import members
from lambdaci.search.implication.chains import chains
from lambdaci.search.implication.dags import Dag, recognise
from lambdaci.search.implication.elementary import MOST_VARIABLES, Elementary, elementary_statements
from lambdaci.search.implication.patterns import by_four_sets, by_own_rules
from lambdaci.search.implication.saturation import Saturation
from lambdaci.search.implication.support import Support
from lambdaci.search.implication.views import Views
from lambdaci.search.implication.writer import Known, Writer, triple

SMALL = 9
"""Up to this many variables, closures are computed in full and every elementary statement is tried."""
MEDIUM = 30
"""Up to this many, the views from single variables are closed under the axioms."""
MOST_WORK = 300_000
"""Pairs of statements tried in one closure, beyond that."""
LITTLE_WORK = 20_000
"""For the views on many variables, which succeed at once or hardly ever."""
MOST_SEPARATIONS = 20_000
"""Separations of an undirected graph that are listed to combine with other premises."""
LEVELS = 3
"""The efforts that `beyond_axioms` knows: views from one variable; all rules there; views within views."""


class Prover:
    def __init__(self, setting: Setting) -> None:
        self.writer = writer = Writer(setting)
        self.whole = setting.variables.all
        self.size = self.whole.bit_count()
        given = dict.fromkeys(fact for fact in writer.premises.given if fact.holds)
        self.markov = [fact for fact in given if fact.kind == "markov"]
        self.stated = [
            writer.cited(fact, triple(fact))
            for fact in given
            if fact.kind == "independent" and fact.sets[0] and fact.sets[1]
        ]
        self.explosive, self.contraction, self.intersection = map(writer.has, ("E1", "L4", "L5"))
        self._forbids_more = self.intersection or bool(writer.premises.rules)
        self.classical = setting.class_ == "classical"
        self.lists_every_separation = True
        """Whether `statements` give all that the graphs among the premises do."""
        self._level = -1

    def separations(self, markov: Fact) -> Iterator[Known]:
        graph, variables = graph_of(markov), self.writer.setting.variables
        basis = list(local_basis(graph, graph.order(variables) if graph.directed else members(self.whole)))
        if self.size <= SMALL or (self.contraction and not graph.directed and self.size <= MEDIUM):
            rest = markov_basis(graph, variables, self.contraction)
            basis += islice(rest, MOST_SEPARATIONS)
            self.lists_every_separation &= not next(rest, None)
        elif not (self.contraction and (graph.directed or self.intersection)):
            self.lists_every_separation = False
        return (self.writer.cited(markov, (a, b, c)) for a, b, c in dict.fromkeys(f.sets for f in basis))

    @cached_property
    def statements(self) -> list[Known]:
        """The premises, with separations in place of each graph."""
        return [*self.stated, *(known for markov in self.markov for known in self.separations(markov))]

    @cached_property
    def dag(self) -> Dag | None:
        """A DAG in the premises that are listed one by one."""
        worthwhile = self.contraction and self.size > SMALL and 4 * len(self.stated) >= self.size
        return recognise(self.stated, self.whole) if worthwhile else None

    @cached_property
    def graph_only(self) -> bool:
        """Whether the axioms give the separations of one graph, and nothing else."""
        if self.writer.premises.rules or len(self.markov) > 1:
            return False
        if self.markov:
            return all(graph_of(self.markov[0]).separates(*known.sets) for known in self.stated)
        return bool(self.dag and self.dag.exact)

    @cached_property
    def closure(self) -> Saturation:
        closure = Saturation(self.writer, self.whole, self.contraction, self.intersection)
        for known in self.statements:
            closure.add(known)
        return closure

    @cached_property
    def _elementary(self) -> Elementary:
        known = {*self.statements, *self.closure.reached}
        return Elementary(self.writer, self.size, sorted(known, key=lambda k: k.sets), self.intersection)

    @cached_property
    def support(self) -> Support:
        """(L5) and a user's rules can forbid faces that no premise does."""
        if self._forbids_more and (self.size <= SMALL or not self.graph_only):
            self._saturate()
            statements = [*self.statements, *self.closure.reached]
        else:
            statements = self.statements
        return Support(self.writer, statements, self.markov, self.dag)

    @cached_property
    def views(self) -> Views:
        return Views(self.writer, self.support if self.explosive else None)

    def _renew_support(self) -> None:
        """Start the views afresh if (L5) or a user's rule has forbidden more faces since."""
        nulls = (Fact("null", known.sets) for known in self.closure.reached)
        if self.explosive and self._forbids_more and not all(map(self.support.denies, nulls)):
            self.__dict__.pop("views", None)
            del self.support

    def _saturate(self) -> None:
        self.closure.run(until=MOST_WORK)

    def directly(self, goal: Triple) -> Known | None:
        """From one premise."""
        a, b, _ = goal
        if not a or not b:
            return self.writer.trivial(goal)
        if found := [known for known in self.stated if weaker(goal, known.sets)]:
            return min(found, key=lambda known: (known.a | known.b).bit_count())
        graphs = (markov for markov in self.markov if graph_of(markov).separates(*goal))
        return next((self.writer.cited(markov, goal) for markov in graphs), None)

    def by_axioms(self, goal: Triple, thorough: bool = True) -> Known | None:
        if known := self.directly(goal) or (self.dag and self.dag.derive(self.writer, *goal)):
            return known
        if self.size > SMALL and self.graph_only:
            return None
        if self.size <= SMALL or (thorough and (self.size > MOST_VARIABLES or not self.contraction)):
            return self.closure.run(goal, until=MOST_WORK)
        # Whole sets are quicker while the closure is sparse. Give them a part of what the other way costs.
        known = self.closure.run(goal, until=500 + (1 << min(self.size, MOST_VARIABLES)) // 256)
        if known or self.closure.finished or not thorough:
            return known
        return self._elementary.derive(goal)

    def by_quick_views(self, goal: Triple) -> Known | None:
        """The views that need no closure."""
        if not self.explosive:
            if self.size <= SMALL or self.classical:
                return None
            return self.views.conclude(goal, partial(self.views.by_ordering, statements=self.statements))
        return self.views.conclude(goal, partial(self.views.by_constants, derive=self.by_axioms))

    def beyond_axioms(self, goal: Triple, level: int) -> Known | None:
        if self.size > SMALL:
            if level or self.graph_only or self.size > MEDIUM or self.classical:
                return None
            self.closure.run(until=LITTLE_WORK)
            self.views.close(self.closure.reached, 1, further=False, until=LITTLE_WORK // self.size)
            return self.views.conclude(goal, self.views.by_closure)
        while self._level < level:
            self._level += 1
            if known := self._by_level(goal):
                self._level -= 1
                return known
        return self.closure.run(goal) or self._by_views(goal)

    def _by_views(self, goal: Triple) -> Known | None:
        return None if self.classical else self.views.conclude(goal, self.views.by_closure)

    def _by_level(self, goal: Triple) -> Known | None:
        """Feed what the stronger rules give back to the axioms, until the goal or nothing new appears."""
        closure, level, classical, setting = self.closure, self._level, self.classical, self.writer.setting
        depth = 1 if level < 2 else self.size if self.size <= 6 else 3 if self.size == 7 else 2
        while True:
            self._saturate()
            self._renew_support()
            new = list(chains(self.writer, closure)) if level and (self.explosive or classical) else []
            if not classical and not new:
                self.views.close(closure.reached, depth, further=level > 0, until=MOST_WORK // 10)
            if known := closure.reached.find(*goal) or self._by_views(goal):
                return known
            if self.explosive and not new:
                open_ = (
                    sets for sets in elementary_statements(self.whole) if not closure.reached.find(*sets)
                )
                new += filter(None, map(self._by_views, open_))
            if not new and level == LEVELS - 1:
                new += by_four_sets(self.writer, closure, setting.class_, self.whole)
                if not new and not classical and self.views.apply_four_sets():
                    continue
                new = new or by_own_rules(self.writer, closure, self.whole)
            if not new or closure.work > MOST_WORK:
                return None
            for known in new:
                closure.add(known)
