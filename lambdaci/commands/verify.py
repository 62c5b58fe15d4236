"""Replay a certificate, searching for nothing."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lambdaci.api.verifying import read_certificate, verify
from lambdaci.api.writing import problem_text
from lambdaci.commands._shared import CONTRADICTED, add_timeout
from lambdaci.errors import Rejected, require


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("certificate", type=Path, metavar="CERTIFICATE")
    add_timeout(parser)


def run(options: Namespace) -> int:
    try:
        certificate = read_certificate(options.certificate)
        require(isinstance(certificate, dict), "a certificate is one JSON object")
        results = verify(certificate, options.timeout)
    except Rejected as error:
        print(f"lambdaci: {options.certificate}: rejected: {error}", file=sys.stderr)
        return CONTRADICTED
    print("The problem:\n")
    tables = {key: value for key, value in certificate["problem"].items() if key != "claims"}
    print("\n".join(f"    {line}".rstrip() for line in problem_text(tables).splitlines()), end="\n\n")
    for result in results:
        assuming = f"   (assuming {', '.join(result.assumptions)})" if result.assumptions else ""
        print(f"verified {result.verdict}: {result.claim}{assuming}")
    print(f"Certificate accepted: {len(results)} result{'' if len(results) == 1 else 's'}.")
    return 0
