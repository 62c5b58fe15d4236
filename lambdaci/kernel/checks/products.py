"""Showing that tables of densities have rank one (Theorems 4.1, 4.4 and 4.6)."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, product

from lambdaci.algebra.cells import doubtful_cells, nonzero
from lambdaci.algebra.expr import ONE, ZERO, Expr
from lambdaci.algebra.integrals import around
from lambdaci.algebra.normal import normal
from lambdaci.algebra.sign_sets import ZERO_SIGN
from lambdaci.errors import Undecided
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact
from lambdaci.measures.fibres import Cell, Fibre, Place, describe, fibres, minor
from lambdaci.measures.variables import members

Factors = tuple[dict[Place, Expr], dict[Place, Expr], dict[Cell, Expr]]


def determined(fibre: Fibre) -> int | None:
    """0 if y_C determines y_A, 1 if it determines y_B."""
    sides = (fibre.rows, fibre.columns)
    return next((i for i, places in enumerate(sides) if len(places) == 1 and not fibre.own(*places)), None)


@lru_cache(maxsize=64)
def separated(fibre: Fibre) -> Factors | None:
    """Each entry as f(row; a, c)·g(column; b, c)·h(cell; c), if its form or its normal form shows that."""
    lone = _separated(fibre, lambda e: e) if len(fibre.cells) == 1 else None
    return lone or _separated(fibre, normal)


def _separated(fibre: Fibre, form: Callable[[Expr], Expr]) -> Factors | None:
    found: Factors = ({}, {}, {})
    for row, column in fibre.cells:
        if (entry := form(fibre.entry(row, column))) is not ZERO:
            f, rest = around(entry, fibre.own(row))
            g, found[2][row, column] = around(rest, fibre.own(column))
            if not f.free.isdisjoint(fibre.own(column)):
                return None
            if found[0].setdefault(row, f) is not f or found[1].setdefault(column, g) is not g:
                return None
    return found


def _confirm_minors(fibre: Fibre, entries: dict[Cell, Expr]) -> Cell | None:
    """Show that all minors vanish. Those through an entry that is never zero suffice; return its cell."""
    region = fibre.region
    pivot = next((cell for cell, entry in entries.items() if nonzero(entry, region)), None)
    cells = list(product(fibre.rows, fibre.columns))
    pairs = [(cell, pivot) for cell in cells] if pivot else combinations_with_replacement(entries, 2)
    for first, second in pairs:
        if first == second and entries[first].free.isdisjoint(fibre.own(*first)):
            continue
        difference = minor(fibre.crossed(first, second, entries))
        for _, form in doubtful_cells(difference, ZERO_SIGN, region) if difference is not ZERO else ():
            raise region.doubt(form, "λ(a, b, c)·λ(a′, b′, c) = λ(a, b′, c)·λ(a′, b, c) could not be shown")
    return pivot


def _confirm_product(fibre: Fibre, setting: Setting, a: int, b: int, where: str) -> Note:
    variables = setting.variables
    if (side := determined(fibre)) is not None:
        place = (fibre.rows, fibre.columns)[side][0]
        return [[f"{where}: always {describe(place, (a, b)[side], variables)}"]]
    tied = fibre.tied()
    if not all(piece.mass.zero for _, piece in tied):
        raise tied[0][1].mass.doubt("A and B move in step on a ray")
    if tied:
        fibre = fibre.only([cell for cell in fibre.cells if all(cell != other for other, _ in tied)])
    if (factors := separated(fibre)) is None:
        _confirm_minors(fibre, {cell: normal(fibre.entry(*cell)) for cell in fibre.cells})
        return [[f"{where}: λ(a, b, c)·λ(a′, b′, c) = λ(a, b′, c)·λ(a′, b, c) almost everywhere"]]
    f, g, h = factors
    pivot = _confirm_minors(fibre, h)
    note: list[list[str | Expr]] = [
        [f"{where}: λ = f·g" + ("" if pivot else "·h, with h of rank one") + ", where"]
    ]
    for row, factor in f.items():
        size = h.get((row, pivot[1]), ZERO) if pivot else ONE
        note.append(["  f = ", factor * size, f"   for {describe(row, a, variables)}"])
    for column, factor in g.items():
        size = h.get((pivot[0], column), ZERO) / h[pivot] if pivot else ONE
        note.append(["  g = ", factor * size, f"   for {describe(column, b, variables)}"])
    for (row, column), factor in () if pivot else h.items():
        note.append(
            ["  h = ", factor, f"   for {describe(row, a, variables)}, {describe(column, b, variables)}"]
        )
    return note


def confirm_product(fibre: Fibre, setting: Setting, a: int, b: int, where: str) -> Note:
    try:
        return _confirm_product(fibre, setting, a, b, where)
    except Undecided:
        if fibre.merged is fibre:
            raise
        return _confirm_product(fibre.merged, setting, a, b, where)


def kernel_is_product(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    a, b, c = fact.sets
    return [
        line
        for fibre in fibres(setting.measure, a, b, c, given=True)
        for line in confirm_product(fibre, setting, a, b, f"on {describe(fibre.place, c, setting.variables)}")
    ]


def views(fibre: Fibre, sides: int) -> dict[int, Fibre]:
    """For each variable v, the table on {y_v ≠ 0}."""
    return {
        v: fibre.only([cell for cell in fibre.cells if any(i == v for place in cell for i, _ in place)])
        for v in members(sides)
    }


def product_on_test_sets(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    a, b, c = fact.sets
    return [
        line
        for fibre in fibres(setting.measure, a, b, c, given=False)
        for v, view in views(fibre, a | b).items()
        if view.cells
        for line in confirm_product(view, setting, a, b, f"on {setting.variables.coordinate(v)} ≠ 0")
    ]
