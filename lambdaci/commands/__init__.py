"""One module for each command; each has `arguments(parser)` and `run(options) -> int`."""
