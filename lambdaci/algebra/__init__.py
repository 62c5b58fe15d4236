"""Exact formulas: normal form, signs, enclosures and integrals. Trusted."""
