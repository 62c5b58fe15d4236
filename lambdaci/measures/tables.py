"""Finite tables and binary linear codes: the measures that refute implications.

Their statements are decided by counting, with no algebra. `docs/implications.md` has the proofs.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, reduce
from operator import or_

from lambdaci.measures.entries import Entry
from lambdaci.measures.variables import Variables, members, subset_of

Column = Sequence[Hashable]
"""The value of some variables at each point; None where all of them are zero."""


def is_product(cells: Iterable[tuple[Hashable, Hashable, int]]) -> bool:
    """Whether the masses at (row, column) form a matrix of rank at most one."""
    joint: dict[tuple[Hashable, Hashable], int] = {}
    rows: dict[Hashable, int] = {}
    columns: dict[Hashable, int] = {}
    for a, b, mass in cells:
        joint[a, b] = joint.get((a, b), 0) + mass
        rows[a] = rows.get(a, 0) + mass
        columns[b] = columns.get(b, 0) + mass
    total = sum(rows.values())
    # Both sides add up to total², so no empty cell can be at fault alone.
    return all(mass * total == rows[a] * columns[b] for (a, b), mass in joint.items())


def columns_independent(
    a: Column, b: Column, c: Column, masses: Sequence[int], views: Iterable[int] | None
) -> bool:
    """Theorem 4.4 for a table that is repeated at every scale (`views` is None), or finite.

    A view is the set of points where one single variable of A or B is nonzero. Where y_C = 0, a finite table
    must be a product on each view; {y_A ≠ 0} would be too much to ask, for it is not a test set.
    """
    slices: dict[Hashable, dict[int, tuple[Hashable, Hashable, int]]] = {}
    for k, (x, y, z, mass) in enumerate(zip(a, b, c, masses, strict=True)):
        if views is None and z is None and x is not None and y is not None:
            return False
        slices.setdefault(z, {})[k] = x, y, mass
    rest = slices.pop(None, {})
    seen = [{k: cell for k, cell in rest.items() if view >> k & 1} for view in views or ()] if rest else []
    return all(len(cells) < 2 or is_product(cells.values()) for cells in (*slices.values(), *seen))


class Model(ABC):
    """A measure on [0, ∞)^V that satisfies (B) by construction."""

    repeated: bool
    """Whether the points recur at every small scale, which gives (E1)."""
    is_ray = False

    @property
    @abstractmethod
    def faces(self) -> frozenset[int]:
        """The faces that have mass."""

    @abstractmethod
    def _decide(self, a: int, b: int, c: int) -> bool: ...

    @cached_property
    def support(self) -> int:
        """The variables that are not identically zero."""
        return reduce(or_, self.faces, 0)

    @cached_property
    def _decided(self) -> dict[tuple[int, int, int], bool]:
        return {}

    @property
    def explosive(self) -> bool:
        return self.repeated or not self.faces

    @property
    def ordinary(self) -> bool:
        """Whether its statements are those of a random vector: it is finite, and on one face."""
        return not self.faces or (not self.repeated and len(self.faces) == 1)

    def independent(self, a: int, b: int, c: int) -> bool:
        key = a & self.support, b & self.support, c & self.support
        if not (key[0] and key[1]):
            return True
        if key not in self._decided:
            self._decided[key] = self._decide(*key)
        return self._decided[key]


class Table(Model):
    """Each point maps its nonzero variables to positive states."""

    def __init__(self, points: Sequence[dict[int, int]], masses: Sequence[int], repeated: bool) -> None:
        self.points = points
        self.masses = masses
        self.repeated = repeated
        self.is_ray = repeated and len(points) == 1

    @cached_property
    def faces(self) -> frozenset[int]:
        return frozenset(map(subset_of, self.points))

    @cached_property
    def _packed(self) -> tuple[dict[int, int], list[int]]:
        """A field of bits for each variable, and each point as one integer."""
        width = max(max(point.values()) for point in self.points).bit_length()
        shift = {v: width * k for k, v in enumerate(members(self.support))}
        fields = {v: (1 << width) - 1 << place for v, place in shift.items()}
        return fields, [sum(state << shift[v] for v, state in point.items()) for point in self.points]

    @cached_property
    def _views(self) -> dict[int, int]:
        return {v: subset_of(k for k, p in enumerate(self.points) if v in p) for v in members(self.support)}

    def _decide(self, a: int, b: int, c: int) -> bool:
        fields, rows = self._packed
        masks = [sum([fields[v] for v in members(subset)]) for subset in (a, b, c)]
        x, y, z = ([row & mask or None for row in rows] for mask in masks)
        views = None if self.repeated else {self._views[v] for v in members(a | b)}
        return columns_independent(x, y, z, self.masses, views)


class Code(Model):
    """Unit mass for each x in GF(2)^bits, where variable v has the state 1 + ⟨forms[v], x⟩."""

    def __init__(self, forms: dict[int, int], bits: int, repeated: bool) -> None:
        self.forms = forms
        self.bits = bits
        self.repeated = repeated

    @cached_property
    def faces(self) -> frozenset[int]:
        return frozenset({subset_of(self.forms)})

    def _pivots(self, subset: int) -> list[int]:
        """The leading bits of an echelon basis of these variables' forms."""
        basis: dict[int, int] = {}
        for v in members(subset):
            form = self.forms[v]
            while (top := form.bit_length()) in basis:
                form ^= basis[top]
            if form:
                basis[form.bit_length()] = form
        return [top - 1 for top in basis]

    def _rank(self, subset: int) -> int:
        return len(self._pivots(subset))

    def reduced(self) -> "Code":
        """The same points, each once."""
        pivots = self._pivots(subset_of(self.forms))
        forms = {v: sum((form >> p & 1) << k for k, p in enumerate(pivots)) for v, form in self.forms.items()}
        return Code(forms, len(pivots), self.repeated)

    def _decide(self, a: int, b: int, c: int) -> bool:
        if self.repeated and not c:
            return False
        return self._rank(a | c) + self._rank(b | c) == self._rank(a | b | c) + self._rank(c)

    def table(self) -> Table:
        points = [
            {v: 1 + (form & x).bit_count() % 2 for v, form in self.forms.items()}
            for x in range(1 << self.bits)
        ]
        return Table(points, [1] * len(points), self.repeated)


def read_model(measure: Entry, variables: Variables) -> Model:
    """Read no part, one ray through a corner, one ladder, one code, or atoms; all in whole numbers."""
    parts = measure.items()
    if len(parts) == 1 and parts[0]["kind"].text() != "atom":
        return _read_part(parts[0], variables)
    points, masses = [], []
    for part in parts:
        part.only("kind", "on", "at", "weight")["kind"].choice("kind", ("atom",))
        points.append(_point(part["at"], _on(part, variables)))
        masses.append(_whole(part.get("weight", 1), 1))
    return Table(points, masses, repeated=False)


def _read_part(part: Entry, variables: Variables) -> Model:
    kind, on = part["kind"].choice("kind", ("ray", "ladder", "code")), _on(part, variables)
    if kind == "ray":
        return Table([_point(part.only("kind", "on", "direction")["direction"], on)], [1], repeated=True)
    if kind == "code":
        return read_code(part.only("kind", "on", "generators", "repeated"), on)
    points = [_point(point, on) for point in part.only("kind", "on", "points", "masses")["points"].items()]
    return Table(
        points,
        [_whole(mass, 1) for mass in part.get("masses", [1] * len(points)).items(len(points))],
        repeated=True,
    )


def read_code(part: Entry, on: Sequence[int]) -> Code:
    forms, rows = dict.fromkeys(on, 0), part["generators"].items()
    for k, row in enumerate(rows):
        if len(row.text()) != len(on) or set(row.text()) - {"0", "1"}:
            row.fail(f'expected {len(on)} binary digits in quotes, such as "0110"')
        for v, digit in zip(on, row.text(), strict=True):
            forms[v] |= int(digit) << k
    return Code(forms, len(rows), part.get("repeated", False).flag())


def _on(part: Entry, variables: Variables) -> list[int]:
    if "on" not in part:
        return list(members(variables.all))
    on = [variables.index(name.scalar()) for name in part["on"].items()]
    if not on or len(set(on)) < len(on):
        part["on"].fail("name at least one variable, and each once")
    return on


def _whole(entry: Entry, least: int) -> int:
    if entry.integer() < least:
        entry.fail(f"expected a whole number from {least} up")
    return entry.integer()


def _point(entry: Entry, on: Sequence[int]) -> dict[int, int]:
    states = [_whole(state, 0) for state in entry.items(len(on))]
    if not any(states):
        entry.fail("the origin can have no mass")
    return {v: state for v, state in zip(on, states, strict=True) if state}
