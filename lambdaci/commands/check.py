"""Check the [claims] of every problem file under each path.

Proofs kept beside a file, in NAME.cert.json, are replayed while the problem is unchanged.
"""

import os
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from contextlib import closing
from pathlib import Path

from lambdaci import files
from lambdaci.api.checking import CheckedFile, Checking, Checks, certificate_path
from lambdaci.commands._shared import (
    INTERRUPTED,
    add_json,
    add_pool,
    add_timeout,
    counted,
    pool_of,
    print_json,
)

MOST_LINES = 30


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a problem file, or a folder of them"
    )
    add_json(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="list every claim, and whole proofs")
    parser.add_argument("--save", action="store_true", help="keep each file's proofs beside it")
    parser.add_argument("--fresh", action="store_true", help="ignore the proofs that are kept")
    parser.add_argument("--junit", type=Path, metavar="OUT", help="write JUnit XML")
    parser.add_argument(
        "--github", action=BooleanOptionalAction, help="print annotations (default: when in GitHub Actions)"
    )
    add_timeout(parser)
    add_pool(parser)


def _progress(file: CheckedFile, verbose: bool) -> str:
    statuses = {x.status for x in file.outcomes}
    word = (
        "INVALID" if file.error else next((s.upper() for s in ("broken", "unknown") if s in statuses), "ok")
    )
    marks = "".join({"ok": ".", "broken": "F", "unknown": "?"}[x.status] for x in file.outcomes)
    listed = [f"{'':8}{x.status:8}{x.headline}" for x in file.outcomes if verbose]
    return "\n".join([f"{word:8}{file.path} {marks}".rstrip(), *listed])


def _summary(checks: Checks, verbose: bool) -> str:
    lines: list[str] = []
    last = None
    for path, x in checks.having("broken", "unknown"):
        if last == (path, x.witness):
            # One reason, such as an open condition, often covers a whole file.
            lines.insert(-len(x.witness.splitlines()), f"{path}:{x.claim.line or 1}: {x.headline}")
            continue
        last = (path, x.witness) if x.status == "unknown" else None
        witness = x.witness.splitlines()
        if len(witness) > MOST_LINES and not verbose and not x.result.counter:
            witness[2 : 2 - MOST_LINES] = ["  … (--verbose shows every step)"]
        lines += ["", f"{path}:{x.claim.line or 1}: {x.headline}", *witness]
    passed, counts = checks.having("ok"), checks.counts
    for path, x in passed:
        if x.result.assumptions:
            lines.append(
                f"{path}:{x.claim.line or 1}: {x.claim.text} assumes {', '.join(x.result.assumptions)}"
            )
    total = counts["ok"] + counts["broken"] + counts["unknown"]
    parts = [f"{counts[status]} {status}" for status in ("ok", "broken", "unknown") if counts[status]]
    parts += [counted(counts["invalid"], "invalid file")] * bool(counts["invalid"])
    replayed = sum(x.replayed for file in checks.files for x in file.outcomes)
    tally = f"{counted(total, 'claim')} in {counted(len(checks.files), 'file')}: {', '.join(parts)}"
    lines += ["", tally.removesuffix(": ") + f" ({replayed} replayed)" * bool(replayed)]
    if checks.unfinished:
        lines.append(f"Interrupted: {counted(len(checks.unfinished), 'file')} not checked.")
    return "\n".join(lines)


def run(options: Namespace) -> int:
    checking = Checking(
        options.paths, timeout=options.timeout, pool=pool_of(options), save=options.save, fresh=options.fresh
    )
    if options.junit:
        files.refuse_overwriting(options.junit, *checking.paths, *map(certificate_path, checking.paths))
    shown: set[Path] = set()

    def announce(waiting: bool) -> None:
        """On a terminal, a passing line that names the file that is awaited."""
        if sys.stderr.isatty():
            done, count = len(shown), len(checking.paths)
            text = (
                f"[{done + 1}/{count}] {checking.paths[done].name[:50]}" if waiting and done < count else ""
            )
            print(f"\r{text:70}\r", end="", file=sys.stderr, flush=True)

    def show(file: CheckedFile) -> None:
        announce(False)
        shown.add(file.path)
        if not options.json:
            print(_progress(file, options.verbose), flush=True)
        if file.error:
            print(f"lambdaci: {file.error}", file=sys.stderr, flush=True)

    interrupted = False
    try:
        with closing(iter(checking)) as checked:
            announce(True)
            for file in checked:
                show(file)
                announce(True)
    except KeyboardInterrupt:
        interrupted = True
        announce(False)
    checks = checking.so_far
    for file in checks.files:
        if file.path not in shown:
            show(file)
    if options.json:
        print_json(checks.as_json())
    else:
        print(_summary(checks, options.verbose))
    github = os.environ.get("GITHUB_ACTIONS") == "true" if options.github is None else options.github
    if github or options.junit:
        from lambdaci.reports import ci

        for annotation in ci.annotations(checks) if github else ():
            print(annotation, file=sys.stderr if options.json else sys.stdout)
        if options.junit:
            files.write(options.junit, ci.junit(checks))
    return INTERRUPTED if interrupted else checks.status
