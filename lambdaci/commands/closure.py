"""List what follows from premises, as maximal statements."""

import sys
from argparse import ArgumentParser, Namespace

from lambdaci.api.implications import Closure, closure
from lambdaci.commands._premises import add_premise_options, problem_of
from lambdaci.commands._shared import UNKNOWN, add_answer_options, certifying, print_json
from lambdaci.errors import Undecided


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("given", nargs="+", metavar="PREMISE", help="premises, or one .toml file of them")
    add_premise_options(parser)
    add_answer_options(parser)


def _report(found: Closure) -> str:
    lines = ["The compact list: maximal statements only. (L1)–(L3) give the others from them."]
    for result in found.results:
        assuming = f"   (assuming {', '.join(result.assumptions)})" if result.assumptions else ""
        lines.append(f"  {result.claim}{assuming}")
    if not found.results:
        lines.append("  (none)")
    if found.open is None:
        lines.append("With so many variables only the axioms were applied, and more may follow.")
    elif found.open:
        lines += ["Neither derived nor refuted:", *(f"  {statement}" for statement in found.open)]
    else:
        lines.append("Nothing else follows: every other statement has a counter-measure.")
    return "\n".join(lines)


def run(options: Namespace) -> int:
    problem = problem_of(options.given, options)
    try:
        found = closure(problem, options.timeout)
    except Undecided as error:
        print(f"lambdaci: {error}", file=sys.stderr)
        return UNKNOWN
    with certifying(problem, found.results, options):
        if options.json:
            results = [result.as_json() for result in found.results]
            answer = {"maximal": found.statements, "complete": found.complete, "open": found.open}
            print_json(answer | {"results": results})
        else:
            print(_report(found))
    return UNKNOWN if found.open else 0
