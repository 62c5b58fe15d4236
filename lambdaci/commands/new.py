"""Write a commented problem file to start from."""

import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lambdaci import files
from lambdaci.errors import BadInput

SCHEMA_FILE = "lambdaci.schema.json"
CLAIMS = "# `lambdaci check` checks these: `holds` for every parameter value, `fails` for some.\n[claims]"
STARTERS = {
    "density": f"""\
title = "A chain with mass on an axis"
variables = 3  # with coordinates y1, y2, y3; or names, such as ["rain", "dam", "town"]

# Verdicts are about the whole range of each parameter.
[parameters]
p = "(0, 1]"

# Formulas have + - * / ^, exp, log, sqrt, abs, max, min and ind(a < b). Numbers are exact.
[define]
"k(u, v)" = "2/(u + v)^3"

# The measure is the sum of its parts. A part is zero outside `on`.
[[measure]]
kind = "density"
on = [1, 2, 3]
density = "p*k(y1, y2)*k(y2, y3)*y2^2"

[[measure]]
kind = "ray"
direction = [1, 0, 0]
weight = "1 - p"

{CLAIMS}
holds = ["1 _||_ 3 | 2", "markov(1-2, 2-3)", "E1"]
fails = ["1 _||_ 2 | 3"]
""",
    "ray": f"""\
title = "Two rays"
variables = 3

# The image of radial(t) dt under t -> t*direction. The parts add up.
[[measure]]
kind = "ray"
direction = [1, 1, 0]
radial = "t^-2"

[[measure]]
kind = "ray"
direction = [0, 0, -1]
radial = "exp(-t)/t"

{CLAIMS}
holds = ["1,2 _||_ 3", "E1"]
fails = ["1 _||_ 2"]
""",
    "husler-reiss": f"""\
title = "A Hüsler–Reiss chain"
variables = 3

[parameters]
a = "(0, inf)"

# The rows of the variogram, or the path of a CSV file.
[[measure]]
kind = "husler-reiss"
variogram = [[0, "a", "a + 2"], ["a", 0, 2], ["a + 2", 2, 0]]

{CLAIMS}
holds = ["1 _||_ 3 | 2"]
fails = ["1 _||_ 2 | 3"]
""",
    "forest": f"""\
title = "A river and a separate stream"
variables = ["source", "dam", "town", "stream"]

# Each edge is Hüsler–Reiss with its `gamma`, or has its own `density`. With p < 1 its ends are also
# extreme alone.
[[measure]]
kind = "forest"
edges = [
  {{ on = ["source", "dam"], gamma = 1 }},
  {{ on = ["dam", "town"], gamma = 2, p = "1/2" }},
]

{CLAIMS}
holds = ["source _||_ town | dam", "stream _||_ source,dam,town"]
fails = ["source _||_ town"]
""",
    "max-linear": f"""\
title = "A max-linear diamond"
variables = 4

# Each edge is [from, to, weight].
[[measure]]
kind = "max-linear"
edges = [[1, 2, 2], [1, 3, 1], [2, 4, 1], [3, 4, 1]]

{CLAIMS}
holds = ["markov(1->2, 1->3, 2->4, 3->4)", "1 _||_ 4 | 2"]
fails = ["1 _||_ 4 | 3"]
""",
    "premises": """\
title = "Contraction"
variables = 3
class = "explosive"  # or any, graphoid, classical
given = ["1 _||_ 2", "1 _||_ 3 | 2"]

# `lambdaci check` checks these: `holds` follows from the premises, `fails` has a counter-measure.
[claims]
holds = ["1 _||_ 2,3"]
fails = ["2 _||_ 3"]
""",
}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="such as model.toml; it must not exist yet")
    parser.add_argument(
        "--kind", type=str.lower, choices=STARTERS, default="density", help="(default density)"
    )
    parser.add_argument("--schema", action="store_true", help=f"also write {SCHEMA_FILE}, for editors")


def run(options: Namespace) -> int:
    path, text = options.file, STARTERS[options.kind]
    if path.suffix.lower() != ".toml":
        raise BadInput(f"{path}: the name must end in .toml")
    if os.path.lexists(path):
        raise BadInput(f"{path}: this exists already; choose another name")
    if options.schema:
        from lambdaci.api.schema import json_schema

        files.write_json(path.with_name(SCHEMA_FILE), json_schema())
        text = f"#:schema ./{SCHEMA_FILE}\n{text}"
    files.write(path, text)
    print(f"Wrote {path}. Next: lambdaci check {shlex.quote(str(path))}")
    return 0
