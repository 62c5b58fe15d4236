"""No file is lost, and input past a limit is refused."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import lambdaci

linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev")
RAY = 'variables = 2\n{}\n[[measure]]\nkind = "ray"\ndirection = [1, 1]\n'


def command(*words, **streams):
    words = [sys.executable, "-m", "lambdaci", *words]
    return subprocess.run(words, stderr=subprocess.PIPE, text=True, **streams)


@pytest.mark.parametrize(
    "words", [("prove", "hr.toml", "B", "--certificate"), ("check", "hr.toml", "--junit")]
)
def test_a_file_that_the_problem_names_is_not_replaced(run, words):
    Path("hr.toml").write_text('variables = 2\n[[measure]]\nkind = "husler-reiss"\nvariogram = "g.csv"\n')
    Path("g.csv").write_text("0,1\n1,0\n")
    status, _, err = run(*words, "g.csv")
    assert (status, Path("g.csv").read_text()) == (2, "0,1\n1,0\n")
    assert "this is an input file" in err


def test_a_stored_proof_outlasts_a_run_that_is_too_short(run, stall):
    run("check", "model.toml", "--save")
    before = Path("model.cert.json").read_text()
    stall()
    assert run("check", "model.toml", "--save", "--fresh", "--timeout", "0.000001").status == 3
    assert run("check", "model.toml", "--fresh", "--junit", "model.cert.json").status == 2
    assert Path("model.cert.json").read_text() == before


def test_a_certificate_that_cannot_be_written_stops_no_other_file(run):
    Path("ray.toml").write_text(RAY.format(""))
    Path("model.cert.json").mkdir()
    status, _, err = run("check", ".", "--save")
    assert status == 2
    assert "model.cert.json: cannot be written" in err
    assert lambdaci.verify("ray.cert.json")


@linux
def test_a_certificate_is_written_although_nobody_reads_the_output(run):
    reader, writer = os.pipe()
    os.close(reader)
    assert command("prove", "model.toml", "E1", "--certificate", "a.json", stdout=writer).returncode == 141
    os.close(writer)
    with open("/dev/full", "w") as full:
        done = command("prove", "model.toml", "E1", "--certificate", "b.json", stdout=full)
    assert (done.returncode, done.stderr) == (2, "lambdaci: the system: No space left on device\n")
    assert lambdaci.verify("a.json") == lambdaci.verify("b.json") != []


@linux
def test_standard_output_is_added_to(run):
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        command("prove", "model.toml", "E1", "--certificate", "/dev/stdout", stdout=log)
    printed, brace, rest = Path("log").read_text(encoding="utf-8").partition('{\n "format"')
    assert printed.startswith("earlier\nproved: E1")
    assert lambdaci.verify(json.loads(brace + rest))


@linux
@pytest.mark.parametrize("name", ["/", "loop", "x" * 300])
def test_a_name_that_cannot_be_written_is_bad_input(run, name):
    Path("loop").symlink_to("loop")
    status, _, err = run("prove", "model.toml", "E1", "--certificate", name)
    assert status == 2
    assert "cannot be written" in err


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("notes = [[3]]", "notes: expected text"),
        ("title" + ".a" * 3000 + " = 1", "nested more than 100 deep"),
        ("[define]\nq = 0x" + "f" * 5000, "too long for TOML"),
        ('[define]\nq = "' + "1+" * 1_000_000 + '1"', "more than 2,000,000 characters"),
        ('[define]\nq = "' + "1" * 100_001 + '"\n[parameters]\np = "(0, q)"', "more than 100,000 digits"),
        ("constraints = [" + '"1 < 2",' * 101 + "]", "at most 100"),
        ('constraints = ["p < 1"]\n[parameters]\np = "(0, 2)"\n[[measure]]\nkind = "rays"', "unknown kind"),
        ('[[measure]]\nkind = "husler-reiss"\nvariogram = "g\\u0000.csv"', "not a file name"),
    ],
    ids=lambda text: text[:20],
)
def test_odd_input_is_refused_with_its_cause(run, lines, cause):
    Path("odd.toml").write_text(RAY.format(lines))
    status, _, err = run("prove", "odd.toml", "E1")
    assert status == 2
    assert cause in err


def test_long_names_are_refused(run):
    assert "more than 200 characters" in run("implies", "1 _||_ " + "9" * 5000).err


def test_the_time_limit_covers_reading_the_parts(run):
    names = [f"a{i}" for i in range(101)]
    ranges = "".join(f'{name} = "(0, 1)"\n' for name in names)
    chain = json.dumps([" < ".join(names)] * 50)
    Path("slow.toml").write_text(RAY.format(f"constraints = {chain}\n[parameters]\n{ranges}"))
    status, out, _ = run("prove", "slow.toml", "E1", "--timeout", "0.2")
    assert status == 3
    assert "no answer within 0.2 s" in out


def test_text_may_start_with_a_byte_order_mark_and_names_have_combining_accents():
    text = '\ufeffvariables = ["e\u0301"]\n[[measure]]\nkind = "density"\ndensity = "e\u0301^-2"\n'
    assert lambdaci.loads(text).prove("E1").verdict == "proved"


def test_a_grid_may_have_single_values_and_not_too_many(run):
    model = lambdaci.load("model.toml")
    assert [point.values for point in lambdaci.sweep(model, "B", {"p": 0.5})] == [{"p": "0.5"}]
    with pytest.raises(lambdaci.BadInput, match="100,000 points"):
        lambdaci.sweep(model, "B", {"p": range(10**12)})
