"""Abstract functions: "any positive κ(u, v) whose margins are m"."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from lambdaci.algebra.expr import Expr, Function, Symbol, coordinate
from lambdaci.algebra.formula import Condition, Meaning
from lambdaci.algebra.integrals import integrate
from lambdaci.algebra.mass import Mass
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import POS, ZERO_SIGN
from lambdaci.algebra.syntax import parse
from lambdaci.errors import located, quoted, require, unknown_name
from lambdaci.measures.conditions import confirm, confirm_bounded
from lambdaci.measures.entries import Entry

Names = Mapping[str, Meaning]
Arguments = Mapping[str, Expr]
Read = Callable[[Entry, list[Condition], Names, Arguments], Expr]
"""`Scope.formula`."""


def read_head(head: str, entry: Entry) -> tuple[str, tuple[str, ...]]:
    """The name and the arguments in `k(u, v)`, or in a bare name."""
    with located(entry.place):
        tree = parse(head)
    arguments = tuple(arg.text for arg in tree.args)
    if tree.op not in ("name", "call") or any(arg.op != "name" for arg in tree.args):
        entry.fail(f'{quoted(head)} is neither a name nor of the form "k(u, v)"')
    if len(set(arguments)) < len(arguments):
        entry.fail("two arguments have the same name")
    return tree.text, arguments


@dataclass(frozen=True)
class Declaration:
    name: str
    arguments: tuple[str, ...]
    entry: Entry

    def __post_init__(self) -> None:
        self.entry.only("mass", "margins", "integrals", "example")
        if not self.arguments:
            self.entry.fail("a function needs arguments; an unknown constant is a parameter")

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(map(coordinate, self.arguments))

    @property
    def mass(self) -> str:
        return (
            self.entry["mass"].choice("mass", ("finite", "infinite", "any")) if "mass" in self.entry else ""
        )

    def function(self) -> Function:
        return Function(self.name, self.symbols, self.mass)

    def _integrals(self) -> Iterator[tuple[frozenset[int], Entry, Arguments]]:
        """The positions integrated over, the formula for the result, and the names in it."""
        everything = frozenset(range(len(self.arguments)))
        if "margins" in self.entry:
            if len(self.arguments) < 2:
                self.entry["margins"].fail("a function of one argument has no margins")
            for i, x in enumerate(self.symbols):
                yield everything - {i}, self.entry["margins"], {"t": x}
        for over, value in self.entry.get("integrals", {}).pairs():
            names = [name.strip() for name in over.split(",")]
            for name in names:
                if name not in self.arguments:
                    value.fail(unknown_name("argument", name, self.arguments))
            positions = frozenset(map(self.arguments.index, names))
            yield positions, value, {self.arguments[i]: self.symbols[i] for i in everything - positions}

    def integrals(self, read: Read, conditions: list[Condition]) -> dict[frozenset[int], Expr]:
        found = {}
        for positions, entry, arguments in self._integrals():
            found[positions] = value = read(entry, conditions, {}, arguments)
            conditions.append(Condition(value, POS, "this integral is not positive", entry.place))
        return found

    def confirm_choice(self, choice: Entry, read: Read, region: Region) -> None:
        """Show that a formula has all that is declared.

        It must be positive everywhere: a measure may read it on a null set, as in k(t, t).
        """
        conditions: list[Condition] = []
        f = read(choice, conditions, {}, dict(zip(self.arguments, self.symbols, strict=True)))
        everywhere = region.shows(f, POS) and all(region.shows(c.expr, c.allowed) for c in conditions)
        require(everywhere, f"{self.name} is not shown to be defined and positive everywhere")
        for positions, entry, arguments in self._integrals():
            value = read(entry, conditions, {}, arguments)
            difference = integrate(f, [self.symbols[i] for i in positions], region) - value
            conditions.append(Condition(difference, ZERO_SIGN, "the integral is another", self.entry.place))
        for condition in conditions:
            confirm(condition, region)
        if self.mass:
            confirm_bounded(mass := Mass(f, self.symbols, region), choice.place)
            right = self.mass == "any" or (mass.finite if self.mass == "finite" else mass.infinite)
            require(right, f"the mass of {self.name} is not shown to be {self.mass}")
