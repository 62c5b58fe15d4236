"""One test for each claim of each problem file. Off unless `--lambdaci` or `lambdaci = true` is given."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from lambdaci.api.checking import Task


def pytest_addoption(parser: pytest.Parser) -> None:
    about = "collect the claims of lambdaci problem files as tests"
    group = parser.getgroup("lambdaci")
    group.addoption("--lambdaci", action="store_true", help=about)
    group.addoption("--lambdaci-timeout", type=float, default=60, metavar="SECONDS", help="for each claim")
    parser.addini("lambdaci", about, type="bool", default=False)


def pytest_collect_file(parent: pytest.Collector, file_path: Path) -> pytest.Collector | None:
    if file_path.suffix.lower() == ".toml" and (
        parent.config.getoption("lambdaci") or parent.config.getini("lambdaci")
    ):
        from lambdaci.api.finding import is_problem

        if is_problem(file_path):
            return ProblemFile.from_parent(parent, path=file_path)
    return None


class ProblemFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from lambdaci.api.checking import read_task
        from lambdaci.errors import BadInput

        try:
            task = read_task(self.path)
        except BadInput as error:
            raise self.CollectError(str(error)) from None
        for claim in task.claims:
            name = claim.text if claim.expected == "proved" else f"{claim.text} fails"
            yield ClaimTest.from_parent(self, name=name, task=task._replace(claims=(claim,)))
        if not task.claims:
            yield ClaimTest.from_parent(self, name="valid", task=task)


class ClaimTest(pytest.Item):
    def __init__(self, *, task: Task, **rest: Any) -> None:
        super().__init__(**rest)
        self.task = task

    def runtest(self) -> None:
        from lambdaci.api.checking import run_task

        checked = run_task(self.task, self.config.getoption("lambdaci_timeout"))
        if checked.error:
            pytest.fail(checked.error, pytrace=False)
        for outcome in checked.outcomes:
            if outcome.status != "ok":
                place = f"{self.path}:{outcome.claim.line or 1}"
                pytest.fail(f"{place}: {outcome.headline}\n{outcome.witness}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, next((claim.line - 1 for claim in self.task.claims if claim.line), 0), self.name
