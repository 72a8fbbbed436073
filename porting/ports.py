"""A program in another language, as an algorithm that any runner or adversary can play."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import isfinite
from typing import Any, Self, TypeVar

import msgspec

from deltaphi.porting.catalogue import dialect_for
from deltaphi.porting.dialect import Dialect, ReplyError
from deltaphi.porting.messages import (
    PROTOCOL,
    Greeting,
    Hello,
    Reply,
    Start,
    decode,
    encode,
    printable,
)
from deltaphi.porting.process import Process
from deltaphi.reference.errors import InputError, UnsuitableInstanceError
from deltaphi.reference.players import Algorithm, Event, Player
from deltaphi.reference.problem import Problem
from deltaphi.reference.registry import settled

DEFAULT_TIMEOUT = 5.0


_Shape = TypeVar("_Shape")


@dataclass
class _Link:
    """One running copy of a port: what it named in its handshake, and the start of its current run."""

    process: Process
    algorithms: tuple[str, ...]
    start: Start | None = None


class Port:
    """A command that speaks the wire protocol. It is started when first needed, and never through a shell.

    Each reply must come within `timeout` seconds; a problem may allow longer for a large message.
    Use it in a `with` block. Each other thread or process that plays it starts a copy of the command.
    """

    def __init__(self, command: Sequence[str], timeout: float = DEFAULT_TIMEOUT) -> None:
        if isinstance(command, str) or not command:
            raise InputError("a port's command is a list of words, such as ['node', 'port.mjs']")
        if not (isfinite(timeout) and timeout > 0):
            raise InputError(f"a port's time limit must be a positive number of seconds, not {timeout:g}")
        self.command = tuple(command)
        self.timeout = timeout
        self._links: dict[tuple[int, int], _Link] = {}

    @property
    def algorithms(self) -> tuple[str, ...]:
        """The algorithms that the port names in its handshake."""
        return self._link().algorithms

    def playing(self, algorithm: Algorithm | str | type[Player]) -> Algorithm:
        """The same algorithm and options, with this port making the decisions."""
        algorithm = settled(algorithm)
        if algorithm.name not in self.algorithms:
            has = printable(", ".join(self.algorithms)) or "none"
            raise InputError(f"the port lacks {algorithm.name}; its algorithms are: {has}")
        return replace(algorithm, factory=partial(_Proxy, self, algorithm))

    def ask(self, event: Event, dialect: Dialect | None = None) -> tuple[Reply, bytes]:
        """Send one message, and return the reply and the line that it was read from."""
        link = self._link()
        seconds = self.timeout
        if isinstance(event, Start):
            link.start = event
        elif dialect is not None and link.start is not None:
            seconds += dialect.extra_seconds(link.start, event)
        try:
            return _exchange(link.process, event, Reply, seconds)
        except ReplyError as error:
            raise ReplyError(link.process.explained(str(error))) from None

    def is_in_run(self, start: Start) -> bool:
        """Whether the port is still in the run that this `Start` object began, and not in a later one."""
        return self._link().start is start

    def close(self) -> None:
        """End the port, and every process that it started."""
        while self._links:
            (owner, _), link = self._links.popitem()
            if owner == os.getpid():
                link.process.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        return Port, (self.command, self.timeout)

    def _link(self) -> _Link:
        key = (os.getpid(), threading.get_ident())
        if key not in self._links:
            # Stored before the handshake, so that a port that fails it is not started again and again.
            self._links[key] = link = _Link(Process(self.command), ())
            link.algorithms = self._greet(link.process)
        return self._links[key]

    def _greet(self, process: Process) -> tuple[str, ...]:
        try:
            greeting, _ = _exchange(process, Hello(PROTOCOL), Greeting, self.timeout)
        except ReplyError as error:
            example = encode(Greeting(PROTOCOL, ("srpt",))).decode()
            raise process.fail(f"must greet with a line like {example}, but {error}") from None
        if greeting.protocol != PROTOCOL:
            raise process.fail(f"speaks protocol {greeting.protocol}, and deltaphi speaks {PROTOCOL}")
        return greeting.algorithms


def _exchange(process: Process, event: Event, shape: type[_Shape], seconds: float) -> tuple[_Shape, bytes]:
    message = encode(event)
    line = process.ask(message, seconds)
    if line == message:
        raise process.fail(f"echoed its input instead of replying: {printable(line)}")
    try:
        return decode(line, shape), line
    except (msgspec.ValidationError, InputError) as error:
        raise ReplyError(f"the reply {printable(line)} is malformed: {printable(str(error))}") from None
    except msgspec.DecodeError as error:
        raise process.fail(
            f"sent a line that is not JSON: '{printable(line)}' ({error}); logs belong on standard error"
        ) from None


class _Proxy(Player):
    """Passes events to a port, and turns its replies into the decisions that a Python class would return."""

    copyable = False

    def __init__(self, port: Port, algorithm: Algorithm, known: int | Problem | None = None) -> None:
        self._port = port
        self._start = Start.of(algorithm, known)
        self._history: list[Event] = [self._start]
        self._dialect = dialect_for(algorithm.problem)
        self._rounded = False
        self._send(self._start)

    @property
    def rounded(self) -> bool:
        return self._rounded

    def decide(self, *shown: Any) -> object:
        return self._decision("decide", *shown)

    def drawn(self, outcome: Any) -> object:
        return self._decision("drawn", outcome)

    def learn(self, shown: Any) -> None:
        self._ask(self._dialect.message("learn", shown))

    def _decision(self, method: str, *arguments: Any) -> object:
        message = self._dialect.message(method, *arguments)
        return self._dialect.decision(message, self._ask(message))

    def _ask(self, event: Event) -> Reply:
        if not self._port.is_in_run(self._start):
            # Another run has used the process since, and a port holds one run at a time.
            for earlier in self._history:
                self._send(earlier)
        self._history.append(event)
        return self._send(event)

    def _send(self, event: Event) -> Reply:
        reply, _ = self._port.ask(event, self._dialect)
        if reply.error is not None:
            raise ReplyError(f"the port reports an error: {printable(reply.error)}")
        if reply.unsuitable is not None:
            raise UnsuitableInstanceError(printable(reply.unsuitable))
        self._rounded |= reply.rounded
        return reply
