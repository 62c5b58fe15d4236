"""The Python interface. Each name here is also `lambdaci.NAME`, and is loaded on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

from lambdaci.errors import BadInput, Rejected, Undecided

_HOMES = {
    "building": (
        "Part",
        "atom",
        "density",
        "exponent",
        "forest",
        "husler_reiss",
        "ladder",
        "linear",
        "logistic",
        "max_linear",
        "measure",
        "part",
        "ray",
    ),
    "checking": ("Checks", "check"),
    "comparing": ("Change", "Diff", "diff"),
    "estimation": ("Estimate", "estimate"),
    "implications": (
        "Census",
        "Closure",
        "Equivalence",
        "census",
        "closure",
        "equivalent",
        "implies",
        "premises",
    ),
    "maxlinear": ("RecursiveModel",),
    "pool": ("Pool",),
    "problems": ("Problem", "load", "loads"),
    "results": ("Result", "Verdict"),
    "survey": ("Faces",),
    "sweeping": ("Point", "sweep"),
    "symbolic": ("formula_text", "latex", "mathml", "to_sympy"),
    "tropical": ("kleene_star", "tropical_matrix"),
    "verifying": ("verify",),
}
__all__ = [
    "BadInput",
    "Census",
    "Change",
    "Checks",
    "Closure",
    "Diff",
    "Equivalence",
    "Estimate",
    "Faces",
    "Part",
    "Point",
    "Pool",
    "Problem",
    "RecursiveModel",
    "Rejected",
    "Result",
    "Undecided",
    "Verdict",
    "atom",
    "census",
    "check",
    "closure",
    "density",
    "diff",
    "equivalent",
    "estimate",
    "exponent",
    "forest",
    "formula_text",
    "husler_reiss",
    "implies",
    "kleene_star",
    "ladder",
    "latex",
    "linear",
    "load",
    "loads",
    "logistic",
    "mathml",
    "max_linear",
    "measure",
    "part",
    "premises",
    "ray",
    "sweep",
    "to_sympy",
    "tropical_matrix",
    "verify",
]

if TYPE_CHECKING:
    from lambdaci.api.building import (
        Part,
        atom,
        density,
        exponent,
        forest,
        husler_reiss,
        ladder,
        linear,
        logistic,
        max_linear,
        measure,
        part,
        ray,
    )
    from lambdaci.api.checking import Checks, check
    from lambdaci.api.comparing import Change, Diff, diff
    from lambdaci.api.estimation import Estimate, estimate
    from lambdaci.api.implications import (
        Census,
        Closure,
        Equivalence,
        census,
        closure,
        equivalent,
        implies,
        premises,
    )
    from lambdaci.api.maxlinear import RecursiveModel
    from lambdaci.api.pool import Pool
    from lambdaci.api.problems import Problem, load, loads
    from lambdaci.api.results import Result, Verdict
    from lambdaci.api.survey import Faces
    from lambdaci.api.sweeping import Point, sweep
    from lambdaci.api.symbolic import formula_text, latex, mathml, to_sympy
    from lambdaci.api.tropical import kleene_star, tropical_matrix
    from lambdaci.api.verifying import verify
else:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"lambdaci.api.{module}"), name)
        raise AttributeError(f"module 'lambdaci' has no attribute '{name}'")
