"""Tables written out as a problem file."""

import json
import re
from typing import Any

from lambdaci.measures.entries import Tables


def problem_text(tables: Tables) -> str:
    lines, sections = [], []
    for key, value in tables.items():
        if isinstance(value, dict):
            sections.append((f"[{key}]", value))
        elif value and isinstance(value, list) and all(isinstance(item, dict) for item in value):
            sections += [(f"[[{key}]]", item) for item in value]
        else:
            lines.append(_pair(key, value))
    for head, table in sections:
        lines += ["", head, *(_pair(key, value) for key, value in table.items())]
    return "\n".join(lines) + "\n"


def _pair(key: str, value: Any) -> str:
    return f"{key if re.fullmatch(r'[A-Za-z0-9_-]+', key) else _value(key)} = {_value(value)}"


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair(key, item) for key, item in value.items())} }}"
    if isinstance(value, list | tuple):
        items = [_value(item) for item in value]
        if sum(map(len, items)) > 80 and not isinstance(value[0], int):
            return "[\n" + "".join(f"  {item},\n" for item in items) + "]"
        return f"[{', '.join(items)}]"
    # JSON's strings are TOML's, except that TOML wants DEL escaped.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
