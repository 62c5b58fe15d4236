"""The exponent measure of a recursive max-linear model, (24) and Lemma 7.3."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from lambdaci.algebra.expr import Expr
from lambdaci.algebra.sign_sets import NONNEG, POS
from lambdaci.measures.kinds._recursive import Recursive, within_reach
from lambdaci.measures.part import Part, Source
from lambdaci.measures.pieces import Piece
from lambdaci.measures.variables import members


class MaxLinear(Recursive):
    weight_signs = POS, "the weight of an edge is not positive"
    diagonal_signs = POS, "a diagonal entry is not positive"

    def total(self, terms: list[Expr]) -> Expr:
        """The largest; only a comparison between two that may each be the largest is left to cases."""
        region, kept = self.source.region, list(dict.fromkeys(terms))
        for term in kept.copy():
            if any(other is not term and region.shows(other - term, NONNEG) for other in kept):
                kept.remove(term)
        if len(kept) > 1:
            raise region.doubt(
                kept[0] - kept[1], f"it is not known whether {kept[0]} or {kept[1]} is heavier"
            )
        return kept[0]

    def rational_total(self, terms: list[fmpq]) -> fmpq:
        return max(terms)

    def reaching(self, meeting: Sequence[int], missing: int) -> Iterator[Piece]:
        """The face of a ray is its node with all descendants, whatever the weights."""
        asked = {v for subset in meeting for v in members(subset)}
        for j in sorted(self.candidates(meeting, missing) - within_reach(self.parents, members(missing))):
            yield self.stand_in(j, asked & within_reach(self.children, [j]))


def read(source: Source) -> list[Part]:
    return [MaxLinear(source)]
