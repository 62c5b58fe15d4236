"""One max-linear or linear model: its graph beside its measure, its noise, and samples of it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Set, Sized
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, combinations, pairwise, takewhile
from math import comb
from os import PathLike
from typing import TYPE_CHECKING, Any, cast

from flint import fmpq

from lambdaci.algebra.expr import Expr, symbol
from lambdaci.algebra.sign_sets import Interval
from lambdaci.api.deadline import Stopped, within
from lambdaci.api.problems import Problem, load
from lambdaci.api.results import Result, Verdict
from lambdaci.api.tropical import read_weight, tropical_matrix
from lambdaci.errors import BadInput, Undecided, located, unknown_name
from lambdaci.maxlinear import noise as propagating
from lambdaci.maxlinear import separation
from lambdaci.maxlinear.matrices import Matrix
from lambdaci.maxlinear.maxima import Maximum, largest
from lambdaci.maxlinear.showing import exact, labels_of, variable_names
from lambdaci.maxlinear.star import Star
from lambdaci.maxlinear.weights import ONE, Weight, compare, mapping, nonnegative, whole
from lambdaci.measures.facts import Fact, independent, parse_claim, show_fact
from lambdaci.measures.kinds._recursive import Recursive, within_reach
from lambdaci.measures.variables import members, subset_of

if TYPE_CHECKING:
    from lambdaci.maxlinear.decimals import Floats

MOST_STATEMENTS = 20_000


@dataclass(frozen=True)
class Criterion:
    separated: bool | None
    """None if that depends on the parameters."""
    detail: str = ""
    """A connecting path, or what it depends on."""


@dataclass(frozen=True)
class Separation:
    """Three criteria on the graph, which are about the random vector, and the verdict about Λ."""

    d: Criterion
    star: Criterion | None
    c_star: Criterion | None
    """These two are for max-linear models only."""
    result: Result


class RecursiveModel:
    """From a problem with one `max-linear` or `linear` part, its file, or what `tropical_matrix` takes.

    `timeout` limits the proof that weights which are formulas are valid, here and in `at`.
    """

    def __init__(self, source: Any, timeout: float | None = None) -> None:
        self._timeout = timeout
        if isinstance(source, str | PathLike) and str(source).lower().endswith(".toml"):
            source = load(source)
        if not isinstance(source, Problem):
            name = str(source) if isinstance(source, str | PathLike) else ""
            source = Problem(_tables(tropical_matrix(source)), name)
        self.problem: Problem = source
        with located(source.name):
            self._part = self._only_part()
        self._names = self._part.source.variables.names
        self.nodes = labels_of(self._names)
        """The declared variables, as whole numbers if they all are."""
        self.linear = self._part.kind == "linear"

    def _only_part(self) -> Recursive:
        setting = self.problem.setting
        parts = [] if setting.problem.premises else setting.measure.parts
        if len(parts) != 1 or not isinstance(part := parts[0], Recursive):
            raise BadInput("the problem must have exactly one part, of kind max-linear or linear")
        if part.on != setting.variables.all or part.on != setting.problem.declared.all:
            raise BadInput("the model must be on all the variables, with no marginal or restriction")
        valid = self.problem.prove("B", self._timeout) if part.source.conditions else None
        if valid is not None and valid.verdict != Verdict.PROVED:
            raise BadInput(f"the model was not shown to be valid: {valid.reason}")
        return part

    def at(self, values: Mapping[str, Any]) -> RecursiveModel:
        """The model with numbers in place of some parameters."""
        tables = self.problem.tables
        for name in mapping(values):
            if name not in tables.get("parameters", {}):
                raise BadInput(unknown_name("parameter", name, tables.get("parameters", {})))
        constraints = [*tables.get("constraints", []), *(f"{name} = {x}" for name, x in values.items())]
        return RecursiveModel(
            Problem({**tables, "constraints": constraints}, self.problem.name), self._timeout
        )

    def _weight(self, e: Expr) -> Weight:
        return largest([e], self._part.source.region)

    @cached_property
    def weights(self) -> Matrix:
        """C: entry (u, v) is the weight of the edge from u to v."""
        if self.linear:
            raise BadInput("this needs a max-linear model, not a linear one")
        rows = zip(self.nodes, self._part.children, strict=True)
        entries = {u: {self.nodes[v]: self._weight(w) for v, w in row.items()} for u, row in rows}
        return Matrix(self.nodes, self.nodes, entries)

    @cached_property
    def star(self) -> Star:
        """B, the Kleene star of the weights. It leaves out the diagonal entries β_ii."""
        return Star(self.weights)

    def _text(self, fact: Fact) -> str:
        return show_fact(fact, self.problem.setting.variables)

    def global_markov(self) -> str:
        """The claim (DG) of Definition 7.1, for the model's own DAG."""
        return self._text(Fact("markov", detail=self._part.graph))

    def local_markov(self) -> list[str]:
        """The statements (DL) of Definition 7.1, without those that have an empty side."""
        part, statements = self._part, []
        for v, parents in enumerate(part.parents):
            if rest := part.on & ~subset_of([*parents, *within_reach(part.children, [v])]):
                statements.append(self._text(independent(1 << v, rest, subset_of(parents))))
        return statements

    def most_given(self, statements: int = MOST_STATEMENTS) -> int:
        """How large K may be in `i _||_ j | K`, for at most so many statements; −1 if no K will do."""
        size = len(self.nodes)
        totals = accumulate(comb(size, 2) * comb(size - 2, count) for count in range(size - 1))
        return len(list(takewhile(statements.__ge__, totals))) - 1

    def connected_statements(self, given: int | None = None) -> list[str]:
        """Each `i _||_ j | K` that the DAG does not show, where K has at most `given` variables."""
        size, most = len(self.nodes), self.most_given()
        counts = range(size - 1 if given is None else min(whole("given", given, -1) + 1, size - 1))
        if len(counts) > most + 1:
            advice = f"set `given` to {most} or less" if most >= 0 else "ask about single statements"
            raise BadInput(f"there are more than {MOST_STATEMENTS:,} statements to try; {advice}")
        facts = (
            independent(1 << i, 1 << j, subset_of(k))
            for count in counts
            for i, j in combinations(range(size), 2)
            for k in combinations([v for v in range(size) if v not in (i, j)], count)
        )
        return [self._text(fact) for fact in facts if not self._part.graph.separates(*fact.sets)]

    def unfaithful(self, given: int | None = None, timeout: float | None = None) -> list[Result]:
        """The results for those statements that are not refuted (Remark 7.6): proved, or else unknown."""
        results = self.problem.prove_each(self.connected_statements(given), timeout)
        return [result for result in results if result.verdict != Verdict.REFUTED]

    def separation(self, statement: str, timeout: float | None = None) -> Separation:
        with located(self.problem.name):
            fact = parse_claim(str(statement), self.problem.setting.variables)
        if fact.kind != "independent" or not fact.holds:
            raise BadInput("separation is about a statement such as `1 _||_ 3 | 2`")
        a, b, c = (set(members(subset)) for subset in fact.sets)
        parents = self._part.parents
        plain = self._criterion(separation.d_connecting(parents, a, b, c))
        star = critical = None
        if not self.linear:
            star = self._criterion(
                separation.star_connecting(lambda v: separation.reaching(parents, c, v), a, b, c)
            )
            critical = star if star.separated else self._critical(a, b, c, timeout)
        return Separation(plain, star, critical, self.problem.prove(statement, timeout))

    def _criterion(self, walk: list[int] | None) -> Criterion:
        if walk is None:
            return Criterion(True)
        steps = (
            f" {'->' if u in self._part.parents[v] else '<-'} {self._names[v]}" for u, v in pairwise(walk)
        )
        return Criterion(False, self._names[walk[0]] + "".join(steps))

    def _critical(self, a: set[int], b: set[int], c: set[int], timeout: float | None) -> Criterion:
        try:
            (found,) = within(timeout, _critical_walk, self.problem, a, b, c)
        except Stopped as stop:
            found = f"{stop}; try a longer timeout"
        return Criterion(None, found) if isinstance(found, str) else self._criterion(found)

    def _index(self, node: Hashable) -> int:
        return self.problem.setting.variables.index(node)

    def _by_node(self, values: Any, stem: str, least: int) -> dict[Hashable, Weight]:
        """Values from a list or a mapping; a node that has none gets a symbol."""
        if values is not None and not isinstance(values, Mapping):
            if isinstance(values, str | Set) or not isinstance(values, Sized):
                raise BadInput(f"expected a list of values of {stem}, or a mapping from nodes")
            if len(values) != len(self.nodes):
                raise BadInput(f"expected {len(self.nodes)} values of {stem}, found {len(values)}")
            values = dict(zip(self.nodes, cast(Any, values), strict=True))
        given = {self._index(node): value for node, value in (values or {}).items()}
        found: dict[Hashable, Weight] = {}
        for i, node in enumerate(self.nodes):
            name = f"{stem}_{node}"
            with located(name):
                if i in given:
                    found[node] = read_weight(given[i])
                    if compare(found[node], Fraction(least)) == -1:
                        raise BadInput(f"it must be at least {least}")
                elif name in self.problem.tables.get("parameters", {}):
                    raise BadInput("a parameter has this name; rename it")
                else:
                    found[node] = self._weight(symbol(name, Interval(fmpq(least), None, least > 0)))
        return found

    def random_coefficients(self, noise: Any = None) -> Matrix:
        """B̄ for the noise ε, by node or as a list; where that is not given, in the symbols `eps_NODE` ≥ 1."""
        return propagating.random_coefficients(self.weights, self._by_node(noise, "eps", 1))

    def solve(self, innovations: Any = None, noise: Any = None) -> dict[Hashable, Weight]:
        """U = Z ⊙ B̄, where each Z_i is multiplied by β_ii. Innovations not given are the symbols `Z_NODE`."""
        z = self._by_node(innovations, "Z", 0)
        scaled = {u: z[u] * self._weight(self._part.diagonal[i]) for i, u in enumerate(self.nodes)}
        return propagating.solution(self.weights, self._by_node(noise, "eps", 1), scaled)

    def support(self, top: Hashable, bottom: Hashable) -> propagating.Support:
        """That of U_top/U_bottom."""
        return propagating.support(self.star, self.nodes[self._index(top)], self.nodes[self._index(bottom)])

    def weibull_shape(self, u: Hashable, v: Hashable, index: Any = 1) -> Fraction | None:
        """In the limit law of the least U_v/U_u, if ln ε is regularly varying at 0 with this index.

        None unless exactly one path from u to v is critical.
        """
        ends = self.nodes[self._index(u)], self.nodes[self._index(v)]
        return propagating.weibull_shape(self.star, *ends, nonnegative("index", index, zero=False))

    def simulate(self, size: int, seed: int = 0, noise: Any = 0, index: Any = 1) -> Floats:
        """`size` rows, with a column for each node. ln ε is gamma with shape `index` and scale `noise`."""
        from lambdaci.maxlinear.simulation import simulate

        with located(self.problem.name):
            scale, shape = nonnegative("noise", noise), nonnegative("index", index, zero=False)
            return simulate(self._part, size, seed, scale, shape)


def _critical_walk(
    problem: Problem, a: set[int], b: set[int], c: set[int]
) -> Iterator[list[int] | str | None]:
    """One item: a C*-connecting path, None if there is none, or the reason why that is open."""
    walks: list[list[int] | None] = []
    pending = [problem.setting]
    comparisons: list[str] = []
    while pending and len({walk is None for walk in walks}) < 2:
        setting = pending.pop()
        try:
            walks.append(separation.critically_connecting(cast(Recursive, setting.measure.parts[0]), a, b, c))
        except Undecided as doubt:
            if doubt.on is None or len(comparisons) == separation.MOST_CASES:
                yield f"not decided: {doubt}"
                return
            comparisons.append(str(doubt.on))
            pending += [case for case in setting.cases(comparisons[-1]) if case]
    if len({walk is None for walk in walks}) == 2:
        yield f"it depends on the sign of {', '.join(dict.fromkeys(comparisons))}"
    else:
        yield walks[0]


def _tables(weights: Matrix) -> dict[str, Any]:
    names = dict(zip(weights.nodes, variable_names(weights.nodes), strict=True))
    edges = [(u, v, w) for (u, v), w in weights.items() if u != v or w != ONE]
    symbols = sorted({name for *_, w in edges if isinstance(w, Maximum) for name in w.symbols})
    return {
        "variables": list(names.values()),
        "parameters": dict.fromkeys(symbols, "(0, inf)"),
        "measure": [{"kind": "max-linear", "edges": [[names[u], names[v], exact(w)] for u, v, w in edges]}],
    }
