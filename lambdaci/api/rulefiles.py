"""A user's rule files are copied into the problem, so that its certificates stand alone."""

from pathlib import Path

from lambdaci import files
from lambdaci.errors import located
from lambdaci.kernel.premises import read_own_rule
from lambdaci.measures.entries import Entry, Tables


def inline_rules(tables: Tables, folder: Path) -> Tables:
    """Replace `rules = ["FILE", …]` by the `[[rule]]` tables of those files."""
    if "rules" not in tables:
        return tables
    problem = Entry(tables)
    rules = problem.get("rule", []).items()
    for name in problem["rules"].items() if isinstance(tables["rules"], list) else [problem["rules"]]:
        path = folder / name.text()
        with located(path):
            found = Entry(files.parse_toml(files.read_text(path))).only("rule")["rule"].items()
            for entry in found:
                read_own_rule(entry)
        rules += found
    return {key: value for key, value in tables.items() if key != "rules"} | {
        "rule": [r.value for r in rules]
    }
