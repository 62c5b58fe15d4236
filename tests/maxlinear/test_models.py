"""Verdicts on max-linear and linear models, against the rays worked out from all paths."""

import json
import random
from collections import defaultdict
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import prod

import networkx as nx
import pytest

import lambdaci
from lambdaci import BadInput, Problem, Rejected
from lambdaci.api.maxlinear import RecursiveModel
from lambdaci.api.verifying import verify
from lambdaci.cli import main
from lambdaci.measures.facts import parse_claim

DIAMOND = [[1, 2, 2], [1, 3, 1], [2, 4, 1], [3, 4, 1]]


def problem(size, edges, kind="max-linear", top=None, **keys):
    return Problem({"variables": size, "measure": [{"kind": kind, "edges": edges, **keys}], **(top or {})})


def verdicts(problem, *claims):
    return [str(result.verdict) for result in problem.prove_each(claims)]


def random_edges(rng, size, pool, density=0.5):
    pairs = combinations(rng.sample(range(1, size + 1), size), 2)
    return [[u, v, rng.choice(pool)] for u, v in pairs if rng.random() < density]


def random_statement(rng, size):
    nodes = rng.sample(range(1, size + 1), size)
    i = rng.choice([1, 1, 2])
    j = i + rng.choice([1, 1, 2])
    sets = nodes[:i], nodes[i:j], nodes[j : j + rng.choice([0, 1, 1, 2, 2, 3])]
    return sets, "{} _||_ {} | {{{}}}".format(*(",".join(map(str, s)) for s in sets))


def digraph(size, edges):
    graph = nx.empty_graph(range(1, size + 1), nx.DiGraph)
    graph.add_weighted_edges_from((u, v, Fraction(w)) for u, v, w in edges)
    return graph


def paths(graph, u, v):
    found = [[u]] if u == v else nx.all_simple_paths(graph, u, v)
    return [(prod(graph[x][y]["weight"] for x, y in pairwise(path)), path) for path in found]


def oracle(graph, kind, a, b, c):
    """Theorem 4.4 for rays with the density t⁻²."""
    tables = defaultdict(lambda: defaultdict(Fraction))
    for j in graph:
        total = sum if kind == "linear" else lambda weights: max(weights, default=0)
        ya, yb, yc = ([Fraction(total(w for w, _ in paths(graph, j, v))) for v in s] for s in (a, b, c))
        if size := sum(map(abs, yc)):
            ya, yb, yc = (tuple(x / size for x in y) for y in (ya, yb, yc))
            tables[yc][ya, yb] += size
        elif any(ya) and any(yb):
            return False
    return all(
        t[r, k] * t[s, m] == t.get((r, m), 0) * t.get((s, k), 0)
        for t in tables.values()
        for (r, k), (s, m) in combinations(t, 2)
    )


def passes(problem, rule, claim):
    try:
        problem.setting.infer(rule, parse_claim(claim, problem.setting.variables))
    except Rejected:
        return False
    return True


@pytest.mark.parametrize("kind", ["max-linear", "linear"])
@pytest.mark.parametrize("seed", range(20))
def test_verdicts_and_lemmas_against_the_rays(seed, kind):
    rng = random.Random(seed)
    edges = random_edges(rng, 6, [1, 1, 2, "1/2"] + [-1, -1] * (kind == "linear"), rng.choice([0.3, 0.5]))
    model, graph = problem(6, edges, kind), digraph(6, edges)
    for count in range(60):
        sets, claim = random_statement(rng, 6)
        truth = oracle(graph, kind, *sets)
        if count < 12:
            assert verdicts(model, claim) == ["proved" if truth else "refuted"], claim
        for rule in ("recursive-separation", "recursive-star", "recursive-faces"):
            assert truth or not passes(model, rule, claim), (rule, claim)
        assert not truth or not passes(model, "recursive-corner", f"never {claim}"), claim


@pytest.mark.parametrize("kind", ["max-linear", "linear"])
@pytest.mark.parametrize("seed", range(8))
def test_for_all_weights(seed, kind):
    rng = random.Random(seed)
    edges = random_edges(rng, 5, ["a", "b", "c", 1, 2])
    span = "(0, inf)" if kind == "max-linear" else "(-inf, inf)"
    model = problem(5, edges, kind, {"parameters": dict.fromkeys("abc", span)})
    grid = [1, 2, "1/2"] if kind == "max-linear" else [1, -1, 0]

    def holds_at(values, sets):
        return oracle(digraph(5, [[u, v, values.get(w, w)] for u, v, w in edges]), kind, *sets)

    for _ in range(5):
        sets, claim = random_statement(rng, 5)
        result = model.prove(claim)
        if result.verdict == "refuted":
            assert not holds_at(result.parameters, sets)
        else:
            assert result.verdict == "proved"
            assert all(holds_at(dict(zip("abc", x, strict=True)), sets) for x in product(grid, repeat=3))


@pytest.mark.parametrize("seed", range(6))
def test_the_lemmas_agree_with_the_general_engine_for_other_innovations(seed):
    """A second part of weight 0 keeps the lemmas out. Some of these innovations have finite mass."""
    rng = random.Random(seed)
    part = {"kind": "max-linear", "edges": random_edges(rng, 5, [1, 2], 0.4)}
    part["radial"] = rng.choices(["exp(-t)", "t^-2", "exp(-t)/t"], k=5)
    alone = Problem({"variables": 5, "measure": [part]})
    mixed = Problem({"variables": 5, "measure": [part, {"kind": "ray", "direction": [1] * 5, "weight": 0}]})
    claims = [random_statement(rng, 5)[1] for _ in range(25)]
    shown = [claim for claim in claims if passes(alone, "recursive-faces", claim)]
    assert shown and not passes(mixed, "recursive-faces", shown[0])
    assert set(verdicts(mixed, *shown)) == {"proved"}


def test_near_misses_of_the_rules():
    diamond, fork = problem(4, DIAMOND), [[1, v, 1] for v in (2, 3, 4, 5)]
    assert passes(diamond, "recursive-markov", "markov(1->2->4, 1->3->4, 2->3)")
    assert not passes(diamond, "recursive-markov", "markov(1->2->4, 1->3, 4->3)")
    assert not passes(diamond, "recursive-markov", "markov(1-2-4, 1-3-4)")
    assert not passes(problem(4, DIAMOND, radial="exp(-t)"), "recursive-markov", "markov(1->2->4, 1->3->4)")
    assert passes(diamond, "recursive-separation", "2 _||_ 3 | 1")
    assert not passes(
        problem(4, DIAMOND, top={"restrict": [1, 2, 3]}), "recursive-separation", "2 _||_ 3 | 1"
    )
    for rule in ("separation", "star", "faces"):
        assert not passes(diamond, f"recursive-{rule}", "1 _||_ 4 | 2")
        assert not passes(problem(5, fork), f"recursive-{rule}", "2 _||_ 3 | 4")
    assert passes(diamond, "recursive-corner", "never 1 _||_ 2 | 4")
    assert not passes(diamond, "recursive-corner", "never 1 _||_ 4 | 3")
    for keys in ({"kind": "linear"}, {"weight": 0}, {"radial": "ind(t < 1)"}):
        assert not passes(problem(4, DIAMOND, **keys), "recursive-corner", "never 1 _||_ 2 | 4")
    cassiopeia = problem(5, [[1, 4, 1], [2, 4, 1], [2, 5, 1], [3, 5, 1]], "linear")
    assert passes(cassiopeia, "recursive-star", "1 _||_ 3 | 4,5")
    assert not passes(cassiopeia, "recursive-separation", "1 _||_ 3 | 4,5")
    assert not passes(cassiopeia, "recursive-star", "1 _||_ 2 | 4,5")
    assert passes(problem(5, fork), "recursive-faces", "2 _||_ 3 | 4,5")
    assert not passes(problem(5, fork, "linear"), "recursive-faces", "2 _||_ 3 | 4,5")


def test_cancelling_paths():
    edges, top = [[1, 2, 1], [2, 3, "a"], [1, 3, -1]], {"parameters": {"a": "(0, 2)"}}
    assert (
        verdicts(problem(3, [*edges[::2], [2, 3, 1]], "linear"), "1 _||_ 3", "charged(1,2)") == ["proved"] * 2
    )
    model = problem(3, edges, "linear", top)
    assert model.prove("charged(1,2,3)").parameters == model.prove("never 1 _||_ 3").parameters == {"a": "1"}
    assert verdicts(model, "charged(2,3)", "never charged(1,3)") == ["proved"] * 2


def test_innovations():
    assert verdicts(problem(2, [[1, 2, 1]], radial=["exp(-t)", "t^-2"]), "E1", "B") == ["refuted", "proved"]
    model = problem(
        4, DIAMOND, top={"parameters": {"s": "(0, inf)"}}, alpha=["s", 1, 2, "s"], diagonal=[1, 2, 3, "s"]
    )
    assert verdicts(model, "E1", "1 _||_ 4 | 2", "never 1 _||_ 4 | 3") == ["proved"] * 3
    with pytest.raises(BadInput, match=r"\(B\) fails"):
        problem(2, [], radial="1/t").prove("E1")


@pytest.mark.parametrize(
    ("edges", "keys", "message"),
    [
        ([[1, 2, 1], [2, 1, 1]], {}, "cycle: 1 -> 2 -> 1"),
        ([[1, 1, 1]], {}, "cycle: 1 -> 1"),
        ([[1, 2, 0]], {}, r"edges\[1\]\[3\]: the weight of an edge is not positive"),
        ([[1, 2, "a - 1"]], {}, "not positive"),
        ([[1, 2, 1], [1, 2, 2]], {}, "twice"),
        ([[1, 2]], {}, "expected 3 entries"),
        ([[1, 3, 1]], {"on": [1, 2]}, "must be in `on`"),
        ([], {"diagonal": [1, 0, 1]}, "diagonal entry is not positive"),
        ([], {"alpha": 0}, "alpha is not positive"),
        ([], {"alpha": 1, "radial": "t^-2"}, "not both"),
        ([], {"radial": "-t^-2"}, "negative"),
        ([], {"weight": -1}, "negative"),
    ],
)
def test_bad_models(edges, keys, message):
    with pytest.raises(BadInput, match=message):
        problem(3, edges, top={"parameters": {"a": "(0, 2)"}}, **keys).prove("1 _||_ 2")


def test_a_query_computes_only_its_own_coefficients():
    rng = random.Random(0)
    edges = [[rng.randrange(1, v), v, rng.choice([1, 2])] for v in range(2, 3001)]
    model = problem(3000, edges)
    assert verdicts(model, f"{edges[-1][0]} _||_ 3000 | 2999") == ["refuted"]
    assert len(model.setting.measure.parts[0]._columns) <= 3


def test_markov_properties_for_all_weights():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        (u, v, f"w{u}_{v}") for u, v, _ in random_edges(random.Random(0), 20, [1], 0.3)
    )
    model = RecursiveModel(graph)
    results = list(model.problem.prove_each([model.global_markov(), *model.local_markov()]))
    assert {result.verdict for result in results} == {"proved"}
    assert len(verify(model.problem.certificate(results))) == len(results) > 10


def test_unfaithful_statements():
    model, graph = RecursiveModel(problem(4, DIAMOND)), digraph(4, DIAMOND)
    assert model.local_markov() == ["2 _||_ 3 | 1", "3 _||_ 2 | 1", "4 _||_ 1 | 2,3"]
    expected = {
        f"{i} _||_ {j} | {','.join(map(str, k))}"
        for i, j in combinations(graph, 2)
        for count in range(3)
        for k in combinations(sorted(set(graph) - {i, j}), count)
        if oracle(graph, "max-linear", [i], [j], k) and not nx.is_d_separator(graph, i, j, set(k))
    }
    assert {result.claim for result in model.unfaithful()} == expected >= {"1 _||_ 4 | 2"}
    with pytest.raises(BadInput, match="set `given` to 1 or less"):
        RecursiveModel(problem(30, [])).unfaithful()


def star_connected(arrows, a, b, c):
    """The definition: a path in the derived DAG whose only node in C, if any, is its only collider."""
    for u, v in product(a, b):
        for path in nx.all_simple_paths(arrows.to_undirected(), u, v, cutoff=4):
            inner = zip(path, path[1:-1], path[2:], strict=False)
            colliders = [y for x, y, z in inner if arrows.has_edge(x, y) and arrows.has_edge(z, y)]
            forward = [arrows.has_edge(x, y) for x, y in pairwise(path)]
            chain = any(x == y for x, y in pairwise(forward))
            if not chain and len(colliders) <= 1 and colliders == [x for x in path if x in c]:
                return True
    return False


@pytest.mark.parametrize("seed", range(15))
def test_separations_against_their_definitions(seed):
    rng = random.Random(seed)
    edges = random_edges(rng, 6, [1, 1, 2], 0.45)
    model, graph = RecursiveModel(problem(6, edges)), digraph(6, edges)
    between = {(u, v): paths(graph, u, v) for u in graph for v in nx.descendants(graph, u)}
    for _ in range(10):
        (a, b, c), claim = random_statement(rng, 6)
        found, reachable, critical = model.separation(claim), digraph(6, []), digraph(6, [])
        for pair, ways in between.items():
            if any(set(path[1:-1]).isdisjoint(c) for _, path in ways):
                reachable.add_edge(*pair)
            if all(set(path[1:-1]).isdisjoint(c) for weight, path in ways if weight == max(ways)[0]):
                critical.add_edge(*pair)
        assert found.d.separated == nx.is_d_separator(graph, set(a), set(b), set(c))
        assert found.star.separated == (not star_connected(reachable, a, b, c))
        assert found.star.separated == passes(model.problem, "recursive-star", claim)
        assert found.c_star.separated == (not star_connected(critical, a, b, c))
        for criterion in (found.d, found.star, found.c_star):
            if words := criterion.detail.split():
                walk = list(map(int, words[::2]))
                assert walk[0] in a and walk[-1] in b
                for (u, v), arrow in zip(pairwise(walk), words[1::2], strict=True):
                    assert graph.has_edge(u, v) if arrow == "->" else graph.has_edge(v, u)


def test_critical_separation_with_parameters():
    model = RecursiveModel({(1, 2): "a", (1, 3): 1, (2, 4): 1, (3, 4): 1})
    assert model.separation("1 _||_ 4 | 2").c_star.separated is None
    assert model.separation("2 _||_ 3").c_star.separated is False
    assert model.at({"a": 1}).separation("1 _||_ 4 | 2").c_star.separated is True
    with pytest.raises(BadInput, match="no parameter values"):
        model.at({"a": -1})


def test_commands(tmp_path, capsys):
    path, certificate = tmp_path / "diamond.toml", tmp_path / "proofs.json"
    path.write_text(str(problem(4, [[1, 2, "a"], *DIAMOND[1:]], top={"parameters": {"a": "(0, inf)"}})))
    assert main(["separation", str(path), "1 _||_ 4 | 2", "--at", "a=2", "--json"]) == 0
    (found,) = json.loads(capsys.readouterr().out)["results"]
    assert found["*-separation"] == {"separated": False, "detail": "1 -> 3 -> 4"}
    assert (found["C*-separation"]["separated"], found["verdict"]) == (True, "proved")
    assert main(["directed", str(path), "--json", "--certificate", str(certificate)]) == 0
    found = json.loads(capsys.readouterr().out)
    assert "never 1 _||_ 4 | 2" in [result["claim"] for result in found["sometimes"]]
    assert found.pop("given") == 2
    assert len(verify(certificate)) == sum(map(len, found.values()))
    assert lambdaci.kleene_star(path).at({"a": 3})[1, 4] == 3


def test_values_must_keep_the_constraints():
    top = {"parameters": dict.fromkeys("ab", "(0, 3)"), "constraints": ["a > b"]}
    star = RecursiveModel(problem(3, [[1, 2, "a"], [2, 3, 1], [1, 3, "b"]], top=top)).star
    assert str(star[1, 3]) == "a"
    for values, message in (({"a": 1, "b": 2}, "constraints"), ({"a": 3}, "range"), ({"c": 1}, "unknown")):
        with pytest.raises(BadInput, match=message):
            star.at(values)
