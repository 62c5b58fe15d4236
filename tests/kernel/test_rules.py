"""Each rule accepts a right step and rejects steps that are nearly right."""

import shutil
import tomllib

import pytest
from asking import atom, density, problem, ray

from lambdaci.errors import Rejected
from lambdaci.kernel.certificates import verify
from lambdaci.kernel.proofs import replay
from lambdaci.kernel.rules import read_rulebook, rulebook, shipped
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import parse_fact
from lambdaci.measures.variables import Variables

FIVE = Variables(list("12345"))
CHAIN = "k(y1, y2)*k(y2, y3)*y2^2"

# Rule: the right step, then near misses; each is written "premise & premise => conclusion".
LOGICAL = {
    "L1": ["1 _||_ 2,4 | 3 => 2,4 _||_ 1 | 3", "1 _||_ 2 | 3 => 3 _||_ 2 | 1", "1 _||_ 2 | 3 => 2 _||_ 1"],
    "L2": [
        "1 _||_ 2,4 | 3 => 1 _||_ 2 | 3",
        "1 _||_ 2 | 3 => 1 _||_ 2,4 | 3",
        "1 _||_ 2 | 3,4 => 1 _||_ 2 | 3",
    ],
    "L3": [
        "1 _||_ 2,4 | 3 => 1 _||_ 2 | 3,4",
        "1 _||_ 2 | 3 => 1 _||_ 2 | 3,4",
        "1 _||_ 2 | 3,4 => 1 _||_ 2,4 | 3",
    ],
    "L4": [
        "1 _||_ 2 | 3 & 1 _||_ 4 | 2,3 & L4 => 1 _||_ 2,4 | 3",
        "1 _||_ 2 | 3 & 1 _||_ 4 | 2,3 => 1 _||_ 2,4 | 3",
        "1 _||_ 2 | 3 & 1 _||_ 4 | 2,3 & E0 => 1 _||_ 2,4 | 3",
        "1 _||_ 2 | 3 & 1 _||_ 4 | 3 & L4 => 1 _||_ 2,4 | 3",
        "1 _||_ 3 & 1 _||_ 2 | 3,4 & L4 => 1 _||_ 2,3",
        "1 _||_ 2 | 3 & 5 _||_ 4 | 2,3 & L4 => 1 _||_ 2,4 | 3",
    ],
    "L5": [
        "1 _||_ 2 | 3,4 & 1 _||_ 3 | 2,4 & L5 => 1 _||_ 2,3 | 4",
        "1 _||_ 2 | 3,4 & 1 _||_ 3 | 2,4 & L4 => 1 _||_ 2,3 | 4",
        "1 _||_ 2 | 3,4 & 1 _||_ 3 | 2,4 & L5 => 1 _||_ 2,3",
        "1 _||_ 2 | 3,4 & 1 _||_ 3 | 2,5 & L5 => 1 _||_ 2,3 | 4",
    ],
    "L1-holds": ["=> L1", "=> L5", "=> not L1"],
    "L2-holds": ["=> L2", "=> L4"],
    "L3-holds": ["=> L3", "=> L4"],
    "L4-holds": ["E1 => L4", "E0 => L4", "E1 => L5", "not E1 => L4", "=> L4"],
    "valid": ["nonnegative & B => valid", "B & B => valid", "nonnegative => valid"],
    "E1-gives-E0": ["E1 => E0", "E0 => E1"],
    "kernel": [
        "restricted(1; 2; 3) & kernel(1; 2; 3) => 1 _||_ 2 | 3",
        "kernel(1; 2; 3) => 1 _||_ 2 | 3",
        "restricted(1; 2; 3,4) & kernel(1; 2; 3) => 1 _||_ 2 | 3",
        "restricted(1; 2; 3) & kernel(1; 2; 3) => 1 _||_ 2",
    ],
    "kernel-needed": ["1 _||_ 2 | 3 => kernel(1; 2; 3)", "1 _||_ 2 | 3 => kernel(1; 3; 2)"],
    "restriction": ["1 _||_ 2 | 3 => restricted(1; 2; 3)", "1 _||_ 2 => restricted(1; 2; 3)"],
    "unconditional": [
        "restricted(1; 2; {}) => 1 _||_ 2",
        "restricted(1; 2; 3) => 1 _||_ 2 | 3",
        "restricted(1; 2; 3) => 1 _||_ 2",
    ],
    "support": [
        "null(1; 2; 3) => restricted(1; 2; 3)",
        "null(1; 2; 3) => 1 _||_ 2 | 3",
        "null(1; 1; 3) => restricted(1; 1; 3)",
    ],
    "support-needed": [
        "restricted(1; 2; 3) & E1 => null(1; 2; 3)",
        "restricted(1; 2; 3) & E0 => null(1; 2; 3)",
        "restricted(1; 2; 3) & E1 => null(1; 2; {})",
    ],
    "support-needed-E0": [
        "restricted(1; 2; {}) & E0 => null(1; 2; {})",
        "restricted(1; 2; 3) & E0 => null(1; 2; 3)",
    ],
    "modified-factorisation": [
        "factorises(1; 2; 3) & E1 => 1 _||_ 2 | 3",
        "factorises(1; 2; 3) & E0 => 1 _||_ 2 | 3",
    ],
}


def match(name, text):
    premises, conclusion = text.split("=>")
    facts = [parse_fact(part, FIVE) for part in premises.split("&") if part.strip()]
    rulebook().rules[name].match(facts, parse_fact(conclusion, FIVE))


@pytest.mark.parametrize("name", LOGICAL)
def test_logical_rules(name):
    right, *misses = LOGICAL[name]
    match(name, right)
    for miss in misses:
        with pytest.raises(Rejected):
            match(name, miss)


def step(rule, fact, *cited, **witness):
    return {"rule": rule, "fact": fact, "from": list(cited), "witness": witness}


def corners(near=None, **changes):
    return {
        "given": {"3": "y3"},
        "rows": [{"1": "y1"}] * 2,
        "columns": [{"2": "y2"}] * 2,
        **({"near": near} if near else {}),
    } | changes


NEAR = {"y1": "1", "y1'": "2", "y2": "3", "y2'": "5", "y3": "7"}
DEPENDENT, PRODUCT = problem(3, density(CHAIN)), problem(3, density("k(y1, y3)*k(y3, y2)*y3^2"))
DIAGONAL, AXES = problem(2, ray(1, 1)), problem(2, ray(1, 0), ray(0, 1))
FINITE = problem(2, density("exp(-y1 - y2)"), density("exp(-y1)", 1))
MAYBE = problem(2, ray(1, 1, weight="p"), parameters={"p": "[0, 1]"})
E0_ONLY = problem(3, density("exp(-y1 - y2)", 1, 2), ray(1, 1, 1))
HARD = ray(1, 1, radial="t^-2*gamma(1 + 1/(1 + t))")
SQUARE = [atom(1, 1), atom(1, 2), atom(2, 1)]
ATOMS = {"rows": [{"1": "1"}, {"1": "2"}], "columns": [{"2": "1"}, {"2": "2"}]}
APART = {"rows": [{"1": "1"}, {}], "columns": [{}, {"2": "1"}]}
NULL_HALF = [step("null", "null(1; 2; 3)"), step("support", "restricted(1; 2; 3)", 1)]
PROVED = [*NULL_HALF, step("factorisation", "kernel(1; 2; 3)"), step("kernel", "1 _||_ 2 | 3", 2, 3)]
E1, NONNEGATIVE = step("E1", "E1"), step("nonnegative", "nonnegative")
MARKOV = [*PROVED, step("markov", "markov(1-3, 2-3)", 4)]


def denying(rule, fact, *cited):
    return step(rule, fact, *cited) | {"contrapose": 0}


def cases(*branches, on="p"):
    return {"rule": "cases", "fact": "E1", "witness": {"on": on}, "branches": list(branches)}


# Rule: the right (problem, steps), then near misses, which must fail at their last step.
COMPUTED = {
    "trivial": [(AXES, [step("trivial", "1 _||_ {}")]), (AXES, [step("trivial", "1 _||_ 2")])],
    "assume": [
        (problem(2, HARD, assume=["B"]), [step("assume", "B")]),
        (problem(2, HARD, assume=["B"]), [step("assume", "E1")]),
        (problem(2, HARD, assume=["B"]), [step("assume", "not B")]),
        (problem(2, HARD), [step("assume", "B")]),
    ],
    "cases": [
        (MAYBE, [cases(None, [E1], [E1])]),
        (MAYBE, [cases(None, None, [E1])]),
        (MAYBE, [cases(None, [step("E0", "E0")], [E1])]),
        (MAYBE, [cases([E1], [E1], [E1], on="1/p")]),
        (MAYBE, [cases([E1], [E1], [E1], on="y1")]),
    ],
    "nonnegative": [
        (MAYBE, [NONNEGATIVE]),
        (problem(2, ray(1, 1, weight="p"), parameters={"p": "[-1/9^9, 1]"}), [NONNEGATIVE]),
    ],
    "B": [
        (problem(1, ray(1, radial="t^-1.001")), [NONNEGATIVE, step("B", "B", 1)]),
        (problem(1, ray(1, radial="t^-1")), [NONNEGATIVE, step("B", "B", 1)]),
        (problem(2, HARD), [NONNEGATIVE, step("B", "B", 1)]),
    ],
    "E0": [(E0_ONLY, [step("E0", "E0")]), (FINITE, [step("E0", "E0")])],
    "E1": [(MAYBE, [E1]), (E0_ONLY, [E1]), (problem(1, ray(1, radial="exp(-t)*t^-0.999")), [E1])],
    "not-E0": [
        (FINITE, [step("not-E0", "not E0", variable="1", within="1,2")]),
        (E0_ONLY, [step("not-E0", "not E0", variable="1", within="1,2")]),
        (E0_ONLY, [step("not-E0", "not E0", variable="1", within="1,2,3")]),
    ],
    "not-E1": [
        (E0_ONLY, [step("not-E1", "not E1", variable="1", within="1,2")]),
        (E0_ONLY, [step("not-E1", "not E1", variable="1", within="1")]),
        (problem(1, ray(1, radial="exp(-t)/t")), [step("not-E1", "not E1", variable="1", within="1")]),
    ],
    "null": [(AXES, [step("null", "null(1; 2; {})")]), (MAYBE, [step("null", "null(1; 2; {})")])],
    "not-null": [
        (DIAGONAL, [step("not-null", "not null(1; 2; {})")]),
        (MAYBE, [step("not-null", "not null(1; 2; {})")]),
        (
            problem(2, density("k(y1, y2)*ind(y1 <= y2)*ind(y2 <= y1)")),
            [step("not-null", "not null(1; 2; {})")],
        ),
    ],
    "charged": [(DIAGONAL, [step("charged", "charged(1,2)")]), (DIAGONAL, [step("charged", "charged(1)")])],
    "not-charged": [
        (DIAGONAL, [step("not-charged", "not charged(1)")]),
        (MAYBE, [step("not-charged", "not charged(1,2)")]),
    ],
    "explodes-jointly": [
        (DIAGONAL, [step("explodes-jointly", "not restricted(1; 2; {})", variable="1")]),
        (FINITE, [step("explodes-jointly", "not restricted(1; 2; {})", variable="1")]),
        (AXES, [step("explodes-jointly", "not restricted(1; 2; {})", variable="1")]),
        (E0_ONLY, [step("explodes-jointly", "not restricted(1; 2; 3)", variable="1")]),
    ],
    "test-class": [
        (FINITE, [step("test-class", "restricted(1; 2; {})")]),
        (problem(2, *SQUARE), [step("test-class", "restricted(1; 2; {})")]),
        (problem(2, ray(1, 1, radial="exp(-t)")), [step("test-class", "restricted(1; 2; {})")]),
        (
            problem(2, {"kind": "ladder", "points": [[1, 1]], "masses": [1]}),
            [step("test-class", "restricted(1; 2; {})")],
        ),
    ],
    "test-class-fails": [
        (problem(2, *SQUARE), [step("test-class-fails", "not restricted(1; 2; {})", **ATOMS)]),
        (problem(2, *SQUARE, atom(2, 2)), [step("test-class-fails", "not restricted(1; 2; {})", **ATOMS)]),
        (problem(2, atom(1, 0), atom(0, 1)), [step("test-class-fails", "not restricted(1; 2; {})", **APART)]),
    ],
    "test-class-tied": [
        (DIAGONAL, [step("test-class-tied", "not restricted(1; 2; {})")]),
        (MAYBE, [step("test-class-tied", "not restricted(1; 2; {})")]),
        (problem(2, atom(1, 1)), [step("test-class-tied", "not restricted(1; 2; {})")]),
    ],
    "factorisation": [
        (PRODUCT, [step("factorisation", "kernel(1; 2; 3)")]),
        (DEPENDENT, [step("factorisation", "kernel(1; 2; 3)")]),
        (
            problem(3, ray(1, 0, 1), ray(0, 1, "a"), parameters={"a": "(-1, 1/9^9)"}),
            [step("factorisation", "kernel(1; 2; 3)")],
        ),
        (
            problem(3, density("k(y1, y3)*k(y3, y2)*y3^2*(1 + 10^-99*ind(y1 < y2))")),
            [step("factorisation", "kernel(1; 2; 3)")],
        ),
    ],
    "factorisation-fails": [
        (DEPENDENT, [step("factorisation-fails", "not kernel(1; 2; 3)", **corners(NEAR))]),
        (PRODUCT, [step("factorisation-fails", "not kernel(1; 2; 3)", **corners(NEAR))]),
        (PRODUCT, [step("factorisation-fails", "not kernel(1; 2; 3)", **corners())]),
        (DEPENDENT, [step("factorisation-fails", "not kernel(1; 2; 3)", **corners(NEAR | {"y1'": "1"}))]),
        (DEPENDENT, [step("factorisation-fails", "not kernel(1; 2; 3)", **corners(NEAR | {"y1": "-2"}))]),
        (
            DEPENDENT,
            [step("factorisation-fails", "not kernel(1; 2; 3)", **corners(NEAR, given={"3": "-y3"}))],
        ),
        (
            problem(3, density("k(y1, y3)*k(y3, y2)*y3^2*(1 + ind(y1 <= y2)*ind(y2 <= y1))")),
            [step("factorisation-fails", "not kernel(1; 2; 3)", **corners(NEAR | {"y2": "1"}))],
        ),
    ],
    "kernel-tied": [
        (
            problem(3, {"kind": "exponent", "V": "sqrt(max(1/y1, 1/y2)^2 + 1/y3^2)"}),
            [step("kernel-tied", "not kernel(1; 2; 3)", given={"3": "y3"})],
        ),
        (problem(3, ray(1, 1, 1)), [step("kernel-tied", "not kernel(1; 2; 3)", given={"3": "y3"})]),
    ],
    "modified-densities": [
        (PRODUCT, [step("modified-densities", "factorises(1; 2; 3)")]),
        (DEPENDENT, [step("modified-densities", "factorises(1; 2; 3)")]),
        (problem(3, density("k(y1, y2)", 1, 2)), [step("modified-densities", "factorises(1; 2; 3)")]),
        (problem(3, ray(1, 1, 1)), [step("modified-densities", "factorises(1; 2; 3)")]),
    ],
    "modified-densities-differ": [
        (DEPENDENT, [step("modified-densities-differ", "not factorises(1; 2; 3)")]),
        (AXES, [step("modified-densities-differ", "not factorises(1; 2; {})")]),
    ],
    "modified-factorisation-needed": [
        (PRODUCT, [*PROVED, E1, step("modified-factorisation-needed", "factorises(1; 2; 3)", 4, 5)]),
        (
            problem(3, ray(1, 1, 1)),
            [*PROVED, E1, step("modified-factorisation-needed", "factorises(1; 2; 3)", 4, 5)],
        ),
    ],
    "identity": [
        (DEPENDENT, [step("identity", "density(y2) = y2^-2")]),
        (DEPENDENT, [step("identity", "density(y2) = y2^-2 + 10^-99")]),
        (MAYBE, [step("identity", "density(y2) = y2^-2")]),
    ],
    "identity-fails": [
        (DEPENDENT, [step("identity-fails", "not density(y2) = 2*y2^-2")]),
        (DEPENDENT, [step("identity-fails", "not density(y2) = y2^-2*(1 + ind(y2 <= 1)*ind(y2 >= 1))")]),
        (MAYBE, [step("identity-fails", "not density(y2) = y2^-2")]),
    ],
    "markov": [
        (PRODUCT, MARKOV),
        (PRODUCT, [*PROVED, step("markov", "markov(1-2, 2-3)", 4)]),
        (PRODUCT, [*PROVED, step("markov", "markov(1-3)", 4)]),
        (PRODUCT, [*PROVED, step("markov", "markov(1->3, 2->3)", 4)]),
    ],
    "separation": [
        (PRODUCT, [*MARKOV, step("separation", "2 _||_ 1 | 3", 5)]),
        (PRODUCT, [*MARKOV, step("separation", "2 _||_ 1", 5)]),
        (
            DIAGONAL,
            [
                step("explodes-jointly", "not restricted(1; 2; {})", variable="1"),
                denying("restriction", "not 1 _||_ 2", 1),
                denying("separation", "not markov(1-2)", 2),
            ],
        ),
    ],
    "L4-instances": [
        (AXES, [step("L4-instances", "L4")]),
        (PRODUCT, [*PROVED, step("L4-instances", "L4", 4)]),
    ],
    "L5-instances": [
        (AXES, [step("L5-instances", "L5")]),
        (PRODUCT, [*PROVED, step("L5-instances", "L5", 4)]),
    ],
}


@pytest.mark.parametrize("name", COMPUTED)
def test_computed_rules(name):
    (measure, steps), *misses = COMPUTED[name]
    assert replay(measure.setting, Entry(steps)).rule.name == name
    for measure, steps in misses:
        if steps[:-1]:
            replay(measure.setting, Entry(steps[:-1]))
        with pytest.raises((Rejected, ValueError)):
            replay(measure.setting, Entry(steps))


def test_every_rule_of_these_files_has_near_misses():
    files = [shipped("rules") / f"{name}.toml" for name in ("axioms", "measures", "computed", "densities")]
    names = {
        rule["name"] for path in files for rule in tomllib.loads(path.read_text(encoding="utf-8"))["rule"]
    }
    assert names <= {*LOGICAL, *COMPUTED}


def test_a_step_cannot_cite_itself_or_a_later_one():
    for cited in (0, 1, 2, -1):
        with pytest.raises(Rejected, match="earlier steps"):
            replay(AXES.setting, Entry([step("L1", "1 _||_ 2", cited), step("L1", "2 _||_ 1", 1)]))


def test_without_l4_in_the_files_the_proofs_that_need_it_stop_verifying(tmp_path):
    shutil.copytree(shipped("rules"), tmp_path, dirs_exist_ok=True)
    path = tmp_path / "axioms.toml"
    blocks = path.read_text(encoding="utf-8").split("[[rule]]")
    path.write_text(
        "[[rule]]".join(block for block in blocks if 'name = "L4"' not in block), encoding="utf-8"
    )
    book = read_rulebook(tmp_path)
    example = problem(3, atom(0, 0, 1), atom(1, 1, 1))
    needs, free = (example.certificate([example.prove(claim)]) for claim in ("L4", "1 _||_ 2"))
    assert len(list(verify(needs))) == len(list(verify(free, book))) == 1
    with pytest.raises(Rejected, match="no rule 'L4'"):
        list(verify(needs, book))
