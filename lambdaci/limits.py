"""Limits on input, all well above real use. `docs/format.md` lists them."""

FILE_BYTES = 50_000_000
CERTIFICATE_BYTES = 10 * FILE_BYTES
VARIABLES = 100_000
NAME = 200
CONSTRAINTS = 100
NESTING = 100
DIGITS = 100_000
FORMULA_CHARACTERS = 2_000_000
FORMULA_NODES = 1_000_000
"""Operations in one formula, after its definitions are expanded."""
ORTHANTS = 4096
CASE_DEPTH = 40
