import time
from pathlib import Path
from typing import NamedTuple

import pytest

from lambdaci.cli import main
from lambdaci.commands.new import STARTERS
from lambdaci.search.measure_solver import MeasureSolver


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds the starter file, as model.toml."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    Path("model.toml").write_text(STARTERS["density"], encoding="utf-8")

    def run(*words):
        status = main([str(word) for word in words])
        ran = Ran(status, *capsys.readouterr())
        assert status != 4, ran.err
        return ran

    return run


@pytest.fixture
def stall(monkeypatch):
    """Once called, no search ends. A quick one could answer before the time limit is looked at."""
    return lambda: monkeypatch.setattr(MeasureSolver, "solve", lambda *_: time.sleep(60))


@pytest.fixture
def broken():
    """The starter with a density that does not factorise."""
    return STARTERS["density"].replace("p*k(y1, y2)*k(y2, y3)*y2^2", "6*p/(y1 + y2 + y3)^4")
