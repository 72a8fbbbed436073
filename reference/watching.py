"""Time limits on a user's class, which may loop for ever, or work with numbers that double at each step.

The stack is looked at ten times a second, so playing costs nothing extra. The limits count those looks and
not the clock, so that a suspended process is not taken for a hung one. In the main thread a timer's signal
does the looking, and can also end a call that blocks. Any other thread is looked at by a watchman thread,
whose error arrives when the class next runs a line of Python.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from types import FrameType

from deltaphi.reference.errors import InputError, UnsuitableInstanceError
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.runners.base import Runner

RUN_SECONDS = 1.0
"""How long a search, which has many other instances to try, waits for one run."""

_TICK_SECONDS = 0.1
_DEBUGGERS = ("bdb", "pydevd")

_thread = threading.local()


class TooSlowError(UnsuitableInstanceError):
    """A run was given up while it was still advancing. That is no fault of the algorithm."""


class Replayer:
    """The base class for code that calls players without a runner, so that `watching` limits its calls too.

    A subclass counts its calls in `steps`.
    """

    steps = 0


@contextmanager
def watching(algorithm: Algorithm, run_seconds: float = inf) -> Iterator[None]:
    """Fail a step that outlasts the algorithm's `step_seconds`, and give up a run after `run_seconds`.

    Inside another such block, the outer limits hold.
    """
    if algorithm.step_seconds == inf or getattr(_thread, "watched", False):
        yield
        return
    looking = _by_timer if _timer_is_free() else _watchman.guarding
    try:
        _thread.watched = True
        with looking(_Watch(algorithm.step_seconds, run_seconds)):
            yield
    finally:
        _thread.watched = False


class _Watch:
    def __init__(self, step_seconds: float, run_seconds: float) -> None:
        self._step_seconds, self._run_seconds = step_seconds, run_seconds
        self._runner: Runner | Replayer | None = None
        self._step = self._ticks_in_step = self._ticks_in_run = 0

    def look(self, frame: FrameType | None) -> None:
        """Count one tick, and raise if the step or the run has taken too long.

        The error comes out of the algorithm's own code, so the runner adds the step to it.
        """
        runner, in_player = _who_plays(frame)
        if runner is None:
            return
        step = getattr(runner, "steps", 0)
        if runner is not self._runner:
            self._runner, self._step, self._ticks_in_step, self._ticks_in_run = runner, step, 0, 0
            return
        self._ticks_in_run += 1
        # The time that an observer takes, such as an audit, is not the algorithm's.
        if step != self._step:
            self._ticks_in_step = 0
        elif in_player:
            self._ticks_in_step += 1
        self._step = step
        if in_player and self._ticks_in_step * _TICK_SECONDS >= self._step_seconds:
            raise InputError(
                f"no answer in {self._step_seconds:g} s; to wait longer, set step_seconds on the class"
            )
        if not self._ticks_in_step and self._ticks_in_run * _TICK_SECONDS >= self._run_seconds:
            raise TooSlowError("the run took too long")


def _who_plays(frame: FrameType | None) -> tuple[Runner | Replayer | None, bool]:
    """The outermost runner, since a class may simulate other algorithms, and whether it waits for a player.

    There is none while a debugger has stopped the class.
    """
    runner, in_player, player_seen = None, False, False
    while frame is not None:
        if frame.f_globals.get("__name__") in _DEBUGGERS and runner is None:
            return None, False
        if frame.f_code.co_argcount:
            owner = frame.f_locals.get(frame.f_code.co_varnames[0])
            # By its type, since `isinstance` would run the code of a proxy.
            ancestors = type(owner).__mro__
            player_seen = player_seen or Player in ancestors
            if Runner in ancestors or Replayer in ancestors:
                runner, in_player = owner, player_seen
        frame = frame.f_back
    return runner, in_player


def _timer_is_free() -> bool:
    """Whether SIGALRM can be used: the timer exists and is idle, and this is the main thread."""
    return (
        hasattr(signal, "setitimer")
        and threading.current_thread() is threading.main_thread()
        and not any(signal.getitimer(signal.ITIMER_REAL))
    )


@contextmanager
def _by_timer(watch: _Watch) -> Iterator[None]:
    before = signal.signal(signal.SIGALRM, lambda _, frame: watch.look(frame))
    try:
        signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before or signal.SIG_DFL)


class _Watchman:
    """One thread that looks at all the watched ones, and lives only while there are any."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._watches: dict[int, _Watch] = {}
        self._on_duty = False

    @contextmanager
    def guarding(self, watch: _Watch) -> Iterator[None]:
        try:
            with self._lock:
                self._watches[threading.get_ident()] = watch
                if not self._on_duty:
                    threading.Thread(target=self._patrol, name="deltaphi-watchman", daemon=True).start()
                    self._on_duty = True
            yield
        finally:
            with self._lock:
                self._watches.pop(threading.get_ident(), None)

    def _patrol(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            with self._lock:
                if not self._watches:
                    self._on_duty = False
                    return
                for thread, watch in self._watches.items():
                    try:
                        watch.look(sys._current_frames().get(thread))
                    except InputError as error:
                        _raise_in(thread, error)


def _raise_in(thread: int, error: InputError) -> None:
    import ctypes

    # Python takes only a class, and calls it without arguments.
    kind, message = type(error), str(error)
    carrier = type(kind.__name__, (kind,), {"__init__": lambda self, text=message: kind.__init__(self, text)})
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(carrier))


_watchman = _Watchman()
if hasattr(os, "fork"):
    os.register_at_fork(after_in_child=_watchman.reset)
