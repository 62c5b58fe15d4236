"""The normal form: a product of powers of irreducible bases, with exponents multiplied out.

It equals the formula wherever that is defined. If it is zero, so is the formula; if not, nothing follows.
"""

from collections.abc import Iterable
from functools import reduce
from math import factorial

from flint import fmpq

from lambdaci.algebra import signs as _signs
from lambdaci.algebra.expr import (
    HALF,
    ONE,
    PI,
    ZERO,
    Add,
    Call,
    E,
    Expr,
    Integral,
    Mul,
    Num,
    TooLarge,
    absolute,
    add,
    by_variation,
    call,
    collect,
    constant_term,
    is_call,
    is_integer,
    log,
    mul,
    num,
    partition,
    power,
    prime_powers,
    product,
    scaled,
    split,
    summands,
)
from lambdaci.algebra.ring import Axis, Ring, Term, as_term, factored, from_term
from lambdaci.algebra.sign_sets import NEG, POS, STRICT, ZERO_SIGN, call_signs
from lambdaci.algebra.traversal import cached, integral, rebuild

MOST_EXPANDED_TERMS = 20_000


@cached
def normal(e: Expr) -> Expr:
    if isinstance(e, Mul):
        return _tidy(mul(num(e.coefficient), *(_power(normal(b), expand(k)) for b, k in e.factors)))
    if isinstance(e, Add):
        return _sum(add(*map(normal, e.terms)))
    if isinstance(e, Integral):
        inside, outside = partition(normal(e.body), lambda part: e.variable in part.free)
        return mul(outside, integral(inside, e.variable))
    if isinstance(e, Call) and e.args:
        return _call(e.name, [normal(arg) for arg in e.args])
    return rebuild(e, normal)


@cached
def expand(e: Expr) -> Expr:
    """A sum of products in normal form, none with a whole positive power of a sum: the form of exponents."""
    if isinstance(e, Num):
        return e
    # Terms are joined only if they differ in their parameters, so that unrelated coordinates stay apart.
    groups: dict[Expr, list[Expr]] = {}
    for whole in summands(e):
        for term in multiplied_out(normal(whole)):
            varying, constant = by_variation(term)
            groups.setdefault(varying, []).append(constant)
    terms = []
    for varying, constants in groups.items():
        joined = add(*constants)
        if any(isinstance(base, Add) for term in summands(joined) for base, _ in split(term)[1]):
            joined = add(*multiplied_out(normal(joined)))
        terms += [mul(varying, term) for term in summands(joined)]
    return add(*terms)


def multiplied_out(e: Expr) -> tuple[Expr, ...]:
    """The terms of a product when its whole positive powers of sums are multiplied out."""
    coefficient, factors = split(e)
    sums = [
        (base, int(k.value.p))
        for base, k in factors
        if isinstance(base, Add) and isinstance(k, Num) and k.value.q == 1 and k.value > 0
    ]
    terms = summands(product(coefficient, tuple(f for f in factors if all(f[0] is not b for b, _ in sums))))
    for base, count in sums:
        for _ in range(count):
            if len(terms) * len(base.terms) > MOST_EXPANDED_TERMS or count > 200:
                raise TooLarge("a formula has too many terms when it is multiplied out")
            terms = summands(add(*(mul(term, other) for term in terms for other in base.terms)))
    return terms


def _tidy(e: Expr) -> Expr:
    """Restore the normal form of a product of normal forms, whose exponents have been added."""
    coefficient, factors = split(e)
    powers: list[tuple[Expr, Expr]] = []
    for base, k in factors:
        if not isinstance(k, Num):
            k = expand(k)
        if is_call(base, "abs") and isinstance(k, Num) and (k.value / 2).q == 1:
            base = base.children[0]
        powers.append((base, k))
    return collect(coefficient, powers)


def _size(base: Expr, exponent: Expr) -> Expr:
    """|base|, for a factor of a normal form."""
    return base if not is_integer(exponent) or not _signs.base_signs(base) & NEG else absolute(base)


def _power(base: Expr, exponent: Expr) -> Expr:
    if is_integer(exponent) or base is ZERO:
        return power(base, exponent)
    coefficient, factors = split(base)
    sizes: list[tuple[Expr, Expr]] = [(prime, num(count)) for prime, count in prime_powers(coefficient)]
    sizes += [(_size(b, k), k) for b, k in factors]
    return mul(*(_settled(b, expand(mul(k, exponent))) for b, k in sizes))


def _root(e: Add) -> Expr | None:
    """√(a + b) as a sum of two plain roots, if a > 0, b² and √(a² − b²) are rational."""
    a = constant_term(e)
    square = normal((e - a) ** 2) if len(e.terms) == 2 and a > 0 and not e.free else None
    if not isinstance(square, Num) or (gap := a * a - square.value) < 0 or not (gap.p * gap.q).is_square():
        return None
    larger, smaller = (power(num((a + side * gap.sqrt()) / 2), HALF) for side in (1, -1))
    return larger + smaller if (e - a).signs == POS else larger - smaller if (e - a).signs == NEG else None


def _settled(base: Expr, exponent: Expr) -> Expr:
    """Choose between b^m and exp(m·log b): the second if m has logarithms or coordinates and b is not 0."""
    if (
        isinstance(base, Add)
        and isinstance(exponent, Num)
        and exponent.value.q == 2
        and (root := _root(base))
    ):
        return normal(power(root, num(exponent.value.p)))
    if isinstance(exponent, Num) or _signs.base_signs(base) & ZERO_SIGN:
        return collect(fmpq(1), [(base, exponent)])
    kept, moved = [], []
    for term in summands(exponent):
        logs, rest = partition(term, lambda part: is_call(part, "log"))
        if base is E and is_call(logs, "log") and not rest.varies:
            moved.append(_power(normal(call("abs", logs.children[0])), rest))
        elif base is not E and (logs is not ONE or rest.varies):
            moved.append(_power(E, expand(term * log(base))))
        else:
            kept.append(term)
    return mul(collect(fmpq(1), [(base, add(*kept))]), *moved)


def common_factor(terms: list[Term]) -> tuple[dict[Axis, fmpq], list[Term]]:
    """The lowest power on each axis, and what is left of each term."""
    found: dict[Axis, list[fmpq]] = {}
    for _, powers in terms:
        for axis, r in powers.items():
            found.setdefault(axis, []).append(r)
    lowest = {axis: min(rs) if len(rs) == len(terms) else min(*rs, fmpq(0)) for axis, rs in found.items()}
    common = {axis: r for axis, r in lowest.items() if r}
    if not common:
        return common, terms
    return common, [(c, p | {axis: p.get(axis, 0) - r for axis, r in common.items()}) for c, p in terms]


def _sum(e: Expr) -> Expr:
    """Factor a sum of normal forms."""
    if not isinstance(e, Add):
        return e
    coefficients, factors = zip(*map(split, e.terms), strict=True)
    if all(not f or (len(f) == 1 and f[0][1] is ONE) for f in factors):
        # The commonest sums are linear in their bases, and so irreducible.
        content = reduce(fmpq.gcd, coefficients)
        return scaled(_oriented(e if content == 1 else add(scaled(e, 1 / content))), content)
    common, terms = common_factor([as_term(term) for term in e.terms])
    ring = Ring([terms])
    (polynomial,) = ring.polynomials
    if not polynomial:
        return ZERO
    if ring.reducible(polynomial):
        return _tidy(mul(from_term(fmpq(1), common.items()), _sum(ring.formula(polynomial))))
    constant, parts = factored(polynomial)
    bases = (power(_oriented(ring.formula(factor)), num(int(count))) for factor, count in parts)
    return _tidy(mul(from_term(constant, common.items()), *bases))


def _oriented(e: Expr) -> Expr:
    """An irreducible sum as ± a base; the base is nonnegative if the sum is known to keep its sign."""
    if not isinstance(e, Add) or e.signs == POS:
        return e
    first = min(e.terms, key=lambda term: (term.free == frozenset(), product(fmpq(1), split(term)[1]).key))
    sign = fmpq(1 if split(first)[0] > 0 else -1)
    base = add(scaled(e, sign))
    if not _signs.base_signs(base) & POS:
        base, sign = add(-base), -sign
    return scaled(base, sign)


def essence(e: Expr) -> Expr:
    """A normal form without its positive factors, so with the same sign."""
    coefficient, factors = split(e)
    sign = fmpq(1 if coefficient > 0 else -1 if coefficient < 0 else 0)
    return product(sign, tuple(f for f in factors if _signs.base_signs(f[0]) != POS))


def _call(name: str, args: list[Expr]) -> Expr:
    x = args[0]
    coefficient, factors = split(x)
    if name in ("max", "min"):
        return _extreme(name, args)
    if name == "abs":
        sizes = (power(_size(b, k), k) if is_integer(k) else product(fmpq(1), ((b, k),)) for b, k in factors)
        return _tidy(mul(num(abs(coefficient)), *sizes))
    if name == "log" and x is not ZERO:
        logs = [count * log(prime) for prime, count in prime_powers(coefficient)]
        logs += [k * log(b.children[0] if is_call(b, "abs") else b) for b, k in factors]
        total = add(*logs)
        return total if is_call(total, "log") else normal(total)
    if name in ("sign", "above", "atleast"):
        if (signs := call_signs(name, [_signs.signs(x)])) in STRICT:
            return num(STRICT.index(signs) - 1)
        return call(name, essence(x))
    if name == "Phi":
        if coefficient < 0:
            return normal(1 - call(name, -x))
        return HALF if x is ZERO else call(name, x)
    return _gamma(x) if name == "gamma" else call(name, x)


def _extreme(name: str, args: list[Expr]) -> Expr:
    """Drop arguments that never win, and pull out the positive factors that all share."""
    wins = POS | ZERO_SIGN if name == "max" else NEG | ZERO_SIGN
    kept: list[Expr] = []
    for x in sorted(set(args), key=lambda x: x.key):
        if all(_signs.signs(other - x) & ~wins for other in kept):
            kept = [other for other in kept if _signs.signs(x - other) & ~wins] + [x]
    if len(kept) == 1 or ZERO in kept:
        return call(name, *kept)
    common, _ = common_factor([as_term(x) for x in kept])
    shared = from_term(fmpq(1), [(a, r) for a, r in common.items() if _signs.base_signs(a[0]) == POS])
    rest = [_tidy(x / shared) for x in kept]
    unit = abs(split(min(rest, key=lambda x: product(fmpq(1), split(x)[1]).key))[0])
    return mul(scaled(shared, unit), call(name, *(scaled(x, 1 / unit) for x in rest)))


def _gamma(x: Expr) -> Expr:
    """Γ(x + 1) = x·Γ(x), down to the lowest positive argument."""
    factors: list[Expr] = []
    total = expand(x)
    if constant_term(total) > 200:
        return call("gamma", x)
    if isinstance(total, Num) and total.value.q == 1 and total.value > 0:
        return num(factorial(int(total.value.p) - 1))
    while constant_term(total) >= 1 and _signs.signs(total - 1) == POS:
        total -= 1
        factors.append(normal(total))
    return _tidy(mul(power(PI, HALF) if total is HALF else call("gamma", normal(total)), *factors))


def by_roots(terms: Iterable[Expr]) -> list[Expr]:
    """The sums of the terms that have the same varying bases under an exponent that is not an integer."""
    groups: dict[frozenset[Expr], list[Expr]] = {}
    for term in terms:
        bases = frozenset(b for b, k in split(term)[1] if b.varies and b.children and not is_integer(k))
        groups.setdefault(bases, []).append(term)
    return [add(*group) for group in groups.values()]
