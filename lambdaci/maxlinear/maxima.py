"""Symbolic entries of tropical matrices: maxima of monomials."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from math import log10
from typing import Any

from flint import fmpq

from lambdaci.algebra import expr, traversal
from lambdaci.algebra.expr import Call, Expr, Num, Symbol, is_integer, split
from lambdaci.algebra.formula import Reader
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, NONNEG, POS, ZERO_SIGN
from lambdaci.algebra.syntax import names_in, parse
from lambdaci.errors import BadInput, Undecided, located, quoted
from lambdaci.maxlinear.weights import Weight, number

MOST_TERMS = 1000
MOST_COMPARED = 40
"""Up to this many terms, those that the ranges of the parameters keep below another are dropped."""
ANYWHERE = Region()


class Maximum:
    """The largest of some positive formulas, one for each path that can be the heaviest."""

    def __init__(self, terms: frozenset[Expr], region: Region) -> None:
        self.terms = terms
        self.region = region

    def __mul__(self, other: Weight) -> Weight:
        if len(self.terms) * len(_terms(other)) > 10 * MOST_TERMS:
            raise _too_many()
        try:
            products = [x * y for x in self.terms for y in _terms(other)]
        except expr.TooLarge as error:
            raise BadInput(f"in a symbolic entry, {error}") from None
        if len(self.terms) > 1 and len(_terms(other)) == 1:
            # A common factor changes no comparison.
            return Maximum(frozenset(products), _region([self, other]))
        return largest(products, _region([self, other]))

    __rmul__ = __mul__

    def __rtruediv__(self, other: Fraction) -> Weight:
        return largest([term / self.formula for term in _terms(other)], self.region)

    @property
    def formula(self) -> Expr:
        return expr.call("max", *self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Maximum) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(self.terms)

    def __repr__(self) -> str:
        shown = sorted(map(str, self.terms))
        return shown[0] if len(shown) == 1 else f"max({', '.join(shown)})"

    @property
    def symbols(self) -> set[str]:
        return {symbol.name for term in self.terms for symbol in term.free}

    @property
    def digits(self) -> float:
        return log10(2) * sum(split(term)[0].height_bits() for term in self.terms)

    @property
    def factors(self) -> int:
        return sum(len(split(term)[1]) for term in self.terms)

    def at(self, values: Mapping[str, Any]) -> Weight:
        """With numbers in place of some symbols."""
        formulas = [*self.terms, *(e for e, _ in self.region.facts)]
        chosen = {x: _value(x, values[x.name]) for e in formulas for x in e.free if x.name in values}
        try:
            region = Region((traversal.substitute(e, chosen), allowed) for e, allowed in self.region.facts)
            terms = [traversal.substitute(term, chosen) for term in self.terms]
        except Undecided as error:
            raise BadInput(str(error)) from None
        if region.empty():
            raise BadInput("these values break the constraints")
        return largest(terms, region)


def _value(symbol: Symbol, given: Any) -> Expr:
    with located(symbol.name):
        if (exact := number(given)) is None:
            raise BadInput(f"expected a number, found {quoted(given)}")
        value, (low, high, has_low, has_high) = fmpq(*exact.as_integer_ratio()), symbol.range
        if (low is not None and (value < low or (value == low and not has_low))) or (
            high is not None and (value > high or (value == high and not has_high))
        ):
            raise BadInput(f"{given} is outside its range")
        return expr.num(value)


def _terms(weight: Weight) -> Collection[Expr]:
    if isinstance(weight, Maximum):
        return weight.terms
    try:
        return [expr.num(fmpq(*weight.as_integer_ratio()))] if weight else []
    except expr.TooLarge as error:
        raise BadInput(f"in a symbolic entry, {error}") from None


def _region(weights: Sequence[Weight]) -> Region:
    return next((w.region for w in weights if isinstance(w, Maximum) and w.region.facts), ANYWHERE)


def _too_many() -> BadInput:
    return BadInput(
        f"an entry is a maximum of more than {MOST_TERMS:,} terms; give some of the symbols values"
    )


def largest(terms: Iterable[Expr], region: Region = ANYWHERE) -> Weight:
    """The maximum of positive formulas, as a Fraction if it is one."""
    best: dict[object, Expr] = {}
    for whole in terms:
        for term in whole.args if isinstance(whole, Call) and whole.name == "max" else [whole]:
            coefficient, factors = split(term)
            key = factors, coefficient > 0
            if key not in best or (coefficient > split(best[key])[0]) == (coefficient > 0):
                best[key] = term
    if len(best) > MOST_TERMS:
        raise _too_many()
    kept = list(best.values())
    if 1 < len(kept) <= MOST_COMPARED:
        powers = {term: None if region.facts else _powers(term) for term in kept}

        def never_below(a: Expr, b: Expr) -> bool:
            if (x := powers[a]) is None or (y := powers[b]) is None:
                return region.shows(a - b, NONNEG)
            return _least(split(a)[0] / split(b)[0], x, y) >= 1

        for term in kept.copy():
            if any(other is not term and never_below(other, term) for other in kept):
                kept.remove(term)
    if len(kept) > 1 or (kept and not isinstance(kept[0], Num)):
        return Maximum(frozenset(kept), region)
    value = split(kept[0])[0] if kept else fmpq(0)
    return Fraction(int(value.p), int(value.q))


def _powers(term: Expr) -> dict[Symbol, int] | None:
    """The exponents, if this is a plain monomial in positive symbols."""
    factors = split(term)[1]
    plain = {
        x: int(split(k)[0].p)
        for x, k in factors
        if isinstance(x, Symbol) and x.signs == POS and is_integer(k)
    }
    return plain if len(plain) == len(factors) else None


def _least(coefficient: fmpq, above: Mapping[Symbol, int], below: Mapping[Symbol, int]) -> fmpq:
    """The infimum of a quotient of monomials, which is at a corner of the ranges."""
    for x in above.keys() | below.keys():
        if k := above.get(x, 0) - below.get(x, 0):
            if not (end := x.range.low if k > 0 else x.range.high):
                return fmpq(0)
            coefficient *= end**k
    return coefficient


def heaviest(weights: Sequence[Weight]) -> Weight:
    if len(weights) == 1:
        return weights[0]
    return largest([term for weight in weights for term in _terms(weight)], _region(weights))


def compare(x: Weight, y: Weight) -> int | None:
    if not x or not y or x == y:
        return 0 if x == y else 1 if x else -1
    region, xs, ys = _region([x, y]), list(_terms(x)), list(_terms(y))
    if len(xs) + len(ys) > MOST_COMPARED:
        return None

    def beats(ours: list[Expr], theirs: list[Expr], allowed: int) -> bool:
        """Whether there is no place where one of theirs does better than all of ours."""
        opposite = NEG | ZERO_SIGN if allowed == POS else NEG
        return all(
            any(region.shows(a - b, allowed) for a in ours)
            or (len(ours) > 1 and Region([*region.facts, *((a - b, opposite) for a in ours)]).empty())
            for b in theirs
        )

    if beats(xs, ys, POS):
        return 1
    if beats(ys, xs, POS):
        return -1
    return 0 if beats(xs, ys, NONNEG) and beats(ys, xs, NONNEG) else None


def read_formula(text: str) -> Weight:
    """Every name but `pi` is a symbol that stands for a positive number."""
    tree = parse(text)
    reader = Reader({name: expr.symbol(name) for name in names_in(tree) - {"pi"}})
    value = reader.formula(tree)
    if value is expr.ZERO:
        return Fraction(0)
    if not ANYWHERE.shows(value, POS) or not all(
        ANYWHERE.shows(c.expr, c.allowed) for c in reader.conditions
    ):
        raise BadInput(
            f"the weight {quoted(text)} must be positive for all positive values of its symbols; "
            "a problem file can narrow their ranges"
        )
    return largest([value])
