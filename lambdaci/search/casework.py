"""For which parameter values a claim holds: split into cases until each is decided, then say it briefly."""

from collections.abc import Iterator
from typing import NamedTuple

from lambdaci.algebra.expr import Expr, add, summands
from lambdaci.algebra.printing import sides
from lambdaci.algebra.sign_sets import ANY_SIGN, NEG, NONZERO, POS, STRICT, ZERO_SIGN, negated
from lambdaci.errors import BadInput, Rejected
from lambdaci.kernel.steps import Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact
from lambdaci.search.prover import MOST_CASES, Prover, splitting

RELATIONS = {NEG: "<", ZERO_SIGN: "=", POS: ">", NEG | ZERO_SIGN: "<=", POS | ZERO_SIGN: ">=", NONZERO: "!="}

Cube = dict[str, int]
"""Formulas with the signs that each may have."""


class Case(NamedTuple):
    signs: Cube
    setting: Setting
    holds: bool | None
    reason: str = ""
    """Why it is not decided."""


def cases(root: Setting, claim: Fact) -> Iterator[Case]:
    prover, fuel = Prover(root), iter(range(MOST_CASES))

    def visit(setting: Setting, signs: Cube) -> Iterator[Case]:
        try:
            yield Case(signs, setting, prover.within(setting).decide(claim).fact == claim)
        except Rejected as failure:
            if found := splitting(failure, setting, signs, fuel):
                on, split = found
                for sign, case in zip(STRICT, split, strict=True):
                    yield from visit(case, signs | {on: sign}) if case else ()
            else:
                yield Case(signs, setting, None, str(failure))

    return visit(root, {})


class Cover:
    """A short union of cubes that has all the cases that are `wanted`, and is shown to meet no other."""

    def __init__(self, found: list[Case], wanted: bool) -> None:
        self._inside = [case for case in found if case.holds is wanted]
        self._outside = [case for case in found if case.holds is not wanted]
        self._known: dict[tuple[Setting, str], int] = {}
        self.cubes: list[Cube] = []
        for case in self._inside:
            if not self._covered(case, self.cubes):
                self.cubes.append(self._widened(case.signs))
        for cube in self.cubes.copy():
            others = [other for other in self.cubes if other is not cube]
            if all(self._covered(case, others) for case in self._inside):
                self.cubes = others

    def _signs(self, case: Case, on: str) -> int:
        if (case.setting, on) not in self._known:
            scope = case.setting.scope
            try:
                found = case.signs.get(on) or scope.region.signs(scope.defined(Entry(on)))
            except (BadInput, Rejected):
                found = ANY_SIGN
            self._known[case.setting, on] = found
        return self._known[case.setting, on]

    def _covered(self, case: Case, cubes: list[Cube]) -> bool:
        return any(
            all(not self._signs(case, on) & ~allowed for on, allowed in cube.items()) for cube in cubes
        )

    def _clear(self, cube: Cube) -> bool:
        return all(
            any(not self._signs(case, on) & allowed for on, allowed in cube.items()) for case in self._outside
        )

    def _widened(self, cube: Cube) -> Cube:
        for on in list(cube):
            if self._clear(rest := {other: allowed for other, allowed in cube.items() if other != on}):
                cube = rest
                continue
            for sign in (ZERO_SIGN, NEG, POS):
                wider = cube | {on: cube[on] | sign}
                gains = any(self._signs(case, on) == sign for case in self._inside)
                cube = wider if gains and wider[on] != ANY_SIGN and self._clear(wider) else cube
        return cube

    def text(self, root: Setting) -> str:
        """In the syntax of `iff`."""
        terms = [
            " and ".join(_comparison(root.scope.defined(Entry(on)), allowed) for on, allowed in cube.items())
            for cube in self.cubes
        ]
        return " or ".join(term or "true" for term in terms) or "false"


def _comparison(e: Expr, allowed: int) -> str:
    """With no minus signs; the shorter side, and never a bare number, comes first."""
    left, right = sides(add(e))
    if (not left.free, len(summands(left)), str(left)) > (not right.free, len(summands(right)), str(right)):
        left, right, allowed = right, left, negated(allowed)
    return f"{left} {RELATIONS[allowed]} {right}"
