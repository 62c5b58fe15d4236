"""Many tasks at once: in this process, on its cores, or on a Dask cluster, behind one `map`."""

from __future__ import annotations

import os
import sys
import threading
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from lambdaci.api.deadline import Stopped, become_child, portable, uninterrupted, within
from lambdaci.errors import BadInput, Undecided, quoted

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

S = TypeVar("S")
T = TypeVar("T")
TRIES = 3
CONNECT_SECONDS = 10
QUICK_SECONDS = 0.5
Finished = Generator[tuple[int, Any], None, None]


class Lost(Undecided):
    """Each worker that took a task died on it."""


@dataclass(frozen=True)
class Pool:
    """`jobs=0` is every core. Functions and tasks must be picklable, and a task must not name local files."""

    jobs: int = 1
    scheduler: str | None = None

    def map(self, function: Callable[[S], T], tasks: Iterable[S]) -> Iterator[T]:
        """The results in the order of the tasks. Raises `Lost` for a task that cannot be finished."""
        ready: dict[int, T | Lost] = {}
        following = 0
        with closing(self.finished(function, list(tasks))) as finished:
            for index, value in finished:
                ready[index] = value
                while following in ready:
                    if isinstance(result := ready.pop(following), Lost):
                        raise result
                    yield result
                    following += 1

    def finished(
        self, function: Callable[[S], T], tasks: Sequence[S]
    ) -> Generator[tuple[int, T | Lost], None, None]:
        """Each task's position and result, as soon as it is there. Closing this stops the workers."""
        if self.jobs < 0:
            raise BadInput("the number of jobs cannot be negative")
        jobs = min(self.jobs or cores(), len(tasks))
        if not self.scheduler and jobs <= 1:
            yield from enumerate(map(function, tasks))
            return
        run = (
            _on_cluster(function, tasks, self.scheduler)
            if self.scheduler
            else _on_cores(function, tasks, jobs)
        )
        with closing(run):
            for index, (failed, value) in run:
                if failed:
                    raise value
                yield index, value

    def limited(
        self, function: Callable[..., T], tasks: Sequence[S], timeout: float | None
    ) -> Generator[tuple[int, T | Lost], None, None]:
        """`finished`, for a function that keeps a `timeout` by starting a process.

        That costs more than a quick task does. So on one core the tasks share a process until one is slow.
        """
        done = 0
        if timeout is not None and self == Pool() and len(tasks) > 1:
            quick = within(min(timeout, QUICK_SECONDS), map, partial(function, timeout=None), tasks)
            with suppress(Stopped), closing(quick):
                for value in quick:
                    yield done, value
                    done += 1
        with closing(self.finished(partial(function, timeout=timeout), tasks[done:])) as rest:
            yield from ((done + index, value) for index, value in rest)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_LOST = False, Lost("its worker died each time, perhaps for want of memory")
_alone = threading.Lock()


def _attempt(function: Callable[[S], T], task: S) -> tuple[bool, T | Exception]:
    # The working precision of ball arithmetic belongs to the process, so threads must take turns.
    with _alone:
        try:
            return False, function(task)
        except Exception as error:
            return True, portable(error)


def _serve(pipe: Connection, function: Callable[[Any], object], inherited: list[Connection]) -> None:
    for end in inherited:
        end.close()
    # Leaving by an exception also ends the process that holds a claim's time limit.
    become_child(lambda *_: sys.exit(1))
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_attempt(function, pipe.recv()))


def _on_cores(function: Callable[[S], T], tasks: Sequence[S], jobs: int) -> Finished:
    import multiprocessing.connection

    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    waiting, deaths = deque(range(len(tasks))), Counter[int]()
    workers: dict[Any, Any] = {}
    busy: dict[Any, int] = {}

    def start() -> Any:
        ours, theirs = context.Pipe()
        inherited = [*workers, ours] if sys.platform == "linux" else []
        process = context.Process(target=_serve, args=(theirs, function, inherited), daemon=True)
        with uninterrupted():
            process.start()
            workers[ours] = process
        theirs.close()
        return ours

    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                pipe = next((pipe for pipe in workers if pipe not in busy), None) or start()
                busy[pipe] = waiting.popleft()
                with suppress(ConnectionError):  # a dead worker is noticed below
                    pipe.send(tasks[busy[pipe]])
            ready: list[Any] = multiprocessing.connection.wait(list(busy))
            for pipe in ready:
                index = busy.pop(pipe)
                try:
                    outcome = pipe.recv()
                except (EOFError, OSError):
                    workers.pop(pipe).join()
                    pipe.close()
                    deaths[index] += 1
                    if deaths[index] < TRIES:
                        waiting.appendleft(index)
                        continue
                    outcome = _LOST
                yield index, outcome
    finally:
        for pipe, process in workers.items():
            pipe.close()
            process.terminate()
        for process in workers.values():
            process.join(0.5)
            process.kill()
            process.join()


def _on_cluster(function: Callable[[S], T], tasks: Sequence[S], address: str) -> Finished:
    from concurrent.futures import CancelledError

    try:
        import distributed
    except ImportError:
        raise BadInput("a scheduler needs Dask: pip install 'lambdaci[cluster]'") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(f"no Dask scheduler answers at {quoted(address)}: {error}") from None
    with client:
        if not client.nthreads():
            print(f"lambdaci: waiting for a worker to join {address}", file=sys.stderr)
        # Dask would look inside a task's lists and tuples for work of its own.
        futures = client.map(_Call.run, [_Call(function, task) for task in tasks], pure=False)
        position = {future.key: i for i, future in enumerate(futures)}
        for future in dask.as_completed(futures, loop=client.loop):
            try:
                outcome = future.result()
            except dask.KilledWorker:
                outcome = _LOST
            except (CancelledError, OSError):
                outcome = False, Lost("the connection to the scheduler was lost")
            yield position[future.key], outcome


class _Call:
    def __init__(self, function: Callable[[Any], object], task: object) -> None:
        self.function, self.task = function, task

    def run(self) -> tuple[bool, object]:
        return _attempt(self.function, self.task)
