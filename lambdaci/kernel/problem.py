"""A problem: the tables of a file, read and checked for form."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from lambdaci import limits
from lambdaci.errors import located, quoted
from lambdaci.kernel.premises import PREMISE_KEYS, Premises, read_premises
from lambdaci.measures.entries import Entry, Tables
from lambdaci.measures.facts import Fact
from lambdaci.measures.variables import Variables, subset_of

if TYPE_CHECKING:
    from lambdaci.measures.scope import Scope

FORMAT = 1
COMMON_KEYS = ("format", "title", "notes", "variables", "claims")
MEASURE_KEYS = (
    "measure",
    "parameters",
    "constraints",
    "define",
    "functions",
    "assume",
    "restrict",
    "marginal",
)


class Problem:
    """Either one measure, which may have parameters, or `premises` about an unknown one."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.entry = entry = Entry(tables).only(*COMMON_KEYS, *MEASURE_KEYS, *PREMISE_KEYS)
        if entry.get("format", FORMAT).integer() != FORMAT:
            entry["format"].fail(f"this version of lambdaci reads format {FORMAT}")
        self.title = entry.get("title", "").text()
        self.notes = entry.get("notes", "").text()
        self.declared = _read_variables(entry["variables"])
        if ("measure" in entry) == ("given" in entry):
            entry.fail("a problem has either [[measure]] parts or `given` premises")
        for key in PREMISE_KEYS if "measure" in entry else MEASURE_KEYS:
            if key in entry:
                entry[key].fail(f"this key does not go with `{'measure' if 'measure' in entry else 'given'}`")
        self.zero = self._left_out("restrict", self.declared)
        """The variables that the restriction (9) sets to zero; the marginal is taken after it."""
        removed = self.zero | self._left_out("marginal", Variables(self.declared.names, self.zero))
        self.variables = Variables(self.declared.names, removed) if removed else self.declared
        self.assumed = frozenset(
            Fact(item.choice("assumption", ("nonnegative", "B", "E1")))
            for item in entry.get("assume", []).items()
        )
        self.premises: Premises | None = read_premises(entry, self.variables) if "given" in entry else None

    def _left_out(self, key: str, variables: Variables) -> int:
        if key not in self.entry:
            return 0
        names = [item.scalar() for item in self.entry[key].items()]
        if not names:
            self.entry[key].fail("name at least one variable")
        with located(key):
            return variables.all & ~subset_of(map(variables.index, names))

    @cached_property
    def scope(self) -> Scope:
        """The whole range of the parameters."""
        from lambdaci.measures.scope import read_scope  # premises need no algebra

        return read_scope(self.entry, self.declared)


def _read_variables(entry: Entry) -> Variables:
    listed = isinstance(entry.value, list | tuple)
    count = len(entry.value) if listed else entry.integer()
    if not 1 <= count <= limits.VARIABLES:
        entry.fail(f"the number of variables must be between 1 and {limits.VARIABLES:,}")
    if not listed:
        return Variables([str(i + 1) for i in range(count)])
    variables = Variables([str(item.scalar()) for item in entry.items()])
    seen = set()
    for index, name in enumerate(variables.names):
        if not name.isidentifier() and not (name.isascii() and name.isdigit()):
            entry.fail(f"{quoted(name)} is not a name: use letters, digits and _, starting with a letter")
        if len(name) > limits.NAME:
            entry.fail(f"{quoted(name)} has more than {limits.NAME} characters")
        if variables.coordinate(index) in seen:
            entry.fail(f"{quoted(variables.coordinate(index))} is declared twice")
        seen.add(variables.coordinate(index))
    return variables
