"""A scope: what the problem's names mean, for a set of parameter values."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from lambdaci import limits
from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import ONE, Expr, Num, Symbol, add, num, symbol
from lambdaci.algebra.formula import Condition, Definition, Meaning, Reader
from lambdaci.algebra.normal import essence, normal
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NONNEG, NONZERO, POS, STRICT, ZERO_SIGN, Interval
from lambdaci.algebra.signs import value_range
from lambdaci.algebra.solving import binomial_in, bound_on
from lambdaci.algebra.syntax import Tree, parse
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import BadInput, Rejected, located, quoted, require
from lambdaci.measures.conditions import confirm
from lambdaci.measures.entries import Entry
from lambdaci.measures.functions import Declaration, read_head
from lambdaci.measures.variables import Variables

INTERVAL = re.compile(r"\s*([\[(\]])(.+),([^,]+)([\])\[])\s*")
INFINITE = re.compile(r"\s*([-−+]?)(inf|infinity|oo|∞)\s*", re.IGNORECASE)


class Scope:
    def __init__(
        self,
        fixed: Mapping[str, Meaning],
        values: Mapping[str, Expr],
        region: Region,
        declarations: Mapping[str, Declaration],
        whole: Scope | None = None,
    ) -> None:
        self.whole = whole
        """The scope that this one is a case of."""
        self.origin = whole
        """The scope on which validity is shown, if this one is a case or a point of it."""
        self.fixed = fixed
        """The definitions, and the coordinates with the reason why they are not in reach."""
        self.values = values
        """Each parameter, in terms of the symbols that are still free."""
        self.region = region
        self.declarations = declarations
        self.conditions: list[Condition] = []
        """For the declarations to make sense."""
        functions = {name: declaration.function() for name, declaration in declarations.items()}
        self.names: ChainMap[str, Meaning] = ChainMap({**values, **functions}, fixed)  # type: ignore[arg-type]
        for name, declaration in declarations.items():
            functions[name].integrals = declaration.integrals(self.formula, self.conditions)

    @property
    def symbols(self) -> list[Symbol]:
        """The parameters that are still free."""
        return [x for name, x in self.values.items() if isinstance(x, Symbol) and x.name == name]

    def formula(
        self,
        entry: Entry,
        conditions: list[Condition],
        names: Mapping[str, Meaning] = {},
        arguments: Mapping[str, Expr] = {},
    ) -> Expr:
        """Read a number or a formula; what it takes for it to be defined is added to `conditions`.

        The definitions that it uses see `names`, but not `arguments`.
        """
        value = entry.scalar()
        if isinstance(value, int):
            return num(value)
        reader = Reader(self.names.new_child(dict(names)) if names else self.names)
        with located(entry.place):
            e = reader.formula(value, arguments)
        conditions += [c._replace(place=entry.place) for c in reader.conditions]
        roots = [c for c in reader.conditions if c.allowed == NONNEG]
        if self.origin and (self.whole or roots):
            # (−2)^k is read as 2^k unless k looks like an integer, which may differ from scope to scope.
            wide: list[Condition] = []
            self.origin.formula(entry, wide, names, arguments)
            here = {x: self.values[x.name] for x in self.origin.symbols}
            wide = [c._replace(expr=substitute(c.expr, here)) for c in wide if c.allowed != NONZERO]
            # The wider reading needs these in each case, and validity covers no others.
            conditions += wide if self.whole else []
            covered = {c.expr for c in wide if c.allowed == NONNEG}
            for c in roots:
                if c.expr not in covered and not shown(c.expr, NONNEG, self.region):
                    raise self.region.doubt(c.expr, f"{entry.place}: it could not be excluded that {c.cause}")
        return e

    def defined(self, entry: Entry, names: Mapping[str, Meaning] = {}) -> Expr:
        """Read a formula, and show that it is defined."""
        conditions: list[Condition] = []
        e = self.formula(entry, conditions, names)
        for condition in conditions:
            confirm(condition, self.region)
        return e

    def comparisons(self, entry: Entry, names: Mapping[str, Meaning] = {}) -> list[tuple[Expr, int]]:
        """Read `a < b <= c`, and show that it is defined."""
        reader = Reader(self.names.new_child(dict(names)))
        with located(entry.place):
            found = reader.comparisons(entry.value if isinstance(entry.value, Tree) else entry.text())
        for condition in reader.conditions:
            confirm(condition._replace(place=entry.place), self.region)
        return found

    def split(self, on: str) -> list[Scope | None]:
        """The scopes where the formula is negative, zero and positive; None for one shown to be empty."""
        try:
            e = self.defined(Entry(on, "cases"))
        except BadInput as error:
            raise Rejected(str(error)) from None
        require(e.free <= set(self.symbols), "cases are on a formula in the parameters")
        possible = self.region.signs(e)
        return [self.where(e, sign) if sign & possible else None for sign in STRICT]

    def where(self, e: Expr, allowed: int) -> Scope:
        """The part where `e` has these signs. If it can be, the fact is solved for a parameter."""
        e = add(essence(normal(e)))
        for x in [x for x in self.symbols if x in e.free]:
            if allowed == ZERO_SIGN and (value := self._root(e, x)):
                return self._with(x, value, _range_facts(x.range, value))
            if e.free == {x} and allowed & NONZERO != NONZERO and allowed != ZERO_SIGN:
                found = bound_on(x, e if allowed & POS else add(-e), self.region)
                if (
                    found
                    and isinstance(end := normal(found[1]), Num)
                    and (narrowed := x.range.narrowed(found[0], end.value, bool(allowed & ZERO_SIGN)))
                ):
                    return self._with(x, symbol(x.name, narrowed), [])
        return Scope(
            self.fixed, self.values, self.region.where(e, allowed), self.declarations, self.whole or self
        )

    def _root(self, e: Expr, x: Symbol) -> Expr | None:
        found = binomial_in(e, x)
        if found and found[1] is ONE and self.region.shows(found[0], NONZERO):
            return normal(-found[2] / found[0])
        return (bound := bound_on(x, e, self.region)) and normal(bound[1])

    def _with(self, x: Symbol, value: Expr, facts: list[tuple[Expr, int]]) -> Scope:
        moved = [(substitute(e, {x: value}), allowed) for e, allowed in self.region.facts]
        values = {name: substitute(old, {x: value}) for name, old in self.values.items()}
        region = Region((e, allowed) for e, allowed in moved + facts if not Region().shows(e, allowed))
        return Scope(self.fixed, values, region, self.declarations, self.whole or self)

    def at(self, choice: Entry) -> Scope:
        """The scope of one choice of the parameters and the abstract functions, shown to be in this one."""
        choice.only(*(x.name for x in self.symbols), *self.declarations)
        if not self.symbols and not self.declarations and not self.region.facts:
            return self
        empty = Scope({}, {}, Region(), {})
        point = {x: empty.defined(choice[x.name]) for x in self.symbols}
        facts = [fact for x, value in point.items() for fact in _range_facts(x.range, value)]
        require(all(not value.free for value in point.values()), "a parameter's value must be a constant")
        require(all(empty.region.shows(*fact) for fact in facts), "a parameter's value is out of range")
        inside = all(empty.region.shows(substitute(e, point), allowed) for e, allowed in self.region.facts)
        require(inside, "the values break a constraint")
        chosen = {
            name: Definition(declaration.arguments, parse(str(choice[name].scalar())))
            for name, declaration in self.declarations.items()
        }
        values = {name: substitute(value, point) for name, value in self.values.items()}
        scope = Scope(ChainMap(chosen, self.fixed), values, empty.region, {})  # type: ignore[arg-type]
        for name, declaration in self.declarations.items():
            try:
                declaration.confirm_choice(choice[name], scope.formula, scope.region)
            except BadInput as error:
                raise Rejected(f"the choice of {name} is not as declared: {error}") from None
        scope.origin = self
        return scope


def _range_facts(interval: Interval, value: Expr) -> list[tuple[Expr, int]]:
    low, high, has_low, has_high = interval
    facts = [] if low is None else [(value - low, NONNEG if has_low else POS)]
    return facts + ([] if high is None else [(num(high) - value, NONNEG if has_high else POS)])


def _read_parameter(name: str, entry: Entry, constants: Scope) -> tuple[Expr, list[tuple[Expr, int]]]:
    found = INTERVAL.fullmatch(entry.value) if isinstance(entry.value, str) else None
    if not found:
        entry.fail(f'expected an interval such as "(0, 1]", found {quoted(entry.value)}')
    closed = found[1] == "[", found[4] == "]"
    ends: list[Expr | None] = []
    for text, upper in ((found[2], False), (found[3], True)):
        infinite = INFINITE.fullmatch(text)
        if infinite and (infinite[1] in ("", "+")) != upper:
            entry.fail("the interval is empty")
        ends.append(None if infinite else normal(constants.defined(Entry(text, entry.place))))
    low, high = ends
    if low and high and (width := constants.region.signs(high - low)) != POS:
        if width != ZERO_SIGN or not all(closed):
            entry.fail("the interval is empty")
        return low, []
    # An irrational end is a constraint inside a slightly wider range.
    outer_low = None if low is None else low.value if isinstance(low, Num) else value_range(low).low
    outer_high = None if high is None else high.value if isinstance(high, Num) else value_range(high).high
    x = symbol(name, Interval(outer_low, outer_high, closed[0] and bool(low), closed[1] and bool(high)))
    facts = [
        ((x - end) * side, NONNEG if has else POS)
        for end, side, has in ((low, 1, closed[0]), (high, -1, closed[1]))
        if end and not isinstance(end, Num)
    ]
    return x, facts


def _used(definition: Definition) -> Iterator[str]:
    """The names in the body, except where they are arguments or variables of integration."""
    pending = [(definition.body, definition.arguments)]
    for tree, local in pending:
        if tree.text not in local:
            yield tree.text
        bound = (tree.args[-1].text,) if tree.args and tree.text == "integral" else ()
        pending += [(arg, local + bound) for arg in tree.args]


def _refuse_cycles(names: Mapping[str, Meaning], entry: Entry) -> None:
    uses = {name: _used(meaning) for name, meaning in names.items() if isinstance(meaning, Definition)}
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        entry.fail(f"the definitions form a cycle: {' -> '.join(reversed(error.args[1]))}")


def read_scope(problem: Entry, variables: Variables) -> Scope:
    fixed: dict[str, Meaning] = {
        (name := variables.coordinate(i)): f"{name} cannot occur here: it is not a coordinate of this formula"
        for i in range(len(variables.names))
    }

    def declare(name: str, entry: Entry, meaning: Meaning) -> None:
        if not name.isidentifier():
            entry.fail(f"{quoted(name)} is not a name")
        if name in fixed:
            entry.fail(f"the name {name} is already in use")
        fixed[name] = meaning

    for head, entry in problem.get("define", {}).pairs():
        name, arguments = read_head(head, entry)
        text = str(entry.scalar())
        with located(entry.place):
            body = parse(text)
        declare(name, entry, Definition(arguments, body))
    _refuse_cycles(fixed, problem.get("define", {}))
    declarations = {}
    for head, entry in problem.get("functions", {}).pairs():
        declaration = Declaration(*read_head(head, entry), entry)
        declare(declaration.name, entry, f"{declaration.name} cannot occur in a range or a constraint")
        declarations[declaration.name] = declaration
    parameters = list(problem.get("parameters", {}).pairs())
    for name, entry in parameters:
        declare(name, entry, f"the ends of a range are constants; put conditions on {name} in `constraints`")
    constants, values, facts = Scope(fixed, {}, Region(), {}), {}, []
    for name, entry in parameters:
        values[name], own = _read_parameter(name, entry, constants)
        facts += own
    scope = Scope(fixed, values, Region(facts), {})
    constraints = problem.get("constraints", [])
    if len(constraints.items()) > limits.CONSTRAINTS:
        constraints.fail(f"there may be at most {limits.CONSTRAINTS}")
    for entry in constraints.items():
        for position in range(len(scope.comparisons(entry))):
            # Each is read anew, since solving the one before may have changed what the names mean.
            e, allowed = scope.comparisons(entry)[position]
            if possible := scope.region.signs(e) & allowed:
                scope = scope.where(e, allowed) if scope.region.signs(e) != possible else scope
            if not possible or scope.region.empty():
                entry.fail("no parameter values satisfy the constraints")
    return Scope(fixed, scope.values, scope.region, declarations)
