"""Time limits on a user's class, which may loop for ever, or work with numbers that double at each step.

A timer looks at the stack ten times a second, so playing costs nothing extra. It counts those looks and
not the clock, so that a suspended process is not taken for a hung one.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from types import FrameType

from deltaphi.reference.errors import InputError, UnsuitableInstanceError
from deltaphi.reference.players import Algorithm
from deltaphi.reference.runners import Runner

RUN_SECONDS = 1.0
"""How long a search, which has many other instances to try, waits for one run."""

_TICK_SECONDS = 0.1


class TooSlowError(UnsuitableInstanceError):
    """A run was given up while it was still advancing. That is no fault of the algorithm."""


@contextmanager
def watching(algorithm: Algorithm, run_seconds: float = inf) -> Iterator[None]:
    """Fail a step that outlasts the algorithm's `step_seconds`, and give up a run after `run_seconds`.

    Python delivers signals to the main thread only, and there is one timer, which its first user keeps.
    """
    if (
        algorithm.step_seconds == inf
        or not hasattr(signal, "setitimer")
        or threading.current_thread() is not threading.main_thread()
        or any(signal.getitimer(signal.ITIMER_REAL))
    ):
        yield
        return
    before = signal.signal(signal.SIGALRM, _Watch(algorithm.step_seconds, run_seconds).look)
    try:
        signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before or signal.SIG_DFL)


class _Watch:
    def __init__(self, step_seconds: float, run_seconds: float) -> None:
        self._step_seconds, self._run_seconds = step_seconds, run_seconds
        self._runner: Runner | None = None
        self._step = self._ticks_in_step = self._ticks_in_run = 0

    def look(self, _: int, frame: FrameType | None) -> None:
        """What this raises comes out of the algorithm's own code, so the runner adds the step to it."""
        if (runner := _outermost_runner(frame)) is None:
            return
        step = getattr(runner, "steps", 0)
        if runner is not self._runner:
            self._runner, self._step, self._ticks_in_step, self._ticks_in_run = runner, step, 0, 0
            return
        self._ticks_in_run += 1
        self._ticks_in_step = self._ticks_in_step + 1 if step == self._step else 0
        self._step = step
        if self._ticks_in_step * _TICK_SECONDS >= self._step_seconds:
            raise InputError(
                f"no answer in {self._step_seconds:g} s; to wait longer, set step_seconds on the class"
            )
        if not self._ticks_in_step and self._ticks_in_run * _TICK_SECONDS >= self._run_seconds:
            raise TooSlowError("the run took too long")


def _outermost_runner(frame: FrameType | None) -> Runner | None:
    """The runner that plays the victim, which may itself simulate other algorithms."""
    runner = None
    while frame is not None:
        if "self" in frame.f_code.co_varnames and isinstance(owner := frame.f_locals.get("self"), Runner):
            runner = owner
        frame = frame.f_back
    return runner
