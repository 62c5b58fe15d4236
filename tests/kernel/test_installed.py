"""The package works when installed, away from the checkout, with its rules and proofs."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def run(*words, **options):
    done = subprocess.run(
        list(map(str, words)), capture_output=True, encoding="utf-8", check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_proves_and_verifies(origin, tmp_path):
    source, target, work = tmp_path / "source", tmp_path / "target", tmp_path / "work"
    for name in ("lambdaci", "rules", "proofs"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    if origin == "wheel":
        run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, source)
        (package,) = tmp_path.glob("*.whl")
    else:
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        for words in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@test.invalid", "commit", "-m", "test"],
        ):
            run("git", *words, cwd=source)
        package = f"git+{source.as_uri()}"
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", target, package)
    shipped = {path.relative_to(target / "lambdaci") for path in (target / "lambdaci").rglob("*")}
    assert {path.relative_to(source / "lambdaci") for path in (source / "lambdaci").rglob("*.py")} <= shipped

    # With -S no path hook of the development install can lead back to the checkout.
    paths = [target, sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    options = {"cwd": work, "env": os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}}
    work.mkdir()
    lambdaci = [sys.executable, "-S", "-m", "lambdaci"]
    example = target / "lambdaci" / "proofs" / "example-e-3.toml"
    assert "proved: never L5" in run(
        *lambdaci, "prove", example, "never L5", "--certificate", "c.json", **options
    )
    assert "verified proved: never L5" in run(*lambdaci, "verify", "c.json", **options)
    assert "Example 3.6" in run(*lambdaci, "reproduce", "example-3-6", **options)
