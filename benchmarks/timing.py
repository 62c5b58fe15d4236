"""Clocks for the benchmarks. They read CPU time, which other load on the machine disturbs least."""

import subprocess
import sys
import time


def seconds(work, repeat=3):
    """The best of a few runs in this process."""
    times = []
    for _ in range(repeat):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


# A child starts with its parent's peak memory, so a small process stands between.
LAUNCHER = """
import os, sys
pid = os.posix_spawn(sys.executable, [sys.executable, *sys.argv[1:]], os.environ)
_, status, usage = os.wait4(pid, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
"""


def run(*words):
    """The seconds and the peak megabytes of `python WORDS`, its own children included."""
    launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, words)]
    said = subprocess.run(launch, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True).stderr
    status, taken, kilobytes = said.split()[-3:]
    assert status in ("0", "1"), said
    return float(taken), int(kilobytes) / 1024


def command(*words, repeat=3):
    return min(run(*words)[0] for _ in range(repeat))
