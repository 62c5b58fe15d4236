"""Stored files open in every later release. Those in `format-*/` are never regenerated."""

import json
from pathlib import Path

import pytest

import lambdaci

STORED = sorted(Path(__file__).parent.glob("format-*/*.json"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_certificate_opens_whole(path):
    stored = [result["verdict"] for result in json.loads(path.read_text("utf-8"))["results"]]
    assert stored
    assert [result.verdict for result in lambdaci.verify(path)] == stored
