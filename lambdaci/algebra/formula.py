"""From the tree of a typed formula to an `Expr`, with the conditions under which it is defined."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from lambdaci import limits
from lambdaci.algebra.expr import (
    HALF,
    MINUS_ONE,
    PI,
    ZERO,
    Expr,
    Function,
    Num,
    TooLarge,
    Undefined,
    add,
    apply,
    call,
    coordinate,
    exp,
    is_call,
    is_integer,
    mul,
    num,
    phi,
    power,
    split,
)
from lambdaci.algebra.sign_sets import ANY_SIGN, NEG, NONNEG, NONZERO, POS, ZERO_SIGN
from lambdaci.algebra.signs import signs
from lambdaci.algebra.syntax import Tree, exact, parse
from lambdaci.algebra.traversal import integral, walk
from lambdaci.errors import BadInput, unknown_name

BUILT_IN = ("exp", "log", "sqrt", "abs", "sign", "max", "min", "gamma", "Phi", "phi", "ind", "integral")
RELATIONS = {">": POS, ">=": NONNEG, "<": NEG, "<=": NEG | ZERO_SIGN, "=": ZERO_SIGN, "!=": NONZERO}


class Condition(NamedTuple):
    """`expr` must have one of the `allowed` signs, for every parameter value, almost everywhere."""

    expr: Expr
    allowed: int
    cause: str
    """What is wrong if it does not."""
    place: str = ""


class Definition(NamedTuple):
    arguments: tuple[str, ...]
    body: Tree


Meaning = Expr | Definition | Function | str
"""What a name stands for; text is the reason why it may not be used here."""


def _check_limits(depth: int, operations: int) -> None:
    if depth > 2 * limits.NESTING:
        raise BadInput(f"with its definitions, the formula is nested more than {limits.NESTING} deep")
    if operations > limits.FORMULA_NODES:
        raise BadInput(f"with its definitions, the formula has over {limits.FORMULA_NODES:,} operations")


class Reader:
    """Reads formulas in which `names` have these meanings, and gathers their `conditions`."""

    def __init__(self, names: Mapping[str, Meaning]) -> None:
        self.names = names
        self.conditions: list[Condition] = []
        self._expanded: dict[object, tuple[Expr, list[Condition]]] = {}
        self._open: list[str] = []
        self._costs: dict[str, int] = {}
        self._spent = 0

    def formula(self, text: str | Tree, local: Mapping[str, Expr] | None = None) -> Expr:
        try:
            return self._read(parse(text) if isinstance(text, str) else text, local or {}, 0)
        except (TooLarge, Undefined) as error:
            raise BadInput(str(error)) from None

    def comparisons(self, text: str | Tree) -> list[tuple[Expr, int]]:
        """`a < b <= c` as differences, each with the signs that it may have."""
        tree = parse(text) if isinstance(text, str) else text
        if tree.op != "compare":
            raise BadInput("expected a comparison, such as a + b < 1")
        sides = pairwise([self.formula(side) for side in tree.args])
        return [(a - b, RELATIONS[sign]) for (a, b), sign in zip(sides, tree.signs, strict=True)]

    def _need(self, e: Expr, allowed: int, cause: str) -> None:
        if e.signs & ~allowed:
            if isinstance(e, Num) and allowed != NONNEG:
                raise BadInput(cause)
            self.conditions.append(Condition(e, allowed, cause))

    def _read(self, tree: Tree, local: Mapping[str, Expr], depth: int) -> Expr:
        op, text, operands, operators = tree
        if op == "number":
            return num(int(text) if len(text) < 20 and text.isdigit() else exact(text))
        if op == "name" and text in local:
            return local[text]
        if op == "compare":
            raise BadInput("a comparison belongs inside ind(…)")
        _check_limits(depth, 0)
        if op in ("name", "call"):
            result = self._named(tree, local, depth + 1)
        else:
            args, marks = [], [len(self.conditions)]
            for arg in operands:
                args.append(self._read(arg, local, depth + 1))
                marks.append(len(self.conditions))
            if op == "sum":
                result = add(*[-x if sign == "-" else x for x, sign in zip(args, operators, strict=True)])
            elif op == "power":
                result = self._power(*args)
            else:
                pairs = zip(args, operators, strict=True)
                result = mul(*[self._power(x, MINUS_ONE) if sign == "/" else x for x, sign in pairs])
                self._guard(marks, args, operators)
        _check_limits(0, result.size)
        return result

    def _cost(self, tree: Tree, local: tuple[str, ...], depth: int) -> int:
        """The operations in a tree with its definitions written out, counted without writing them."""
        _check_limits(depth, 0)
        name = tree.text
        meaning = None if name in local else self.names.get(name)
        if isinstance(meaning, Definition) and name not in self._costs:
            self._costs[name] = 0  # a cycle is reported when it is read
            self._costs[name] = self._cost(meaning.body, meaning.arguments, depth + 1)
        own = self._costs[name] if isinstance(meaning, Definition) else 0
        return 1 + own + sum(self._cost(arg, local, depth + 1) for arg in tree.args)

    def _guard(self, marks: list[int], factors: list[Expr], operators: tuple[str, ...]) -> None:
        """In ind(t < 1)*sqrt(1 - t) the root need only make sense where the indicator is 1.

        An indicator with conditions of its own may be misread, so it vouches for no indicator.
        """
        if len(self.conditions) > marks[0]:
            spans = [range(*ends) for ends in pairwise(marks)]
            guards = {
                i: x
                for i, (x, operator) in enumerate(zip(factors, operators, strict=True))
                if operator == "*" and all(is_call(base, "above", "atleast") for base, _ in split(x)[1])
                if x.signs == NONNEG
            }
            plain = [x for i, x in guards.items() if not spans[i]]
            for i, span in enumerate(spans):
                for n in span:
                    if (c := self.conditions[n]).allowed == NONNEG:
                        by = plain if i in guards else guards.values()
                        self.conditions[n] = c._replace(expr=mul(c.expr, *by))

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        if not is_integer(exponent):
            self._need(base, NONNEG, "a negative number is raised to a power that is not an integer")
        if not isinstance(exponent, Num):
            # Parameter values at which a base vanishes become cases of their own; max(1 − t, 0)^a needs none.
            clipped = any(
                is_call(node, "max", "min", "abs", "sign", "above", "atleast") for node in walk(base)
            )
            if signs(exponent) != POS or not (clipped or signs(base) == ZERO_SIGN):
                self._need(base, NONZERO, "zero is raised to a power")
            elif signs(base) == ZERO_SIGN:
                return ZERO
        elif exponent.value < 0:
            self._need(base, NONZERO, "division by zero")
        return power(base, exponent)

    def _named(self, tree: Tree, local: Mapping[str, Expr], depth: int) -> Expr:
        name = tree.text
        meaning = local.get(name) or self.names.get(name)
        if isinstance(meaning, str) and (tree.op == "name" or name not in BUILT_IN):
            raise BadInput(meaning)
        if tree.op == "name":
            if isinstance(meaning, Expr):
                return meaning
            if meaning is None:
                if name in ("pi", "π"):
                    return PI
                if name not in BUILT_IN:
                    usable = [key for key, value in self.names.items() if not isinstance(value, str)]
                    raise BadInput(unknown_name("name", name, [*local, *usable, "pi"]))
        if not isinstance(meaning, Definition | Function):
            if name in BUILT_IN:
                return self._built_in(tree, local, depth)
            if meaning is not None:
                raise BadInput(f"{name} is not a function; write {name}*(…) for a product")
            functions = [key for key, value in self.names.items() if isinstance(value, Definition | Function)]
            raise BadInput(unknown_name("function", name, [*functions, *BUILT_IN]))
        if len(tree.args) != len(meaning.arguments):
            raise BadInput(f"{name} takes {len(meaning.arguments)} arguments, not {len(tree.args)}")
        args = tuple(self._read(arg, local, depth) for arg in tree.args)
        if isinstance(meaning, Definition):
            return self._expand(name, meaning, args, depth)
        for arg in args:
            self._need(arg, POS, f"an argument of {name} is not positive")
        return apply(meaning, *args)

    def _expand(self, name: str, definition: Definition, args: tuple[Expr, ...], depth: int) -> Expr:
        if name in self._open:
            raise BadInput(f"the definitions form a cycle: {' -> '.join([*self._open, name])}")
        if (name, args) not in self._expanded:
            if not self._open:
                self._spent += self._cost(definition.body, definition.arguments, depth)
                _check_limits(0, self._spent)
            outer, self.conditions = self.conditions, []
            self._open.append(name)
            try:
                value = self._read(definition.body, dict(zip(definition.arguments, args, strict=True)), depth)
            except BadInput as error:
                inner = str(error).startswith("in the definition")
                raise BadInput(str(error) if inner else f"in the definition of {name}: {error}") from None
            self._open.pop()
            self._expanded[name, args] = value, list(dict.fromkeys(self.conditions))
            self.conditions = outer
        value, conditions = self._expanded[name, args]
        self.conditions += conditions
        return value

    def _built_in(self, tree: Tree, local: Mapping[str, Expr], depth: int) -> Expr:
        name, count = tree.text, len(tree.args)
        if name == "integral":
            if count != 2 or tree.args[1].op != "name":
                raise BadInput("write integral(formula, variable); it runs from 0 to infinity")
            # The depth keeps nested variables of the same name apart; no typed name has a space.
            variable = coordinate(f"{depth} {tree.args[1].text}")
            value = integral(
                self._read(tree.args[0], {**local, tree.args[1].text: variable}, depth), variable
            )
            # The algebra takes an integral for a number, so it must have a value, of any sign.
            if value.binders:
                self.conditions.append(Condition(value, ANY_SIGN, "an integral is infinite"))
            return value
        if count != 1 and (name not in ("max", "min") or not count):
            raise BadInput(f"{name} takes {'arguments' if name in ('max', 'min') else 'one argument'}")
        if name == "ind":
            (test,) = tree.args
            if test.op != "compare" or {"=", "!="} & set(test.signs):
                raise BadInput("ind takes a comparison with <, <=, > or >=")
            sides = pairwise([self._read(side, local, depth) for side in test.args])
            return mul(
                *(
                    call("atleast" if "=" in sign else "above", a - b if ">" in sign else b - a)
                    for (a, b), sign in zip(sides, test.signs, strict=True)
                )
            )
        x, *others = [self._read(arg, local, depth) for arg in tree.args]
        if name == "exp":
            return exp(x)
        if name == "sqrt":
            return self._power(x, HALF)
        if name == "phi":
            return phi(x)
        if name == "log":
            self._need(x, NONZERO, "the logarithm of zero")
            self._need(x, NONNEG, "the logarithm of a negative number")
        if name == "gamma":
            below: list[Expr] = []
            while signs(x) == NEG and len(below) < 100:
                below.append(x)
                x += 1
            self._need(x, POS, "gamma has a pole, or an argument that may change sign")
            return call(name, x) / mul(*below)
        return call(name, x, *others)
