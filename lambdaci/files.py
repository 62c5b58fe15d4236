"""Reading users' files, and writing files so that none is ever left half-written."""

import json
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from lambdaci import limits
from lambdaci.errors import BadInput, quoted

_read: ContextVar[list[Path]] = ContextVar("read")
# Python's reader takes quadratic time on the first, and cannot print the second.
_DOTTED = re.compile(rf"(?:\.[\w-]{{1,50}}+){{{limits.NESTING}}}")
_LONG_NUMBER = re.compile(r"0[xob][0-9a-fA-F_]{3000}")


@contextmanager
def sparing_inputs() -> Iterator[None]:
    """Within this, no file that has been read is replaced."""
    token = _read.set([])
    try:
        yield
    finally:
        _read.reset(token)


def read_text(path: Path, most: int = limits.FILE_BYTES) -> str:
    """The text of a UTF-8 file. Callers add the file's name to errors, with `located`."""
    _read.get([]).append(path)
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most + 1)
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}") from None
    except UnicodeError:
        raise BadInput("this is not UTF-8 text; save it as UTF-8") from None
    except ValueError:
        raise BadInput("this is not a file name") from None
    if len(text) > most:
        raise BadInput(f"the file is past the limit of {most:,} characters")
    return text


def parse_toml(text: str) -> dict[str, Any]:
    """Decimals are kept as the text that was typed, so that 0.1 is exactly 1/10."""
    if _DOTTED.search(text):
        raise BadInput(f"a key is nested more than {limits.NESTING} deep")
    try:
        if _LONG_NUMBER.search(text):
            raise ValueError
        return tomllib.loads(text.removeprefix("\ufeff"), parse_float=lambda typed: typed.replace("_", ""))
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


def write(path: Path, content: str | bytes, updating: bool = False) -> None:
    """Replace the file in one step; only if `updating` may it be an input. A stream is added to."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    if not updating:
        refuse_overwriting(path)
    try:
        if _is_stream(path):
            with path.open("ab") as stream:
                stream.write(data)
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".{target.name[:50]}.{os.getpid()}.tmp")
        try:
            draft.write_bytes(data)
            with suppress(FileNotFoundError):
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None


def _is_stream(path: Path) -> bool:
    """A device, a pipe, or the file that standard output or error goes to."""
    return os.path.exists(path) and (not path.is_file() or _same(path, 1) or _same(path, 2))


def _same(path: Path, other: Path | int) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.stat(other))
    except OSError:
        return False


def refuse_overwriting(output: Path, *inputs: Path) -> None:
    """Commands call this before their work, with the inputs that they know of."""
    if os.path.isfile(output) and any(_same(output, path) for path in (*inputs, *_read.get([]))):
        raise BadInput(f"{output}: this is an input file; choose another name for the output")


def write_json(path: Path, value: object, updating: bool = False) -> None:
    write(path, json.dumps(value, ensure_ascii=False, indent=1) + "\n", updating)
