"""Problem files as people type them: other spellings of fixed words, and keys below the wrong heading."""

from typing import Any

from lambdaci.errors import BadInput
from lambdaci.measures.entries import Tables

FIXED_WORDS = ("kind", "class")
TOP_KEYS = ("variables", "constraints", "assume", "given", "restrict", "marginal")
_SAME_LETTERS = str.maketrans("_ –ü", "---u")


def respelled(tables: Tables) -> Tables:
    """With `Hüsler–Reiss`, `max_linear` or `Density` in the one spelling that the kernel reads."""
    for heading in ("parameters", "define", "functions", "claims", "measure"):
        value = tables.get(heading)
        for table in [x for x in (value if isinstance(value, list) else [value]) if isinstance(x, dict)]:
            for key in TOP_KEYS:
                # In TOML a key belongs to the heading above it. A parameter may have such a name, though.
                if isinstance(table.get(key), list) or (key in table and heading in ("measure", "claims")):
                    raise BadInput(
                        f"{heading}.{key}: move `{key}` to the top of the file, above every [heading]"
                    )
    parts = tables.get("measure")
    top: dict[str, Any] = _words(dict(tables))
    return top | ({"measure": list(map(_words, parts))} if isinstance(parts, list) else {})


def _words(table: Any) -> Any:
    if not isinstance(table, dict):
        return table
    words = {key: table[key] for key in FIXED_WORDS if isinstance(table.get(key), str)}
    return table | {key: word.strip().lower().translate(_SAME_LETTERS) for key, word in words.items()}
