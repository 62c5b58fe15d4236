"""The papers' results, decided anew from the problem files that ship in `proofs/`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from lambdaci import files
from lambdaci.api.checking import Outcome, outcomes, read_task, substance
from lambdaci.api.deadline import Stopped, within
from lambdaci.api.problems import Problem, load
from lambdaci.api.results import Result, Verdict
from lambdaci.api.writing import problem_text
from lambdaci.errors import BadInput, Rejected, Undecided, unknown_name
from lambdaci.kernel.rules import shipped

TABLES = {
    "table-1": "Table 1: edges and connected sub-graphs of graphs with 10 nodes",
    "table-2": "Table 2: the modified densities of Section 5.4",
    "table-3": "Table 3: the densities of Example E.3 on the faces with y4 ≠ 0",
}
_DENSITY_TABLES: dict[str, tuple[str, dict[str, Any]]] = {
    "table-2": ("section-5-4", {"statement": "1 _||_ 3 | 2"}),
    "table-3": (
        "example-e-3",
        {
            "given": [4],
            "columns": [list(names) for names in ("1234", "124", "134", "234", "14", "24", "34", "4")],
        },
    ),
}


class Table(NamedTuple):
    text: str
    latex: str


@dataclass(frozen=True, repr=False)
class Reproduction:
    name: str
    title: str
    problem: Problem | None = None
    outcomes: tuple[Outcome, ...] = ()
    """One for each claim that the paper makes."""
    table: Table | None = None

    def __repr__(self) -> str:
        return f"<reproduction: {self.title}>"

    def __str__(self) -> str:
        return self._text([str(outcome.result) for outcome in self.outcomes])

    def brief(self) -> str:
        """Each verdict in a line, and the end of each refutation's proof, which holds the witness."""
        lines = []
        for result in (outcome.result for outcome in self.outcomes):
            lines.append(str(result).partition("\n")[0])
            if result.verdict == Verdict.REFUTED:
                lines += [f"    {line}".rstrip() for line in _witness(result)]
        return self._text(["\n".join(lines)] * bool(lines))

    def _text(self, verdicts: list[str]) -> str:
        blocks = [f"{self.title}\n{'=' * len(self.title)}"]
        blocks += [problem_text(substance(self.problem.tables)).strip()] if self.problem else []
        blocks += [self.table.text] if self.table else []
        failures = [
            f"{x.status.upper()}: {x.headline}\n{x.witness}" for x in self.outcomes if x.status != "ok"
        ]
        return "\n\n".join(blocks + verdicts + failures)

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "title": self.title,
            "problem": self.problem and self.problem.tables,
            "results": [outcome.as_json() for outcome in self.outcomes],
            "table": self.table and self.table._asdict(),
        }


def _witness(result: Result) -> list[str]:
    if result.counter:
        return ["for the measure", *problem_text(substance(result.counter)).splitlines()]
    notes = next((line.notes for line in reversed(result.lines) if line.notes), ())
    return [result.reason, *map("".join, notes)]


def _files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped("proofs").glob("*.toml"))}


def reproducible() -> list[str]:
    """The names that `reproduce` takes."""
    return [*_files(), *(name for name in TABLES if name not in _files())]


def resolve(name: str) -> str:
    """`Example E.1`, `example-e-1.toml` and `E.1` all name example-e-1."""

    def bare(text: str) -> str:
        return "-".join(re.findall(r"[^\W\d_]+|\d+", text.lower().removesuffix(".toml")))

    names = reproducible()
    found = [known for known in names if bare(known) == bare(name)]
    found = found or [known for known in names if bare(known).partition("-")[2] == bare(name)]
    if len(found) != 1:
        raise BadInput(f"{unknown_name('result', name, names)} (`lambdaci reproduce --list` lists them)")
    return found[0]


def _table_1() -> Table:
    from lambdaci.api.graphical import graph

    nodes = range(1, 11)
    edges = {
        "empty": [],
        "ring": [(v, v % 10 + 1) for v in nodes],
        "star": [(1, v) for v in nodes[1:]],
        "fully connected": list(combinations(nodes, 2)),
    }
    found = [graph(pairs, len(nodes)) for pairs in edges.values()]
    rows = [
        ["graph", *edges],
        ["edges", *(str(len(summary.edges)) for summary in found)],
        ["connected sub-graphs", *(str(summary.allowed) for summary in found)],
    ]
    text = "\n".join(
        f"{first:20}{''.join(f'{x:>{len(h) + 3}}' for x, h in zip(rest, edges, strict=True))}"
        for first, *rest in rows
    )
    head, *body = (" & ".join(row) + r" \\" for row in rows)
    return Table(text, "\n".join([r"\begin{tabular}{l|rrrr}", head, r"\hline", *body, r"\end{tabular}"]))


def _density_table(problem: Problem, options: dict[str, Any]) -> Iterator[Table]:
    from lambdaci.api.tables import density_table

    table = density_table(problem, **options)
    yield Table(table.text(), table.latex())


def reproduce(name: str, timeout: float | None = 60) -> Reproduction:
    """One result, found anew: no stored proof is read. Raises `Undecided` if a table cannot be made."""
    name = resolve(name)
    if name in _DENSITY_TABLES:
        stem, options = _DENSITY_TABLES[name]
        try:
            (table,) = within(timeout, _density_table, problem := load(_files()[stem]), options)
        except (Stopped, Rejected) as reason:
            raise Undecided(f"{name}: {reason}") from None
        return Reproduction(name, title_of(name), problem, (), table)
    counts = _table_1() if name == "table-1" else None
    if name not in _files():
        return Reproduction(name, title_of(name), table=counts)
    task = read_task(_files()[name], fresh=True)
    return Reproduction(
        name, title_of(name), Problem(task.tables, name), tuple(outcomes(task, timeout)), counts
    )


def title_of(name: str) -> str:
    return TABLES.get(name) or str(files.parse_toml(files.read_text(_files()[name])).get("title", name))
