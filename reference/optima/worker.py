"""Searches that run in another process, so that ending the process enforces the time limit.

A solver's own limit cannot be relied on, and neither HiGHS nor FLINT can be interrupted from a thread.
A process that finishes in time is kept for the next search, which then does not pay for its imports.
"""

import atexit
import os
import warnings
from collections.abc import Callable, Iterator
from time import monotonic
from typing import Any, TypeVar

from deltaphi.reference.processes import Child, Ended, events

Answer = TypeVar("Answer")

_POLL_SECONDS = 0.5

# Keyed by process id, because a forked child must not talk to its parent's workers.
_idle: dict[int, list[Child]] = {}


@atexit.register
def _end_idle_workers() -> None:
    for worker in _idle.pop(os.getpid(), []):
        worker.stop()


def warm_up() -> None:
    """Start a process for the next search now, so that it loads the solver while the caller is busy."""
    if not (idle := _idle.setdefault(os.getpid(), [])):
        idle.append(_new_worker())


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
        worker = _new_worker()
    answer: Answer | None = None
    ended = None
    try:
        worker.ask((search, arguments))
        while ended is None and (left := deadline - monotonic()) > 0:
            waiting()
            for _, event in events([worker], min(left, _POLL_SECONDS)):
                if isinstance(event, Exception):
                    raise event
                if isinstance(event, Ended):
                    ended = event
                else:
                    answer = event
    finally:
        if ended == Ended():
            idle.append(worker)
        else:
            worker.stop()
    if ended is not None and ended.cause is not None:
        warnings.warn("the search for the optimum died; its last bounds stand", RuntimeWarning, stacklevel=2)
    return answer


def _new_worker() -> Child:
    # A fork that is kept would keep the caller's files open, and would lack the threads of a HiGHS in use.
    return Child(_search, fresh=True, imports=["highspy", __name__])


def _search(
    request: tuple[Callable[..., Iterator[Any]], tuple[Any, ...]], send: Callable[[Any], None]
) -> None:
    search, arguments = request
    try:
        for answer in search(*arguments):
            send(answer)
    except MemoryError:
        raise
    except Exception as error:
        send(error)
