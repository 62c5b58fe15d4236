import pytest
from asking import ask, atom, density, expect, problem, ray

CHAIN = "k(y1, y2)*k(y2, y3)*y2^2"
POSITIVE = "(0, inf)"


def test_a_finite_product_is_independent_although_it_charges_the_joint_face():
    parts = [density("exp(-y1 - y2)"), density("2*exp(-y1)", 1), density("3*exp(-y2)", 2)]
    expect(problem(2, *parts), holds=["1 _||_ 2", "L4"], fails=["E0", "E1"])
    parts[1] = density("2*exp(-2*y1)", 1)
    expect(problem(2, *parts), fails=["1 _||_ 2"])


def test_the_support_rule_needs_explosion_of_the_restricted_measure():
    expect(
        problem(3, density("exp(-y1 - y2)", 1, 2), ray(1, 1, 1)),
        holds=["1 _||_ 2 | 3", "E0"],
        fails=["E1", "1 _||_ 2"],
    )


def test_e1_allows_a_face_of_finite_mass():
    parts = [density("exp(-y1 - y2)"), density("y1^-2", 1), density("y2^-2", 2)]
    expect(problem(2, *parts), holds=["E1", "E0"], fails=["1 _||_ 2"])
    expect(problem(2, *parts[:2]), fails=["E1", "E0", "1 _||_ 2"])


def test_a_finite_ray_ties_its_coordinates():
    expect(problem(2, ray(1, 2, radial="exp(-t)")), fails=["1 _||_ 2", "E0"])
    expect(problem(3, ray(1, 2, 0, radial="exp(-t)"), atom(0, 0, 1)), fails=["1 _||_ 2 | 3"])


def test_rays_are_told_apart_by_sign_size_and_direction():
    expect(problem(3, ray(1, 0, 1), ray(0, 1, -1)), holds=["1 _||_ 2 | 3"])
    expect(problem(3, ray(1, 0, 1), ray(0, 1, 2)), fails=["1 _||_ 2 | 3"])
    apart = [ray(1, 0, 1, radial="ind(t < 2)/t^2"), ray(0, 1, 2, radial="ind(t > 1)/t^2")]
    expect(problem(3, *apart), holds=["1 _||_ 2 | 3"])
    apart[0]["radial"] = "ind(t < 2.000001)/t^2"
    expect(problem(3, *apart), fails=["1 _||_ 2 | 3"])


@pytest.mark.parametrize(
    ("weights", "holds"),
    [
        (["sqrt(2)", "sqrt(3)", "sqrt(6)"], True),
        (["1 + sqrt(2)", "sqrt(2) - 1", "1"], True),
        (["log(4)", "pi", "2*pi*log(2)"], True),
        (["gamma(1/2)", "gamma(3/2)", "pi/2"], True),
        (["2^(1/3)", "4^(1/3)", "2"], True),
        (["exp(1)", "exp(2)", "exp(3)"], True),
        (["sqrt(3 + 2*sqrt(2))", "1", "1 + sqrt(2)"], True),
        (["sqrt(2)", "sqrt(3)", "sqrt(6) + 10^-200"], False),
        (["sqrt(2)", "sqrt(3)", "2.449489742783178"], False),
    ],
)
def test_irrational_weights(weights, holds):
    rays = [ray(*d, weight=w) for d, w in zip([(1, 0, 1), (0, 1, 1), (1, 1, 1)], weights, strict=True)]
    assert ask(problem(3, ray(0, 0, 1), *rays), "1 _||_ 2 | 3").verdict == ("proved" if holds else "refuted")


def test_irrational_directions_merge_exactly():
    rays = [ray(1, 0, 1, "sqrt(2)"), ray(0, 1, "sqrt(2)", 2)]
    expect(problem(4, *rays), fails=["1 _||_ 2 | 3,4"])
    rays[1] = ray(0, 1, "sqrt(2)", "2 + 10^-50")
    expect(problem(4, *rays), holds=["1 _||_ 2 | 3,4"])


def test_a_ray_meets_a_density_only_given_one_coordinate():
    both = problem(4, density(f"{CHAIN}*k(y3, y4)*y3^2"), ray(1, 1, 1, 1))
    expect(both, holds=["1 _||_ 4 | 2,3"], fails=["1 _||_ 3,4 | 2", "1 _||_ 3 | 2"])


def test_a_ray_can_be_a_row_of_a_density():
    # Given y2, y1 is 2·y2 or spread out, and y3 is 0.
    expect(problem(3, ray(2, 1, 0), density("k(y1, y2)", 1, 2)), holds=["1 _||_ 3 | 2"])
    expect(problem(3, ray(2, 1, 0), density("k(y2, y3)", 2, 3)), fails=["1 _||_ 3 | 2"])


def test_atoms_are_invisible_to_densities_given_a_nonzero_coordinate():
    expect(problem(3, density(CHAIN), atom(1, 2, 3)), holds=["1 _||_ 3 | 2", "E1"])
    expect(problem(3, density(CHAIN), atom(1, 2, 3), atom(2, 2, 4)), fails=["1 _||_ 3 | 2"])


@pytest.mark.parametrize(
    ("factor", "holds"),
    [
        ("1 + ind(y1 >= y3)*ind(y1 <= y3)", True),
        ("1 + ind(y1 > 5000*y3)*ind(y1 < 5001*y3)", False),
        ("1 + ind(5000*y3 < y1 < 5000.001*y3)*ind(y2 > 10^9)", False),
        ("1 + ind(y1 > y2)*ind(y2 > y3)*ind(y3 > y1)", True),
        ("1 + ind(y1 > y2) + ind(y3 > y2) + ind(min(y1, y3) > y2)", True),
        ("ind(max(y1, y3) < y2)", True),
        ("ind(min(y1, y3) < y2)", False),
        ("ind(y1 + y3 < y2)", False),
        ("max(y1, y3)*min(y1, y3)/((y1 + y2)*(y2 + y3))", True),
        ("(y1 + y3 + abs(y1 - y3))/max(y1, y3)", True),
        ("2 + sign(y1 - y3)", False),
        ("(2 + sign(y1 - y2))*(2 + sign(y3 - y2))", True),
        ("1 + ind(log(y1/y3) > 20)", False),
        ("1 + ind((y1 - 7)^2 + (y3 - 9)^2 < 1/100)", False),
        ("1 + ind(y1^2 + y3^2 < 2*y1*y3)", True),
        ("1 + 10^-300*y1*y3/(y1 + y3)^2", False),
        ("exp(-y1 - y3)*(1 + y1 + y3 + y1*y3)", True),
        ("exp(-y1*y3)", False),
        ("Phi(log(y1/y2))*Phi(log(y3/y2))", True),
        ("Phi(log(y1/y3)) + Phi(log(y3/y1))", True),
        ("ind(y1 < 1)*sqrt(1 - y1)", True),
        ("max(1 - y1*y3, 0)", False),
        ("exp(-(y1 - y2)^2 - (y3 - y2)^2)", True),
        ("log(1 + y1/y2)/(1 + log(1 + y3))", True),
    ],
)
def test_a_chain_times_a_factor(factor, holds):
    result = ask(problem(3, density(f"{CHAIN}*({factor})")), "1 _||_ 3 | 2")
    assert result.verdict == ("proved" if holds else "refuted"), result.reason


def test_several_parts_on_one_face_add_up():
    halves = [density(f"{CHAIN}*ind(y1 < y3)"), density(f"{CHAIN}*ind(y1 >= y3)")]
    expect(problem(3, *halves), holds=["1 _||_ 3 | 2", "E1"])
    expect(problem(3, density(CHAIN, weight=2), density(CHAIN, weight=-1)), holds=["1 _||_ 3 | 2"])
    other = "hr(y1, y2, 1)*hr(y2, y3, 1)*y2^2"
    expect(problem(3, density(CHAIN), density(other)), fails=["1 _||_ 3 | 2"])


def test_all_orthants():
    formula = (
        "exp(psi*sign(y1)*sign(y2) + chi*sign(y1)*sign(y3))*k(abs(y1), abs(y2))*k(abs(y2), abs(y3))*y2^2"
    )
    part = density(formula, signs="***")
    expect(problem(3, part, parameters={"psi": "(-inf, inf)", "chi": "[0, 0]"}), holds=["1 _||_ 3 | 2"])
    expect(problem(3, part, parameters={"psi": "(-inf, inf)", "chi": POSITIVE}), never=["1 _||_ 3 | 2"])
    free = problem(3, part, parameters={"psi": "(-inf, inf)", "chi": "(-inf, inf)"})
    expect(free, fails=["1 _||_ 3 | 2"])
    assert ask(free, "never 1 _||_ 3 | 2").parameters["chi"] == "0"


def test_scale_and_power_change_nothing_for_one_part_and_much_for_two():
    moved = density(CHAIN, scale=[2, -1, "1/3"], power=["a", 1, 2])
    expect(
        problem(3, moved, parameters={"a": POSITIVE}), holds=["1 _||_ 3 | 2", "E1"], never=["1 _||_ 2 | 3"]
    )
    expect(problem(3, density(CHAIN), density(CHAIN, scale=[2, 1, 1])), holds=["1 _||_ 3 | 2"])
    expect(problem(3, density(CHAIN), density(CHAIN, scale=[2, 1, 2])), fails=["1 _||_ 3 | 2"])
    curves = [ray(1, 0, 1, 1), ray(0, 1, 1, 1, power=[1, 1, 2, 2]), ray(0, 1, 1, 1, power=[1, 1, 1, 2])]
    expect(problem(4, curves[0], curves[1]), fails=["1 _||_ 2 | 3,4"])
    expect(problem(4, curves[0], curves[2]), holds=["1 _||_ 2 | 3,4"])
    expect(problem(1, ray(1, power=[2], scale=[-3])), holds=["density(y1 < 0) = sqrt(3)/(2*(-y1)^(3/2))"])


def test_statements_that_only_integration_shows():
    collider = density("k(y1, y2)*k(y1, y3)*y1^2*2*(y2 + y3)^2/(y2 + y3 + y4)^3")
    expect(
        problem(4, collider),
        holds=["2 _||_ 3 | 1", "1 _||_ 4 | 2,3"],
        fails=["2 _||_ 3 | 1,4", "1 _||_ 4 | 2"],
    )


def test_quadrature_refutes_what_has_no_closed_form():
    star = density("hr(y1, y4, 1)*k(y2, y4)*(y3^2 + y4^2)^(-3/2)*y4^4")
    result = ask(problem(4, star), "1 _||_ 2 | 3")
    assert result.verdict == "refuted"
    assert "+/-" in str(result)


def test_a_symbolic_husler_reiss_chain():
    chain = density("hr(y1, y2, a)*hr(y2, y3, b)*hr(y3, y4, c)*(y2*y3)^2")
    expect(
        problem(4, chain, parameters=dict.fromkeys("abc", POSITIVE)),
        holds=["markov(1-2, 2-3, 3-4)", "1 _||_ 4 | 2", "E1", "density(y1, y4) = hr(y1, y4, a + b + c)"],
        never=["1 _||_ 3 | 4", "1 _||_ 2 | 3,4", "1 _||_ 4"],
    )


def test_a_ladder_explodes():
    table = {"kind": "ladder", "points": [[1, 1, 0], [0, 0, 1]], "masses": [1, 2]}
    expect(problem(3, table), holds=["E1", "1,2 _||_ 3"], fails=["1 _||_ 2", "1 _||_ 2 | 3"])


def test_marginal_and_restricted_measures():
    whole = problem(3, ray(1, 1, 1), ray(1, 0, 0), ray(0, 1, 0))
    expect(whole.marginal(1, 2), holds=["charged(1,2)"], fails=["1 _||_ 2"])
    expect(whole.restrict(1, 2), holds=["1 _||_ 2", "E1"], fails=["charged(1,2)"])
    expect(whole.marginal(1, 2).restrict(1), holds=["density(y1) = y1^-2"])
    expect(whole.restrict(1, 3).marginal(3), fails=["charged(3)"])


def test_a_failed_axiom_names_its_instance():
    text = str(ask(problem(3, atom(0, 0, 1), atom(1, 1, 1)), "L4"))
    assert all(line in text for line in ("1 ⊥ 2   [", "1 ⊥ 3 | 2   [", "1 ⊥ 2,3 fails", "(L4) fails"))


def test_one_missing_atom_in_a_large_table():
    atoms = [atom(a, b, 1) for a in range(1, 61) for b in range(1, 61)]
    expect(problem(3, *atoms[:-1]), fails=["1 _||_ 2 | 3"])


def test_the_other_variables_of_a_long_chain_are_shared_out_by_its_factors():
    formula = "*".join([*(f"k(y{v}, y{v + 1})" for v in range(1, 15)), *(f"y{v}^2" for v in range(2, 15))])
    result = ask(problem(15, density(formula)), "7 _||_ 9 | 8")
    assert "1,2,3,4,5,6,7 ⊥ 9,10,11,12,13,14,15 | 8" in str(result)
