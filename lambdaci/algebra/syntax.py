"""The grammar of formulas. Text becomes a tree of plain tuples; nothing is ever evaluated as Python."""

import re
from functools import lru_cache
from typing import NamedTuple, NoReturn

from flint import fmpq, fmpz

from lambdaci import limits
from lambdaci.errors import BadInput, quoted

COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")

_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    r"|(?P<name>[^\W\d⁰¹²³⁴-⁹](?:[^\W⁰¹²³⁴-⁹]|[\u0300-\u036f])*)|(?P<sign>\*\*|[<>=!]=|\S))"
)
_SPELLINGS = {"**": "^", "==": "=", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "∗": "*", "÷": "/"}
_SPELLINGS |= {"≤": "<=", "≥": ">=", "≠": "!="}


class Tree(NamedTuple):
    """`op` is number, name, call, sum, product, power or compare; `signs` go between the `args`."""

    op: str
    text: str = ""
    args: tuple["Tree", ...] = ()
    signs: tuple[str, ...] = ()


def names_in(tree: Tree) -> set[str]:
    """Those that stand alone; not those of the functions that are called."""
    return {tree.text} if tree.op == "name" else set().union(*map(names_in, tree.args))


def exact(text: str) -> fmpq:
    """The value of an unsigned decimal numeral."""
    mantissa, _, exponent = text.lower().replace("−", "-").partition("e")
    whole, _, decimals = mantissa.partition(".")
    if len(whole + decimals) > limits.DIGITS or len(exponent) > 7 or abs(int(exponent or 0)) > limits.DIGITS:
        raise BadInput(f"a number has more than {limits.DIGITS:,} digits")
    return fmpz(whole + decimals) * fmpq(10) ** (int(exponent or 0) - len(decimals))


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text.rstrip()
        self.tokens: list[tuple[str, str, str]] = [
            (number, name, _SPELLINGS.get(sign, sign)) for number, name, sign in _TOKEN.findall(self.text)
        ]
        """Each has one of its three parts, except for the last, which marks the end."""
        self.tokens.append(("", "", ""))
        self.position = 0

    def fail(self, cause: str) -> NoReturn:
        starts = [found.end() - len(found[0].lstrip()) for found in _TOKEN.finditer(self.text)]
        column = [*starts, len(self.text)][self.position]
        near = self.text[max(0, column - 25) : column + 25]
        raise BadInput(f"{cause}, at character {column + 1}, near {quoted(near)}")

    def take(self, *options: str) -> str:
        if (sign := self.tokens[self.position][2]) in options:
            self.position += 1
            return sign
        return ""

    def close(self, closer: str) -> None:
        number, name, sign = self.tokens[self.position]
        if (text := number + name + sign) == closer:
            self.position += 1
        elif number or name or text == "(":
            self.fail(f"an operator is missing before {quoted(text)}; write * for a product")
        elif text in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻" and text:
            self.fail("write a power with ^")
        elif text == "," and self.tokens[self.position - 1][0]:
            self.fail("unexpected ','; write decimals with a point")
        else:
            self.fail(f"unexpected {quoted(text)}" if text else f"'{closer}' is missing")

    def comparison(self, depth: int) -> Tree:
        args, signs = [self.sum(depth)], []
        while sign := self.take(*COMPARISONS):
            signs.append(sign)
            args.append(self.sum(depth))
        return Tree("compare", "", tuple(args), tuple(signs)) if signs else args[0]

    def sum(self, depth: int) -> Tree:
        terms, term_signs = [], ["+"]
        while True:
            factors, signs = [self.signed(depth)], ["*"]
            while sign := self.take("*", "/"):
                signs.append(sign)
                factors.append(self.signed(depth))
            terms.append(Tree("product", "", tuple(factors), tuple(signs)) if signs[1:] else factors[0])
            if not (sign := self.take("+", "-")):
                return Tree("sum", "", tuple(terms), tuple(term_signs)) if terms[1:] else terms[0]
            term_signs.append(sign)

    def signed(self, depth: int) -> Tree:
        if depth > limits.NESTING:
            self.fail(f"the formula is nested more than {limits.NESTING} deep")
        number, name, sign = self.tokens[self.position]
        if not (number or name or sign in ("(", "+", "-")):
            self.fail(f"unexpected {quoted(sign)}" if sign else "the formula ends too soon")
        self.position += 1
        if number:
            base = Tree("number", number)
        elif name:
            base = self.call(name, depth + 1) if self.take("(") else Tree("name", name)
        elif sign == "(":
            base = self.sum(depth + 1)
            self.close(")")
        else:
            return Tree("sum", "", (self.signed(depth + 1),), (sign,))
        return Tree("power", "", (base, self.signed(depth + 1))) if self.take("^") else base

    def call(self, name: str, depth: int) -> Tree:
        args = [self.comparison(depth)]
        while self.take(","):
            args.append(self.comparison(depth))
        self.close(")")
        return Tree("call", name, tuple(args))


@lru_cache(maxsize=4096)
def parse(text: str) -> Tree:
    """A formula, or a chain of comparisons between formulas."""
    if len(text) > limits.FORMULA_CHARACTERS:
        raise BadInput(f"the formula has more than {limits.FORMULA_CHARACTERS:,} characters")
    parser = _Parser(text)
    tree = parser.comparison(0)
    parser.close("")
    return tree
