"""Formulas as text, in the syntax of problem files."""

import re

from flint import fmpq

from lambdaci.algebra.expr import (
    HALF,
    ONE,
    Add,
    Apply,
    Call,
    E,
    Expr,
    Integral,
    Num,
    Symbol,
    add,
    coordinate,
    split,
    summands,
)
from lambdaci.algebra.sign_sets import NEG, ZERO_SIGN
from lambdaci.algebra.signs import signs
from lambdaci.algebra.traversal import cached, substitute


@cached
def show(e: Expr) -> str:
    if isinstance(e, Num):
        return str(e.value)
    if isinstance(e, Symbol):
        return e.name.rpartition(" ")[2]  # words before the last only keep internal symbols apart
    if isinstance(e, Add):
        first, *rest = sorted(map(show, e.terms), key=lambda text: (text[0] == "-", _order(text)))
        return first + "".join(f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in rest)
    if isinstance(e, Apply):
        return f"{e.function.name}({', '.join(map(show, e.args))})"
    if isinstance(e, Integral):
        # A parameter or a function may have the name of the variable.
        body, x, taken = e.body, e.variable, {show(other).removesuffix("()") for other in e.free}
        while x.name in taken:
            x = coordinate(f"{x.name}_")
            body = substitute(e.body, {e.variable: x})
        return f"integral({show(body)}, {x.name})"
    if isinstance(e, Call):
        if e.name in ("above", "atleast"):
            left, right = sides(e.args[0])
            return f"ind({show(left)} {'>' if e.name == 'above' else '>='} {show(right)})"
        if e.name == "log" and signs(e.args[0]) & NEG:
            return f"log(abs({show(e.args[0])}))"
        args = sorted(map(show, e.args), key=_order)
        return "exp(1)" if e is E else f"{e.name}({', '.join(args)})" if args else e.name
    return _product(e)


def sides(difference: Expr) -> tuple[Expr, Expr]:
    """`difference` as left − right, with no minus sign on either side."""
    terms = summands(difference)
    return add(*(t for t in terms if split(t)[0] > 0)), add(*(-t for t in terms if split(t)[0] < 0))


def _order(text: str) -> list[str]:
    """Alphabetical, ignoring a coefficient, and with y2 before y10."""
    bare = re.sub(r"^-?(\d+\*)?", "", text)
    return [part.zfill(8) if part.isdigit() else part for part in re.split(r"(\d+)", bare)]


def _product(e: Expr) -> str:
    coefficient, factors = split(e)
    above, below = [], []
    for base, exponent in sorted(factors, key=lambda f: (_rank(f[0]), _order(show(f[0])))):
        minus = base is not E and all(split(term)[0] < 0 for term in summands(exponent))
        # At p = 0 and a < 0, p^(−a) is defined and 1/p^a is not.
        if minus and (exponent.signs == NEG or not signs(base) & ZERO_SIGN):
            below.append(_power(base, add(-exponent)))
        else:
            above.append(_power(base, exponent))
    if abs(coefficient.p) != 1 or not above:
        above.insert(0, str(abs(coefficient.p)))
    if coefficient.q != 1:
        below.insert(0, str(coefficient.q))
    text = ("-" if coefficient < 0 else "") + "*".join(above)
    return text if not below else f"{text}/{below[0]}" if len(below) == 1 else f"{text}/({'*'.join(below)})"


def _rank(base: Expr) -> tuple[bool, bool, bool]:
    return base.varies or base is E, bool(base.free) or base is E, not isinstance(base, Symbol | Num)


def _power(base: Expr, exponent: Expr) -> str:
    if base is E:
        return f"exp({show(exponent)})"
    if exponent is HALF:
        return f"sqrt({show(base)})"
    text = f"({show(base)})" if isinstance(base, Add) else show(base)
    if exponent is ONE:
        return text
    plain = isinstance(exponent, Symbol) or (isinstance(exponent, Num) and exponent.value.q == fmpq(1))
    return f"{text}^{show(exponent)}" if plain else f"{text}^({show(exponent)})"
