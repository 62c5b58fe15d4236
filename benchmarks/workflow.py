"""Times `check`, `diff` and `report` on seeded random files: python benchmarks/workflow.py [SEED]"""

import os
import random
import resource
import subprocess
import sys
import time
from functools import partial
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import lambdaci


def tree(rng, size):
    """A density that is Markov on a random tree, with a claim for each pair given all the others."""
    edges = [(rng.randint(1, v - 1), v) for v in range(2, size + 1)]
    degree = {v: sum(v in edge for edge in edges) for v in range(1, size + 1)}
    kernels = [
        rng.choice(["2/(y{0} + y{1})^3", "12*y{0}*y{1}/(y{0} + y{1})^5"]).format(*edge) for edge in edges
    ]
    density = "*".join([*kernels, *(f"y{v}^{2 * d - 2}" for v, d in degree.items())])
    claims = {"holds": ["E1"], "fails": []}
    for u, v in combinations(degree, 2):
        rest = ",".join(str(w) for w in degree if w not in (u, v))
        claims["fails" if (u, v) in edges else "holds"].append(f"{u} _||_ {v} | {rest}")
    part = lambdaci.density(density, weight="p")
    return lambdaci.measure(size, part, parameters={"p": "(0, 1]"}, claims=claims)


def cpu():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def timed(name, work):
    runs = []
    for _ in range(3):
        used, start = cpu(), time.perf_counter()
        work()
        runs.append((cpu() - used, time.perf_counter() - start))
    used, waited = map(min, zip(*runs, strict=True))
    print(f"{name:44}{used:8.2f} s CPU{waited:8.2f} s wall", flush=True)


def python(*words, status=0):
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True)
    assert done.returncode == status, done.stdout[-500:] + done.stderr


def main(seed, count=40):
    rng, command = random.Random(seed), partial(python, "-m", "lambdaci")
    problems = [tree(rng, 4 + i % 2) for i in range(count)]
    for i, problem in enumerate(problems):
        Path(f"{i}.toml").write_text(str(problem), encoding="utf-8")
    print(f"{count} files, {sum(len(problem.claims) for problem in problems)} claims; best of three")
    timed("python -c 'import sympy'", partial(python, "-c", "import sympy"))
    timed("lambdaci prove, one claim", partial(command, "prove", "0.toml", "E1"))
    timed("lambdaci check", partial(command, "check", "."))
    timed("lambdaci check --jobs 2", partial(command, "check", ".", "--jobs", "2"))
    timed("pytest --lambdaci", partial(python, "-m", "pytest", "--lambdaci", "-q"))
    timed("lambdaci.check(timeout=None)", partial(lambdaci.check, ".", timeout=None))
    command("check", ".", "--save")
    timed("lambdaci check, replaying", partial(command, "check", "."))
    other = next(i for i in range(2, count, 2) if problems[i].claims != problems[0].claims)
    timed("lambdaci diff, four variables", partial(command, "diff", "0.toml", f"{other}.toml", status=1))
    timed("lambdaci report -o a.html", partial(command, "report", "0.toml", "-o", "a.html"))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        main(int(sys.argv[1]) if sys.argv[1:] else 7)
