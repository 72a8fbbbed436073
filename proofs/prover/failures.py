"""The ways in which a method can fail, and the guard that keeps its crash from ending a search."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.prover.budget import OutOfTime

RAISE_CRASHES = "DELTAPHI_RAISE_CRASHES"


class Unproved(Exception):
    """A side condition could not be proved, so the argument that needed it is dropped."""


@contextmanager
def surviving_crashes() -> Iterator[None]:
    """Log a bug in the block and go on after it, so that other methods still get their turn.

    No proof can come of a crash, since only the kernel makes theorems. If the environment variable
    `DELTAPHI_RAISE_CRASHES` is set, as it is in the tests, the crash is raised instead.
    """
    try:
        yield
    except (Unproved, OutOfTime, Rejected, RecursionError, MemoryError):
        raise  # These are limits, not bugs, and each search has its own answer to them.
    except Exception:
        if os.environ.get(RAISE_CRASHES):
            raise
        logging.getLogger(__name__).info("a method of the prover crashed", exc_info=True)
