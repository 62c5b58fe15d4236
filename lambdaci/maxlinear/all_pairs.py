"""The whole Kleene star of a DAG at once. Floats pick the edges that may be critical; integers do the rest.

A rational is held as (top/bottom)·2^twos·5^fives, so that products of decimals need no common divisor.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lambdaci.maxlinear.heaviest import Paths
from lambdaci.maxlinear.matrices import no_collection

Array = NDArray[Any]
Factored = tuple[Array, Array, Array, Array]


class AllPairs(NamedTuple):
    """The entries that are not zero, by source: those of source u are from `starts[u]` to `starts[u + 1]`."""

    starts: list[int]
    columns: Array
    values: list[Fraction]

    def row(self, u: int) -> Iterator[tuple[int, Fraction]]:
        i, j = self.starts[u : u + 2]
        return zip(self.columns[i:j].tolist(), self.values[i:j], strict=True)


def all_pairs(paths: Paths, columns: Sequence[int]) -> AllPairs:
    """What `paths.starting_at` gives for each source, with each node's column. Arcs must point forward."""
    size = len(columns)
    tails = np.repeat(np.arange(size), list(map(len, paths.heads)))
    heads = np.array([v for row in paths.heads for v in row], dtype=np.intp)
    lengths = np.array([x for row in paths.lengths for x in row], dtype=float)
    with no_collection():
        levels = list(_candidates(size, tails, heads, lengths))
        used = np.zeros(len(tails), dtype=bool)
        for arcs, _ in levels:
            used[arcs] = True
        pairs = zip(tails[used].tolist(), heads[used].tolist(), strict=True)
        distinct: dict[tuple[int, int], int] = {}
        slot = np.zeros(len(tails), dtype=np.intp)
        slot[used] = [distinct.setdefault(paths.ratio(*e), len(distinct)) for e in pairs]
        cells, values = _multiply(size, tails, heads, levels, _factored(distinct), slot)
        target, source = np.divmod(cells.astype(np.int32), size)
        order = np.argsort(source.astype(np.uint16), kind="stable")
        fractions = _fractions(*(part[order] for part in values))
        return AllPairs(
            [0, *np.cumsum(np.bincount(source)).tolist()], np.array(columns)[target[order]], fractions
        )


def _candidates(size: int, tails: Array, heads: Array, lengths: Array) -> Iterator[tuple[Array, Array]]:
    """Each (arc, source) where the arc may end a critical path, in batches that need only earlier ones."""
    # Each of at most `size` sums on a path errs by 2^-53 of a partial sum, and each logarithm by less.
    close = 1e-15 * size * (size * np.abs(lengths).max(initial=0) + 1000)
    best = np.full((size, size), -np.inf)
    np.fill_diagonal(best, 0)
    by_head = np.argsort(heads, kind="stable")
    parents, lengths = tails[by_head], lengths[by_head, None]
    listed, depth = parents.tolist(), [0] * size
    batches: dict[int, list[tuple[int, int, Array]]] = {}
    for v, (i, j) in enumerate(pairwise(np.searchsorted(heads[by_head], np.arange(size + 1)).tolist())):
        if i < j:
            width = listed[j - 1] + 1
            ways = best[parents[i:j], :width]
            ways += lengths[i:j]
            top = np.maximum.reduce(ways, out=best[v, :width])
            depth[v] = 1 + max(map(depth.__getitem__, listed[i:j]))
            batches.setdefault(depth[v], []).append((i, width, (ways > top - close).ravel().nonzero()[0]))
    for level in sorted(batches):
        starts, widths, found = zip(*batches.pop(level), strict=True)
        counts = list(map(len, found))
        arc, source = np.divmod(np.concatenate(found), np.repeat(widths, counts))
        yield by_head[arc + np.repeat(starts, counts)], source


def _factored(numbers: Iterable[tuple[int, int]]) -> Factored:
    rows = []
    for n, d in numbers:
        up, down = (n & -n).bit_length() - 1, (d & -d).bit_length() - 1
        n, d, fives = n >> up, d >> down, 0
        for power, step in ((5**16, 16), (625, 4), (5, 1)):
            while not n % power:
                n, fives = n // power, fives + step
            while not d % power:
                d, fives = d // power, fives - step
        rows.append((n, d, up - down, fives))
    top, bottom, twos, fives_ = ([row[k] for row in rows] for k in range(4))
    return _whole(top), _whole(bottom), np.array(twos, dtype=np.int64), np.array(fives_, dtype=np.int64)


def _whole(numbers: list[int]) -> Array:
    return np.array(numbers, dtype=np.int64 if max(numbers, default=0) < 2**63 else object)


def _times(x: Array, y: Array) -> Array:
    """Machine integers for as long as they cannot overflow."""
    if object in (x.dtype, y.dtype) or int(x.max()) * int(y.max()) < 2**63:
        return np.asarray(x * y)
    return np.asarray(x.astype(object) * y)


def _multiply(
    size: int, tails: Array, heads: Array, levels: list[tuple[Array, Array]], weights: Factored, slot: Array
) -> tuple[Array, list[Array]]:
    """The cells (target·size + source) that are not zero, and their factored values."""
    room = min(size * size, size + sum(len(arcs) for arcs, _ in levels))
    values = [np.full(room, start, dtype=np.int64) for start in (1, 1, 0, 0)]
    place = np.empty(size * size, dtype=np.int32)
    cells, count = [np.arange(size) * (size + 1)], size
    place[cells[0]] = np.arange(size)
    decimal = bool((weights[1] == 1).all())
    for arcs, sources in levels:
        before, last, cell = place[tails[arcs] * size + sources], slot[arcs], heads[arcs] * size + sources
        n, d, p, q = values[0][before], values[1][before], weights[0][last], weights[1][last]
        if not decimal:
            g, h = np.gcd(n, q), np.gcd(d, p)
            n, p, d = n // g, p // h, _times(d // h, q // g)
        new = [_times(n, p), d, values[2][before] + weights[2][last], values[3][before] + weights[3][last]]
        place[cell] = each = np.arange(len(cell))
        if not (first := place[cell] == each).all():
            _settle(new, place[cell])
            cell, new = cell[first], [part[first] for part in new]
        place[cell] = np.arange(count, count + len(cell))
        for k, part in enumerate(new):
            if part.dtype == object:
                values[k] = values[k].astype(object, copy=False)
            values[k][count : count + len(cell)] = part
        cells.append(cell)
        count += len(cell)
    return np.concatenate(cells), [part[:count] for part in values]


def _settle(candidates: list[Array], keeper: Array) -> None:
    """Several candidates share each keeper. They are nearly always equal; if not, it gets the largest."""
    for i in np.flatnonzero(np.logical_or.reduce([part != part[keeper] for part in candidates])).tolist():
        n, d, twos, fives = ([int(part[i]), int(part[keeper[i]])] for part in candidates)
        if Fraction(n[0] * d[1], d[0] * n[1]) * Fraction(2) ** (twos[0] - twos[1]) > Fraction(5) ** (
            fives[1] - fives[0]
        ):
            for part in candidates:
                part[keeper[i]] = part[i]


def _fractions(top: Array, bottom: Array, twos: Array, fives: Array) -> list[Fraction]:
    """They are in lowest terms already; Fraction(n, d) would check that, at several times the cost."""
    sides = []
    for core, sign in ((top, 1), (bottom, -1)):
        a, b = np.maximum(sign * twos, 0), np.maximum(sign * fives, 0)
        span = int(a.max()) + 1
        kinds, kind = _distinct(b * span + a)
        powers = {k: 5**k for k in np.unique(kinds // span).tolist()}
        scale = _whole([powers[k // span] << k % span for k in kinds.tolist()])
        if core.dtype != object and core.max() == 1:
            sides.append(scale.astype(object)[kind].tolist())
        else:
            # A product with 1 would still copy a long number.
            whole, some = core.astype(object, copy=False), np.flatnonzero(a + b)
            whole[some] *= scale[kind[some]]
            sides.append(whole.tolist())
    fractions: list[Any] = list(map(object.__new__, repeat(Fraction, len(top))))
    for fraction, n, d in zip(fractions, *sides, strict=True):
        fraction._numerator = n
        fraction._denominator = d
    return fractions


def _distinct(keys: Array) -> tuple[Array, Array]:
    """`np.unique` with its inverse, by counting where the keys are small."""
    if keys.max() > 16 * len(keys):
        return np.unique(keys, return_inverse=True)
    present = np.bincount(keys) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[keys]
