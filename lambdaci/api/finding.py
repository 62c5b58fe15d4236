"""Finding problem files in folders, and claims in a file."""

import os
import re
import tomllib
from collections import deque
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from lambdaci import files
from lambdaci.errors import BadInput

_SKIPPED = ("node_modules", "site-packages", "__pycache__")
_MARK = re.compile(r"""^\s*(?:\[+\s*)?["']?(?:variables|measure|given|claims)\b""", re.MULTILINE)
_TOKEN = re.compile(
    r"#[^\n]*"
    r"""|(?P<key>(?<![\w-])[\w-]+|"\w+"|'\w+')[ \t]*="""
    r'''|(?P<text>"""(?:[^\\]|\\.)*?"{3,5}|"(?:[^"\\\n]|\\.)*"|'{3}.*?'{3,5}|'[^'\n]*')''',
    re.DOTALL,
)


def is_problem(path: Path) -> bool:
    """Whether a TOML file is meant as a problem. A problem with a typo, or one that cannot be read, is."""
    text = None
    try:
        text = files.read_text(path)
        return not files.parse_toml(text).keys().isdisjoint(("variables", "measure", "given", "claims"))
    except BadInput:
        return text is None or bool(_MARK.search(text))


def problem_files(paths: Iterable[str | PathLike[str]]) -> list[Path]:
    """Each file that is named, and the problem files under each folder, in a fixed order and only once."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        if not os.path.exists(path):
            raise BadInput(f"{path}: there is no such file or folder")
        under = sorted(_under(path)) if path.is_dir() else [path]
        if not under:
            raise BadInput(f"{path}: there is no problem file (*.toml) in this folder")
        for file in under:
            found.setdefault(Path(os.path.realpath(file)), file)
    return list(found.values())


def _under(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise BadInput(f"{error.filename}: cannot be read: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [
            name
            for name in folders
            if name[0] != "."
            and name not in _SKIPPED
            and not os.path.exists(Path(parent, name, "pyvenv.cfg"))
        ]
        paths = (Path(parent, name) for name in names if name.lower().endswith(".toml") and name[0] != ".")
        yield from (path for path in paths if not path.is_fifo() and is_problem(path))


def claim_lines(text: str, claims: Iterable[tuple[str, str]]) -> list[int | None]:
    """The line of each (list, claim) in the text of a valid file; tomllib keeps no positions."""
    seen: dict[tuple[str, str], deque[int]] = {}
    key, line, position = "", 1, 0
    for token in _TOKEN.finditer(text):
        if token["key"]:
            key = token["key"].strip("\"'")
        elif token["text"] and key in ("holds", "fails", "never"):
            line, position = line + text.count("\n", position, token.start()), token.start()
            seen.setdefault((key, tomllib.loads(f"x = {token['text']}")["x"]), deque()).append(line)
    return [seen[claim].popleft() if seen.get(claim) else None for claim in claims]
