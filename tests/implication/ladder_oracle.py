"""Independence straight from the definition, on explicit points. It shares no code with the package."""

import random
from collections import Counter
from functools import cache
from itertools import combinations, product


def ordinary(points, a, b, c):
    """For (point, mass) pairs: p(a, b, c)·p(c) = p(a, c)·p(b, c) in every cell."""
    sums = [Counter() for _ in range(4)]
    cells = []
    for point, mass in points:
        x, y, z = (tuple(value for v, value in enumerate(point) if subset >> v & 1) for subset in (a, b, c))
        cells.append((x, y, z))
        for table, key in zip(sums, ((x, y, z), z, (x, z), (y, z)), strict=True):
            table[key] += mass
    return all(
        sums[0][x, y, z] * sums[1][z] == sums[2][x, z] * sums[3][y, z]
        for x, _, z in cells
        for _, y, other in cells
        if other == z
    )


def two_scales(table):
    """The top of a ladder. Each view of it is a test set of the whole ladder."""
    return tuple(
        (tuple(s and s + 100 * scale for s in point), mass) for point, mass in table for scale in (0, 1)
    )


def in_view(points, a, b, c, on, off=0):
    def inside(point):
        return all(
            value if on >> v & 1 else not value if off >> v & 1 else True for v, value in enumerate(point)
        )

    return ordinary([(point, mass) for point, mass in points if inside(point)], a, b, c)


@cache
def holds(points, a, b, c):
    """Theorem 4.1 (i)."""
    return all(
        in_view(points, a, b, c, 1 << v) for v in range((a | b | c).bit_length()) if (a | b | c) >> v & 1
    )


def elementary(n):
    return [
        (1 << i, 1 << j, c)
        for i, j in combinations(range(n), 2)
        for c in range(1 << n)
        if not c & (1 << i | 1 << j)
    ]


def text(a, b, c=0):
    a, b, c = (",".join(str(v + 1) for v in range(s.bit_length()) if s >> v & 1) or "{}" for s in (a, b, c))
    return f"{a} _||_ {b} | {c}"


def random_table(rng, n):
    """Each variable is a function of two hidden digits, which makes statements common."""
    hidden = list(product(range(rng.choice((1, 2, 2))), range(rng.choice((2, 2, 3)))))
    columns = []
    for _ in range(n):
        seen = rng.choice((lambda x, y: x, lambda x, y: y, lambda x, y: (x, y), lambda x, y: (x + y) % 2))
        states = rng.choice(((0, 1), (0, 1), (0, 1, 2), (1, 2)))
        values = {seen(*h): rng.choice(states) for h in hidden}
        columns.append([values[seen(*h)] for h in hidden])
    masses = [1 + x * rng.choice((0, 1)) for x, _ in hidden]
    return tuple(
        (point, mass) for point, mass in zip(zip(*columns, strict=True), masses, strict=True) if any(point)
    )


def random_tables(n, count, seed=0):
    rng, found = random.Random(seed), {}
    while len(found) < count:
        found[random_table(rng, n)] = None
    return [table for table in found if table]


def random_statement(rng, n, spread=(1, 1, 2, 2)):
    order = rng.sample(range(n), n)
    sets = [1 << order[0], 1 << order[1], 0, 0]
    for v in order[2:]:
        sets[rng.choices(range(4), spread)[0]] |= 1 << v
    return tuple(sets[:3])


def points_of(tables):
    """The explicit points of a printed counter-measure on numbered variables."""
    n, found = tables["variables"], []
    for part in tables["measure"]:
        on = [int(name) - 1 for name in part.get("on", range(1, n + 1))]
        if part["kind"] == "code":
            rows = [[int(digit) for digit in row] for row in part["generators"]]
            words = product((0, 1), repeat=len(rows))
            states = [
                [1 + sum(x * row[k] for x, row in zip(w, rows, strict=True)) % 2 for k in range(len(on))]
                for w in words
            ]
        else:
            states = part.get("points") or [part.get("at") or part["direction"]]
        masses = part.get("masses", [part.get("weight", 1)] * len(states))
        table = [
            (tuple(dict(zip(on, s, strict=True)).get(v, 0) for v in range(n)), m)
            for s, m in zip(states, masses, strict=True)
        ]
        found += two_scales(table) if part.get("repeated", part["kind"] in ("ray", "ladder")) else table
    return tuple(found)
