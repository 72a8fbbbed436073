"""Work that can be killed at any moment, and leaves nothing behind."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from deltaphi.reference.processes import Child, Work, events


@contextmanager
def job(work: Work[Any], module: str) -> Iterator[Callable[[float], list[Any]]]:
    """Run `work(send)` in a child process, which is killed, with its own children, when the block is left.

    Yields a function that waits up to so many seconds, and gives the new messages. The last is an `Ended`.
    `module` is imported once for all jobs. The kernel never frees a term, so a program that runs for hours
    leaves even the parsing to a job.
    """
    with tempfile.TemporaryDirectory(prefix="deltaphi-", ignore_cleanup_errors=True) as scratch:
        child = Child(partial(_work_in, scratch, work), imports=[module])
        try:
            child.ask(None)
            yield lambda seconds: [message for _, message in events([child], seconds)]
        finally:
            child.stop()


def _work_in(scratch: str, work: Work[Any], _: None, send: Callable[[Any], None]) -> None:
    tempfile.tempdir = scratch  # A process that is killed cannot remove its own temporary files.
    work(send)
