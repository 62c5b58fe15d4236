"""Proving that a measure is valid, or finding the parameter values for which it is not."""

from functools import partial
from itertools import islice

from lambdaci.algebra.cells import doubtful_cells
from lambdaci.algebra.expr import coordinates
from lambdaci.algebra.local import signs_near
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NONZERO, ZERO_SIGN
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import BadInput, Undecided
from lambdaci.kernel.steps import Setting, Step
from lambdaci.measures.conditions import at_point
from lambdaci.measures.facts import Fact
from lambdaci.search.attempts import optional
from lambdaci.search.choices import choice_at, is_fixed, naming, suspects
from lambdaci.search.prover import Contrary, Prover

NONNEGATIVE, BOUNDED = Fact("nonnegative"), Fact("B")


def condition(fact: Fact, setting: Setting, may_assume: bool) -> Step:
    """`nonnegative` or (B), without cases."""
    try:
        premises = [condition(NONNEGATIVE, setting, True)] if fact == BOUNDED else []
        return setting.infer(fact.kind, fact, *premises)
    except Undecided:
        if may_assume and fact in setting.problem.assumed:
            return setting.infer("assume", fact)
        raise


def shown_or_assumed(fact: Fact, prover: Prover) -> Step:
    """The same on the whole range. Raises `BadInput` if it is shown to fail."""
    root = prover.setting

    def attempt(case: Prover) -> Step:
        try:
            return condition(fact, case.setting, False)
        except BadInput as error:
            # It is bad input only if this case really has parameter values.
            if case.setting is root and not root.scope.region.facts and not root.scope.declarations:
                raise
            raise Undecided(str(error)) from None

    try:
        return prover.everywhere(fact, attempt)
    except Contrary as contrary:
        for choice, point in () if is_fixed(root) else suspects(root, contrary.setting):
            with naming(choice):
                optional(partial(condition, fact, point, False))
        if fact == NONNEGATIVE:
            optional(partial(_look_for_wrong_signs, root, contrary.setting))
        if fact in root.problem.assumed:
            return root.infer("assume", fact)
        raise Undecided(f'{contrary}. If you know that it is fine, add assume = ["{fact.kind}"]') from None


def _look_for_wrong_signs(root: Setting, case: Setting) -> None:
    """Ask z3 for parameter values and a point at which a formula has a sign that it must not."""
    from lambdaci.search.nonlinear import solved  # z3 is slow to load

    scope = case.scope
    for e, allowed, cause, place in case.measure.conditions():
        wrong = NONZERO & ~allowed
        for cell, form in islice(doubtful_cells(e, allowed | ZERO_SIGN, scope.region), 20 if wrong else 0):
            for found in solved(cell.where(form, wrong), [*scope.symbols, *coordinates(e)]):
                values = {x: value for x, value in found.items() if not x.varies}
                point = {x: value for x, value in found.items() if x.varies}
                root.at(choice := choice_at(root, scope, values))
                if not signs_near(substitute(e, values), point, Region()) & ~wrong:
                    with naming(choice):
                        raise BadInput(f"{place}: {cause}" + f", near {at_point(point)}" * bool(point))
