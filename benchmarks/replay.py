"""Replaying a certificate beside finding it, on the problems of `scaling.py`. Times are CPU seconds.

python benchmarks/replay.py [--seed N]

Both sides start from a file. In Python each time is the best of five fresh processes, after a warm-up.
"""

import argparse
import random
import tempfile
from pathlib import Path

from densities import apart
from scaling import FEATURES
from timing import command, seconds

import lambdaci

PROVING = ("atoms", "rays", "faces", "density", "exponent", "implies", "max_linear", "markov")


def prepared(name, size, seed, folder):
    folder.mkdir()
    _, path, *claims = FEATURES[name][0](random.Random(seed), size, folder)[0]
    finding = ["prove", path, *claims]
    command("-m", "lambdaci", *finding, "--certificate", folder / "proof.json", repeat=1)
    return finding, ["verify", folder / "proof.json"]


def work(verb, path, *claims):
    return lambdaci.verify(path) if verb == "verify" else list(lambdaci.load(path).prove_each(claims))


def in_python(warm_up, words):
    for other in warm_up:
        work(*other)
    yield seconds(lambda: work(*words), repeat=1)


def compare(name, seed, folder):
    _, unit, usual = FEATURES[name]
    warm_up = prepared(name, usual, -1, folder / "warm")
    for size in (usual, 10 * usual):
        both = prepared(name, size, seed, folder / str(size))
        # The two sides take turns, so that a change in the machine's load falls on both.
        python = [[apart(600, in_python, warm_up, words) for words in both] for _ in range(5)]
        shell = [[command("-m", "lambdaci", *words, repeat=1) for words in both] for _ in range(5)]
        best = (map(min, zip(*runs, strict=True)) for runs in (python, shell))
        cells = (f"{find:.3f} | {replay:.3f} | {replay / find:.2f}" for find, replay in best)
        print(f"| {name} | {size:,} {unit} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    chosen = parser.parse_args().seed
    print(f"seed {chosen}\n| Feature | Size | Find | Replay | Share | `prove` | `verify` | Share |")
    for feature in PROVING:
        with tempfile.TemporaryDirectory() as scratch:
            compare(feature, chosen, Path(scratch))
