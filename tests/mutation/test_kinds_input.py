"""What each kind of part refuses to read, and what it just accepts."""

import re

import pytest
from asking import density, exponent, problem, ray
from flint import fmpq

from lambdaci import limits
from lambdaci.errors import BadInput, Undecided
from lambdaci.measures.conditions import confirm
from lambdaci.measures.entries import Entry
from lambdaci.measures.kinds import _squares, husler_reiss
from lambdaci.measures.measure import read_parts

LOGISTIC = {"kind": "logistic", "theta": "1/2"}
UNIT = [[0, 1], [1, 0]]
THIRD = "0.3333333333333333"


def hr(**keys):
    return {"kind": "husler-reiss", **keys}


def forest(*edges, **keys):
    return {"kind": "forest", "edges": list(edges), **keys}


def glued(*cliques, **keys):
    return {"kind": "glued", "cliques": list(cliques), **keys}


def read(variables, table):
    """The first part, once its conditions are confirmed."""
    whole = problem(variables, ray(1, on=[1]), parameters={"g": "(0, 1)", "w": "[0, 1]"}).setting.measure
    parts = read_parts(Entry(table, "part"), whole.scope, whole.variables)
    for part in parts:
        for condition in part.conditions():
            confirm(condition, whole.region)
    return parts[0]


def test_each_fault_is_named():
    pair = {"on": [1, 2]}
    for variables, table, cause in [
        (2, density("exp(y1)", signs="-"), "one of +, - and *"),
        (2, density("exp(y1)", signs="-x"), "one of +, - and *"),
        (2, {"kind": "ladder", "points": [[0, 0]]}, "not all 0"),
        (2, {"kind": "ladder", "points": [[-1, 1]]}, "the states are"),
        (2, {"kind": "log-gaussian", "rho": 2}, "rho is not in"),
        (2, exponent("1/y1 + 1/y2", weight=-1), "the weight is negative"),
        (2, {"kind": "linear", "on": [2], "edges": [[1, 2, 1]]}, "must be in `on`"),
        (3, forest({"on": [3, 1], "gamma": 1}, **pair), "not in `on`"),
        (2, forest({**pair, **LOGISTIC, "weight": 2}), "the margins of this edge"),
        (2, forest({**pair, **LOGISTIC, "scale": [1, 2]}), "the margins of this edge"),
        (2, forest({**pair, **LOGISTIC, "scale": [1, -1]}), "both ends are positive"),
        (2, forest({**pair, "kind": "ladder", "points": []}), "both ends are positive"),
        (3, glued({"on": [2, 3], **LOGISTIC}, **pair), "not in `on`"),
        (2, glued({**pair, **LOGISTIC}, {"on": [2, 1], **LOGISTIC}), "given twice"),
        (3, glued({**pair, "parts": [{"on": [1, 3], **LOGISTIC}]}), "not in its clique"),
        (3, hr(edges=[[1, 3, 1]], **pair), "not in `on`"),
        (3, hr(edges=[[3, 1, 1]], **pair), "not in `on`"),
        (2, hr(variogram=UNIT, rounding="g"), "this is one number"),
        (2, hr(edges=[[1, 2, 1]], rounding=1), "this is one number"),
        (2, hr(variogram="gamma.csv"), "a CSV file is read only"),
        (2, hr(variogram=[[0, 1], 1]), "variogram[2]"),
        (2, hr(variogram=[[0, 1], [True, 0]]), "variogram[2][1]"),
        (2, hr(variogram=[[0, 1.5], [1.5, 0]]), "variogram[1][2]"),
    ]:
        with pytest.raises(BadInput, match=re.escape(cause)):
            read(variables, table)


def test_every_way_to_type_a_sign_may_occur_in_one_part():
    part = read(4, density("exp(-abs(y1) - abs(y2) - abs(y3) - abs(y4))", signs="+-−*"))
    assert part.piece.orthant == {0: 1, 1: -1, 2: -1, 3: 1}


def test_a_limit_may_be_reached_but_not_passed(monkeypatch):
    for module, name, limit, table in [
        (limits, "ORTHANTS", 4, density("exp(-abs(y1) - abs(y2))", signs="**")),
        (husler_reiss, "MOST_VARIABLES", 2, hr(variogram=UNIT)),
        (_squares, "MOST_SYMBOLIC", 2, hr(variogram=[[0, "g"], ["g", 0]])),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(module, name, limit)
            assert read(2, table).on == 0b11
            patch.setattr(module, name, limit - 1)
            with pytest.raises(BadInput, match="at most"):
                read(2, table)


def test_a_ray_that_may_have_mass_is_not_dropped_from_a_clique():
    with pytest.raises(Undecided, match="only densities"):
        read(2, glued({"on": [1, 2], **ray(1, 1, weight="w")}))


def test_mirror_entries_may_differ_only_by_the_noise_of_doubles():
    for upper, lower in [
        (THIRD, "0.3333333333333334"),
        ("1", "1.0000000000001"),  # 14 digits, and a gap of just 10^-13
        ("1", "1.000000000000000001"),  # 19 digits
    ]:
        rows = read(2, hr(variogram=[[0, upper], [lower, 0]])).variogram.rows
        assert rows[1][0] == rows[0][1] == (1 if upper == "1" else fmpq(int("3" * 16), 10**16))
    for rows in [
        [[0, THIRD], ["0.3333333333343333", 0]],
        [[0, "1"], ["1.0000000000000000001", 0]],
        [[0, THIRD], ["0.3333333333333334", "sqrt(2)"]],
    ]:
        with pytest.raises(BadInput, match="not symmetric"):
            read(2, hr(variogram=rows))


def test_a_row_of_a_precision_matrix_is_repaired_only_within_its_rounding():
    # Each entry may be off by 0.05, and so the sum of a row by 0.1.
    assert read(2, hr(precision=[["0.4", "-0.5"], ["-0.5", "0.6"]])).variogram.rows[0][1] == 2
    for rows in ([["0.3", "-0.5"], ["-0.5", "0.5"]], [["0.5 + g", "-0.5"], ["-0.5", "0.5"]]):
        with pytest.raises(BadInput, match="add up to 0"):
            read(2, hr(precision=rows))


def test_only_a_typed_variogram_of_numbers_is_taken_to_be_rounded():
    assert read(2, hr(variogram=UNIT, rounding="1/8")).radii == [[0, fmpq(1, 8)], [fmpq(1, 8), 0]]
    assert read(2, hr(precision=[["0.5", "-0.5"], ["-0.5", "0.5"]])).radii is None
    assert read(3, hr(variogram=[[0, "0.5", "0.5"], ["0.5", 0, "g"], ["0.5", "g", 0]])).radii is None
    for beyond in ("1e-300", "1e300"):
        assert read(2, hr(variogram=UNIT, rounding=beyond)).radii is None
    assert read(3, hr(variogram=[[0, "1/2", "1/2"], ["1/2", 0, "0.5"], ["1/2", "0.5", 0]])).radii


def test_the_rounding_of_a_marginal_is_that_of_its_own_entries():
    part = read(3, hr(variogram=[[0, "1/2", "0.5"], ["1/2", 0, "0.5"], ["0.5", "0.5", 0]]))
    assert part.sensitivity(0b011).bound == [[0, 0], [0, 0]]
    assert part.sensitivity(0b110).bound[0][1] > 0


def test_a_forest_names_the_convention_of_each_family_in_it():
    typed = {"on": [3, 4], "density": "k(y3, y4)"}
    part = read(4, forest({"on": [1, 2], "gamma": 1}, {"on": [2, 3], **LOGISTIC}, typed))
    assert [text[:7] for text in part.convention.split("; ")] == ["Γ is th", "V = (Σ "]
