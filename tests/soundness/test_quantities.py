"""The masses and the densities that identity claims rest on, against the oracles."""

from fractions import Fraction
from itertools import product
from math import factorial, prod
from operator import le, lt

import pytest
from asking import atom, density, problem
from soundness import oracles
from soundness.drawing import Drawing
from soundness.tally import COUNTS, Verdicts, rounds

from lambdaci.errors import Undecided


def mass(oracle, box):
    """Of low < y_v ≤ high for each v in the box, for atoms and for rays with the radial density t⁻²."""
    total = Fraction(0)
    for each in oracle.components:
        if isinstance(each, oracles.Atom):
            total += each.mass * all(low < each.point.get(v, 0) <= high for v, (low, high) in box.items())
        elif all(low < 0 <= high for v, (low, high) in box.items() if v not in each.face):
            ends = [sorted(x / each.axes[0][v] for x in box[v]) for v in each.face & set(box)]
            first, last = max(0, *(low for low, _ in ends)), min(high for _, high in ends)
            total += each.mass * (1 / first - 1 / last) if first < last else 0
    return total


def test_masses_of_boxes_whose_walls_hold_atoms():
    tally = Verdicts("masses of boxes")
    for rng in rounds("walls", 6):
        size = rng.randint(2, 3)
        atoms = [([rng.randint(1, 4) for _ in range(size)], rng.randint(1, 9)) for _ in range(6)]
        names = [f"y{v + 1}" for v in range(size)]
        dirichlet = density(f"{factorial(size)}/({' + '.join(names)})^{size + 1}")
        measure = problem(size, dirichlet, *(atom(*at, weight=weight) for at, weight in atoms))
        box = [(*sorted(rng.sample(range(1, 5), 2)), *rng.choices([lt, le], k=2)) for _ in names]
        # All coordinates exceed y with the mass 1/Σy.
        corners = product(*(((low, 1), (high, -1)) for low, high, *_ in box))
        value = sum(Fraction(prod(sign for _, sign in c), sum(y for y, _ in c)) for c in corners)
        for at, weight in atoms:
            value += weight * all(
                f(low, y) and g(y, high) for y, (low, high, f, g) in zip(at, box, strict=True)
            )
        signs = {lt: "<", le: "<="}
        tests = (f"{a} {signs[f]} {y} {signs[g]} {b}" for y, (a, b, f, g) in zip(names, box, strict=True))
        tally.ask(measure, f"mass({', '.join(tests)}) = {value}", True)
    tally.confirm()


def test_masses_of_boxes():
    tally = Verdicts("masses of boxes")
    for rng in rounds("boxes", 25):
        drawing = Drawing(rng, rng.choices(["atoms", "rays", "recursive"], k=2), radials=["T^-2"])
        problem = drawing.problem()
        for _ in range(4):
            first, *others = drawing.face(among=drawing.kept)
            box = {v: sorted(Fraction(k, 2) for k in rng.sample(range(-4, 9), 2)) for v in others}
            box[first] = Fraction(1, rng.randint(1, 3)), Fraction(rng.randint(2, 5))
            tests = ", ".join(f"{low} < y{v + 1} <= {high}" for v, (low, high) in box.items())
            value = mass(drawing.oracle(), box)
            tally.ask(problem, f"mass({tests}) = {value}", True)
            tally.ask(problem, f"mass({tests}) = {value} + 10^-30", False)
    tally.confirm()


@pytest.mark.parametrize("kind", ["logistic", "husler_reiss", "forest", "power_of_sum", "products"])
def test_marginal_densities(kind):
    counts = COUNTS[f"densities at a point: {kind}"]
    for rng in rounds(f"densities {kind}", 5):
        drawing = Drawing(rng, [kind])
        keep = frozenset(drawing.face(among=drawing.kept))
        marginal = drawing.problem().marginal(*(v + 1 for v in keep))
        sites = {}
        for each in drawing.oracle().components:
            for point, value in each.sites(keep, keep) if each.face & keep else ():
                key = tuple((v, size) for v, (_, size) in sorted(point.items()))
                sites[key] = sites.get(key, 0) + value
        for point, value in rng.sample(sorted(sites.items()), min(2, len(sites))):
            try:
                formula = marginal.face_density(*(v + 1 for v, _ in point))
            except Undecided:
                counts["unknown"] += 1
                continue
            sizes = {f"y{v + 1}": size for v, size in point}
            found = formula.subs({x: sizes[x.name] for x in formula.free_symbols}).evalf(15)
            assert float(found) == pytest.approx(float(value), rel=1e-9), f"{formula}\n{marginal}"
            counts["right"] += 1
    assert counts["right"] > counts["unknown"]
