"""Random formulas as text, and their values by Fraction and mpmath, computed without the algebra."""

import ast
import os
from fractions import Fraction
from functools import lru_cache
from random import Random

from flint import fmpq
from mpmath import mp, mpf

from lambdaci.algebra.cells import shown
from lambdaci.algebra.expr import coordinate, symbol
from lambdaci.algebra.formula import Definition, Reader
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, POS, ZERO_SIGN, Interval
from lambdaci.algebra.syntax import parse
from lambdaci.errors import BadInput, Undecided

DIGITS = 90
RANGES = {
    "a": (0, 1, False, False),
    "p": (0, 1, True, True),
    "q": (0, None, True, False),
    "b": (1, 3, False, True),
    "c": (-1, 1, True, True),
    "d": (None, None, False, False),
    "n": (None, 0, False, False),
}
NAMES = {name: coordinate(name) for name in "xyz"} | {
    name: symbol(name, Interval(*(None if end is None else fmpq(end) for end in side[:2]), *side[2:]))
    for name, side in RANGES.items()
}
NAMES |= {"log1p": Definition(("u",), parse("log(1 + u)")), "expm1": Definition(("u",), parse("exp(u) - 1"))}


def rounds(count):
    """A random generator for each round. LAMBDACI_ROUNDS multiplies their number."""
    return map(Random, range(int(count * float(os.environ.get("LAMBDACI_ROUNDS", 1)))))


def run(check, count):
    """Fail also if the check, which returns whether it had anything to compare, seldom has."""
    outcomes = []
    for random in rounds(count):
        try:
            outcomes.append(bool(check(random)))
        except (BadInput, Undecided):
            outcomes.append(False)
    assert sum(outcomes) > len(outcomes) / 6


def read(text):
    return Reader(NAMES).formula(text)


def defined(text):
    """The formula, if it is shown to be defined almost everywhere for every parameter value."""
    reader = Reader(NAMES)
    e = reader.formula(text)
    if not all(shown(c.expr, c.allowed, Region()) for c in reader.conditions):
        raise Undecided("it may not be defined")
    return e


def exact(v):
    return fmpq(v.numerator, v.denominator)


def formula(
    random, names, depth, functions=("exp", "log", "sqrt", "abs", "max", "min", "ind", "sign", "Phi")
):
    def inner(less=1):
        return formula(random, names, depth - less, functions)

    if depth <= 0 or random.random() < 0.08:
        return random.choice(names) if random.random() < 0.75 else random.choice(["1", "2", "3", "(1/2)"])
    kind = random.choice(["+", "+", "-", "-", "*", "*", "/", "^", "^", "call", "call", "call", "twice"])
    if kind == "twice":
        # Cancellation needs the same subformula in two places.
        shapes = ["(U*V - U)", "(U^2 - V^2)", "(U/(U + V))", "((U + V)^2 - U*V)", "(U - 1)", "(1 - U)"]
        return random.choice(shapes).replace("U", inner()).replace("V", inner(2))
    if kind == "^":
        k = random.choice([*(name for name in names if name in RANGES), "2"])
        exponents = ["2", "3", "-1", "-2", "(1/2)", "(-1/2)", "(3/2)", k, f"(1 - {k})", f"(-{k})", inner(2)]
        return f"({inner()}^{random.choice(exponents)})"
    if kind != "call":
        return f"({inner()} {kind} {inner()})"
    name = random.choice(functions)
    if name == "ind":
        return f"ind({inner()} {random.choice(['<', '<=', '>', '>='])} {inner(2)})"
    return f"{name}({inner()}, {inner()})" if name in ("max", "min") else f"{name}({inner()})"


def some_names(random):
    return [*"xyz"[: random.randint(1, 3)], *random.sample(sorted(RANGES), random.randint(0, 2))]


def parameters(random, coarse=False):
    """Values in range; ends and other special values are likely."""
    found = {}
    for name, (low, high, has_low, has_high) in RANGES.items():
        options = [Fraction(k, 2) for k in (-4, -2, -1, 0, 0, 1, 2, 2, 4, 6)]
        options += [Fraction(random.randint(-300, 300), 101) for _ in range(0 if coarse else 4)] + [
            Fraction(1, 3)
        ]
        found[name] = random.choice(
            [
                v
                for v in options
                if (low is None or v > low or (has_low and v == low))
                and (high is None or v < high or (has_high and v == high))
            ]
        )
    return found


def generic(random):
    """Coordinates that lie in no null set that a small formula can describe."""
    primes = {"x": 10007, "y": 10009, "z": 10037}
    return {
        name: Fraction(random.randint(5004, 10006), prime) * Fraction(2) ** random.randint(-2, 3)
        for name, prime in primes.items()
    }


def point(random):
    special = {name: Fraction(random.choice([1, 2, 2, 4]), 2) for name in "xyz" if random.random() < 0.3}
    return parameters(random) | generic(random) | special


class NoValue(Exception):
    """The formula is not defined at the point, or too large or small there to judge."""


def real(v):
    return mpf(v.numerator) / v.denominator if isinstance(v, Fraction) else v


def _plus(u, v):
    if isinstance(u, Fraction) and isinstance(v, Fraction):
        return u + v
    total = real(u) + real(v)
    return Fraction(0) if abs(total) <= abs(real(u)) * mpf(10) ** (15 - mp.dps) else total


def _power(u, v, whole):
    if (not u and (v < 0 or not (v or whole))) or (u < 0 and not whole) or abs(v) > 500:
        raise NoValue
    if not u:
        return Fraction(0 if v else 1)
    return u ** int(v) if isinstance(v, Fraction) and v.denominator == 1 else real(u) ** real(v)


def _call(name, args, bound):
    if name in ("max", "min"):
        return (max if name == "max" else min)(args, key=real)
    (u,) = args
    if name in ("ind", "abs"):
        return abs(u)
    if name == "sign":
        return Fraction((u > 0) - (u < 0))
    if name == "sqrt":
        return _power(u, Fraction(1, 2), False)
    if name in ("log", "log1p", "gamma") and u <= 0:
        raise NoValue
    if name in ("exp", "expm1", "gamma") and u > 10**5:
        raise NoValue
    if name == "Phi" and u > 6 and bound:
        raise NoValue
    if name in ("exp", "expm1", "Phi"):
        # Further out nothing changes that a test could see, and mpmath is slow.
        u = max(real(u), -(10**6)) if name != "Phi" else min(max(real(u), -1500), 1500)
    if name == "log" and not _plus(u, Fraction(-1)):
        return Fraction(0)
    return getattr(mp, "ncdf" if name == "Phi" else name)(real(u))


def _value(node, at, bound):
    def of(child):
        return _value(child, at, bound)

    if isinstance(node, ast.Constant):
        return Fraction(node.value)
    if isinstance(node, ast.Name):
        return +mp.pi if node.id == "pi" else at[node.id]
    if isinstance(node, ast.UnaryOp):
        return -of(node.operand)
    if isinstance(node, ast.Compare):
        gap = _plus(of(node.left), -of(node.comparators[0]))
        truth = {ast.Lt: gap < 0, ast.LtE: gap <= 0, ast.Gt: gap > 0, ast.GtE: gap >= 0}
        return Fraction(truth[type(node.ops[0])])
    if isinstance(node, ast.Call):
        found = _call(node.func.id, [of(arg) for arg in node.args], bound)
    else:
        u, v = of(node.left), of(node.right)
        if isinstance(node.op, ast.Add | ast.Sub):
            found = _plus(u, v if isinstance(node.op, ast.Add) else -v)
        elif isinstance(node.op, ast.Pow):
            found = _power(u, v, ast.unparse(node.right).lstrip("-").isdigit())
        else:
            v = v if isinstance(node.op, ast.Mult) else _power(v, Fraction(-1), True)
            found = u * v if isinstance(u, Fraction) and isinstance(v, Fraction) else real(u) * real(v)
    if bound and found and not 1 / bound < abs(real(found)) < bound:
        raise NoValue
    return found


@lru_cache(maxsize=256)
def _tree(text):
    return ast.parse(text.replace("^", "**"), mode="eval").body


def value(text, at, bound=1e9, digits=DIGITS):
    """None if there is none, or if a value on the way is beyond the bound or its inverse."""
    with mp.workdps(digits):
        try:
            return real(_value(_tree(text), at, bound))
        except NoValue:
            return None


def values(text, random, count, draw=point):
    """Points where the formula is defined, with its values there."""
    found = ((at, value(text, at)) for at in (draw(random) for _ in range(count)))
    return [(at, v) for at, v in found if v is not None]


def sign(v):
    return POS if v > 0 else NEG if v < 0 else ZERO_SIGN


def close(u, v, tolerance=1e-30):
    return u is not None and abs(u - v) <= tolerance * (1 + abs(v))
