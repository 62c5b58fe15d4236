"""Features through the command line and Python, on fresh random input of the usual size and ten times that.

python benchmarks/scaling.py [FEATURE...] [--seed N]

The command's time and memory include start-up. Python's time is that of a second call in a fresh process,
after a first on other input.
"""

import argparse
import csv
import itertools
import json
import random
import tempfile
from fractions import Fraction
from functools import partial
from pathlib import Path

import networkx as nx
from densities import KERNELS, apart, chain, forest, product_of_rays
from timing import run, seconds

import lambdaci
from lambdaci.api.writing import problem_text
from lambdaci.reports import html_page

FEATURES = {}


def feature(unit, usual):
    """The function makes input of a size, and gives the command's words and the same job in Python."""
    return lambda make: FEATURES.setdefault(make.__name__, (make, unit, usual))[0]


def saved(folder, tables, name="problem.toml"):
    (path := folder / name).write_text(problem_text(tables), encoding="utf-8")
    return path


def proving(folder, tables, *claims):
    path = saved(folder, tables)
    return ["prove", path, *claims], lambda: list(lambdaci.load(path).prove_each(claims))


def weight(rng):
    return str(round(rng.uniform(0.1, 2), 2))


def dag(rng, size, parents=2):
    return [
        [u, v, weight(rng)] for v in range(2, size + 1) for u in rng.sample(range(1, v), min(parents, v - 1))
    ]


def recursive(rng, size):
    return {"variables": size, "measure": [{"kind": "max-linear", "edges": dag(rng, size)}]}


def star(rng, faces):
    """About this many charged faces."""
    leaves = range(2, faces.bit_length() + 1)
    return forest(
        nx.Graph((1, v, {"k": rng.choice(list(KERNELS.values())), "p": Fraction(1, v)}) for v in leaves)
    )


@feature("atoms", 100)
def atoms(rng, size, folder):
    parts = [
        {"kind": "atom", "at": part["direction"], "weight": part["weight"]}
        for part in product_of_rays(rng, round(size**0.5))["measure"]
    ]
    return proving(folder, {"variables": 3, "measure": parts}, "1 _||_ 2 | 3", "1 _||_ 2", "1 _||_ 3 | 2")


@feature("rays", 100)
def rays(rng, size, folder):
    return proving(folder, product_of_rays(rng, round(size**0.5)), "1 _||_ 2 | 3", "1 _||_ 3 | 2")


@feature("faces", 16)
def faces(rng, size, folder):
    return proving(folder, star(rng, size), "2 _||_ 3 | 1", "1 _||_ 2 | 3", "E1")


@feature("variables", 4)
def density(rng, size, folder):
    path = nx.path_graph(range(1, size + 1))
    kernels = [rng.choice(list(KERNELS.values())).format(u=f"y{u}", v=f"y{v}") for u, v in path.edges]
    formula = "*".join([*(f"({k})" for k in kernels), *(f"y{v}^2" for v in range(2, size))])
    return proving(
        folder,
        {"variables": size, "measure": [{"kind": "density", "density": formula}]},
        "1 _||_ 3 | 2",
        "1 _||_ 2 | 3",
    )


@feature("summands", 4)
def exponent(rng, size, folder):
    terms = [
        f"{weight(rng)}*(y{v}^-{(p := rng.randint(2, 4))} + y{v + 1}^-{p})^(1/{p})"
        for v in range(1, size + 1)
    ]
    return proving(
        folder,
        {"variables": size + 1, "measure": [{"kind": "exponent", "V": " + ".join(terms)}]},
        "1 _||_ 3",
        "1 _||_ 3 | 2",
    )


@feature("faces", 16)
def verify(rng, size, folder):
    problem = lambdaci.Problem(star(rng, size))
    (path := folder / "proof.json").write_text(
        json.dumps(problem.certificate(problem.prove_each(["2 _||_ 3 | 1", "1 _||_ 2 | 3", "E1"])))
    )
    return ["verify", path], partial(lambdaci.verify, path)


@feature("faces", 8)
def table(rng, size, folder):
    path = saved(folder, star(rng, size))
    return ["table", path], lambda: str(lambdaci.density_table(lambdaci.load(path)))


@feature("variables", 6)
def implies(rng, size, folder):
    names = [str(v) for v in range(1, size + 1)]
    given = []
    for v in range(2, size):
        parents = rng.sample(names[:v], min(2, v - 1))
        given.append(
            f"{names[v]} _||_ {','.join(u for u in names[:v] if u not in parents)} | {','.join(parents)}"
        )
    goals = [f"{a} _||_ {b} | {c},{d}" for a, b, c, d in (rng.sample(names, 4) for _ in range(10))]
    return proving(folder, {"variables": size, "given": given}, *goals)


@feature("nodes", 100)
def kleene(rng, size, folder):
    with (path := folder / "edges.csv").open("w", newline="") as file:
        csv.writer(file).writerows(dag(rng, size))
    return ["kleene", path, "--csv", "--digits", 6], lambda: lambdaci.kleene_star(path).tolist()


@feature("nodes", 100)
def max_linear(rng, size, folder):
    claims = [f"{a} _||_ {b} | {c}" for a, b, c in (rng.sample(range(1, size + 1), 3) for _ in range(5))]
    return proving(folder, recursive(rng, size), *claims)


@feature("rows", 10_000)
def estimate(rng, size, folder):
    with (path := folder / "data.csv").open("w", newline="") as file:
        rows = ([round(1 / rng.uniform(1e-3, 1), 6) for _ in range(10)] for _ in range(size))
        csv.writer(file).writerows(itertools.chain(["abcdefghij"], rows))
    return ["estimate", path], partial(lambdaci.estimate, path)


def tree(rng, size):
    return [{"on": [rng.randint(1, v - 1), v], "p": "1/2", "gamma": weight(rng)} for v in range(2, size + 1)]


@feature("nodes", 100)
def markov(rng, size, folder):
    edges = tree(rng, size)
    claim = f"markov({', '.join('-'.join(map(str, edge['on'])) for edge in edges)})"
    return proving(folder, {"variables": size, "measure": [{"kind": "forest", "edges": edges}]}, claim)


@feature("variables", 10)
def structure(rng, size, folder):
    graph = nx.Graph((*edge["on"], {"weight": Fraction(edge["gamma"])}) for edge in tree(rng, size))
    length = dict(nx.all_pairs_dijkstra_path_length(graph))
    rows = [[str(length[u][v]) for v in range(1, size + 1)] for u in range(1, size + 1)]
    path = saved(folder, {"variables": size, "measure": [{"kind": "husler-reiss", "variogram": rows}]})
    return ["structure", path], lambda: lambdaci.structure(lambdaci.load(path))


@feature("files", 10)
def check(rng, size, folder):
    for i in range(size):
        tables = forest(chain(*rng.sample(list(KERNELS.values()), 2), p=Fraction(1, rng.randint(1, 9))))
        saved(
            folder,
            tables | {"claims": {"holds": ["1 _||_ 3 | 2", "E1"], "fails": ["1 _||_ 2 | 3"]}},
            f"{i}.toml",
        )
    return ["check", folder], partial(lambdaci.check, folder)


@feature("rays", 25)
def diff(rng, size, folder):
    old, new = (
        saved(folder, product_of_rays(rng, round(size**0.5)), name) for name in ("old.toml", "new.toml")
    )
    return ["diff", old, new], partial(lambdaci.diff, old, new)


@feature("nodes", 10)
def when(rng, size, folder):
    edges = [{"on": [v, v + 1], "p": rng.choice("pqr"), "gamma": weight(rng)} for v in range(1, size)]
    tables = {"variables": size, "parameters": dict.fromkeys("pqr", "[0, 1]")}
    path, claim = saved(folder, tables | {"measure": [{"kind": "forest", "edges": edges}]}), f"1 _||_ {size}"
    return ["when", path, claim], lambda: lambdaci.when(lambdaci.load(path), claim)


@feature("points", 20)
def sweep(rng, size, folder):
    tables = forest(chain(*rng.sample(list(KERNELS.values()), 2)), parameters={"p": "[0, 1]"})
    tables["measure"].append({"kind": "ray", "direction": [1, 0, 1], "weight": "p"})
    path, claim = saved(folder, tables), "1 _||_ 3 | 2"
    grid = {"p": [Fraction(i, size - 1) for i in range(size)]}
    words = ["sweep", path, claim, "--at", f"p=0:1:{size}"]
    return words, lambda: lambdaci.sweep(lambdaci.load(path), claim, grid)


@feature("faces", 8)
def report(rng, size, folder):
    path = saved(folder, star(rng, size) | {"claims": {"holds": ["2 _||_ 3 | 1"], "fails": ["1 _||_ 2 | 3"]}})
    return ["report", path, "-o", folder / "a.html"], lambda: html_page(lambdaci.load(path), timeout=None)


def paths(edges, arrow="-"):
    return ", ".join(f"{u}{arrow}{v}" for u, v, *_ in edges)


@feature("variables", 6)
def closure(rng, size, folder):
    given = ["{} _||_ {} | {}".format(*rng.sample(range(1, size + 1), 3)) for _ in range(size // 2)]
    words = ["closure", *given, "--variables", size]
    return words, lambda: lambdaci.closure(lambdaci.premises(given, variables=size))


@feature("nodes", 20)
def equivalent(rng, size, folder):
    edges = dag(rng, size, parents=1)
    both = [f"markov({paths(edges, arrow)})" for arrow in ("->", "-")]
    return ["equivalent", *both], lambda: lambdaci.equivalent(*map(lambdaci.premises, both))


@feature("nodes", 100)
def graph(rng, size, folder):
    edges = [(u, v) for u, v, _ in dag(rng, size, parents=1)]
    return ["graph", paths(edges)], lambda: lambdaci.graph(edges).allowed


@feature("nodes", 100)
def directed(rng, size, folder):
    def work():
        found = lambdaci.RecursiveModel(path)
        claims = [*found.local_markov(), found.global_markov()]
        return list(found.problem.prove_each(claims)), found.unfaithful(found.most_given(2000))

    return ["directed", (path := saved(folder, recursive(rng, size)))], work


@feature("nodes", 100)
def separation(rng, size, folder):
    path = saved(folder, recursive(rng, size))
    claim = "{} _||_ {} | {},{}".format(*rng.sample(range(1, size + 1), 4))
    return ["separation", path, claim], lambda: lambdaci.RecursiveModel(path).separation(claim)


@feature("nodes", 10)
def noise(rng, size, folder):
    path, values = saved(folder, recursive(rng, size)), [f"{rng.uniform(1, 2):.2f}" for _ in range(size)]
    words = ["noise", path, "--eps", ",".join(values), "--innovations", ",".join(values)]
    return words, lambda: lambdaci.RecursiveModel(path).solve(values, values)


@feature("rows", 10_000)
def simulate(rng, size, folder):
    path = saved(folder, recursive(rng, 10))
    words = ["simulate", path, "-n", size, "--noise", "0.1", "-o", folder / "data.csv"]
    return words, lambda: lambdaci.RecursiveModel(path).simulate(size, noise=0.1)


def in_python(name, size, seed):
    make, _, usual = FEATURES[name]
    for count, turn in ((usual, -1), (size, seed)):
        with tempfile.TemporaryDirectory() as folder:
            taken = seconds(make(random.Random(turn), count, Path(folder))[1], repeat=1)
    yield taken


def measure(name, size, seed):
    with tempfile.TemporaryDirectory() as folder:
        words = apart(600, lambda: iter([FEATURES[name][0](random.Random(seed), size, Path(folder))[0]]))
        return apart(600, in_python, name, size, seed), *run("-m", "lambdaci", *words)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", help=", ".join(FEATURES))
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    print(
        f"seed {options.seed}\n| Feature | Size | Python, s | Command, s | Peak, MB |\n|---|---|---|---|---|"
    )
    for name in options.features or FEATURES:
        _, unit, usual = FEATURES[name]
        small, large = (measure(name, size, options.seed) for size in (usual, 10 * usual))
        cells = (
            f"{a:{form}} → {b:{form}}" for a, b, form in zip(small, large, (".3f", ".2f", ".0f"), strict=True)
        )
        print(f"| {name} | {usual:,} → {10 * usual:,} {unit} | {' | '.join(cells)} |", flush=True)
