"""What the DAG of a max-linear or linear model shows for all weights. `docs/max-linear.md` has the proofs."""

from collections.abc import Sequence

from lambdaci.errors import Rejected, require
from lambdaci.kernel.checks.logic import graph_of
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact
from lambdaci.measures.kinds._recursive import Recursive, within_reach
from lambdaci.measures.variables import members


def _model(setting: Setting, subset: int) -> Recursive:
    part = setting.measure.alone(subset)
    if not isinstance(part, Recursive):
        raise Rejected("these variables do not come from one max-linear or linear model alone")
    return part


def markov(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    model, graph = _model(setting, setting.variables.all), graph_of(fact)
    require(graph.directed and model.graph.edges <= graph.edges, "the graph lacks an edge of the model")
    require(model.explosive(), "an innovation is not shown to explode")
    return [["the graph has every edge of the model"]]


def separated(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    a, b, c = fact.sets
    model = _model(setting, a | b | c)
    require(model.graph.separates(a, b, c), "the DAG does not have this separation")
    require(model.explosive(), "an innovation is not shown to explode")
    return [["this is a d-separation in the DAG of the model"]]


def _sources(setting: Setting, fact: Fact) -> tuple[Recursive, set[int], set[int], set[int]]:
    """The model, the nodes with a path to A that avoids C, those with one to B, and C.

    On the ray of any other node, y_A (or y_B) is one fixed function of y_C.
    """
    a, b, c = fact.sets
    model, given = _model(setting, a | b | c), set(members(c))
    left, right = (within_reach(model.parents, members(side), given) for side in (a, b))
    return model, left, right, given


def star_separated(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    model, left, right, given = _sources(setting, fact)
    require(left.isdisjoint(right), "a node has paths to A and to B that avoid C")
    first, second = (within_reach(model.children, side, given) for side in (left, right))
    for k in given:
        parents = model.parents[k]
        require(
            first.isdisjoint(parents) or second.isdisjoint(parents), "A and B are joined by a collider in C"
        )
    return [["this is a *-separation in the DAG of the model"]]


def supports_differ(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    model, left, right, given = _sources(setting, fact)
    require(model.kind == "max-linear", "paths may cancel in a linear model")
    named = {v for subset in fact.sets for v in members(subset)}
    # For each ray, its face within C; and a node with the same ray on A ∪ B ∪ C, since all paths pass it.
    face: dict[int, int] = {}
    twin: dict[int, int] = {}
    groups: dict[int, set[int]] = {}
    for j in sorted(within_reach(model.parents, named), key=model.rank.__getitem__, reverse=True):
        children = [v for v in model.children[j] if v in face]
        face[j] = (j in given) << j
        for v in children:
            face[j] |= face[v]
        twins = {twin[v] for v in children}
        twin[j] = twins.pop() if j not in named and len(twins) == 1 else j
        groups.setdefault(face[j], set()).add(twin[j])
    require(not groups.pop(0, set()) & left & right, "a ray meets A and B and misses C")
    for rays in groups.values():
        alike = len(rays) == 1 or rays.isdisjoint(left) or rays.isdisjoint(right)
        require(alike, "rays with one face in C may differ in both A and B")
    return [["no ray meets both sides and misses C; on each face of C, y_C determines one of the sides"]]
