"""Show d-separation, *-separation and C*-separation beside the verdict on a statement.

The three criteria are about the random vector; the verdict is about Λ, and sets the exit status.
"""

from argparse import ArgumentParser, Namespace

from lambdaci.commands._recursive import add_model, read_model
from lambdaci.commands._shared import add_json, add_timeout, print_json, status_of
from lambdaci.maxlinear.showing import table

WORDS = {True: "separated", False: "connected", None: "open"}


def arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("statements", nargs="+", metavar="STATEMENT", help="such as '1 _||_ 3 | 2'")
    add_json(parser)
    add_timeout(parser)


def run(options: Namespace) -> int:
    model = read_model(options)
    answers = [model.separation(statement, options.timeout) for statement in options.statements]
    objects, blocks = [], []
    for answer in answers:
        named = {"d-separation": answer.d, "*-separation": answer.star, "C*-separation": answer.c_star}
        criteria, result = {name: found for name, found in named.items() if found}, answer.result
        objects.append(result.as_json() | {name: vars(found) for name, found in criteria.items()})
        rows = [[f"  {name}", WORDS[found.separated], found.detail] for name, found in criteria.items()]
        blocks.append(f"{result.claim}\n{table([*rows, ['  under Λ', result.verdict, result.reason]])}")
    if options.json:
        print_json({"results": objects})
    else:
        print("\n\n".join(blocks))
    return status_of({answer.result.verdict for answer in answers})
