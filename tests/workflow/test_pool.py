import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import lambdaci
from lambdaci import Pool
from lambdaci.api import deadline
from lambdaci.api.deadline import within
from lambdaci.commands.new import STARTERS

linux = pytest.mark.skipif(sys.platform != "linux", reason="workers must inherit the test's functions")


def deadly():
    """A function that kills its worker on a task whose marker file is missing, after making that file."""

    def work(task):
        number, marker = task
        if marker and not os.path.exists(marker):
            if os.path.isdir(os.path.dirname(marker)):
                open(marker, "w").close()
            os._exit(1)
        return number * number

    return work


def survives_deaths(pool, folder):
    tasks = [(n, str(folder / "died") if n == 3 else "") for n in range(8)]
    assert list(pool.map(deadly(), tasks)) == [n * n for n in range(8)]
    assert (folder / "died").exists()


def starters(broken):
    for kind, text in (STARTERS | {"broken": broken, "bad": "variables = 0"}).items():
        Path(f"{kind}.toml").write_text(text, encoding="utf-8")


@linux
def test_a_worker_dies(tmp_path):
    survives_deaths(Pool(2), tmp_path)
    found = dict(Pool(2).finished(deadly(), [(2, str(tmp_path / "no" / "way")), (3, "")]))
    assert (isinstance(found[0], lambdaci.Undecided), found[1]) == (True, 9)


def test_errors_keep_their_kind():
    with pytest.raises(lambdaci.BadInput, match="cannot be read"):
        list(Pool(2).map(lambdaci.load, ["missing-1.toml", "missing-2.toml"]))
    with pytest.raises(RuntimeError, match="ValueError"):
        list(Pool(2).map(int, ["1", "x"]))


SWEEP = ("sweep", "model.toml", "charged(1)", "1 _||_ 3 | 2", "--at", "p=1/4:1:4", "--json")


def test_results_do_not_depend_on_the_workers(run, broken):
    starters(broken)
    for command in (("check", ".", "-v"), SWEEP):
        assert run(*command) == run(*command, "--jobs", "3") == run(*command, "--jobs")


def test_on_a_cluster(run, broken, tmp_path):
    distributed = pytest.importorskip("distributed")
    starters(broken)
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=60, **local) as cluster:
        address = cluster.scheduler_address
        assert address.startswith("tcp://127.0.0.1:")
        for command in (("check", ".", "--json"), SWEEP, ("census", "3")):
            assert run(*command)[:2] == run(*command, "--scheduler", address)[:2]
        survives_deaths(Pool(scheduler=address), tmp_path)


STUCK = """
import sys, time
from lambdaci.cli import main
from lambdaci.search.measure_solver import MeasureSolver
solve = MeasureSolver.solve
def slow(self, claim):
    return time.sleep(500) if self.setting.problem.title == "stuck" else solve(self, claim)
MeasureSolver.solve = slow
sys.exit(main(sys.argv[1:]))
"""


@linux
@pytest.mark.parametrize(("jobs", "stuck"), [("1", "z.toml"), ("2", "a.toml")])
def test_ctrl_c_keeps_what_is_finished(run, jobs, stuck):
    Path(stuck).write_text('title = "stuck"\nvariables = 1\nmeasure = []')
    Path("n.toml").write_text("variables = 1\nmeasure = []")
    command = [
        sys.executable,
        "-c",
        STUCK,
        "check",
        ".",
        "--save",
        "--json",
        "--timeout",
        "400",
        "--jobs",
        jobs,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while not Path("n.cert.json").exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        # The pipes close only when every process that it started has ended.
        out, err = process.communicate(timeout=100)
    assert (process.returncode, err) == (130, "")
    assert stuck in json.loads(out)["unfinished"]
    assert [result["verdict"] for result in json.loads(out)["results"]][:4] == [*["proved"] * 3, "refuted"]


@pytest.mark.parametrize("fork", [sys.platform == "linux", False])
def test_time_limits(fork, monkeypatch):
    monkeypatch.setattr(deadline, "FORK", fork)
    assert lambdaci.loads(STARTERS["ray"]).prove("E1", timeout=60).verdict == "proved"
    with pytest.raises(deadline.Stopped, match="no answer within"):
        list(deadline.within(0.05, map, time.sleep, [500]))
    with pytest.raises(deadline.Stopped, match="was ended"):
        list(deadline.within(60, map, os._exit, [1]))


def limit_and_process(task, timeout):
    if task == "slow" and timeout is None:
        time.sleep(60)
    return timeout, os.getpid()


def test_quick_tasks_share_a_process_and_a_slow_one_gets_its_whole_time():
    found = dict(Pool().limited(limit_and_process, ["quick", "quick", "slow", "quick"], 30))
    assert found[0] == found[1] != (None, os.getpid())
    assert found[2] == found[3] == (30, os.getpid())


def test_an_error_keeps_its_kind_under_a_time_limit():
    def undecided():
        raise lambdaci.Undecided("too hard")

    with pytest.raises(lambdaci.Undecided, match="too hard"):
        next(within(30, undecided))
