"""Writing a checked proof as JSON, in the form that `kernel.proofs` replays."""

from typing import Any

from lambdaci.kernel.steps import Step
from lambdaci.measures.facts import show_fact


def in_order(last: Step) -> list[Step]:
    """The steps that `last` rests on, premises first, without recursion: proofs can be long."""
    done: dict[Step, None] = {}
    pending = [(last, False)]
    while pending:
        step, ready = pending.pop()
        if ready:
            done[step] = None
        elif step not in done:
            pending.append((step, True))
            pending += [(premise, False) for premise in reversed(step.premises)]
    return list(done)


def dump(last: Step) -> list[dict[str, Any]]:
    number = {step: i for i, step in enumerate(in_order(last), 1)}
    written = []
    for step in number:
        item: dict[str, Any] = {"fact": show_fact(step.fact, step.setting.variables), "rule": step.rule.name}
        if step.premises:
            item["from"] = [number[premise] for premise in step.premises]
        if step.contrapose is not None:
            item["contrapose"] = step.contrapose
        if step.witness:
            item["witness"] = step.witness
        if step.branches:
            item["branches"] = [branch and dump(branch) for branch in step.branches]
        written.append(item)
    return written
