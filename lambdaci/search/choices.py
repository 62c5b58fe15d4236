"""Values of the parameters, and formulas for the abstract functions, at which to test a claim."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice, product
from math import factorial

from lambdaci.algebra.expr import Expr, Symbol, num
from lambdaci.algebra.normal import normal
from lambdaci.algebra.points import Point, candidates
from lambdaci.algebra.region import Region
from lambdaci.algebra.sign_sets import NONZERO
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import BadInput
from lambdaci.kernel.steps import Setting
from lambdaci.measures.functions import Declaration
from lambdaci.measures.scope import Scope
from lambdaci.search.attempts import optional

Choice = dict[str, str]


def _points(scope: Scope, count: int) -> Iterator[Point]:
    symbols, found = scope.symbols, 0

    def inside(point: Point) -> bool:
        facts = scope.region.facts
        return all(Region().shows(substitute(e, point), allowed) for e, allowed in facts)

    for point in candidates(scope.region, symbols, 40, seed=1):
        if optional(partial(inside, point)):
            yield point
            if (found := found + 1) == count:
                return
    if not found:
        from lambdaci.search.nonlinear import solved  # z3 is slow to load

        yield from solved(scope.region, symbols)


def _corners(scope: Scope) -> Iterator[Point]:
    """Points with parameters at special values: the closed ends of their ranges, 0 and 1."""
    for point in _points(scope, 1):
        options: list[list[Expr]] = []
        for x in scope.symbols:
            low, high, has_low, has_high = x.range
            special = [num(end) for end, has in ((low, has_low), (high, has_high)) if has and end is not None]
            special += [num(v) for v in (0, 1) if not Region().shows(x - v, NONZERO)]
            options.append(list(dict.fromkeys(special)))
        pairs: list[tuple[Symbol, list[Expr]]] = list(zip(scope.symbols, options, strict=True))
        yield from (point | {x: value} for x, values in pairs[:12] for value in values)
        yield from (point | {x: values[end] for x, values in pairs if values} for end in (0, -1))


def _formulas(declaration: Declaration) -> list[str]:
    """The given example, then Dirichlet densities with margins t⁻², then some of finite mass."""
    names, n = declaration.arguments, len(declaration.arguments)
    total = " + ".join(names)
    given = [str(declaration.entry["example"].scalar())] if "example" in declaration.entry else []
    second = f"{factorial(2 * n) // 2}*{'*'.join(names)}/({total})^{2 * n + 1}"
    return [
        *given,
        f"{factorial(n)}/({total})^{n + 1}",
        second,
        f"exp(-({total}))",
        f"{factorial(n)}/(1 + {total})^{n + 1}",
    ]


def choice_at(root: Setting, case: Scope, point: Point) -> Choice:
    """The values of the problem's parameters, given those that are free in a case."""
    return {x.name: str(normal(substitute(case.values[x.name], point))) for x in root.scope.symbols}


def choices(
    root: Setting, case: Setting, count: int, special: bool = False
) -> Iterator[tuple[Choice, Setting]]:
    """Choices within a case that the kernel accepts, each with its setting."""
    scope, declarations = case.scope, root.scope.declarations
    for point in _corners(scope) if special else _points(scope, count):
        values = optional(partial(choice_at, root, scope, point))
        menus = [_formulas(declaration) for declaration in declarations.values()]
        # Like formulas for all the functions come first: they are the likeliest to fit together.
        alike = [tuple(menu[i] for menu in menus) for i in (0, -4, -3, -2, -1)]
        found = 0
        for formulas in islice(
            dict.fromkeys([*alike, *islice(product(*menus), 64)]), 0 if values is None else None
        ):
            choice = (values or {}) | dict(zip(declarations, formulas, strict=True))
            if setting := optional(partial(root.at, choice)):
                yield choice, setting
                if (found := found + 1) == count:
                    break


def suspects(root: Setting, case: Setting) -> Iterator[tuple[Choice, Setting]]:
    """Where to look for a failure, once it could not be excluded in this case."""
    yield from choices(root, case, 4)
    yield from choices(root, case, 1, special=True)
    yield from choices(root, root, 1, special=True)


def is_fixed(setting: Setting) -> bool:
    """Whether there is nothing to choose."""
    return not setting.scope.symbols and not setting.scope.declarations


@contextmanager
def naming(choice: Choice) -> Iterator[None]:
    """Add the choice to the message of any bad input raised inside."""
    try:
        yield
    except BadInput as error:
        values = ", ".join(f"{name} = {value}" for name, value in choice.items())
        raise BadInput(f"{error} (for {values})" if values else str(error)) from None
