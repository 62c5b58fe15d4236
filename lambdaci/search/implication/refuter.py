"""Finding a measure of the class for which the premises hold and some statement fails."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, product, zip_longest

from lambdaci.errors import Undecided
from lambdaci.kernel.checks.logic import graph_of, instances
from lambdaci.kernel.checks.tables import MOST_ENUMERATED, evaluate
from lambdaci.kernel.premises import DEFINING, Triple, violations
from lambdaci.measures.entries import Tables
from lambdaci.measures.facts import Fact
from lambdaci.measures.tables import Code, Model, Table
from lambdaci.measures.variables import Variables, members
from lambdaci.search.implication.columns import search
from lambdaci.search.implication.elementary import pieces
from lambdaci.search.implication.paths import along_paths, ray
from lambdaci.search.implication.prover import SMALL, Prover
from lambdaci.search.implication.spaces import FINITE, LADDER, ORDINARY, spaces
from lambdaci.search.implication.writer import triple

AT_ONCE = -1
"""The level of effort that tries only one ray, and the paths of a graph."""
BUDGETS = (4000, 15_000, 40_000)
"""Choices tried in each space, by level."""
MOST_SEARCHED = 20
MOST_LISTED_BITS = 3
MOST_POINTS = 4096
ZERO = Table([], [], repeated=True)


def _as_table(model: Model) -> Table:
    if isinstance(model, Code) and 1 << model.bits <= MOST_POINTS:
        return model.table()
    if isinstance(model, Table):
        return model
    raise Undecided("the counter-measure would have too many points")


def combined(first: Model, second: Model) -> Table:
    """A measure whose statements are those that both have: ladders add, and random vectors pair up."""
    one, other = _as_table(first), _as_table(second)
    if not one.points or not other.points:
        return one if one.points else other
    top = max(max(point.values()) for point in one.points)
    if one.repeated and other.repeated:
        moved = [{v: state + top for v, state in point.items()} for point in other.points]
        return Table([*one.points, *moved], [*one.masses, *other.masses], repeated=True)
    if not (one.ordinary and other.ordinary) or len(one.points) * len(other.points) > MOST_POINTS:
        raise Undecided("the counter-measures do not combine")
    support = list(members(one.support | other.support))
    pairs = product(one.points, other.points)
    points = [{v: p.get(v, 1) + top * (q.get(v, 1) - 1) for v in support} for p, q in pairs]
    return Table(points, [m * n for m, n in product(one.masses, other.masses)], repeated=False)


def parts_of(model: Model, variables: Variables) -> list[Tables]:
    """The `[[measure]]` parts of a problem file."""
    on = list(members(model.support if variables.all.bit_count() > SMALL else variables.all))
    names = [
        int(name) if name.isdigit() and name[0] != "0" else name for name in (variables.names[v] for v in on)
    ]
    where = {} if len(on) == variables.all.bit_count() else {"on": names}
    if isinstance(model, Code) and model.bits > MOST_LISTED_BITS:
        on = list(members(model.support))
        rows = ["".join(str(model.forms[v] >> k & 1) for v in on) for k in range(model.bits)]
        named = [variables.names[v] for v in on]
        return [{"kind": "code", "on": named, "generators": rows, "repeated": model.repeated}]
    table = _as_table(model)
    points = [[point.get(v, 0) for v in on] for point in table.points]
    if table.is_ray:
        return [{"kind": "ray", **where, "direction": [min(state, 1) for state in points[0]]}]
    if table.repeated and points:
        return [{"kind": "ladder", **where, "points": points, "masses": list(table.masses)}]
    weights = ({"weight": mass} if mass > 1 else {} for mass in table.masses)
    return [{"kind": "atom", **where, "at": at, **weight} for at, weight in zip(points, weights, strict=True)]


def _window(statements: Sequence[Triple], goal: Triple, whole: int) -> int:
    """The variables that a table may use: with many, the goal's and those that premises put between them."""
    if whole.bit_count() <= MOST_SEARCHED:
        return whole
    window = sum(goal)
    while window.bit_count() < MOST_SEARCHED:
        between = [c for a, b, c in statements if a & window and b & window and c & ~window]
        if not between:
            break
        window |= min(between, key=lambda c: (bool(c & window), (c & ~window).bit_count()))
    return window


class Refuter:
    def __init__(self, prover: Prover) -> None:
        self._prover = prover
        self._premises = premises = prover.writer.premises
        self._variables = prover.writer.setting.variables
        self.ordinary = prover.classical
        self._kinds = (ORDINARY,) if self.ordinary else (LADDER,) if prover.explosive else (FINITE, LADDER)
        self._required = [*premises.given, *map(Fact, DEFINING[premises.class_])]
        self.obstacle = ""
        """Why a measure that was found could not be used."""

    def refute(self, goal: Triple, level: int) -> Model | None:
        for model in islice(self._candidates(goal, level), 30 if self._prover.size <= SMALL else 5):
            if found := self.completed(model):
                return found
        return None

    def _is_true(self, model: Model, fact: Fact) -> bool:
        return evaluate(model, fact, self._variables)[0]

    def _candidates(self, goal: Triple, level: int) -> Iterator[Model]:
        """Measures that meet the statements and graphs among the premises, and break the goal."""
        prover = self._prover
        for model in self._at_once(goal) if level == AT_ONCE else self._tables(goal, level):
            if not model.independent(*goal) and all(
                model.independent(*known.sets) for known in prover.stated
            ):
                try:
                    if all(self._is_true(model, fact) for fact in prover.markov):
                        yield model
                except Undecided as error:
                    self.obstacle = str(error)

    def _at_once(self, goal: Triple) -> Iterator[Model]:
        prover, (a, b, c) = self._prover, goal
        if not self.ordinary and not prover.intersection and (face := prover.support.face((a, b), c)):
            yield ray(face)
        graphs = [
            (graph, graph.order(self._variables) if graph.directed else [])
            for graph in map(graph_of, prover.markov)
        ]
        for graph, order in [*graphs, *([(prover.dag.graph, prover.dag.order)] if prover.dag else [])]:
            yield from along_paths(graph, order, goal, self.ordinary)
        if not self.ordinary and prover.intersection and (face := prover.support.face((a, b), c)):
            yield ray(face)

    def _tables(self, goal: Triple, level: int) -> Iterator[Table]:
        prover = self._prover
        window = _window([known.sets for known in prover.statements], goal, prover.whole)
        # What the axioms have given so far prunes the search sooner than the premises do.
        derived = [] if window != prover.whole else islice(prover.closure.reached, 60)
        inside = ((k.a & window, k.b & window, k.c & window) for k in (*prover.statements, *derived))
        premises = list(dict.fromkeys(sets for sets in inside if sets[0] and sets[1]))
        goals = [goal]
        if prover.contraction:
            goals = [piece for piece in pieces(*goal) if not prover.closure.reached.find(*piece)][:12]
        size = (40 + len(premises)) * max(8, window.bit_count())
        for group in zip_longest(*(spaces(kind, level) for kind in self._kinds)):
            for space, piece in product(filter(None, group), goals):
                budget = BUDGETS[level] * 320 // size * 40 // (40 + space.all.bit_length())
                yield from islice(search(space, premises, piece, window, budget), 8)

    def completed(self, model: Model) -> Model | None:
        """Add to the measure until it meets all else that is asked: denials, (L5) and the user's rules."""
        try:
            for fact in self._premises.given:
                if not self._is_true(model, fact) and (extra := self.witness(fact)):
                    model = combined(model, extra)
            if self._premises.rules or not all(self._is_true(model, fact) for fact in self._required):
                model = self._obeying(model)
            return model if all(self._is_true(model, fact) for fact in self._required) else None
        except Undecided as error:
            self.obstacle = str(error)
            return None

    def witness(self, fact: Fact) -> Model | None:
        """A measure that meets the statements among the premises, and a fact that asks for some mass."""
        if fact.kind == "charged" and fact.holds:
            return ray(fact.sets[0])
        if fact.kind == "independent" and not fact.holds:
            return self._breaking([triple(fact)])
        if fact.kind == "markov" and not fact.holds:
            basis = islice(self._prover.separations(fact.positive()), 200)
            return self._breaking([known.sets for known in basis])
        return None

    def _breaking(self, statements: Sequence[Triple]) -> Model | None:
        open_ = [sets for sets in statements if sets[0] and sets[1] and not self._prover.directly(sets)]
        for level in range(AT_ONCE, 2):
            for sets in open_:
                if (level == AT_ONCE or not self._prover.by_axioms(sets)) and (
                    model := next(self._candidates(sets, level), None)
                ):
                    return model
        return None

    def _obeying(self, model: Model) -> Model:
        """While the conclusion of some rule fails, add a measure that breaks one of its premises."""
        parts = [model]
        while True:
            count = len(parts)
            for premises in self._broken(model, partial(_holds_in_all, parts)):
                if not (extra := self._breaking(premises)):
                    raise Undecided("no measure was found that also obeys (L5) and any rules of your own")
                parts.append(extra)
                model = combined(model, extra)
            if len(parts) == count:
                return model

    def _broken(self, model: Model, holds: Callable[[int, int, int], bool]) -> Iterator[list[Triple]]:
        if self._prover.intersection:
            if model.support.bit_count() > MOST_ENUMERATED:
                raise Undecided(f"(L5) is checked only for measures on at most {MOST_ENUMERATED} variables")
            for *premises, conclusion in _intersections(model.support):
                if all(holds(*sets) for sets in premises) and not holds(*conclusion):
                    yield premises
        for rule in self._premises.rules:
            if self._prover.size > SMALL:
                raise Undecided(f"rules of your own are checked only on at most {SMALL} variables")
            yield from (found[:-1] for found in violations(rule, self._prover.whole, holds))


def _holds_in_all(parts: Sequence[Model], a: int, b: int, c: int) -> bool:
    return all(part.independent(a, b, c) for part in parts)


def _intersections(whole: int) -> Iterator[list[Triple]]:
    for instance in instances("L5", whole, elementary=True):
        yield [triple(fact) for fact in instance]
