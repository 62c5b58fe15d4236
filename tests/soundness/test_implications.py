"""What is proved from premises holds for measures that satisfy them, and a counter-measure is one."""

from fractions import Fraction
from itertools import product

import pytest
from soundness.drawing import Drawing
from soundness.oracles import Atom, Oracle, Ray, Rung
from soundness.tally import Verdicts, prove, rounds

import lambdaci

REQUIRED = {"any": [], "explosive": [("E1",)], "graphoid": [("E1",), ("L5",)], "classical": []}


def components(part, size):
    on = [int(name) - 1 for name in part.get("on", range(1, size + 1))]

    def placed(point):
        return dict(zip(on, point, strict=True))

    if part["kind"] == "ray":
        return [Ray(placed(part["direction"]), Fraction(1))]
    if part["kind"] == "atom":
        return [Atom(placed(part["at"]), Fraction(part.get("weight", 1)))]
    if part["kind"] == "ladder":
        masses = part.get("masses", [1] * len(part["points"]))
        return [Rung(placed(point), Fraction(w)) for point, w in zip(part["points"], masses, strict=True)]
    rows = part["generators"]
    words = (
        [1 + sum(int(row[k]) * bit for row, bit in zip(rows, bits, strict=True)) % 2 for k in range(len(on))]
        for bits in product((0, 1), repeat=len(rows))
    )
    return [(Rung if part.get("repeated") else Atom)(placed(word), Fraction(1)) for word in words]


def belongs(oracle, class_):
    """A finite measure on one face has the statements of a random vector."""
    ordinary = len(set(oracle.faces)) <= 1 and not any(infinite for _, infinite in oracle.faces)
    return all(map(oracle.holds, REQUIRED[class_])) and (class_ != "classical" or ordinary)


@pytest.mark.parametrize("class_", REQUIRED)
def test_implications(class_):
    tally = Verdicts(f"implications, {class_}")
    kinds = {"any": ["atoms", "rays"], "classical": ["vector"]}.get(class_, ["ladder", "rays", "recursive"])
    for rng in rounds(f"implications {class_}", 10):
        drawing = Drawing(rng, [rng.choice(kinds)], size=4)
        drawing.nonzero = drawing.kept = drawing.all
        oracle = drawing.oracle()
        if not belongs(oracle, class_):
            continue
        facts = [*drawing.statements(), drawing.graph(), drawing.graph()]
        true = [fact for fact in facts if oracle.holds(fact)]
        given = rng.sample(true, min(len(true), rng.randint(2, 6)))
        problem = lambdaci.Problem({"variables": 4, "class": class_, "given": list(map(drawing.text, given))})
        for fact in rng.sample(facts, 20):
            result = prove(problem, drawing.text(fact))
            right = oracle.holds(fact)
            if result.counter:
                parts = result.counter["measure"]
                counter = Oracle(drawing.all, [each for part in parts for each in components(part, 4)])
                right = (
                    belongs(counter, class_) and all(map(counter.holds, given)) and not counter.holds(fact)
                )
            tally.record(problem, result, right)
    tally.confirm()
