"""The child's side: answering requests, within limits that hold even if the caller is gone."""

import gc
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Any, BinaryIO, NamedTuple, NoReturn

from deltaphi.reference.processes.messages import OUT_OF_MEMORY, Ended, Ready, pack_reply, read

MEMORY_BYTES = 2 << 30  # What a confined child may take beyond what it inherits.
LONGEST_WAIT = 10**6  # Timers overflow on far more seconds than this.

_PARENT_DEATH_SIGNAL = 1  # Linux's PR_SET_PDEATHSIG.


class Duty(NamedTuple):
    """A child's task: to call `answer(request, send)` for each request.

    A `confined` child has its output discarded and, on Linux, its memory limited.
    """

    answer: Callable[[Any, Callable[[Any], None]], object]
    confined: bool


class Limits(NamedTuple):
    """The time for a request, on the clock and on the processor. With `renew`, each message resets it."""

    seconds: float = inf
    processor_seconds: float = inf
    renew: bool = False


def serve(duty: Duty | None, requests: BinaryIO, replies: BinaryIO, parent: int) -> NoReturn:
    """Answer requests until there are no more. A child that did not inherit its duty reads that first."""
    limits, end = Limits(), inf

    def start_timers() -> None:
        nonlocal end
        end = time.monotonic() + limits.seconds
        _die_after(limits.seconds)
        if sys.platform != "win32":
            allowed = limits.processor_seconds
            signal.setitimer(signal.ITIMER_PROF, 0 if allowed > LONGEST_WAIT else max(allowed, 1e-6))

    def send(message: object) -> None:
        data = pack_reply(message)
        _die_after(inf)  # The caller may be slow to read. If it is gone, the write fails.
        replies.write(data)
        replies.flush()
        if limits.renew:
            start_timers()
        else:
            _die_after(end - time.monotonic())

    try:
        _detach(parent)
        if duty is None:
            duty = read(requests)
            send(Ready())
        if duty.confined:
            _confine()
        while True:
            request, limits = read(requests)
            start_timers()
            duty.answer(request, send)
            limits = Limits()
            start_timers()
            send(Ended())
    except MemoryError:
        send(OUT_OF_MEMORY)
    except Exception as error:
        send(Ended(f"{type(error).__name__}: {error}", traceback.format_exc()))
    finally:
        os._exit(0)  # The caller's exit handlers and unwritten output are not the child's.


def _die_after(seconds: float) -> None:
    """End this process a little after the caller would have, in case the caller is gone."""
    delay = min(max(seconds, 0), LONGEST_WAIT) + 0.5
    if sys.platform == "win32":
        import faulthandler

        faulthandler.dump_traceback_later(delay, exit=True)
    else:
        signal.setitimer(signal.ITIMER_REAL, 0 if seconds == inf else delay)


def _detach(parent: int) -> None:
    """Leave Ctrl-C and the standard output to the caller, and end with the parent."""
    gc.freeze()  # Collecting inherited objects would copy every page that holds one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with suppress(OSError):  # The caller may have no standard error.
        os.dup2(2, 1)
    sys.stdout = sys.stderr
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each of its threads reserves memory and spends processor time.
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(0)


def _confine() -> None:
    """Silence this process, and limit its memory."""
    gc.set_threshold(3_000_000)  # Most objects that the provers keep are terms, which are never garbage.
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm", "rb") as sizes:
            inherited = int(sizes.read().split()[0]) * resource.getpagesize()
        limits = [limit for limit in resource.getrlimit(resource.RLIMIT_AS) if limit >= 0]
        allowed = min([inherited + MEMORY_BYTES, *limits])
        resource.setrlimit(resource.RLIMIT_AS, (allowed, allowed))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
