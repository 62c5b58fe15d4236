"""The signs that a formula can take as its symbols run over their ranges. Too wide at worst."""

from collections.abc import Callable

from flint import ctx, fmpq

from lambdaci.algebra import normal as _normal
from lambdaci.algebra.enclosure import PRECISIONS, ball_signs, enclose, rational, refinements
from lambdaci.algebra.expr import (
    ONE,
    ZERO,
    Add,
    Call,
    E,
    Expr,
    Integral,
    Mul,
    Symbol,
    TooLarge,
    add,
    is_call,
    is_integer,
    log,
    mul,
    num,
    power,
    power_signs,
    product,
    split,
)
from lambdaci.algebra.positivity import box_signs
from lambdaci.algebra.ring import Ring, as_term
from lambdaci.algebra.sign_sets import (
    ANY_SIGN,
    NEG,
    NONZERO,
    POS,
    STRICT,
    ZERO_SIGN,
    Interval,
    call_signs,
    product_signs,
    sum_signs,
)
from lambdaci.algebra.traversal import cached


def compose(e: Expr, inner: Callable[[Expr], int]) -> int:
    """The signs of `e` that follow from those of its children."""
    if isinstance(e, Mul):
        found = num(e.coefficient).signs
        for base, exponent in e.factors:
            if base.signs != POS:
                found = product_signs(found, power_signs(inner(base), exponent))
        return found
    if isinstance(e, Add):
        return sum_signs(map(inner, e.terms))
    if isinstance(e, Integral):
        body = signs(e.body)
        return ANY_SIGN if body & NONZERO == NONZERO else body
    if is_call(e, "log"):
        return ANY_SIGN if inner(e.children[0]) & NEG else inner(e.children[0] - 1)
    return call_signs(e.name, [inner(arg) for arg in e.args]) if isinstance(e, Call) else e.signs


@cached
def signs(e: Expr) -> int:
    if e.signs in STRICT:
        return e.signs
    if not e.free and (found := ball_signs(next(refinements(e)))) != ANY_SIGN:
        return found
    found = compose(e, signs)
    if found not in STRICT and (isinstance(e, Add) or not e.free):
        try:
            form = _normal.normal(e)
            found &= compose(form, base_signs) if isinstance(form, Mul) else base_signs(form)
        except TooLarge:
            pass
    if found not in STRICT and isinstance(e, Add) and (other := logarithmic(e, signs)):
        found &= signs(other)
    # No sign at all would mean that the formula is defined nowhere.
    return found or ANY_SIGN


@cached
def base_signs(base: Expr) -> int:
    """The signs of one base of a normal form."""
    if base.signs in STRICT:
        return base.signs
    if not base.free:
        return next((s for s in map(ball_signs, refinements(base)) if s != ANY_SIGN), ANY_SIGN)
    found = compose(base, signs)
    if isinstance(base, Add) and found not in STRICT:
        ring = Ring([[as_term(term) for term in base.terms]])
        found &= box_signs(ring.polynomials[0], ranges(ring))
        if found not in STRICT and (other := exponentiated(base) or logarithmic(base, signs)):
            found &= signs(other)
        if found not in STRICT:
            found &= _by_squares(base)
    return found or ANY_SIGN


def _by_squares(base: Add) -> int:
    """P + Q, where P has a square root of a sum, has the sign of P if P² > Q²."""
    roots = (k for term in base.terms for b, k in split(term)[1] if b.varies and b.children)
    if all(is_integer(2 * k) for k in roots) and len(parts := _normal.by_roots(base.terms)) == 2:
        for p, q in (parts, parts[::-1]):
            if signs(p) in (POS, NEG) and signs(p**2 - q**2) == POS:
                return signs(p)
    return ANY_SIGN


def exponentiated(base: Add) -> Expr | None:
    """For c + Σ n·log b, the formula e^c·Π b^n − 1, which has the same sign."""
    logs = [(product(fmpq(1), split(term)[1]), split(term)[0]) for term in base.terms]
    if all(x is ONE or (is_call(x, "log") and abs(n) <= 64 and signs(x.children[0]) == POS) for x, n in logs):
        return mul(*(power(E if x is ONE else x.children[0], num(n)) for x, n in logs)) - 1
    return None


def logarithmic(base: Add, inner: Callable[[Expr], int]) -> Expr | None:
    """For P − N with a variable exponent in it, log P − log N, which has the same sign."""
    if len(base.terms) == 2 and any(k.free for term in base.terms for _, k in split(term)[1]):
        for p, n in (base.terms, base.terms[::-1]):
            if inner(p) == POS and inner(n) == NEG:
                return _normal.normal(add(log(p), -log(-n)))
    return None


def ranges(ring: Ring) -> list[Interval]:
    return [value_range(ring.generator(i)) for i in range(len(ring.generators))]


def _between(low: int | None, high: int | None, closed: bool) -> Interval:
    return Interval(None if low is None else fmpq(low), None if high is None else fmpq(high), closed, closed)


@cached
def value_range(e: Expr) -> Interval:
    """An interval with rational ends that holds all values of a generator or a constant."""
    if isinstance(e, Symbol):
        return e.range
    if not e.free:
        with ctx.workprec(2 * PRECISIONS[0]):
            ball = enclose(e, {})
            if ball.is_finite() and ball.rad() < 1e30 and ball.abs_lower() > 1e-30:
                low, high = rational(ball.lower()), rational(ball.upper())
                return Interval(low - abs(low) / 2**180, high + abs(high) / 2**180)
    if is_call(e, "Phi", "above", "atleast", "sign"):
        return _between(-1 if is_call(e, "sign") else 0, 1, not is_call(e, "Phi"))
    if isinstance(e, Mul) and e.coefficient == 1 and len(e.factors) == 1 and signs(e.factors[0][0]) == POS:
        base, exponent = e.factors[0]
        side = product_signs(POS if base is E else signs(base - 1), signs(exponent))
        if not side & NEG:
            return _between(1, None, side != POS)
        if not side & POS:
            return Interval(ZERO.value, ONE.value, False, side != NEG)
    own = signs(e)
    if own == ZERO_SIGN:
        return _between(0, None, True)
    return _between(None if own & NEG else 0, None if own & POS else 0, bool(own & ZERO_SIGN))
