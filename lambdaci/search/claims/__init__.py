"""Strategies for further kinds of claim; the module named after a kind has `decide(prover, fact) -> Step`."""
