"""Graphs against brute force, and the densities of a measure on its faces."""

import random
from itertools import combinations

import networkx as nx
import pytest
from asking import density, problem, ray

from lambdaci import limits
from lambdaci.algebra.expr import ONE, ZERO, coordinate, num
from lambdaci.algebra.normal import normal
from lambdaci.algebra.region import Region
from lambdaci.errors import Undecided
from lambdaci.measures import faces
from lambdaci.measures.chordal import junction_tree, undirected
from lambdaci.measures.densities import Singular, modified_density, orthants
from lambdaci.measures.graphs import Graph
from lambdaci.measures.pieces import Coordinate, Piece
from lambdaci.measures.tables import Code
from lambdaci.measures.variables import members, subset_of

T, Y1, Y2 = map(coordinate, ("t", "y1", "y2"))


def graph_of(other):
    return undirected(subset_of(other), other.edges)


def test_every_minimal_separator_is_found_with_its_full_components():
    draw, pairs = random.Random(1), list(combinations(range(6), 2))
    for other in [nx.cycle_graph(6), *(nx.Graph(draw.sample(pairs, 7)) for _ in range(3))]:
        expected = set()
        for separator in range(64):
            sides = nx.connected_components(other.subgraph(set(other) - set(members(separator))))
            full = [side for side in sides if subset_of(nx.node_boundary(other, side)) == separator]
            expected |= {(subset_of(side), separator) for side in full if len(full) > 1}
        assert set(graph_of(other).full_components()) == expected


def test_with_no_needs_every_node_that_is_not_off_is_a_source():
    assert Graph(0b111, frozenset({(0, 1)}), True).sources([], 0b010) == 0b101


def test_a_junction_tree_starts_from_the_clique_that_is_asked_for():
    assert [clique.nodes for clique in junction_tree(graph_of(nx.path_graph(3)), 0b110)] == [0b110, 0b011]


def test_only_graphs_that_need_branching_meet_the_limit_on_states(monkeypatch):
    monkeypatch.setattr(faces, "MOST_STATES", 0)
    assert faces.count_connected_sets(graph_of(nx.complete_graph(5))) == 2**5 - 1
    assert faces.count_connected_sets(graph_of(nx.path_graph(3))) == 6
    with pytest.raises(Undecided, match="too tangled"):
        faces.count_connected_sets(graph_of(nx.cycle_graph(6)))


def test_a_variable_outside_a_repeated_code_is_independent_of_it():
    code = Code({0: 1, 1: 2}, 2, repeated=True)
    assert [code.independent(a, b, 0) for a, b in ((1, 4), (4, 1), (1, 2))] == [True, True, False]


def test_a_curve_is_written_in_its_first_coordinate():
    """For y1 = 2t² and y2 = 3t⁶, y2 = 3y1³/8, and t⁻³ dt is dy1/y1²."""
    shape = {0: Coordinate(num(2), T, num(2)), 1: Coordinate(num(3), T, num(6))}
    piece = Piece(shape, (T,), T**-3, Region())
    chart = piece.chart(0, {0: Y1, 1: Y2})
    assert chart.coordinates == {0: Coordinate(ONE, Y1), 1: Coordinate(num(3) / 8, Y1, num(3))}
    assert normal(piece.density_in(chart) * Y1**2) is ONE


def test_a_density_is_read_off_the_pieces_on_its_own_orthant():
    parts = density("exp(-y1 - y2)"), ray("p", 0)
    measure = problem(2, *parts, parameters={"p": "(-1, 1)"}, constraints=["p != 0"]).setting.measure
    assert modified_density(measure, {0: 1, 1: -1}) is ZERO
    assert modified_density(measure, {0: 1, 1: 1}) is not ZERO


def test_a_ray_that_may_have_no_mass_leaves_the_density_open():
    measure = problem(2, ray(1, 1, weight="p"), parameters={"p": "[0, 1]"}).setting.measure
    with pytest.raises(Undecided, match="perhaps") as doubt:
        modified_density(measure, {0: 1, 1: 1})
    assert not isinstance(doubt.value, Singular)


def test_orthants_are_listed_up_to_their_limit(monkeypatch):
    monkeypatch.setattr(limits, "ORTHANTS", 4)
    measure = problem(3, ray(1, 1, 1)).setting.measure
    assert len(list(orthants(measure, 0b11))) == 4
    with pytest.raises(Undecided, match="more than 4 faces"):
        orthants(measure, 0b111)
