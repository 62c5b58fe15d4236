"""The exact graph of a variogram beside SymPy and NumPy, and forests as they grow. Times are CPU seconds.

python benchmarks/families.py [variogram] [forest] [--seed N] [--size N]
"""

import argparse
import random
import signal
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
from flint import fmpq, fmpq_mat
from timing import command, seconds

import lambdaci
from lambdaci.api.structure import structure
from lambdaci.measures.variograms import Variogram

PEER_SECONDS = 10
COLUMNS = (
    "edges",
    "certain",
    "graph",
    "its zeros",
    "structure",
    "command",
    "SymPy",
    "its inv",
    "ratio",
    "of those",
    "NumPy",
)
SYMPY = """
import signal, sys, time, sympy
first = time.process_time()
rows = [[sympy.Rational(x) for x in line.split(",")] for line in open(sys.argv[1]).read().split()]
n = len(rows) - 1
sigma = sympy.Matrix(n, n, lambda i, j: (rows[0][i + 1] + rows[0][j + 1] - rows[i + 1][j + 1]) / 2)
signal.setitimer(signal.ITIMER_PROF, float(sys.argv[2]))
start = time.process_time()
theta = sigma.inv()
end = time.process_time()
signal.setitimer(signal.ITIMER_PROF, 0)
rows = theta.tolist()
print(end - first, end - start, sum(x != 0 for i, row in enumerate(rows) for x in [*row[:i], sum(row)]))
"""
KAPPAS = ["2/({0} + {1})^3", "12*{0}*{1}/({0} + {1})^5", "({0}^2 + {1}^2)^(-3/2)", "(2/3)/max({0}, {1})^3"]


def variograms(size, rng):
    tree = nx.random_labeled_tree(size, seed=rng.randrange(10**6))
    nx.set_edge_attributes(
        tree, {e: Fraction(rng.randint(1, 30), rng.randint(1, 12)) for e in tree.edges}, "weight"
    )
    lengths = dict(nx.all_pairs_dijkstra_path_length(tree))
    yield "tree, fractions", [[str(lengths[u][v]) for v in range(size)] for u in range(size)]
    tree.add_edges_from(rng.sample(range(size), 2) for _ in range(size // 2))
    theta = fmpq_mat([[fmpq(1, size)] * size] * size)
    for u, v in tree.edges:
        weight = rng.randint(1, 5)
        for i, j in ((u, u), (v, v), (u, v), (v, u)):
            theta[i, j] += weight if i == j else -weight
    s = theta.inv()
    gamma = [[s[u, u] + s[v, v] - 2 * s[u, v] for v in range(size)] for u in range(size)]
    yield "sparse, fractions", [list(map(str, row)) for row in gamma]
    yield "sparse, 6 decimals", [[f"{float(x):.6f}" for x in row] for row in gamma]
    yield "sparse, 17 digits", [[repr(float(x)) for x in row] for row in gamma]


def exact_graph(tables):
    """From the text of the entries to the zeros of Θ, with the check that Γ is a variogram."""
    (problem := lambdaci.Problem(tables)).prove("B")
    (part,) = problem.setting.measure.parts
    return part.support(part.on)


def variogram(folder, rng, size):
    print(f"{size} variables. `graph` and `SymPy` start from text; `structure` adds the proof and rounding.")
    print("`its zeros` and `its inv` start from a matrix of rationals.")
    print(" " * 19, *(f"{x:>9}" for x in COLUMNS))
    for name, rows in variograms(size, rng):
        path = folder / "gamma.csv"
        path.write_text("\n".join(map(",".join, rows)))
        tables = {"variables": size, "measure": [{"kind": "husler-reiss", "variogram": rows}]}
        found = structure(lambdaci.Problem(tables), sections=["graph"])
        ours = seconds(lambda tables=tables: exact_graph(tables))
        (part,) = lambdaci.Problem(tables).setting.measure.parts
        zeros = seconds(lambda exact=part.variogram.rows: Variogram(exact).support)
        whole = seconds(lambda tables=tables: structure(lambdaci.Problem(tables), sections=["graph"]))
        g = np.array([[float(Fraction(x)) for x in row] for row in rows])
        floats = seconds(lambda g=g: np.linalg.inv((g[1:, :1] + g[:1, 1:] - g[1:, 1:]) / 2), 10)
        peer = subprocess.run([sys.executable, "-c", SYMPY, path, str(PEER_SECONDS)], capture_output=True)
        theirs, inverse, edges = peer.stdout.split() or (PEER_SECONDS, PEER_SECONDS, len(found.edges))
        assert peer.returncode in (0, -signal.SIGPROF)
        assert int(edges) == len(found.edges)
        bound = ">" * bool(peer.returncode)
        cells = [len(found.edges), len(found.certain or ()) or ""]
        cells += [
            f"{ours:.3f}",
            f"{zeros:.3f}",
            f"{whole:.3f}",
            f"{command('-m', 'lambdaci', 'structure', path, '--only', 'graph'):.2f}",
        ]
        cells += [f"{bound}{float(x):.2f}" for x in (theirs, inverse)]
        cells += [f"{bound}{float(x) / y:.1f}" for x, y in ((theirs, ours), (inverse, zeros))]
        print(f"{name:19}", *(f"{x:>9}" for x in [*cells, f"{floats:.5f}"]), flush=True)


def forest(folder, rng, _):
    print("nodes   load+valid    holds    fails   markov  not markov  command")
    for size in (100, 300, 1000, 3000):
        pairs = [(rng.randint(max(1, v - 5), v - 1), v) for v in range(2, size + 1)]
        edges = [
            {"on": [u, v], "p": rng.choice(["1", "1/2", "3/4"])}
            | rng.choice(
                [
                    {"gamma": f"{rng.randint(1, 99)}/10"},
                    {"density": rng.choice(KAPPAS).format(f"y{u}", f"y{v}")},
                ]
            )
            for u, v in pairs
        ]
        tables = {"variables": size, "measure": [{"kind": "forest", "edges": edges}]}
        graph = [f"{u}-{v}" for u, v in pairs]
        middle = nx.shortest_path(nx.Graph(pairs), 1, size)[3]
        claims = {
            f"1 _||_ {size} | {middle}": "proved",
            f"1 _||_ {size}": "refuted",
            f"markov({', '.join(graph)})": "proved",
            f"markov({', '.join(graph[:-1])})": "refuted",
        }
        times = [seconds(lambda tables=tables: lambdaci.Problem(tables).prove("B"))]
        for claim, verdict in claims.items():
            best = []
            for _ in range(5):
                (problem := lambdaci.Problem(tables)).prove("B")
                best.append(seconds(lambda problem=problem, claim=claim: problem.prove(claim), 1))
            assert problem.prove(claim).verdict == verdict
            times.append(min(best))
        (path := folder / "forest.toml").write_text(str(problem))
        print(
            f"{size:5}   ",
            *(f"{t:8.4f}" for t in times),
            f"{command('-m', 'lambdaci', 'prove', path, *claims):10.2f}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", default=["variogram", "forest"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for area in options.areas:
            {"variogram": variogram, "forest": forest}[area](
                Path(name), random.Random(options.seed), options.size
            )
