"""Options and exit statuses that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from json import dumps
from pathlib import Path

from lambdaci import files
from lambdaci.api.problems import Problem
from lambdaci.api.results import Verdict

CONTRADICTED, UNKNOWN = 1, 3


def seconds(text: str) -> float:
    if not float(text) > 0:
        raise ArgumentTypeError("must be a positive number of seconds")
    return float(text)


def add_timeout(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--timeout", type=seconds, default=60, metavar="SECONDS", help="for each claim (default 60)"
    )


def add_answer_options(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--certificate", type=Path, metavar="OUT", help="write the proofs to this file")
    add_timeout(parser)


def answer(problem: Problem, claims: Sequence[str], options: Namespace) -> int:
    """Prove the claims and print the results, as the options of `add_answer_options` ask."""
    results = list(problem.prove_each(claims, options.timeout))
    if options.json:
        print(dumps({"results": [result.as_json() for result in results]}, ensure_ascii=False, indent=1))
    else:
        print("\n\n".join(map(str, results)))
    if options.certificate:
        files.write_json(options.certificate, problem.certificate(results))
    verdicts = {result.verdict for result in results}
    return CONTRADICTED if Verdict.REFUTED in verdicts else UNKNOWN if Verdict.UNKNOWN in verdicts else 0
