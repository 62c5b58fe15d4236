"""The pairwise Markov property is decided as the local one is."""

from lambdaci.search.claims.local import decide

__all__ = ["decide"]
