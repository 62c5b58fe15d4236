"""Measures on the cliques of a decomposable graph, glued by the factorisation (23) of Theorem 6.4.

At y, the cliques with y_C ≠ 0 must hang together by separators with y_S ≠ 0. The density is then the product
of their λ_C over the product of those λ_S.
"""

from collections.abc import Iterator
from functools import cached_property

from lambdaci.algebra.expr import ZERO, Expr, num
from lambdaci.algebra.formula import Condition
from lambdaci.algebra.sign_sets import ZERO_SIGN
from lambdaci.measures.chordal import Clique, junction_tree, union_of_cliques
from lambdaci.measures.entries import Entry
from lambdaci.measures.graphs import Graph
from lambdaci.measures.kinds._family import Family
from lambdaci.measures.kinds._graphical import MOST_FACES, Graphical, Orthant, densities
from lambdaci.measures.measure import read_parts
from lambdaci.measures.part import Part, Source
from lambdaci.measures.pieces import Coordinate, Piece
from lambdaci.measures.variables import subset_of


def _within(orthant: Orthant, subset: int) -> Orthant:
    return frozenset(item for item in orthant if subset >> item[0] & 1)


class Glued(Graphical):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        entry = source.keys("cliques")["cliques"]
        self.parts: dict[int, list[Part]] = {}
        self._entries: dict[int, Entry] = {}
        covered = 0
        for item in entry.items():
            nodes = subset_of(source.indices(item["on"]))
            if nodes & ~self.on:
                item.fail("a variable of this clique is not in `on`")
            if nodes in self.parts:
                item.fail("this clique is given twice; list its summands under `parts`")
            self.parts[nodes], self._entries[nodes] = list(self._read_clique(item, nodes)), item
            covered |= nodes
        self._graph = union_of_cliques(covered, self.parts)
        cliques = junction_tree(self._graph)
        if cliques is None:
            entry.fail("the graph is not decomposable: it has a cycle of four or more edges with no chord")
        self.cliques, self.on = cliques, covered
        if odd := {clique.nodes for clique in cliques} ^ set(self.parts):
            nodes = max(odd, key=int.bit_count)
            fault = "lies within another clique" if nodes in self.parts else "is a clique, but has no measure"
            entry.fail(f"{{{source.variables.show(nodes)}}} {fault}")
        self._tables: dict[tuple[int, int], dict[Orthant, Expr]] = {}

    def _read_clique(self, item: Entry, nodes: int) -> Iterator[Part]:
        for entry in item.only("on", "parts")["parts"].items() if "parts" in item else [item]:
            table = Entry({"on": item["on"].value, **entry.table()}, entry.place)
            for part in read_parts(table, self.source.scope, self.source.variables):
                if part.on & ~nodes:
                    entry.fail("a variable of this part is not in its clique")
                yield part

    @property
    def graph(self) -> Graph:
        return self._graph

    def _table(self, clique: int, keep: int) -> dict[Orthant, Expr]:
        if (clique, keep) not in self._tables:
            self._tables[clique, keep] = densities(self.source, self.parts[clique], keep)
        return self._tables[clique, keep]

    @cached_property
    def _summands(self) -> list[Part]:
        return [part for parts in self.parts.values() for part in parts]

    def conditions(self) -> Iterator[Condition]:
        yield from super().conditions()
        for part in self._summands:
            yield from part.conditions()
        show = self.source.variables.show
        for nodes, separator, parent in self.cliques:
            self._table(nodes, nodes)
            if parent is not None:
                other = self.cliques[parent].nodes
                mine, theirs = self._table(nodes, separator), self._table(other, separator)
                cause = f"its margin on {{{show(separator)}}} is not that of the clique {{{show(other)}}}"
                for orthant in mine | theirs:
                    gap = mine.get(orthant, ZERO) - theirs.get(orthant, ZERO)
                    yield Condition(gap, ZERO_SIGN, cause, self._entries[nodes].place)

    def confirm_bounded(self) -> None:
        """Each variable has the margin that its cliques give it."""
        for part in self._summands:
            part.confirm_bounded()

    def explosive(self) -> bool:
        def simple(nodes: int, parts: list[Part]) -> bool:
            return all(isinstance(part, Family) and part.on == nodes and part.regular() for part in parts)

        # Then each component of the graph is one face, with the mass of a margin.
        return all(simple(*item) for item in self.parts.items()) or super().explosive()

    def _needed(self, keep: int) -> list[tuple[Clique, int]]:
        """The cliques that do not integrate to 1, each with the variables that are kept or shared."""
        cliques = junction_tree(self._graph, keep) or []
        needs = [clique.nodes & keep for clique in cliques]
        found = []
        for i, clique in reversed(list(enumerate(cliques))):
            if needs[i] & ~clique.separator:
                found.append((clique, needs[i] | clique.separator))
                if clique.parent is not None:
                    needs[clique.parent] |= clique.separator
            elif clique.parent is not None:
                needs[clique.parent] |= needs[i]
        return found[::-1]

    def own_pieces(self, keep: int) -> Iterator[Piece]:
        faces: dict[Orthant, Expr] = {}
        for (nodes, separator, _), kept in self._needed(keep):
            table = self._table(nodes, kept)
            # Where the separator is zero, only one of its two sides is not.
            grown = {orthant: f for orthant, f in table.items() if not _within(orthant, separator)}
            for orthant, f in faces.items():
                if not (shared := _within(orthant, separator)):
                    grown[orthant] = f
                for own, g in table.items():
                    if shared and _within(own, separator) == shared:
                        grown[orthant | own] = f * g / self.divisor(self._table(nodes, separator)[shared])
            if len(faces := grown) > MOST_FACES:
                raise self.too_many_faces()
        for orthant, f in faces.items():
            shape = {i: Coordinate(num(sign), self.source.size(i)) for i, sign in sorted(orthant)}
            yield self.source.piece(shape, [self.source.size(i) for i in shape], f)


def read(source: Source) -> list[Part]:
    return [Glued(source)]
