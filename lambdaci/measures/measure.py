"""A measure: a sum of parts, perhaps restricted and marginalised as in (9)."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

from lambdaci.algebra.expr import ZERO, Symbol, coordinate
from lambdaci.algebra.formula import Condition
from lambdaci.measures.entries import Entry
from lambdaci.measures.part import Explicit, Part, Source
from lambdaci.measures.pieces import Piece
from lambdaci.measures.scope import Scope
from lambdaci.measures.variables import Variables, members


class Measure:
    def __init__(self, parts: Sequence[Part], scope: Scope, variables: Variables, zero: int) -> None:
        self.parts, self.scope, self.variables, self.zero = parts, scope, variables, zero
        self.region = scope.region
        self._marginals: dict[int, list[Piece]] = {}

    def sizes(self, subset: int) -> dict[int, Symbol]:
        """The symbols for |y| in these coordinates."""
        return {i: coordinate(self.variables.coordinate(i)) for i in members(subset)}

    def conditions(self) -> Iterator[Condition]:
        yield from self.scope.conditions
        yield from dict.fromkeys(condition for part in self.parts for condition in part.conditions())

    def marginal(self, keep: int) -> list[Piece]:
        """The pieces of Λ_keep."""
        if keep not in self._marginals:
            self._marginals[keep] = [
                piece.marginal(keep)
                for part in self.parts
                if part.on & keep
                for piece in part.pieces(keep | self.zero)
                if piece.density is not ZERO and piece.face & keep and not piece.face & self.zero
            ]
        return self._marginals[keep]

    def reaching(self, meeting: Sequence[int], missing: int = 0) -> Iterator[tuple[Part, Piece]]:
        """The mass on the faces that meet each set of `meeting` and miss `missing`; see `Part.reaching`."""
        for part in self.parts:
            if all(part.on & subset for subset in meeting):
                yield from ((part, piece) for piece in part.reaching(meeting, missing | self.zero))

    def alone(self, subset: int) -> Part | None:
        """The part that makes up the marginal on these variables, if there is just one."""
        found = [part for part in self.parts if part.on & subset]
        return found[0] if len(found) == 1 and not found[0].on & self.zero else None


@cache
def kinds() -> tuple[str, ...]:
    modules = Path(__file__).with_name("kinds").glob("[a-z]*.py")
    return tuple(sorted(path.stem.replace("_", "-") for path in modules))


def read_parts(entry: Entry, scope: Scope, variables: Variables) -> list[Part]:
    kind = entry["kind"].choice("kind", kinds())
    reader = import_module(f"lambdaci.measures.kinds.{kind.replace('-', '_')}")
    return list(reader.read(Source(entry, scope, variables)))


def _named(source: Source) -> frozenset[tuple[int, str, str]]:
    """All that is typed for each coordinate that may depend on a parameter or an abstract function.

    Parts that are joined may cancel. So they must be joined in every case of the parameters, or in none.
    """
    varied = source.scope.values or source.scope.declarations
    keys = [key for key in ("at", "direction", "scale", "power") if key in source.entry and varied]
    typed = [
        (v, key, str(x)) for key in keys for v, x in zip(source.on, source.entry[key].value, strict=True)
    ]
    moving = {v for v, _, text in typed if any(map(str.isidentifier, text))}
    return frozenset(item for item in typed if item[0] in moving)


def read_measure(entry: Entry, scope: Scope, variables: Variables, zero: int) -> Measure:
    if isinstance(entry.value, dict):
        entry.fail("write [[measure]], with double brackets")
    declared = Variables(variables.names)
    parts: list[Part] = []
    explicit: dict[object, Explicit] = {}
    for item in entry.items():
        for part in read_parts(item, scope, declared):
            if isinstance(part, Explicit):
                piece = part.piece
                shape = (
                    frozenset(piece.coordinates.items()),
                    frozenset(piece.latents),
                    piece.ladder,
                    _named(part.source),
                )
                if explicit.setdefault(shape, part) is not part:
                    explicit[shape].absorb(part)
                    continue
            parts.append(part)
    return Measure(parts, scope, variables, zero)
