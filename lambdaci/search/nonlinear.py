"""A point that satisfies polynomial constraints, from z3. The kernel checks whatever is done with it."""

from collections.abc import Iterator, Sequence
from typing import Any

import z3
from flint import fmpq

from lambdaci.algebra.expr import Add, Expr, Mul, Num, Symbol, num
from lambdaci.algebra.points import Point
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NEG, POS, ZERO_SIGN
from lambdaci.errors import Undecided

EFFORT = 2_000_000


def solved(region: Region, symbols: Sequence[Symbol]) -> Iterator[Point]:
    solver = z3.SolverFor("QF_NRA")
    solver.set("rlimit", EFFORT)
    unknowns = {x: z3.FreshReal() for x in symbols}

    def term(e: Expr) -> Any:
        if isinstance(e, Num):
            return z3.RealVal(str(e.value))
        if isinstance(e, Symbol) and e in unknowns:
            return unknowns[e]
        if isinstance(e, Add):
            return z3.Sum([term(part) for part in e.terms])
        if not isinstance(e, Mul):
            raise Undecided(f"{e} is not algebraic")
        return z3.Product([term(num(e.coefficient)), *(raised(base, k) for base, k in e.factors)])

    def raised(base: Expr, k: Expr) -> Any:
        if not isinstance(k, Num) or k.value.height_bits() > 6:
            raise Undecided(f"{base}^{k} is not algebraic")
        root = term(base)
        if k.value.q != 1:
            root, whole = z3.FreshReal(), root
            solver.add(root >= 0, z3.Product([root] * int(k.value.q)) == whole)
        power = z3.Product([root] * abs(int(k.value.p)))
        return power if k.value > 0 else 1 / power

    for x, unknown in unknowns.items():
        low, high, has_low, has_high = x.range
        for end, closed, side in ((low, has_low, 1), (high, has_high, -1)):
            if end is not None:
                gap = (unknown - term(num(end))) * side
                solver.add(gap >= 0 if closed else gap > 0)
    for e, allowed in region.facts:
        try:
            value = term(e)
        except Undecided:
            continue
        tests = ((NEG, value < 0), (ZERO_SIGN, value == 0), (POS, value > 0))
        solver.add(z3.Or([test for sign, test in tests if allowed & sign]))
    if solver.check() == z3.sat:
        values = {x: solver.model().eval(unknown, model_completion=True) for x, unknown in unknowns.items()}
        exact = {x: v.approx(20) if z3.is_algebraic_value(v) else v for x, v in values.items()}
        # z3's own conversion goes through `int`, which refuses very long numerals.
        yield {x: num(fmpq(v.as_string())) for x, v in exact.items()}
