"""A test case, and the messages and replies of the reference's run on it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from deltaphi.porting.catalogue import dialect_for
from deltaphi.porting.messages import Reply, Start
from deltaphi.reference.errors import TooSmallError, UnsuitableInstanceError
from deltaphi.reference.instances import Instance
from deltaphi.reference.players import Algorithm, Event, Player
from deltaphi.reference.problem import Problem
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.runners import Step
from deltaphi.reference.running import play


class Exchange(NamedTuple):
    """A message, and the reference's reply."""

    send: Event
    expect: Reply


@dataclass(frozen=True)
class Case:
    """An algorithm with its options, an instance, and the mistake that it is there to catch.

    A randomised rule is given `draws` in turn, from the first again when they run out. `loaded` stands for
    the algorithm and its options where the name alone would not find it.
    """

    algorithm: str
    name: str
    catches: str
    instance: Instance
    options: Mapping[str, Any] = field(default_factory=dict)
    draws: tuple[Fraction, ...] = ()
    exact: bool = False
    loaded: Algorithm | None = None

    @cached_property
    def settled(self) -> Algorithm:
        """The algorithm with this case's options and draws."""
        algorithm = self.loaded or load_algorithm(self.algorithm, self.options, exact=self.exact)
        return replace(algorithm, draws=self.draws)

    @cached_property
    def exchanges(self) -> list[Exchange]:
        """The reference's run, from its start message."""
        return self._record(None)[0]

    def state_after(self, exchange: int) -> Mapping[str, Any]:
        """What an observer of the reference sees once it has decided this exchange."""
        return self._record(exchange)[1]

    def _record(self, watched: int | None) -> tuple[list[Exchange], Mapping[str, Any]]:
        """Run the reference. Gives the exchanges, and its state after the exchange `watched`, if any."""
        algorithm = self.settled
        exchanges: list[Exchange] = []
        state: dict[str, Any] = {}

        def start(*known: int | Problem) -> Recorder:
            return Recorder(algorithm, known, exchanges)

        def observe(step: Step) -> None:
            if len(exchanges) - 1 == watched:
                state.update(step.state())

        # Both of these end a run with a reply, which is recorded like any other.
        with suppress(TooSmallError, UnsuitableInstanceError):
            play(
                replace(algorithm, factory=start),
                self.instance,
                None if watched is None else observe,
            )
        return exchanges, state


class Recorder(Player):
    """Plays an algorithm, and appends each message and its reply to `exchanges`."""

    copyable = False

    def __init__(
        self, algorithm: Algorithm, known: Sequence[int | Problem], exchanges: list[Exchange]
    ) -> None:
        self._exchanges = exchanges
        self._dialect = dialect_for(algorithm.problem)
        start = Start.of(algorithm, *known)
        self._player = self._call(start, algorithm.factory, known)
        exchanges.append(Exchange(start, Reply()))

    def decide(self, *shown: Any) -> Any:
        return self._record("decide", *shown)

    def drawn(self, outcome: Any) -> Any:
        return self._record("drawn", outcome)

    def learn(self, shown: Any) -> None:
        self._record("learn", shown)

    def state(self) -> Mapping[str, object]:
        state: Mapping[str, object] = self._player.state()
        return state

    def _record(self, method: str, *arguments: Any) -> Any:
        message = self._dialect.message(method, *arguments)
        decision = self._call(message, getattr(self._player, method), arguments)
        reply = Reply() if method == "learn" else self._dialect.reply(message, decision)
        self._exchanges.append(Exchange(message, reply))
        return decision

    def _call(self, message: Event, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        try:
            return function(*arguments)
        except UnsuitableInstanceError:
            self._exchanges.append(Exchange(message, Reply(unsuitable="the instance is unsuitable")))
            raise
