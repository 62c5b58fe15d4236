"""A region: the ranges of the symbols, cut down by signs that formulas are known to have."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from flint import fmpq, fmpq_mpoly

from lambdaci.algebra.expr import ONE, Add, Expr, Mul, Num, TooLarge, split
from lambdaci.algebra.normal import essence, normal
from lambdaci.algebra.positivity import box_signs, coefficients, homogenised
from lambdaci.algebra.ring import Ring, Term, as_term, axes
from lambdaci.algebra.sign_sets import NEG, NONNEG, NONZERO, POS, STRICT, ZERO_SIGN, Interval, negated
from lambdaci.algebra.signs import base_signs, compose, exponentiated, logarithmic, ranges, signs
from lambdaci.errors import Undecided

MOST_INEQUALITIES = 300

Inequality = tuple[fmpq_mpoly, bool]
"""p > 0 if strict, else p ≥ 0."""


class Region:
    def __init__(self, facts: Iterable[tuple[Expr, int]] = ()) -> None:
        self.facts = tuple(dict.fromkeys(_reduced(e, allowed) for e, allowed in facts))
        self._known: dict[Expr, int] = {}

    def where(self, e: Expr, allowed: int) -> Region:
        return Region([*self.facts, (e, allowed)])

    def signs(self, e: Expr) -> int:
        """The signs that `e` may have here. Too many at worst."""
        found = signs(e)
        if found in STRICT or not self.facts:
            return found
        if e not in self._known:
            self._known[e] = found
            try:
                found &= compose(e, self.signs)
                if found not in STRICT and not isinstance(e, Mul):
                    form = normal(e)
                    found &= self._base_signs(e) if form is e else self.signs(form)
                    if found not in STRICT and isinstance(form, Mul):
                        found &= self._base_signs(form)
                if found not in STRICT and isinstance(e, Add) and (other := logarithmic(e, self.signs)):
                    found &= self.signs(other)
            except TooLarge:
                pass
            # In an empty region any answer is right.
            self._known[e] = found or POS
        return self._known[e]

    def _base_signs(self, e: Expr) -> int:
        e, plus = _reduced(e, POS)
        found = signs(e)
        for other, allowed in self.facts:
            if other is e:
                found &= allowed
        if found not in STRICT and (related := self._related(e)):
            found = sum(s for s in STRICT if found & s and not _contradictory((*related, (e, s))))
        return found if plus == POS else negated(found)

    def _related(self, e: Expr) -> list[tuple[Expr, int]]:
        """The facts that elimination can link to `e`."""
        reached, count = set(axes(e)), -1
        related: list[tuple[Expr, int]] = []
        while len(related) > count:
            count = len(related)
            related = [fact for fact in self.facts if not reached.isdisjoint(axes(fact[0]))]
            reached.update(*(axes(fact[0]) for fact in related))
        return related

    def shows(self, e: Expr, allowed: int) -> bool:
        return not e.signs & ~allowed or not self.signs(e) & ~allowed

    def sign(self, e: Expr) -> int:
        """−1, 0 or 1; raises `Undecided`, with what to split cases on, if it is not the same throughout."""
        found = self.signs(e)
        if found not in STRICT:
            raise self.doubt(e, f"the sign of {e} is not known")
        return STRICT.index(found) - 1

    def equal(self, a: Expr, b: Expr) -> bool:
        """Whether a = b throughout, or a ≠ b throughout; otherwise raises `Undecided`."""
        if a is b or (isinstance(a, Num) and isinstance(b, Num)):
            return a is b
        return not self.shows(a - b, NONZERO) and not self.sign(a - b)

    def doubt(self, e: Expr, reason: str) -> Undecided:
        """The error for a question about `e`, naming a factor in the parameters whose sign is open."""
        for base, _ in split(normal(e))[1]:
            if not base.varies and base.free and self.signs(base) not in STRICT:
                return Undecided(reason, base)
        return Undecided(reason)

    def empty(self) -> bool:
        """True only if it is shown to be."""
        return any(not signs(e) & allowed for e, allowed in self.facts) or _contradictory(self.facts)


@lru_cache(maxsize=4096)
def _reduced(e: Expr, allowed: int) -> tuple[Expr, int]:
    """The same fact, about a normal form without positive factors."""
    e = essence(normal(e))
    if split(e)[0] < 0:
        e, allowed = -e, negated(allowed)
    if isinstance(e, Add) and (other := exponentiated(e)):
        # Inequalities between logarithms are eliminated as inequalities between products.
        return _reduced(other, allowed)
    return e, allowed


def _as_term(e: Expr) -> Term:
    """A product without negative powers that has the sign of the normal form `e`."""
    coefficient, factors = split(e)
    # Under a root the base is not negative, so either power will do.
    odd = {base: split(k)[0].p % 2 == 1 for base, k in factors if base_signs(base) != POS}
    return coefficient, {(base, ONE): fmpq(1 if is_odd else 2) for base, is_odd in odd.items()}


@lru_cache(maxsize=4096)
def _contradictory(facts: tuple[tuple[Expr, int], ...]) -> bool:
    usable = [(e, allowed) for e, allowed in facts if allowed & NONZERO != NONZERO and e.free]
    # 0^m may be 1, so such a fact has no polynomial of the same sign.
    usable = [fact for fact in usable if all(isinstance(k, Num) for _, k in split(fact[0])[1])]
    if not usable:
        return False
    ring = Ring([[_as_term(e) if isinstance(e, Mul) else as_term(e)] for e, _ in usable])
    inequalities = [
        (side * p, not allowed & ZERO_SIGN)
        for p, (_, allowed) in zip(ring.polynomials, usable, strict=True)
        for side, other in ((1, NEG), (-1, POS))
        if not allowed & other
    ]
    box = ranges(ring)
    if _eliminate([], inequalities, box, list(range(len(box)))):
        return True
    # A polynomial that is not monotone may still keep its sign between walls such as y < 1.
    curved = [inequality for inequality in inequalities if inequality[0].total_degree() > 1]
    return (
        bool(curved) and (walled := _walled(box, inequalities)) != box and _eliminate([], curved, walled, [])
    )


def _walled(box: list[Interval], inequalities: list[Inequality]) -> list[Interval]:
    """The box, cut down by the inequalities that are linear in one generator alone."""
    box = box.copy()
    for p, strict in inequalities:
        if sum(degrees := p.degrees()) == 1:
            i, slope = degrees.index(1), p.leading_coefficient()
            box[i] = box[i].narrowed(slope > 0, -p(*[fmpq(0)] * len(degrees)) / slope, not strict) or box[i]
    return box


def _eliminate(open_: list[Inequality], new: list[Inequality], box: list[Interval], left: list[int]) -> bool:
    """Fourier–Motzkin elimination. Each new inequality follows from two others, so True is a proof."""
    for p, strict in new:
        possible, allowed = box_signs(p, box), POS if strict else NONNEG
        if not possible & allowed:
            return True
        if possible & ~allowed:
            if box_signs(content := p.term_content(), box) == POS:
                p = p / content
            p = p / abs(p.leading_coefficient())
            if (p, strict) not in open_:
                open_.append((p, strict))
    degrees = [p.degrees() for p, _ in open_]
    left = [i for i in left if any(own[i] > 0 for own in degrees)]
    if not left or len(open_) > MOST_INEQUALITIES:
        return False
    index = min(left, key=lambda i: (sum(own[i] > 1 for own in degrees), sum(own[i] > 0 for own in degrees)))
    kept = [inequality for inequality, own in zip(open_, degrees, strict=True) if own[index] <= 0]
    used = [inequality for inequality, own in zip(open_, degrees, strict=True) if own[index] > 0]
    return _eliminate(kept, _without(index, used, box), box, [i for i in left if i != index])


def _without(index: int, inequalities: list[Inequality], box: list[Interval]) -> list[Inequality]:
    x, (low, high, has_low, has_high) = inequalities[0][0].context().gen(index), box[index]
    ends = [(x - low, not has_low)] if low is not None else []
    ends += [(high - x, not has_high)] if high is not None else []
    nonnegative = low is not None and low >= 0
    rising, falling, rest = [], [], []
    for p, strict in inequalities + ends:
        parts = coefficients(p, index)
        slopes = {box_signs(part, box) for part in parts[1:] if part}
        if slopes == {POS} and (nonnegative or len(parts) == 2):
            rising.append((parts, strict))
        elif slopes == {NEG} and (nonnegative or len(parts) == 2):
            falling.append((parts, strict))
        else:
            rest.append((p, strict))
    for up, up_strict in rising:
        for down, down_strict in falling:
            # A monotone inequality still holds at the bound that a linear one gives.
            if len(down) == 2:
                rest.append((homogenised(up, down[0], -down[1]), up_strict or down_strict))
            elif len(up) == 2 and not box_signs(up[0], box) & POS:
                rest.append((homogenised(down, -up[0], up[1]), up_strict or down_strict))
    return rest
