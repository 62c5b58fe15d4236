import json
from collections import Counter
from itertools import combinations

import networkx as nx
import pytest
from asking import atom, density, expect, problem, ray

import lambdaci
from lambdaci.api.graphical import graph
from lambdaci.api.structure import structure
from lambdaci.cli import main

CHAIN = {"kind": "husler-reiss", "variogram": [[0, 1, 3], [1, 0, 2], [3, 2, 0]]}


@pytest.mark.parametrize("seed", range(60))
def test_graphs_against_networkx(seed):
    g = nx.relabel_nodes(nx.gnp_random_graph(7, 0.15 + seed % 6 / 8, seed=seed), str)
    g = nx.complete_to_chordal_graph(g)[0] if seed % 2 else g
    found = graph(g, most=200)
    connected = {
        frozenset(s) for k in range(7) for s in combinations(g, k + 1) if nx.is_connected(g.subgraph(s))
    }
    assert found.allowed == len(found.faces) == len(connected)
    assert set(map(frozenset, found.faces)) == connected
    assert (found.cliques is not None) == nx.is_chordal(g)
    if found.cliques:
        cliques = list(map(frozenset, found.cliques))
        assert Counter(cliques) == Counter(map(frozenset, nx.find_cliques(g)))
        for k, separator in enumerate(map(frozenset, found.separators), 1):
            assert separator == cliques[k] & frozenset().union(*cliques[:k])
            assert any(separator <= earlier for earlier in cliques[:k])

        def excluded(face):
            return any(
                not face & set(separator) and sum(bool(face & set(group)) for group in groups) > 1
                for separator, groups in found.excluded
            )

        # Z(G) is made of the faces that Corollary 8.12 rules out.
        faces = {frozenset(s) for k in range(7) for s in combinations(g, k + 1)}
        assert {face for face in faces if not excluded(face)} == connected


def test_large_graphs_are_counted_without_listing():
    assert graph(nx.cycle_graph(60)).allowed == 59 * 60 + 1
    assert graph(nx.star_graph(199)).allowed == 2**199 + 199
    assert graph(nx.complete_graph(80)).allowed == 2**80 - 1


def test_the_three_markov_properties_differ_without_intersection():
    expect(problem(3, ray(1, 1, 1)), holds=["pairwise()"], fails=["local()", "markov()"])
    expect(problem(4, ray(1, 1, 1, 1)), holds=["local(1-2, 3-4)"], fails=["markov(1-2, 3-4)"])
    expect(problem(3, ray(1, 1, 1)), holds=["minimal(1-2-3)", "minimal(2-1-3)"], fails=["minimal(1-2-3-1)"])


def test_a_failure_names_the_separation():
    assert "1 ⊥ 2 | 3 fails" in str(problem(3, CHAIN).prove("markov(1-3-2)"))


def test_a_positive_density_is_a_graphoid_with_no_enumeration():
    ring = "*".join(f"(1 + y{v}*y{v % 8 + 1})*exp(-y{v})" for v in range(1, 9))
    model = problem(8, density(ring))
    assert "Corollary E.2" in str(model.prove("L5"))


def test_independent_blocks():
    logistic = {"kind": "logistic", "theta": "1/2", "on": [4, 5, 6]}
    model = problem(7, CHAIN | {"on": [1, 2, 3]}, logistic)
    expect(
        model,
        holds=["1,4 _||_ 3,7 | 2,5", "L5", "minimal(1-2-3, 4-5-6-4)"],
        fails=["1,4 _||_ 3,6 | 2,5", "1,4 _||_ 3 | 5", "markov(1-2-3, 4-5-6)"],
    )
    assert "Lemma E.5" in str(model.prove("1,4 _||_ 3 | 2,5"))
    assert "Proposition E.4" in str(model.prove("L5"))
    expect(problem(6, CHAIN | {"on": [1, 2, 3]}, ray(0, 0, 0, 1, 1, 1)), fails=["L5"])


def test_structure_of_small_measures():
    found = structure(problem(4, CHAIN | {"on": [1, 2, 3]}, ray(0, 0, 0, 1)))
    assert found.faces == [("4",), ("1", "2", "3")]
    assert found.edges == [("1", "2"), ("2", "3")]
    assert set(found.statements) == {"1,2,3 _||_ 4", "1,4 _||_ 3 | 2", "1 _||_ 3,4 | 2"}
    assert set(found.axioms.values()) == {"proved"}
    found = structure(problem(3, atom(0, 0, 1), atom(1, 1, 1)))
    assert [name for name, verdict in found.axioms.items() if verdict == "refuted"] == ["E0", "E1", "L4"]
    assert not structure(problem(3, ray(1, 1, 1))).unique


def test_structure_with_parameters_is_about_the_whole_range():
    edges = [{"on": [1, 2], "gamma": 1, "p": "p"}, {"on": [2, 3], "gamma": 1}]
    found = structure(problem(3, {"kind": "forest", "edges": edges}, parameters={"p": "[0, 1]"}))
    assert (found.edges, found.statements) == ([("1", "2"), ("2", "3")], ["1 _||_ 3 | 2"])
    assert found.faces == [("1",), ("2", "3"), ("1", "2", "3")]


def test_commands(tmp_path, capsys):
    (tmp_path / "g.csv").write_text("a,b,c\n0,1,3\n1,0,2\n3,2,0\n")
    assert (
        main(["structure", str(tmp_path / "g.csv"), "--json", "--certificate", str(tmp_path / "c.json")]) == 0
    )
    assert json.loads(capsys.readouterr().out)["edges"] == [["a", "b"], ["b", "c"]]
    assert main(["verify", str(tmp_path / "c.json")]) == 0
    capsys.readouterr()
    assert main(["graph", "1-2-3", "--variables", "4", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["allowed"] == 7
    (tmp_path / "g.csv").write_text("0,1,9\n1,0,1\n9,1,0\n")
    for words in (
        ["structure", str(tmp_path / "g.csv")],
        ["graph", "1->2"],
        ["graph", "1-5", "--variables", "3"],
    ):
        assert main(words) == 2


@pytest.mark.parametrize(
    "claim", ["pairwise(1->2)", "local", "factorises(1; 1)", "1 _||_ 2 iff 1 < 2 iff true"]
)
def test_bad_claims(claim):
    with pytest.raises(lambdaci.BadInput):
        problem(3, CHAIN).prove(claim)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("from,to\na,b\nb,c\n", 0),
        ("a,b\nb,c\n", 0),
        ("1;2\r\n2;3\r\n", 0),
        (",x,y\n1,1,2\n2,2,3\n", 0),
        ("x,y\na,b\n", 2),
    ],
)
def test_edges_from_a_csv_file(tmp_path, capsys, text, status):
    (tmp_path / "g.csv").write_text(text)
    assert main(["graph", str(tmp_path / "g.csv")]) == status
    assert ("6 of 7" in capsys.readouterr().out) == (status == 0)
