"""Each rule is accepted once, and rejected where one hypothesis is missing."""

import pytest
from asking import density, problem, ray

from lambdaci.errors import Rejected
from lambdaci.measures.facts import parse_fact
from lambdaci.search.prover import Prover

HR = {"kind": "husler-reiss", "variogram": [[0, 1, 3], [1, 0, 2], [3, 2, 0]]}
NEAR = {"kind": "husler-reiss", "variogram": [[0, 1, "3 + 10^-40"], [1, 0, 2], ["3 + 10^-40", 2, 0]]}
LOGISTIC = {"kind": "logistic", "theta": "1/2"}
BAND = "ind(y2 < 2*y3)*ind(y3 < 2*y2)/(y2*y3)^(3/2)/sqrt(2)"
PATH = {"from": "1", "to": "2"}


def chain(first=None, second=None, **keys):
    edges = [{"on": [1, 2], **(first or {"gamma": 1})}, {"on": [2, 3], **(second or {"gamma": 1})}]
    return {"kind": "forest", "edges": edges, **keys}


GAUSSIAN = chain(*[{"kind": "log-gaussian", "rho": "1/2"}] * 2)
FINITE = chain({"density": "exp(-y1 - y2)"}, {"density": "exp(-y2 - y3)"}, margin="exp(-t)")
POSITIVE = density("k(y1, y2)*k(y2, y3)*y2^2")


def infer(parts, rule, fact, *premises, witness=None):
    setting = problem(3, *(parts if isinstance(parts, list) else [parts])).setting
    facts = [parse_fact(text, setting.variables) for text in (fact, *premises)]
    steps = [Prover(setting).decide(premise) for premise in facts[1:]]
    assert [step.fact for step in steps] == facts[1:]
    return setting.infer(rule, facts[0], *steps, witness=witness)


CASES = [
    # The rule, an instance, and changes that spoil it: of the measure, or of the facts.
    (
        "husler-reiss",
        HR,
        ["1 _||_ 3 | 2"],
        [NEAR, [HR, ray(0, 1, 0)], LOGISTIC],
        [["1 _||_ 3"], ["1 _||_ 2 | 3"]],
    ),
    ("husler-reiss-fails", NEAR, ["not 1 _||_ 3 | 2"], [HR, NEAR | {"weight": 0}, [NEAR, HR]], []),
    ("husler-reiss-markov", HR, ["markov(1-2-3)"], [NEAR, [HR, HR]], [["markov(1->2<-3)"], ["markov(1-2)"]]),
    ("husler-reiss-graph", HR, ["minimal(1-2-3)"], [NEAR, HR | {"weight": 0}], [["minimal(1-2-3-1)"]]),
    (
        "power-of-sum",
        LOGISTIC,
        ["not 1 _||_ 3 | 2"],
        [LOGISTIC | {"theta": 1}, LOGISTIC | {"weight": 0}, LOGISTIC | {"on": [1, 2]}, HR],
        [],
    ),
    (
        "glued-separation",
        chain(),
        ["1 _||_ 3 | 2"],
        [[chain(), ray(0, 1, 0)], HR],
        [["1 _||_ 3"], ["1 _||_ 2 | 3"]],
    ),
    (
        "glued-markov",
        chain(),
        ["markov(1-2-3)"],
        [[chain(), chain()]],
        [["markov(1-3-2)"], ["markov(1->2<-3)"]],
    ),
    ("forest-graphoid", chain(), ["graphoid(1,2,3)"], [FINITE, GAUSSIAN, chain(None, {"density": BAND})], []),
    (
        "eta",
        GAUSSIAN,
        ["eta(1, 3) = 5/8"],
        [chain(), GAUSSIAN | {"weight": 0}],
        [["eta(1, 3) = 3/4"], ["faces() = 1"]],
    ),
    ("eta-fails", GAUSSIAN, ["not eta(1, 3) = 3/4"], [chain()], [["not eta(1, 3) = 5/8"]]),
    ("local", HR, ["local(1-2-3)", "markov(1-2-3)"], [], [["local(1-2)", "markov(1-2-3)"], ["local(1-2-3)"]]),
    ("pairwise", HR, ["pairwise(1-2-3)", "1 _||_ 3 | 2"], [], [["pairwise(1-2)", "1 _||_ 3 | 2"]]),
    ("pairwise-needs", ray(1, 1, 1), ["1 _||_ 3 | 2", "pairwise()"], [], [["1 _||_ 3", "pairwise()"]]),
    ("local-needs", HR, ["1 _||_ 3 | 2", "local(1-2-3)"], [], [["1 _||_ 2 | 3", "local(1-2-3)"]]),
    (
        "minimal",
        HR,
        ["minimal(1-2-3)", "markov(1-2-3)", "not markov(1-2)", "not 1 _||_ 2"],
        [],
        [
            ["minimal(1-2-3)", "markov(1-2-3)", "not markov(1-2)"],
            ["minimal(1-2)", "markov(1-2-3)", "not markov()"],
            ["minimal(1-2-3-1)", "markov(1-2-3-1)", "not 1 _||_ 3", "not 1 _||_ 2 | 3", "not 2 _||_ 3 | 1"],
        ],
    ),
    ("minimal-is-markov", HR, ["markov(1-2-3)", "minimal(1-2-3)"], [], [["markov(1-2)", "minimal(1-2-3)"]]),
    (
        "minimal-needs",
        HR,
        ["not markov(1-2)", "minimal(1-2-3)"],
        [],
        [["not markov(1-2-3)", "minimal(1-2-3)"]],
    ),
    (
        "graphoid-positive",
        POSITIVE,
        ["graphoid(1,2,3)"],
        [
            ray(1, 1, 1),
            [POSITIVE, density("y1^-2", 1)],
            [POSITIVE, density("exp(y1 + y2 + y3)", signs="---")],
            density("exp(-y1 - y2 - y3)*ind(y1 < y2)"),
            LOGISTIC | {"theta": 1},
        ],
        [],
    ),
    ("family-graphoid", HR, ["graphoid(1,2,3)"], [[HR, ray(1, 1, 1)], ray(1, 1, 1)], []),
    ("graphoid-instances", HR, ["graphoid(1,2)", "L4"], [], [["graphoid(1,2,3)", "L4"]]),
    ("levy", ray(1, 1, 1), ["levy"], [ray(1, 1, 1, radial="t^-3"), HR | {"power": [1, 1, "1/2"]}], []),
    ("not-levy", ray(1, 1, 1, radial="t^-3"), ["not levy"], [ray(1, 1, 1, radial="t^-2.999")], []),
    (
        "iff",
        HR,
        ["E1 iff 1 < 2", "E1"],
        [],
        [["E1 iff 2 < 1", "E1"], ["E1 iff 1 < 2", "E0"], ["E1 if 1 < 2"], ["E1 iff false"]],
    ),
    ("not-iff", HR, ["not E1 iff false", "E1"], [], [["not E1 if false", "E1"], ["not E1 iff true", "E1"]]),
]


@pytest.mark.parametrize(
    ("rule", "part", "facts", "other_parts", "other_facts"), CASES, ids=[c[0] for c in CASES]
)
def test_rule(rule, part, facts, other_parts, other_facts):
    infer(part, rule, *facts)
    for parts, texts in [
        *((other, facts) for other in other_parts),
        *((part, other) for other in other_facts),
    ]:
        with pytest.raises(Rejected):
            infer(parts, rule, *texts)


@pytest.mark.parametrize(
    ("part", "fact", "witness"),
    [
        (FINITE, "not 1 _||_ 2 | 3", PATH),
        (chain({"gamma": 1, "p": 0}), "not 1 _||_ 2 | 3", PATH),
        (chain(weight=0), "not 1 _||_ 2 | 3", PATH),
        (chain(None, {"density": BAND}), "not 1 _||_ 2 | 3", PATH),
        ([chain(), ray(1, 0, 0)], "not 1 _||_ 2 | 3", PATH),
        (chain(), "not 1 _||_ 3 | 2", {"from": "1", "to": "3"}),
        (chain(), "not 1 _||_ 3 | 2", {"from": "1", "to": "1"}),
        (chain(), "not 1 _||_ 3 | 2", PATH),
        (GAUSSIAN, "not 1 _||_ 3", {"from": "1", "to": "3"}),
    ],
)
def test_open_path(part, fact, witness):
    infer(chain(None, {"density": BAND, "p": "1/2"}), "forest-path", "not 1 _||_ 2 | 3", witness=PATH)
    with pytest.raises(Rejected):
        infer(part, "forest-path", fact, witness=witness)


def test_intersection_must_cover_all_variables():
    setting = problem(3, ray(1, 1, 1)).setting
    within = setting.infer("graphoid-positive", parse_fact("graphoid(1)", setting.variables))
    with pytest.raises(Rejected):
        setting.infer("graphoid", parse_fact("L5", setting.variables), within)
