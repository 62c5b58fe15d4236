"""Clocks for the benchmarks. They read CPU time, which other load on the machine disturbs least."""

import os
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


def run(*words):
    """The seconds and the peak megabytes of `python WORDS`, its own children included."""
    process = subprocess.Popen([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in (0, 1), (words, process.returncode)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def command(*words, repeat=3):
    return min(run(*words)[0] for _ in range(repeat))
