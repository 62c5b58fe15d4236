"""A problem as it was at a git revision, with the files that it named then."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lambdaci import files
from lambdaci.api.matrixfiles import MATRIX_KEYS
from lambdaci.api.problems import Problem, inlined
from lambdaci.errors import BadInput, located


def _fetch(revision: str, path: Path, copy: Path) -> Path:
    """Write the file's content at the revision to `copy`."""
    if not revision or revision.startswith("-"):
        raise BadInput("this is neither a file nor a git revision")
    path = Path(os.path.realpath(path))
    folder = next(parent for parent in path.parents if parent.is_dir())
    command = ["git", "cat-file", "blob", f"{revision}:./{path.relative_to(folder).as_posix()}"]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    except OSError as error:
        raise BadInput(f"there is no such file, and git cannot be run: {error.strerror}") from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
        raise BadInput(f"there is no such file, and git says: {said}")
    copy.write_bytes(done.stdout)
    return copy


def load_revision(revision: str, path: Path) -> Problem:
    """`path` is where the file is, or was, in a working tree."""
    name = f"{revision}:{path}"
    with located(name), TemporaryDirectory() as scratch:
        copies: dict[str, str] = {}

        def fetched(value: Any, names_file: bool = False) -> Any:
            if isinstance(value, dict):
                formulas = ("define", "parameters", "functions")
                return {
                    k: x if k in formulas else fetched(x, k in (*MATRIX_KEYS, "rules"))
                    for k, x in value.items()
                }
            if isinstance(value, list):
                # The entries of a matrix that is written out are formulas.
                return [item if isinstance(item, list) else fetched(item, names_file) for item in value]
            if not (names_file and isinstance(value, str)):
                return value
            copy = Path(scratch, f"{len(copies)}-{Path(value).name}")
            with located(value):
                copies[str(_fetch(revision, path.parent / value, copy))] = value
            return str(copy)

        tables = fetched(files.parse_toml(files.read_text(_fetch(revision, path, Path(scratch, "problem")))))
        try:
            tables = inlined(tables, Path(scratch))
        except BadInput as error:
            place, _, cause = str(error).partition(": ")
            raise BadInput(f"{copies.get(place, place)}: {cause}") from None
    return Problem(tables, name)
