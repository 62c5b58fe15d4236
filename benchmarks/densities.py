"""Proofs about densities, beside SymPy's `integrate` and `simplify`. Times are CPU seconds.

python benchmarks/densities.py [chains] [symbolic] [faces] [rays] [start] [--seed N] [--limit SECONDS]

Each measurement runs in a process of its own, after a warm-up on another problem, so that neither side
pays for imports or gains from a cache. Our time covers reading the file, validity, search and the kernel.
"""

import argparse
import itertools
import random
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import networkx as nx
from timing import command

import lambdaci
from lambdaci.api.deadline import Stopped, within
from lambdaci.api.writing import problem_text

KERNELS = {
    "Dirichlet(1)": "2/({u} + {v})^3",
    "Dirichlet(2)": "12*{u}*{v}/({u} + {v})^5",
    "Dirichlet(3)": "60*{u}^2*{v}^2/({u} + {v})^7",
    "logistic": "({u}^2 + {v}^2)^(-3/2)",
    "max": "(2/3)/max({u}, {v})^3",
    "Hüsler–Reiss": "exp(-(log({v}/{u}) + 1)^2/4)/(sqrt(4*pi)*{u}^2*{v})",
}
SYMBOLIC = "exp(-(log({v}/{u}) + {g}/2)^2/(2*{g}))/(sqrt(2*pi*{g})*{u}^2*{v})"
WARM_UP = "y1*y3/((y1 + 2*y2)^4*(y3 + 3*y2)^4)*y2^2"


def forest(graph, **keys):
    """The construction of Section 5.4 on a tree, written out as one density a face."""
    parts = []
    for size in range(1, len(graph) + 1):
        for face in itertools.combinations(sorted(graph), size):
            inside = graph.subgraph(face)
            weight = Fraction(nx.is_connected(inside))
            for u, v, p in graph.edges(data="p"):
                weight *= (1, 1 - p, p)[(u in face) + (v in face)]
            factors = [
                f"({k.format(u=f'y{u}', v=f'y{v}', g=f'g{min(u, v)}')})" for u, v, k in inside.edges(data="k")
            ]
            factors += [f"y{v}^({2 * inside.degree(v) - 2})" for v in face]
            if weight:
                parts.append(
                    {"kind": "density", "on": list(face), "weight": str(weight), "density": "*".join(factors)}
                )
    return {"variables": len(graph), **keys, "measure": parts}


def chain(*kernels, p=Fraction(1)):
    return nx.Graph((i, i + 1, {"k": kernel, "p": p}) for i, kernel in enumerate(kernels, 1))


def ours(text, claims):
    warm = lambdaci.Problem({"variables": 3, "measure": [{"kind": "density", "density": WARM_UP}]})
    lambdaci.verify(warm.certificate([warm.prove("1 _||_ 3 | 2"), warm.prove("1 _||_ 2 | 3")]))
    del warm
    start = time.process_time()
    problem = lambdaci.loads(text)
    results = [problem.prove(claim) for claim in claims]
    yield time.process_time() - start, [str(result.verdict) for result in results]


def by_hand(formula):
    """What a researcher does today for 1 ⊥ 3 | 2: Theorem 4.6, with no check of validity."""
    import sympy

    names = {name: sympy.Symbol(name, positive=True) for name in ("y1", "y2", "y3", "g1", "g2")}
    y1, _, y3, *_ = names.values()
    sympy.simplify(sympy.integrate(y1 / (y1 + 2 * y3) ** 4, (y1, 0, sympy.oo)))
    sympy.core.cache.clear_cache()
    start = time.process_time()
    f = sympy.sympify(formula, locals=names | {"max": sympy.Max})
    left, right = (sympy.integrate(f, (y, 0, sympy.oo)) for y in (y3, y1))
    zero = sympy.simplify(f * sympy.integrate(left, (y1, 0, sympy.oo)) - left * right) == 0
    yield time.process_time() - start, zero


def apart(limit, work, *given):
    try:
        return next(within(limit, work, *given))
    except Stopped:
        return None


def whole_run(tables, claims):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "problem.toml")
        path.write_text(problem_text(tables), encoding="utf-8")
        return command("-m", "lambdaci", "prove", path, *claims)


def compare(name, tables, limit):
    runs = [apart(limit, ours, problem_text(tables), ["1 _||_ 3 | 2"]) for _ in range(3)]
    seconds, verdicts = min(runs, key=lambda run: run[0])
    if peer := apart(limit, by_hand, formula := tables["measure"][-1]["density"]):
        peer = min([peer, *filter(None, (apart(limit, by_hand, formula) for _ in range(2)))])
    theirs = (
        f"no answer in {limit:g} s" if peer is None else f"{1000 * peer[0]:.0f} ms, {peer[0] / seconds:.0f}×"
    )
    shown = " (not shown)" * bool(peer and not peer[1])
    print(f"{name:34} {verdicts[0]} in {1000 * seconds:5.1f} ms   SymPy: {theirs}{shown}")


def chains(rng, limit):
    pairs = list(itertools.combinations_with_replacement(KERNELS, 2))
    for pair in rng.sample(pairs, 10):
        compare(" + ".join(pair), forest(chain(*map(KERNELS.get, pair))), limit)


def symbolic(rng, limit):
    compare(
        "Hüsler–Reiss, symbolic Γ",
        forest(chain(SYMBOLIC, SYMBOLIC), parameters={"g1": "(0, inf)", "g2": "(0, inf)"}),
        limit,
    )


def report(name, tables, claims, limit):
    seconds, verdicts = apart(limit, ours, problem_text(tables), claims)
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in dict.fromkeys(verdicts))
    print(f"{name}: {counts}; Python {seconds:.2f} s, command {whole_run(tables, claims):.2f} s")


def faces(rng, limit):
    star = nx.Graph(
        (1, v, {"k": rng.choice(list(KERNELS.values())), "p": Fraction(1, v)}) for v in range(2, 9)
    )
    tables = forest(star)
    name = f"8 variables, {len(tables['measure'])} charged faces"
    report(f"{name}, one statement", tables, ["2,3,4 _||_ 5,6,7,8 | 1"], limit)
    report(f"{name}, markov", tables, [f"markov({', '.join(f'1-{v}' for v in range(2, 9))})"], limit)
    report(f"{name}, three others", tables, ["2 _||_ 3 | 1", "1 _||_ 2 | 3,4", "E1"], limit)


def product_of_rays(rng, side):
    weights = [[rng.randint(1, 99) for _ in range(side)] for _ in "ab"]
    return {
        "variables": 3,
        "measure": [
            {"kind": "ray", "direction": [a, b, 1], "weight": x * y}
            for (a, x), (b, y) in itertools.product(*map(enumerate, weights))
        ],
    }


def rays(rng, limit):
    for side in (10, 32, 100):
        report(f"{side**2:,} rays", product_of_rays(rng, side), ["1 _||_ 2 | 3", "1 _||_ 3 | 2"], limit)


def start(rng, limit):
    premises = {"variables": 3, "given": ["1 _||_ 2", "1 _||_ 3 | 2"]}
    print(
        f"a whole run: 4 rays {whole_run(product_of_rays(rng, 2), ['1 _||_ 2 | 3']):.3f} s, "
        f"premises {whole_run(premises, ['1 _||_ 2,3']):.3f} s; "
        f"import sympy {command('-c', 'import sympy'):.3f} s"
    )


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (chains, symbolic, faces, rays, start)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=", ".join(jobs))
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--limit", type=float, default=30)
    options = parser.parse_args()
    print(f"seed {options.seed}")
    for chosen in options.jobs or jobs:
        jobs[chosen](random.Random(options.seed), options.limit)
