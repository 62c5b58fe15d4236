"""Deciding whether premises imply a claim."""
