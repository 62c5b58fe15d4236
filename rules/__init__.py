"""The inference rules, as data."""
