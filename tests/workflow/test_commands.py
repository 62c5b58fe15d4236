import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import lambdaci
from lambdaci.commands.new import STARTERS
from lambdaci.kernel import problem as kernel
from lambdaci.kernel.rules import rulebook, shipped
from lambdaci.measures.measure import kinds

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("kind", STARTERS)
def test_each_starter_passes(run, kind):
    assert run("new", "a.toml", "--kind", kind, "--schema").status == 0
    assert run("check", "a.toml").status == 0
    assert json.loads(Path("lambdaci.schema.json").read_text()) == json.loads(run("schema").out)


def test_new_overwrites_nothing(run):
    Path("a.toml").write_text("mine")
    assert (run("new", "a.toml").status, Path("a.toml").read_text()) == (2, "mine")


def test_the_schema_agrees_with_the_loader():
    jsonschema = pytest.importorskip("jsonschema")
    schema = lambdaci.json_schema()
    jsonschema.Draft7Validator.check_schema(schema)
    assert set(schema["properties"]) == {
        *kernel.COMMON_KEYS,
        *kernel.MEASURE_KEYS,
        *kernel.PREMISE_KEYS,
        "rules",
    }
    part = schema["definitions"]["part"]
    assert part["properties"]["kind"]["enum"] == sorted(kinds())
    for case in part["allOf"]:
        with pytest.raises(lambdaci.BadInput, match="known: ") as refusal:
            lambdaci.measure(2, lambdaci.part(case["if"]["properties"]["kind"]["const"], zzzzzz=1))
        assert set(str(refusal.value).partition("known: ")[2].split(", ")) == set(case["then"]["properties"])
    validator = jsonschema.Draft7Validator(schema)
    for text in [*STARTERS.values(), *(path.read_text("utf-8") for path in shipped("proofs").glob("*.toml"))]:
        validator.validate(tomllib.loads(text))
    assert not validator.is_valid(tomllib.loads(STARTERS["density"].replace("weight", "wieght")))


def test_sweep(run):
    status, out, _ = run("sweep", "model.toml", "charged(1)", "--at", "p=0.5:1:3")
    assert (status, out.split()) == (1, ["p", "charged(1)", "1/2", "proved", "3/4", "proved", "1", "refuted"])
    for grid in ("p=0", "q=1", "p", "p=1:2", "p=0:1:1", "p=y1", "p=1/0"):
        assert run("sweep", "model.toml", "--at", grid).status == 2


def test_sweep_passes_over_points_outside_the_constraints():
    ranges = {"a": "[0, 1]", "b": "[0, 1]", "c": "(0, 1)"}
    problem = lambdaci.measure(2, lambdaci.ray(["a", "b + c"]), parameters=ranges, constraints=["a + b < 2"])
    points = lambdaci.sweep(problem, "1 _||_ 2", {"a": [0, 1], "b": [0.5, 1]})
    assert [[r.verdict for r in point.results] for point in points] == [
        ["proved"],
        ["proved"],
        ["refuted"],
        [],
    ]


def test_reproduce(run):
    assert run("reproduce", "Example 3.6", "E.1", "table-1", "table-3", "-o", "out").status == 0
    assert run("verify", "out/example-3-6.cert.json").status == run("check", "out", "--fresh").status == 0
    assert Path("out/table-3.tex").exists()
    last = Path("out/table-1.txt").read_text().partition("connected sub-graphs  ")[2].split()[:4]
    assert last == [str(n) for n in (10, 9 * 10 + 1, 2**9 + 9, 2**10 - 1)]
    assert "not empty" in run("reproduce", "E.1", "-o", "out").err
    assert "refuted: L4" in run("reproduce", "3.6").out
    assert run("reproduce", "example-9").status == 2


def test_reproduce_notices_a_broken_result(run, broken, monkeypatch):
    Path("model.toml").write_text(broken)
    monkeypatch.setattr("lambdaci.api.reproducing.shipped", lambda _: Path())
    status, out, _ = run("reproduce", "model")
    assert (status, "BROKEN: 1 _||_ 3 | 2 should hold" in out) == (1, True)


def test_the_docs_name_what_exists():
    papers, commands = ((DOCS / name).read_text("utf-8") for name in ("papers.md", "commands.md"))
    cited = {
        name
        for cell in re.findall(r"[Rr]ules? ((?:`[\w-]+`(?:, )?)+)", papers)
        for name in re.findall(r"[\w-]+", cell)
    }
    assert cited
    assert cited <= set(rulebook().rules)
    assert [name for name in lambdaci.reproducible() if f"`{name}`" not in papers] == []
    names = [path.stem for path in Path(lambdaci.__file__).with_name("commands").glob("[a-z]*.py")]
    assert [name for name in names if f"`{name}" not in commands] == []
    python = (DOCS / "python.md").read_text("utf-8")
    assert [name for name in lambdaci.__all__ if not re.search(rf"`{name}\b", python)] == []


def test_options_may_stand_between_claims(run):
    assert len(json.loads(run("prove", "model.toml", "E1", "--json", "B").out)["results"]) == 2
    assert "did you mean 'check'" in run("chek").err


def test_prove_loads_no_heavy_library(run):
    code = "import sys; from lambdaci.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = set(
        subprocess.run(
            [sys.executable, "-c", code, "prove", "model.toml", "E1"],
            capture_output=True,
            text=True,
            check=True,
        ).stdout.split()
    )
    assert "lambdaci.api.problems" in loaded
    assert not loaded & {
        "sympy",
        "numpy",
        "networkx",
        "z3",
        "multiprocessing",
        "lambdaci.reports",
        "lambdaci.api.pool",
    }
