"""Options and exit statuses that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING

from lambdaci import files
from lambdaci.api.problems import Problem
from lambdaci.api.results import Result, Verdict

if TYPE_CHECKING:
    from lambdaci.api.pool import Pool

CONTRADICTED, UNKNOWN, INTERRUPTED = 1, 3, 130


def seconds(text: str) -> float:
    if not float(text) > 0:
        raise ArgumentTypeError("must be a positive number of seconds")
    return float(text)


def add_timeout(parser: ArgumentParser, default: float = 60) -> None:
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=default,
        metavar="SECONDS",
        help=f"for each claim (default {default})",
    )


def jobs(text: str) -> int:
    if text != "all" and not (text.isascii() and text.isdigit()):
        raise ArgumentTypeError(f"expected a number of processes or `all`, found {text!r}")
    return 0 if text == "all" else int(text)


def add_pool(parser: ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "-j",
        "--jobs",
        type=jobs,
        nargs="?",
        const=0,
        metavar="N",
        help="use N cores; alone, or `all`, every core",
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="use the workers of this Dask scheduler")


def pool_of(options: Namespace) -> "Pool":
    from lambdaci.api.pool import Pool

    return Pool(1 if options.jobs is None else options.jobs, options.scheduler)


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _declared(text: str) -> int | list[str]:
    return int(text) if text.strip().isdecimal() else names(text)


def add_variables(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--variables", type=_declared, metavar="N|NAMES", help="such as 4 or a,b,c (default: those named)"
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def print_json(value: object) -> None:
    print(dumps(value, ensure_ascii=False, indent=1))


def status_of(verdicts: Collection[Verdict]) -> int:
    return CONTRADICTED if Verdict.REFUTED in verdicts else UNKNOWN if Verdict.UNKNOWN in verdicts else 0


def add_answer_options(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument("--certificate", type=Path, metavar="OUT", help="write the proofs to this file")
    add_timeout(parser)


@contextmanager
def certifying(problem: Problem, results: Iterable[Result], options: Namespace) -> Iterator[None]:
    """Write the certificate after what is printed within, even if nobody reads that."""
    try:
        yield
        print(end="", flush=True)
    finally:
        if options.certificate:
            files.write_json(options.certificate, problem.certificate(results))


def answer(problem: Problem, claims: Sequence[str], options: Namespace) -> int:
    """Prove the claims and print the results, as the options of `add_answer_options` ask."""
    results = list(problem.prove_each(claims, options.timeout))
    with certifying(problem, results, options):
        if options.json:
            print_json({"results": [result.as_json() for result in results]})
        else:
            print("\n\n".join(map(str, results)))
    return status_of({result.verdict for result in results})


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
