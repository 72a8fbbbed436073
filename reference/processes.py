"""Work in child processes, so that limits on time and memory hold even when a solver ignores them.

Each piece of work gets a process of its own. It is a fork where the system has one, so whatever the caller
has imported or proved costs nothing again, and no piece sees what another did. The caller's main module is
never run a second time.
"""

import gc
import os
import pickle
import selectors
import signal
import socket
import sys
import time
import traceback
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NoReturn, TypeAlias, TypeVar

MEMORY_BYTES = 2 << 30  # What a child may take beyond what it inherits.

Message = TypeVar("Message")
Work: TypeAlias = Callable[[Callable[[Message], None]], object]
"""A function of `send`. Messages are pickled, so they hold no terms; without `fork`, the work is too."""

_LENGTH_BYTES = 8
_LONGEST_WAIT = 10**6  # Timers overflow on far more seconds than this.
_PARENT_DEATH_SIGNAL = 1  # Linux's PR_SET_PDEATHSIG.


@dataclass(frozen=True)
class Ended:
    """The last event of a piece of work. `cause` is None if it returned, and else says what stopped it."""

    cause: str | None = None
    trace: str | None = None  # The traceback, if it raised an exception.


OUT_OF_TIME = Ended("the time limit was reached")
OUT_OF_MEMORY = Ended("the memory limit was reached")


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def isolated(
    works: Iterable[Work[Message]], seconds: float, *, jobs: int = 1, renew: bool = False
) -> Generator[tuple[int, Message | Ended], None, None]:
    """Run up to `jobs` pieces of work at once, and yield each message with the position of its sender.

    A piece is stopped `seconds` after it starts or, with `renew`, after its last message. The next piece is
    taken from `works` only when there is room for it. Closing the generator stops all that still run.
    """
    seconds, waiting = min(seconds, _LONGEST_WAIT), enumerate(works)
    running: dict[_Child, int] = {}
    try:
        while True:
            while len(running) < jobs and (task := next(waiting, None)):
                running[_Child(task[1], seconds, renew)] = task[0]
            if not running:
                return
            with selectors.DefaultSelector() as selector:
                for child in running:
                    selector.register(child.channel, selectors.EVENT_READ, child)
                wait = min(child.deadline for child in running) - time.monotonic()
                ready = [key.data for key, _ in selector.select(max(wait, 0))]
            overdue = [child for child in running if child.deadline <= time.monotonic()]
            for child in dict.fromkeys(ready + overdue):
                position = running[child]
                for event in child.receive() if child in ready else [OUT_OF_TIME]:
                    if isinstance(event, Ended):
                        child.stop()
                        del running[child]
                    yield position, event
    finally:
        for child in running:
            child.stop()


class _Child:
    def __init__(self, work: Work[Any], seconds: float, renew: bool) -> None:
        self.seconds, self.renew, self.deadline = seconds, renew, time.monotonic() + seconds
        self.received = bytearray()
        self.channel, other_end = socket.socketpair()
        start = _fork if hasattr(os, "fork") else _spawn
        self.kill = start((work, seconds, renew, os.getpid()), other_end)

    def receive(self) -> list[Any]:
        """The messages that are now complete."""
        data = self.channel.recv(1 << 20)
        if not data:
            late = time.monotonic() >= self.deadline
            return [OUT_OF_TIME if late else Ended("the process died, perhaps at its memory limit")]
        self.received += data
        messages = []
        while len(self.received) >= (end := _LENGTH_BYTES + int.from_bytes(self.received[:_LENGTH_BYTES])):
            messages.append(pickle.loads(self.received[_LENGTH_BYTES:end]))
            del self.received[:end]
        if messages and self.renew:
            self.deadline = time.monotonic() + self.seconds
        return messages

    def stop(self) -> None:
        self.kill()
        self.channel.close()


_Order: TypeAlias = tuple[Work[Any], float, bool, int]


def _fork(order: _Order, channel: socket.socket) -> Callable[[], None]:
    with channel:
        process = os.fork()
        if not process:
            _serve(order, channel.makefile("wb"))

    def kill() -> None:
        # A caller that ignores SIGCHLD has no child left to wait for.
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)

    return kill


def _spawn(order: _Order, channel: socket.socket) -> Callable[[], None]:
    import subprocess
    import threading

    request = pickle.dumps(sys.path) + pickle.dumps(order)
    program = (
        "import os, pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
        f"from {__name__} import _serve; _serve(pickle.load(sys.stdin.buffer), open(os.dup(1), 'wb'))"
    )
    process = subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def relay(source: Any, sink: Any) -> None:
        # Systems without fork can wait on sockets only, not on pipes.
        with suppress(OSError), channel, source:
            with sink:
                sink.write(request)
            while data := source.read1():
                channel.sendall(data)

    threading.Thread(target=relay, args=(process.stdout, process.stdin), daemon=True).start()

    def kill() -> None:
        process.kill()
        process.wait()

    return kill


def _serve(order: _Order, channel: BinaryIO) -> NoReturn:
    work, seconds, renew, parent = order
    end = time.monotonic() + seconds

    def send(message: object) -> None:
        nonlocal end
        data = pickle.dumps(message)
        _die_after(_LONGEST_WAIT)  # The parent may be slow to read. If it is gone, the write fails.
        channel.write(len(data).to_bytes(_LENGTH_BYTES) + data)
        channel.flush()
        end = time.monotonic() + seconds if renew else end
        _die_after(end - time.monotonic())

    try:
        _confine(parent)
        _die_after(seconds)
        work(send)
        send(Ended())
    except MemoryError:
        send(OUT_OF_MEMORY)
    except Exception as error:
        send(Ended(f"{type(error).__name__}: {error}", traceback.format_exc()))
    finally:
        os._exit(0)  # The caller's exit handlers and unwritten output are not the child's.


def _die_after(seconds: float) -> None:
    """End this process a little after the parent would have, in case the parent is gone."""
    seconds = max(seconds, 0) + 0.5
    if sys.platform == "win32":
        import faulthandler

        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _confine(parent: int) -> None:
    gc.freeze()  # Collecting inherited objects would copy every page that holds one.
    gc.set_threshold(200_000)  # Terms are never garbage, and the provers make millions of small objects.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each of its threads reserves memory and spends processor time.
    os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = os.devnull  # Its cache would land in the caller's folder.
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    if sys.platform == "linux":
        import ctypes
        import resource

        ctypes.CDLL(None).prctl(_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(0)
        inherited = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        limits = [limit for limit in resource.getrlimit(resource.RLIMIT_AS) if limit >= 0]
        allowed = min([inherited + MEMORY_BYTES, *limits])
        resource.setrlimit(resource.RLIMIT_AS, (allowed, allowed))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
