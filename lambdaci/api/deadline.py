"""Time limits that hold even inside a solver: the work runs in a process that can be stopped."""

import multiprocessing
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from lambdaci.errors import BadInput, Rejected

T = TypeVar("T")


class Stopped(Exception):
    """The work ran out of time or memory."""


def _serve(pipe: Connection, seconds: float, work: Callable[..., Iterable[object]], *given: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wind() -> None:
        # Should the parent be killed, the default action of the alarm still ends this process.
        if hasattr(signal, "alarm"):
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(int(seconds) + 2)

    try:
        wind()
        for item in work(*given):
            if hasattr(signal, "alarm"):
                signal.alarm(0)
            pipe.send(("item", item))
            wind()
        pipe.send(("end", None))
    except (BadInput, Rejected) as error:
        pipe.send(("error", (BadInput if isinstance(error, BadInput) else Rejected)(str(error))))
    except MemoryError:
        pipe.send(("error", Stopped("the memory ran out")))
    except Exception:
        pipe.send(("error", RuntimeError(traceback.format_exc())))


@contextmanager
def _worker(*arguments: Any) -> Iterator[Connection]:
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(theirs, *arguments), daemon=True)
    process.start()
    theirs.close()
    try:
        yield ours
    finally:
        process.kill()
        process.join()
        ours.close()


def within(seconds: float | None, work: Callable[..., Iterable[T]], *given: Any) -> Iterator[T]:
    """The items of `work(*given)`; raises `Stopped` when one takes longer than `seconds`."""
    if seconds is None:
        yield from work(*given)
        return
    seconds = min(seconds, 1e6)
    with _worker(seconds, work, *given) as pipe:
        while True:
            if not pipe.poll(seconds):
                raise Stopped(f"no answer within {seconds:g} s")
            try:
                tag, item = pipe.recv()
            except EOFError:
                raise Stopped("the computation was ended from outside, perhaps for want of memory") from None
            if tag == "end":
                return
            if tag == "error":
                raise item
            yield item
