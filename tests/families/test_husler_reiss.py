import random
from fractions import Fraction
from itertools import combinations

import networkx as nx
import pytest
import sympy
from asking import ask, density, expect, problem

import lambdaci
from lambdaci.api.structure import structure
from lambdaci.measures import variograms

CHAIN = [[0, 1, 3], [1, 0, 2], [3, 2, 0]]


def hr(rows, key="variogram", **keys):
    return {"kind": "husler-reiss", key: [[str(x) for x in row] for row in rows], **keys}


def laplacian_model(seed, size):
    """A connected graph, its weighted Laplacian Θ, and the variogram of Θ by SymPy."""
    rng = random.Random(seed)
    graph = nx.random_labeled_tree(size, seed=seed)
    graph.add_edges_from(rng.sample(list(combinations(range(size), 2)), 2))
    theta = sympy.zeros(size)
    for u, v in graph.edges:
        step = sympy.eye(size)[:, u] - sympy.eye(size)[:, v]
        theta += sympy.Rational(rng.randint(1, 9), rng.randint(1, 4)) * step * step.T
    sigma = (theta + sympy.ones(size)).inv()
    gamma = sympy.Matrix(size, size, lambda i, j: sigma[i, i] + sigma[j, j] - 2 * sigma[i, j])
    return graph, theta, gamma


def names(nodes):
    return ",".join(str(v + 1) for v in nodes)


def edge_text(edges):
    return ", ".join(f"{u + 1}-{v + 1}" for u, v in edges)


@pytest.mark.parametrize("seed", range(6))
def test_statements_are_the_separations_of_a_laplacian(seed):
    # With positive weights no terms cancel, so the model is faithful to its graph.
    graph, theta, gamma = laplacian_model(seed, 7)
    rng = random.Random(seed)
    for model in (problem(7, hr(gamma.tolist())), problem(7, hr(theta.tolist(), "precision"))):
        for _ in range(15):
            a, b, extra, *rest = rng.sample(range(7), 7)
            left, given = [a, extra][: rng.randint(1, 2)], rest[: rng.randint(0, 4)]
            apart = not set(left) & nx.node_connected_component(graph.subgraph(set(graph) - set(given)), b)
            result = ask(model, f"{names(left)} _||_ {b + 1} | {names(given)}")
            assert result.verdict == ("proved" if apart else "refuted")
        edges = list(graph.edges)
        spare = next(iter(nx.non_edges(graph)))
        expect(
            model,
            holds=[f"{kind}({edge_text(edges)})" for kind in ("markov", "local", "pairwise", "minimal")]
            + ["L5"],
            fails=[f"{kind}({edge_text(edges[1:])})" for kind in ("markov", "local", "pairwise", "minimal")]
            + [f"minimal({edge_text([*edges, spare])})"],
        )


@pytest.mark.parametrize("seed", range(8))
def test_completion_recovers_the_variogram(seed):
    graph, _, gamma = laplacian_model(seed, 7)
    chordal, _ = nx.complete_to_chordal_graph(graph)
    edges = [[u + 1, v + 1, str(gamma[u, v])] for u, v in chordal.edges]
    (part,) = problem(7, {"kind": "husler-reiss", "edges": edges}).setting.measure.parts
    assert [[str(x) for x in row] for row in part.variogram.rows] == [
        list(map(str, r)) for r in gamma.tolist()
    ]


def test_symbolic_completion_and_precision():
    ranges = dict.fromkeys("ab", "[1, 2]")
    edges = [[1, 2, "a"], [1, 3, "a"], [2, 3, 1], {"on": [2, 4], "gamma": "b"}, [3, 4, "b"]]
    expect(
        problem(4, {"kind": "husler-reiss", "edges": edges}, parameters=ranges),
        holds=["markov(1-2-3-1, 2-4-3)", "chi(1, 4) = 2 - 2*Phi(sqrt(a + b - 1/2)/2)"],
        never=["1 _||_ 4 | 2"],
    )
    theta = [["a", "-a", 0], ["-a", "a + b", "-b"], [0, "-b", "b"]]
    expect(
        problem(3, hr(theta, "precision"), parameters=ranges),
        holds=["minimal(1-2-3)", "chi(1, 3) = 2 - 2*Phi(sqrt(1/a + 1/b)/2)"],
    )


def test_density_is_the_product_of_the_bivariate_ones():
    expect(
        problem(3, hr(CHAIN)),
        holds=[
            "density(y1, y2, y3) = hr(y1, y2, 1)*hr(y2, y3, 2)*y2^2",
            "density(y1, y3) = hr(y3, y1, 3)",
            "density(y1, y2 = 0) = 0",
        ],
        fails=["density(y1, y3) = hr(y1, y3, 2)"],
    )


def test_the_lemma_is_not_used_for_a_mixture_or_a_zero_weight():
    other = [[0, 2, 3], [2, 0, 1], [3, 1, 0]]
    expect(problem(3, hr(CHAIN), hr(other)), fails=["1 _||_ 3 | 2"])
    expect(problem(3, hr(CHAIN), density("y2^-2", 2)), fails=["1 _||_ 3 | 2"])
    expect(problem(3, hr(CHAIN, weight=0)), holds=["1 _||_ 2 | 3", "markov()"], fails=["minimal(1-2-3)"])
    expect(problem(3, hr(CHAIN, weight="w"), parameters={"w": "[0, 1]"}), holds=["1 _||_ 2 | 3 iff w = 0"])


def test_on_gives_the_order_and_leaves_the_others_zero():
    model = problem(4, hr(CHAIN, on=[4, 1, 2]))
    expect(
        model,
        holds=["4 _||_ 2 | 1", "4,3 _||_ 2 | 1", "3 _||_ 1", "minimal(4-1-2)"],
        fails=["4 _||_ 2 | 3", "4 _||_ 1 | 2,3"],
    )
    expect(model.marginal(2, 4), holds=["minimal(2-4)"], fails=["markov()"])
    expect(model.restrict(1, 2), holds=["1 _||_ 2"])


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (hr([[0, 1, 9], [1, 0, 1], [9, 1, 0]]), "not strictly conditionally negative definite on {1, 2, 3}"),
        (hr([[0, 1, 4], [1, 0, 1], [4, 1, 0]]), "triangle inequality"),
        (hr([[0, -1, 1], [-1, 0, 1], [1, 1, 0]]), "an entry is not positive"),
        (hr([[0, 1, 1], [2, 0, 1], [1, 1, 0]]), r"variogram\[1\]\[2\]: the matrix is not symmetric"),
        (hr([[0, "1.000000000000000000000001", 1], [1, 0, 1], [1, 1, 0]]), "not symmetric"),
        (hr([[1, 1, 1], [1, 0, 1], [1, 1, 0]]), "zeros on its diagonal"),
        (hr([[0, 1], [1, 0]]), "expected 3 entries"),
        (hr([[0, 1, 1], [1, 0], [1, 1, 0]]), r"variogram\[2\]: expected 3 entries"),
        (hr([[0, 1, "a"], [1, 0, 1], ["a", 1, 0]]), "not a variogram.*for a ="),
        (hr([[2, -1, 0], [-1, 2, -1], [0, -1, 2]], "precision"), "add up to 0"),
        (hr([[1, -1, 0], [-1, 1, 0], [0, 0, 0]], "precision"), "rank d − 1"),
        ({"kind": "husler-reiss", "edges": [[1, 2, 1]]}, "not connected"),
        ({"kind": "husler-reiss", "edges": [[1, 2, 1], [2, 1, 1]]}, "given twice"),
        ({"kind": "husler-reiss", "edges": [[1, 2, 1], [2, 3, 1], [1, 3, 5]]}, "not a variogram"),
        ({"kind": "husler-reiss"}, "give one of"),
    ],
)
def test_what_is_no_variogram_is_refused(part, cause):
    with pytest.raises(lambdaci.BadInput, match=cause):
        problem(3, part, parameters={"a": "(0, 5)"}).prove("B")


def test_a_ring_is_not_completed():
    with pytest.raises(lambdaci.BadInput, match="not decomposable"):
        problem(4, {"kind": "husler-reiss", "edges": [[1, 2, 1], [2, 3, 1], [3, 4, 1], [4, 1, 1]]})


def tree_variogram(seed, size):
    rng, tree = random.Random(seed), nx.random_labeled_tree(size, seed=seed)
    nx.set_edge_attributes(tree, {edge: rng.uniform(0.03, 1) for edge in tree.edges}, "weight")
    lengths = dict(nx.all_pairs_dijkstra_path_length(tree))
    edges = {(str(min(edge) + 1), str(max(edge) + 1)) for edge in tree.edges}
    return edges, [[lengths[u][v] for v in range(size)] for u in range(size)]


@pytest.mark.parametrize(
    "written",
    [
        repr,
        "{:.6f}".format,
        lambda x: repr(round(x, 5)),
        lambda x: f"{x * 1e-5:.7g}",
        lambda x: repr(x * 1e10),
    ],
)
def test_a_rounded_tree_keeps_its_edges(written):
    edges, rows = tree_variogram(3, 31)
    # Sums taken in another order differ in their last bits, so `repr` is not even symmetric.
    found = structure(problem(31, hr([[written(x) for x in row] for row in rows])), sections=["graph"])
    assert set(found.certain) == edges
    assert set(found.within_rounding) == set(found.edges) - edges != set()


@pytest.mark.parametrize("seed", range(9))
def test_no_edge_is_certain_that_the_unrounded_variogram_lacks(seed):
    graph, _, gamma = laplacian_model(seed, 6)
    rows = [[f"{float(x):.{2 + seed % 3}f}" for x in row] for row in gamma.tolist()]
    found = structure(problem(6, hr(rows)), sections=["graph"])
    assert all(graph.has_edge(int(u) - 1, int(v) - 1) for u, v in found.certain)


def test_a_refutation_says_whether_rounding_could_explain_it():
    rows = [[0, "0.333", "0.667"], ["0.333", 0, "0.333"], ["0.667", "0.333", 0]]
    model = problem(3, hr(rows))
    assert "could explain it" in str(ask(model, "1 _||_ 3 | 2"))
    assert f"is {float(Fraction(-1, 666)):.3g}" in str(ask(model, "1 _||_ 3 | 2"))
    assert "cannot explain it" in str(ask(model, "1 _||_ 2 | 3"))
    assert "explain" not in str(ask(problem(3, hr(rows, rounding=0)), "1 _||_ 3 | 2"))
    assert "explain" not in str(ask(problem(3, hr(CHAIN)), "1 _||_ 2 | 3"))


@pytest.mark.parametrize(
    "text",
    [
        "0,1,3\n1,0,2\n3,2,0\n",
        "\ufeff,c,a,b\r\nc,0,3,2\r\na,3,0,1\r\nb,2,1,0\r\n",
        '"V1";"V2";"V3"\n0;0,5;1,5\n0,5;0;1\n1,5;1;0\n',
        ",0,1,2\n0,0,1,3\n1,1,0,2\n2,3,2,0\n",
    ],
)
def test_a_csv_file_is_copied_into_the_problem(tmp_path, text):
    (tmp_path / "g.csv").write_bytes(text.encode())
    path = tmp_path / "p.toml"
    path.write_text('variables = ["a", "b", "c"]\n[[measure]]\nkind = "husler-reiss"\nvariogram = "g.csv"\n')
    model = lambdaci.load(path)
    (tmp_path / "g.csv").unlink()
    expect(model, holds=["minimal(a-b-c)"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,b,x\n0,1,3\n1,0,2\n3,2,0\n", "none is 'c'"), ("0,1\n1,0\n", "2 rows"), (None, "cannot be read")],
)
def test_a_csv_file_that_does_not_fit_is_refused(tmp_path, text, cause):
    if text:
        (tmp_path / "g.csv").write_text(text)
    source = 'variables = ["a", "b", "c"]\n[[measure]]\nkind = "husler-reiss"\nvariogram = "g.csv"\n'
    with pytest.raises(lambdaci.BadInput, match=f"g.csv: .*{cause}"):
        lambdaci.loads(source, folder=tmp_path)


@pytest.mark.parametrize("seed", range(3))
def test_the_zeros_of_a_large_precision_matrix(seed, monkeypatch):
    rng, size = random.Random(seed), 30
    graph = nx.random_labeled_tree(size, seed=seed)
    graph.add_edges_from(pair for pair in combinations(range(18), 2) if rng.random() < 0.9)
    theta = [[0] * size for _ in range(size)]
    for u, v in graph.edges:
        theta[u][v] = theta[v][u] = -rng.randint(1, 7)
    for u, row in enumerate(theta):
        row[u] = -sum(row)
    (part,) = problem(size, hr(theta, "precision")).setting.measure.parts
    # Modulo a small prime many entries vanish by chance, and must not be taken for zeros.
    for prime in (variograms.PRIME, 5, 7, 11, 13):
        monkeypatch.setattr(variograms, "PRIME", prime)
        assert set(variograms.Variogram(part.variogram.rows).support) == {
            tuple(sorted(e)) for e in graph.edges
        }
