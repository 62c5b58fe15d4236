"""Strategies that propose proofs. Not trusted: the kernel checks every step."""
