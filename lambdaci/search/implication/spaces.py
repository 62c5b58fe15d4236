"""Where to look for tables, the smallest first."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import combinations, product

from lambdaci.search.implication.columns import Space, all_columns

LADDER, FINITE, ORDINARY = "ladder", "finite", "ordinary"

PATTERNS: dict[str, tuple[str, ...]] = {
    LADDER: ("1210 0211 0110 1110",),
    FINITE: (),
    ORDINARY: (
        "1311 1222 2112 2121",
        "1112 2211 2112 1111 1221:2",
        "2312 1121 1111 1222 2121 2111",
        "1212 2221 1121 1211 2111 2113",
        "2111 1211:2 1111 2211 1121 2212",
        "1212 1221:2 1121 1211 1111 2112",
    ),
}
"""Tables on four variables whose statements no sum or product of smaller ones has, found by local search.

A point is its states, then perhaps its mass. Their columns, and joins of these, are tried for any variables.
"""


@cache
def _every(kind: str, masses: tuple[int, ...], states: int) -> Space:
    return Space(masses, all_columns(len(masses), states, kind != ORDINARY), kind == LADDER, symmetric=True)


def _generated(kind: str, masses: Sequence[int], columns: Sequence[Sequence[Hashable]], most: int) -> Space:
    joins = [
        [state if any(each is not None for each in state) else None for state in zip(*chosen, strict=True)]
        for size in range(1, most + 1)
        for chosen in combinations(columns, size)
    ]
    return Space(masses, [[1] * len(masses), *joins], kind == LADDER, symmetric=False)


@cache
def _linear(kind: str, prime: int, dimension: int) -> Space:
    """Each variable sees a subspace of linear forms."""
    vectors = list(product(range(prime), repeat=dimension))
    forms = [[sum(map(int.__mul__, form, x)) % prime for x in vectors] for form in vectors[1:]]
    return _generated(kind, [1] * len(vectors), forms, dimension)


@cache
def _pattern(kind: str, text: str) -> Space:
    points = [point.partition(":") for point in text.split()]
    columns = [[int(states[v]) or None for states, _, _ in points] for v in range(len(points[0][0]))]
    return _generated(kind, [int(mass or 1) for _, _, mass in points], columns, 2)


def spaces(kind: str, level: int) -> Iterator[Space]:
    if level == 0:
        yield from (_every(kind, (1,) * size, size) for size in (2, 3))
    elif level == 1:
        yield _every(kind, (1,) * 4, 2)
        yield from (_pattern(kind, text) for text in PATTERNS[kind])
        yield from (_linear(kind, *shape) for shape in ((2, 2), (2, 3), (3, 2)))
    else:
        yield _linear(kind, 2, 4)
        yield _every(kind, (1,) * 4, 4)
