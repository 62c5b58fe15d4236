"""The left sides of identities: masses of sets, V, χ and the count of faces."""

from importlib import import_module
from itertools import product

import pytest
from asking import atom, density, expect, exponent, problem, ray
from flint import arb
from mpmath import inf, quad

from lambdaci.algebra.enclosure import enclose
from lambdaci.algebra.expr import ONE, ZERO, num
from lambdaci.algebra.normal import normal
from lambdaci.algebra.quadrature import quadrature
from lambdaci.algebra.syntax import parse
from lambdaci.errors import BadInput, Undecided
from lambdaci.measures.quantities import chi, faces, mass

LOGISTIC = {"kind": "logistic", "theta": "1/2"}
GAUSSIAN = {"kind": "log-gaussian", "rho": "1/2"}
CUBES = "1/(y1^3 + y2^3)"


def measure(variables, *parts, **keys):
    return problem(variables, *parts, **keys).setting.measure


def value(text, of):
    name, _, arguments = text[:-1].partition("(")
    return import_module(f"lambdaci.measures.quantities.{name}").evaluate(arguments, of).value


def ball(e, box=None):
    return enclose(e, box or {}, lambda node: quadrature(node, box or {}, 0.3))


def test_each_fault_in_the_arguments_is_named():
    for text, cause in [
        ("V(y1, y2 < 0)", "positive coordinates"),
        ("V(y1, 1)", "named twice"),
        ("allowed(1->2)", "undirected"),
        ("chi(1, y2 = 0)", "two variables"),
        ("faces(1)", "no arguments"),
        ("mass(y1 > 1, y2)", "by comparisons"),
        ("mass(y1(2) > 1)", "y1"),
    ]:
        with pytest.raises(BadInput, match=cause):
            value(text, measure(2, LOGISTIC))


def test_an_atom_on_a_wall_of_a_box_counts_only_if_the_wall_does():
    for at, (above, below) in product([(1, 2), (2, 2), (1.5, 1), (1.5, 3)], product(["<", "<="], repeat=2)):
        inside = all(
            low < y < high or (y, above) == (low, "<=") or (y, below) == (high, "<=")
            for low, y, high in zip((1, 1), at, (2, 3), strict=True)
        )
        # The density gives 1/2 - 1/3 - 1/4 + 1/5 = 7/60.
        claim = f"mass(1 {above} y1 {below} 2, 1 {above} y2 {below} 3) = 7/60 + {5 * inside}"
        expect(problem(2, density("k(y1, y2)"), atom(*map(str, at), weight=5)), holds=[claim])


def test_a_box_is_read_from_bare_coordinates_and_positive_levels():
    of = measure(2, LOGISTIC, parameters={"a": "(0, 1)"})

    def box(text):
        found = mass._box(parse(f"mass({text})").args, of)
        return found and tuple({i: str(level) for i, level in side.items()} for side in found)

    assert box("1 < y1 <= 2, 3 > y2") == ({0: "1"}, {0: "2", 1: "3"})
    assert box("y1 >= a, y2 < a") == ({0: "a"}, {1: "a"})
    for text in ["y1 > 2, y1 > 1", "y1 > 1, a < 2", "y1 > 1, 2*y2 < 1", "y1 < 1", "y1 > a - 1", "y1 = 1"]:
        assert box(text) is None


def test_a_restriction_takes_away_what_a_known_formula_would_count():
    expect(problem(3, LOGISTIC, ray(2, 2, 0), restrict=[1, 2]), holds=["mass(y1 > 1) = 2"])


def test_a_set_that_holds_the_origin_of_a_marginal_has_the_mass_of_the_other_variables():
    of = measure(2, atom(0, 1), atom(2, 0, weight=5))
    assert [value(text, of) for text in ("mass(y1 < 1)", "mass(y1 > 1)")] == [ONE, num(5)]


def test_a_set_clear_of_the_origin_needs_only_its_own_variables():
    of = measure(2, ray(1, 0), {"kind": "ladder", "on": [2], "points": [[1]]})
    assert value("mass(2*y1 > 2)", of) is ONE
    with pytest.raises(Undecided, match="ladder"):
        value("mass(y2 > 1/3)", of)


def test_an_equation_that_holds_on_part_of_a_piece_is_not_decided():
    with pytest.raises(Undecided, match="not known where"):
        value("mass(max(y1, 1) = 1)", measure(1, density("exp(-y1)")))


def test_an_integral_with_no_formula_is_kept():
    of = measure(1, density("exp(-y1 - 1/y1)"))
    tail = quad(lambda t: float(arb(float(-t - 1 / t)).exp()), [1, 5, 60])
    (y1,) = of.sizes(1).values()
    for text in ("mass(y1 > 1)", "mass(2*y1 > 2)", "V(y1)"):
        found = ball(value(text, of), {y1: arb(1)})
        assert found.contains(float(tail))
        assert found.rad() < 0.1


def test_a_box_of_infinite_mass_is_infinite_and_has_no_tail():
    of = measure(1, ray(1, radial="1/t"))
    assert value("mass(y1 > 1)", of) is None
    with pytest.raises(Undecided, match="infinite"):
        mass.beyond(of, {0: ONE})


def test_tails_give_an_exponent_function_that_has_no_direct_formula(monkeypatch):
    of = measure(3, density("6/(y1 + y2 + y3)^4"))
    x, y, z = of.sizes(7).values()
    pairs = 1 / (x + y) + 1 / (x + z) + 1 / (y + z)
    assert normal(value("V(y1, y2, y3)", of) - (1 / x + 1 / y + 1 / z - pairs + 1 / (x + y + z))) is ZERO
    monkeypatch.setattr(mass, "MOST_ALTERNATING", 1)
    assert normal(mass.by_tails(of, {}, {0: ONE})) is ONE
    assert mass.by_tails(of, {}, {0: ONE, 1: ONE}) is None


def test_a_marginal_is_homogeneous_if_its_pieces_are_with_one_order():
    for parts, homogeneous in [
        ([density(CUBES), ray(1, 2)], True),
        ([density(CUBES), ray(1, 2, radial="t^-3")], False),
        ([density(CUBES), ray(1, 2, radial="t^-4")], False),
        ([density("exp(-y1 - y2)")], False),
        ([ray(1, 1, power=[1, 2])], False),
        ([atom(1, 1)], False),
    ]:
        assert chi._homogeneous(measure(2, *parts), 0b11) == homogeneous


def test_chi_of_a_homogeneous_measure_is_a_ratio_at_level_one():
    # Where y2 = s*y1, the radial integral is 1/max(1, 1/s) for both, and s for y2 alone.
    both = quad(lambda s: min(1, s) / (1 + s**3), [0, 1, inf])
    second = quad(lambda s: s / (1 + s**3), [0, inf])
    assert ball(value("chi(1, 2)", measure(2, density(CUBES)))).contains(float(both / second))
    apart = density("1/(y2^3 - y1*y2^2 - y1^3)", signs="-+")
    second = quad(lambda s: s / (1 + s**2 + s**3), [0, inf])
    assert ball(value("chi(1, 2)", measure(2, apart, ray(1, 1)))).contains(float(1 / (1 + second)))


def test_chi_of_any_other_measure_is_not():
    with pytest.raises(Undecided):
        value("chi(1, 2)", measure(2, density(CUBES), atom(2, 2)))


def test_chi_needs_mass_beyond_every_level():
    for part, cause in [(atom(1, 1), "may vanish"), (ray(1, 0), "beyond every level")]:
        with pytest.raises(Undecided, match=cause):
            value("chi(1, 2)", measure(2, part))
    for radial in ("(1 - 2*exp(-t))^2*exp(-t)", "t^-2 - t^(-2 - sqrt(2)) + t^-5"):
        assert value("chi(1, 2)", measure(2, ray(1, 1, radial=radial))) is ONE


def test_a_log_gaussian_path_has_both_ends_in_its_part_and_no_other_edge():
    edges = [{"on": [1, 2], **GAUSSIAN}, {"on": [2, 3], **LOGISTIC}]
    for part, pair, found in [
        ({**GAUSSIAN, "on": [1, 2]}, (0, 1), [ONE / 2]),
        ({**GAUSSIAN, "on": [1, 2]}, (0, 2), []),
        ({**GAUSSIAN, "on": [1, 2], "scale": [1, -1]}, (0, 1), []),
        ({"kind": "forest", "edges": edges}, (0, 2), []),
        ({"kind": "forest", "weight": "w"}, (0, 2), []),
    ]:
        assert chi.log_gaussian_path(measure(3, part, parameters={"w": "[0, 1]"}), *pair) == found


def test_a_face_counts_if_one_piece_on_it_surely_has_mass():
    maybe, keys = ray(1, 2, weight="w"), {"parameters": {"w": "[0, 1]"}}
    assert value("faces()", measure(2, maybe, ray(1, 1), **keys)) is ONE
    with pytest.raises(Undecided, match="may have no mass"):
        value("faces()", measure(2, maybe, **keys))


def test_faces_are_counted_up_to_a_limit(monkeypatch):
    monkeypatch.setattr(faces, "MOST_FACES", 2)
    assert value("faces()", measure(2, exponent("1/y1 + 1/y2"))) is num(2)
    with pytest.raises(Undecided, match="more than"):
        value("faces()", measure(2, exponent("1/y1 + 1/y2"), ray(1, 1)))
