"""Checking the `[claims]` of many files, as a test runner would."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from lambdaci import files
from lambdaci.api.deadline import Stopped, within
from lambdaci.api.finding import claim_lines, problem_files
from lambdaci.api.pool import Lost, Pool
from lambdaci.api.problems import Problem, inlined, listed_claims, result_of
from lambdaci.api.results import Result, Verdict, certificate
from lambdaci.api.verifying import read_certificate
from lambdaci.errors import BadInput, Rejected, located
from lambdaci.kernel.verdicts import establish
from lambdaci.measures.entries import Entry, Tables
from lambdaci.measures.facts import parse_claim

REPLAY_SECONDS = 600
"""Far more than any search gets by default, so that a slow machine still replays what a fast one found."""
REMARKS = ("claims", "title", "notes")


class Claim(NamedTuple):
    text: str
    expected: Verdict
    line: int | None


@dataclass(frozen=True)
class Outcome:
    claim: Claim
    result: Result
    replayed: bool = False
    seconds: float = 0.0

    @property
    def status(self) -> str:
        """`ok`, `broken` or `unknown`."""
        verdict = self.result.verdict
        return (
            "unknown" if verdict == Verdict.UNKNOWN else "ok" if verdict == self.claim.expected else "broken"
        )

    @property
    def headline(self) -> str:
        should = "hold" if self.claim.expected == Verdict.PROVED else "fail"
        link = "and" if self.status == "ok" else "but"
        return f"{self.claim.text} should {should}, {link} is {self.result.verdict}"

    @property
    def witness(self) -> str:
        """The proof, or the reason why there is none."""
        return str(self.result).partition("\n")[2]

    def as_json(self) -> dict[str, Any]:
        own = {"line": self.claim.line, "expected": self.claim.expected, "status": self.status}
        return self.result.as_json() | own | {"replayed": self.replayed}


@dataclass(frozen=True)
class CheckedFile:
    path: Path
    outcomes: tuple[Outcome, ...] = ()
    error: str = ""
    """The message, if the file is bad input."""


@dataclass(frozen=True)
class Checks:
    files: tuple[CheckedFile, ...]
    unfinished: tuple[Path, ...] = ()

    def having(self, *statuses: str) -> list[tuple[Path, Outcome]]:
        return [(file.path, x) for file in self.files for x in file.outcomes if x.status in statuses]

    @property
    def counts(self) -> dict[str, int]:
        counts = {status: len(self.having(status)) for status in ("ok", "broken", "unknown")}
        return counts | {"invalid": sum(bool(file.error) for file in self.files)}

    @property
    def status(self) -> int:
        """The exit status of `lambdaci check`."""
        counts = self.counts
        return (
            2
            if counts["invalid"]
            else 1
            if counts["broken"]
            else 3
            if counts["unknown"] or self.unfinished
            else 0
        )

    def __bool__(self) -> bool:
        raise TypeError("a claim may be ok, broken or unknown; compare `.status` with 0")

    def __repr__(self) -> str:
        return f"<checks: {', '.join(f'{n} {status}' for status, n in self.counts.items() if n)}>"

    def as_json(self) -> dict[str, Any]:
        return {
            "results": [{"file": str(f.path)} | x.as_json() for f in self.files for x in f.outcomes],
            "errors": [{"file": str(file.path), "message": file.error} for file in self.files if file.error],
            "unfinished": [str(path) for path in self.unfinished],
            "summary": self.counts | {"files": len(self.files)},
        }


class Task(NamedTuple):
    """A file's claims with all that is needed to check them, so that a worker opens no file."""

    path: Path
    tables: Tables
    claims: tuple[Claim, ...]
    stored: dict[str, tuple[str, Tables]]


def certificate_path(path: Path) -> Path:
    return path.with_suffix(".cert.json")


def substance(tables: Tables, also: Sequence[str] = ()) -> dict[str, Any]:
    return {key: value for key, value in tables.items() if key not in (*REMARKS, *also)}


def read_task(path: Path, fresh: bool = False) -> Task:
    with located(path):
        text = files.read_text(path)
        tables = inlined(files.parse_toml(text), path.parent)
        listed = listed_claims(tables)
    lines = claim_lines(text, [(key, typed) for key, typed, _, _ in listed])
    claims = [Claim(claim, verdict, line) for (*_, claim, verdict), line in zip(listed, lines, strict=True)]
    if not claims and "measure" in tables:
        # A proof of (B) is a proof that the measure is valid.
        claims = [Claim("B", Verdict.PROVED, None)]
    return Task(path, tables, tuple(claims), {} if fresh else _stored(path, tables))


def _stored(path: Path, tables: Tables) -> dict[str, tuple[str, Tables]]:
    """The proofs kept beside the file, if they were found for this very problem."""
    with suppress(BadInput, Rejected):
        kept = Entry(read_certificate(certificate_path(path)))
        if substance(kept["problem"].table()) == substance(tables):
            return {
                r["claim"].text(): (r["verdict"].text(), r["proof"].table()) for r in kept["results"].items()
            }
    return {}


def _save(task: Task, found: Iterable[Outcome]) -> None:
    """A claim that is unknown this time, as on a slower machine, keeps the proof that it had."""
    results = {outcome.claim.text: outcome.result for outcome in found}
    unknown = {claim for claim, result in results.items() if result.verdict == Verdict.UNKNOWN}
    for claim, (verdict, proof) in _stored(task.path, task.tables).items() if unknown else ():
        if claim in unknown and verdict in (Verdict.PROVED, Verdict.REFUTED):
            results[claim] = Result(claim, Verdict(verdict), "", proof=proof)
    files.write_json(
        certificate_path(task.path), certificate(task.tables, list(results.values())), updating=True
    )


def _replays(problem: Problem, stored: dict[str, tuple[str, Tables]]) -> Iterator[Outcome]:
    """The kernel checks each proof against the problem as it is now, so a stale one cannot pass."""
    setting = problem.setting
    for claim, (verdict, proof) in stored.items():
        start = perf_counter()
        try:
            established = establish(setting, parse_claim(claim, setting.variables), verdict, proof)
        except (BadInput, Rejected, RecursionError):
            continue
        result = result_of(claim, verdict, proof, established)
        yield Outcome(Claim(claim, result.verdict, None), result, True, perf_counter() - start)


def outcomes(task: Task, timeout: float | None) -> Iterator[Outcome]:
    problem = Problem(task.tables, str(task.path), lazy=True)
    for claim in task.claims:
        with located(f"{task.path}:{claim.line}" if claim.line else task.path):
            parse_claim(claim.text, problem.setting.variables)
    replayed: dict[str, Outcome] = {}
    if stored := {c.text: task.stored[c.text] for c in task.claims if c.text in task.stored}:
        with suppress(Stopped):
            for outcome in within(timeout and max(timeout, REPLAY_SECONDS), _replays, problem, stored):
                replayed[outcome.claim.text] = outcome
    with closing(
        problem.prove_each([c.text for c in task.claims if c.text not in replayed], timeout)
    ) as found:
        for claim in task.claims:
            start = perf_counter()
            if claim.text in replayed:
                yield replace(replayed[claim.text], claim=claim)
            else:
                yield Outcome(claim, next(found), False, perf_counter() - start)


def run_task(task: Task, timeout: float | None) -> CheckedFile:
    try:
        return CheckedFile(task.path, tuple(outcomes(task, timeout)))
    except BadInput as error:
        return CheckedFile(task.path, error=str(error))


class Checking:
    """A run of `check`. It yields each file in order; `so_far` is what is finished, even after Ctrl-C."""

    def __init__(
        self,
        paths: Iterable[str | PathLike[str]],
        *,
        timeout: float | None = 60,
        pool: Pool | None = None,
        save: bool = False,
        fresh: bool = False,
    ) -> None:
        self.paths = problem_files(paths)
        self.timeout, self.pool, self.save, self.fresh = timeout, pool or Pool(), save, fresh
        self._done: dict[Path, CheckedFile] = {}

    @property
    def so_far(self) -> Checks:
        finished = tuple(self._done[path] for path in self.paths if path in self._done)
        return Checks(finished, tuple(path for path in self.paths if path not in self._done))

    def __iter__(self) -> Generator[CheckedFile, None, None]:
        tasks = []
        for path in self.paths:
            try:
                tasks.append(read_task(path, self.fresh))
            except BadInput as error:
                self._done[path] = CheckedFile(path, error=str(error))
        with closing(self.pool.limited(run_task, tasks, self.timeout)) as finished:
            for path in self.paths:
                while path not in self._done:
                    index, checked = next(finished)
                    self._keep(tasks[index], checked)
                yield self._done[path]

    def _keep(self, task: Task, checked: CheckedFile | Lost) -> None:
        if isinstance(checked, Lost):
            claims = task.claims or [Claim("B", Verdict.PROVED, None)]
            lost = (Outcome(c, Result(c.text, Verdict.UNKNOWN, str(checked))) for c in claims)
            checked = CheckedFile(task.path, tuple(lost))
        elif self.save and not checked.error:
            try:
                _save(task, checked.outcomes)
            except BadInput as error:
                checked = replace(checked, error=str(error))
        self._done[task.path] = checked


def check(
    *paths: str | PathLike[str],
    timeout: float | None = 60,
    pool: Pool | None = None,
    save: bool = False,
    fresh: bool = False,
) -> Checks:
    """Check the claims of each file, and of every problem file under each folder.

    Proofs kept in NAME.cert.json are replayed unless `fresh`; `save` writes those files.
    """
    return Checks(tuple(Checking(paths, timeout=timeout, pool=pool, save=save, fresh=fresh)))
