"""Premises on the command line, typed or in a file."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from lambdaci import files
from lambdaci.api.implications import premises
from lambdaci.api.problems import Problem, load
from lambdaci.commands._shared import add_variables
from lambdaci.errors import BadInput
from lambdaci.kernel.rules import CLASSES


def add_class(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--class", dest="class_", type=str.lower, choices=CLASSES[1:], help="of measures (default explosive)"
    )


def add_premise_options(parser: ArgumentParser) -> None:
    add_class(parser)
    add_variables(parser)
    parser.add_argument(
        "--rules",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="assume the rules in this file",
    )


def is_file(word: str) -> bool:
    return word.lower().endswith(".toml")


def problem_of(words: Sequence[str], options: Namespace, naming: Sequence[str] = ()) -> Problem:
    """One problem file, or premises typed out."""
    paths = [Path(word) for word in words if is_file(word)]
    if certificate := getattr(options, "certificate", None):
        files.refuse_overwriting(certificate, *paths, *options.rules)
    if not paths:
        class_ = options.class_ or "explosive"
        return premises(words, class_, variables=options.variables, rules=options.rules, naming=naming)
    if len(words) > 1 or options.class_ or options.variables or options.rules:
        raise BadInput(
            f"{paths[0]}: a file brings its own premises, class, variables and rules; give no others"
        )
    return load(paths[0])
