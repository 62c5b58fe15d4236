"""A binary linear code: unit mass for each sum of `generators`, with the states 1 and 2 for the bits 0 and 1.

The points are atoms or, if `repeated`, a ladder. They are listed only if counting by ranks does not serve.
"""

from collections.abc import Iterator, Sequence

from lambdaci.algebra.expr import ONE, num
from lambdaci.errors import Undecided
from lambdaci.measures.part import Part, Source
from lambdaci.measures.pieces import Coordinate, Piece
from lambdaci.measures.tables import Code, read_code

MOST_LISTED_BITS = 12


class CodePart(Part):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.code = read_code(source.keys("generators", "repeated"), source.on)

    def own_pieces(self, keep: int) -> Iterator[Piece]:
        kept = {v: form for v, form in self.code.forms.items() if keep >> v & 1}
        # Bits that are not needed to tell the marginal's points apart only multiply the masses.
        code = Code(kept, self.code.bits, self.code.repeated).reduced()
        if code.bits > MOST_LISTED_BITS:
            raise Undecided(f"the code has more than 2^{MOST_LISTED_BITS} points on these variables")
        mass = num(1 << self.code.bits - code.bits)
        for point in code.table().points:
            coordinates = {v: Coordinate(num(state)) for v, state in point.items()}
            yield Piece(coordinates, (), mass, self.source.region, ladder=code.repeated or None)

    def reaching(self, meeting: Sequence[int], missing: int) -> Iterator[Piece]:
        """All points lie on one face, so any one can stand for them."""
        if not self.on & missing and all(self.on & subset for subset in meeting):
            corner = dict.fromkeys(self.code.forms, Coordinate(ONE))
            yield self.source.placed(
                Piece(corner, (), ONE, self.source.region, ladder=self.code.repeated or None)
            )

    def confirm_bounded(self) -> None:
        """Finitely many points lie outside any neighbourhood of the origin."""

    def explosive(self) -> bool:
        return self.code.repeated


def read(source: Source) -> list[Part]:
    return [CodePart(source)]
