"""Show the charged faces, the minimal graph, the statements that hold, and which of (L1)–(L5) do.

FILE is a problem file, or a Hüsler–Reiss variogram in a .csv file.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lambdaci import files
from lambdaci.api.problems import load
from lambdaci.api.structure import SECTIONS, load_variogram, structure
from lambdaci.api.values import value
from lambdaci.commands._shared import UNKNOWN, add_answer_options, certifying, print_json


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--only", action="append", choices=SECTIONS, help="just this section; may be repeated"
    )
    parser.add_argument(
        "--value", action="append", default=[], metavar="QUANTITY", help="just this, such as 'chi(1, 3)'"
    )
    add_answer_options(parser)


def run(options: Namespace) -> int:
    if options.certificate:
        files.refuse_overwriting(options.certificate, options.file)
    problem = (load_variogram if options.file.suffix.lower() in (".csv", ".tsv") else load)(options.file)
    values = [value(problem, quantity, options.timeout) for quantity in options.value]
    found = structure(problem, options.timeout, options.only or (() if values else SECTIONS))
    with certifying(problem, found.results, options):
        if options.json:
            print_json(found.as_json() | {"values": [item._asdict() for item in values]})
        else:
            print("\n\n".join(filter(None, ["\n".join(map(str, values)), str(found)])))
    return UNKNOWN if found.unknown or any(item.formula is None for item in values) else 0
