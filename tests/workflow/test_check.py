import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import lambdaci
from lambdaci.api.finding import claim_lines
from lambdaci.kernel.rules import Rulebook, rulebook
from lambdaci.search.measure_solver import MeasureSolver

RAY = 'variables = 2\n[[measure]]\nkind = "ray"\ndirection = [1, 1]\n'


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


@pytest.fixture
def no_search(monkeypatch):
    def give_up(*_):
        raise lambdaci.Undecided("too slow <&>")

    return lambda: monkeypatch.setattr(MeasureSolver, "solve", give_up)


def test_a_broken_claim_is_named_with_line_and_witness(run, broken):
    assert run("check", ".").status == 0
    write("model.toml", broken)
    status, out, _ = run("check", ".")
    line = broken.splitlines().index('holds = ["1 _||_ 3 | 2", "markov(1-2, 2-3)", "E1"]') + 1
    assert status == 1
    assert f"model.toml:{line}: 1 _||_ 3 | 2 should hold, but is refuted" in out
    assert "Take p = " in out
    assert out.endswith("4 claims in 1 file: 2 ok, 2 broken\n")


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        ('fails = ["1 _||_ 2"]', 0),
        ('never = ["1 _||_ 2"]', 0),
        ('fails = ["E1"]', 1),
        ('never = ["E1"]', 1),
        ('holds = ["1 _||_ 5"]', 2),
        ('hold = ["E1"]', 2),
        ('holds = "E1"', 2),
    ],
)
def test_statuses(run, claims, status):
    write("a.toml", f"{RAY}[claims]\n{claims}")
    ran = run("check", "a.toml")
    assert (ran.status, ran.err.count("\n")) == (status, status == 2)


def test_a_file_without_claims_must_be_valid(run):
    write("a.toml", RAY)
    write("b.toml", RAY + 'radial = "1/t"')
    status, out, err = run("check", ".", "--json")
    assert (status, json.loads(out)["summary"]["ok"]) == (2, 5)
    assert "b.toml: measure[1]: (B) fails" in err


def test_a_date_is_no_note(run):
    write("a.toml", f"notes = 2024-01-01\n{RAY}")
    assert "a.toml: notes: expected text" in run("check", "a.toml", "--save").err


def test_unknown_is_not_success(run, no_search):
    no_search()
    status, out, _ = run("check", ".")
    assert status == 3
    assert (
        "E1 should hold, but is unknown\nmodel.toml:26: 1 _||_ 2 | 3 should fail, but is unknown\n  too"
        in out
    )


def test_only_problem_files_are_collected(run):
    write("pyproject.toml", '[project]\nname = "x"')
    write("other.toml", "this is [not TOML")
    write(".hidden/a.toml", "variables = 0")
    write("env/pyvenv.cfg", "")
    write("env/a.toml", "variables = 0")
    write("deep/er/A.TOML", "\ufeff" + RAY.replace("\n", "\r\n"))
    assert [str(f.path) for f in lambdaci.check(".", "model.toml").files] == ["deep/er/A.TOML", "model.toml"]
    write("typo.toml", "variables = [")
    assert "typo.toml: not valid TOML" in run("check", ".").err
    assert run("check", "pyproject.toml").status == 2
    Path("empty").mkdir()
    assert "no problem file" in run("check", "empty").err
    assert "no such file" in run("check", "missing").err


def test_lines_of_claims():
    text = """notes = '''
holds = ["E1"]'''
claims.fails = ["E1"]  # holds = ["E1"]
claims."holds" = [
  # "E1",
  'B', "\\u00451",
  "E1",
]"""
    asked = [("holds", "B"), ("holds", "E1"), ("holds", "E1"), ("fails", "E1"), ("never", "E1")]
    assert claim_lines(text, asked) == [6, 6, 7, 3, None]


def test_kept_proofs_need_no_search(run, no_search):
    assert run("check", ".", "--save").status == 0
    assert run("verify", "model.cert.json").status == 0
    no_search()
    write("model.toml", "# a remark\n" + Path("model.toml").read_text().replace("A chain", "The chain"))
    status, out, _ = run("check", ".", "--timeout", "0.000001")
    assert (status, "(4 replayed)" in out) == (0, True)
    assert run("check", ".", "--fresh").status == 3


def test_a_stale_certificate_never_passes(run, broken):
    run("check", ".", "--save")
    write("model.toml", broken)
    status, out, _ = run("check", ".")
    assert (status, "replayed" in out) == (1, False)
    # Nor does one that was edited to match the new problem.
    kept = json.loads(Path("model.cert.json").read_text())
    write("model.cert.json", json.dumps(kept | {"problem": lambdaci.load("model.toml").tables}))
    assert run("check", ".").status == 1


@pytest.mark.parametrize("text", ["", "[1]", '{"problem": 1}', "<<<<<<< HEAD"])
def test_a_damaged_certificate_is_proved_afresh(run, text):
    write("model.cert.json", text)
    assert run("check", ".", "--save").status == 0
    assert "(4 replayed)" in run("check", ".").out


def test_removing_a_rule_breaks_kept_proofs(run, monkeypatch):
    run("check", ".", "--save")
    book = rulebook()
    fewer = Rulebook({name: rule for name, rule in book.rules.items() if name != "valid"}, book.wording)
    monkeypatch.setattr("lambdaci.kernel.steps.rulebook", lambda: fewer)
    assert run("check", ".").status == 3


def test_junit_and_annotations(run, broken, monkeypatch):
    write("a&b,<c>.toml", broken)
    write("bad.toml", 'variables = 2\nmeasure = []\n"\\u0001" = 1\n')
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    out = run("check", ".", "--junit", "out.xml").out
    root = ElementTree.parse("out.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["9", "2", "1"]
    case = root.find(".//failure/..")
    assert (case.get("file"), case.get("name"), case.get("line")) == ("a&b,<c>.toml", "1 _||_ 3 | 2", "25")
    marks = [line for line in out.splitlines() if line.startswith("::")]
    assert len(marks) == 3
    assert marks[1].startswith("::error file=a&b%2C<c>.toml,line=25,title=1 _||_ 3 | 2 should hold%2C but")
    assert json.loads(run("check", ".", "--json").out)["summary"]["broken"] == 2
    assert run("check", ".", "--junit", "model.toml").status == 2
    assert Path("model.toml").read_text().startswith("title")


def test_pytest_plugin(run, broken):
    write("broken.toml", broken)
    write("pyproject.toml", "[project]")

    def session(*words):
        command = [sys.executable, "-m", "pytest", "-q", "-p", "lambdaci.pytest_plugin", *words]
        return subprocess.run(
            command, capture_output=True, text=True, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        )

    assert "no tests ran" in session().stdout
    out = session("--lambdaci").stdout
    assert "2 failed, 6 passed" in out
    assert "broken.toml:25: 1 _||_ 3 | 2 should hold, but is refuted" in out
