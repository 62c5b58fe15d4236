"""Prove or refute conditional independence statements about measures that explode at the origin."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from lambdaci.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """Load the API on first use, so that a command pays only for the modules that it needs."""
        return getattr(import_module("lambdaci.api"), name)

    def __dir__() -> list[str]:
        return list(import_module("lambdaci.api").__all__)
