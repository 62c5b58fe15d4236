"""Exact formulas: normal form, signs, enclosures and integrals. Trusted."""

import sys

from lambdaci import limits

# Formulas are walked recursively, at up to twenty frames a level, and definitions may double the nesting.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 50 * limits.NESTING))
