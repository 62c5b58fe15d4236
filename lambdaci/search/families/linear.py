"""The shortcuts of max-linear models; the kernel refuses those that cancelling paths would spoil."""

from lambdaci.search.families.max_linear import settle

__all__ = ["settle"]
