"""Kleene stars, one query on a large model, and estimation, beside their peers. Times are CPU seconds.

python benchmarks/maxlinear.py [star] [query] [estimate] [--seed N]        SciPy is needed for `star`
"""

import argparse
import random
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
from timing import command, seconds

import lambdaci

WEIGHTS = {
    "17 digits": lambda rng: rng.uniform(0.1, 2),
    "2 decimals": lambda rng: round(rng.uniform(0.05, 1), 2),
    "many ties": lambda rng: rng.choice([0.5, 1, 2]),
}
PLAIN = """
import sys, numpy as np
x = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
print(np.array([(x / x[:, [i]]).min(axis=0) for i in range(x.shape[1])]))
"""


def random_dag(rng, size, parents, weight, window=None):
    graph = nx.DiGraph()
    graph.add_nodes_from(range(1, size + 1))
    for v in range(2, size + 1):
        earlier = range(max(1, v - (window or size)), v)
        graph.add_weighted_edges_from(
            (u, v, weight(rng)) for u in rng.sample(earlier, min(parents, len(earlier)))
        )
    return graph


def model_file(path, graph):
    edges = ",\n".join(f"[{u}, {v}, {w!r}]" for u, v, w in graph.edges(data="weight"))
    path.write_text(f'variables = {len(graph)}\n[[measure]]\nkind = "max-linear"\nedges = [{edges}]\n')
    return path


class Empty:
    """The least that a subscript can cost in Python."""

    def __getitem__(self, pair):
        pass


def star(rng, folder):
    from scipy.sparse import csgraph, csr_array

    print(f"{'':34}{'as lists of rows':^25}{'entry by entry':^25}")
    print(
        f"{'whole star':34}"
        + f"{'lambdaci':>9}{'networkx':>9}{'ratio':>7}" * 2
        + f"{'SciPy':>8}{'command':>9}"
    )
    shapes = (("200 dense", 200, 200, None), ("1,000 sparse", 1000, 3, None), ("1,000 deep", 1000, 3, 20))
    for shape, size, parents, window in shapes:
        for kind, weight in WEIGHTS.items():
            graph = random_dag(rng, size, parents, weight, window)
            nodes, logs = list(graph), nx.DiGraph()
            logs.add_nodes_from(graph)
            logs.add_weighted_edges_from((u, v, -np.log(w).item()) for u, v, w in graph.edges(data="weight"))
            # SciPy takes a length of 0, which is a weight of 1, for no edge.
            arcs = [(u - 1, v - 1, w or 1e-300) for u, v, w in logs.edges(data="weight")]
            tails, heads, lengths = zip(*arcs, strict=True)
            sparse = csr_array((lengths, (np.int32(tails), np.int32(heads))), shape=(size, size))

            def ours(graph=graph):
                return lambdaci.kleene_star(graph).tolist()

            def ours_singly(graph=graph, nodes=nodes):
                star = lambdaci.kleene_star(graph)
                return [[star[u, v] for v in nodes] for u in nodes]

            def theirs(logs=logs, nodes=nodes):
                none = dict.fromkeys(nodes, np.inf)
                return [list((none | row).values()) for _, row in nx.all_pairs_bellman_ford_path_length(logs)]

            def theirs_singly(logs=logs, nodes=nodes, none=np.inf):
                length = dict(nx.all_pairs_bellman_ford_path_length(logs))
                return [[length[u].get(v, none) for v in nodes] for u in nodes]

            def limit(sparse=sparse):
                return csgraph.floyd_warshall(sparse)

            exact = np.array(lambdaci.kleene_star(graph))
            wrong = np.count_nonzero(~np.isclose(exact, np.exp(-np.array(theirs())), atol=0))
            assert np.allclose(exact, np.exp(-limit()), atol=0)
            nx.write_weighted_edgelist(graph, folder / "edges.csv", delimiter=",")
            line = f"{shape + ', ' + kind:34}"
            for a, b in (map(seconds, (ours, theirs)), map(seconds, (ours_singly, theirs_singly))):
                line += f"{a:9.3f}{b:9.3f}{b / a:7.1f}"
            shell = command(
                "-m", "lambdaci", "kleene", folder / "edges.csv", "--csv", "--digits", 6, repeat=1
            )
            print(f"{line}{seconds(limit):8.3f}{shell:9.2f}", flush=True)
            if wrong:
                print(f"    networkx differs from lambdaci and SciPy in {wrong} entries")
    empty = Empty()
    floor = seconds(lambda: [[empty[u, v] for v in nodes] for u in nodes])
    print(f"As many subscripts of an object that does nothing take {floor:.3f}.")


def query(rng, folder):
    graph = random_dag(rng, 10_000, 2, WEIGHTS["2 decimals"], window=1000)
    path = model_file(folder / "large.toml", graph)
    a, b, c = rng.sample(range(9000, 10_001), 3)
    given = ",".join(map(str, graph.predecessors(a)))
    print(f"\n10,000 nodes, {graph.number_of_edges():,} edges")
    print(f"  one entry of the star     {seconds(lambda: lambdaci.kleene_star(graph)[1, a]):7.2f}")
    for claim in (f"{a} _||_ {b} | {c}", f"{a} _||_ {b - 8000} | {given}"):
        verdict = lambdaci.load(path).prove(claim).verdict
        python = seconds(lambda claim=claim: lambdaci.load(path).prove(claim), 1)
        shell = command("-m", "lambdaci", "prove", path, claim, repeat=1)
        print(f"  {claim}: {verdict}, {python:.2f} in Python, {shell:.2f} as a command")
    star = lambdaci.kleene_star(graph)
    rows = rng.sample(list(graph), 200)
    print(f"  whole star, from 200 rows {50 * seconds(lambda: [star.row(u) for u in rows], 1):7.2f}")


def estimate(rng, folder):
    model = lambdaci.RecursiveModel(
        model_file(folder / "model.toml", random_dag(rng, 30, 2, WEIGHTS["2 decimals"]))
    )
    print(f"\n{'100,000 × 30':34}{'command':>9}{'NumPy':>9}{'ratio':>7}{'Python':>9}{'NumPy':>9}{'ratio':>7}")
    for noise, digits in ((0.5, 17), (0, 17), (0.5, 6), (0, 6)):
        path, data = folder / "data.csv", model.simulate(100_000, seed=rng.randrange(2**32), noise=noise)
        np.savetxt(path, data, f"%.{digits}g", ",", header=",".join(f"v{i}" for i in range(30)), comments="")

        def plain(path=path):
            x = np.loadtxt(path, delimiter=",", skiprows=1)
            return np.array([(x / x[:, [i]]).min(axis=0) for i in range(30)])

        assert np.allclose(np.array(lambdaci.estimate(path).ratios), plain(), atol=0)
        a, b = command("-m", "lambdaci", "estimate", path), command("-c", PLAIN, path)
        c, d = seconds(lambda path=path: lambdaci.estimate(path)), seconds(plain)
        kind = f"{digits} digits, {'noise' if noise else 'no noise'}"
        print(f"{kind:34}{a:9.2f}{b:9.2f}{a / b:7.1f}{c:9.2f}{d:9.2f}{c / d:7.1f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["star", "query", "estimate"])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            {"star": star, "query": query, "estimate": estimate}[part](
                random.Random(options.seed), Path(scratch)
            )
