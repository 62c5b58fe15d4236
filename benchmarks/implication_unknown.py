"""How often a random implication is left unknown.

    python benchmarks/implication_unknown.py CLASS VARIABLES FEWEST MOST [QUERIES]

A query has FEWEST to MOST elementary premises and an elementary goal, all drawn uniformly.
"""

import random
import sys
import time
from collections import Counter

from lambdaci.api.implications import premises


def statement(rng, n):
    i, j, *others = rng.sample(range(1, n + 1), n)
    return f"{i} _||_ {j} | {','.join(str(v) for v in others if rng.random() < 0.5)}"


def main(class_, n, fewest, most, count=2000):
    rng, verdicts, start = random.Random(f"{n} {most}"), Counter(), time.process_time()
    for _ in range(count):
        given = [statement(rng, n) for _ in range(rng.randint(fewest, most))]
        verdicts[premises(given, class_, variables=n).prove(statement(rng, n)).verdict] += 1
    shares = ", ".join(f"{verdicts[v] / count:.2%} {v}" for v in ("proved", "refuted", "unknown"))
    mean = 1000 * (time.process_time() - start) / count
    print(
        f"{class_}, {n} variables, {fewest} to {most} premises, {count} queries: {shares}; {mean:.1f} ms each"
    )


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
