"""The Python interface. Each name here is also `lambdaci.NAME`."""

from importlib import import_module
from typing import TYPE_CHECKING

from lambdaci.errors import BadInput, Rejected

_HOMES = {
    "problems": ("Problem", "load", "loads"),
    "tropical": ("kleene_star",),
    "results": ("Result", "Verdict"),
}
__all__ = ["BadInput", "Problem", "Rejected", "Result", "Verdict", "load", "loads"]

if TYPE_CHECKING:
    from lambdaci.api.problems import Problem, load, loads
    from lambdaci.api.results import Result, Verdict
else:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"lambdaci.api.{module}"), name)
        raise AttributeError(f"module 'lambdaci' has no attribute '{name}'")
