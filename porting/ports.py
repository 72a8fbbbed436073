"""A program in another language, as an algorithm that any runner or adversary can play."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import isfinite
from typing import Self, TypeVar

import msgspec

from deltaphi.porting.messages import (
    PROTOCOL,
    Division,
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
from deltaphi.reference.numbers import abbreviate
from deltaphi.reference.players import Algorithm, Event, Player, Refusal, Sample
from deltaphi.reference.problems.covering_lp.events import Cover, Program
from deltaphi.reference.problems.experts.events import Advice
from deltaphi.reference.problems.flow_time.events import Shares
from deltaphi.reference.problems.load_balancing.events import Job
from deltaphi.reference.problems.losses.events import Turn
from deltaphi.reference.problems.set_cover.events import Element
from deltaphi.reference.registry import load_algorithm

DEFAULT_TIMEOUT = 5.0

# How far from the whole machine the parts may add up, so that a scheduler in floats can play.
_PARTS_SLACK = Fraction(1, 10**6)
_SECONDS_PER_LP_STEP = 1e-5

_Shape = TypeVar("_Shape")


class ReplyError(InputError):
    """A port's reply is JSON, but is no decision. The port can go on to another run."""


@dataclass
class _Link:
    process: Process
    algorithms: tuple[str, ...]
    start: Start | None = None


class Port:
    """A command that speaks the wire protocol. It is started when first needed, and never through a shell.

    Each reply must come within `timeout` seconds; an LP solver's gets longer, by the size of its program.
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

    def playing(self, algorithm: Algorithm | str) -> Algorithm:
        """The same algorithm and options, with this port making the decisions."""
        if isinstance(algorithm, str):
            algorithm = load_algorithm(algorithm)
        if algorithm.name not in self.algorithms:
            has = printable(", ".join(self.algorithms)) or "none"
            raise InputError(f"the port lacks {algorithm.name}; its algorithms are: {has}")
        return replace(algorithm, factory=partial(_Proxy, self, algorithm))

    def ask(self, event: Event) -> tuple[Reply, bytes]:
        """Send one message, and return the reply and the line that it was read from."""
        link = self._link()
        seconds = self.timeout
        if isinstance(event, Start):
            link.start = event
        elif isinstance(event, Program) and link.start is not None:
            steps = (len(event.costs) + sum(map(len, event.elements))) * len(event.costs)
            accuracy = max(link.start.options.get("delta", Fraction(1)), Fraction(1, 10**9))
            seconds += _SECONDS_PER_LP_STEP * steps / accuracy**2
        try:
            return _exchange(link.process, event, Reply, seconds)
        except ReplyError as error:
            raise ReplyError(link.process.explained(str(error))) from None

    def is_in_run(self, start: Start) -> bool:
        """Whether this very message began the run that the port is in."""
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

    def __init__(self, port: Port, algorithm: Algorithm, size: int | None = None) -> None:
        self._port = port
        self._start = Start.of(algorithm, size)
        self._history: list[Event] = [self._start]
        self._division = Division()
        self._rounded = False
        self._send(self._start)

    @property
    def rounded(self) -> bool:
        return self._rounded

    def decide(self, event: Event) -> object:
        reply = self._ask(event)
        if reply.refusal is not None:
            return Refusal(printable(reply.refusal), reply.prices)
        match event:
            case Element():
                return reply.raised or {}
            case Job():
                return _required(reply.machine, "machine")
            case Advice() | Turn():
                name = "vote" if isinstance(event, Advice) else "expert"
                choice = _required(getattr(reply, name), name)
                if event.draw is None:
                    return choice
                return Sample(choice, _required(reply.weights, "weights"), reply.shortfall)
            case Program():
                return Cover(_required(reply.x, "x"), reply.prices)
        self._division.update(event, reply)
        used = self._division.total * self._division.scale
        if used != 1 and self._division.shares and abs(used - 1) > _PARTS_SLACK:
            raise ReplyError(f"the port's shares times its scale add up to {abbreviate(used)}, and not to 1")
        return Shares(reply.shares or {}, reply.wake)

    def learn(self, event: Event) -> None:
        self._ask(event)

    def _ask(self, event: Event) -> Reply:
        if not self._port.is_in_run(self._start):
            # Another run has used the process since, and a port holds one run at a time.
            for earlier in self._history:
                self._send(earlier)
        self._history.append(event)
        return self._send(event)

    def _send(self, event: Event) -> Reply:
        reply, _ = self._port.ask(event)
        if reply.error is not None:
            raise ReplyError(f"the port reports an error: {printable(reply.error)}")
        if reply.unsuitable is not None:
            raise UnsuitableInstanceError(printable(reply.unsuitable))
        self._rounded |= reply.rounded
        return reply


def _required(value: _Shape | None, name: str) -> _Shape:
    if value is None:
        raise ReplyError(f'the port\'s reply lacks "{name}"')
    return value
