"""Verdicts on random measures against the oracles, however the measure is written."""

from fractions import Fraction

import pytest
from soundness import oracles
from soundness.drawing import Drawing
from soundness.tally import Verdicts, prove, rounds

MIXTURES = [
    "atoms",
    "ladder",
    "ray",
    "ray",
    "power_of_sum",
    "logistic",
    "husler_reiss",
    "recursive",
    "forest",
    "exponent",
]
KINDS = {
    "atoms": 40,
    "steps": 4,
    "ladder": 12,
    "rays": 20,
    "recursive": 20,
    "products": 4,
    "power_of_sum": 3,
    "logistic": 4,
    "husler_reiss": 5,
    "forest": 6,
    "triangle": 4,
    "exponent": 5,
    "mixtures": 10,
}
SPECIAL = [Fraction(0), Fraction(1, 2), Fraction(1), Fraction(1, 3), Fraction(2, 3)]


def draw(rng, kind, **keys):
    return Drawing(rng, rng.choices(MIXTURES, k=rng.randint(2, 3)) if kind == "mixtures" else [kind], **keys)


def broken_axioms(verdicts, variables, explosive):
    """Instances of (L2), (L3) and (L4) that the verdicts contradict. One of each mirror pair was asked."""

    def verdict(a, b, c):
        return verdicts.get(("independent", a, b, c)) or verdicts.get(("independent", b, a, c))

    for a, b, c, d in oracles.disjoint_sets(variables, 4):
        whole, parts = verdict(a, b | d, c), (verdict(a, b, c), verdict(a, d, b | c))
        if whole == "proved" and "refuted" in parts:
            yield a, b, c, d
        if explosive and whole == "refuted" and parts == ("proved", "proved"):
            yield a, b, c, d


@pytest.mark.parametrize("kind", KINDS)
def test_verdicts_are_true_in_every_spelling(kind):
    tally = Verdicts(kind)
    for rng in rounds(kind, KINDS[kind]):
        drawing = draw(rng, kind)
        facts, oracle = drawing.statements() + drawing.others(), drawing.oracle()
        problem = drawing.problem()
        found = {fact: tally.ask(problem, drawing.text(fact), oracle.holds(fact)).verdict for fact in facts}
        assert not list(broken_axioms(found, drawing.kept, found["E1",] == "proved")), str(problem)
        problem = drawing.problem(disguised=True)
        for fact in rng.sample(facts, min(len(facts), 16)):
            mirrored = (fact[0], fact[2], fact[1], fact[3]) if len(fact) == 4 else fact
            tally.ask(problem, drawing.text(mirrored), oracle.holds(fact))
    tally.confirm()


@pytest.mark.parametrize("kind", [kind for kind in KINDS if KINDS[kind] >= 4])
def test_a_verdict_on_a_range_is_true_at_its_values(kind):
    tally = Verdicts(f"{kind}, with a parameter")
    for rng in rounds(f"range {kind}", KINDS[kind] // 4):
        drawing = draw(rng, kind, parametric=True, size=3)
        problem, values = drawing.problem(rng.random() < 0.3), [*SPECIAL, Fraction(rng.randrange(1, 97), 97)]
        fixed = problem.at({"p": str(value := rng.choice(values))})
        for fact in drawing.statements() + rng.sample(drawing.others(), 3):
            tally.ask(fixed, drawing.text(fact), drawing.oracle(value).holds(fact))
            for word, wanted in (("", True), ("never ", False)):
                result = prove(problem, word + drawing.text(fact))
                if result.verdict == "refuted":
                    p = Fraction(result.parameters["p"])
                    right = 0 <= p <= 1 and drawing.oracle(p).holds(fact) != wanted
                else:
                    right = all(drawing.oracle(p).holds(fact) == wanted for p in values)
                tally.record(problem, result, right)
    tally.confirm()


def test_the_two_oracles_agree_on_atoms():
    seen = set()
    for rng in rounds("oracles", 15):
        drawing = Drawing(rng, ["atoms"])
        literal = drawing.oracle()
        by_kernels = oracles.Oracle(drawing.kept, literal.components)
        for fact in drawing.statements():
            assert literal.holds(fact) == by_kernels.holds(fact)
            seen.add(literal.holds(fact))
    assert seen == {True, False}
