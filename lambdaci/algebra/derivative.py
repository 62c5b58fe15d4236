"""Partial derivatives of formulas that have no cases."""

from lambdaci.algebra.expr import (
    ONE,
    ZERO,
    Add,
    Expr,
    Mul,
    Symbol,
    add,
    collect,
    is_call,
    log,
    mul,
    phi,
)
from lambdaci.errors import Undecided


def derivative(e: Expr, x: Symbol) -> Expr:
    if x not in e.free:
        return ZERO
    if e is x:
        return ONE
    if isinstance(e, Add):
        return add(*(derivative(term, x) for term in e.terms))
    if isinstance(e, Mul):
        terms = []
        for base, k in e.factors:
            if x in base.free:
                lowered = collect(e.coefficient, [*e.factors, (base, -ONE)])
                terms.append(mul(lowered, k, derivative(base, x)))
            if x in k.free:
                terms.append(mul(e, log(base), derivative(k, x)))
        return add(*terms)
    if is_call(e, "log", "abs", "Phi"):
        (inner,) = e.children
        if is_call(e, "Phi"):
            return mul(phi(inner), derivative(inner, x))
        return mul(ONE if is_call(e, "log") else e, derivative(inner, x) / inner)
    raise Undecided(f"{e} has no derivative here")
