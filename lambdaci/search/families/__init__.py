"""Shortcuts for one kind of part; a module here has `settle(prover, fact) -> Step | None`."""
