"""Formulas as shared, immutable trees. Equal trees are the same object, so `is` compares them.

Every formula is total except for division by zero: `power` reads x^r as |x|^r unless r is an integer, and
`log` reads log x as log |x|. That the user's formula needs no such reading is shown separately.
A base may be zero even if its exponent is a formula, so b^m is not in general exp(m·log b).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar
from weakref import ref
from zlib import crc32

from flint import fmpq, fmpz

from lambdaci import limits
from lambdaci.algebra.sign_sets import (
    ANY_SIGN,
    NEG,
    NONZERO,
    POS,
    POSITIVE,
    STRICT,
    ZERO_SIGN,
    Interval,
    call_signs,
    product_signs,
    sum_signs,
)
from lambdaci.errors import Undecided

MOST_BITS = limits.DIGITS * 3322 // 1000 + 1


class TooLarge(Undecided):
    """A number or an expansion is past what is computed exactly."""


class Undefined(Undecided):
    """A division by zero."""


def power_signs(base: int, exponent: Expr) -> int:
    if not (isinstance(exponent, Num) and exponent.value.q == 1 and exponent.value.p % 2):
        base = base & ZERO_SIGN | (POS if base & NONZERO else 0)
    if base & ZERO_SIGN and exponent.signs != POS:
        # 0^0 is 1, and a negative power of zero is not defined.
        return base & NONZERO or ANY_SIGN if exponent.signs == NEG else base | POS
    return base


class Expr:
    __slots__ = ("__weakref__", "binders", "free", "key", "memo", "signs", "size", "varies")

    key: int
    """A hash of the structure, the same in every run; it orders terms and factors."""
    free: frozenset[Symbol]
    varies: bool
    """Whether a coordinate occurs, and not only parameters."""
    signs: int
    """The signs that the form alone allows; `signs.signs` does better."""
    size: int
    binders: int
    """The highest index of a variable of integration within."""
    memo: dict[object, Any]

    @property
    def children(self) -> tuple[Expr, ...]:
        return ()

    def __add__(self, other: Operand) -> Expr:
        return add(self, lift(other))

    def __sub__(self, other: Operand) -> Expr:
        return add(self, -lift(other))

    def __rsub__(self, other: Operand) -> Expr:
        return add(lift(other), -self)

    def __mul__(self, other: Operand) -> Expr:
        return mul(self, lift(other))

    def __truediv__(self, other: Operand) -> Expr:
        return mul(self, power(lift(other), MINUS_ONE))

    def __rtruediv__(self, other: Operand) -> Expr:
        return mul(lift(other), power(self, MINUS_ONE))

    def __pow__(self, other: Operand) -> Expr:
        return power(self, lift(other))

    def __neg__(self) -> Expr:
        coefficient, factors = split(self)
        return product(-coefficient, factors)

    __radd__ = __add__
    __rmul__ = __mul__

    def __repr__(self) -> str:
        from lambdaci.algebra.printing import show

        return show(self)


Operand = Expr | int | fmpq
Factors = tuple[tuple[Expr, Expr], ...]


class Num(Expr):
    __slots__ = ("value",)
    value: fmpq


class Symbol(Expr):
    """A parameter in its range, or a coordinate, which is always positive."""

    __slots__ = ("name", "range")
    name: str
    range: Interval


class Add(Expr):
    __slots__ = ("terms",)
    terms: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.terms


class Mul(Expr):
    """coefficient · Π base^exponent. A base whose exponent is not an integer is nonnegative."""

    __slots__ = ("coefficient", "factors")
    coefficient: fmpq
    factors: Factors

    @property
    def children(self) -> tuple[Expr, ...]:
        return tuple(chain(*self.factors))


class Call(Expr):
    """A built-in function; `above(x)` is ind(x > 0) and `atleast(x)` is ind(x >= 0)."""

    __slots__ = ("args", "name")
    name: str
    args: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.args


class Function:
    """An unknown positive function of positive arguments."""

    def __init__(self, name: str, arguments: tuple[Symbol, ...], mass: str = "") -> None:
        self.name = name
        self.arguments = arguments
        self.mass = mass
        """If set, it is a density with (B), whose total mass is `finite`, `infinite` or `any`."""
        self.integrals: dict[frozenset[int], Expr] = {}
        """Its integral over the arguments at these positions, in terms of the others."""


class Apply(Expr):
    __slots__ = ("args", "function")
    function: Function
    args: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.args


class Integral(Expr):
    """The integral of `body` over `variable` in (0, ∞)."""

    __slots__ = ("body", "variable")
    body: Expr
    variable: Symbol

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body,)


# Weak references, kept by hand: this is the innermost loop, and a WeakValueDictionary is written in Python.
_nodes: dict[object, Callable[[], Any]] = {}
_ABSENT: Callable[[], None] = type(None)
_NOTHING: frozenset[Symbol] = frozenset()
_KEY = attrgetter("key")
Node = TypeVar("Node", bound=Expr)


def _finish(node: Node, identity: object, tag: int, signs: int, children: Iterable[Expr]) -> Node:
    free, varies, size, binders, keys = _NOTHING, False, 1, 0, [tag]
    for child in children:
        keys.append(child.key)
        if child.free:
            free = free | child.free if free else child.free
            varies |= child.varies
            if child.binders > binders:
                binders = child.binders
        size += child.size
    node.key = hash(tuple(keys))
    node.free, node.varies, node.size, node.binders = free, varies, size, binders
    node.signs, node.memo = signs, {}
    _nodes[identity] = ref(node, partial(_nodes.pop, identity))
    return node


def num(value: int | fmpz | fmpq) -> Num:
    identity = (value, 1) if isinstance(value, int) else (int(value.numerator), int(value.denominator))
    node: Num | None = _nodes.get(identity, _ABSENT)()
    if node is None:
        node, (p, q) = Num(), identity
        node.value = fmpq(value)
        if node.value.height_bits() > MOST_BITS:
            raise TooLarge(f"a number has more than {limits.DIGITS:,} digits")
        # Python hashes -1 and -2 alike, so the sign is kept apart.
        _finish(node, identity, hash((abs(p), q, p < 0)), POS if p > 0 else NEG if p else ZERO_SIGN, ())
    return node


ZERO, ONE, MINUS_ONE, HALF = num(0), num(1), num(-1), num(fmpq(1, 2))
_UNIT = ONE.value


def lift(value: Operand) -> Expr:
    return value if isinstance(value, Expr) else num(value)


def symbol(name: str, range: Interval = POSITIVE, varies: bool = False, binders: int = 0) -> Symbol:
    identity = (name, "" if range == POSITIVE else str(range), varies, binders)
    node: Symbol | None = _nodes.get(identity, _ABSENT)()
    if node is None:
        node = Symbol()
        node.name, node.range = name, range
        _finish(node, identity, crc32(name.encode()), range.signs, ())
        node.free, node.varies, node.binders = frozenset([node]), varies, binders
    return node


def coordinate(name: str) -> Symbol:
    return symbol(name, POSITIVE, True)


# Among the `free` symbols, a placeholder marks a value that is not known, so never taken for a constant.
SOME_INTEGRAL = symbol("integral()")


def is_placeholder(x: Symbol) -> bool:
    """Whether `x` stands for an abstract function or an integral, and is neither parameter nor coordinate."""
    return x.name.endswith("()")


def coordinates(*formulas: Expr) -> list[Symbol]:
    return sorted({x for e in formulas for x in e.free if x.varies}, key=lambda x: (len(x.name), x.name))


def is_integer(e: Expr) -> bool:
    return isinstance(e, Num) and e.value.q == 1


def split(e: Expr) -> tuple[fmpq, Factors]:
    """Any formula as a coefficient and factors."""
    if isinstance(e, Mul):
        return e.coefficient, e.factors
    return (e.value, ()) if isinstance(e, Num) else (_UNIT, ((e, ONE),))


def summands(e: Expr) -> tuple[Expr, ...]:
    """The terms of a sum, or of a multiple of one."""
    if isinstance(e, Add):
        return e.terms
    if isinstance(e, Mul) and len(e.factors) == 1:
        ((base, exponent),) = e.factors
        if isinstance(base, Add) and exponent is ONE:
            return tuple(scaled(term, e.coefficient) for term in base.terms)
    return () if e is ZERO else (e,)


def scaled(e: Expr, by: fmpq) -> Expr:
    if e is ONE:
        return num(by)
    coefficient, factors = split(e)
    return product(coefficient * by, factors)


def partition(e: Expr, test: Callable[[Expr], object]) -> tuple[Expr, Expr]:
    """`e` as the product of the factors whose base or exponent passes the test, and of the others."""
    coefficient, factors = split(e)
    passed = tuple(factor for factor in factors if test(factor[0]) or test(factor[1]))
    return product(_UNIT, passed), product(coefficient, tuple(f for f in factors if f not in passed))


def by_variation(e: Expr) -> tuple[Expr, Expr]:
    """`e` as the product of the factors with a coordinate in them, and of the others."""
    return partition(e, lambda part: part.varies)


def product(coefficient: fmpq, factors: Factors) -> Expr:
    """The inverse of `split`, for factors that come from it, in order."""
    if not factors or not coefficient:
        return num(coefficient)
    if len(factors) == 1 and factors[0][1] is ONE and coefficient == 1:
        return factors[0][0]
    identity = (int(coefficient.p), int(coefficient.q), factors)
    node: Mul | None = _nodes.get(identity, _ABSENT)()
    if node is None:
        node, constant = Mul(), num(coefficient)
        node.coefficient, node.factors = coefficient, factors
        signs = constant.signs
        for base, exponent in factors:
            if base.signs != POS:
                signs = product_signs(signs, power_signs(base.signs, exponent))
        _finish(node, identity, constant.key, signs, chain(*factors))
    return node


def add(*terms: Expr) -> Expr:
    if len(terms) == 2 and isinstance(a := terms[0], Num) and isinstance(b := terms[1], Num):
        return num(a.value + b.value)
    alike: dict[Factors, Expr | fmpq] = {}  # a term, or the coefficient of several that are joined
    for whole in terms:
        for term in summands(whole):
            coefficient, factors = split(term)
            if (old := alike.get(factors)) is None:
                alike[factors] = term
            else:
                alike[factors] = coefficient + (split(old)[0] if isinstance(old, Expr) else old)
    found = [x if isinstance(x, Expr) else product(x, factors) for factors, x in alike.items() if x]
    if len(found) < 2:
        return found[0] if found else ZERO
    identity = tuple(sorted(found, key=_KEY))
    node: Add | None = _nodes.get(identity, _ABSENT)()
    if node is None:
        node = Add()
        node.terms = identity
        _finish(node, identity, 1, sum_signs([term.signs for term in found]), identity)
    return node


def mul(*operands: Expr) -> Expr:
    if len(operands) == 2 and isinstance(factor := operands[1], Num):
        return operands[0] if factor is ONE else scaled(operands[0], factor.value)
    coefficient = _UNIT
    powers: list[tuple[Expr, Expr]] = []
    for operand in operands:
        part, factors = split(operand)
        coefficient *= part
        powers.extend(factors)
    return collect(coefficient, powers)


def collect(coefficient: fmpq, powers: Iterable[tuple[Expr, Expr]]) -> Expr:
    """Multiply powers whose bases are fit to be factors, adding the exponents of equal bases."""
    exponents: dict[Expr, Expr] = {}
    for base, exponent in powers:
        exponents[base] = add(exponents[base], exponent) if base in exponents else exponent
    factors = []
    for base, exponent in exponents.items():
        if isinstance(base, Num) and (whole := constant_term(exponent).floor()):
            coefficient *= _raised(base.value, int(whole))
            exponent = exponent - fmpq(whole)
        if exponent is not ZERO:
            factors.append((base, exponent))
    factors.sort(key=lambda factor: factor[0].key)
    return product(coefficient, tuple(factors))


def constant_term(e: Expr) -> fmpq:
    return next((term.value for term in summands(e) if isinstance(term, Num)), ZERO.value)


def _raised(value: fmpq, exponent: int) -> fmpq:
    if not value and exponent < 0:
        raise Undefined("division by zero")
    if value.height_bits() <= 1:
        return value ** (2 - exponent % 2)
    if (value.height_bits() - 1) * abs(exponent) > MOST_BITS:
        raise TooLarge(f"a number has more than {limits.DIGITS:,} digits")
    return value**exponent


def prime_powers(value: fmpq) -> Iterator[tuple[Expr, int]]:
    """|value| as powers of integers; these are primes, but for a large factor that is hard to split."""
    for integer, side in ((abs(value.p), 1), (value.q, -1)):
        if integer > 1:
            quick = integer.bit_length() <= 80
            for prime, count in integer.factor() if quick else integer.factor(trial_limit=1000):
                while not quick and prime.is_square():
                    prime, count = prime.isqrt(), 2 * count
                yield num(prime), side * int(count)


def power(base: Expr, exponent: Expr) -> Expr:
    if exponent is ZERO or base is ONE:
        return ONE
    if exponent is ONE:
        return base
    coefficient, factors = split(base)
    if isinstance(exponent, Num) and exponent.value.q == 1:
        whole = exponent.value
        if factors and factors[0][0] is base:
            return product(_UNIT, ((base, exponent),))
        return collect(_raised(coefficient, int(whole.p)), [(b, scaled(k, whole)) for b, k in factors])
    if base is ZERO:
        if exponent.signs != POS:
            raise Undefined("zero is raised to a power that may not be positive")
        return ZERO
    powers = [(prime, exponent * count) for prime, count in prime_powers(coefficient)]
    for b, k in factors:
        size = b if not is_integer(k) or not b.signs & NEG else absolute(b)
        powers.append((size, mul(k, exponent)))
    return collect(_UNIT, powers)


def _call(name: str, args: tuple[Expr, ...]) -> Call:
    identity = (name, args)
    node: Call | None = _nodes.get(identity, _ABSENT)()
    if node is None:
        node = Call()
        node.name, node.args = name, args
        _finish(node, identity, crc32(name.encode()) + 1, call_signs(name, [arg.signs for arg in args]), args)
    return node


def absolute(base: Expr) -> Expr:
    """|base| as a base itself, even where −base would do."""
    return _call("abs", (base,))


E, PI = _call("e", ()), _call("pi", ())


def call(name: str, *args: Expr) -> Expr:
    if name in ("max", "min"):
        flat = {x for arg in args for x in (arg.children if is_call(arg, name) else (arg,))}
        if numbers := [x.value for x in flat if isinstance(x, Num)]:
            best = num(max(numbers) if name == "max" else min(numbers))
            flat = {x for x in flat if not isinstance(x, Num)} | {best}
        ordered = tuple(sorted(flat, key=_KEY))
        return ordered[0] if len(ordered) == 1 else _call(name, ordered)
    (x,) = args
    if name == "abs" and x.signs & NONZERO != NONZERO:
        return -x if x.signs & NEG else x
    if name in ("sign", "above", "atleast") and (signs := call_signs(name, [x.signs])) in STRICT:
        return num(STRICT.index(signs) - 1)
    if name == "log":
        if x is ZERO:
            raise Undefined("the logarithm of zero")
        return ZERO if x is ONE else ONE if x is E else _call(name, (x,))
    return _call(name, args)


def is_call(e: Expr, *names: str) -> bool:
    return isinstance(e, Call) and e.name in names


def exp(x: Expr) -> Expr:
    return collect(_UNIT, [(E, x)])


def log(x: Expr) -> Expr:
    return call("log", x)


def phi(x: Expr) -> Expr:
    """The standard normal density."""
    return exp(-(x**2) / 2) / (2 * PI) ** HALF


def apply(function: Function, *args: Expr) -> Expr:
    identity = (function, args)
    node: Apply | None = _nodes.get(identity, _ABSENT)()
    if node is None:
        node = Apply()
        node.function, node.args = function, args
        _finish(node, identity, crc32(function.name.encode()) + 2, POS, args)
        node.free |= {symbol(f"{function.name}()")}
    return node


def bound_integral(body: Expr, variable: Symbol) -> Expr:
    """For `traversal.integral`, which names the variable."""
    identity = (Integral, body, variable)
    node: Integral | None = _nodes.get(identity, _ABSENT)()
    if node is None:
        node = Integral()
        node.body, node.variable = body, variable
        _finish(node, identity, 3, ANY_SIGN if body.signs & NONZERO == NONZERO else body.signs, (body,))
        node.free = body.free - {variable} | {SOME_INTEGRAL}
        node.varies = any(x.varies for x in node.free)
        node.binders = max(node.binders, variable.binders)
    return node
