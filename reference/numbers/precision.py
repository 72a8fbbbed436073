"""The working precision of ball arithmetic, which python-flint keeps in one place for all threads."""

import os
from threading import RLock

from flint import ctx


class precision:
    """Inside `with precision(bits):`, balls are computed with that many bits.

    Another thread that asks for a precision waits until the block is left.
    """

    __slots__ = ("_bits", "_outer")
    _turn = RLock()

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __enter__(self) -> None:
        self._turn.acquire()
        self._outer, ctx.prec = ctx.prec, self._bits

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        ctx.prec = self._outer
        self._turn.release()


def _forget_other_threads() -> None:
    """A fork has none of its parent's other threads, so it must not wait for one."""
    if precision._turn.acquire(blocking=False):
        precision._turn.release()
    else:
        precision._turn = RLock()


if hasattr(os, "fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
