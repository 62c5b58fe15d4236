"""Rules about a given measure: steps at the edge of what is right, and steps just beyond it."""

from asking import atom, density, problem, ray
from mutation.granting import check, infer

HR = {"kind": "husler-reiss", "variogram": [[0, 3, 1], [3, 0, 2], [1, 2, 0]]}
LOGISTIC = {"kind": "logistic", "theta": "1/2"}
SMALL = {"g": "[0, 1/2]"}
NOWHERE = "ind(t < 1)*ind(t > 2)"
ON_1 = ray(1, on=[1])
ENDS = {"from": "1", "to": "2"}
DIAGONAL, AXES = problem(2, ray(1, 1)), problem(2, ray(1, 0), ray(0, 1))
FINITE = problem(2, density("exp(-y1 - y2)"))


def edge(u, v, **keys):
    return {"on": [u, v], "gamma": 1, **keys}


def band(u, v, **keys):
    """An edge whose density vanishes away from the diagonal."""
    formula = f"ind(y{u} < 2*y{v})*ind(y{v} < 2*y{u})/(y{u}*y{v})^(3/2)/sqrt(2)"
    return {"on": [u, v], "density": formula, **keys}


def forest(*edges, **keys):
    return {"kind": "forest", "edges": list(edges), **keys}


def max_linear(*edges, **keys):
    return {"kind": "max-linear", "edges": [[u, v, 1] for u, v in edges], **keys}


def star(gamma_14):
    """With 2 for Γ₁₄, the Hüsler–Reiss tree with centre 2."""
    rows = [[0, 1, 2, gamma_14], [1, 0, 1, 1], [2, 1, 0, 2], [gamma_14, 1, 2, 0]]
    return problem(4, {"kind": "husler-reiss", "variogram": rows}, parameters=SMALL)


def test_a_lemma_about_one_part_allows_no_other_on_a_single_side():
    for rule, part, *step in [
        ("power-of-sum", LOGISTIC, "not 1 _||_ 2 | 3"),
        ("glued-separation", forest(edge(1, 3), edge(2, 3)), "1 _||_ 2 | 3"),
        ("forest-path", forest(edge(1, 2)), "not 1 _||_ 2 | 3", ENDS),
        ("recursive-separation", max_linear((3, 1), (3, 2)), "1 _||_ 2 | 3"),
        ("recursive-corner", max_linear((1, 3), (2, 3)), "not 1 _||_ 2 | 3"),
    ]:
        check(rule, [(problem(3, part), *step)], (problem(3, part, ON_1), *step))


def test_a_separation_holds_whatever_the_weight():
    check("glued-separation", [(problem(3, forest(edge(1, 3), edge(2, 3), weight=0)), "1 _||_ 2 | 3")])


def test_an_undirected_model_is_not_markov_for_a_collider_on_its_edges():
    for rule, part in (("glued-markov", forest(edge(1, 3), edge(2, 3))), ("husler-reiss-markov", HR)):
        check(rule, [(problem(3, part), "markov(1-3, 2-3)")], (problem(3, part), "markov(1->3, 2->3)"))


def test_an_open_path_has_an_end_on_each_side():
    apart, ends = problem(3, forest(edge(2, 3))), {"from": "2", "to": "3"}
    misses = [(apart, fact, ends) for fact in ("not 1 _||_ 2", "not 2 _||_ 1")]
    check("forest-path", [(apart, "not 2 _||_ 3", ends)], *misses)


def test_a_density_that_may_vanish_matters_only_where_the_path_forces_it_into_c():
    forced = problem(4, forest(edge(1, 2), edge(2, 3), band(3, 4)))
    loose = problem(4, forest(edge(1, 2), edge(2, 3, p="1/2"), band(3, 4)))
    right = [(loose, "not 1 _||_ 2 | 4"), (forced, "not 1 _||_ 2 | 3,4"), (forced, "not 1 _||_ 2")]
    check("forest-path", [(*case, ENDS) for case in right], (forced, "not 1 _||_ 2 | 4", ENDS))


def test_a_forest_is_a_graphoid_if_it_explodes_and_no_vanishing_edge_is_forced():
    check(
        "forest-graphoid",
        [(problem(3, forest(edge(1, 2), band(2, 3, p="1/2"))), "graphoid(1,2,3)")],
        (problem(3, forest(edge(1, 2), edge(2, 3), margin="exp(-t)")), "graphoid(1,2,3)"),
    )


def test_husler_reiss_covariances_vanish_for_every_pair_and_every_parameter_value():
    check("husler-reiss", [(star(2), "1 _||_ 3,4 | 2")], (star("2 + g"), "1 _||_ 3,4 | 2"))
    tree = "markov(1-2, 2-3, 2-4)"
    check("husler-reiss-markov", [(star(2), tree)], (star("2 + g"), tree))
    triangle = "minimal(1-2, 2-3, 2-4, 1-4)"
    check("husler-reiss-graph", [(star("9/4 + g"), triangle)], (star("2 + g"), triangle))


def test_each_side_of_a_husler_reiss_statement_meets_the_part():
    wider = problem(4, HR | {"on": [1, 2, 3]})
    check("husler-reiss", [(wider, "1,4 _||_ 2 | 3")], (wider, "4 _||_ 2 | 3"), (wider, "2 _||_ 4 | 3"))


def test_a_positive_density_is_positive_on_each_orthant_and_unrestricted():
    plane, half = density("exp(-y1 - y2)", 1, 2), density("exp(-y1 - y2 - y3)*ind(y1 < y2)")
    right = [
        problem(3, plane, ray(1, on=[3]), restrict=[1, 2]),
        problem(3, plane, half),
        problem(3, ray(1, on=[3])),
    ]
    misses = [
        problem(3, density("exp(-y1 - y2 - y3)"), restrict=[1, 2]),
        problem(2, plane, density("exp(y2 - y1)*ind(y1 < -y2)", signs="+-")),
    ]
    fact = "graphoid(1,2)"
    check("graphoid-positive", [(x, fact) for x in right], *((x, fact) for x in misses))


def test_a_graph_below_a_minimal_one_is_undirected():
    three = problem(3, HR)
    check(
        "minimal-needs",
        [(three, "minimal(1-3, 2-3) => not markov(1-3)")],
        (three, "minimal(1-3, 2-3) => not markov(1->3)"),
    )


def test_a_recursive_model_is_markov_for_its_own_dag_if_it_explodes():
    chain = [(1, 2), (2, 3)]
    exploding, finite = (problem(3, max_linear(*chain, **keys)) for keys in ({}, {"radial": "exp(-t)"}))
    for rule, fact in (("recursive-markov", "markov(1->2->3)"), ("recursive-separation", "1 _||_ 3 | 2")):
        check(rule, [(exploding, fact)], (finite, fact))


def test_c_may_determine_either_side_of_a_max_linear_statement():
    chain = problem(3, max_linear((1, 2), (2, 3)))
    check("recursive-faces", [(chain, "1 _||_ 3 | 2"), (chain, "3 _||_ 1 | 2")], (chain, "1 _||_ 2 | 3"))


def test_the_origin_is_no_face():
    check("not-charged", [(DIAGONAL, "not charged(1)")], (DIAGONAL, "not charged({})"))


def test_the_variable_that_explodes_is_on_one_side_and_meets_the_other():
    fact = "not restricted(1; 2; {})"
    check(
        "explodes-jointly",
        [(DIAGONAL, fact, {"variable": 2}), (problem(2, ray(1, 1), atom(1, 0)), fact, {"variable": 1})],
        (problem(3, ray(1, 0, 1)), fact, {"variable": 3}),
        (AXES, fact, {"variable": 2}),
    )


def test_a_finite_margin_is_that_of_one_variable():
    misses = [(FINITE, "not E1", {"variable": d, "within": "1,2"}) for d in ("1,2", "{}")]
    check("not-E1", [(FINITE, "not E1", {"variable": "1", "within": "1,2"})], *misses)


def test_a_row_has_the_same_factor_in_every_column():
    def faces(rate):
        return problem(3, density("exp(-y1 - y2 - y3)"), density(f"exp(-{rate}*y1 - y3)", 1, 3))

    for fact in ("kernel(1; 2; 3)", "kernel(2; 1; 3)"):
        check("factorisation", [(faces(1), fact)], (faces(2), fact))
    assert "λ = f·g" in infer(faces(1), "factorisation", "kernel(1; 2; 3)").note[0][0]


def test_minors_through_an_entry_that_may_vanish_do_not_suffice():
    parts = [
        density("exp(-y3)*ind(y3 < 1)", 3),
        density("exp(-y1 - y2 - y3)*ind(y3 > 1)"),
        density("exp(y1 + y2 - y3)*ind(y3 > 1)", signs="--+"),
    ]
    fact = "kernel(1; 2; 3)"
    check("factorisation", [(problem(3, *parts[:2]), fact)], (problem(3, *parts), fact))


def test_rays_without_mass_neither_spoil_a_product_nor_hide_a_dependence():
    empty, fact = [ray(1, 1, radial=NOWHERE), ray(1, 2, radial=NOWHERE)], "restricted(1; 2; {})"
    check(
        "test-class",
        [(problem(2, density("exp(-y1 - y2)"), *empty), fact)],
        (problem(2, density("exp(-y1 - y2)*(1 + y1*y2)"), *empty), fact),
    )


def test_a_test_set_keeps_one_variable_away_from_zero():
    fact = "restricted(1,2; 3; {})"
    check(
        "test-class",
        [(problem(3, atom(1, 0, 0), atom(0, 1, 1)), fact)],
        (problem(3, atom(1, 1, 0), atom(0, 1, 1)), fact),
    )


def test_a_place_in_a_witness_agrees_in_every_coordinate():
    def corners(first):
        rows = [{"1": "1", "2": "1"}, {"1": first, "2": "2"}]
        two = problem(3, atom(1, 1, 1), atom(1, 2, 2))
        return two, "not restricted(1,2; 3; {})", {"rows": rows, "columns": [{"3": "1"}, {"3": "2"}]}

    check("test-class-fails", [corners("2/2")], corners("5"))


def test_a_minor_is_not_taken_along_a_ray():
    witness = {"rows": [{"1": "y1"}] * 2, "columns": [{"2": "y1"}] * 2}
    check("test-class-fails", [], (DIAGONAL, "not restricted(1; 2; {})", witness))


def test_modified_densities_are_free_where_both_sides_are_nonzero_and_c_is_zero():
    check("modified-densities", [(AXES, "factorises(1; 2; {})")])


def test_infinity_equals_only_infinity():
    finite, infinite = "mass(y1 > 1)", "mass(y1 > 0)"
    named = problem(2, ray(1, 1), parameters={"oo": "[1, 1]"})
    check(
        "identity",
        [(DIAGONAL, f"{infinite} = oo"), (named, f"{finite} = oo")],
        (DIAGONAL, f"{finite} = oo"),
        (named, f"{infinite} = oo"),
    )
    unsolved = problem(1, ray(1, radial="t^-2*gamma(1 + 1/(1 + t))"))
    check(
        "identity-fails",
        [(DIAGONAL, f"not {finite} = oo")],
        (DIAGONAL, f"not {infinite} = oo"),
        (unsolved, f"not {finite} = oo"),
    )


def test_places_that_a_constraint_makes_one_are_one_row():
    def square(*constraints):
        parts = [atom("a + exp(a)", 1), atom("b + exp(b)", 2)]
        ranges = {"a": "(0, 1)", "b": "(0, 1)"}
        return problem(2, *parts, parameters=ranges, constraints=list(constraints)), "restricted(1; 2; {})"

    check("test-class", [square("a + exp(a) = b + exp(b)")], square(), square("a + exp(a) < b + exp(b)"))
