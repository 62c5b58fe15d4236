"""The chain rule: what y_S tells about y_a grows with S, and a ⊥ B | C says that B adds nothing to C."""

from collections.abc import Iterator

from lambdaci.kernel.checks.views import View
from lambdaci.kernel.premises import Triple
from lambdaci.kernel.steps import Step
from lambdaci.measures.variables import members, subsets
from lambdaci.search.implication.saturation import Saturation
from lambdaci.search.implication.writer import Known, Writer

Link = tuple[Known, Triple]


def chains(writer: Writer, closure: Saturation) -> Iterator[Known]:
    """New statements a ⊥ B | C for which a chain leads from B ∪ C to within C."""
    by_variable: dict[int, list[Link]] = {}
    for known in closure.reached:
        for a, b in ((known.a, known.b), (known.b, known.a)):
            for v in members(a):
                by_variable.setdefault(1 << v, []).append((known, (a & ~(1 << v), b, known.c)))
    for a, links in by_variable.items():
        # With fewer links, (L4) gives the same.
        if len(links) >= 3:
            starts = {b | c | more for _, (others, b, c) in links for more in subsets(others)}
            for start in sorted(starts):
                for end, chain in _walk(a, start, links).items():
                    if len(chain) >= 3 and not end & ~start and closure.is_new(a, start & ~end, end):
                        yield _chained(writer, (a, start & ~end, end), chain)


def _walk(a: int, start: int, links: list[Link]) -> dict[int, list[Link]]:
    """Each set that tells at least as much as `start`, with a shortest chain to it."""
    found: dict[int, list[Link]] = {start: []}
    pending = [start]
    for here in pending:
        for known, (others, b, c) in links:
            there = c | here & others
            if here & b and not here & ~(others | b | c) and there not in found:
                found[there] = [*found[here], (known, (a, here & b, there))]
                pending.append(there)
    return found


def _chained(writer: Writer, sets: Triple, chain: list[Link]) -> Known:
    def build(*steps: Step) -> Step:
        links = [writer.weaken(step, *link[1]) for step, link in zip(steps, chain, strict=True)]
        view = View(*sets, *steps[0].fact.sets[3:])
        needed = [] if view.on or writer.premises.class_ == "classical" else [writer.named("E1")]
        return writer.infer("chain", view.fact(), *links, *needed)

    return Known(*sets, build, *(known for known, _ in chain), cost=3)
