"""Replaying a certificate."""

import json
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from lambdaci import files, limits
from lambdaci.api.problems import result_of
from lambdaci.api.results import Result
from lambdaci.errors import Rejected, located
from lambdaci.kernel import certificates
from lambdaci.kernel.rules import Rule, rulebook


def inference_rules() -> dict[str, Rule]:
    """The rules that a proof may use, by name, each with its source and its side condition."""
    return dict(rulebook().rules)


def read_certificate(path: str | PathLike[str]) -> Any:
    with located(path):
        text = files.read_text(Path(path), limits.CERTIFICATE_BYTES)
    try:
        return json.loads(text, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"the certificate is not valid JSON: {error}") from None


def _results(certificate: Any) -> Iterator[Result]:
    for i, (claim, verdict, established) in enumerate(certificates.verify(certificate)):
        yield result_of(claim, verdict, certificate["results"][i]["proof"], established)


def verify(certificate: dict[str, Any] | str | PathLike[str], timeout: float | None = None) -> list[Result]:
    """The results that a certificate, or its file, establishes. Raises `Rejected` if any is not proved."""
    if isinstance(certificate, str | PathLike):
        certificate = read_certificate(certificate)
    if timeout is None:
        return list(_results(certificate))
    from lambdaci.api.deadline import Stopped, within

    try:
        return list(within(timeout, _results, certificate))
    except Stopped as stop:
        raise Rejected(f"a proof could not be checked: {stop}") from None
