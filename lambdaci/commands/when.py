"""Find the condition on the parameters under which a claim holds.

The exit status is 0 if the condition is proved necessary and sufficient, and 3 otherwise.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lambdaci import files
from lambdaci.api.conditions import when
from lambdaci.api.problems import load
from lambdaci.commands._shared import UNKNOWN, add_json, add_timeout, certifying, print_json


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("claim", metavar="CLAIM", help="such as '1 _||_ 3 | 2'")
    parser.add_argument("--proof", action="store_true", help="also print the proof")
    add_json(parser)
    parser.add_argument("--certificate", type=Path, metavar="OUT", help="write the proofs to this file")
    add_timeout(parser)


def run(options: Namespace) -> int:
    if options.certificate:
        files.refuse_overwriting(options.certificate, options.file)
    problem = load(options.file)
    found = when(problem, options.claim, options.timeout)
    with certifying(problem, found.results, options):
        if options.json:
            print_json(found.as_json())
        else:
            print(found, *(found.results if options.proof else ()), sep="\n\n")
    return 0 if found.necessary else UNKNOWN
