"""Regenerate the papers' examples and tables, or just those named.

For one result every proof is shown; for several, each verdict, with the witness of a refutation.
"""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from lambdaci import files
from lambdaci.api.reproducing import Reproduction, reproduce, reproducible, resolve, title_of
from lambdaci.commands._shared import (
    CONTRADICTED,
    UNKNOWN,
    add_json,
    add_pool,
    add_timeout,
    counted,
    pool_of,
    print_json,
)
from lambdaci.errors import BadInput, Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="such as example-3-6, E.1 or table-2")
    parser.add_argument("--list", action="store_true", help="list the names")
    parser.add_argument("-v", "--verbose", action="store_true", help="show every proof")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FOLDER", help="write files to this new or empty folder"
    )
    add_json(parser)
    add_timeout(parser)
    add_pool(parser)


def _write(found: Reproduction, folder: Path, timeout: float) -> None:
    from lambdaci.reports import html_page, manuscript

    written = {"txt": f"{found}\n"}
    if found.problem and found.outcomes:
        results = [outcome.result for outcome in found.outcomes]
        written["toml"] = str(found.problem)
        written["html"] = html_page(found.problem, results, timeout)
        written["tex"] = manuscript.latex_document(found.problem, results)
        files.write_json(folder / f"{found.name}.cert.json", found.problem.certificate(results))
    if found.table:
        written["tex"] = manuscript.table_document(found.title, found.table.latex)
    for ending, text in written.items():
        files.write(folder / f"{found.name}.{ending}", text)


def _prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise BadInput(f"{folder}: this folder is not empty; name a new one")
    except OSError as error:
        raise BadInput(f"{folder}: cannot be made a folder: {error.strerror}") from None


def run(options: Namespace) -> int:
    names = list(dict.fromkeys(map(resolve, options.names))) or reproducible()
    if options.list:
        print("\n".join(f"{name:28}{title_of(name)}" for name in names))
        return 0
    if options.output:
        _prepare(options.output)
    done = []
    try:
        for found in pool_of(options).map(partial(reproduce, timeout=options.timeout), names):
            done.append(found)
            if not options.json:
                print(found if options.verbose or len(names) == 1 else found.brief(), end="\n\n", flush=True)
            if options.output:
                _write(found, options.output, options.timeout)
    except Undecided as doubt:
        print(f"lambdaci: {doubt}", file=sys.stderr)
        return UNKNOWN
    statuses = [outcome.status for found in done for outcome in found.outcomes]
    if options.json:
        print_json({"reproductions": [found.as_json() for found in done]})
    else:
        others = "".join(f", {statuses.count(s)} {s}" for s in ("broken", "unknown") if s in statuses)
        claims = f": {counted(statuses.count('ok'), 'claim')} as stated{others}" * bool(statuses)
        print(f"{counted(len(done), 'result')}{claims}.")
    return CONTRADICTED if "broken" in statuses else UNKNOWN if "unknown" in statuses else 0
