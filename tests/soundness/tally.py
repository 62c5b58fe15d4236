"""Seeds and counts. LAMBDACI_ROUNDS multiplies the number of rounds; LAMBDACI_SEED gives other ones."""

import os
import signal
from collections import Counter, defaultdict
from random import Random

from lambdaci.api.results import Result, Verdict

FACTOR = float(os.environ.get("LAMBDACI_ROUNDS", "1"))
COUNTS = defaultdict(Counter)


def rounds(name, count):
    """A generator of its own for each round, so that a long run begins with the short one."""
    seed = os.environ.get("LAMBDACI_SEED", "")
    return (Random(f"{seed} {name} {k}") for k in range(max(1, round(count * FACTOR))))


class Stopped(BaseException):
    pass


def _stop(*_):
    raise Stopped


def prove(problem, claim):
    """A long run gives each claim 5 s of processor time; a worker process for each would cost more."""
    if FACTOR <= 1:
        return problem.prove(claim)
    signal.signal(signal.SIGVTALRM, _stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, 5, 1)
    try:
        return problem.prove(claim)
    except Stopped:
        COUNTS["of the unknown: all kinds"]["stopped"] += 1
        return Result(claim, Verdict.UNKNOWN, "stopped")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


class Verdicts:
    def __init__(self, kind):
        self.counts, self.wrong = COUNTS[f"verdicts: {kind}"], []

    def record(self, problem, result, right):
        outcome = "unknown" if result.verdict == "unknown" else "right" if right else "wrong"
        self.counts[outcome] += 1
        if outcome == "wrong":
            self.wrong.append(f"{result}\n{problem}")

    def ask(self, problem, claim, truth):
        result = prove(problem, claim)
        self.record(problem, result, (result.verdict == "proved") == truth)
        return result

    def confirm(self, decided=0.8):
        """None is wrong, and not for want of answers."""
        assert not self.wrong, self.wrong[0]
        assert self.counts["right"] >= decided * self.counts.total() > 0, self.counts
