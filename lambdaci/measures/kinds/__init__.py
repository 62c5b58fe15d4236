"""One module for each `kind` of part; each has `read(source) -> Iterable[Part]`."""
