"""Integrals, limits and masses of random formulas, against mpmath."""

from fractions import Fraction
from itertools import product

import pytest
from algebra.oracle import NAMES, close, defined, exact, formula, generic, parameters, real, run, value
from flint import arb, ctx
from mpmath import mp

from lambdaci.algebra.asymptotics import degree, leading
from lambdaci.algebra.expr import num
from lambdaci.algebra.integrals import integrate
from lambdaci.algebra.mass import Mass
from lambdaci.algebra.quadrature import quadrature
from lambdaci.algebra.region import Region
from lambdaci.algebra.traversal import integral, substitute

X = NAMES["x"]
# Each wall of an indicator or a maximum is at one of these values of x.
WALLS = ["1", "2", "y", "y^2", "a*y", "(y - 1)", "(1 + p)", "1/y"]


def integrand(random):
    def pick(*options):
        return random.choice(options)

    def scale():
        return pick("1", "2", "y", "y", "a", "(1 + y)", "p", "b*y", "y^2")

    def rate():
        return pick("1", "1", "1", "1", "2", "3", "(1/2)", "-1", "-2", "b", "a", "p", "n", "c")

    def factor():
        return pick(
            f"({scale()} + {scale()}*x^{rate()})^-{pick('1', '2', '3', '4', '(5/2)', 'b', '(b + 1)')}",
            f"({scale()} + x)^-{pick('1', '2', '3')}",
            f"({scale()} + x)^-2*({scale()} + x)^{pick('-1', '-2', '1')}",
            f"exp(-{scale()}*x^{rate()})",
            f"exp(-(log(x/y) + {pick('0', 'a', 'c')})^2/{pick('2', 'b', '(2*a)')})",
            f"ind(x {pick('<', '>', '>=')} {pick(*WALLS)})",
            f"ind(x > {pick(*WALLS)})*ind(x < {pick(*WALLS)})",
            f"{pick('max', 'min')}(x, {pick(*WALLS[:5])})^{pick('-3', '-2', '1', '-b')}",
            f"Phi({pick('1', '-1', 'a')}*log(x/y))*ind(x {pick('<', '>')} {pick(*WALLS)})",
        )

    first = pick("1", "1", "x", "x^-2", "x^(a - 1)", "x^(1/2)", "p*x^(p - 1)", "x^c", "(x + y)", "x^-3")
    return "*".join([first, *(factor() for _ in range(pick(1, 1, 2, 2, 3)))])


def numerically(text, at):
    """The integral over x, in log coordinates; None if the integrand has not died out at the ends."""
    names = {"exp": mp.exp, "log": mp.log, "Phi": mp.ncdf, "ind": int} | {k: real(v) for k, v in at.items()}
    f = eval(f"lambda x: x*{text.replace('^', '**')}", names)
    walls = [float(mp.log(w)) for wall in WALLS if (w := value(wall, at)) > 0]
    stops = sorted({*walls, *(side * u for side in (-1, 1) for u in (2, 4, 8, 20, 50))})
    total = float(mp.quad(lambda u: f(mp.exp(u)), stops, maxdegree=4, method="gauss-legendre"))
    return total, float(f(mp.exp(-50)) + f(mp.exp(50)))


def closed_forms_are_the_integral(random):
    text = integrand(random)
    closed = integrate(defined(text), [X], Region(), eager=True)
    if closed.binders:
        return False
    at = parameters(random, coarse=True) | generic(random)
    (total, edge), claimed = numerically(text, at), value(str(closed), at, bound=None)
    assert claimed is not None and abs(claimed - total) <= 2e-3 * total + 20 * edge + 1e-9, (text, closed, at)
    assert edge <= total / 200, (text, closed, at)
    return True


def quadrature_holds_the_integral(random):
    text, at = integrand(random), parameters(random, coarse=True) | generic(random)
    f = substitute(defined(text), {NAMES[name]: num(exact(at[name])) for name in at if name not in "xy"})
    if not (node := integral(f, X)).binders:
        return False
    with ctx.workprec(64):
        ball = quadrature(node, {NAMES["y"]: arb(exact(at["y"]))}, 0.01)
    total, edge = numerically(text, at)
    assert not ball.is_finite() or ball.overlaps(arb(total, 1e-3 * total + 20 * edge + 1e-9)), (text, at)
    return ball.is_finite()


def along(at, direction, s):
    with mp.workdps(900):
        return at | {name: at[name] * s**u for name, u in direction.items()}


def leading_terms_are_approached(random):
    names = ["x", "x", "y", *random.sample("apbcn", random.randint(0, 1))]
    text = formula(random, names, random.randint(2, 4))
    direction = {"x": random.choice([-1, 1]), "y": random.choice([-1, 0, 0, 1, 2])}
    found = leading(defined(text), {NAMES[name]: num(u) for name, u in direction.items()}, Region())
    at = parameters(random, coarse=True) | generic(random)
    c, order, logs = (value(str(e), at, bound=None) for e in found) if found else (0, -5, 0)
    errors = []
    for s in (10**15, 10**45):
        if (v := value(text, along(at, direction, Fraction(s)), bound=None, digits=700)) is None:
            return False
        with mp.workdps(50):
            errors.append(abs(v / (mp.mpf(s) ** order * mp.log(s) ** logs) - c))
    assert errors[1] <= max(0.9 * errors[0], 1e-3 * abs(c), 1e-9), (text, direction, found, at)
    return True


def degrees_are_right(random):
    text = formula(random, ["x", "y", "(x/y)", random.choice("apb")], 2)
    if (k := degree(defined(text))) is None:
        return False
    at = parameters(random) | generic(random)
    before, after = value(text, at), value(text, along(at, {"x": 1, "y": 1}, Fraction(4)))
    if before is None or after is None:
        return False
    assert close(after, before * 4 ** value(str(k), at), 1e-12), (text, at)
    return True


def density(random, variables):
    def pick(*options):
        return random.choice(options)

    def monomial():
        powers = (f"{x}^{pick('1', '1', '2', '-1', '(1/2)', 'a', 'b', 'c', 'p')}" for x in variables)
        return "*".join(random.sample(list(powers), random.randint(1, len(variables))))

    def size(depth):
        if not depth:
            return pick("1", monomial(), monomial(), monomial(), f"{pick('p', 'a', 'q')}*{monomial()}")
        u, v = size(depth - 1), size(0)
        sums = [f"({u} + {v})"] * 3
        return pick(*sums, f"max({u}, {v})", f"min({u}, {v})", f"({u}*{v})", f"log1p({u})", f"(-expm1(-{u}))")

    def factor():
        return pick(
            *[f"{size(pick(1, 1, 2))}^{pick('-1', '-2', '-3', '-5', '-b', '1', '-p', 'a')}"] * 4,
            f"{pick(*variables)}^{pick('-2', '-1', '-a', '1', 'c', '-b')}",
            f"(1 + {pick(*variables)})^{pick('-2', '-3', '-b')}",
            f"exp(-{size(pick(0, 1))})",
            f"exp(-{pick('1', 'p', 'a')}*log({monomial()})^2)",
            f"ind(7/5*{size(0)} < {size(pick(0, 1))})",
            f"Phi({pick('1', '-1', 'c')}*log({monomial()}))",
            f"abs(log({monomial()}))",
            f"exp(-abs({monomial()} - 7/5*{monomial()}))",
            f"max(1 - {monomial()}, 0)^{pick('1', 'a')}",
            f"abs({pick('1', '2', 'b')} - {monomial()})^{pick('(-1/2)', '-a', '(a - 1)')}",
            f"exp({monomial()}*(d - {monomial()}))",
        )

    return "*".join(factor() for _ in range(random.randint(1, 2) + len(variables) - 1))


def falls(text, at, direction):
    """Whether the density, with the Jacobian of log coordinates, falls like a power along the curve."""
    heights = []
    for s in (mp.mpf(2) ** 2000, mp.mpf(2) ** 4000):
        place = at | {name: real(at[name]) * s**u for name, u in direction.items()}
        heights.append(value(f"{text}*{'*'.join(direction)}", place, bound=None, digits=40))
    return None if None in heights else heights[1] <= heights[0] / 10**9 or heights[1] < mp.mpf(2) ** -1500


def finite_masses_fall_in_every_direction(random):
    variables = "xy"[: random.randint(1, 2)]
    text = f"{density(random, variables)}/(1 + {' + '.join(variables)})^{random.choice([0, 2, 3, 5])}"
    mass = Mass(defined(text), [NAMES[x] for x in variables], Region())
    if not mass.bounded:
        return False
    assert not mass.unbounded() and not (mass.finite and mass.infinite), text
    steps = [u for u in product(range(-2, 3), repeat=len(variables)) if any(u)]
    for _ in range(3):
        at = parameters(random, coarse=True) | generic(random)
        for u in steps:
            if mass.finite or max(u) >= 0:
                assert falls(text, at, dict(zip(variables, u, strict=True))) is not False, (text, u, at)
    return True


def infinite_masses_rise_in_some_direction(random):
    text = density(random, "x")
    mass = Mass(defined(text), [X], Region())
    if (mass.unbounded() or "").startswith("near"):
        return False  # two poles that meet; no direction shows that
    outward = [1] if mass.unbounded() else [-1, 1] if mass.infinite else []
    for _ in range(3 if outward else 0):
        at = parameters(random, coarse=True) | generic(random)
        assert not all(falls(text, at, {"x": u}) for u in outward), (text, at)
    return outward


@pytest.mark.parametrize(
    ("check", "count"),
    [
        (closed_forms_are_the_integral, 150),
        (quadrature_holds_the_integral, 40),
        (leading_terms_are_approached, 300),
        (degrees_are_right, 300),
        (finite_masses_fall_in_every_direction, 200),
        (infinite_masses_rise_in_some_direction, 150),
    ],
)
def test_random_analysis(check, count):
    run(check, count)
