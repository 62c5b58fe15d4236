"""Integrals over (0, ∞) in closed form, by a short table. What is not in it stays an `Integral`.

Each entry of the table checks its own conditions, so a closed form is also finite.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations, product
from math import factorial

from lambdaci.algebra.asymptotics import limit
from lambdaci.algebra.cells import cells, nonzero, switches
from lambdaci.algebra.derivative import derivative
from lambdaci.algebra.expr import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    Add,
    Apply,
    E,
    Expr,
    Integral,
    Num,
    Symbol,
    add,
    call,
    coordinate,
    exp,
    is_integer,
    log,
    mul,
    partition,
    split,
    summands,
)
from lambdaci.algebra.normal import by_roots, multiplied_out, normal
from lambdaci.algebra.primitives import powers_of, primitives
from lambdaci.algebra.quadratic import log_quadratic
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, NONNEG, NONZERO, POS, ZERO_SIGN
from lambdaci.algebra.solving import binomial_in, bound_on
from lambdaci.algebra.traversal import delicate, integral, rebuild, substitute
from lambdaci.errors import Undecided


def integrate(f: Expr, variables: Collection[Symbol], region: Region, eager: bool = False) -> Expr:
    """The integral of f ≥ 0 over the variables, which by Tonelli's theorem may be taken in any order.

    Unless `eager`, a closed form with cancelling terms is passed over while variables remain: its sign would
    be hard to see, and so would the integrals after it.
    """
    whole = _integrate(f, variables, region, eager)
    # In g·(1 + ε·h) the main term may have a closed form, which an enclosure of the whole would blur.
    for base, k in split(f)[1] if whole.binders else ():
        terms = summands(base) if k is ONE and not base.free.isdisjoint(variables) else ()
        main = add(*(term for term in terms if not term.varies))
        if main is not ZERO and all(region.shows(e, NONNEG) for e in (main, base - main, f / base)):
            if not (closed := _integrate(f / base * main, variables, region, eager)).binders:
                return closed + _integrate(f / base * (base - main), variables, region, eager)
            break
    return whole


def _integrate(f: Expr, variables: Collection[Symbol], region: Region, eager: bool) -> Expr:
    if not variables:
        return f
    terms = summands(f)
    if len(terms) > 1 and all(region.shows(term, NONNEG) for term in terms):
        return add(*(integrate(term, variables, region, eager) for term in terms))
    if (f := normal(f)) is ZERO:
        return f

    def effort(x: Symbol) -> tuple[int, int, str]:
        """An abstract function's arguments go in their order, so that equal integrals get equal forms."""
        inside = around(f, [x])[0]
        slots = (
            base.args.index(x) for base, _ in split(inside)[1] if isinstance(base, Apply) and x in base.args
        )
        return len(inside.free), min(slots, default=0), x.name

    order = sorted(variables, key=effort)
    for group, value in _declared(f, order):
        return _integrate(value, [x for x in order if x not in group], region, eager)
    for table in (_products, _on_cells, *([_rational] if len(order) == 1 and not f.binders else [])):
        for x in order:
            inside, outside = around(f, [x])
            try:
                closed = table(inside, x, region)
            except Undecided:
                continue
            if closed is not None and (
                eager or len(order) == 1 or table is _products or not _cancels(closed)
            ):
                return _integrate(mul(outside, closed), [y for y in order if y is not x], region, eager)
    inside, outside = around(f, order[:1])
    return _integrate(mul(outside, integral(inside, order[0])), order[1:], region, eager)


def evaluated(e: Expr, region: Region) -> Expr:
    """A typed formula with its `integral`s treated as marginals are, so that the two can be compared."""
    if not e.binders:
        return e
    variables: list[Symbol] = []
    body = e
    while isinstance(body, Integral):
        variables.append(body.variable)
        body = body.body
    if not variables:
        return rebuild(e, lambda child: evaluated(child, region))
    if not region.shows(body, NONNEG):
        raise Undecided(f"the integrand {body} is not shown to be nonnegative")
    fresh = {x: coordinate(f"hidden {x.name}") for x in variables}
    return integrate(evaluated(substitute(body, fresh), region), list(fresh.values()), region)


def _cancels(e: Expr) -> bool:
    return any(isinstance(base, Add) and base.signs & NEG for base, _ in split(normal(e))[1])


def around(f: Expr, variables: Collection[Symbol]) -> tuple[Expr, Expr]:
    """The factors with one of the variables, and the others; an exponential is split between the two."""
    inside, outside = partition(f, lambda part: not part.free.isdisjoint(variables))
    exponent = dict(split(inside)[1]).get(E, ZERO)
    apart = add(*(term for term in summands(exponent) if term.free.isdisjoint(variables)))
    if apart is ZERO:
        return inside, outside
    return mul(inside, exp(-apart)), mul(outside, exp(apart))


def _declared(f: Expr, variables: list[Symbol]) -> Iterator[tuple[list[Expr], Expr]]:
    """Integrals of one abstract function over some of its arguments, as the problem declares them."""
    for base, k in split(f)[1]:
        if isinstance(base, Apply) and k is ONE:
            function, rest = base.function, f / base
            for positions, value in sorted(function.integrals.items(), key=lambda item: -len(item[0])):
                group = [base.args[i] for i in positions]
                others = [arg for i, arg in enumerate(base.args) if i not in positions]
                apart = all(e.free.isdisjoint(group) for e in (rest, *others))
                if (
                    apart
                    and len(set(group)) == len(group)
                    and set(group) <= set(variables)
                    and _generic(others)
                ):
                    yield (
                        group,
                        rest * substitute(value, dict(zip(function.arguments, base.args, strict=True))),
                    )


def _generic(args: list[Expr]) -> bool:
    """Whether they meet no null set, on which a declared integral need not hold: each has its own power."""
    uses: Counter[Expr] = Counter(
        x for arg in args for factor in split(arg)[1] for part in factor for x in part.free
    )
    return all(
        any(x.varies and uses.get(x) == 1 and not (k.varies or k.signs & ZERO_SIGN) for x, k in split(arg)[1])
        for arg in args
    )


def _products(f: Expr, x: Symbol, region: Region) -> Expr | None:
    """Beta-prime, gamma and Gaussian integrals, times polynomials."""
    numerator = mul(
        *(b**k for b, k in split(f)[1] if isinstance(b, Add) and is_integer(k) and k.signs == POS)
    )
    if numerator is not ONE:
        parts = []
        for term in multiplied_out(numerator):
            inside, outside = around(normal(f / numerator * term), [x])
            if (closed := _products(inside, x, region)) is None:
                return None
            parts.append(outside * closed)
        return add(*parts)
    s, others = powers_of(f, x)
    exponents = {k for _, k in others}
    if len(exponents) != 1:
        return None
    (k,) = exponents
    if [base for base, _ in others] == [E]:
        linear, square, rest, constant = log_quadratic(k, [x])
        if list(square) == [(x, x)] and set(linear) <= {x} and not rest:
            a, b = -square[x, x], linear.get(x, ZERO) + s
            return (PI / a) ** HALF * exp(add(b**2 / (4 * a), *constant)) if region.shows(a, POS) else None
        if (found := binomial_in(k, x)) is None:
            return None
        rate, p, shift = found
        if region.shows(-rate, POS) and region.shows(p, NONZERO) and region.shows(s / p, POS):
            return exp(shift) * call("gamma", s / p) * (-rate) ** (-s / p) / call("abs", p)
        return None
    # Factoring splits x³ + y³, so the bases are multiplied together again.
    if x in k.free or (found := binomial_in(add(*multiplied_out(mul(*(b for b, _ in others)))), x)) is None:
        return None
    a, p, b = found
    u, v = s / p, -k - s / p
    if region.shows(p, NONZERO) and all(region.shows(e, POS) for e in (a, b, u, v)):
        return a**-u * b**-v * call("gamma", u) * call("gamma", v) / (call("gamma", -k) * call("abs", p))
    return None


def _rational(f: Expr, x: Symbol, region: Region) -> Expr | None:
    """A rational function with poles at x = −r < 0, by the residues of f(z)·log(−z)."""
    s, others = powers_of(f, x)
    poles: list[tuple[Expr, Expr, Expr, int]] = []
    growth = s
    for base, k in others:
        if not isinstance(base, Add) or not isinstance(k, Num) or not is_integer(k):
            return None
        powers = [powers_of(around(term, [x])[0], x) for term in base.terms]
        if any(rest or not is_integer(p) or p.signs != POS for p, rest in powers):
            return None
        growth += k * (max(split(p)[0] for p, _ in powers) - 1)
        if k.value < 0:
            a, p, b = binomial_in(base, x) or (ZERO, ZERO, ZERO)
            if p is not ONE or not region.shows(a, POS) or not region.shows(b, POS):
                return None
            poles.append((base, b / a, a, -int(k.value.p)))
    if not is_integer(s) or s.signs != POS or growth.signs != NEG or sum(m for *_, m in poles) > 16:
        return None
    if not all(nonzero(a[1] - b[1], region) for a, b in combinations(poles, 2)):
        return None
    residues = []
    for base, root, slope, order in poles:
        # The pole is cancelled before x leaves (0, ∞); what is left is rational but for the logarithm.
        # The very factor goes, since a second normal form may spell it differently and leave 0/0.
        g = f * (base / slope) ** order
        for j in range(order):
            n = order - 1 - j
            logarithm = log(root) if not n else -factorial(n - 1) / root**n
            residues.append(-substitute(g, {x: -root}) * logarithm / (factorial(j) * factorial(n)))
            g = derivative(g, x) if n else g
    return add(*residues)


def _on_cells(f: Expr, x: Symbol, region: Region) -> Expr | None:
    """Formulas with a primitive, on cells whose walls can be solved for x."""
    if not any(x in switch.free for switch in switches(f)):
        return None
    parts = []
    for cell, form in cells(f, region, lambda e, _: (switch for switch in switches(e) if x in switch.free)):
        bounds, walls = [], []
        for e, allowed in [fact for fact in cell.facts if fact not in region.facts]:
            if allowed not in (POS, NEG):
                return None
            positive = add(e if allowed == POS else -e)
            if x not in e.free:
                walls.append(call("above", positive))
            elif (found := bound_on(x, positive, region)) and nonzero(found[1], region):
                bounds.append(found)
            else:
                return None
        if (primitive := _primitive(form, x, region)) is None:
            return None
        # A lower bound that is negative is no bound, and an upper one leaves nothing.
        for active in product(
            *((True,) if region.shows(r, POS) or not lower else (True, False) for lower, r in bounds)
        ):
            signs = [call("above", r if on else -r) for (_, r), on in zip(bounds, active, strict=True)]
            ends = (
                [r for (lower, r), on in zip(bounds, active, strict=True) if on and lower == side]
                for side in (True, False)
            )
            low, high = (
                normal(call(name, *rs)) if rs else None for name, rs in zip(("max", "min"), ends, strict=True)
            )
            if (
                there := normal(mul(*walls, *signs, call("above", high - low) if low and high else ONE))
            ) is not ZERO:
                top, bottom = (
                    substitute(primitive, {x: end}) if end else limit(primitive, {x: u}, region)
                    for end, u in ((high, ONE), (low, MINUS_ONE))
                )
                if not all(_defined(e, region) for e in (there, top, bottom)):
                    return None
                parts.append(there * (top - bottom))
    return add(*parts)


def _defined(e: Expr, region: Region) -> bool:
    """Almost everywhere, also off its cell: sums are put over one denominator, so 0·∞ would spread."""
    return all(nonzero(x, region) for x in delicate(e, lambda k: region.shows(k, POS)))


def _primitive(f: Expr, x: Symbol, region: Region) -> Expr | None:
    """A guess counts only if its derivative is right."""
    parts = []
    # Terms without a root have been put over the denominator of those with one.
    groups = by_roots(terms := multiplied_out(f))
    for term in [t for group in groups for t in multiplied_out(normal(group))] if len(groups) > 1 else terms:
        inside, outside = around(normal(term), [x])
        found = next(
            (g for g in primitives(inside, x, region) if normal(derivative(g, x) - inside) is ZERO), None
        )
        if found is None:
            return None
        parts += [outside * part for part in summands(found)]
    return add(*parts)
