"""What the DAG of a max-linear or linear model shows for all weights. `docs/max-linear.md` has the proofs."""

from collections.abc import Sequence
from itertools import product

from lambdaci.algebra.sign_sets import POS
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


def _rays(model: Recursive, subset: int) -> tuple[dict[int, int], dict[int, int]]:
    """For each ray that meets the subset: its face there, and a node with the same ray there.

    That twin is the last node that all its paths to the subset pass.
    """
    require(model.kind == "max-linear", "paths may cancel in a linear model")
    face: dict[int, int] = {}
    twin: dict[int, int] = {}
    for j in sorted(within_reach(model.parents, members(subset)), key=model.rank.__getitem__, reverse=True):
        children = [v for v in model.children[j] if v in face]
        face[j] = subset & 1 << j
        twins = {twin[v] for v in children}
        twin[j] = twins.pop() if not face[j] and len(twins) == 1 else j
        for v in children:
            face[j] |= face[v]
    return face, twin


def faces_decide(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    (model, left, right, _), (a, b, c) = _sources(setting, fact), fact.sets
    face, twin = _rays(model, a | b | c)
    groups: dict[int, set[int]] = {}
    for j in face:
        groups.setdefault(face[j] & c, set()).add(twin[j])
    require(not groups.pop(0, set()) & left & right, "a ray meets A and B and misses C")
    for rays in groups.values():
        alike = len(rays) == 1 or rays.isdisjoint(left) or rays.isdisjoint(right)
        require(alike, "rays with one face in C may differ in both A and B")
    return [["no ray meets both sides and misses C; on each face of C, y_C determines one of the sides"]]


def corner_missing(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    """Two rays share y_C, so a product would charge the A-face of one with the B-face of the other."""
    a, b, c = fact.sets
    model, variables = _model(setting, a | b | c), setting.variables
    charged = model.alpha and model.source.region.shows(model.source.weight, POS)
    require(charged, "the rays are not shown to have mass at every size")
    face, twin = _rays(model, a | b | c)[0], _rays(model, c)[1]
    faces = set(face.values())
    groups: dict[int, dict[int, int]] = {}
    for j in sorted(twin):
        groups.setdefault(twin[j], {}).setdefault(face[j], j)
    for rays in groups.values():
        for (first, i), (second, j) in product(rays.items(), repeat=2):
            if (corner := first & ~b | second & b) not in faces:
                shown = [f"{{{variables.show(subset)}}}" for subset in (first, second, corner)]
                return [
                    [f"for all weights, the rays of {variables.names[i]} and {variables.names[j]} share y_C"],
                    ["their faces are {} and {}, but no ray has the face {}".format(*shown)],
                ]
    raise Rejected("the faces of the rays leave room for a product")
