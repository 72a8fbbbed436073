"""Searches that run in another process, so that ending the process enforces the time limit.

A solver's own limit cannot be relied on, and neither HiGHS nor FLINT can be interrupted from a thread.
A process that finishes in time is kept for the next search, which then does not pay for its imports.
"""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from time import monotonic
from typing import IO, Any, TypeVar, cast

Answer = TypeVar("Answer")

_FINISHED = "finished"
_BROKEN = "broken"
_POLL_SECONDS = 0.5


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import highspy, {__name__} as worker; worker.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C goes to the caller alone, who ends this process.
            start_new_session=True,
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.replies = cast(IO[bytes], self.process.stdout)

    def converse(self, request: bytes, replies: "queue.SimpleQueue[Any]") -> None:
        try:
            self.requests.write(request)
            self.requests.flush()
            reply = None
            while reply != _FINISHED:
                reply = pickle.load(self.replies)
                replies.put(reply)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            replies.put(_BROKEN)

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.requests.close()
        self.replies.close()


# Keyed by process id, because a forked child must not talk to its parent's workers.
_idle: dict[int, list[_Worker]] = {}


@atexit.register
def _end_idle_workers() -> None:
    for worker in _idle.pop(os.getpid(), []):
        worker.end()


def warm_up() -> None:
    """Start a process for the next search now, so that it loads the solver while the caller is busy."""
    if not (idle := _idle.setdefault(os.getpid(), [])):
        idle.append(_Worker())


def last_answer(
    deadline: float,
    search: Callable[..., Iterator[Answer]],
    *arguments: object,
    waiting: Callable[[], None] = lambda: None,
) -> Answer | None:
    """Return the last thing that `search(*arguments)` yields before `time.monotonic()` reaches `deadline`.

    A search that dies, of a lack of memory for instance, counts as out of time, with a warning.
    `waiting` is called at least twice a second.
    """
    idle = _idle.setdefault(os.getpid(), [])
    try:
        worker = idle.pop()
    except IndexError:
        worker = _Worker()
    answer: Answer | None = None
    reply = None
    try:
        replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        request = pickle.dumps((search, arguments))
        threading.Thread(target=worker.converse, args=(request, replies), daemon=True).start()
        while reply not in (_FINISHED, _BROKEN) and (left := deadline - monotonic()) > 0:
            waiting()
            with suppress(queue.Empty):
                reply = replies.get(timeout=min(left, _POLL_SECONDS))
            if isinstance(reply, Exception):
                raise reply
            if isinstance(reply, list):
                (answer,) = reply
    finally:
        if reply == _FINISHED:
            idle.append(worker)
        else:
            worker.end()
    if reply == _BROKEN:
        warnings.warn("the search for the optimum died; its last bounds stand", RuntimeWarning, stacklevel=2)
    return answer


def serve() -> None:
    """Answer requests from standard input, and exit as soon as it closes, even in mid-search."""
    replies = os.fdopen(os.dup(1), "wb")
    # Whatever a solver prints must stay out of the replies.
    os.dup2(2, 1)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    def send(reply: object) -> None:
        try:
            replies.write(pickle.dumps(reply))
            replies.flush()
        except BrokenPipeError:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        search, arguments = requests.get()
        try:
            for answer in search(*arguments):
                send([answer])
        except MemoryError:
            os._exit(1)
        except Exception as error:
            send(error)
        send(_FINISHED)
