"""A ladder that stands alone, in whole numbers, is decided by counting."""

from lambdaci.search.implication.tables import settle

__all__ = ["settle"]
