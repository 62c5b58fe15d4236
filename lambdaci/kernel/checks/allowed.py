"""Which faces can have mass. Under (E1) a statement forbids those that meet A and B and miss C."""

from collections.abc import Iterator, Sequence

from lambdaci.errors import Rejected, require
from lambdaci.kernel.checks.logic import graph_of
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact
from lambdaci.measures.variables import members


def allowed_faces(
    statements: Sequence[Sequence[int]], needs: Sequence[int], off: int, used: set[int] | None = None
) -> Iterator[int]:
    """Faces that meet every set in `needs`, miss `off`, and that no statement forbids.

    Every such face contains one that is listed. If there is none, the statements at the positions
    that `used` collects suffice to show it.
    """
    pending = [(0, off)]
    while pending:
        on, off = pending.pop()
        # Each lack is a set of which the face must still take a variable; branch on the smallest.
        lacks = [(need & ~off, -1) for need in needs if not need & on]
        lacks += [(c & ~off, k) for k, (a, b, c) in enumerate(statements) if a & on and b & on and not c & on]
        if not lacks:
            yield on
            continue
        options, k = min(lacks, key=lambda lack: lack[0].bit_count())
        if used is not None and k >= 0:
            used.add(k)
        pending += reversed([(on | 1 << v, off | options & (1 << v) - 1) for v in members(options)])


def denied_faces(fact: Fact, whole: int) -> tuple[list[int], int]:
    """The faces that `fact` says have no mass: they meet each set of a list, and miss another set."""
    match fact.kind, fact.holds, fact.sets:
        case "null", True, (a, b, c):
            return [a, b], c
        case "zero", True, (w, on, off):
            return [w, *(1 << v for v in members(on))], off
        case "apart", True, (a, b, on, off):
            return [a, b, *(1 << v for v in members(on))], off
        case "charged", False, (face,) if face:
            return [1 << v for v in members(face)], whole & ~face
    raise Rejected("the fact does not say that some faces have no mass")


def forbidden(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    statements = premises[1:]
    require(all(each.kind == "independent" and each.holds for each in statements), "cite only statements")
    require(
        premises[0].kind == "E1" or not any(each.sets[2] for each in statements), "a condition needs (E1)"
    )
    faces = allowed_faces([each.sets for each in statements], *denied_faces(fact, setting.variables.all))
    if (face := next(faces, None)) is not None:
        raise Rejected(f"no statement forbids the face {setting.variables.show(face)}")
    return ()


def sourceless(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    sources = graph_of(premises[1]).sources(*denied_faces(fact, setting.variables.all))
    require(not sources, "such a face can be reached from one node")
    return ()
