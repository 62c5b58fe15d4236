"""Claims about a measure that is a table or a code in whole numbers, decided by counting."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from lambdaci.errors import BadInput, Rejected, Undecided, require
from lambdaci.kernel.checks.logic import graph_of, instances, markov_basis
from lambdaci.kernel.premises import AXIOMS
from lambdaci.kernel.steps import Note, Setting
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import Fact, show_fact
from lambdaci.measures.graphs import Graph, components
from lambdaci.measures.tables import Model, read_model
from lambdaci.measures.variables import Variables, members

MOST_ENUMERATED = 12
"""Variables that are not identically zero, for a claim that is checked instance by instance."""
MOST_WITH_SETS = 8
"""The same without (L4), when whole sets must be tried as sides."""

_models: WeakKeyDictionary[Setting, Model] = WeakKeyDictionary()


def model_of(setting: Setting) -> Model:
    if setting not in _models:
        problem = setting.problem
        require(not problem.zero and not problem.premises, "the rule is about a whole given measure")
        require(problem.variables.all == problem.declared.all, "the rule is not about a marginal")
        try:
            _models[setting] = read_model(problem.entry["measure"], problem.variables)
        except BadInput as error:
            raise Rejected(f"the measure is not a plain table: {error}") from None
    return _models[setting]


def _enumerable(whole: int, most: int) -> int:
    if whole.bit_count() > most:
        raise Undecided(f"this is checked case by case, for at most {most} variables")
    return whole


def _contracts(model: Model) -> bool:
    return model.repeated or model.ordinary


def _failing_separation(model: Model, graph: Graph, variables: Variables) -> Fact | None:
    """Variables that are zero can be conditioned on at no cost, so only the others count."""
    contracts = _contracts(model)

    def first_in(nodes: int) -> Fact | None:
        part = graph.induced(nodes if contracts else _enumerable(nodes, MOST_WITH_SETS))
        # A graph can have too many separators to list, but a ray needs only its face to be connected.
        if model.is_ray and not part.directed and len(list(components(nodes, part.parents))) == 1:
            return None
        return next(
            (f for f in markov_basis(part, variables, contracts) if not model.independent(*f.sets)), None
        )

    failing = first_in(model.support)
    # In a DAG that may open a collider, and it takes (L4) to close it again.
    if failing and graph.directed and not contracts and not graph.separates(*failing.sets):
        return first_in(graph.nodes)
    return failing


def _is_path_model(model: Model, variables: Variables) -> bool:
    """Whether the statements are exactly the separations of a path, which satisfy (L5).

    That is so if Λ is Markov for the path and charges each stretch of it: by Proposition 5.1, no
    statement holds whose sides are joined by a stretch that misses C.
    """
    pairs = [tuple(members(face)) for face in model.faces if face.bit_count() == 2]
    path = Graph(model.support, frozenset((u, v) for u, v in pairs), directed=False)
    size = model.support.bit_count()
    stretches = [face for face in model.faces if face & face - 1]
    return (
        model.repeated
        and len(pairs) == size - 1
        and all(near.bit_count() <= 2 for near in path.parents)
        and model.support in model.faces
        and len(stretches) == size * (size - 1) // 2
        and all(len(list(components(face, path.parents))) == 1 for face in stretches)
        and not _failing_separation(model, path, variables)
    )


def broken_instance(model: Model, axiom: str, variables: Variables) -> tuple[Fact, Fact, Fact] | None:
    """An instance of an axiom whose two premises hold and whose conclusion fails."""
    if axiom not in ("L4", "L5") or (axiom == "L4" and _contracts(model)):
        return None
    if axiom == "L5" and _is_path_model(model, variables):
        return None
    whole = _enumerable(model.support, MOST_ENUMERATED if _contracts(model) else MOST_WITH_SETS)
    for instance in instances(axiom, whole, elementary=_contracts(model)):
        if all(model.independent(*fact.sets) == (fact is not instance[2]) for fact in instance):
            return instance
    return None


def evaluate(model: Model, fact: Fact, variables: Variables) -> tuple[bool, Sequence[Fact]]:
    """Whether the fact is true, and the statements that show a Markov property or an axiom to fail."""
    shown: Sequence[Fact] = ()
    if fact.kind == "independent":
        holds = model.independent(*fact.sets)
    elif fact.kind == "markov":
        failing = _failing_separation(model, graph_of(fact), variables)
        holds, shown = not failing, [failing] if failing else ()
    elif fact.kind == "charged" and len(fact.sets) == 1:
        holds = fact.sets[0] in model.faces
    elif fact.sets or fact.detail is not None:
        raise Rejected("the rule does not decide this kind of fact")
    elif fact.kind in AXIOMS:
        shown = broken_instance(model, fact.kind, variables) or ()
        holds = not shown
    elif fact.kind in ("E0", "E1", "ordinary"):
        holds = model.ordinary if fact.kind == "ordinary" else model.explosive
    else:
        require(fact.kind in ("nonnegative", "B", "valid"), "the rule does not decide this kind of fact")
        holds = True
    return holds == fact.holds, shown


def decided(setting: Setting, fact: Fact, premises: Sequence[Fact], witness: Entry) -> Note:
    true, shown = evaluate(model_of(setting), fact, setting.variables)
    if not true:
        raise Rejected(f"it is not true of this measure that {show_fact(fact, setting.variables)}")
    *hold, fails = [show_fact(each, setting.variables).replace("_||_", "⊥") for each in shown] or [""]
    return [[f"{' and '.join(hold)} hold, but {fails} fails" if hold else f"{fails} fails"]] if shown else ()
