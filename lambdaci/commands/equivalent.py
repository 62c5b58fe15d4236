"""Tell whether two sets of premises are equivalent, with a separating statement if they are not.

Each is a .toml file, or premises separated by semicolons.
"""

from argparse import ArgumentParser, Namespace

from lambdaci.api.implications import Equivalence, equivalent, with_premises
from lambdaci.api.problems import Problem
from lambdaci.api.results import Verdict, assumptions_of
from lambdaci.commands._premises import add_premise_options, is_file, problem_of
from lambdaci.commands._shared import add_json, add_timeout, print_json, status_of


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="FIRST", help="such as '1 _||_ 2; 1 _||_ 3'")
    parser.add_argument("second", metavar="SECOND")
    add_premise_options(parser)
    add_json(parser)
    add_timeout(parser)


def _problems(options: Namespace) -> list[Problem]:
    """Typed premises beside a file take its variables, class and rules."""
    words = options.first, options.second
    if is_file(words[0]) != is_file(words[1]):
        filed = problem_of([max(words, key=is_file)], options)
        return [filed if is_file(word) else with_premises(filed, word) for word in words]
    return [problem_of([word], options, words) for word in words]


def _assumptions(found: Equivalence) -> list[str]:
    return assumptions_of((*found.forward, *found.backward))


def _report(found: Equivalence) -> str:
    if (result := found.separating) is not None:
        has, lacks = ("first", "second") if found.backward else ("second", "first")
        return f"not equivalent: {result.claim} follows from the {has}, but not from the {lacks}\n\n{result}"
    lines = ["equivalent" if found.verdict == Verdict.PROVED else "unknown"]
    if used := _assumptions(found):
        lines[0] += f"   (assuming {', '.join(used)})"
    for source, results in (("first", found.forward), ("second", found.backward)):
        lines += [f"From the {source}:", *map(str, results)]
    return "\n\n".join(lines)


def run(options: Namespace) -> int:
    first, second = _problems(options)
    found = equivalent(first, second, options.timeout)
    if options.json:
        answer = {
            "verdict": str(found.verdict),
            "assumptions": _assumptions(found),
            "separating": None if found.separating is None else found.separating.claim,
            "from_first": [result.as_json() for result in found.forward],
            "from_second": [result.as_json() for result in found.backward],
        }
        print_json(answer)
    else:
        print(_report(found))
    return status_of([found.verdict])
