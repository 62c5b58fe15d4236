"""What forests and glued measures share: they are built from smaller parts, and Markov by construction."""

from collections.abc import Iterable

from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import Expr, add, call
from lambdaci.algebra.sign_sets import POS
from lambdaci.errors import Undecided
from lambdaci.measures.graphs import Graph
from lambdaci.measures.part import Part, Source
from lambdaci.measures.variables import members

MOST_FACES = 3000

Orthant = frozenset[tuple[int, int]]
"""The nonzero coordinates, each with its sign."""


class Graphical(Part):
    @property
    def graph(self) -> Graph:
        """The part is globally Markov with respect to it."""
        raise NotImplementedError

    def divisor(self, margin: Expr) -> Expr:
        """Where a margin vanishes so does the density, and any divisor will do."""
        return margin if shown(margin, POS, self.source.region) else margin + call("atleast", -margin)

    def too_many_faces(self) -> Undecided:
        return Undecided(f"{self.source.entry.place} has more than {MOST_FACES:,} faces on these variables")


def densities(source: Source, parts: Iterable[Part], keep: int) -> dict[Orthant, Expr]:
    """The marginal density of a sum of parts on each orthant of each face, in the coordinates' sizes."""
    terms: dict[Orthant, list[Expr]] = {}
    sizes = {i: source.size(i) for i in members(keep)}
    for part in parts:
        for piece in part.pieces(keep) if part.on & keep else ():
            if piece.singular:
                if not piece.mass.zero:
                    cause = "only densities can be joined, and this part has an atom or a ray off the axes"
                    if piece.mass.positive:
                        part.source.entry.fail(cause)
                    raise piece.mass.doubt(f"{part.source.entry.place}: {cause}")
            elif piece.face:
                density = piece.density_in(piece.chart(0, sizes))
                terms.setdefault(frozenset(piece.orthant.items()), []).append(density)
    return {orthant: add(*found) for orthant, found in terms.items()}
