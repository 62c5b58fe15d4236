"""Inputs that once got a wrong verdict, or a forged one past `verify`."""

from contextlib import suppress

import pytest
from asking import ask, atom, density, expect, exponent, problem, ray

from lambdaci.api.verifying import verify
from lambdaci.errors import BadInput, Rejected

NOT_E1 = [{"fact": "not E1", "rule": "not-E1", "witness": {"variable": "1", "within": "1"}}]


def refutation(measure, claim, at, steps):
    proof = {"valid": measure.prove("B").proof["valid"], "at": at, "steps": steps}
    return measure.certificate([]) | {"results": [{"claim": claim, "verdict": "refuted", "proof": proof}]}


def test_a_chosen_function_is_checked_as_the_measure_reads_it():
    """In the measure c is the parameter, so the choice is a multiple of exp(-t), whose mass is finite."""
    keys = {"define": {"c": "a"}, "parameters": {"a": "(0, 2)"}}
    at = {"a": 1, "k": "exp(-a)/c^2"}
    measure = problem(1, ray(1, radial="k(t)"), functions={"k(a)": {"mass": "infinite"}}, **keys)
    with pytest.raises(Rejected, match="not shown to be infinite"):
        verify(refutation(measure, "E1", at, NOT_E1))
    measure = problem(1, ray(1, radial="k(t)"), functions={"k(a)": {"mass": "finite"}}, **keys)
    assert verify(refutation(measure, "E1", at, NOT_E1))


def test_t_cannot_mean_a_constant_in_one_place_and_the_radius_in_another():
    with pytest.raises(BadInput, match="nothing else may be named t"):
        problem(1, ray(1, radial="t^-2"), define={"t": "2"})


def test_no_refutation_in_a_range_that_may_be_empty():
    """The two sides are equal, so the constraint is false."""
    measure = problem(2, ray(1, 1), constraints=["gamma(1/3)*gamma(2/3) > 2*pi/sqrt(3)"])
    assert ask(measure, "1 _||_ 2").verdict == "unknown"


@pytest.mark.parametrize(
    "part",
    [
        atom(1, 1, weight="integral(1/x, x)"),
        ray(1, 1, weight="1/integral(1/(1 + x), x)"),
        ray(1, "1/integral(1, x)"),
        density("exp(-y1 - y2)/(1 + integral(1/(y1 + x), x))"),
        {"kind": "logistic", "theta": "1/2", "weight": "integral(integral(exp(-x), x), z)"},
    ],
)
def test_an_infinite_integral_is_no_number(part):
    assert ask(problem(2, part), "B").verdict == "unknown"


def test_a_finite_integral_is_one():
    expect(problem(2, ray(1, "integral(exp(-x)/(1 + x), x)")), holds=["B"], fails=["1 _||_ 2"])
    assert ask(problem(1, ray(1)), "mass(y1 > 1) = 1 + 1/integral(1/x, x)").verdict == "unknown"


def test_a_chosen_function_is_positive_everywhere():
    """A formula may read it on a null set, such as the diagonal."""
    measure = problem(
        1, ray(1, radial="t^-2*min(1, k(t, t))"), functions={"k(u, v)": {}}, define={}, assume=["B"]
    )
    at = {"k": "(u - v)^2"}
    with pytest.raises(Rejected, match="positive"):
        verify(refutation(measure, "charged(1)", at, [{"fact": "not charged(1)", "rule": "not-charged"}]))


def test_a_declared_integral_says_nothing_on_a_null_set():
    functions = {"k(u, v)": {"margins": "t^-2"}, "f(u, v, w)": {"integrals": {"w": "k(u, v)"}}}
    measure = problem(2, density("k(y1, y2)"), functions=functions, define={}, parameters={"p": "[0, 1]"})
    for right in ("4*integral(k(2*y1, v), v)", "integral(k(1/y1, v), v)/y1^4"):
        expect(measure, holds=[f"density(y1) = {right}"])
    expect(measure, holds=["density(y1, y2) = integral(f(y1, y2, w), w)"])
    for claim in [
        "mass(y1 > 1) = integral(k(1, v), v)",
        "density(y1) = integral(k(y1^p, v), v)*y1^(2*p - 2)",
        "density(y1) = integral(k(1 + p, v), v)*(1 + p)^2/y1^2",
        "density(y1) = integral(k(max(y1, 1), v), v)*max(y1, 1)^2/y1^2",
        "density(y1) = integral(f(y1, y1, w), w)/k(y1, y1)/y1^2",
    ]:
        assert ask(measure, claim).verdict != "proved"


def test_a_chosen_function_has_every_integral_that_is_declared():
    functions = {
        "m(t)": {"mass": "infinite", "example": "2/t^2"},
        "f(u, v)": {"margins": "t^-2", "integrals": {"v": "m(u)"}, "example": "8/(u + 2*v)^3"},
    }
    measure = problem(2, density("f(y1, y2)"), functions=functions)
    assert ask(measure, "density(y1) = y1^-2").verdict != "refuted"


@pytest.mark.parametrize("in_a_case", [False, True])
def test_validity_does_not_follow_from_rules_that_presume_it(in_a_case):
    # With infinite mass on a test set, the product and the joint mass contradict each other.
    steps = [
        {"fact": "restricted(1; 2; {})", "rule": "test-class"},
        {"fact": "1 _||_ 2", "rule": "unconditional", "from": [1]},
        {"fact": "not restricted(1; 2; {})", "rule": "explodes-jointly", "witness": {"variable": "1"}},
        {"fact": "not 1 _||_ 2", "rule": "restriction", "from": [3], "contrapose": 0},
        {"fact": "not 1 _||_ 2 iff true", "rule": "not-iff", "from": [4]},
        {"fact": "B", "rule": "iff", "from": [2, 5], "contrapose": 1},
    ]
    if in_a_case:
        steps = [{"fact": "B", "rule": "cases", "witness": {"on": "1"}, "branches": [None, None, steps]}]
    last = [{"fact": "nonnegative", "rule": "nonnegative"}]
    last.append({"fact": "valid", "rule": "valid", "from": [len(steps) + 1, len(steps)]})
    result = {"claim": "B", "verdict": "proved", "proof": {"valid": steps + last, "steps": steps}}
    with pytest.raises(Rejected, match="cannot show validity"):
        verify(problem(2, density("y1^-2*y2^-2")).certificate([]) | {"results": [result]})


def test_summands_that_cancel_do_not_come_apart_at_one_value():
    v = exponent("1/y1 + 1/y2 + max(1/y1, (a + 1)/y2) - max(1/y1, sqrt(a^2 + 2*a + 1)/y2)")
    measure, value = problem(2, v, parameters={"a": "(0, 9)"}), "sqrt(2) + sqrt(3)"
    expect(measure, never=["charged(1,2)"])
    assert ask(measure, f"charged(1,2) iff a = {value}").verdict != "proved"
    assert ask(problem(2, v, define={"a": value}), "charged(1,2)").verdict != "proved"


def test_rays_with_an_abstract_function_cancel_only_if_they_are_typed_alike():
    functions = {"m(t)": {"example": "(2 - sqrt(2))*t"}}
    expect(problem(2, ray(1, "m(1)"), ray(1, "m(1)", weight=-1), functions=functions), holds=["1 _||_ 2"])
    with suppress(BadInput):
        measure = problem(2, ray(1, "m(1)"), ray(1, "abs(m(1))", weight=-1), functions=functions)
        assert ask(measure, "1 _||_ 2").verdict != "refuted"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"at": ["p"]}, {"at": ["p"], "power": [2]}),
        ({"at": [2], "power": ["p"]}, {"at": [1], "scale": [2], "power": ["p"]}),
    ],
)
def test_atoms_that_meet_at_one_value_do_not_cancel_there(first, second):
    parts = {"kind": "atom", **first}, {"kind": "atom", "weight": "-ind(p >= 1)", **second}
    with pytest.raises(BadInput, match="negative"):
        problem(1, *parts, parameters={"p": "(0, 1]"}).prove("charged(1)")


def test_a_root_of_a_sum_with_a_parameter_is_smooth():
    v = "p/y1 + (((1 - p)/y1)^3 + y2^-3)^(1/3)"
    expect(problem(2, exponent(v), parameters={"p": "[0, 1]"}), holds=["1 _||_ 2 iff p = 1"])


CANCELLING = {
    "rays": [ray(1, 1), ray(1, "a", weight="-ind(a >= 1)")],
    "summands of V": [exponent("max(1/y1, 1/y2) - ind(a >= 1)*max(1/y1, a/y2)")],
}


def by_cases(measure, on, claim, steps):
    """A certificate that shows validity in each case, and the claim on the whole range at once."""
    valid = [{"fact": "nonnegative", "rule": "nonnegative"}, {"fact": "B", "rule": "B", "from": [1]}]
    valid.append({"fact": "valid", "rule": "valid", "from": [1, 2]})
    cases = {"fact": "valid", "rule": "cases", "witness": {"on": on}, "branches": [valid] * 3}
    results = [{"claim": claim, "verdict": "proved", "proof": {"valid": [cases], "steps": steps}}]
    return measure.certificate([]) | {"results": results}


@pytest.mark.parametrize("parts", CANCELLING)
def test_parts_that_cancel_in_one_case_are_not_positive_on_the_whole_range(parts):
    """At a = 1 the measure is zero."""
    measure = problem(2, *CANCELLING[parts], parameters={"a": "[1/2, 1]"})
    with pytest.raises(Rejected):
        verify(by_cases(measure, "a - 1", "charged(1,2)", [{"fact": "charged(1,2)", "rule": "charged"}]))
    with suppress(BadInput):
        assert measure.prove("charged(1,2)").verdict != "proved"


@pytest.mark.parametrize("entry", ["(-2)^ind(a > 0)", "gamma(a)"])
def test_a_formula_that_is_defined_case_by_case_is_not_misread_on_the_whole_range(entry):
    """Each entry is negative for some a."""
    measure = problem(1, atom(entry), parameters={"a": "(-1, 1)"}, constraints=["a != 0"])
    claim = "mass(y1 < 0) = 0"
    with pytest.raises(Rejected):
        verify(by_cases(measure, "a", claim, [{"fact": claim, "rule": "identity"}]))
    with pytest.raises(BadInput, match="for a = -"):
        measure.prove(claim)


def test_infinite_integrals_do_not_cancel():
    measure = problem(1, density("y1^-2"))
    expect(measure, holds=["mass(y1 > 1) = 1 + integral(exp(-s), s) - integral(exp(-s), s)"])
    assert ask(measure, "mass(y1 > 1) = 1 + integral(1/s, s) - integral(1/s, s)").verdict == "unknown"


@pytest.mark.parametrize("arrow", ["-", "->"])
def test_a_step_with_too_many_sets_to_try_is_rejected(arrow, monkeypatch):
    monkeypatch.setattr("lambdaci.kernel.checks.logic.MOST_SETS", 100)
    size = 40
    edges = ", ".join(f"{u}{arrow}{v}" for v in range(2, size + 1) for u in range(1, v))
    measure, claim = problem(size, atom(*[1] * size)), f"markov({edges})"
    proof = {"valid": measure.prove("B").proof["valid"], "steps": [{"fact": claim, "rule": "markov"}]}
    with pytest.raises(Rejected, match="sets to try"):
        verify(measure.certificate([]) | {"results": [{"claim": claim, "verdict": "proved", "proof": proof}]})
