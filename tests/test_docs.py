"""Every example in the README and the docs runs, each page top to bottom in a folder of its own.

```toml title=NAME    (or csv, or any other language) is written to the file NAME
```console            each "$ lambdaci …" is run and must print the lines after it; "..." skips any lines.
                      "$ echo $?" gives the last exit status; "$ cat", "$ cp" and "$ ls" work too
```pycon              is a doctest
"""

import contextlib
import doctest
import io
import re
import shlex
import shutil
from pathlib import Path

import pytest

from lambdaci.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def matches(expected, printed):
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + "\n"
        for line in expected.rstrip().splitlines()
    )
    return re.fullmatch(pattern, "".join(f"{line.rstrip()}\n" for line in printed.rstrip().splitlines()))


def run_line(line, status):
    """What the command prints, and its exit status."""
    program, *words = shlex.split(line, comments=True)
    if program == "lambdaci":
        target = None
        if words[-2:-1] == [">"]:
            *words, _, target = words
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err if target else out):
            try:
                status = main(words)
            except SystemExit as stop:
                status = stop.code
        assert status != 4, out.getvalue() + err.getvalue()
        if target:
            Path(target).write_text(out.getvalue(), encoding="utf-8")
        return (err if target else out).getvalue(), status
    if program == "echo" and words == ["$?"]:
        return str(status), 0
    if program == "cat":
        return Path(*words).read_text(encoding="utf-8"), 0
    if program == "ls":
        return "\n".join(sorted(path.name for path in Path(*words).iterdir())), 0
    assert program == "cp", f"a console block cannot run {program}; use an sh block"
    shutil.copy(*words)
    return "", 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    text, names, status = page.read_text(encoding="utf-8"), {}, 0
    if re.search(r"^\$ lambdaci .*\bproofs\b", text, re.MULTILINE):
        shutil.copytree(ROOT / "proofs", "proofs")
    for block in BLOCK.finditer(text):
        language, title, body = block.groups()
        line = text.count("\n", 0, block.start()) + 1
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body, encoding="utf-8")
        elif language == "console":
            for example in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, _, expected = example.partition("\n")
                printed, status = run_line(command, status)
                assert matches(expected, printed), f"{page.name}:{line}: $ {command}\nprinted:\n{printed}"
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), line)
            report = []
            runner = doctest.DocTestRunner(
                verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            )
            assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!\w+:|#)([\w./-]+[./]\w*)(?:#[^)]*)?\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_output_must_match():
    assert matches("a\n...\nd", "a\nb\nc\nd\n")
    assert matches("a\n...", "a")
    assert not matches("a\n...\nd", "a\nb\nc")
    assert not matches("a", "a\nb")
    assert not matches("", "a")
