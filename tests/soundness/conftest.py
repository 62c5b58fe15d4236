import os
from collections import Counter

from soundness.tally import COUNTS


def pytest_terminal_summary(terminalreporter):
    if "LAMBDACI_ROUNDS" in os.environ:
        totals = {}
        for kind, counts in COUNTS.items():
            totals.setdefault(f"{kind.partition(':')[0]}, in all", Counter()).update(counts)
        for kind, counts in sorted(COUNTS.items()) + sorted(totals.items()):
            terminalreporter.write_line(
                f"{kind:44}" + ", ".join(f"{n:,} {x}" for x, n in sorted(counts.items()))
            )
