import json
import pickle
import random
from fractions import Fraction
from itertools import pairwise
from math import prod

import networkx as nx
import numpy as np
import pytest

from lambdaci import BadInput
from lambdaci.api.tropical import kleene_star, tropical_matrix
from lambdaci.cli import main
from lambdaci.maxlinear.showing import exact, rounded

POOLS = [
    [0.7, 0.1, 0.07, 1, 10, 0.5, 2],
    [Fraction(1, 3), 3, Fraction(6, 7), Fraction(7, 2), 1, 0.2],
    [1 / 3, 3.0, 1.0, 0.1 + 0.2, 0.3, 1.0000000000000002, 0.9999999999999999],
    [1e-200, 1e200, 10**30 + 1, Fraction(1, 10**30), 1, 5e-324],
]


def random_graph(rng, size, density, pool, acyclic=True):
    nodes = rng.sample(range(size), size)
    graph = nx.DiGraph()
    graph.add_nodes_from(range(size))
    for i, u in enumerate(nodes):
        for v in nodes[i + 1 :] if acyclic else nodes:
            if rng.random() < density:
                graph.add_edge(u, v, weight=rng.choice(pool))
    return graph


def weight_of(graph, path):
    return prod(Fraction(str(graph[u][v]["weight"])) for u, v in pairwise(path))


def critical(graph, u, v):
    paths = [[u]] if u == v else list(nx.all_simple_paths(graph, u, v))
    best = max((weight_of(graph, path) for path in paths), default=0)
    return best, sorted(path for path in paths if weight_of(graph, path) == best)


@pytest.mark.parametrize("seed", range(24))
def test_against_all_paths(seed):
    rng = random.Random(seed)
    graph = random_graph(rng, 7, 0.6, POOLS[seed % 4])
    star, found = kleene_star(graph), {(u, v): critical(graph, u, v) for u in graph for v in graph}
    for (u, v), (best, paths) in found.items():
        assert star[u, v] == best
        assert sorted(star.critical_paths(u, v)) == paths
    assert star.is_generic() == all(len(paths) < 2 for _, paths in found.values())
    assert set(dict(star.minimum_dag().items())) == {e for e in graph.edges if found[e][1] == [list(e)]}
    assert kleene_star(star.minimum_dag()) == star == kleene_star(star)
    weights = tropical_matrix(graph)
    assert (weights**0 | weights) ** 6 == star
    assert star.is_idempotent()


@pytest.mark.parametrize("seed", range(8))
def test_all_rows_at_once_agree_with_exact_recursion(seed):
    rng = random.Random(seed)
    graph = random_graph(rng, 80, [0.04, 0.15][seed // 4], POOLS[seed % 4])
    rows, weights = kleene_star(graph).tolist(), {e: weight_of(graph, e) for e in graph.edges}
    order, singly = list(nx.topological_sort(graph)), kleene_star(graph)
    for u in graph:
        best = {u: Fraction(1)}
        for v in order:
            if ways := [best[p] * weights[p, v] for p in graph.predecessors(v) if p in best]:
                best[v] = max(ways)
        assert [w.as_integer_ratio() for w in rows[u]] == [best.get(v, 0).as_integer_ratio() for v in graph]
        assert singly.row(u) == best and [singly[u, v] for v in graph] == rows[u]


def test_a_large_graph_without_edges():
    assert kleene_star(nx.empty_graph(100, nx.DiGraph)).tolist() == np.eye(100).tolist()


@pytest.mark.parametrize("seed", range(60))
def test_cycles(seed):
    rng = random.Random(seed)
    graph = random_graph(rng, 5, 0.3, POOLS[seed % 4], acyclic=False)
    heavy = [c for c in nx.simple_cycles(graph) if weight_of(graph, [*c, c[0]]) > 1]
    if heavy:
        with pytest.raises(BadInput, match="the cycle") as error:
            kleene_star(graph)
        named = [int(x) for x in str(error.value).split("cycle ")[1].split(" has")[0].split(" -> ")]
        assert named[0] == named[-1] and weight_of(graph, named) > 1
    else:
        assert kleene_star(graph).tolist() == [[critical(graph, u, v)[0] for v in graph] for u in graph]


def test_ties_are_exact():
    star = kleene_star({(1, 2): 0.7, (2, 3): 0.1, (1, 3): 0.07})
    assert star[1, 3] == Fraction(7, 100)
    assert star.tie() == (1, 3)
    assert star.minimum_dag()[1, 3] == 0


def test_one_entry_computes_one_row():
    star = kleene_star(nx.path_graph(10_000, nx.DiGraph))
    assert star[9000, 9999] == 1
    assert len(star._known) == 1


def test_matrices_in_every_form():
    import sympy

    rows = [[0, 0.7, 0], [0, 0, 0.1], [0, 0, 0]]
    for source in (rows, np.array(rows), np.array(rows, np.float32), sympy.Matrix(rows)):
        assert kleene_star(source, "abc")["a", "c"] == Fraction(7, 100)
    star = pickle.loads(pickle.dumps(kleene_star(rows)))
    assert np.array(star)[0].tolist() == [1, 0.7, 0.07]
    assert (tropical_matrix([[2, 1, "1/100"]]) @ star).tolist() == [[2, Fraction(7, 5), Fraction(7, 50)]]
    assert kleene_star(nx.MultiDiGraph([(1, 2, {"weight": 0.5}), (1, 2, {"weight": 0.25})]))[1, 2] == 0.5
    with pytest.raises(KeyError):
        star[0, 3]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({(1, 2): -1}, "1 -> 2: .*negative"),
        ({(1, 2): float("nan")}, "finite"),
        ({(1, 2): "1e999999"}, "limit"),
        ({(1, 2): "1 - a"}, "must be positive"),
        ({(1, 2): "a", (2, 1): "b"}, "need a DAG"),
        ([[0, 1], [0]], "one length"),
        ([[0, 1, 2], [0, 0, 0]], "same labels"),
        (nx.path_graph(3), "directed"),
        (nx.DiGraph([(1, 2, {"cost": 3})]), "no attribute 'weight'"),
        (5, "expected a directed graph"),
    ],
)
def test_bad_input(source, message):
    with pytest.raises(BadInput, match=message):
        kleene_star(source)


@pytest.mark.parametrize("seed", range(6))
def test_symbols_commute_with_values(seed):
    rng = random.Random(seed)
    graph = random_graph(rng, 6, 0.7, ["a", "b", "2*a", "a*c", "b/c", 1, "1/2", "a + 1"])
    values = {name: rng.choice([0.5, 1, 2, 3]) for name in "abc" if name in str(tropical_matrix(graph))}
    star = kleene_star(graph)
    assert tropical_matrix(dict(star.items())).at(values) == star.at(values)
    assert star.is_idempotent()


def test_symbolic_entries():
    star = kleene_star({(1, 2): "a", (2, 3): "b", (1, 3): "c", (3, 4): 2, (2, 4): "b"})
    assert str(star[1, 4]) == "max(2*a*b, 2*c)"
    assert list(star.critical_paths(2, 4)) == [[2, 3, 4]]
    with pytest.raises(BadInput, match="1 -> 3: it depends on how 'c' compares with 'a\\*b'"):
        star.minimum_dag()
    assert tropical_matrix([["max(a^2, a*b, b^2)"]]) == tropical_matrix([["max(a^2, b^2)"]])
    assert tropical_matrix([["max(a^2, 2*a*b, b^2)"]]) != tropical_matrix([["max(a^2, b^2)"]])


def test_numbers_as_text():
    rng = random.Random(0)
    for _ in range(300):
        x = Fraction(rng.randint(-999, 999), rng.choice([1, 3, 8, 125, 400, 70])) * Fraction(
            10
        ) ** rng.randint(-20, 20)
        assert Fraction(exact(x)) == x
        assert abs(Fraction(rounded(x, 3)) - x) <= abs(x) / 200
    assert len(exact(Fraction(10**6000, 3))) == 6003


EDGE_LISTS = [
    "from,to,weight\n1,2,0.7\n2,3,0.1\n1,3,0.07\n",
    "1,2,0.7\n2,3,0.1\n1,3,0.07\n",
    "Weight;Target;Source\n0,7;2;1\n0,1;3;2\n0,07;3;1\n",
    '"","from","to","w"\n"1",1,2,0.7\n"2",2,3,0.1\n',
    "weight,u,v\n0.7,1,2\n0.1,2,3\n",
    "Weight,From node,To node\n0.7,1,2\n0.1,2,3\n",
    "child,parent_id,weight\n2,1,0.7\n3,2,0.1\n",
    "id,parentId,weight\n2,1,0.7\n3,2,0.1\n",
    "to_gauge,from_gauge,w\n2,1,0.7\n3,2,0.1\n",
    "id,from,to,w\n8,1,2,0.7\n9,2,3,0.1\n",
    "Source,Target,Type,Id,Label,Weight\n1,2,Directed,0,,0.7\n2,3,Directed,1,,0.1\n",
    "from,to,weight\n1,2,0.7\n\ufeffFrom,To,Weight\n# the rest\n2\u200b,3,0.1\n",
    "from,to,weight\n0,1,2,0.7\n1,2,3,0.1\n",
    '"from" "to" "weight"\n"1" 1 2 0.7\n"2" 2 3 0.1\n',
    "u v c\n1 2 0.7\n2 3 1/10\n",
    "0,0.7,0.07\n0,0,0.1\n0,0,0\n",
    ",1,2,3\n1,1,0.7,0\n2,0,1,0.1\n3,0,0,1\n",
]


@pytest.mark.parametrize("text", EDGE_LISTS)
def test_files(text, tmp_path, capsys):
    (tmp_path / "a.csv").write_text(text)
    assert main(["kleene", str(tmp_path / "a.csv"), "--csv"]) == 0
    assert capsys.readouterr().out == ",1,2,3\n1,1,0.7,0.07\n2,0,1,0.1\n3,0,0,1\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to,weight\na,b,2\nb,a,0.6\n", "the cycle a -> b -> a has weight 1.2"),
        ("from,to,weight\na,b,2\na,b,3\n", "line 3: the edge 'a -> b' is also on line 2"),
        ("from,to,weight\na,b,2\nb,c,\n", "line 3: a node or the weight is missing"),
        ("from,to,weight\na,b,2\nb,c,-1\n", "line 3: the weight '-1' is negative"),
        ("from,to,weight\nrain,b,2\nRain,c,1\n", "spelled in two ways"),
        ("from,to,weight\na,b,n/a\n", "missing"),
        ("1,2,3\n3,1,2\n2,3,1\n", "could be an edge list or a matrix"),
        ("from,to,weight\n1,2,0,5\n2,3,0,25\n", "line 2 has 4 cells, but line 1 names 3 columns"),
        ("from,to,weight\na,b,0,5\nb,c,0,25\n", "line 2 has 4 cells"),
        ("u,v,w\n1,2,0,5\n2,3,0,25\n3,4,0,5\n", "line 2 has 4 cells"),
        ("from,to\na,b,c1\nb,c,c2\n", "line 2 has 3 cells"),
        ("from,to\n1,2,0.5\n2,3,0.25\n", "line 2: there are 3 cells"),
        ("from,to,weight\na,b,1\n#b,c,2\n", "line 3: '#b' could start a comment"),
        ("from,to,weight\na,b,1\nto,from,weight\nc,b,2\n", "line 3: this is a second header"),
        ("from,to,weight\n0,1,2\n1.0,2,3\n", "line 3: '1.0' and '1' on line 2 look like one node"),
        ("from,to,weight\n0,1,2\n01,2,3\n", "spelled in two ways"),
        ("from,to,weight\n0,100000,2\n1e+05,2,3\n", "spelled in two ways"),
        ("from,to,river\na,b,Rhine\n", "line 1: the column 'river' may not hold the weights"),
        ("nr,from,to\n1,a,b\n", "the column 'nr' may not hold the weights"),
        ("id,u,v\n7,1,2\n", "name the columns"),
        ("Source,Target,Type\na,b,Undirected\n", "line 2: the edge is undirected"),
        ("x,y,a\nv,w,b\n", "could be an edge or a header"),
    ],
)
def test_bad_files(text, message, tmp_path, capsys):
    (tmp_path / "a.csv").write_text(text)
    assert main(["kleene", str(tmp_path / "a.csv")]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("River, net\nfrom,to,weight\na,b,x/x\n", ["ab"]),
        ("a,value\nvalue,b\n", [("a", "value"), ("value", "b")]),
        ("a,value,x/x\nvalue,b,x/x\n", [("a", "value"), ("value", "b")]),
        ("id,from,to\n7,a,b\n8,b,c\n", ["ab", "bc"]),
        ("Source,Target,Type\na,b,Directed\nb,c,Directed\n", ["ab", "bc"]),
        ("from,to\n#a,#b\n#b,c\n", [("#a", "#b"), ("#b", "c")]),
        ("source,target,1\ntarget,c,1\n", [("source", "target"), ("target", "c")]),
    ],
)
def test_weights_of_one(text, edges, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    assert dict(tropical_matrix(tmp_path / "a.csv").items()) == dict.fromkeys(map(tuple, edges), 1)


def test_labels_stay_text_in_csv(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("from,to,weight\n=1+1,b,2\n")
    main(["kleene", str(tmp_path / "a.csv"), "--csv"])
    assert capsys.readouterr().out.startswith(",'=1+1,b\n'=1+1,")


def test_json(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(EDGE_LISTS[0])
    main(["kleene", str(tmp_path / "a.csv"), "--json"])
    found = json.loads(capsys.readouterr().out)
    assert (found["minimum_dag"], found["tie"]) == ([[1, 2], [2, 3]], [1, 3])
    assert [1, 3, "0.07"] in found["entries"]
