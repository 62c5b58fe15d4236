"""Sums of products as FLINT polynomials, over generators such as y, √2, y^a, exp(y) and log y."""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import comb

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from lambdaci.algebra.expr import (
    ONE,
    Add,
    Expr,
    Num,
    TooLarge,
    add,
    collect,
    product,
    scaled,
    split,
    summands,
)
from lambdaci.algebra.sign_sets import NEG, ZERO_SIGN
from lambdaci.algebra.traversal import cached
from lambdaci.errors import require

MOST_DEGREE = 400
MOST_TERMS = 200_000
MOST_FACTORING = 3000
"""Terms times degree."""
MOST_TOTAL_DEGREE = 4000

Axis = tuple[Expr, Expr]
"""The powers base^(r·m) for rational r, given by the base and m."""
Term = tuple[fmpq, dict[Axis, fmpq]]


@cached
def as_term(e: Expr) -> Term:
    """A product in normal form, as a coefficient and its position on each axis."""
    coefficient, factors = split(e)
    powers: dict[Axis, fmpq] = {}
    for base, exponent in factors:
        if isinstance(exponent, Num):
            powers[base, ONE] = exponent.value
        elif _separable(base, exponent):
            for multiple, rest in map(split, summands(exponent)):
                powers[base, product(ONE.value, rest)] = multiple
        else:
            multiple = abs(split(exponent)[0])
            powers[base, scaled(exponent, 1 / multiple)] = multiple
    return coefficient, powers


def _separable(base: Expr, exponent: Expr) -> bool:
    """Whether the exponent may be taken apart: at p = 0, p^(1 − a) is defined and p·p^(−a) is not."""
    if not base.signs & ZERO_SIGN or exponent.signs == NEG:
        return True
    if all(split(part)[0] > 0 and not part.signs & NEG for part in summands(exponent)):
        return True
    from lambdaci.algebra.signs import base_signs  # it needs this module

    return not base_signs(base) & ZERO_SIGN


def from_term(coefficient: fmpq, powers: Iterable[tuple[Axis, fmpq]]) -> Expr:
    return collect(coefficient, [(base, scaled(m, r)) for (base, m), r in powers if r])


@cached
def axes(e: Expr) -> frozenset[Axis]:
    """Those that a ring may use for this normal form."""
    own = as_term(e)[1]
    inner = (axes(term) for base, _ in own if isinstance(base, Add) for term in base.terms)
    return frozenset(own).union(*inner)


class Ring:
    """The polynomials `sums`, whose terms have no negative powers; whole powers of sums are multiplied out.

    The generators are taken to be independent. They may not be, so a polynomial that is zero, or has one
    sign, here also is or has as a function; the converse is never used.
    """

    def __init__(self, sums: Sequence[Sequence[Term]]) -> None:
        self._used: dict[Axis, set[tuple[int, int]]] = {}
        self._inner: dict[Expr, fmpq_mpoly | None] = {}
        for terms in sums:
            self._scan(terms)
        self.generators: list[tuple[Axis, fmpq]] = []
        self._place: dict[tuple[Axis, int, int], tuple[int, int]] = {}
        for axis in sorted(self._used, key=lambda axis: (axis[0].key, axis[1].key)):
            powers = sorted(fmpq(*pair) for pair in self._used[axis])
            unit = reduce(fmpq.gcd, powers, fmpq(1 if axis[1] is ONE else 0))
            # Powers too far apart for one generator get one each.
            shared = powers[-1] / unit <= MOST_DEGREE
            for power in powers:
                if not shared or power is powers[0]:
                    self.generators.append((axis, unit if shared else power))
                place = len(self.generators) - 1, int((power / unit).p) if shared else 1
                self._place[axis, int(power.p), int(power.q)] = place
        self.context = fmpq_mpoly_ctx.get(("x", max(1, len(self.generators))), "lex")
        self.polynomials = [self._polynomial(terms) for terms in sums]

    def _scan(self, terms: Iterable[Term]) -> None:
        for _, powers in terms:
            for axis, power in powers.items():
                base = axis[0]
                if isinstance(base, Add) and axis[1] is ONE and power >= 1:
                    power -= power.floor()
                    if base not in self._inner:
                        self._inner[base] = None
                        self._scan(map(as_term, base.terms))
                if power:
                    # FLINT would take a negative degree for a positive one.
                    require(power.p > 0, "a polynomial has a negative power")
                    self._used.setdefault(axis, set()).add((int(power.p), int(power.q)))

    def _polynomial(self, terms: Iterable[Term]) -> fmpq_mpoly:
        size = self.context.nvars()
        groups: dict[tuple[tuple[Add, int], ...], dict[tuple[int, ...], fmpq]] = {}
        for coefficient, powers in terms:
            degrees, sums = [0] * size, []
            for axis, power in powers.items():
                base = axis[0]
                if isinstance(base, Add) and axis[1] is ONE and power >= 1:
                    sums.append((base, int(power.floor())))
                    power -= power.floor()
                if power:
                    index, degree = self._place[axis, int(power.p), int(power.q)]
                    degrees[index] = degree
            group, monomial = groups.setdefault(tuple(sums), {}), tuple(degrees)
            group[monomial] = group.get(monomial, 0) + coefficient
        total = self.context.constant(0)
        for inner, group in groups.items():
            part = self.context.from_dict(group)
            for base, count in inner:
                part = times(part, raised(self._sum(base), count))
            total += part
        return total

    def _sum(self, base: Add) -> fmpq_mpoly:
        found = self._inner[base]
        if found is None:
            found = self._inner[base] = self._polynomial(map(as_term, base.terms))
        return found

    def generator(self, index: int) -> Expr:
        return from_term(fmpq(1), [self.generators[index]])

    def reducible(self, polynomial: fmpq_mpoly) -> bool:
        """Whether a root occurs in a power that undoes it, as in √2·√2."""
        return any(
            isinstance(base, Num | Add) and m is ONE and unit * degree >= 1
            for ((base, m), unit), degree in zip(self.generators, polynomial.degrees(), strict=False)
        )

    def formula(self, polynomial: fmpq_mpoly) -> Expr:
        if len(polynomial) > MOST_TERMS // 10:
            raise TooLarge("a formula has too many terms when it is multiplied out")
        return add(
            *(
                from_term(c, [(g[0], g[1] * d) for g, d in zip(self.generators, degrees, strict=False) if d])
                for degrees, c in polynomial.terms()
            )
        )


def unwieldy(polynomial: fmpq_mpoly) -> bool:
    """Whether even splitting off squares may take FLINT minutes, or more memory than there is."""
    generators = sum(degree > 0 for degree in polynomial.degrees())
    return generators > 200 or len(polynomial) * generators > 2 * MOST_TERMS


def factored(polynomial: fmpq_mpoly) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
    """A large factor is not split further than by its contents and its squares: that can take minutes."""
    if unwieldy(polynomial):
        return polynomial.leading_coefficient(), [(polynomial / polynomial.leading_coefficient(), 1)]
    if len(polynomial) * polynomial.total_degree() <= MOST_FACTORING:
        return polynomial.factor()
    constant, parts = polynomial.factor_squarefree()
    factors = []
    for part, count in parts:
        small = len(part) * part.total_degree() <= MOST_FACTORING
        unit, own = part.factor() if small else (fmpq(1), [(part, 1)])
        constant *= unit**count
        factors += [(factor, count * n) for factor, n in own]
    return constant, factors


def times(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    if len(a) * len(b) > 100 * MOST_TERMS or len(result := a * b) > MOST_TERMS:
        raise TooLarge("a formula has too many terms when it is multiplied out")
    return result


def raised(polynomial: fmpq_mpoly, count: int) -> fmpq_mpoly:
    if count > MOST_DEGREE or count * polynomial.total_degree() > MOST_TOTAL_DEGREE:
        raise TooLarge("a power of a sum is too high to multiply out")
    if count == 1 or comb(len(polynomial) + count - 1, count) <= MOST_TERMS:
        return polynomial**count
    half = raised(polynomial, count // 2)
    return times(half, times(half, polynomial) if count % 2 else half)
