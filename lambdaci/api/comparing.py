"""What changed between two versions of a problem."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, product
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from lambdaci.api import survey
from lambdaci.api.checking import substance
from lambdaci.api.deadline import Stopped, within
from lambdaci.api.problems import Problem, load
from lambdaci.api.results import Result, Verdict, assumptions_of
from lambdaci.errors import BadInput
from lambdaci.measures.facts import parse_claim

ALL_STATEMENTS_UP_TO, ELEMENTARY_UP_TO, PAIRS_UP_TO = 4, 5, 10
_RANK = {"never": 0, "fails": 0, "absent": 0, "sometimes": 1, "always": 2, "holds": 2, "present": 2}


class Change(NamedTuple):
    what: str
    """`statement`, `face`, `condition`, `claim`, `premise`, `variable`, `parameter` or `class`."""
    name: str
    old: str
    new: str
    witness: Result | None = None
    """The refutation, on the side where it fails."""

    @property
    def direction(self) -> str:
        """`gained`, `lost` or `changed`; `open` if one side is unknown."""
        if "unknown" in (self.old, self.new):
            return "open"
        return (
            "changed" if self.old not in _RANK else "gained" if _RANK[self.new] > _RANK[self.old] else "lost"
        )


@dataclass(frozen=True)
class Diff:
    same: Verdict
    """The verdict on "the two are the same measure"; for premises, on their equivalence."""
    reason: str
    changes: tuple[Change, ...] = ()
    open: tuple[Change, ...] = ()
    """What is unknown on one side or both."""
    examined: str = ""

    @property
    def status(self) -> int:
        """The exit status of `lambdaci diff`: 0 nothing changed, 1 something did, 3 it cannot tell."""
        return 1 if self.changes or self.same == Verdict.REFUTED else 0 if self.same == Verdict.PROVED else 3

    def __bool__(self) -> bool:
        raise TypeError("there are three possible answers; look at `.status`")

    def __repr__(self) -> str:
        return f"<diff: same is {self.same}; {len(self.changes)} changes>"

    def as_json(self) -> dict[str, Any]:
        def listed(changes: Sequence[Change]) -> list[dict[str, Any]]:
            return [
                c._asdict()
                | {
                    "direction": c.direction,
                    "witness": c.witness.as_json() if c.witness is not None else None,
                }
                for c in changes
            ]

        answer = {"same": self.same, "reason": self.reason, "examined": self.examined}
        return answer | {"changes": listed(self.changes), "open": listed(self.open)}


def _version(given: Problem | str | PathLike[str], other: Problem | str | PathLike[str]) -> Problem:
    if isinstance(given, Problem):
        return given
    text = os.fspath(given)
    if (
        os.path.exists(text)
        or not isinstance(given, str)
        or (":" not in text and text.lower().endswith(".toml"))
    ):
        return load(text)
    from lambdaci.api.revisions import load_revision

    revision, _, path = text.partition(":")
    if not path and not isinstance(other, Problem):
        path = os.fspath(other) if os.path.exists(other) else os.fspath(other).partition(":")[2]
    return load_revision(revision, Path(path)) if path else load(text)


def diff(
    old: Problem | str | PathLike[str], new: Problem | str | PathLike[str], timeout: float | None = 20
) -> Diff:
    """Each is a problem, a file, `REVISION:FILE` or a git revision of the other; `timeout` is per claim."""
    first, second = _version(old, new), _version(new, old)
    if ("given" in first.tables) != ("given" in second.tables):
        raise BadInput("one describes a measure and the other premises; these cannot be compared")
    before, after = dict.fromkeys(first.variables), dict.fromkeys(second.variables)
    changes = [Change("variable", x, "present", "absent") for x in before if x not in after]
    changes += [Change("variable", x, "absent", "present") for x in after if x not in before]
    # Proving (B) is what refuses an invalid measure.
    valid = [problem.prove("B", timeout) for problem in (first, second) if "measure" in problem.tables]
    if substance(first.tables) == substance(second.tables):
        return Diff(Verdict.PROVED, "they are written alike")
    if not valid:
        return _premises(first, second, changes, timeout)
    if changes:
        same, reason = Verdict.REFUTED, "the variables differ"
    elif doubts := [result.reason for result in valid if result.verdict == Verdict.UNKNOWN]:
        return Diff(Verdict.UNKNOWN, doubts[0])
    else:
        from lambdaci.api.sameness import sameness

        try:
            ((same, reason),) = within(timeout, sameness, first, second)
        except Stopped as stop:
            same, reason = Verdict.UNKNOWN, f"{stop}; try a longer timeout"
    if assumed := assumptions_of(valid):
        reason += f" (assuming {', '.join(assumed)})"
    if same == Verdict.PROVED:
        return Diff(same, reason)
    names = [name for name in before if name in after]
    statements, examined = _statements(names)
    asked = [("condition", "E0"), ("condition", "E1"), *(("statement", text) for text in statements)]
    changes += [*_ranges(first, second), *_verdicts(first, second, asked, timeout)]
    if before != after:
        return _settled(same, reason, changes, f"(E0), (E1), {examined}on the common variables")
    faces, complete = _faces(first, second, timeout)
    examined = f"(E0), (E1), {examined}{'every face' if complete else 'some faces'} and the files' claims"
    return _settled(same, reason, changes + faces, examined)


def _settled(same: Verdict, reason: str, changes: list[Change], examined: str) -> Diff:
    known = [change for change in changes if change.direction != "open"]
    if same == Verdict.UNKNOWN and any(change.what != "parameter" for change in known):
        same, reason = Verdict.REFUTED, "they differ in what holds"
    return Diff(same, reason, tuple(known), tuple(c for c in changes if c.direction == "open"), examined)


def _statements(names: Sequence[str]) -> tuple[list[str], str]:
    """The statements to compare, as many as is quick, and words for them."""
    if len(names) > PAIRS_UP_TO:
        return [], ""
    if len(names) > ELEMENTARY_UP_TO:
        pairs = {
            (u, v): f"{u} _||_ {v} | {','.join(x for x in names if x not in (u, v))}"
            for u, v in combinations(names, 2)
        }
        return [*(f"{u} _||_ {v}" for u, v in pairs), *pairs.values()], "each pair given none or all others, "
    everything, found = len(names) <= ALL_STATEMENTS_UP_TO, []
    for roles in product("abc ", repeat=len(names)):
        a, b, c = ([i for i, role in enumerate(roles) if role == side] for side in "abc")
        if a and b and (len(a), a) < (len(b), b) and (everything or len(b) == 1):
            found.append((len(a + b + c), len(c), a, b, c))
    texts = [[",".join(names[i] for i in side) for side in sides] for _, _, *sides in sorted(found)]
    words = "every statement, " if everything else "every statement about two single variables, "
    return [f"{a} _||_ {b} | {c}".removesuffix(" | ") for a, b, c in texts], words


def _verdicts(
    old: Problem, new: Problem, asked: list[tuple[str, str]], timeout: float | None
) -> Iterator[Change]:
    questions: dict[object, tuple[str, str]] = {}
    # A claim about the whole index set means something else once that has changed.
    listed = (
        [("claim", claim) for claim, _ in (*old.claims, *new.claims)]
        if set(old.variables) == set(new.variables)
        else []
    )
    for what, claim in asked + listed:
        with suppress(BadInput):
            fact = parse_claim(claim, old.setting.variables)
            if fact.kind == "independent":
                fact = fact._replace(sets=(*sorted(fact.sets[:2]), fact.sets[2]))
            if fact.kind not in ("iff", "equation"):  # these may name what only one file declares
                questions.setdefault(fact, (what, claim))
    claims = [claim for _, claim in questions.values()]
    words = {Verdict.PROVED: "holds", Verdict.REFUTED: "fails", Verdict.UNKNOWN: "unknown"}
    answers = [list(problem.prove_each(claims, timeout)) for problem in (old, new)]
    for (what, claim), before, after in zip(questions.values(), *answers, strict=True):
        if before.verdict != after.verdict or before.verdict == Verdict.UNKNOWN:
            witness = next((result for result in (after, before) if result.verdict == Verdict.REFUTED), None)
            yield Change(what, claim, words[before.verdict], words[after.verdict], witness)


def _faces(old: Problem, new: Problem, timeout: float | None) -> tuple[list[Change], bool]:
    """The changes, and whether every face that may have mass was looked at."""
    candidates = [survey.candidate_faces(problem, timeout) for problem in (new, old)]
    faces = {frozenset(face): face for listed, _ in candidates for face in listed}
    claims = [survey.face_claim(face) for face in faces.values()]
    before, after = (survey.states(problem, claims, timeout) for problem in (old, new))
    changes = [
        Change("face", f"{{{','.join(face)}}}", was, now)
        for face, was, now in zip(faces.values(), before, after, strict=True)
        if was != now or was == "unknown"
    ]
    return changes, all(complete for _, complete in candidates)


def _ranges(old: Problem, new: Problem) -> Iterator[Change]:
    """Ranges that are certainly not the same: plain intervals that differ."""
    if not any(
        problem.setting.scope.region.facts or problem.tables.get("constraints") for problem in (old, new)
    ):
        theirs = {x.name: x.range for x in new.setting.scope.symbols}
        for x in old.setting.scope.symbols:
            if theirs.get(x.name, x.range) != x.range:
                yield Change(
                    "parameter", x.name, old.tables["parameters"][x.name], new.tables["parameters"][x.name]
                )


def _premises(old: Problem, new: Problem, changes: list[Change], timeout: float | None) -> Diff:
    if old.setting.class_ != new.setting.class_:
        changes.append(Change("class", "of measures", old.setting.class_, new.setting.class_))
    if changes:
        return Diff(Verdict.REFUTED, "they are about different measures", tuple(changes))
    if old.tables.get("rule") != new.tables.get("rule"):
        return Diff(Verdict.UNKNOWN, "they assume different rules of their own")
    for asked, source in ((new, old), (old, new)):
        for result in asked.prove_each(source.tables["given"], timeout):
            if result.verdict != Verdict.PROVED:
                state, witness = ("fails", result) if result.verdict == Verdict.REFUTED else ("unknown", None)
                states = ("holds", state) if asked is new else (state, "holds")
                changes.append(Change("premise", result.claim, *states, witness))
    if not changes:
        return Diff(Verdict.PROVED, "each set of premises follows from the other")
    return _settled(Verdict.UNKNOWN, "a premise was neither derived nor refuted", changes, "each premise")
