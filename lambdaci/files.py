"""Reading users' files, and writing files so that none is ever left half-written."""

import json
import os
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from lambdaci import limits
from lambdaci.errors import BadInput, quoted


def read_text(path: Path, most: int = limits.FILE_BYTES) -> str:
    """The text of a UTF-8 file. Callers add the file's name to errors, with `located`."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}") from None
    except UnicodeError:
        raise BadInput("this is not UTF-8 text; save it as UTF-8") from None
    if len(text) > most:
        raise BadInput(f"the file is past the limit of {most:,} characters")
    return text


def parse_toml(text: str) -> dict[str, Any]:
    """Decimals are kept as the text that was typed, so that 0.1 is exactly 1/10."""
    try:
        return tomllib.loads(text, parse_float=lambda typed: typed.replace("_", ""))
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"not valid TOML: {error}{_culprit(text, str(error))}") from None
    except ValueError:
        raise BadInput("a whole number is too long for TOML; put it in quotes") from None
    except RecursionError:
        raise BadInput("the lists or tables are nested too deeply") from None


def _culprit(text: str, message: str) -> str:
    """What stands at the place that a TOML error names: often a character pasted from a PDF."""
    if not (place := re.search(r"line (\d+), column (\d+)", message)):
        return ""
    rest = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :]
    if not rest or rest[0].isascii():
        return f", at {quoted(rest)}" if rest.strip() else ""
    return f", at {quoted(rest)}, which starts with a {unicodedata.name(rest[0], 'stray character').lower()}"


def write(path: Path, content: str | bytes) -> None:
    """Replace the file in one step. A device or a pipe is written to, never replaced."""
    data = content.encode() if isinstance(content, str) else content
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
            return
        try:
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None


def refuse_overwriting(output: Path, *inputs: Path) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise BadInput(f"{output}: this is an input file; choose another name for the output")


def write_json(path: Path, value: object) -> None:
    write(path, json.dumps(value, ensure_ascii=False, indent=1) + "\n")
