"""Pictures of a problem's graph and of its charged faces."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lambdaci.api.problems import Problem
from lambdaci.api.results import Verdict
from lambdaci.errors import BadInput, Undecided
from lambdaci.measures.facts import parse_claim
from lambdaci.measures.graphs import Graph
from lambdaci.reports.drawing import BLUE, GREY, INK, ORANGE, PALE, XY, Picture, Shape, label, text_width

MOST_NODES, MOST_IN_A_RING, MOST_COLUMNS = 200, 16, 64
NODE = 15
Edge = tuple[str, str]


def _markov_claims(problem: Problem) -> Iterator[str]:
    """Those of the file, and then that of a recursive model's own DAG."""
    yield from problem.tables.get("given", ())
    yield from (claim for claim, verdict in problem.claims if verdict == Verdict.PROVED)
    for part in problem.tables.get("measure", ())[:1]:
        if part["kind"] in ("linear", "max-linear"):
            yield f"markov({', '.join(f'{u}->{v}' for u, v, _ in part['edges'])})"


def graph_picture(problem: Problem, timeout: float | None = None) -> Picture:
    """A graph for which the measure is proved Markov: the file's own, or else a minimal one."""
    names, variables = problem.variables, problem.setting.variables
    if len(names) > MOST_NODES:
        raise Undecided(f"a graph is drawn for at most {MOST_NODES} variables")

    def picture(edges: list[Edge], directed: bool, assumed: Sequence[str], remark: str = "") -> Picture:
        assuming = f", assuming {', '.join(assumed)}" * bool(assumed)
        return Picture(
            f"Λ is globally Markov for this graph{assuming}.{remark}", _graph(names, edges, directed)
        )

    for claim in _markov_claims(problem):
        with suppress(BadInput):
            fact = parse_claim(claim, variables)
            if fact.kind == "markov" and fact.holds and isinstance(graph := fact.detail, Graph):
                result = problem.prove(claim, timeout)
                if result.verdict == Verdict.PROVED:
                    edges = [(variables.names[u], variables.names[v]) for u, v in sorted(graph.edges)]
                    return picture(edges, graph.directed, result.assumptions)
    if "given" in problem.tables:
        raise Undecided("the premises name no graph")
    minimal = problem.graph(timeout)
    return picture(list(minimal.edges), False, minimal.graph["assumptions"], " No edge can be dropped.")


def _layout(names: Sequence[str], edges: Sequence[Edge], gap: float) -> dict[str, XY]:
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from(names)
    graph.add_edges_from(edges)
    if nx.is_forest(graph):
        # From left to right, each leaf on a row of its own.
        places: dict[str, XY] = {}
        rows = iter(range(len(names)))

        def place(node: str, depth: int) -> float:
            places[node] = (0, 0)
            heights = [place(child, depth + 1) for child in graph[node] if child not in places]
            places[node] = depth * gap, sum(heights) / len(heights) if heights else 52 * next(rows)
            return places[node][1]

        for root in sorted(names, key=lambda name: graph.degree[name] > 1):
            if root not in places:
                place(root, 0)
        return places
    if len(names) <= MOST_IN_A_RING:
        radius, turn = max(70, gap * len(names) / 7), 2 * math.pi / len(names)
        return {
            name: (-radius * math.sin(i * turn), -radius * math.cos(i * turn))
            for i, name in enumerate(nx.dfs_preorder_nodes(graph))
        }
    found = nx.spring_layout(graph, seed=0, scale=gap * math.sqrt(len(names)) * 0.8, iterations=300)
    return {name: (float(x), float(y)) for name, (x, y) in found.items()}


def _graph(names: Sequence[str], edges: list[Edge], directed: bool) -> list[Shape]:
    radius = min(max(NODE, *(text_width(name) / 2 + 5 for name in names)), 34)
    widest = max(map(text_width, names))
    inside = widest < 2 * radius
    radius = radius if inside else 7
    places, shapes = _layout(names, edges, max(84, widest + 50)), []
    for u, v in edges:
        start, end = complex(*places[u]), complex(*places[v])
        along = (end - start) / (abs(end - start) or 1)
        tip = end - along * (radius + 1)
        shapes.append(Shape("line", [places[u], places[v]], INK, 1.6))
        if directed:
            corners = (tip, tip - along * (11 + 4.5j), tip - along * (11 - 4.5j))
            shapes.append(Shape("area", [(z.real, z.imag) for z in corners]))
    for name, (x, y) in places.items():
        shapes += [
            Shape("dot", [(x, y)], BLUE, radius, hollow=inside),
            label((x, y if inside else y + (19 if y > 0 else -19)), name),
        ]
    return shapes


def faces_picture(problem: Problem, timeout: float | None = None) -> Picture:
    """A column for each face, with a dot for each variable that is nonzero on it."""
    faces, names = problem.faces(timeout), problem.variables
    if len(names) > MOST_NODES:
        raise Undecided(f"faces are drawn for at most {MOST_NODES} variables")
    listed = [(face, state) for face, state in faces.states.items() if state != "never" or len(names) <= 4]
    looks = {"always": (BLUE, "has mass"), "sometimes": (ORANGE, "has mass for some parameter values")}
    looks |= {"unknown": (INK, "unknown"), "never": (GREY, "has none")}
    row = {name: 24.0 * i for i, name in enumerate(names)}
    shapes = [label((-20, y), name, "end") for name, y in row.items()]

    def dot(at: XY, state: str) -> Shape:
        return Shape("dot", [at], looks[state][0], 6, hollow=state in ("never", "unknown"))

    for i, (face, state) in enumerate(listed[:MOST_COLUMNS]):
        points = [(24.0 * i, row[name]) for name in face]
        shapes += [Shape("dot", [(24 * i, y)], PALE, 1.5) for y in row.values()]
        shapes.append(
            Shape("line", points, looks[state][0], 1 if state == "never" else 2.5, state == "unknown")
        )
        shapes += [dot(point, state) for point in points]
    for i, state in enumerate(state for state in looks if any(state == own for _, own in listed)):
        y = 24 * len(names) + 12 + 20 * i
        shapes += [dot((0, y), state), label((14, y), looks[state][1], "start", size=12)]
    whole = faces.complete and len(listed) <= MOST_COLUMNS
    rest = (
        "" if len(names) <= 4 else " No other face has mass." if whole else " Other faces may have mass too."
    )
    return Picture(f"Each column is a face: the marked variables are nonzero, the others zero.{rest}", shapes)
