"""Count the independence structures that a class's rules allow, and those that a measure has."""

from argparse import ArgumentParser, Namespace

from lambdaci.api.implications import Census, Count, census
from lambdaci.commands._premises import add_class
from lambdaci.commands._shared import add_json, add_pool, counted, pool_of, print_json

AXIOMS = {"any": "(L1)–(L3)", "explosive": "(L1)–(L4)", "graphoid": "(L1)–(L5)", "classical": "(L1)–(L4)"}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("variables", type=int, metavar="N", help="the number of variables, at most 4")
    add_class(parser)
    add_pool(parser)
    add_json(parser)


def _rows(found: Census) -> dict[str, tuple[str, Count]]:
    rows = {
        "axioms": (f"closed under {AXIOMS[found.class_]}", found.axioms),
        "views": ("and under the views" + (" and support" if found.class_ != "any" else ""), found.views),
        "rules": ("and under all rules", found.rules),
        "realised": ("realised by a measure", found.realised),
    }
    return {key: row for key, row in rows.items() if key != "views" or found.class_ != "classical"}


def _report(found: Census) -> str:
    title = f"{counted(found.variables, 'variable')}, class {found.class_}"
    lines = [f"{title:34}{'structures':>10}{'up to relabelling':>20}"]
    lines += [
        f"{label:34}{count.labelled:10,}{count.unlabelled:20,}" for label, count in _rows(found).values()
    ]
    low, high = found.realised.labelled, found.rules.labelled
    lines.append(f"Exactly {low:,} occur." if low == high else f"Between {low:,} and {high:,} occur. Open:")
    for given, goals in found.open:
        question = f"⟹  {';  '.join(goals)} ?" if goals else "and nothing else ?"
        lines.append(f"  {';  '.join(given)}  {question}")
    return "\n".join(lines)


def run(options: Namespace) -> int:
    found = census(options.variables, options.class_ or "explosive", pool_of(options).map)
    if options.json:
        answer = {"variables": found.variables, "class": found.class_}
        counts = {key: count._asdict() for key, (_, count) in _rows(found).items()}
        left = [{"given": given, "open": goals} for given, goals in found.open]
        print_json(answer | counts | {"open": left})
    else:
        print(_report(found))
    return 0
