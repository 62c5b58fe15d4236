"""The signs that a polynomial can take on a box. The answer may be too wide, never too narrow."""

from collections.abc import Sequence
from itertools import pairwise
from math import comb

from flint import fmpq, fmpq_mpoly, fmpq_poly

from lambdaci.algebra.ring import unwieldy
from lambdaci.algebra.sign_sets import (
    ANY_SIGN,
    NEG,
    NONZERO,
    POS,
    POSITIVE,
    ZERO_SIGN,
    Interval,
    negated,
    product_signs,
    sum_signs,
)

MOST_SPLITS = 6
MOST_TERMS = 30_000
MOST_BITS = 10**8
"""In all coefficients together, after a change of variable."""
_STEPS = [fmpq(*pair) for pair in ((1, 1), (1, 90), (70, 1), (2, 5), (7, 2), (1, 9), (11, 1), (4, 3))]


def sign_of(value: fmpq) -> int:
    return POS if value > 0 else NEG if value < 0 else ZERO_SIGN


def coefficients(p: fmpq_mpoly, index: int) -> list[fmpq_mpoly]:
    """Those of p as a polynomial in one of its variables, from the constant up."""
    found: list[dict[tuple[int, ...], fmpq]] = [{} for _ in range(int(p.degrees()[index]) + 1)]
    for degrees, c in p.terms():
        found[degrees[index]][(*degrees[:index], 0, *degrees[index + 1 :])] = c
    return [p.context().from_dict(terms) for terms in found]


def homogenised(parts: Sequence[fmpq_mpoly], above: fmpq_mpoly, below: fmpq_mpoly) -> fmpq_mpoly:
    """below^n · p(above/below), for p of degree n with these coefficients."""
    total = parts[-1]
    for k, part in enumerate(reversed(parts[:-1]), 1):
        total = total * above + part * below**k
    return total


def box_signs(p: fmpq_mpoly, box: Sequence[Interval]) -> int:
    if found := _termwise(p, box):
        return found
    # Most polynomials that change sign are seen to at a few points, which saves the work below.
    seen, sides = 0, [*box, POSITIVE][: p.context().nvars()]
    for turn in range(8 if len(p) > 2 and p.total_degree() > 1 else 0):
        steps = (_STEPS[(turn * (2 * i + 1) + i * i // (turn + 1)) % 8] for i in range(len(sides)))
        seen |= sign_of(p(*map(_inside, sides, steps)))
        if seen & NONZERO == NONZERO:
            return ANY_SIGN
    return _box_signs(p, box, MOST_SPLITS)


def _termwise(p: fmpq_mpoly, box: Sequence[Interval]) -> int:
    """The signs of p if its coefficients have one sign and its variables are nonnegative; else 0."""
    if (found := _evident(p)) == ANY_SIGN:
        return 0
    vanishing = []
    for i, (degree, side) in enumerate(zip(p.degrees(), box, strict=False)):
        if degree > 0:
            if side.low is None or side.low < 0:
                return 0
            vanishing += [i] if side.has_low and not side.low else []
    return found if not vanishing or p.subs(dict.fromkeys(vanishing, 0)) else found | ZERO_SIGN


def _inside(side: Interval, step: fmpq) -> fmpq:
    low, high = side.low, side.high
    if low is None:
        return step - 1 / step if high is None else high - step
    return low + step if high is None else (low + high * step) / (1 + step)


def _box_signs(p: fmpq_mpoly, box: Sequence[Interval], splits: int) -> int:
    if found := _termwise(p, box):
        return found
    degrees = p.degrees()
    for i, side in enumerate(box):
        if degrees[i] <= 0 or side == POSITIVE:
            continue
        low, high, has_low, has_high = side
        bits = max((end.height_bits() for end in (low, high) if end is not None), default=1)
        if len(p) * degrees[i] > 10 * MOST_TERMS or len(p) * degrees[i] ** 2 * bits > MOST_BITS:
            return ANY_SIGN
        x, one, moved = p.context().gen(i), p.context().constant(1), [*box[:i], POSITIVE, *box[i + 1 :]]
        # Each open interval is the image of (0, ∞) under x ↦ above/below, with below positive.
        ends = [end for end, has in ((low, has_low), (high, has_high)) if has and end is not None]
        if low is not None:
            maps = [(low + x, one) if high is None else (low + high * x, 1 + x)]
        elif high is not None:
            maps = [(high - x, one)]
        elif splits <= 0:
            return ANY_SIGN
        else:
            maps, ends = [(x, one), (-x, one)], [fmpq(0)]
        signs, parts, left = 0, coefficients(p, i), splits - bool(ends)
        for above, below in maps:
            signs |= _box_signs(homogenised(parts, above, below), moved, left)
            if signs & NONZERO == NONZERO:
                return ANY_SIGN
        for end in ends:
            # By continuity an end can add only the sign zero.
            if not signs & ZERO_SIGN:
                signs |= _box_signs(p.subs({i: end}), moved, left) & ZERO_SIGN if splits > 0 else ZERO_SIGN
        return signs
    return _orthant_signs(p)


def _evident(p: fmpq_mpoly) -> int:
    values = p.coeffs()
    return ZERO_SIGN if not values else POS if min(values) > 0 else NEG if max(values) < 0 else ANY_SIGN


def _orthant_signs(p: fmpq_mpoly) -> int:
    if (signs := _evident(p)) != ANY_SIGN:
        return signs
    # The first and last terms each dominate somewhere, and the sum is the value at (1, …, 1).
    values = p.coeffs()
    sign = sign_of(values[0])
    if negated(sign) in (sign_of(values[-1]), sign_of(sum(values, fmpq(0)))) or unwieldy(p):
        return ANY_SIGN
    constant, factors = p.factor_squarefree()
    if len(factors) > 1 or factors[0][1] > 1:
        signs = sign_of(constant)
        for factor, count in factors:
            own = _orthant_signs(factor)
            signs = product_signs(signs, own if count % 2 else own & ZERO_SIGN | POS)
        return signs
    signs = _irreducible_signs(p if sign == POS else -p)
    return signs if sign == POS else negated(signs)


def _irreducible_signs(p: fmpq_mpoly) -> int:
    """For p that is positive somewhere."""
    used = [i for i, degree in enumerate(p.degrees()) if degree > 0]
    homogeneous = len({sum(monomial) for monomial in p.monoms()}) == 1
    if homogeneous:
        return _orthant_signs(p.subs({used[0]: 1}))
    if len(used) == 1:
        return ANY_SIGN if _has_positive_root(p, used[0]) else POS
    lowest = min(used, key=lambda i: p.degrees()[i])
    if p.degrees()[lowest] <= 2:
        parts = coefficients(p, lowest)
        signs = [_orthant_signs(part) for part in parts]
        # The first and the last coefficient each dominate somewhere.
        if not (total := sum_signs(signs)) & NEG or (signs[0] | signs[-1]) & NEG:
            return total
        # So it is quadratic, and its outer coefficients are not negative.
        if not (gap := _orthant_signs(4 * parts[2] * parts[0] - parts[1] ** 2)) & NEG:
            return gap | POS
    # Pólya: a positive multiple may have positive coefficients only.
    multiplier = sum((p.context().gen(i) for i in used), p.context().constant(1))
    for count in (1, 1, 2, 4, 8, 8):
        if len(p) * comb(len(used) + count, count) > MOST_TERMS:
            break
        p *= multiplier**count
        if _evident(p) == POS:
            return POS
    return ANY_SIGN


def _has_positive_root(p: fmpq_mpoly, index: int) -> bool:
    """Sturm's theorem, on (0, ∞)."""
    values = [part.leading_coefficient() if part else fmpq(0) for part in coefficients(p, index)]
    while not values[0]:
        del values[0]
    chain = [fmpq_poly(values), fmpq_poly(values).derivative()]
    while chain[-1]:
        chain.append(-(chain[-2] % chain[-1]))

    def changes(numbers: list[fmpq]) -> int:
        return sum(a * b < 0 for a, b in pairwise([number for number in numbers if number]))

    return changes([q[0] for q in chain[:-1]]) != changes([q.leading_coefficient() for q in chain[:-1]])
