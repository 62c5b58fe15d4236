"""The density is a power of a sum, as the logistic one is."""

from lambdaci.search.families.logistic import settle

__all__ = ["settle"]
