"""A JSON Schema of problem files, for editors. The loader has the last word on what is valid."""

from typing import Any

from lambdaci.kernel.problem import FORMAT
from lambdaci.kernel.rules import CLASSES

Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}
NAME: Schema = {"type": ["integer", "string"]}
NUMBER: Schema = {"type": ["number", "string"]}
PART: Schema = {"$ref": "#/definitions/part"}


def _about(description: str, schema: Schema) -> Schema:
    return {"description": description, **schema}


def _list(item: Schema, length: int | None = None) -> Schema:
    return {"type": "array", "items": item} | ({"minItems": length, "maxItems": length} if length else {})


def _either(*options: Schema) -> Schema:
    return {"anyOf": list(options)}


def _table(keys: dict[str, Schema], *required: str) -> Schema:
    table = {"type": "object", "properties": keys, "additionalProperties": False}
    return table | ({"required": list(required)} if required else {})


def _named(value: Schema) -> Schema:
    return {"type": "object", "additionalProperties": value}


def _kinds() -> dict[str, Schema]:
    numbers, each = _list(NUMBER), _either(NUMBER, _list(NUMBER))
    matrix, ends = _either(_list(numbers), TEXT), _about("The two ends", _list(NAME, 2))
    recursive = {
        "edges": _about("[from, to, weight] for each edge", _list(_list(NUMBER, 3))),
        "diagonal": _about("The weight of each node's own jumps; default 1", each),
        "alpha": _about("The tail index of the jumps; default 1", each),
        "radial": _about("The density of the jumps, in t, in place of alpha", each),
    }
    edge = {
        "on": ends,
        "p": _about("The share of joint mass, in [0, 1]; default 1", NUMBER),
        "gamma": _about("A Hüsler–Reiss edge with this variogram entry", NUMBER),
        "density": _about("The edge's own density", NUMBER),
    }
    own: dict[str, tuple[dict[str, Schema], str]] = {
        "density": (
            {
                "density": _about("The Lebesgue density on the face, in its coordinates", NUMBER),
                "signs": _about("One of +, - and * for each coordinate", TEXT | {"pattern": "^[-+*−]+$"}),
            },
            "density",
        ),
        "ray": (
            {
                "direction": _about("The ray is t·direction for t > 0", numbers),
                "radial": _about("The density of t; default t^-2", NUMBER),
            },
            "direction",
        ),
        "atom": ({"at": _about("The point", numbers)}, "at"),
        "ladder": (
            {
                "points": _about("Rows of states 0, 1, 2, …", _list(_list({"type": "integer"}))),
                "masses": _about("One for each point", numbers),
            },
            "points",
        ),
        "code": (
            {
                "generators": _about("Rows of binary digits", _list(TEXT)),
                "repeated": _about("Whether it is repeated at every small scale", {"type": "boolean"}),
            },
            "generators",
        ),
        "exponent": ({"V": _about("The mass where some coordinate exceeds its y", NUMBER)}, "V"),
        "logistic": ({"theta": _about("In (0, 1]; 1 is independence", NUMBER)}, "theta"),
        "negative-logistic": ({"theta": _about("Positive", NUMBER)}, "theta"),
        "dirichlet": ({"alpha": _about("One positive number for each variable", numbers)}, "alpha"),
        "log-gaussian": ({"rho": _about("The correlation", NUMBER)}, "rho"),
        "husler-reiss": (
            {
                "variogram": _about("Its rows, or the path of a CSV file", matrix),
                "precision": _about("Its rows, or the path of a CSV file", matrix),
                "edges": _about(
                    "The variogram on a decomposable graph",
                    _list(_either(_list(NUMBER, 3), _table({"on": ends, "gamma": NUMBER}, "on", "gamma"))),
                ),
                "rounding": _about("How far off an entry of the variogram may be", NUMBER),
            },
            "kind",
        ),
        "forest": (
            {
                "edges": _list(_either(_table(edge, "on"), {"type": "object", "required": ["on", "kind"]})),
                "margin": _about("The common margin, in t; default t^-2", NUMBER),
            },
            "edges",
        ),
        "glued": (
            {"cliques": _about("A measure for each clique", _list({"type": "object", "required": ["on"]}))},
            "cliques",
        ),
        "max-linear": (recursive, "edges"),
        "linear": (recursive, "edges"),
    }
    common = {
        "kind": TEXT,
        "on": _about("The variables that are not zero; default all", _list(NAME)),
        "weight": _about("A factor; default 1", NUMBER),
        "scale": _about("Moves the part by y ↦ scale·sign(y)·|y|^power", numbers),
        "power": _about("Positive, one for each variable", numbers),
    }
    return {kind: _table(common | keys, required) for kind, (keys, required) in own.items()}


def json_schema() -> Schema:
    """In draft 7, which TOML editors understand."""
    kinds, claims = _kinds(), _list(TEXT)
    part = {
        "type": "object",
        "required": ["kind"],
        "properties": {"kind": {"enum": sorted(kinds)}},
        "allOf": [
            {"if": {"properties": {"kind": {"const": kind}}, "required": ["kind"]}, "then": table}
            for kind, table in kinds.items()
        ],
    }
    function = {
        "mass": {"enum": ["finite", "infinite", "any"]},
        "margins": _about("Each margin, in t", NUMBER),
        "integrals": _about("The integral over the arguments that each key names", _named(NUMBER)),
        "example": _about("A formula to try in refutations", NUMBER),
    }
    rule = dict.fromkeys(("name", "source", "conclusion", "single"), TEXT)
    rule |= {"premises": claims, "classes": _list({"enum": list(CLASSES)})}
    lists = {
        "holds": _about("True for every parameter value", claims),
        "fails": _about("False for some value", claims),
        "never": _about("False for every value", claims),
    }
    keys = {
        "format": {"const": FORMAT},
        "title": TEXT,
        "notes": TEXT,
        "variables": _about("A count, or names", _either({"type": "integer", "minimum": 1}, _list(NAME))),
        "claims": _about("What `lambdaci check` checks, such as '1 _||_ 3 | 2'", _table(lists)),
        "measure": _about("Parts, which add up", _list(PART)),
        "parameters": _about("An interval for each, such as '(0, 1]'", _named(TEXT)),
        "constraints": _about("Such as 'a + b < 1'", _list(TEXT)),
        "define": _about("Constants, and functions such as 'k(u, v)'", _named(NUMBER)),
        "functions": _about("Abstract positive functions", _named(_table(function))),
        "assume": _about("What you vouch for", _list({"enum": ["nonnegative", "B", "E1"]})),
        "restrict": _about("Keep the mass where all other variables are zero", _list(NAME)),
        "marginal": _about("Take the marginal on these variables", _list(NAME)),
        "given": _about("Premises about an unknown measure", claims),
        "class": _about("The measures that premises are about", {"enum": list(CLASSES[1:])}),
        "rule": _about("Rules of your own", _list(_table(rule, "name", "conclusion"))),
        "rules": _about("Files of such rules", _either(TEXT, _list(TEXT))),
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A lambdaci problem file",
        **_table(keys, "variables"),
        "oneOf": [{"required": ["measure"]}, {"required": ["given"]}],
        "definitions": {"part": part},
    }
