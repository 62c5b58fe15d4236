"""Rigorous enclosures of formulas, in ball arithmetic. A ball that is not finite says nothing."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce

from flint import arb, ctx, fmpq

from lambdaci.algebra.expr import PI, Add, Call, E, Expr, Integral, Mul, Num, Symbol
from lambdaci.algebra.sign_sets import ANY_SIGN, NEG, POS, STRICT, ZERO_SIGN, call_signs
from lambdaci.errors import Undecided

Box = Mapping[Symbol, arb]
PRECISIONS = (96, 320, 1536, 8192)


def ball_signs(ball: arb) -> int:
    return POS if ball > 0 else NEG if ball < 0 else ZERO_SIGN if ball.is_zero() else ANY_SIGN


def enclose(e: Expr, box: Box, integrate: Callable[[Integral], arb] | None = None) -> arb:
    """A ball that holds the value of `e` at every point of the box where it is defined."""
    done: dict[Expr, arb] = dict(box.items())

    def value(node: Expr) -> arb:
        found = done.get(node)
        if found is None:
            if isinstance(node, Mul):
                found = arb(node.coefficient)
                for base, exponent in node.factors:
                    found *= raised(base, exponent)
            elif isinstance(node, Num):
                found = arb(node.value)
            elif isinstance(node, Add):
                found = sum(map(value, node.terms), arb(0))
            elif isinstance(node, Call):
                found = _function(node, [value(arg) for arg in node.args])
            elif isinstance(node, Integral) and integrate:
                found = integrate(node)
            else:
                raise Undecided(f"{node} has no numerical value")
            done[node] = found
        return found

    def raised(base: Expr, exponent: Expr) -> arb:
        if base is E:
            return value(exponent).exp()
        ball = value(base)
        whole = isinstance(exponent, Num) and exponent.value.q == 1
        if ball > 0 or (whole and ball < 0):
            return ball ** value(exponent)
        if not (value(exponent) > 0 and ball.is_finite()):
            return arb.nan()
        # Arb gives no power of a ball around zero.
        return ball if ball.is_zero() else arb(0, 1) * ball.abs_upper() ** value(exponent)

    return value(e)


def _function(node: Call, args: list[arb]) -> arb:
    name = node.name
    if not args:
        return arb.pi() if node is PI else arb(1).exp()
    x = args[0]
    if name in ("max", "min"):
        return reduce(arb.max if name == "max" else arb.min, args)
    if name in ("sign", "above", "atleast"):
        signs = call_signs(name, [ball_signs(x)])
        return (
            arb(STRICT.index(signs) - 1) if signs in STRICT else arb(0, 1) if signs & NEG else arb(0.5, 0.5)
        )
    if name == "Phi":
        return (-x / arb(2).sqrt()).erfc() / 2
    return abs(x) if name == "abs" else abs(x).log() if name == "log" else x.gamma()


def refinements(e: Expr) -> Iterator[arb]:
    """Ever tighter enclosures of a constant."""
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            ball = enclose(e, {})
        yield ball


def rational(exact: arb) -> fmpq:
    """The value of a ball of radius zero."""
    mantissa, exponent = exact.man_exp()
    if abs(exponent) > 100_000:
        raise Undecided("a constant is too large or too small to compare")
    return mantissa * fmpq(2) ** int(exponent)
