"""The pieces of each kind of part, and the stand-ins that say which faces have mass."""

from itertools import product

import pytest
from asking import ask, density, expect, exponent, problem

from lambdaci.algebra.expr import ONE, num
from lambdaci.algebra.normal import normal
from lambdaci.algebra.traversal import substitute
from lambdaci.errors import BadInput, Undecided
from lambdaci.measures.kinds import code, forest, glued
from lambdaci.measures.kinds import exponent as exponent_kind
from lambdaci.measures.part import T

LOGISTIC = {"kind": "logistic", "theta": "1/2"}
UNIT = {"p": "[0, 1]"}
SURFACE = "sqrt(max(1/y1, 1/y2)^2 + 1/y3^2)"


def part_of(variables, table, **keys):
    return problem(variables, table, **keys).setting.measure.parts[0]


def tree(*edges, **keys):
    """Each edge is (u, v, p)."""
    return {"kind": "forest", "edges": [{"on": [u, v], "p": p, "gamma": 1} for u, v, p in edges], **keys}


def cliques(*sets, **clique):
    return {"kind": "glued", "cliques": [{"on": list(on), **(clique or LOGISTIC)} for on in sets]}


def linear(*edges, **keys):
    return {"kind": "linear", "edges": [list(edge) for edge in edges], **keys}


def binary(*generators, **keys):
    return {"kind": "code", "generators": list(generators), **keys}


@pytest.mark.parametrize(
    ("table", "faces"),
    [
        (LOGISTIC, [0b111]),
        (binary("110"), [0b111]),
        (tree((1, 2, 1), (2, 3, "1/2")), [0b011, 0b100, 0b111]),
        (linear((1, 2, 1), (2, 3, 1), (1, 3, -1)), [0b011, 0b100, 0b110]),
        ({**linear((1, 2, 1), (1, 3, 1)), "kind": "max-linear"}, [0b010, 0b100, 0b111]),
    ],
)
def test_stand_ins_have_mass_just_where_a_face_has(table, faces):
    part = part_of(4, {**table, "on": [1, 2, 3]})
    for meeting, missing in product([(), (1,), (4,), (8,), (2, 4), (1, 8), (9, 12)], [0, 1, 4, 6, 8]):
        there = [face for face in faces if not face & missing and all(face & subset for subset in meeting)]
        found = list(part.reaching(meeting, missing))
        assert bool(found) == bool(there)
        for piece in found:
            assert piece.mass.positive
            assert any(not piece.face & ~face for face in there)
            assert all(piece.face & subset for subset in meeting)


def test_a_stand_in_shows_only_the_variables_asked_about_if_there_are_any():
    part = part_of(3, tree((1, 2, 1), (2, 3, 1)))
    assert [piece.face for meeting in ([1], []) for piece in part.reaching(meeting, 0)] == [0b001, 0b111]


def test_a_face_that_turns_on_a_parameter_asks_for_cases():
    for table, meeting, missing in [
        (tree((1, 2, "p")), [1, 2], 0),
        (linear((1, 2, "p")), [1, 2], 0),
        (linear((1, 2, "p")), [1], 2),
    ]:
        with pytest.raises(Undecided) as caught:
            next(part_of(2, table, parameters=UNIT).reaching(meeting, missing), None)
        assert str(caught.value.on) == "p"


def test_a_coefficient_that_does_not_matter_asks_for_none():
    part = part_of(3, linear((1, 2, "p"), (1, 3, 1)), parameters=UNIT)
    assert [piece.face for piece in part.reaching([0b001, 0b110], 0)] == [0b101]


def test_a_forest_with_no_probability_on_an_edge_says_nothing_about_its_faces():
    with pytest.raises(Undecided):
        list(part_of(2, tree((1, 2, "-p")), parameters={"p": "(0, 1)"}).reaching([1, 2], 0))


def test_the_heavier_of_two_paths_may_turn_on_a_parameter():
    table = {"kind": "max-linear", "edges": [[1, 2, 1], [2, 3, 1], [1, 3, "a"]]}
    with pytest.raises(Undecided, match="heavier"):
        part_of(3, table, parameters={"a": "(0, 2)"}).paths_to(2)


def test_the_diagonal_scales_the_whole_ray_of_its_innovation():
    part = part_of(3, linear((1, 2, 5), on=[1, 2], diagonal=[2, 3]))
    rays = [{v: c.scale for v, c in piece.coordinates.items()} for piece in part.pieces(0b111)]
    assert rays == [{0: num(2), 1: num(10)}, {1: num(3)}]


def test_the_marginal_of_a_code_counts_the_points_that_fall_together(monkeypatch):
    monkeypatch.setattr(code, "MOST_LISTED_BITS", 1)
    for repeated in (False, True):
        part = part_of(2, binary("10", "01", "11", repeated=repeated))
        pieces = list(part.pieces(0b01))
        assert sorted(piece.coordinates[0].scale.value for piece in pieces) == [1, 2]
        assert [piece.density for piece in pieces] == [num(4)] * 2
        assert {piece.mass.infinite for piece in (*pieces, *part.reaching([1], 0))} == {repeated}
        with pytest.raises(Undecided, match="more than"):
            list(part.pieces(0b11))


def test_a_log_gaussian_pair_lies_on_the_diagonal_at_one():
    (piece,) = part_of(2, {"kind": "log-gaussian", "rho": 1}).whole
    assert piece.singular
    assert piece.face == 0b11


def test_hidden_leaves_of_a_forest_or_a_glued_measure_are_left_out():
    chain = [(1, 2), (2, 3), (3, 4), (4, 5)]
    part = part_of(5, tree(*((u, v, "1/2") for u, v in chain)))
    assert sorted(len(piece.latents) for piece in part.pieces(0b00101)) == [1, 1, 1, 1, 3]
    part = part_of(5, cliques(*chain))
    for keep, size in [(0b00001, 1), (0b00101, 3), (0b10100, 3), (0b10001, 5)]:
        assert [len(piece.latents) for piece in part.pieces(keep)] == [size]


def test_a_clique_hands_on_what_its_child_needs():
    part = part_of(7, cliques((1, 2), (2, 3), (2, 4), (2, 5), (6, 7)))
    for keep in range(1, 32):
        assert [piece.face for piece in part.pieces(keep)] == [keep]


def test_faces_may_reach_their_limit_but_not_pass_it(monkeypatch):
    mixture = [{**LOGISTIC, "weight": "1/2"}, {**LOGISTIC, "theta": 1, "weight": "1/2"}]
    for module, table in [(forest, tree((1, 2, "1/2"))), (glued, cliques((1, 2), parts=mixture))]:
        monkeypatch.setattr(module, "MOST_FACES", 3)
        assert sorted(piece.face for piece in part_of(2, table).whole) == [1, 2, 3]
        monkeypatch.setattr(module, "MOST_FACES", 2)
        with pytest.raises(Undecided, match="faces"):
            list(part_of(2, table).pieces(3))


def test_a_margin_that_vanishes_is_not_divided_by():
    part = part_of(1, tree(margin="ind(t < 1)*3"))
    divisor = part.divisor(part.margin)
    assert [normal(substitute(divisor, {T: t})) for t in (ONE / 2, num(2))] == [num(3), ONE]


def test_a_forest_explodes_as_its_margin_does():
    for keys, explodes in [({}, True), ({"margin": "t^-3"}, True), ({"margin": "exp(-t)"}, False)]:
        part = part_of(1, tree(**keys))
        assert part.explosive() == part.explodes() == explodes
    part = part_of(2, {"kind": "forest", "edges": [{"on": [1, 2], "kind": "log-gaussian", "rho": "1/2"}]})
    assert part.explosive()


def test_the_margin_of_a_forest_must_be_integrable_at_infinity_unless_its_weight_is_zero():
    with pytest.raises(BadInput, match="mass is infinite"):
        part_of(1, tree(margin="1")).confirm_bounded()
    expect(problem(1, tree(margin="1", weight=0)), holds=["B"])


def test_gluing_mixtures_of_families_may_leave_a_face_with_finite_mass():
    # At y2 = t near 0 the margin is about t^-2, and each neighbour is nonzero with a chance of about t^(3/4).
    slow = {**LOGISTIC, "power": [4, 4]}
    for axis in ({**LOGISTIC, "theta": 1}, {**LOGISTIC, "on": [2]}):
        assert not part_of(3, cliques((1, 2), (2, 3), parts=[slow, axis])).explosive()


def test_a_glued_measure_is_explosive_if_its_cliques_are_families_or_its_faces_homogeneous():
    assert part_of(3, cliques((1, 2), (2, 3), kind="log-gaussian", rho="1/2")).explosive()
    assert part_of(2, cliques((1, 2), **density("k(y1, y2)"))).explosive()
    mixed = cliques((1, 2))
    mixed["cliques"].append({"on": [3], **density("exp(-y3)")})
    assert not part_of(3, mixed).explosive()


def test_a_maximum_of_unequal_powers_lies_on_a_curve():
    # y2 = 2*sqrt(y1), so the levels 1 and 4 are both passed from y1 = 4 on.
    measure = problem(2, exponent("max(1/y1, 4/y2^2)"))
    expect(measure, holds=["mass(y1 > 1, y2 > 4) = 1/4", "mass(y2^2 = 4*y1, y1 > 1) = 1"])


def test_a_minimum_inside_a_smooth_formula_ties_its_variables():
    (piece,) = part_of(3, exponent("sqrt((1/min(y1, y2) + 1/y3)^2 - 1/min(y1, y2)/y3)")).pieces(0b011)
    assert piece.coordinates[0].formula is piece.coordinates[1].formula


def test_kinks_that_are_not_understood_give_no_pieces():
    for formula in [
        "max(1/y1, 1/y1^2, 1/y2) + 1/y3",
        "sqrt(max(1/y1, 1/y2)^2 + 1/y1^2 + 1/y3^2)",
        "max(1/y1 + 1/y2, 1/y3)",
    ]:
        with pytest.raises(Undecided, match="V: "):
            list(part_of(3, exponent(formula), parameters=UNIT).pieces(0b111))


def test_a_maximum_that_turns_on_a_parameter_asks_for_cases():
    for formula in ["max(p/y1, 1/y2, 1/y3)", "max(1/y1, 1/y1^(1 + p), 1/y2)"]:
        with pytest.raises(Undecided) as caught:
            list(part_of(3, exponent(formula), parameters=UNIT).pieces(0b111))
        assert str(caught.value.on) == "p"


def test_summands_that_may_share_a_face_must_each_be_nonnegative_to_give_pieces():
    for formula, keys in [
        (f"{SURFACE} - 1/y3", {}),
        ("max(1/y1 + 1/y2, 3/(2*y1)) + 1/y3 - 1/(2*y1)", {}),
        ("max(1/y1, a/y2) - 1/y3", {"parameters": {"a": "(1, 2)"}}),
    ]:
        with pytest.raises((BadInput, Undecided), match=r"by itself|to the box"):
            list(part_of(3, exponent(formula), **keys).pieces(0b111))


def test_summands_on_faces_of_their_own_are_refused_as_negative():
    for formula, keys in [("max(1/y1, 1/y2) - 1/y3", {}), ("-a/y1", {"parameters": {"a": "(1, 2)"}})]:
        with pytest.raises(BadInput, match="negative mass to the face"):
            ask(problem(3, exponent(formula), **keys), "B")


def test_each_summand_is_confirmed_once(monkeypatch):
    seen = []
    monkeypatch.setattr(exponent_kind, "confirm", lambda condition, _: seen.append(condition.cause))
    part_of(3, exponent(SURFACE)).conditions()
    assert seen.count("V does not vanish at infinity") == 1
