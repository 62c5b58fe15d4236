"""Claims at each point of a grid of parameter values."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple

from lambdaci.api.pool import Lost, Pool
from lambdaci.api.problems import Problem
from lambdaci.api.results import Result, Verdict
from lambdaci.api.symbolic import formula_text
from lambdaci.errors import BadInput, located
from lambdaci.measures.facts import parse_claim

MOST_POINTS = 100_000


class Point(NamedTuple):
    values: dict[str, str]
    results: tuple[Result, ...]
    """One for each claim; none if the point breaks a constraint."""


def _at(task: tuple[Problem, dict[str, str], Sequence[str]], timeout: float | None) -> Point:
    problem, values, claims = task
    try:
        fixed = problem.at(values)
    except BadInput as error:
        if "satisfy the constraints" in str(error):
            return Point(values, ())
        raise
    with located(", ".join(f"{name} = {value}" for name, value in values.items())):
        return Point(values, tuple(fixed.prove_each(claims, timeout)))


def _axis(values: Any) -> list[str]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return list(map(formula_text, islice(values, MOST_POINTS + 1) if several else [values]))


def sweep_each(
    problem: Problem,
    claims: Sequence[str],
    grid: Mapping[Any, Iterable[Any]],
    timeout: float | None,
    pool: Pool,
) -> Generator[tuple[int, Point], None, None]:
    """Each point with its position in the grid, as soon as it is finished."""
    axes = {str(name): _axis(values) for name, values in grid.items()}
    if not 0 < prod(map(len, axes.values())) <= MOST_POINTS:
        raise BadInput(f"a grid must have between 1 and {MOST_POINTS:,} points")
    for claim in claims:
        parse_claim(claim, problem.setting.variables)
    for name, values in axes.items():
        for value in values:
            problem.fixed_range(name, value)
    points = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    with closing(pool.limited(_at, [(problem, point, claims) for point in points], timeout)) as finished:
        for index, found in finished:
            if isinstance(found, Lost):
                found = Point(points[index], tuple(Result(c, Verdict.UNKNOWN, str(found)) for c in claims))
            yield index, found


def sweep(
    problem: Problem,
    claims: str | Sequence[str],
    grid: Mapping[Any, Iterable[Any]],
    *,
    timeout: float | None = None,
    pool: Pool | None = None,
) -> list[Point]:
    """Decide the claims at every combination of the values in `grid`. Other parameters keep their ranges."""
    found = dict(
        sweep_each(
            problem, [claims] if isinstance(claims, str) else list(claims), grid, timeout, pool or Pool()
        )
    )
    return [found[index] for index in range(len(found))]
