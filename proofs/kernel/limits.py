"""The kernel's one error, and the limits that keep a hostile certificate cheap to refuse."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MAX_DEPTH = 150
MAX_TERM_SIZE = 1_000_000
MAX_NUMBER_BITS = 14_000  # Just under the 4,300 digits that Python converts to and from text.
MAX_DEGREE = 512
MAX_CERTIFICATE_BYTES = 16_000_000
MAX_WORK = 5_000_000  # A unit is about one operation on small numbers, or on an item of a set.


class Rejected(Exception):
    """The kernel refuses a term, an inference or a certificate. The message gives the cause."""


def require(condition: bool, cause: str) -> None:
    """Refuse unless the condition holds."""
    if not condition:
        raise Rejected(cause)


_UNLIMITED = [math.inf]  # A list of one number, since changing that is far quicker than setting the variable.
_work_left: ContextVar[list[float]] = ContextVar("work_left", default=_UNLIMITED)


MEMORIES: list[Callable[[], None]] = []  # Each empties a store of results that cost nothing a second time.


def forget() -> None:
    """Make all work cost what it would in a new process."""
    for clear in MEMORIES:
        clear()


def spend(units: int) -> None:
    """Charge work to the certificate being checked."""
    left = _work_left.get()
    left[0] -= units
    if left[0] < 0:
        raise Rejected("checking takes more work than the limit allows")


@contextmanager
def limited_work() -> Iterator[None]:
    """Allow `MAX_WORK` units inside the block."""
    token = _work_left.set([MAX_WORK])
    try:
        yield
    finally:
        _work_left.reset(token)
