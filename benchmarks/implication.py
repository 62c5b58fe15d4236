"""Deciding implications, beside pgmpy, a SAT encoding of the axioms, and a Numba fixed point.

    pip install pgmpy numba z3-solver      # the peers; any that is missing is left out
    python benchmarks/implication.py [pgmpy] [sat] [numba] [graphs] [command] [--seed N]

Times are CPU times. Ours run from the text of the premises to a result that the kernel has checked. The
peers only say whether the axioms give the goal. Half of the goals are consequences that need (L4).
"""

import argparse
import random
import time
from importlib.util import find_spec
from itertools import combinations
from statistics import mean

from timing import command

from lambdaci.api.implications import premises
from lambdaci.measures.variables import members, subsets
from lambdaci.search.implication.elementary import pieces
from lambdaci.search.implication.prover import Prover


def text(sets):
    a, b, c = (",".join(str(v + 1) for v in members(subset)) for subset in sets)
    return f"{a} _||_ {b} | {c}"


def random_statement(rng, n, weights=(2, 2, 1, 2)):
    order = rng.sample(range(n), n)
    sets = [1 << order[0], 1 << order[1], 0, 0]
    for v in order[2:]:
        sets[rng.choices(range(4), weights)[0]] |= 1 << v
    return tuple(sets[:3])


def random_dag(rng, n):
    return [rng.sample(range(max(0, v - 6), v), min(v, rng.choice([1, 1, 2, 3]))) for v in range(n)]


def ordered_statements(parents):
    given = [sum(1 << u for u in each) for each in parents]
    return [(1 << v, (1 << v) - 1 & ~c, c) for v, c in enumerate(given) if c != (1 << v) - 1]


def scattered(rng, n):
    return [random_statement(rng, n, (3, 3, 1, 1)) for _ in range(n)]


def few(rng, n):
    return [random_statement(rng, n) for _ in range(3)]


def beyond_a_graph(rng, n):
    """A DAG's statements, and three that it does not have."""
    return ordered_statements(random_dag(rng, n)) + [random_statement(rng, n, (1, 1, 2, 1)) for _ in range(3)]


def queries(rng, family, n, count):
    """Goals in turn: one with the longest proof that a short saturation reaches, and a random one."""
    found = []
    while len(found) < count:
        given = family(rng, n)
        prover = Prover(premises(map(text, given), variables=n).setting)
        prover.closure.run(until=100_000)
        deepest = max(prover.closure.reached, key=lambda known: known.cost)
        if deepest.cost > 1:
            goal = rng.choice(list(pieces(*deepest.sets)))
            if not prover.directly(goal):
                found += [(given, goal), (given, random_statement(rng, n, (0, 0, 1, 1)))]
    return found


def hard_queries(rng, family, n, count):
    """Goals that no premise gives alone, no DAG among the premises separates, and no ray refutes."""
    found = []
    while len(found) < count:
        given = family(rng, n)
        prover = Prover(premises(map(text, given), variables=n).setting)
        for _ in range(300):
            goal = a, b, c = random_statement(rng, n, (0, 0, 1, rng.choice([1, 3])))
            if not (
                prover.directly(goal) or prover.support.face((a, b), c) or prover.dag.graph.separates(*goal)
            ):
                found.append((given, goal))
                break
    return found


def ours(n, given, goal, class_="explosive"):
    return premises(map(text, given), class_, variables=n).prove(text(goal)).verdict


def with_pgmpy(n, given, goal):
    from pgmpy.independencies import Independencies

    def named(sets):
        return [[f"v{v}" for v in members(subset)] for subset in sets]

    return Independencies(*map(named, given)).entails(Independencies(named(goal)))


def elementary_below(statement):
    a, b, c = statement
    for i in members(a):
        for j in members(b):
            yield from ((i, j, c | more) for more in subsets((a | b) & ~(1 << i | 1 << j)))


def with_sat(n, given, goal):
    """One Boolean for each elementary statement, and the axioms as Horn clauses, read as DIMACS."""
    import z3

    number = {
        pair: (k + 1 << n) for k, (i, j) in enumerate(combinations(range(n), 2)) for pair in ((i, j), (j, i))
    }
    clauses = [f"{number[i, j] + c} 0" for statement in given for i, j, c in elementary_below(statement)]
    clauses.append(" ".join(f"-{number[i, j] + c}" for i, j, c in elementary_below(goal)) + " 0")
    for (i, j), ij in number.items():
        for k in set(range(n)) - {i, j}:
            ik = number[i, k]
            for c in subsets((1 << n) - 1 & ~(1 << i | 1 << j | 1 << k)):
                both = f"-{ij + c + (1 << k)} -{ik + c}"
                clauses += [f"{both} {ij + c} 0", f"{both} {ik + c + (1 << j)} 0"]
    solver = z3.SolverFor("QF_FD")
    solver.from_string(
        f"p cnf {max(number.values()) + (1 << n)} {len(clauses)}\n" + "\n".join(clauses) + "\n"
    )
    return solver.check() == z3.unsat


def numba_peer():
    """A byte for each elementary statement, swept until nothing changes. Compiling is not timed."""
    import numba
    import numpy as np

    @numba.njit
    def seed(table, index, n, a, b, c):
        for i in range(n):
            for j in range(n):
                if a >> i & 1 and b >> j & 1:
                    free = more = (a | b) & ~(1 << i | 1 << j)
                    while True:
                        table[index[i, j], c | more] = 1
                        if not more:
                            break
                        more = (more - 1) & free

    @numba.njit
    def sweep(table, index, n):
        changed = False
        for i in range(n):
            for j in range(n):
                for k in range(n):
                    if i != j and j != k and k != i:
                        ij, ik = table[index[i, j]], table[index[i, k]]
                        free, c = ((1 << n) - 1) & ~(1 << i | 1 << j | 1 << k), 0
                        while True:
                            if ik[c] and ij[c | 1 << k] and not (ij[c] and ik[c | 1 << j]):
                                ij[c] = ik[c | 1 << j] = 1
                                changed = True
                            if c == free:
                                break
                            c = (c - free) & free
        return changed

    def decide(n, given, goal):
        index = np.zeros((n, n), np.int64)
        for k, (i, j) in enumerate(combinations(range(n), 2)):
            index[i, j] = index[j, i] = k
        table = np.zeros((n * (n - 1) // 2, 1 << n), np.uint8)
        for statement in given:
            seed(table, index, n, *statement)
        while not all(table[index[i, j], c] for i, j, c in elementary_below(goal)):
            if not sweep(table, index, n):
                return False
        return True

    decide(3, [(1, 2, 0)], (1, 4, 0))
    return decide


def timed(work, *given):
    start = time.process_time()
    return work(*given), time.process_time() - start


def compare(seed, name, peer, n, family, count, draw=queries):
    theirs, mine, verdicts, disagreements = [], [], [], 0
    for given, goal in draw(random.Random(f"{seed} {n}"), family, n, count):
        verdict, seconds = timed(ours, n, given, goal)
        follows, peer_seconds = timed(peer, n, given, goal)
        disagreements += follows and verdict == "refuted"
        verdicts.append(verdict)
        mine.append(seconds)
        theirs.append(peer_seconds)
    tally = ", ".join(f"{verdicts.count(v)} {v}" for v in ("proved", "refuted", "unknown"))
    print(
        f"{name}, {n} variables, {family.__name__}, {draw.__name__}: "
        f"peer {mean(theirs):.3f} s, ours {1000 * mean(mine):.2f} ms "
        f"(slowest {1000 * max(mine):.1f}), {mean(theirs) / mean(mine):.1f} times; {tally}; "
        f"{disagreements} that the peer derives and a counter-measure refutes",
        flush=True,
    )


def graphs(rng, n=200, count=100):
    parents = random_dag(rng, n)
    arcs = ", ".join(f"{u + 1}->{v + 1}" for v, each in enumerate(parents) for u in each)
    forms = {
        "undirected": [f"markov({arcs.replace('->', '-')})"],
        "DAG": [f"markov({arcs})"],
        "DAG, listed": [text(sets) for sets in ordered_statements(parents)],
    }
    goals = []
    for _ in range(count):
        start = rng.randrange(n - 30)
        i, j, *given = rng.sample(range(start, start + 30), rng.randint(2, 14))
        goals.append(text((1 << i, 1 << j, sum(1 << v for v in given))))
    for name, given in forms.items():
        for class_ in ("explosive", "classical"):
            problem, loading = timed(lambda g=given, c=class_: premises(g, c, variables=n))
            verdicts, seconds = zip(*(timed(problem.prove, goal) for goal in goals), strict=True)
            unknown = sum(result.verdict == "unknown" for result in verdicts)
            print(
                f"{n} nodes, {name}, {class_}: loading {1000 * loading:.0f} ms, "
                f"a claim {1000 * mean(seconds):.1f} ms "
                f"(slowest {1000 * max(seconds):.0f}), {unknown} of {count} unknown"
            )


def whole_run():
    lemma = ["1,2,3 _||_ 4,5,6", "1 _||_ 2 | 3", "4 _||_ 5 | 6", "1,4 _||_ 2,5 | 3,6"]
    seconds = command("-m", "lambdaci", "implies", *lemma)
    print(f"lambdaci implies, Lemma E.5, start-up included: {1000 * seconds:.0f} ms")


def main(wanted, seed):
    ours(3, [(1, 2, 0)], (1, 4, 0))
    ours(3, [(1, 2, 0), (1, 4, 2)], (1, 6, 0))
    if "pgmpy" in wanted and find_spec("pgmpy"):
        with_pgmpy(3, [(1, 2, 0)], (1, 4, 0))
        for family in (few, beyond_a_graph):
            compare(seed, "pgmpy", with_pgmpy, 6, family, 10 if family is few else 4)
    if "sat" in wanted and find_spec("z3"):
        with_sat(3, [(1, 2, 0)], (1, 4, 0))
        for family in (scattered, beyond_a_graph):
            compare(seed, "SAT", with_sat, 12, family, 20)
    if "numba" in wanted and find_spec("numba"):
        peer = numba_peer()
        for n in (18, 20):
            for family in (scattered, beyond_a_graph):
                compare(seed, "Numba", peer, n, family, 6)
                compare(seed, "Numba", peer, n, family, 10, hard_queries)
    if "graphs" in wanted:
        graphs(random.Random(seed))
    if "command" in wanted:
        whole_run()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=["pgmpy", "sat", "numba", "graphs", "command"])
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    print(f"seed {options.seed}")
    main(options.jobs, options.seed)
