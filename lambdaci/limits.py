"""Limits on input, all well above real use. `docs/format.md` lists them."""

FILE_BYTES = 50_000_000
VARIABLES = 100_000
NESTING = 100
DIGITS = 100_000
FORMULA_NODES = 1_000_000
"""Operations in one formula, after its definitions are expanded."""
ORTHANTS = 4096
CASE_DEPTH = 40
