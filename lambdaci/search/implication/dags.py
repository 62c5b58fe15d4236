"""Premises that describe a DAG: finding it, and proving its separations along its ordering."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lambdaci.kernel.checks.logic import local_basis, weaker
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.measures.graphs import Graph, reach
from lambdaci.measures.variables import members
from lambdaci.search.implication.writer import Known, Writer


@dataclass(frozen=True)
class Dag:
    """A DAG for which, under (L4), the premises make Λ Markov."""

    graph: Graph
    order: list[int]
    local: dict[int, Known]
    """What separates a node from the earlier ones, given its parents."""
    statements: Sequence[Known]

    @cached_property
    def exact(self) -> bool:
        """Whether every statement is one of its separations."""
        earlier, plain = 0, set()
        for v in self.order:
            known, parents = self.local.get(v), self.graph.parents[v]
            if known and weaker(known.sets, (1 << v, earlier & ~parents, parents)):
                plain.add(known)
            earlier |= 1 << v
        return all(known in plain or self.graph.separates(*known.sets) for known in self.statements)

    def markov(self, writer: Writer) -> Step:
        basis = local_basis(self.graph, self.order)
        steps = [
            writer.step(self.local[a.bit_length() - 1], (a, b, c)) for a, b, c in (f.sets for f in basis)
        ]
        order = {"order": [writer.setting.variables.names[v] for v in self.order]}
        fact = Fact("markov", detail=self.graph)
        return writer.infer("markov", fact, *steps, writer.named("L4"), witness=order)

    def derive(self, writer: Writer, a: int, b: int, c: int) -> Known | None:
        """Remove the last node in favour of its parents, until one side is empty; then contract back."""
        side_of_a = reach(a, self.graph.moral(a | b | c), ~c)
        if side_of_a & b:
            return None
        side_of_b = self.graph.nodes & ~side_of_a & ~c
        peeled = []
        for v in reversed(self.order):
            node, parents = 1 << v, self.graph.parents[v]
            if not node & (a | b | c):
                continue
            if (node | parents) & side_of_a:
                a, b, side_of_a, side_of_b = b, a, side_of_b, side_of_a
            c &= ~node
            b = b & ~node | parents & ~c
            peeled.append((v, a, b, c))
            if not b:
                break
        known = self.local[peeled.pop()[0]]
        for v, a, b, c in reversed(peeled):
            known = writer.contraction(known, self.local[v], a, b, 1 << v, c)
        return known


def _next_peel(live: Sequence[Known], left: int) -> tuple[Known, int, int]:
    """The statement that mentions most of the nodes `left`, with the node to put last and its parents."""
    most = max(((known.a | known.b | known.c) & left).bit_count() for known in live)
    options = []
    for known in live:
        within = (known.a | known.b | known.c) & left
        for near, far in ((known.a, known.b), (known.b, known.a)) if within.bit_count() == most else ():
            v = (near & left).bit_length() - 1
            options.append((known, v, within & ~far & ~(1 << v), near.bit_count()))
    fewest = min(option[3] for option in options)
    options = [option for option in options if option[3] == fewest]
    if len(options) > 1:
        # Removing a node that other statements condition on would make them useless.
        conditioned = 0
        for known in live:
            conditioned |= known.c
        options.sort(
            key=lambda option: (
                conditioned >> option[1] & 1,
                len(options) < 8 and len([k for k in live if (k.a | k.b) >> option[1] & 1]),
            )
        )
    return options[0][:3]


def recognise(statements: Sequence[Known], whole: int) -> Dag:
    """Peel nodes off the end. A node that no statement separates has all earlier ones as parents."""
    left, live, backwards, parents, local = whole, statements, [], {}, {}
    while left:
        live = [known for known in live if known.a & left and known.b & left and not known.c & ~left]
        last, within = [], 0
        if live:
            known, v, given = _next_peel(live, left)
            local[v], parents[v], within, last = known, given, known.a | known.b | known.c, [v]
        for u in [*reversed(list(members(left & ~within))), *last]:
            left &= ~(1 << u)
            parents.setdefault(u, left)
            backwards.append(u)
    edges = frozenset((u, v) for v in parents for u in members(parents[v]))
    return Dag(Graph(whole, edges, directed=bool(edges)), backwards[::-1], local, statements)
