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
    r"|(?P<name>[^\W\d⁰¹²³⁴-⁹][^\W⁰¹²³⁴-⁹]*)|(?P<sign>\*\*|[<>=!]=|\S))"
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
    if len(mantissa) > limits.DIGITS + 1 or len(exponent) > 7 or abs(int(exponent or 0)) > limits.DIGITS:
        raise BadInput(f"a number has more than {limits.DIGITS:,} digits")
    return fmpz(whole + decimals) * fmpq(10) ** (int(exponent or 0) - len(decimals))


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [
            (kind, _SPELLINGS.get(found[kind], found[kind]), found.start(kind))
            for found in _TOKEN.finditer(text.rstrip())
            if (kind := found.lastgroup)
        ]
        self.tokens.append(("end", "", len(text)))
        self.position = 0

    def fail(self, cause: str) -> NoReturn:
        column = self.tokens[self.position][2]
        near = self.text[max(0, column - 25) : column + 25]
        raise BadInput(f"{cause}, at character {column + 1}, near {quoted(near)}")

    def take(self, *options: str) -> str:
        kind, text, _ = self.tokens[self.position]
        if kind == "sign" and text in options:
            self.position += 1
            return text
        return ""

    def close(self, closer: str) -> None:
        kind, text, _ = self.tokens[self.position]
        if text == closer:
            self.position += 1
        elif kind in ("name", "number") or text == "(":
            self.fail(f"an operator is missing before {quoted(text)}; write * for a product")
        elif text in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻" and text:
            self.fail("write a power with ^")
        elif text == "," and self.tokens[self.position - 1][0] == "number":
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
        if sign := self.take("+", "-"):
            return Tree("sum", "", (self.signed(depth + 1),), (sign,))
        base = self.atom(depth + 1)
        return Tree("power", "", (base, self.signed(depth + 1))) if self.take("^") else base

    def atom(self, depth: int) -> Tree:
        if self.take("("):
            inside = self.sum(depth)
            self.close(")")
            return inside
        kind, text, _ = self.tokens[self.position]
        if kind not in ("number", "name"):
            self.fail(f"unexpected {quoted(text)}" if text else "the formula ends too soon")
        self.position += 1
        if kind == "number" or not self.take("("):
            return Tree(kind, text)
        args = [self.comparison(depth)]
        while self.take(","):
            args.append(self.comparison(depth))
        self.close(")")
        return Tree("call", text, tuple(args))


@lru_cache(maxsize=4096)
def parse(text: str) -> Tree:
    """A formula, or a chain of comparisons between formulas."""
    parser = _Parser(text)
    tree = parser.comparison(0)
    parser.close("")
    return tree
