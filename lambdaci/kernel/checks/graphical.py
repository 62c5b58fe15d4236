"""The local and pairwise Markov properties, minimal graphs, and (L5) within a set of variables."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import prod

from lambdaci.algebra.cells import shown
from lambdaci.algebra.sign_sets import POS
from lambdaci.errors import require
from lambdaci.kernel.checks.logic import graph_of, instances, local_basis, unordered
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact, independent
from lambdaci.measures.graphs import Graph
from lambdaci.measures.variables import members


def given_the_rest(u: int, v: int, whole: int) -> Fact:
    return independent(1 << u, 1 << v, whole & ~(1 << u | 1 << v))


def statements(fact: Fact) -> Iterator[Fact]:
    """Those that make up a local or a pairwise Markov property."""
    graph = graph_of(fact)
    if fact.kind == "local":
        return local_basis(graph, members(graph.nodes))
    pairs = combinations(members(graph.nodes), 2)
    return (given_the_rest(*pair, graph.nodes) for pair in pairs if pair not in graph.edges)


def every_statement(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    known = set(premises)
    if Fact("markov", detail=fact.detail) in known:
        return [["each of its statements is a separation"]]
    require(known.issuperset(statements(fact)), "one of its statements is not shown")
    return ()


def one_statement(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    require(fact in statements(premises[0]), "the property does not have this statement")
    return ()


def without(graph: Graph, edge: tuple[int, int]) -> Fact:
    return Fact("markov", detail=Graph(graph.nodes, graph.edges - {edge}, False))


def across(graph: Graph, u: int, v: int) -> Fact:
    """A separation in the graph without the edge u-v."""
    return independent(1 << u, 1 << v, graph.parents[u] & ~(1 << v))


def same_graph(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    require(graph_of(fact) == graph_of(premises[0]), "the graphs differ")
    return ()


def every_edge_needed(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    same_graph(setting, fact, premises, witness)
    graph, denied = graph_of(fact), {premise.negation() for premise in premises}
    for u, v in graph.edges:
        needed = (
            across(graph, u, v) in denied or across(graph, v, u) in denied or without(graph, (u, v)) in denied
        )
        require(needed, "an edge is not shown to be needed")
    return ()


def smaller_graph(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    graph = graph_of(fact)
    require(not graph.directed and graph.edges < graph_of(premises[0]).edges, "the graph is not smaller")
    return ()


def positive_density(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    """Then on each test set the measure has the null sets of a product, and ordinary intersection holds."""
    (keep,), measure, region = fact.sets, setting.measure, setting.scope.region
    faces, positive = set(), dict[tuple[int, ...], bool]()
    for part in measure.parts:
        require(not part.on & keep or not part.on & measure.zero, "the measure is restricted")
        for piece in part.pieces(keep) if part.on & keep else ():
            if own := [piece.coordinates[v] for v in members(piece.face)]:
                faces.add(piece.face)
                require(len(faces) == 1, "more than one face has mass")
                require(len({c.latent for c in own} - {None}) == len(own), "there is no density")
                signs = tuple(region.sign(c.scale) for c in own)
                positive[signs] = positive.get(signs) or shown(piece.density, POS, region)
    require(all(positive.values()), "the density is not shown to be positive")
    count = prod(len(set(signs)) for signs in zip(*positive, strict=True))
    require(not positive or len(positive) == count, "the orthants do not form a product")
    return ()


def every_instance(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    known = set(map(unordered, premises))
    for first, second, conclusion in instances("L5", fact.sets[0], elementary=True):
        settled = not known.isdisjoint(map(unordered, (first.negation(), second.negation(), conclusion)))
        require(settled, "an instance is open")
    return ()


def all_variables(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    require(premises[0].sets == (setting.variables.all,), "a variable is left out")
    return ()
