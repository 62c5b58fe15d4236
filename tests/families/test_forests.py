import random
from itertools import combinations

import networkx as nx
import pytest
from asking import ask, density, expect, problem, ray

import lambdaci

KAPPAS = ["2/({0} + {1})^3", "12*{0}*{1}/({0} + {1})^5", "({0}^2 + {1}^2)^(-3/2)"]


def edge(u, v, p=1, kappa=KAPPAS[0]):
    return {"on": [u, v], "p": str(p), "density": kappa.format(f"y{u}", f"y{v}")}


def forest(*edges, **keys):
    return {"kind": "forest", "edges": list(edges), **keys}


def random_forest(seed, size):
    rng, tree = random.Random(seed), nx.random_labeled_tree(size, seed=seed)
    tree = nx.relabel_nodes(tree, lambda v: v + 1)
    for u, v in tree.edges:
        tree.edges[u, v].update(p=rng.choice([0, 1, 1, "1/2", "1/3"]), kappa=rng.choice(KAPPAS))
    return tree, forest(*(edge(u, v, **data) for u, v, data in tree.edges(data=True)))


def written_out(tree):
    """(33), face by face."""
    for size in range(1, len(tree) + 1):
        for face in combinations(sorted(tree), size):
            if nx.is_connected(inner := tree.subgraph(face)):
                factors = [f"y{v}^({2 * inner.degree(v) - 2})" for v in face]
                for u, v, data in tree.edges(face, data=True):
                    kappa = data["kappa"].format(f"y{u}", f"y{v}")
                    factors.append(
                        f"({data['p']})*({kappa})" if inner.has_edge(u, v) else f"(1 - {data['p']})"
                    )
                yield face, "*".join(factors)


def statements(seed, size, count):
    rng = random.Random(seed)
    for _ in range(count):
        a, b, *rest = rng.sample(range(1, size + 1), size)
        yield a, b, rest[: rng.randint(0, min(size - 2, 6))]


def text(a, b, given):
    return f"{a} _||_ {b} | {','.join(map(str, given))}"


@pytest.mark.parametrize("seed", range(8))
def test_the_lemmas_agree_with_the_general_engine(seed):
    tree, part = random_forest(seed, 4)
    faces = list(written_out(tree))
    compact, plain = problem(4, part), problem(4, *(density(formula, *face) for face, formula in faces))
    for claim in [text(*found) for found in statements(seed, 4, 6)]:
        assert ask(compact, claim).verdict == ask(plain, claim).verdict != "unknown"
    for face, formula in faces:
        place = ", ".join(f"y{v}" if v in face else f"y{v} = 0" for v in tree)
        assert ask(compact, f"density({place}) = {formula}").verdict == "proved"
        charged = f"charged({','.join(map(str, face))})"
        assert ask(compact, charged).verdict == ask(plain, charged).verdict


@pytest.mark.parametrize("seed", range(4))
def test_a_large_forest_is_faithful(seed):
    tree, part = random_forest(seed, 40)
    tree.remove_edges_from([(u, v) for u, v, p in tree.edges(data="p") if p == 0])
    model = problem(40, part)
    for a, b, given in statements(seed, 40, 25):
        joined = nx.has_path(tree.subgraph(set(tree) - set(given)), a, b)
        assert model.prove(text(a, b, given)).verdict == ("refuted" if joined else "proved")
    edges = [f"{u}-{v}" for u, v in tree.edges]
    expect(
        model, holds=[f"minimal({', '.join(edges)})", "L5", "E1"], fails=[f"markov({', '.join(edges[1:])})"]
    )


def test_marginals_hide_nodes():
    star = forest({"on": [1, 4], "p": "1/2", "gamma": 1}, {"on": [2, 4], "p": "1/3", "gamma": 2}, edge(3, 4))
    expect(
        problem(4, star),
        holds=[
            "density(y1, y2) = hr(y1, y2, 3)/6",
            "density(y1, y2 = 0) = 5/(6*y1^2)",
            "density(y3) = y3^-2",
            "chi(1, 2) = (2 - 2*Phi(sqrt(3)/2))/6",
            "chi(3, 4) = 1/2",
        ],
    )
    expect(problem(4, star).marginal(1, 2, 3), holds=["minimal(1-2-3-1)"])
    expect(problem(4, star).restrict(1, 2), holds=["1 _||_ 2"])


def test_a_forest_in_a_mixture():
    chain = forest(edge(1, 2, "1/2"), edge(2, 3, "1/2"))
    expect(problem(3, chain, ray(1, 0, 0)), holds=["1 _||_ 3 | 2"])
    expect(problem(3, chain, ray(0, 1, 0)), fails=["1 _||_ 3 | 2"])


def test_a_finite_margin_may_give_more_than_the_separations():
    product = "exp(-{0} - {1})"
    model = problem(3, forest(edge(1, 2, 1, product), edge(2, 3, 1, product), margin="exp(-t)"))
    expect(model, holds=["markov()", "1 _||_ 2 | 3"], fails=["E0", "minimal(1-2-3)"])


def test_a_margin_that_vanishes_somewhere():
    square = "ind({0} < 1)*ind({1} < 1)"
    model = problem(3, forest(edge(1, 2, 1, square), edge(2, 3, 1, square), margin="ind(t < 1)"))
    expect(model, holds=["1 _||_ 3 | 2", "1 _||_ 2 | 3"])


def test_other_families_as_edges():
    edges = [
        {"on": [1, 2], "kind": "logistic", "theta": "th", "p": "1/2"},
        {"on": [2, 3], "kind": "dirichlet", "alpha": [1, 2]},
        {"on": [4, 3], "kind": "exponent", "V": "sqrt(y3^-2 + y4^-2)"},
    ]
    expect(
        problem(4, forest(*edges), parameters={"th": "(0, 1]"}),
        holds=["markov(1-2-3-4)", "1 _||_ 3 | 4 iff th = 1", "chi(1, 2) = 1 - 2^(th - 1)"],
        never=["2 _||_ 4 | 1"],
    )


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (forest(edge(1, 2), edge(2, 3), edge(3, 1)), r"edges\[3\]: this edge closes a cycle"),
        (forest(edge(1, 2), edge(2, 1)), "given twice"),
        (forest(edge(1, 2, 2)), r"p is not in \[0, 1\]"),
        (forest(edge(1, 2, -1)), r"p is not in \[0, 1\]"),
        (forest({"on": [1, 2], "gamma": 0}), "gamma is not positive"),
        (forest({"on": [1, 2]}), "give one of"),
        (forest({"on": [1, 2], "gama": 1}), "did you mean 'gamma'"),
        (forest({"on": [1, 2], "gamma": 1}, margin="2*t^-3"), "margins of this edge"),
        (forest(edge(1, 2, 1, "6*{1}/({0} + {1})^4")), "margins of this edge"),
        (forest(edge(1, 2, 1, "6*{0}/({0} + {1})^4")), "margins of this edge"),
        (forest(edge(1, 2, 1, "2/(y1 + y3)^3")), "y3 cannot occur here"),
        (forest(edge(1, 2, 1, "96*{0}*{1}/({0} + {1})^5 - 14/({0} + {1})^3")), "negative"),
        (forest(margin="1/t"), r"\(B\) fails"),
        (forest(edge(1, 3), on=[1, 2]), "not in `on`"),
        (forest({"on": [1, 2], "kind": "ray", "direction": [1, 1]}), "only densities"),
    ],
)
def test_bad_forests(part, cause):
    with pytest.raises(lambdaci.BadInput, match=cause):
        problem(3, part).prove("B")


def glued(*cliques):
    return {"kind": "glued", "cliques": list(cliques)}


def mixed_edge(u, v, p, kappa):
    axes = [density(f"(1 - {p})/y{w}^2", w) for w in (u, v)]
    return {"on": [u, v], "parts": [density(f"({p})*" + kappa.format(f"y{u}", f"y{v}")), *axes]}


@pytest.mark.parametrize("seed", range(4))
def test_gluing_edges_gives_the_forest(seed):
    tree, _ = random_forest(seed, 5)
    model = problem(5, glued(*(mixed_edge(u, v, **data) for u, v, data in tree.edges(data=True))))
    for face, formula in written_out(tree):
        place = ", ".join(f"y{v}" if v in face else f"y{v} = 0" for v in tree)
        assert model.prove(f"density({place}) = {formula}").verdict == "proved"
    expect(model, holds=[f"density(y{v}) = y{v}^-2" for v in tree])


def triangle(on, a, b, c):
    return {"kind": "husler-reiss", "on": on, "variogram": [[0, a, b], [a, 0, c], [b, c, 0]]}


def test_gluing_triangles_is_completion():
    model = problem(4, glued(triangle([1, 2, 3], 2, 2, 1), triangle([4, 2, 3], 3, 3, 1)))
    expect(
        model,
        holds=[
            "minimal(1-2-3-1, 2-4-3)",
            "density(y1, y4) = hr(y1, y4, 9/2)",
            "E1",
            "L5",
            "factorises(1; 4; 2,3)",
        ],
        fails=["1 _||_ 4 | 2"],
    )


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        (glued(triangle([1, 2, 3], 2, 2, 1), triangle([4, 2, 3], 3, 3, 2)), "margin on .2,3. is not that"),
        (glued(density("k(y1, y2)", 1, 2), density("2*k(y2, y3)", 2, 3)), "margin on .2. is not that"),
        (glued(*(density(f"k(y{u}, y{u % 4 + 1})", u, u % 4 + 1) for u in range(1, 5))), "not decomposable"),
        (glued(*(density(f"k(y{u}, y{u % 3 + 1})", u, u % 3 + 1) for u in range(1, 4))), "has no measure"),
        (glued(density("k(y1, y2)", 1, 2), density("y1^-2", 1)), "within another clique"),
        (glued(ray(1, 1, on=[1, 2])), "only densities"),
        (glued(density("-k(y1, y2)", 1, 2)), "negative"),
        (glued(density("1/(y1*y2)^2", 1, 2)), r"\(B\) fails"),
    ],
)
def test_bad_gluing(part, cause):
    with pytest.raises(lambdaci.BadInput, match=cause):
        problem(4, part).prove("B")
