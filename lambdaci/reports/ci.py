"""The outcome of `check`, for a continuous integration service."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from lambdaci.api.checking import Checks
from lambdaci.reports.drawing import NOT_XML


def junit(checks: Checks) -> str:
    """A suite for each file and a case for each claim. Broken is a failure; unknown is an error."""
    root = ElementTree.Element("testsuites", name="lambdaci")

    def case(path: Path, name: str, trouble: str, message: str, detail: str, **more: str) -> None:
        element = ElementTree.SubElement(
            root[-1], "testcase", more, classname=str(path), name=name, file=str(path)
        )
        if trouble:
            ElementTree.SubElement(element, trouble, message=message).text = detail

    for file in checks.files:
        ElementTree.SubElement(root, "testsuite", name=str(file.path))
        if file.error:
            case(file.path, "the file is valid", "error", file.error, file.error)
        for x in file.outcomes:
            trouble = {"ok": "", "broken": "failure", "unknown": "error"}[x.status]
            line = {"line": str(x.claim.line)} if x.claim.line else {}
            case(file.path, x.claim.text, trouble, x.headline, x.witness, time=f"{x.seconds:.3f}", **line)
    for path in checks.unfinished:
        ElementTree.SubElement(root, "testsuite", name=str(path))
        case(path, "the file is checked", "error", "the run was interrupted", "")
    for element in (root, *root):
        for key, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(key, str(len(list(element.iter(tag)))))
    ElementTree.indent(root)
    text = NOT_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'


def annotations(checks: Checks) -> Iterator[str]:
    """GitHub's workflow commands, which mark each line that is at fault."""
    for file in checks.files:
        if file.error:
            line = re.match(
                re.escape(str(file.path)) + r"(?::|: not valid TOML: .*at line )(\d+)", file.error
            )
            yield _command("error", file.path, line and line[1], "Bad input", file.error)
    for path, x in checks.having("broken", "unknown"):
        yield _command(
            "error" if x.status == "broken" else "warning", path, x.claim.line, x.headline, x.witness
        )


def _command(level: str, path: Path, line: object, title: str, message: str) -> str:
    def escaped(text: object, special: str) -> str:
        return re.sub(f"[%\r\n{special}]", lambda found: f"%{ord(found[0]):02X}", str(text))

    # GitHub wants paths from the top of the repository, wherever the step runs.
    root = Path(os.environ.get("GITHUB_WORKSPACE") or ".").resolve()
    file = path.resolve().relative_to(root) if path.resolve().is_relative_to(root) else path
    properties = {"file": file.as_posix(), "line": line, "title": title}
    listed = ",".join(f"{key}={escaped(value, ':,')}" for key, value in properties.items() if value)
    return f"::{level} {listed}::{escaped(message, '')}"
