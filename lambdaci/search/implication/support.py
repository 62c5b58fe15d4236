"""The faces that the premises allow under (E1), and proofs that there are none of some shape."""

from collections.abc import Iterator, Sequence

from lambdaci.kernel.checks.allowed import allowed_faces, denied_faces
from lambdaci.kernel.checks.logic import graph_of
from lambdaci.kernel.premises import Triple
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import Fact
from lambdaci.measures.graphs import Graph, adjacent, components
from lambdaci.measures.variables import members
from lambdaci.search.implication.dags import Dag
from lambdaci.search.implication.paths import rooted_face
from lambdaci.search.implication.writer import Known, Writer

MOST_BRANCHED = 12
"""With more variables than this, a DAG's ordering is used rather than a search over faces."""


class Support:
    def __init__(
        self, writer: Writer, statements: Sequence[Known], markov: Sequence[Fact], dag: Dag | None
    ) -> None:
        self._writer = writer
        self._whole = writer.setting.variables.all
        self._statements = list(statements)
        self._sets: list[Triple] = [known.sets for known in statements]
        self._markov = markov
        self._dag = dag if self._whole.bit_count() > MOST_BRANCHED else None
        self._graphs = [*map(graph_of, markov), *([self._dag.graph] if self._dag else [])]
        self._possible: dict[tuple[int, int], int] = {}

    def face(self, needs: Sequence[int], off: int) -> int | None:
        """An allowed face that meets each of `needs` and misses `off`."""
        return next(self._faces(needs, off, set()), None)

    def _faces(self, needs: Sequence[int], off: int, used: set[int]) -> Iterator[int]:
        if not all(graph.sources(needs, off) for graph in self._graphs):
            return
        for graph in self._graphs:
            if self._allows(face := rooted_face(graph, needs, off)):
                yield face
        # Separations of undirected graphs are too many to list, so each is added when a face breaks it.
        while (found := next(allowed_faces(self._sets, needs, off, used), None)) is not None:
            if self._allows(found):
                yield found
                return
            used.clear()

    def _allows(self, face: int) -> bool:
        if any(a & face and b & face and not c & face for a, b, c in self._sets):
            return False
        for fact in self._markov:
            if sets := _cut(graph_of(fact), face):
                self._statements.append(self._writer.cited(fact, sets))
                self._sets.append(sets)
                return False
        return True

    def possible(self, on: int, off: int) -> int:
        """The variables that can be nonzero where all of `on` are and none of `off` is."""
        if (on, off) not in self._possible:
            needs, found = [1 << v for v in members(on)], 0
            for v in members(self._whole & ~off):
                if not found >> v & 1:
                    found |= self.face([*needs, 1 << v], off) or 0
            self._possible[on, off] = found
        return self._possible[on, off]

    def denies(self, fact: Fact) -> bool:
        return self.face(*denied_faces(fact, self._whole)) is None

    def step(self, fact: Fact) -> Step:
        """The proof of a fact that `denies` accepts, from as few premises as dropping one by one finds."""
        writer, (needs, off) = self._writer, denied_faces(fact, self._whole)
        for markov in self._markov:
            if not graph_of(markov).sources(needs, off):
                return writer.infer("one-source", fact, writer.named("E1"), writer.infer("given", markov))
        if self._dag and not self._dag.graph.sources(needs, off):
            return writer.infer("one-source", fact, writer.named("E1"), self._dag.markov(writer))
        used: set[int] = set()
        next(self._faces(needs, off, used), None)
        for k in sorted(used, key=lambda k: -self._statements[k].cost):
            if next(allowed_faces([self._sets[i] for i in used if i != k], needs, off), None) is None:
                used.remove(k)
        steps = [writer.step(self._statements[k]) for k in sorted(used)]
        return writer.infer("faces", fact, writer.named("E1"), *steps)


def _cut(graph: Graph, face: int) -> Triple | None:
    """A separation of an undirected graph that forbids the face."""
    if graph.directed or (part := next(components(face, graph.parents))) == face:
        return None
    border = adjacent(part, graph.parents) & ~part
    return part, graph.nodes & ~part & ~border, border
