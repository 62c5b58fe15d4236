"""What `tables` uses of `lambdaci.typeset`."""

from lambdaci.typeset import LATEX, formula, latex_text

__all__ = ["LATEX", "formula", "latex_text"]
