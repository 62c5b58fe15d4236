"""Counter-measures along the paths of a graph. Everything off the path is zero."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import combinations_with_replacement, pairwise

from lambdaci.measures.graphs import Graph, adjacent
from lambdaci.measures.tables import Code, Model, Table
from lambdaci.measures.variables import members, subset_of


def _layers(start: int, step: Sequence[int], within: int) -> list[int]:
    layers, seen = [start & within], start
    while layer := adjacent(layers[-1], step) & within & ~seen:
        layers.append(layer)
        seen |= layer
    return layers


def _descend(graph: Graph, source: int, layers: Sequence[int]) -> list[int]:
    """A shortest path from a node to the first layer."""
    path = [source]
    for layer in reversed(layers[: _depth(source, layers)]):
        path.append(next(members(graph.children[path[-1]] & layer)))
    return path


def _depth(node: int, layers: Sequence[int]) -> int:
    return next(k for k, layer in enumerate(layers) if layer >> node & 1)


def _branches(graph: Graph, needs: Sequence[int], off: int) -> list[list[int]]:
    """Paths from one node to each of `needs` that avoid `off`, as short as can be."""
    layers = [_layers(need, graph.parents, ~off) for need in needs]
    source = min(members(graph.sources(needs, off)), key=lambda v: sum(_depth(v, each) for each in layers))
    return [_descend(graph, source, each) for each in layers]


def rooted_face(graph: Graph, needs: Sequence[int], off: int) -> int:
    return subset_of(v for branch in _branches(graph, needs, off) for v in branch)


def ray(face: int) -> Table:
    return Table([dict.fromkeys(members(face), 1)], [1], repeated=True)


def stretches(path: Sequence[int]) -> Table:
    """Mass on every stretch of a path: its statements are the path's separations, so (L5) holds."""
    ends = combinations_with_replacement(range(len(path)), 2)
    points = [dict.fromkeys(path[first : last + 1], 1) for first, last in ends]
    return Table(points, [1] * len(points), repeated=True)


def trek(graph: Graph, a: int, b: int, c: int) -> list[int] | None:
    """A shortest path from A to B that avoids C and has no collider."""
    if not graph.sources((a, b), c):
        return None
    one, other = _branches(graph, (a, b), c)
    return one[::-1] + other[1:]


def _open_path(graph: Graph, a: int, b: int, c: int, within: int) -> tuple[list[int], list[list[int]]] | None:
    """A d-connecting path with the fewest colliders, and for each collider a path down to C."""
    to_c = _layers(c, graph.parents, within)
    opening = sum(to_c)
    # A state is a node, and whether the path came to it along an arrow.
    waiting: list[tuple[int, int, int, bool, tuple[int, ...]]]
    waiting, seen = [(0, 0, v, False, ()) for v in members(a & within)], set()
    while waiting:
        colliders, length, v, along, before = heappop(waiting)
        if (v, along) in seen:
            continue
        seen.add((v, along))
        path = (*before, v)
        if b >> v & 1:
            heads = [
                y for x, y, z in zip(path, path[1:], path[2:], strict=False) if _collides(graph, x, y, z)
            ]
            return list(path), [_descend(graph, head, to_c) for head in heads]
        for u in members(0 if c >> v & 1 else graph.children[v] & within):
            heappush(waiting, (colliders, length + 1, u, True, path))
        if (opening if along else ~c) >> v & 1:
            extra = _depth(v, to_c) if along else 0
            for u in members(graph.parents[v] & within):
                heappush(waiting, (colliders + along, length + 1 + extra, u, False, path))
    return None


def _collides(graph: Graph, x: int, y: int, z: int) -> bool:
    return (x, y) in graph.edges and (z, y) in graph.edges


def _parents_on(graph: Graph, path: Sequence[int], tails: Sequence[Sequence[int]]) -> dict[int, set[int]]:
    parents: dict[int, set[int]] = {v: set() for nodes in (path, *tails) for v in nodes}
    for u, v in (pair for nodes in (path, *tails) for pair in pairwise(nodes)):
        tail, head = (u, v) if (u, v) in graph.edges else (v, u)
        parents[head].add(tail)
    return parents


def _forms(parents: dict[int, set[int]], order: Sequence[int]) -> tuple[dict[int, int], int]:
    """A fresh bit for each node without parents; the others add up their parents."""
    forms: dict[int, int] = {}
    bits = 0
    for v in (v for v in order if v in parents):
        forms[v] = 0 if parents[v] else 1 << bits
        bits += not parents[v]
        for u in parents[v]:
            forms[v] ^= forms[u]
    return forms, bits


def along_paths(graph: Graph, order: Sequence[int], goal: Sequence[int], ordinary: bool) -> Iterator[Model]:
    """Candidates that are Markov for the graph; the caller tests whether the goal fails."""
    a, b, c = goal
    if path := trek(graph, a, b, c):
        yield Code(dict.fromkeys(path, 1), 1, repeated=False) if ordinary else stretches(path)
    found = _open_path(graph, a, b, c, graph.nodes) if graph.directed else None
    if not found:
        return
    forms, bits = _forms(_parents_on(graph, *found), order)
    if ordinary:
        yield Code(forms, bits, repeated=False)
        return
    # Under (E1) only one source is at work at a time. That is enough for one collider.
    points = [{v: 1 for v, form in forms.items() if form >> k & 1} for k in range(bits)]
    yield Table(points, [1] * bits, repeated=True)
    # Beyond that, one source must feed the whole path, and then lends it ordinary randomness.
    for source in members(graph.sources((a, b, c), 0)):
        below = sum(_layers(1 << source, graph.children, graph.nodes))
        if not graph.parents[source] and (found := _open_path(graph, a, b, c, below)):
            forms, bits = _forms(_parents_on(graph, *found), order)
            face = rooted_face(graph, [1 << v for v in forms], ~below)
            yield Code(dict.fromkeys(members(face), 0) | forms, bits, repeated=True)
