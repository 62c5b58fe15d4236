"""No certificate for a false verdict is accepted, and no rule leads from true facts to a false one."""

import json
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction
from itertools import product

import pytest
from soundness.drawing import Drawing
from soundness.tally import COUNTS, rounds

import lambdaci
from lambdaci.api.verifying import verify
from lambdaci.errors import BadInput, Rejected
from lambdaci.kernel.checks.minors import written
from lambdaci.kernel.rules import rulebook
from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import parse_fact
from lambdaci.measures.fibres import fibres
from lambdaci.measures.variables import members
from lambdaci.search.export import dump

KINDS = ["atoms", "atoms", "rays", "rays", "ladder", "recursive", "recursive", "forest", "husler_reiss"]
RULES = rulebook().rules
MINORS = {"restricted": "test-class-fails", "kernel": "factorisation-fails"}
OTHER = {"proved": "refuted", "refuted": "proved"}


def denial(text):
    return text.removeprefix("not ") if text.startswith("not ") else f"not {text}"


def steps_in(value):
    """Every step, at any depth."""
    if isinstance(value, dict) and "fact" in value:
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from steps_in(inner)


class Forger:
    """Each way of forging takes a sound result, and gives a would-be proof of the other verdict."""

    def __init__(self, rng, problem, results):
        self.rng, self.problem = rng, problem
        self.results = [result for result in results if result.verdict != "unknown"]
        self.proofs = [result.proof for result in self.results]
        self.steps = list(steps_in(self.proofs))

    def forge(self, way, result):
        self.claim, self.verdict = result.claim, OTHER[result.verdict]
        self.goal = self.claim if self.verdict == "proved" else f"not {self.claim}"
        proof = json.loads(json.dumps(getattr(self, way)(deepcopy(result.proof))))
        if self.verdict == "proved":
            proof.pop("at", None)
        results = [{"claim": self.claim, "verdict": self.verdict, "proof": proof}]
        return self.problem.certificate([]) | {"results": results}

    def _ending(self, proof, **step):
        """After steps that are all right, so that only the last is at stake."""
        steps = proof.get("steps", [])
        cited = self.rng.choices(range(1, len(steps) + 1), k=self.rng.randrange(4)) if steps else []
        return {key: proof[key] for key in ("valid", "at") if key in proof} | {
            "steps": [*steps, {"fact": self.goal, "from": cited} | step]
        }

    def verdict_only(self, proof):
        return proof

    def claim_only(self, proof):
        return deepcopy(
            self.rng.choice([r.proof for r in self.results if r.verdict == self.verdict] or [proof])
        )

    def last_fact(self, proof):
        proof = self.claim_only(proof)
        for step in proof.get("steps", [])[-1:]:
            for other in [each for each in steps_in(proof["steps"]) if each["fact"] == step["fact"]]:
                other["fact"] = self.goal
        return proof

    def all_facts_denied(self, proof):
        for step in steps_in(proof.get("steps")):
            step["fact"] = denial(step["fact"])
            opposites = [f"not-{step['rule']}", step["rule"].removeprefix("not-"), f"{step['rule']}-fails"]
            step["rule"] = next((x for x in opposites if x in RULES and x != step["rule"]), step["rule"])
        return proof

    def witness(self, proof):
        proof = self.last_fact(proof)
        witnesses = [step["witness"] for step in self.steps if "witness" in step] or [{}]
        for step in steps_in(proof.get("steps")):
            step["witness"] = step.get("witness", {}) | self.rng.choice(witnesses)
        return proof

    def self_citation(self, proof):
        count = len(proof.get("steps", []))
        return self._ending(proof, rule="L2", **{"from": [self.rng.choice([count + 1, count + 2, 0, -1])]})

    def any_rule(self, proof):
        backwards = {"contrapose": self.rng.randrange(-1, 3)} if self.rng.random() < 0.4 else {}
        witness = self.rng.choice(self.steps or [{}]).get("witness", {})
        return self._ending(proof, rule=self.rng.choice(sorted(RULES)), witness=witness, **backwards)

    def spliced(self, proof):
        steps = proof.get("steps", [])
        for other in self.rng.choices(self.proofs, k=2):
            shift = len(steps)
            steps += [
                step | {"from": [k + shift for k in step.get("from", [])]} for step in other.get("steps", [])
            ]
        return self._ending(
            proof | {"steps": steps}, rule=self.rng.choice(["L1", "L2", "L3", "L4", "kernel"])
        )

    def no_cases(self, proof):
        branches = self.rng.choice([[None] * 3, [[]] * 3, [], [proof.get("steps")] * 3])
        return self._ending(
            proof, rule="cases", witness={"on": self.rng.choice(["0", "1", "p"])}, branches=branches
        )


WAYS = [name for name in vars(Forger) if not name.startswith("_") and name != "forge"]


def about_measures(count):
    for rng in rounds("forgeries", count):
        drawing = Drawing(rng, [rng.choice(KINDS)])
        problem, oracle = drawing.problem(), drawing.oracle()
        facts = [*rng.sample(drawing.statements(), min(8, len(drawing.statements()))), *drawing.others()]
        results = {fact: problem.prove(drawing.text(fact)) for fact in facts}
        forger = Forger(rng, problem, results.values())
        for way in WAYS * 2:
            yield way.replace("_", " "), forger.forge(way, rng.choice(forger.results))
        # The sound proofs, for another measure of which the verdict is false.
        other = Drawing(rng, [rng.choice(KINDS)], size=drawing.size)
        other.nonzero, other.kept = drawing.nonzero, drawing.kept
        for fact, result in results.items():
            if result.verdict != "unknown" and other.oracle().holds(fact) != oracle.holds(fact):
                yield "problem", other.problem().certificate([result])


def about_ranges(count):
    """Proofs that are right for some values of p, offered for all, or for a value out of range."""
    for rng in rounds("forged ranges", count):
        drawing = Drawing(rng, [rng.choice(KINDS)], parametric=True, size=3)
        problem = drawing.problem()
        for fact in drawing.statements():
            claim = drawing.text(fact)
            truth = {p: drawing.oracle(Fraction(p)).holds(fact) for p in ("0", "1/2", "1", "2/7")}
            if len(set(truth.values())) < 2:
                continue
            valid = problem.prove("B").proof["valid"]
            local = {p: problem.at({"p": p}).prove(claim).proof["steps"] for p in truth}
            for p, holds in truth.items():
                text, shown = (claim, claim) if holds else (f"never {claim}", f"not {claim}")

                def forged(verdict, ranges="[0, 1]", text=text, valid=valid, problem=problem, **proof):
                    results = [{"claim": text, "verdict": verdict, "proof": {"valid": valid, **proof}}]
                    tables = problem.tables | {"parameters": {"p": ranges}}
                    return {"format": 1, "problem": tables, "results": results}

                yield "one value for all", forged("proved", steps=local[p])
                for branches in ([None, local[p], None], [local[p]] * 3, [[], local[p], []], [local[p]]):
                    cases = {
                        "fact": shown,
                        "rule": "cases",
                        "witness": {"on": f"p - {p}"},
                        "branches": branches,
                    }
                    yield "dropped case", forged("proved", steps=[cases])
                for other in [q for q in truth if truth[q] != holds]:
                    for at in ({"p": p}, {"p": other}, {}, {"p": "p"}):
                        yield "at", forged("refuted", f"[{p}, {p}]", at=at, steps=local[other])
                    yield (
                        "at",
                        forged("refuted", at={"p": p}, steps=local[other])
                        | {"problem": problem.tables | {"constraints": [f"p = {p}"]}},
                    )
                    if other in ("0", "1") and sum(truth[q] != holds for q in truth) == 1:
                        near = "(0, 1/1000]" if other == "0" else "[999/1000, 1)"
                        yield "at", forged("refuted", near, at={"p": other}, steps=local[other])


def about_premises(count):
    for rng in rounds("forged implications", count):
        drawing = Drawing(rng, [], size=4)
        drawing.nonzero = drawing.kept = drawing.all
        claims = [drawing.text(fact) for fact in rng.sample(drawing.statements(), 14)]
        tables = {"variables": 4, "class": rng.choice(["any", "explosive", "classical"]), "given": claims[:3]}
        problem = lambdaci.Problem(tables)
        forger = Forger(rng, problem, map(problem.prove, claims[2:]))
        for way in WAYS * 2:
            yield f"premises, {way.replace('_', ' ')}", forger.forge(way, rng.choice(forger.results))
        for result in forger.results:
            given = [] if result.verdict == "proved" else [*claims[:3], result.claim]
            yield "premises, problem", problem.certificate([result]) | {"problem": tables | {"given": given}}


@pytest.mark.parametrize(("source", "count"), [(about_measures, 25), (about_ranges, 25), (about_premises, 6)])
def test_forgeries_are_rejected_with_and_without_assertions(source, count):
    forgeries = list(source(count))
    accepted = []
    for way, certificate in forgeries:
        try:
            verify(certificate)
            accepted.append(certificate)
        except Rejected:
            COUNTS[f"forgeries: {way}"]["rejected"] += 1
    assert len(forgeries) > count
    assert not accepted, json.dumps(accepted[0])
    # The sound one at the end shows that the script can accept.
    sound = lambdaci.Problem({"variables": 2, "given": ["1 _||_ 2"]})
    certificates = [
        *(certificate for _, certificate in forgeries),
        sound.certificate([sound.prove("2 _||_ 1")]),
    ]
    lines = "\n".join(map(json.dumps, certificates))
    run = subprocess.run([sys.executable, "-O", "-c", REPLAY], input=lines, capture_output=True, text=True)
    assert run.stdout.split() == [str(len(forgeries))], run.stderr
    COUNTS["forgeries under python -O: the same"]["rejected"] += len(forgeries)


REPLAY = """
import contextlib, json, sys
from lambdaci.api.verifying import verify
from lambdaci.errors import Rejected
for number, line in enumerate(sys.stdin):
    with contextlib.suppress(Rejected):
        verify(json.loads(line))
        print(number)
"""
TRIPLES = ("independent", "restricted", "kernel", "null", "factorises")


class Instances:
    """Random instances of the rules about one measure, with the oracle's word on each fact."""

    def __init__(self, rng, drawing):
        self.rng, self.drawing, self.oracle = rng, drawing, drawing.oracle()
        self.problem = drawing.problem()
        self.setting = self.problem.setting
        self.pool = drawing.statements() + drawing.others()
        self.pool += [("independent", b, a, c) for _, a, b, c in drawing.statements()]
        results = [
            self.problem.prove(drawing.text(fact)) for fact in rng.sample(self.pool, min(6, len(self.pool)))
        ]
        self.witnesses = defaultdict(lambda: [{}])
        for step in steps_in([result.proof for result in results]):
            self.witnesses[step["rule"]].append(step.get("witness", {}))

    def fact(self, pattern, sets):
        """An instance of a pattern and whether it is affirmed; None if the oracle does not know its kind."""
        if pattern is None:
            return self.rng.choice(self.pool), self.rng.random() < 0.5
        if pattern.kind in ("markov", "minimal", "local", "pairwise"):
            return self.drawing.graph(pattern.kind), pattern.holds
        if pattern.kind not in (*TRIPLES, "charged", "E0", "E1", "L4", "L5"):
            return None
        unions = (frozenset(v for v in sets if sets[v] in members(s)) for s in pattern.sets)
        return (pattern.kind, *unions), pattern.holds

    def step(self, fact, affirmed):
        text = ("" if affirmed else "not ") + self.drawing.text(fact)
        return Step(
            self.setting, RULES["assume"], parse_fact(text, self.setting.variables), (), {}, frozenset()
        )

    def attempt(self, rule):
        """Whether the kernel takes an instance whose premises are true, and whether its conclusion is."""
        rng = self.rng
        letters = sorted({x for p in rule.patterns if p for s in p.sets for x in members(s)})
        choices = rng.sample([*letters, None], len(letters) + 1) + rng.choices([*letters, None], k=4)
        sets = dict(zip(self.drawing.kept, choices if rng.random() < 0.7 else choices[::-1], strict=False))
        facts = [self.fact(pattern, sets) for pattern in rule.patterns]
        if None in facts or any(self.oracle.holds(fact) != affirmed for fact, affirmed in facts[:-1]):
            return None
        *premises, (fact, affirmed) = facts
        if rule.more:
            more = rng.sample(self.pool, min(len(self.pool), rng.choice([1, 2, 3, 1000])))
            premises += [(each, self.oracle.holds(each)) for each in more]
        ends = dict(zip(("from", "to"), rng.choices(self.drawing.names, k=2), strict=True))
        named = {"variable": ends["to"], "within": ",".join(rng.sample(self.drawing.names, 2))}
        witness = rng.choice([*self.witnesses[rule.name], ends, named])
        conclusion, true = self.step(fact, affirmed).fact, self.oracle.holds(fact) == affirmed
        try:
            step = self.setting.infer(
                rule.name, conclusion, *(self.step(*each) for each in premises), witness=witness
            )
        except (Rejected, BadInput):
            return False, true
        assert true, f"{dump(step)}\n{self.problem}"
        return True, true


def test_no_rule_leads_from_true_facts_to_a_false_one():
    counts, used = COUNTS["single steps: with true premises"], set()
    for rng in rounds("rules", 40):
        kinds = rng.choices([*KINDS, "logistic", "ray"], k=rng.choice([1, 1, 2]))
        instances = Instances(rng, Drawing(rng, kinds))
        for rule in [rule for rule in RULES.values() if "measure" in rule.classes] * 3:
            if outcome := instances.attempt(rule):
                taken, true = outcome
                counts["true" if true else "false, and rejected"] += taken or not true
                used |= {rule.name} if taken else set()
    assert counts["false, and rejected"] > 500
    assert len(used) > 35, sorted(used)


def test_no_minor_refutes_what_is_true():
    """Every witness here names rows and columns that the measure really has."""
    counts = COUNTS["single steps: with a minor as witness"]
    for rng in rounds("minors", 60):
        drawing = Drawing(
            rng, rng.choices(["atoms", "rays", "power_of_sum", "logistic"], k=rng.randint(1, 2))
        )
        setting = drawing.problem().setting
        for (_, *sets), (kind, rule) in product(rng.choices(drawing.statements(), k=4), MINORS.items()):
            fact = parse_fact(f"not {drawing.text((kind, *sets))}", setting.variables)
            for table in fibres(setting.measure, *fact.sets, given=kind == "kernel") * 3:
                witness = {"given": written(table.place, setting)} | {
                    key: [written(place, setting) for place in rng.sample(places * 2, 2)]
                    for key, places in (("rows", table.rows), ("columns", table.columns))
                }
                false = drawing.oracle().holds((kind, *sets))
                with suppress(Rejected):
                    setting.infer(rule, fact, witness=witness)
                    assert not false, f"{fact} {witness} {setting.problem.tables}"
                    counts["true"] += 1
                counts["false, and rejected"] += false
    assert counts["true"] > 20
