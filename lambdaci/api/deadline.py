"""Time limits that hold even inside a solver: the work runs in a process that can be stopped."""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, TypeVar

from lambdaci.errors import BadInput, Rejected, Undecided

T = TypeVar("T")
FORK = sys.platform == "linux"


class Stopped(Exception):
    """The work ran out of time or memory."""


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C while a process starts, so that it is never left without an owner."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def become_child(on_termination: Any = signal.SIG_DFL) -> None:
    """Leave Ctrl-C to the parent, and undo its `uninterrupted`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, on_termination)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_SETMASK, ())


def portable(error: Exception) -> Exception:
    """The error with only its kind and its text, so that it can be sent to another process."""
    import traceback

    kind = next((kind for kind in (BadInput, Undecided, Rejected) if isinstance(error, kind)), None)
    return kind(str(error)) if kind else RuntimeError("".join(traceback.format_exception(error)))


def _serve(pipe: IO[bytes], seconds: float, work: Callable[..., Iterable[object]], *given: Any) -> None:
    become_child()

    def send(tag: str, item: object) -> None:
        data = pickle.dumps((tag, item))
        if hasattr(signal, "alarm"):
            signal.alarm(0)
        pipe.write(data)
        pipe.flush()
        if hasattr(signal, "alarm"):
            # Should the parent be killed, the default action of the alarm still ends this process.
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(int(seconds) + 2)

    try:
        send("start", None)
        for item in work(*given):
            send("item", item)
        send("end", None)
    except MemoryError:
        send("error", Stopped("the memory ran out"))
    except Exception as error:
        send("error", portable(error))


@contextmanager
def _forked(*arguments: Any) -> Iterator[IO[bytes]]:
    """Not through multiprocessing, which is slow to load and lets no worker of a pool have children."""
    ours, theirs = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(ours)
            _serve(os.fdopen(theirs, "wb"), *arguments)
        finally:
            os._exit(0)
    try:
        os.close(theirs)
        yield os.fdopen(ours, "rb")
    finally:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


@contextmanager
def _spawned(*arguments: Any) -> Iterator[IO[bytes]]:
    from subprocess import PIPE, Popen

    process: Any = Popen([sys.executable, "-P", "-m", __name__], stdin=PIPE, stdout=PIPE)
    try:
        with process.stdin:
            pickle.dump(arguments, process.stdin)
        yield process.stdout
    finally:
        process.kill()
        process.wait()


def _listen(pipe: IO[bytes], messages: "SimpleQueue[tuple[str, Any]]") -> None:
    with pipe:
        try:
            while True:
                messages.put(pickle.load(pipe))
        except (EOFError, pickle.UnpicklingError):
            messages.put(("error", Stopped("the computation was ended, perhaps for want of memory")))


def within(seconds: float | None, work: Callable[..., Iterable[T]], *given: Any) -> Generator[T, None, None]:
    """The items of `work(*given)`; raises `Stopped` when one takes longer than `seconds`."""
    if seconds is None:
        yield from work(*given)
        return
    if not seconds > 0:
        raise BadInput("a timeout must be a positive number of seconds")
    seconds, messages = min(seconds, 1e6), SimpleQueue[tuple[str, Any]]()
    with ExitStack() as cleanup:
        with uninterrupted():
            stop = ExitStack()
            pipe = stop.enter_context((_forked if FORK else _spawned)(seconds, work, *given))
            (listener := Thread(target=_listen, args=(pipe, messages), daemon=True)).start()
            cleanup.callback(listener.join, 1)
            cleanup.push(stop)
        # The clock starts once the process has.
        tag, item = messages.get()
        while tag != "end":
            if tag == "error":
                raise item
            if tag == "item":
                yield item
            try:
                tag, item = messages.get(timeout=seconds)
            except Empty:
                raise Stopped(f"no answer within {seconds:g} s") from None


if __name__ == "__main__":
    from lambdaci.api import deadline

    deadline._serve(sys.stdout.buffer, *pickle.load(sys.stdin.buffer))
