"""Side conditions that need no measure: assumptions, axioms by enumeration, and Markov properties."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from lambdaci.errors import Rejected, Undecided, require
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact, independent, show_fact
from lambdaci.measures.graphs import Graph, components
from lambdaci.measures.variables import Variables, members, subsets

T = TypeVar("T")
MOST_SETS = 3**10


def assumed(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    require(fact in setting.problem.assumed, "the problem does not assume this")
    return ()


def by_cases(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    raise Rejected("a proof by cases needs its branches")


def trivial(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    require(not fact.sets[0] or not fact.sets[1], "neither side is empty")
    return ()


def weaker(statement: Sequence[int], than: Sequence[int]) -> bool:
    """Whether one triple (A, B, C) follows from another by (L1)–(L3)."""
    (a, b, c), (i, j, k) = statement, than
    return not (k & ~c or c & ~(i | j | k)) and (not (a & ~i or b & ~j) or not (a & ~j or b & ~i))


def unordered(fact: Fact) -> Fact:
    """One form for a statement and its mirror image (L1)."""
    if fact.kind == "independent" and fact.sets[0] > fact.sets[1]:
        return Fact(fact.kind, (fact.sets[1], fact.sets[0], fact.sets[2]), fact.holds)
    return fact


def instances(axiom: str, whole: int, elementary: bool) -> Iterator[tuple[Fact, Fact, Fact]]:
    """The two premises and the conclusion of each instance of (L4) or (L5) with no empty side.

    In a semi-graphoid, (L5) follows from its `elementary` instances, whose sides are single variables.
    """

    def sides(rest: int) -> Iterator[int]:
        return (1 << v for v in members(rest)) if elementary else islice(subsets(rest), 1, None)

    for a in sides(whole):
        for b in sides(whole & ~a):
            for d in sides(whole & ~a & ~b):
                if axiom == "L4" or b < d:
                    for c in subsets(whole & ~a & ~b & ~d):
                        first = independent(a, b, c if axiom == "L4" else c | d)
                        yield first, independent(a, d, b | c), independent(a, b | d, c)


def every_instance(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    known, count = set(map(unordered, premises)), 0
    elementary = fact.kind == "L5" and Fact("L4") in known
    for first, second, conclusion in instances(fact.kind, setting.variables.all, elementary):
        count += 1
        if known.isdisjoint(map(unordered, (first.negation(), second.negation(), conclusion))):
            raise Rejected(f"the instance that concludes {show_fact(conclusion, setting.variables)} is open")
    which = "instances with single variables as sides" if elementary else "instances"
    return [[f"in each of the {count} {which}, a premise fails or the conclusion holds"]]


def graph_of(fact: Fact) -> Graph:
    if not isinstance(fact.detail, Graph):
        raise Rejected("the fact has no graph")
    return fact.detail


def separated(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    require(graph_of(premises[0]).separates(*fact.sets), "the graph does not have this separation")
    return ()


def _limited(sets: Iterator[T]) -> Iterator[T]:
    """A dense graph has few separations among very many sets, so no count of premises bounds the loop."""
    yield from islice(sets, MOST_SETS)
    if next(sets, None) is not None:
        raise Undecided(f"without (L4), the graph has more than {MOST_SETS:,} sets to try")


def markov_basis(graph: Graph, variables: Variables, contraction: bool) -> Iterator[Fact]:
    """Separations that imply all the others, by (L1)–(L3) and, if it is available, (L4).

    `docs/rules.md` has the argument.
    """
    whole = graph.nodes
    if contraction and graph.directed:
        yield from local_basis(graph, graph.order(variables))
    elif contraction:
        yield from (independent(k, whole & ~k & ~s, s) for k, s in graph.full_components())
    elif graph.directed:
        pairs = ((a, c) for c in subsets(whole) for a in subsets(whole & ~c) if a)
        for a, c in _limited(pairs):
            if b := sum(1 << v for v in members(whole & ~a & ~c) if graph.separates(a, 1 << v, c)):
                yield independent(a, b, c)
    else:
        for c in _limited(subsets(whole)):
            blocks = list(components(whole & ~c, graph.parents))[1:]
            for choice in range(1, 1 << len(blocks)):
                b = sum(blocks[i] for i in members(choice))
                yield independent(whole & ~b & ~c, b, c)


def local_basis(graph: Graph, order: Iterable[int]) -> Iterator[Fact]:
    """Each node against the earlier ones given its parents; if undirected, all given its neighbours."""
    earlier = 0 if graph.directed else graph.nodes
    for v in order:
        if rest := earlier & ~graph.parents[v] & ~(1 << v):
            yield independent(1 << v, rest, graph.parents[v])
        earlier |= 1 << v


def _order(graph: Graph, variables: Variables, entry: Entry) -> list[int]:
    order, earlier = [variables.index(name.scalar()) for name in entry.items(graph.nodes.bit_count())], 0
    for v in order:
        require(not (graph.parents[v] | 1 << v) & ~(earlier ^ 1 << v), "the order must put parents first")
        earlier |= 1 << v
    return order


def every_separation(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    known, graph = set(map(unordered, premises)), graph_of(fact)
    contraction = Fact("L4") in known
    if contraction and graph.directed and "order" in witness:
        basis = local_basis(graph, _order(graph, setting.variables, witness["order"]))
    elif contraction and not graph.directed and Fact("L5") in known:
        basis = local_basis(graph, members(graph.nodes))
    else:
        basis = markov_basis(graph, setting.variables, contraction)
    for needed in basis:
        if unordered(needed) not in known:
            raise Rejected(f"the separation {show_fact(needed, setting.variables)} is not shown")
    return ()


def has_fewer_separations(wider: Graph, graph: Graph) -> bool:
    """A sufficient test: `wider` has all edges of `graph`, or is undirected and has its moral graph's."""
    if wider.directed:
        return not graph.edges or (graph.directed and graph.edges <= wider.edges)
    moral = graph.moral(graph.nodes)
    return not any(moral[v] & ~wider.parents[v] & ~(1 << v) for v in members(graph.nodes))


def supergraph(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    require(has_fewer_separations(graph_of(fact), graph_of(premises[0])), "an edge is missing")
    return ()
