"""Proofs as JSON: a list of steps, each citing earlier ones by number. The last is the result."""

from lambdaci.errors import Rejected, require
from lambdaci.kernel.steps import Setting, Step
from lambdaci.measures.entries import Entry
from lambdaci.measures.facts import parse_fact


def replay(setting: Setting, proof: Entry) -> Step:
    steps: list[Step] = []
    for item in proof.items():
        item.only("fact", "rule", "from", "contrapose", "witness", "branches")
        fact, name = parse_fact(item["fact"].text(), setting.variables), item["rule"].text()
        cited = [number.integer() for number in item.get("from", ()).items()]
        try:
            require(all(1 <= number <= len(steps) for number in cited), "a step may cite only earlier steps")
            if name == "cases":
                on = item["witness"]["on"].text()
                pairs = zip(setting.cases(on), item["branches"].items(3), strict=True)
                branches = [replay(case, part) if case else None for case, part in pairs]
                steps.append(setting.join(fact, on, branches))
            else:
                premises = [steps[number - 1] for number in cited]
                contrapose = item["contrapose"].integer() if "contrapose" in item else None
                witness = item.get("witness", {}).table()
                steps.append(setting.infer(name, fact, *premises, witness=witness, contrapose=contrapose))
        except Rejected as error:
            raise Rejected(f"step {len(steps) + 1} ({name}): {error}") from None
    require(steps, "the proof is empty")
    return steps[-1]
