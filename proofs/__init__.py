"""The papers' results, as problem files."""
