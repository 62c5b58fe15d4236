"""Prove or refute claims about a problem file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lambdaci import files
from lambdaci.api.problems import load
from lambdaci.commands._shared import add_answer_options, answer


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("claims", nargs="+", metavar="CLAIM", help="such as '1 _||_ 3 | 2' or E1")
    add_answer_options(parser)


def run(options: Namespace) -> int:
    if options.certificate:
        files.refuse_overwriting(options.certificate, options.file)
    return answer(load(options.file, lazy=True), options.claims, options)
