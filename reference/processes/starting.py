"""Three ways to start a child. Each takes the child's end of a socket, and returns a function that ends it.

A fork is the quickest, and inherits all that the caller has imported or proved. But it also inherits every
lock that another thread holds, and would wait for that for ever. So a caller with other threads, such as a
notebook, has its children forked by a *nursery*: a second interpreter that has one thread, does nothing else,
and ends with the caller. A system without `fork` starts an interpreter for each child.
"""

import atexit
import os
import selectors
import signal
import socket
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module, invalidate_caches
from typing import Any, NoReturn

from deltaphi.reference.processes.messages import pack_reply, read
from deltaphi.reference.processes.serving import Duty, serve

End = Callable[[], bool]
"""Ends a child, and says whether it had already died of its limit on processor time."""


def can_fork() -> bool:
    """Whether the system has `fork`, and no other thread is running Python code."""
    return hasattr(os, "fork") and len(sys._current_frames()) == 1


def fork(duty: Duty | None, channel: socket.socket, unwanted: Sequence[socket.socket] = ()) -> End:
    """Fork this process. The child closes the `unwanted` sockets."""
    parent = os.getpid()
    with channel:
        if not (process := os.fork()):
            for other in unwanted:
                other.close()
            serve(duty, channel.makefile("rb"), channel.makefile("wb"), parent)

    def end() -> bool:
        # A caller that ignores SIGCHLD has no child left to wait for.
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(process, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]) == -signal.SIGPROF
        return False

    return end


def from_nursery(channel: socket.socket, imports: Sequence[str]) -> End:
    """Have the nursery fork a child, once it has imported these modules for this child and all later ones.

    The nursery ends the child when a second socket, its lifeline, is shut.
    """
    lifeline, other_end = socket.socketpair()
    with channel, other_end:
        socket.send_fds(_nursery.door(), [b"+"], [channel.fileno(), other_end.fileno()])
    folder = os.sep
    with suppress(FileNotFoundError):
        folder = os.getcwd()
    with suppress(OSError):  # If the nursery has died, the caller finds the channel closed.
        lifeline.sendall(pack_reply((sys.path, folder, dict(os.environ), imports)))

    def end() -> bool:
        with lifeline, suppress(OSError):
            lifeline.shutdown(socket.SHUT_WR)
            return lifeline.recv(1) == bytes([True])
        return False

    return end


def spawn(channel: socket.socket) -> End:
    """Start an interpreter. Systems without `fork` can wait on sockets only, so threads relay its pipes."""
    from subprocess import PIPE

    process = _interpreter("_serve_on_pipes", stdin=PIPE, stdout=PIPE)

    def relay_requests() -> None:
        with suppress(OSError), process.stdin:
            while data := channel.recv(1 << 20):
                process.stdin.write(data)
                process.stdin.flush()

    def relay_replies() -> None:
        with suppress(OSError), channel, process.stdout:
            while data := process.stdout.read1():
                channel.sendall(data)
            channel.shutdown(socket.SHUT_RDWR)

    for relay in (relay_requests, relay_replies):
        threading.Thread(target=relay, daemon=True).start()

    def end() -> bool:
        process.kill()
        process.wait()
        return False

    return end


def _interpreter(function: str, **options: Any) -> Any:
    """A new interpreter that calls a function of this module. Ctrl-C goes to the caller alone."""
    from subprocess import Popen

    command = [sys.executable, "-P", "-c", f"from {__name__} import {function}; {function}()"]
    settings = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    return Popen(command, env=os.environ | settings, start_new_session=True, **options)


def _serve_on_pipes() -> NoReturn:
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        serve(None, requests, replies, os.getppid())


class _Nursery:
    """The caller's hold on its nursery, which is started when first needed, and again if it has died."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._door: socket.socket | None = None
        self._process: Any = None

    def door(self) -> socket.socket:
        """The socket through which the nursery is handed the sockets of a new child."""
        from subprocess import DEVNULL

        with self._lock:
            if self._door is None or self._process.poll() is not None:
                self.close()
                door, other_end = socket.socketpair()
                with other_end:
                    self._process = _interpreter("_run_nursery", stdin=other_end, stdout=DEVNULL)
                self._door = door
            return self._door

    def close(self) -> None:
        """End the nursery, and with it its children."""
        if self._door is not None:
            self._door.close()
            self._door = None
            if sys.platform == "linux":  # There the children die with it, so its imports need not finish.
                self._process.kill()
            self._process.wait()

    def disown(self) -> None:
        """Forget the parent's nursery without ending it. This runs in a fork, which must start its own."""
        self._lock = threading.Lock()
        if self._door is not None:
            self._door.close()
            self._door, self._process.returncode = None, 0


_nursery = _Nursery()
atexit.register(_nursery.close)
if hasattr(os, "fork"):
    os.register_at_fork(after_in_child=_nursery.disown)


def _run_nursery() -> NoReturn:
    door = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    ends: dict[socket.socket, End] = {}
    try:
        while True:
            with selectors.DefaultSelector() as selector:
                for source in (door, *ends):
                    selector.register(source, selectors.EVENT_READ, source)
                ready = [key.data for key, _ in selector.select()]
            for lifeline in ends.keys() & ready:
                with lifeline, suppress(OSError):
                    lifeline.sendall(bytes([ends.pop(lifeline)()]))
            if door in ready:
                if not (handed := socket.recv_fds(door, 1, 2)[1]):
                    break
                channel, lifeline = (socket.socket(fileno=number) for number in handed)
                _follow_caller(lifeline)
                ends[lifeline] = fork(None, channel, [door, lifeline, *ends])
    finally:
        for end in ends.values():
            end()
    os._exit(0)


def _follow_caller(lifeline: socket.socket) -> None:
    """Take on the caller's present path, folder and environment, and import what it names."""
    # The child meets any such error again, and can report it.
    with suppress(Exception), lifeline.makefile("rb") as order:
        sys.path[:], folder, environment, imports = read(order)
        os.environ.clear()
        os.environ.update(environment, OPENBLAS_NUM_THREADS="1")
        os.chdir(folder)
        invalidate_caches()
        for name in imports:
            import_module(name)
