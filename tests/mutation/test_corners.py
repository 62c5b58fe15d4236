"""Corners of ties, declarations, limits and rules."""

from contextlib import suppress

import pytest
from algebra.oracle import read
from asking import ask, atom, density, expect, exponent, problem, ray
from mutation.granting import check, unknown

import lambdaci
from lambdaci import limits
from lambdaci.algebra.expr import MINUS_ONE, ZERO, coordinate, log
from lambdaci.algebra.formula import Reader
from lambdaci.algebra.growth import _Bounder
from lambdaci.algebra.integrals import _defined, _generic, _on_cells, _products, _rational
from lambdaci.algebra.normal import normal
from lambdaci.algebra.primitives import _steps
from lambdaci.algebra.region import Region
from lambdaci.algebra.ring import Ring, as_term
from lambdaci.algebra.syntax import parse
from lambdaci.errors import BadInput, Rejected
from lambdaci.kernel.checks.allowed import allowed_faces
from lambdaci.measures.faces import possible_faces
from lambdaci.measures.facts import Fact


def test_two_spellings_of_one_slope_are_not_taken_for_two_rays():
    slopes = "2^(1/3) + 1", "(3 + 3*2^(1/3) + 3*2^(2/3))^(1/3)"
    v = "1/y1 + 2*max(1/y1, ({})/y2) - max(1/y1, ({})/y2)".format(*slopes)
    assert ask(problem(2, exponent(v)), "B").verdict != "refuted"


@pytest.mark.parametrize(("slope", "meet"), [("sqrt(3)", False), ("3", False), ("a", True)])
def test_rays_may_meet_unless_their_slopes_are_shown_to_differ(slope, meet):
    v = f"max(1/y1, sqrt(2)/y2) + max(1/y1, {slope}/y2)"
    (part,) = problem(2, exponent(v), parameters={"a": "(1, 2)"}).setting.measure.parts
    part.confirm_bounded()
    assert part._may_meet() == meet


def test_a_summand_whose_limit_depends_on_the_direction_is_not_set_apart():
    v = exponent("a*max(1/y1, 1/y2)*y3 + 1/y1")
    with pytest.raises(Rejected, match="no limit"):
        problem(3, v, parameters={"a": "(1, 2)"}).setting.measure.marginal(7)


def test_rays_with_an_abstract_function_are_joined_only_if_typed_alike():
    measure = problem(2, ray(1, "m(1)"), ray(1, "abs(m(1))"), ray(1, "m(1)"), functions={"m(t)": {}})
    assert len(measure.setting.measure.parts) == 2


def test_a_symbolic_power_is_not_taken_for_a_number_of_steps():
    assert (_steps(read("3")), _steps(read("a"))) == (3, 0)


def test_arguments_are_generic_if_each_has_a_power_of_its_own():
    assert _generic([read("2*x^a"), read("y")])
    assert _generic([read("x/y")])
    for args in (["x", "1"], ["a"], ["x^y", "2"], ["x^y"], ["x^p"], ["x", "x*y", "y"]):
        assert not _generic(list(map(read, args)))


def test_a_chosen_function_is_defined_everywhere():
    measure = problem(1, density("m(y1)"), functions={"m(t)": {}})
    assert measure.setting.at({"m": "exp(-t)"})
    with pytest.raises(Rejected, match="everywhere"):
        measure.setting.at({"m": "exp(-t)*(t - 1)/(t - 1)"})


def test_an_integral_in_a_part_is_evaluated():
    expect(problem(1, density("integral(exp(-y1*s)*s, s)")), holds=["density(y1) = y1^-2"])


def test_limits_on_names_and_constraints():
    assert problem(["x" * 200], ray(1), constraints=["1 < 2"] * 100).variables
    with pytest.raises(BadInput, match="200 characters"):
        problem(["x" * 201], ray(1))
    with pytest.raises(BadInput, match="at most 100"):
        problem(1, ray(1), constraints=["1 < 2"] * 101)


def test_each_face_is_listed_once():
    measure = problem(3, ray(1, 0, 0), ray(1, 1, 0), ray(0, 1, 1)).setting.measure
    assert sorted(possible_faces(measure)) == [1, 3, 6]
    assert sorted(allowed_faces([], [7], 0)) == [1, 2, 4]
    assert sorted(allowed_faces([], [6, 3], 0)) == [2, 5]


def test_under_e0_no_statement_that_is_cited_has_a_condition():
    given = unknown(4, "any")
    check(
        "faces-E0",
        [(given, "E0 & 1 _||_ 2 & 1 _||_ 3 => null(1; 2,3; {})")],
        (given, "E0 & 1 _||_ 2 & 1 _||_ 3 | 2 => null(1; 2,3; {})"),
    )


def test_a_restriction_may_hide_the_only_finite_mass():
    parts = ray(1, 0, 0), density("exp(-y2 - y3)", 2, 3)
    expect(problem(3, *parts, restrict=[1, 2]), holds=["E1"])
    expect(problem(3, *parts), fails=["E1"])


def test_the_factors_in_a_proof_multiply_to_the_density():
    parts = density("3*exp(-y1 - y2 - y3)"), density("6*exp(-y2 - y3)", 2, 3)
    notes = problem(3, *parts).prove("1 _||_ 3 | 2").lines[-2].notes
    reader = Reader({name: coordinate(name) for name in ("y1", "y2", "y3")})
    *rows, g = (reader.formula(str(line[1])) for line in notes[1:])
    assert {normal(f * g) for f in rows} == {normal(reader.formula(part["density"])) for part in parts}


def test_a_constraint_that_cannot_be_solved_is_kept_as_it_is():
    measure = problem(
        1, ray(1, weight="1 - p - p^2"), parameters={"p": "(0, 1)"}, constraints=["p^2 + p < 1"]
    )
    expect(measure, holds=["charged(1)"])


def test_an_entry_of_the_precision_matrix_may_vanish_at_one_value():
    part = {"kind": "husler-reiss", "variogram": [[0, 1, "2 + g"], [1, 0, 1], ["2 + g", 1, 0]]}
    open_, closed = (problem(3, part, parameters={"g": g}) for g in ("(0, 1]", "[0, 1]"))
    check("husler-reiss-fails", [(open_, "not 1 _||_ 3 | 2")], (closed, "not 1 _||_ 3 | 2"))


def test_an_exponent_may_stop_looking_like_an_integer_at_one_value():
    measure = problem(1, atom("(-2)^ind(a > 0)"), parameters={"a": "(0, 1)"})
    expect(measure, holds=["mass(y1 > 0) = 0"])
    assert ask(measure, "mass(y1 > 0) = 1 if a = sqrt(2) - 1").verdict != "proved"
    chosen = problem(1, atom("m(1 - p)"), parameters={"p": "(0, 1)"}, functions={"m(u)": {}})
    for setting, at in [
        (measure.setting, {"a": "sqrt(2) - 1"}),
        (chosen.setting, {"p": "sqrt(2)/2", "m": "-(-2)^sign(u)"}),
    ]:
        with pytest.raises(Rejected, match="negative number"):
            setting.at(at).measure.marginal(1)


def test_a_root_that_validity_covers_or_that_is_shown_is_read_at_a_point():
    weight = "sqrt(Phi(p*t) - 1/2 - p*t*phi(p*t)) + sqrt(m(t))"
    measure = problem(1, ray(1, radial=weight), parameters={"p": "(0, 1)"}, functions={"m(u)": {}})
    assert measure.setting.at({"p": "1/2", "m": "sqrt(u^2 - u + 1)"}).measure.marginal(1)


def test_an_indicator_does_not_vouch_for_itself():
    misread = atom(1, weight="2*ind((-2)^ind(a > 0) < 1/2)")
    assert ask(problem(1, misread, parameters={"a": "(0, 1)"}), "charged(1)").verdict == "proved"
    with pytest.raises(BadInput, match="logarithm of a negative"):
        problem(1, atom(1, weight="2*ind(log(a) > 0)"), parameters={"a": "(-1, 0)"}).prove("B")
    with suppress(BadInput):
        assert ask(problem(1, misread, parameters={"a": "(-1, 1)"}), "never charged(1)").verdict != "proved"
    for radial in ("ind(t < 1)*ind(sqrt(1 - t) > 1/2)", "ind(t < 2)*ind(sqrt(2 - t) > 1)*sqrt(2 - t)"):
        expect(problem(1, ray(1, radial=radial)), holds=["charged(1)"])


def test_a_polynomial_has_no_negative_power():
    with pytest.raises(Rejected, match="negative power"):
        Ring([[as_term(read("1/x"))]])


def test_the_length_of_a_formula_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "FORMULA_CHARACTERS", 9)
    assert parse("7 + 77777")
    with pytest.raises(BadInput, match="9 characters"):
        parse("7 + 777777")


def test_a_case_must_suit_the_reading_of_the_whole_range():
    measure = problem(1, atom(1, weight="2 + (-1)^ind(a > 0)"), parameters={"a": "(-1, 1)"})
    with pytest.raises(BadInput, match="negative number"):
        measure.setting.cases("a")[2].infer("nonnegative", Fact("nonnegative"))


def test_a_logarithm_is_not_bounded_below_where_it_may_vanish():
    with pytest.raises(Rejected, match="growth of log"):
        _Bounder(Region()).of(log(read("x")), MINUS_ONE)


def test_a_closed_form_on_a_cell_is_defined_off_it_too():
    hinge, other = "(abs(y1 - 1) + y1 - 1)", "(abs(y1 - 1) - y1 + 1)"
    measure = problem(3, density(f"exp(-y1 - y2)*(ind(y3 < {hinge} - 1) + {other}*y2)/(1 + y3)^2"))
    assert ask(measure, "1 _||_ 2").verdict != "proved"
    for side in "<>":
        assert not _on_cells(read(f"ind(x {side} max(y - 1, 0) - 1)/(1 + x)^2"), read("x"), Region())
    assert _defined(read("log(x)/(x - 1) + p^a"), Region())
    assert not any(_defined(read(text), Region()) for text in ("1/max(x - 1, 0) + 1/x", "log(p*x)"))


@pytest.mark.parametrize(("text", "value"), [("exp(a - log(x)^2)/x", "sqrt(pi)"), ("exp(a - x^2)*x", "1/2")])
def test_a_constant_in_an_exponent_is_kept(text, value):
    assert normal(_products(normal(read(text)), read("x"), Region()) - read(f"exp(a)*{value}")) is ZERO


def test_a_pole_with_a_restless_normal_form_keeps_its_residue():
    a, b = "(exp(1) + exp(-1))", "exp(-1/(1 + pi))"
    measure = problem(1, density(f"1/(({a}*y1 + {b})*(y1 + 1))"))
    expect(measure, fails=["mass(y1 > 0) = 0"])
    # log(b/a)/(b − a) = 0.59477…
    assert lambdaci.value(measure, "mass(y1 > 0)").enclosure.startswith("[0.59477")


@pytest.mark.parametrize("text", ["(1 + 1/x)/(1 + x)^3", "1/((1 + x^2)*(1 + x))"])
def test_residues_need_polynomials_with_roots_on_the_negative_axis(text):
    assert _rational(read(text), read("x"), Region()) is None
