"""The Python interface. Each name here is also `lambdaci.NAME`, and is loaded on first use."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from lambdaci.errors import BadInput, Rejected, Undecided

_HOMES = {
    "building": (
        "Part",
        "atom",
        "density",
        "dirichlet",
        "exponent",
        "forest",
        "glued",
        "husler_reiss",
        "ladder",
        "linear",
        "log_gaussian",
        "logistic",
        "max_linear",
        "measure",
        "negative_logistic",
        "part",
        "ray",
    ),
    "checking": ("Checks", "check"),
    "comparing": ("Change", "Diff", "diff"),
    "conditions": ("When", "when"),
    "estimation": ("Estimate", "estimate"),
    "graphical": ("GraphSummary", "graph"),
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
    "reproducing": ("Reproduction", "reproduce", "reproducible"),
    "results": ("Result", "Verdict"),
    "schema": ("json_schema",),
    "structure": ("Structure", "load_variogram", "structure"),
    "survey": ("Faces",),
    "sweeping": ("Point", "sweep"),
    "symbolic": ("formula_text", "latex", "mathml", "to_sympy"),
    "tables": ("DensityTable", "density_table"),
    "tropical": ("kleene_star", "tropical_matrix"),
    "values": ("Value", "value"),
    "verifying": ("inference_rules", "verify"),
}
__all__ = [
    "BadInput",
    "Census",
    "Change",
    "Checks",
    "Closure",
    "DensityTable",
    "Diff",
    "Equivalence",
    "Estimate",
    "Faces",
    "GraphSummary",
    "Part",
    "Point",
    "Pool",
    "Problem",
    "RecursiveModel",
    "Rejected",
    "Reproduction",
    "Result",
    "Structure",
    "Undecided",
    "Value",
    "Verdict",
    "When",
    "atom",
    "census",
    "check",
    "closure",
    "density",
    "density_table",
    "diff",
    "dirichlet",
    "equivalent",
    "estimate",
    "exponent",
    "forest",
    "formula_text",
    "glued",
    "graph",
    "husler_reiss",
    "implies",
    "inference_rules",
    "json_schema",
    "kleene_star",
    "ladder",
    "latex",
    "linear",
    "load",
    "load_variogram",
    "loads",
    "log_gaussian",
    "logistic",
    "mathml",
    "max_linear",
    "measure",
    "negative_logistic",
    "part",
    "premises",
    "ray",
    "reproduce",
    "reproducible",
    "structure",
    "sweep",
    "to_sympy",
    "tropical_matrix",
    "value",
    "verify",
    "when",
]

if TYPE_CHECKING:
    from lambdaci.api.building import (
        Part,
        atom,
        density,
        dirichlet,
        exponent,
        forest,
        glued,
        husler_reiss,
        ladder,
        linear,
        log_gaussian,
        logistic,
        max_linear,
        measure,
        negative_logistic,
        part,
        ray,
    )
    from lambdaci.api.checking import Checks, check
    from lambdaci.api.comparing import Change, Diff, diff
    from lambdaci.api.conditions import When, when
    from lambdaci.api.estimation import Estimate, estimate
    from lambdaci.api.graphical import GraphSummary, graph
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
    from lambdaci.api.reproducing import Reproduction, reproduce, reproducible
    from lambdaci.api.results import Result, Verdict
    from lambdaci.api.schema import json_schema
    from lambdaci.api.structure import Structure, load_variogram, structure
    from lambdaci.api.survey import Faces
    from lambdaci.api.sweeping import Point, sweep
    from lambdaci.api.symbolic import formula_text, latex, mathml, to_sympy
    from lambdaci.api.tables import DensityTable, density_table
    from lambdaci.api.tropical import kleene_star, tropical_matrix
    from lambdaci.api.values import Value, value
    from lambdaci.api.verifying import inference_rules, verify
else:

    class _Package(ModuleType):
        def __setattr__(self, name: str, value: object) -> None:
            # Importing the module `structure` must not hide the function of that name.
            if name not in __all__:
                super().__setattr__(name, value)

    sys.modules[__name__].__class__ = _Package

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"lambdaci.api.{module}"), name)
        raise AttributeError(f"module 'lambdaci' has no attribute '{name}'")
