"""Mutation testing, on Linux: python tests/mutation/run.py lambdaci/kernel

Works on a copy of the tree. Records which tests reach which lines, then puts each fault of `mutants.py`
into a forked process and runs the tests that reach it, cheapest first, until one fails or the budget is
spent. Lists the survivors that `reasons/` does not explain, and exits with 1 if there are any.

A reason is filed by file, function and the name that is printed, and starts with one of these words.
equivalent: no input tells it apart. stricter: it can only reject more, or leave more unknown.
slower: same answer, more work. caught: another check rejects the same input. wording: only a note, a
message or a hint to search changes. Functions listed as "for the reader" only write notes, and are left out.
"""

import argparse
import ast
import gc
import json
import os
import pickle
import pkgutil
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import tomllib
import traceback
from collections import Counter
from contextlib import suppress
from importlib import import_module
from itertools import groupby
from pathlib import Path
from types import FunctionType

import coverage
import pytest
from _pytest.runner import runtestprotocol
from mutants import functions, mutants

ROOT = Path(__file__).resolve().parents[2]
TRUSTED = [ROOT / "lambdaci" / name for name in ("kernel", "measures", "algebra")]
LEFT_OUT = ["tests/workflow", "tests/test_docs.py", "tests/kernel/test_installed.py"]
OWN = "tests/mutation/"
HANGS = "(no end)"
COLUMNS = ("mutants", "killed", "killed here", "no end", "explained", "unexplained")


def forked(work, seconds):
    """What `work` yields in a child process, within the CPU time given, and whether it came to an end."""
    with tempfile.TemporaryFile() as file:
        if not (child := os.fork()):
            try:
                os.setpgid(0, 0)
                for stream in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
                resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
                signal.setitimer(signal.ITIMER_PROF, seconds)
                signal.alarm(int(10 * seconds))
                for item in work:
                    pickle.dump(item, file)
                    file.flush()
                os._exit(0)
            except BaseException:
                pickle.dump(traceback.format_exc(), file)
                file.flush()
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        with suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
        file.seek(0)
        found = []
        while file.peek(1):
            found.append(pickle.load(file))
        if status == 1:
            raise RuntimeError(f"a forked process failed outside a test: {found[-1]}")
        return found, status == 0


def outcomes(items):
    for item, following in zip(items, [*items[1:], None], strict=False):
        item.repr_failure = lambda *_, **__: "failed"  # writing a traceback takes longer than most tests
        yield item.nodeid, all(report.passed for report in runtestprotocol(item, False, following))


def places(path):
    """For each line of a function, a name that outlasts a shift of the lines."""
    source, found = path.read_text(encoding="utf-8"), {}
    lines = source.split("\n")
    for scope, function in functions(ast.parse(source)):
        for n in range(function.lineno, function.end_lineno + 1):
            found[n] = sys.intern(f"{path.relative_to(ROOT)} {scope} {lines[n - 1].strip()}")
    return found


class Mutation:
    """A pytest plugin that takes the place of the loop over the tests."""

    def __init__(self, options):
        self.options = options
        self.places = {str(path): places(path) for folder in TRUSTED for path in folder.rglob("*.py")}
        self.tests, self.killers, self.sound = {}, {}, {}
        if options.memory and options.memory.exists():
            self.tests, self.killers = pickle.loads(options.memory.read_bytes())
        self.reasons = {}
        for path in (ROOT / OWN / "reasons").glob("*.toml"):
            self.reasons |= tomllib.loads(path.read_text(encoding="utf-8"))
        self.unexplained = None

    def save(self):
        if self.options.memory:
            self.options.memory.write_bytes(pickle.dumps((self.tests, self.killers)))

    def preload(self):
        package = import_module("lambdaci")
        for name in ("lambdaci", "lambdaci.rules", "lambdaci.proofs"):
            if not Path(import_module(name).__file__).is_relative_to(ROOT):
                raise RuntimeError(f"{name} does not come from the copy")
        for name in ("networkx", "numpy", "sympy", "z3"):
            import_module(name)
        for module in pkgutil.walk_packages(package.__path__, "lambdaci."):
            if not module.name.endswith("__main__"):
                import_module(module.name)
        import_module("lambdaci.kernel.rules").rulebook()
        self.functions = {
            (f.__code__.co_filename, f.__code__.co_qualname): f
            for f in gc.get_objects()
            if type(f) is FunctionType and f.__code__.co_filename in self.places
        }
        gc.freeze()

    def recorded(self, items):
        """For each test that passes: its time, the lines that it reaches, and those that raise an error."""
        errors, raising = import_module("lambdaci.errors"), set()

        def noting(cls, *arguments, **_):
            frame = sys._getframe()
            while frame := frame.f_back:
                raising.add(self.places.get(frame.f_code.co_filename, {}).get(frame.f_lineno))
            return cls.__mro__[-3].__new__(cls, *arguments)

        errors.Rejected.__new__ = errors.BadInput.__new__ = noting
        tracer = coverage.Coverage(data_file=None, config_file=False, include=[f"{x}/*" for x in TRUSTED])
        tracer.start()
        start = time.process_time()
        for test, passed in outcomes(items):
            seconds, data = time.process_time() - start, tracer.get_data()
            reached = {self.places[f].get(n) for f in data.measured_files() for n in data.lines(f)}
            yield test, (seconds, reached, set(raising)) if passed else None
            data.erase()
            raising.clear()
            start = time.process_time()

    def record(self):
        new = [item for test, item in self.items.items() if test not in self.tests or test.startswith(OWN)]
        for path, items in groupby(new, lambda item: item.path):
            found = dict(forked(self.recorded(list(items)), 300)[0])
            self.tests |= found
            failed = [test for test in found if not found[test]]
            print(f"recorded {path.relative_to(ROOT)}", *(f"\n  left out: {x}" for x in failed), flush=True)
        self.save()

    def chosen(self, path, mutant, own):
        """Cheapest first; a test in which these lines raise an error counts as ten times cheaper."""
        lines = {self.places[str(path)][n] for n in range(mutant.old.lineno, mutant.old.end_lineno + 1)}
        found = []
        for test in self.items:
            if test.startswith(OWN) == own and self.tests.get(test):
                seconds, reached, raising = self.tests[test]
                if not lines.isdisjoint(reached):
                    found.append((seconds if lines.isdisjoint(raising) else seconds / 10, seconds, test))
        spent = 0
        for _, seconds, test in sorted(found):
            if spent > self.options.budget and not own:
                return
            spent += seconds
            yield test

    def first_failure(self, tests, fault=None):
        def work():
            if fault:
                path, mutant = fault
                self.functions[str(path), mutant.scope].__code__ = mutant.code()
            for test, passed in outcomes([self.items[test] for test in tests]):
                yield test, passed
                if not passed:
                    return

        if not tests:
            return None
        found, ended = forked(work(), 2 + 2 * sum(self.tests[test][0] for test in tests))
        return next((test for test, passed in found if not passed), None if ended else HANGS)

    def killer(self, path, mutant, own):
        """A failure counts only if the same tests pass without the fault."""
        tests = list(self.chosen(path, mutant, own))
        test = self.first_failure(tests, (path, mutant))
        if test == HANGS:
            return None if self.first_failure(tests) else test
        if test and test not in self.sound:
            self.sound[test] = not self.first_failure([test])
        return test if test and self.sound[test] else None

    def judge(self, path):
        name, counts = str(path.relative_to(ROOT / "lambdaci")), Counter()
        reasons = self.reasons.get(name, {})
        unused = {(scope, x) for scope, table in reasons.items() if isinstance(table, dict) for x in table}
        for mutant in mutants(path.read_text(encoding="utf-8")):
            if mutant.scope in reasons.get("for the reader", ()):
                continue
            key = (name, mutant.scope, mutant.name)
            if key not in self.killers or not self.options.survivors:
                self.killers[key] = self.killer(path, mutant, own=False)
            killer = self.killers[key] = self.killers[key] or self.killer(path, mutant, own=True)
            if killer:
                outcome = "no end" if killer == HANGS else "killed here" if OWN in killer else "killed"
            elif key[1:] in unused:
                outcome = "explained"
                unused.remove(key[1:])
            else:
                outcome = "unexplained"
                entry = json.dumps(mutant.name, ensure_ascii=False)
                print(f"{name}:{mutant.old.lineno} {mutant.scope}: {entry}")
            counts.update(["mutants", outcome])
        for scope, unneeded in sorted(unused):
            print(f"{name} {scope}: no survivor needs the reason for {unneeded}")
        self.save()
        sys.stdout.flush()
        return name, counts

    def pytest_runtestloop(self, session):
        self.items = {item.nodeid: item for item in session.items}
        self.preload()
        self.record()
        targets = [ROOT / target for target in self.options.targets]
        paths = [path for x in targets for path in (sorted(x.rglob("*.py")) if x.is_dir() else [x])]
        rows = dict(map(self.judge, paths))
        rows["all"] = sum(rows.values(), Counter())
        print(" " * 32, *(f"{column:>11}" for column in COLUMNS))
        for name, counts in rows.items():
            if counts:
                print(f"{name:32}", *(f"{counts[column]:11}" for column in COLUMNS))
        self.unexplained = rows["all"]["unexplained"]
        return True


def in_a_copy(options):
    with tempfile.TemporaryDirectory() as folder:
        copy, caches = Path(folder), shutil.ignore_patterns("__pycache__")
        for name in ("lambdaci", "tests", "docs", "rules", "proofs"):
            shutil.copytree(ROOT / name, copy / name, ignore=caches)
        for name in ("rules", "proofs"):
            shutil.copytree(copy / name, copy / "lambdaci" / name)
        shutil.copy(ROOT / "pyproject.toml", copy)
        command = [sys.executable, copy / OWN / "run.py", "--copy", f"--budget={options.budget}"]
        command += [f"--memory={options.memory.resolve()}"] if options.memory else []
        command += ["--survivors"] * options.survivors
        command += [Path(target).resolve().relative_to(ROOT) for target in options.targets]
        settings = {"PYTHONPATH": folder, "PYTHONHASHSEED": "0", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        settings["OPENBLAS_NUM_THREADS"] = "1"
        return subprocess.run(command, cwd=copy, env=os.environ | settings).returncode


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", help="files or folders of the trusted base")
    parser.add_argument("--budget", type=float, default=1.0, help="recorded seconds of tests for a mutant")
    parser.add_argument("--memory", type=Path, help="a file that keeps the records and results between runs")
    parser.add_argument("--survivors", action="store_true", help=f"retry only the survivors, on {OWN}")
    parser.add_argument("--copy", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.copy:
        return in_a_copy(options)
    plugin = Mutation(options)
    arguments = ["-qq", "-s", "--tb=no", "--assert=plain", "-pno:cacheprovider", "-k", "not census"]
    arguments += [f"--basetemp={ROOT / 'scratch'}", *(f"--ignore={path}" for path in LEFT_OUT)]
    status = pytest.main(arguments, [plugin])
    return int(status) if plugin.unexplained is None else int(plugin.unexplained > 0)


if __name__ == "__main__":
    sys.exit(main())
