"""Tell what was gained and lost between two versions of a problem.

Each version is a file, REVISION:FILE, or a git revision of the other, as in: lambdaci diff HEAD model.toml.
The exit status is 0 if nothing changed, 1 if something did, and 3 if that cannot be told.
"""

from argparse import ArgumentParser, Namespace

from lambdaci.api.comparing import Change, Diff, diff
from lambdaci.api.results import Verdict
from lambdaci.commands._shared import add_json, add_timeout, print_json

HEADS = {
    Verdict.PROVED: "The same",
    Verdict.REFUTED: "Not the same",
    Verdict.UNKNOWN: "Cannot tell if they are the same",
}
CHARGED = {
    "always": "charged",
    "sometimes": "charged for some values",
    "never": "no mass",
    "unknown": "unknown",
}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD")
    parser.add_argument("new", metavar="NEW")
    add_json(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="show the witness of each change")
    add_timeout(parser, 20)


def _line(change: Change) -> str:
    old, new = (CHARGED[state] if change.what == "face" else state for state in (change.old, change.new))
    plain = change.direction in ("gained", "lost") and "sometimes" not in (change.old, change.new)
    return f"{change.direction:8}{change.what:11}{change.name}" + (
        "" if plain else f"   (was {old}, now {new})"
    )


def _report(found: Diff, verbose: bool) -> str:
    lines = [f"{HEADS[found.same]}: {found.reason}."]
    for change in (*sorted(found.changes, key=lambda change: change.direction != "lost"), *found.open):
        lines.append(_line(change))
        if verbose and change.witness is not None:
            lines += [f"      {line}".rstrip() for line in str(change.witness).splitlines()[1:]]
    if found.examined:
        lines.append(f"Compared {found.examined}{'' if found.changes or found.open else ': these agree'}.")
    return "\n".join(lines)


def run(options: Namespace) -> int:
    found = diff(options.old, options.new, options.timeout)
    if options.json:
        print_json(found.as_json())
    else:
        print(_report(found, options.verbose))
    return found.status
