"""Short ways to write a problem and to ask about it."""

import json

import lambdaci
from lambdaci.api.verifying import verify

KERNELS = {
    "k(u, v)": "2/(u + v)^3",
    "hr(u, v, g)": "exp(-(log(v/u) + g/2)^2/(2*g))/(sqrt(2*pi*g)*u^2*v)",
}


def density(formula, *on, **keys):
    return {"kind": "density", "density": formula, **({"on": list(on)} if on else {}), **keys}


def ray(*direction, **keys):
    return {"kind": "ray", "direction": list(direction), **keys}


def atom(*at, **keys):
    return {"kind": "atom", "at": list(at), **keys}


def exponent(formula, **keys):
    return {"kind": "exponent", "V": formula, **keys}


def problem(variables, *parts, **keys):
    return lambdaci.Problem({"variables": variables, "define": KERNELS, "measure": list(parts), **keys})


def ask(problem, claim):
    """The result, after its certificate has been replayed from JSON."""
    result = problem.prove(claim)
    if result.verdict != "unknown":
        (replayed,) = verify(json.loads(json.dumps(problem.certificate([result]))))
        assert (replayed.verdict, replayed.assumptions) == (result.verdict, result.assumptions)
    return result


def expect(problem, holds=(), fails=(), never=()):
    wanted = dict.fromkeys([*holds, *(f"never {claim}" for claim in never)], "proved")
    wanted |= dict.fromkeys(fails, "refuted")
    results = {claim: ask(problem, claim) for claim in wanted}
    wrong = {claim: (str(r.verdict), r.reason) for claim, r in results.items() if r.verdict != wanted[claim]}
    assert not wrong
