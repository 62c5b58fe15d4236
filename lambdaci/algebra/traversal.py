"""Going through a formula: visiting its parts, replacing them, and binding a variable of integration."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from lambdaci.algebra.expr import (
    ZERO,
    Add,
    Apply,
    Call,
    Expr,
    Integral,
    Mul,
    Symbol,
    add,
    apply,
    bound_integral,
    call,
    collect,
    is_call,
    power,
    split,
    symbol,
)
from lambdaci.algebra.sign_sets import POSITIVE

T = TypeVar("T")


def integral(body: Expr, variable: Symbol) -> Expr:
    """The variable gets a name of its own, one that no substitution can capture."""
    if body is ZERO:
        return ZERO
    if not variable.binders:
        bound = symbol(f"s{body.binders + 1}", POSITIVE, True, body.binders + 1)
        body, variable = substitute(body, {variable: bound}), bound
    return bound_integral(body, variable)


def rebuild(e: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """`e` with `change` applied to each child."""
    if isinstance(e, Add):
        return add(*map(change, e.terms))
    if isinstance(e, Mul):
        coefficient, powers = e.coefficient, []
        for base, exponent in e.factors:
            new_base, new_exponent = change(base), change(exponent)
            if new_base is base and new_exponent is exponent:
                powers.append((base, exponent))
            else:
                part, factors = split(power(new_base, new_exponent))
                coefficient *= part
                powers += factors
        return collect(coefficient, powers)
    if isinstance(e, Call) and e.args:
        return call(e.name, *map(change, e.args))
    if isinstance(e, Apply):
        return apply(e.function, *map(change, e.args))
    if isinstance(e, Integral):
        return integral(change(e.body), e.variable)
    return e


def substitute(e: Expr, values: Mapping[Any, Expr]) -> Expr:
    """Replace symbols, or whole subformulas, all at once."""
    done: dict[Expr, Expr] = dict(values)
    touched = frozenset().union(*(old.free for old in values))
    constants = any(not old.free for old in values)

    def visit(node: Expr) -> Expr:
        if node not in done:
            if not constants and node.free.isdisjoint(touched):
                return node
            if isinstance(node, Integral) and node.variable in touched:
                inner = {old: new for old, new in values.items() if node.variable not in old.free}
                done[node] = integral(substitute(node.body, inner), node.variable)
            else:
                done[node] = rebuild(node, visit)
        return done[node]

    return visit(e)


def walk(e: Expr) -> Iterator[Expr]:
    """Every distinct subformula, children first; integrals are not entered."""
    seen: set[Expr] = set()

    def visit(node: Expr) -> Iterator[Expr]:
        seen.add(node)
        for child in () if isinstance(node, Integral) else node.children:
            if child not in seen:
                yield from visit(child)
        yield node

    return visit(e)


def delicate(e: Expr, harmless: Callable[[Expr], bool]) -> Iterator[Expr]:
    """Where a zero matters: arguments of logarithms, and bases without a `harmless` exponent."""
    for node in walk(e):
        yield from (base for base, k in split(node)[1] if not harmless(k))
        yield from node.children if is_call(node, "log") else ()


def cached(compute: Callable[[Expr], T]) -> Callable[[Expr], T]:
    """Keep a function's value on the formula itself, so that both are freed together."""

    def lookup(e: Expr) -> T:
        found: T | None = e.memo.get(compute)
        if found is None:
            found = e.memo[compute] = compute(e)
        return found

    lookup.__doc__ = compute.__doc__
    return lookup
