"""Every benchmark, one after another: python benchmarks/run.py [SEED]

The peers come from `pip install ".[test,benchmarks]"`.
"""

import random
import subprocess
import sys
from pathlib import Path

seed = sys.argv[1] if sys.argv[1:] else str(random.randrange(10**6))
for script, *words in (
    ["scaling.py", "--seed", seed],
    ["replay.py", "--seed", seed],
    ["densities.py", "--seed", seed],
    ["implication.py", "--seed", seed],
    ["implication_unknown.py", "explosive", "4", "2", "6"],
    ["maxlinear.py", "--seed", seed],
    ["families.py", "--seed", seed],
    ["workflow.py", seed],
):
    print(f"\n## {script} {' '.join(words)}\n", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(script), *words], check=True)
