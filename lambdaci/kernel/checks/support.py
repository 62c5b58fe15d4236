"""Where the measure has mass."""

from collections.abc import Sequence

from lambdaci.algebra.sign_sets import ZERO_SIGN
from lambdaci.errors import Rejected, located, most_useful, require
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact
from lambdaci.measures.measure import Measure
from lambdaci.measures.part import Explicit
from lambdaci.measures.variables import members, subset_of


def confirm_null(measure: Measure, meeting: Sequence[int], missing: int) -> None:
    for part, piece in measure.reaching(meeting, missing):
        if not piece.mass.zero:
            raise piece.mass.doubt(f"{part.source.entry.place} may have mass there")


def charged_piece(measure: Measure, meeting: Sequence[int], missing: int) -> Note:
    """Show that there is mass on a face that meets each set of `meeting` and misses `missing`."""
    doubts = []
    for part, piece in measure.reaching(meeting, missing):
        if piece.mass.positive:
            known = piece.face
            if isinstance(part, Explicit):
                known |= subset_of(
                    i for i, c in part.piece.coordinates.items() if not c.scale.signs & ZERO_SIGN
                )
            face = "the face" if isinstance(part, Explicit) else "a face that contains"
            shown = measure.variables.show(known & measure.variables.all)
            return [[f"{part.source.entry.place} ({part.kind}) has mass on {face} {{{shown}}}"]]
        doubts.append(piece.mass.doubt(f"it is not known whether {part.source.entry.place} has mass there"))
    raise most_useful(doubts) if doubts else Rejected("there is no mass")


def _faces(setting: Setting, fact: Fact) -> tuple[Sequence[int], int]:
    if fact.kind == "null":
        return fact.sets[:2], fact.sets[2]
    (face,) = fact.sets
    require(face, "the origin is no face")
    return [1 << v for v in members(face)], setting.variables.all & ~face


def no_mass(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    confirm_null(setting.measure, *_faces(setting, fact))
    return ()


def some_mass(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    return charged_piece(setting.measure, *_faces(setting, fact))


def explodes_jointly(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    """The proof of Proposition 5.1 needs infinite mass for just one variable that meets the other side."""
    (a, b, c), measure = fact.sets, setting.measure
    with located("witness"):
        v = 1 << setting.variables.index(witness["variable"].scalar())
    require(v & (a | b), "the variable must be in A or B")
    note = charged_piece(measure, [v, b if v & a else a], c)
    require(
        any(piece.mass.infinite for _, piece in measure.reaching([v], c)), "its mass is not shown infinite"
    )
    return [*note, [f"the restricted measure has infinite mass where y_{setting.variables.show(v)} ≠ 0"]]
