"""Nonnegativity, (B), (E0) and (E1)."""

from collections.abc import Sequence

from lambdaci.errors import located, most_useful, require
from lambdaci.kernel.checks.support import charged_piece
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.conditions import confirm
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact
from lambdaci.measures.measure import Measure
from lambdaci.measures.variables import members


def nonnegative(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    measure = setting.measure
    for condition in measure.conditions():
        confirm(condition, measure.region)
    return ()


def bounded(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    for part in setting.measure.parts:
        part.confirm_bounded()
    return [["each part has finite mass wherever one of its coordinates is bounded away from 0"]]


def doubtful_sets(measure: Measure, restricted: bool) -> list[tuple[int, int]]:
    """The (d, D) for which Λ⁰_D(y_d ≠ 0) has yet to be shown zero or infinite; all others then follow.

    If it is positive, some piece on a face F with d ∈ F ⊂ D has mass, and the set for (d, F) lies inside.
    """
    whole = measure.variables.all
    found: dict[tuple[int, int], None] = {}
    for part in measure.parts:
        if not part.explosive():
            for piece in part.whole:
                face = piece.face & whole
                if not piece.face & measure.zero and not piece.mass.zero_or_infinite and not piece.mass.zero:
                    found |= dict.fromkeys((1 << d, face if restricted else whole) for d in members(face))
    return list(found)


def explosive(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    measure, show, note = setting.measure, setting.variables.show, []
    for d, within in doubtful_sets(measure, restricted=fact.kind == "E1"):
        masses = [piece.mass for _, piece in measure.reaching([d], measure.variables.all & ~within)]
        if not any(mass.infinite for mass in masses):
            doubts = [
                mass.doubt(f"the mass of y_{show(d)} ≠ 0 within {{{show(within)}}} may be finite")
                for mass in masses
            ]
            raise most_useful(doubts)
        note.append([f"y_{show(d)} ≠ 0 has infinite mass on the faces within {{{show(within)}}}"])
    return note or [["each part has zero or infinite mass on each face, as in Remark 5.4"]]


def finite_margin(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    measure, variables = setting.measure, setting.variables
    with located("witness"):
        d, within = (variables.parse(witness[key].text()) for key in ("variable", "within"))
    require(d.bit_count() == 1 and d & within, "the witness is one variable, within a set")
    require(fact.kind == "E1" or within == variables.all, "(E0) is about the whole measure")
    outside = variables.all & ~within
    charged_piece(measure, [d], outside)
    for _, piece in measure.reaching([d], outside):
        if not piece.mass.finite and not piece.mass.zero:
            raise piece.mass.doubt("a mass is not shown to be finite")
    zero = f", y_{{{variables.show(outside)}}} = 0" if outside else ""
    return [[f"0 < Λ(y_{variables.show(d)} ≠ 0{zero}) < ∞"]]
