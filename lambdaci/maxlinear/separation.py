"""Three kinds of separation in a DAG, each with a connecting path when it fails.

*-separation and C*-separation are those of Améndola, Klüppelberg, Lauritzen and Tran. They speak of the
max-linear random vector, not of its exponent measure.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from lambdaci.measures.kinds._recursive import Recursive, within_reach

MOST_CASES = 30

Parents = Sequence[Collection[int]]
Walk = list[int]


def d_connecting(parents: Parents, a: Collection[int], b: Collection[int], c: Collection[int]) -> Walk | None:
    """A shortest path on which every collider is an ancestor of C, or in it, and no other node is in C."""
    opened = within_reach(parents, c)
    children: list[list[int]] = [[] for _ in parents]
    for v, tails in enumerate(parents):
        for u in tails:
            children[u].append(v)
    # A state is a node, and whether an arrow points into it from the node before.
    before: dict[tuple[int, bool], tuple[int, bool] | None] = {(v, False): None for v in a}
    queue = deque(before)
    while queue:
        state = v, entered = queue.popleft()
        if v in b:
            walk = [v]
            while earlier := before[state]:
                state = earlier
                walk.append(state[0])
            return walk[::-1]
        steps = [] if v in c else [(w, True) for w in children[v]]
        if v in opened if entered else v not in c:
            steps += [(u, False) for u in parents[v]]
        for step in steps:
            if step not in before:
                before[step] = state
                queue.append(step)
    return None


def reaching(parents: Parents, c: Collection[int], target: int) -> dict[int, int]:
    """Each node outside C with a path to `target` that avoids C, and the next node on a shortest one."""
    onward = {target: target}
    queue = deque([target])
    while queue:
        v = queue.popleft()
        for u in parents[v]:
            if u not in onward and u not in c:
                onward[u] = v
                queue.append(u)
    return onward


def star_connecting(
    feeding: Callable[[int], Mapping[int, int]], a: Iterable[int], b: Iterable[int], c: Iterable[int]
) -> Walk | None:
    """A path with at most one collider, which is in C, in the DAG of the arrows that `feeding` allows.

    Each such arrow is given as the directed path that it stands for.
    """

    def down(u: int, onward: Mapping[int, int]) -> Walk:
        walk = [u]
        while onward[walk[-1]] != walk[-1]:
            walk.append(onward[walk[-1]])
        return walk

    def fork(left: Sequence[Mapping[int, int]], right: Mapping[int, int]) -> Walk | None:
        """The first common node is one from which the two paths share no other."""
        forks = []
        for onward in left:
            if (top := next((u for u in right if u in onward), None)) is not None:
                forks.append(down(top, onward)[::-1] + down(top, right)[1:])
        return min(forks, key=len, default=None)

    left, right = [feeding(v) for v in a], [feeding(v) for v in b]
    walks = [walk for onward in right if (walk := fork(left, onward))]
    for k in () if walks else c:
        onward = feeding(k)
        if (first := fork(left, onward)) and (second := fork(right, onward)):
            walks.append(first + second[-2::-1])
    return min(walks, key=len, default=None)


def critically_connecting(
    model: Recursive, a: Iterable[int], b: Iterable[int], c: Collection[int]
) -> Walk | None:
    """The same, with an arrow only where no critical path meets C. Raises `Undecided` on open comparisons."""

    def feeding(target: int) -> dict[int, int]:
        paths, onward = model.paths_to(target), {target: target}
        for u, heaviest in paths.items():
            if u != target and u not in c:
                ways = [(v, weight * paths[v]) for v, weight in model.children[u].items() if v in paths]
                through = [v for v, way in ways if model.source.region.equal(way, heaviest)]
                if all(v in onward for v in through):
                    onward[u] = through[0]
        return onward

    return star_connecting(feeding, a, b, c)
