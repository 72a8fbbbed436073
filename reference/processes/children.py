"""The caller's side: sending requests, and collecting what comes back before a deadline."""

import os
import selectors
import socket
import time
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from math import inf
from typing import Any, TypeAlias, TypeVar

from deltaphi.reference.processes import starting
from deltaphi.reference.processes.messages import (
    DIED,
    OUT_OF_TIME,
    Ended,
    Ready,
    pack_reply,
    pack_request,
    take_complete,
)
from deltaphi.reference.processes.serving import LONGEST_WAIT, Duty, Limits

Message = TypeVar("Message")
Work: TypeAlias = Callable[[Callable[[Message], None]], object]
"""A function of `send`. Messages are pickled, so they hold no terms. Beside threads, the work is too."""

_UNLIMITED = Limits()
_START_SECONDS = 60.0  # For a new interpreter and its imports, on a busy machine.


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Child:
    """A process that calls `answer(request, send)` for one request after another. `events` has the replies.

    It is a fork of the caller where that is safe, unless it must be `fresh`. Otherwise `answer` is pickled,
    and the modules in `imports` are loaded beforehand. A `confined` child is silent and has a limit on its
    memory; what any other prints goes to the standard error.
    """

    def __init__(
        self,
        answer: Callable[[Any, Callable[[Any], None]], object],
        *,
        confined: bool = False,
        fresh: bool = False,
        imports: Sequence[str] = (),
    ) -> None:
        duty = Duty(answer, confined)
        self._ready = not fresh and starting.can_fork()
        greeting = b"" if self._ready else pack_request(duty)
        self._limits, self._deadline = Limits(), inf
        self._received = bytearray()
        self._channel, other_end = socket.socketpair()
        if self._ready:
            self._end = starting.fork(duty, other_end, [self._channel])
        elif hasattr(os, "fork"):
            self._end = starting.from_nursery(other_end, imports)
        else:
            self._end = starting.spawn(other_end)
        self._write(greeting)

    def ask(self, request: object, limits: Limits = _UNLIMITED) -> None:
        """Begin a request, once the last has ended."""
        # A plain pickle spares the prover's commands the import of cloudpickle.
        self._write((pack_reply if request is None else pack_request)((request, limits)))
        self._limits = limits
        self._deadline = time.monotonic() + limits.seconds + (0 if self._ready else _START_SECONDS)

    def stop(self) -> None:
        """End the process, even in the middle of a request."""
        if self._channel.fileno() >= 0:
            self._end()
            self._channel.close()

    def _write(self, data: bytes) -> None:
        with suppress(ConnectionError):  # The child has died, which reading will show.
            self._channel.sendall(data)

    def _read(self) -> Iterator[Any]:
        """The messages that are now complete."""
        try:
            data = self._channel.recv(1 << 20)
        except ConnectionError:
            data = b""
        if not data:
            with self._channel:
                late = self._end() or time.monotonic() >= self._deadline
            yield OUT_OF_TIME if late else DIED
        self._received += data
        for message in take_complete(self._received):
            if self._limits.renew or not self._ready:
                self._ready, self._deadline = True, time.monotonic() + self._limits.seconds
            if not isinstance(message, Ready):
                yield message


def events(children: Collection[Child], wait: float = inf) -> list[tuple[Child, Any]]:
    """What these busy children have sent, once there is something or `wait` seconds have passed.

    The last event of a request is an `Ended`. If that has a cause, the child has been stopped.
    """
    with selectors.DefaultSelector() as selector:
        for child in children:
            selector.register(child._channel, selectors.EVENT_READ, child)
        wait = min(wait, LONGEST_WAIT, *(child._deadline - time.monotonic() for child in children))
        ready = [key.data for key, _ in selector.select(max(wait, 0))]
    overdue = [child for child in children if child._deadline <= time.monotonic() and child not in ready]
    found = [(child, event) for child in ready for event in child._read()]
    found += [(child, OUT_OF_TIME) for child in overdue]
    for child, event in found:
        if isinstance(event, Ended) and event.cause is not None:
            child.stop()
    return found


def isolated(
    works: Iterable[Work[Message]],
    seconds: float,
    *,
    jobs: int = 1,
    renew: bool = False,
    processor_seconds: float = inf,
) -> Generator[tuple[int, Message | Ended], None, None]:
    """Run up to `jobs` pieces of work at once, and yield each message with the position of its sender.

    Each piece has a confined process of its own, so none sees what another did. It is stopped after
    `seconds` on the clock or `processor_seconds` of work, counted from its start or, with `renew`, from its
    last message. The next piece is taken from `works` only when there is room for it. Closing the generator
    stops all that still run.
    """
    waiting = enumerate(works)
    running: dict[Child, int] = {}
    try:
        while True:
            while len(running) < jobs and (task := next(waiting, None)):
                child = Child(partial(_do, task[1]), confined=True, imports=_home_of(task[1]))
                running[child] = task[0]
                child.ask(None, Limits(seconds, processor_seconds, renew))
            if not running:
                return
            for child, event in events(running):
                position = running[child]
                if isinstance(event, Ended):
                    child.stop()
                    del running[child]
                yield position, event
    finally:
        for child in running:
            child.stop()


def _do(work: Work[Message], _: None, send: Callable[[Message], None]) -> None:
    work(send)


def _home_of(work: Work[Any]) -> list[str]:
    """The module of the work, if it is one of ours. A user's might start threads, or change."""
    name = getattr(work.func if isinstance(work, partial) else work, "__module__", None) or ""
    return [name] if name.startswith("deltaphi.") else []
