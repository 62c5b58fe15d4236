"""The Lévy measure of a recursive linear model with positive jumps, (27) and Lemma 7.7."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from lambdaci.algebra.expr import ONE, Expr, add
from lambdaci.algebra.sign_sets import ANY_SIGN, NONZERO, ZERO_SIGN
from lambdaci.algebra.tropical import path_sums
from lambdaci.measures.kinds._recursive import Recursive
from lambdaci.measures.part import Part, Source
from lambdaci.measures.pieces import Piece
from lambdaci.measures.variables import members, subset_of


class Linear(Recursive):
    weight_signs = ANY_SIGN, ""
    diagonal_signs = NONZERO, "a diagonal entry is zero"

    def total(self, terms: list[Expr]) -> Expr:
        return add(*terms)

    def rational_total(self, terms: list[fmpq]) -> fmpq:
        return sum(terms, fmpq(0))

    def reaching(self, meeting: Sequence[int], missing: int) -> Iterator[Piece]:
        """Paths may cancel, so coefficients are needed: by ray or by variable, whichever are fewer."""
        candidates, region = sorted(self.candidates(meeting, missing)), self.source.region
        asked = {v for subset in (*meeting, missing) for v in members(subset & self.on)}
        doubts = []
        for j in candidates:
            if len(candidates) > len(asked):
                paths = {v: self.paths_to(v)[j] for v in asked if j in self.paths_to(v)}
            else:
                paths = path_sums(self.children, self.rank, j, ONE, self.total)
            signs = {v: region.signs(x) for v, x in paths.items() if v in asked}
            surely = subset_of(v for v, sign in signs.items() if not sign & ZERO_SIGN)
            perhaps = subset_of(v for v, sign in signs.items() if sign != ZERO_SIGN)
            if surely & missing or not all(perhaps & subset for subset in meeting):
                continue
            # Cases are needed only on a coefficient that settles whether the ray counts.
            if open_ := perhaps & (missing | next((subset for subset in meeting if not surely & subset), 0)):
                x = paths[next(members(open_))]
                doubts.append(region.doubt(x, f"it is not known whether the paths cancel: {x} may be 0"))
            else:
                yield self.stand_in(j, members(surely))
        if doubts:
            raise doubts[0]


def read(source: Source) -> list[Part]:
    return [Linear(source)]
