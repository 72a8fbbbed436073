"""A test case, and the messages and replies of the reference's run on it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import structs

from deltaphi.porting.messages import Division, Reply, Start
from deltaphi.reference.errors import TooSmallError, UnsuitableInstanceError
from deltaphi.reference.instances import Instance
from deltaphi.reference.numbers import Rational
from deltaphi.reference.players import Algorithm, Event, Player, Refusal, Sample
from deltaphi.reference.problems.covering_lp.events import Cover
from deltaphi.reference.problems.experts.events import Advice
from deltaphi.reference.problems.flow_time.events import Shares
from deltaphi.reference.problems.load_balancing.events import Job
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

    A randomised rule is given `draws` in turn, from the first again when they run out.
    """

    algorithm: str
    name: str
    catches: str
    instance: Instance
    options: Mapping[str, Rational | str] = field(default_factory=dict)
    draws: tuple[Fraction, ...] = ()
    exact: bool = False

    @cached_property
    def exchanges(self) -> list[Exchange]:
        """The reference's run, from its start message."""
        return self._record(None)[0]

    def state_after(self, exchange: int) -> Mapping[str, Any]:
        """What an observer of the reference sees once it has decided this exchange."""
        return self._record(exchange)[1]

    def _record(self, watched: int | None) -> tuple[list[Exchange], Mapping[str, Any]]:
        options: dict[str, Any] = dict(self.options)
        algorithm = load_algorithm(self.algorithm, exact=self.exact, **options)
        exchanges: list[Exchange] = []
        state: dict[str, Any] = {}

        def start(*size: int) -> Recorder:
            return Recorder(algorithm, size, exchanges)

        def observe(step: Step) -> None:
            if len(exchanges) - 1 == watched:
                state.update(step.state())

        # Both of these end a run with a reply, which is recorded like any other.
        with suppress(TooSmallError, UnsuitableInstanceError):
            play(
                replace(algorithm, factory=start, draws=self.draws),
                self.instance,
                None if watched is None else observe,
            )
        return exchanges, state


class Recorder(Player):
    """Plays an algorithm, and appends each event and its reply to `exchanges`."""

    def __init__(self, algorithm: Algorithm, size: Sequence[int], exchanges: list[Exchange]) -> None:
        self._player = algorithm.factory(*size)
        self._exchanges = exchanges
        self._division = Division()
        exchanges.append(Exchange(Start.of(algorithm, *size), Reply()))

    def decide(self, event: Event) -> Any:
        return self._record(self._player.decide, event)

    def learn(self, event: Event) -> None:
        self._record(self._player.learn, event)

    def state(self) -> Mapping[str, object]:
        state: Mapping[str, object] = self._player.state()
        return state

    def _record(self, method: Callable[[Event], Any], event: Event) -> Any:
        try:
            decision = method(event)
        except UnsuitableInstanceError:
            self._exchanges.append(Exchange(event, Reply(unsuitable="the instance is unsuitable")))
            raise
        self._exchanges.append(Exchange(event, self._reply(event, decision)))
        return decision

    def _reply(self, event: Event, decision: Any) -> Reply:
        match decision:
            case None:
                return Reply()
            case Shares(changes, wake):
                reply = Reply(shares=_by_index(changes), wake=None if wake is None else Fraction(wake))
                self._division.update(event, reply)
                total = self._division.total
                return reply if total in (0, 1) else structs.replace(reply, scale=1 / total)
            case Sample(choice, weights, error):
                return structs.replace(self._reply(event, choice), weights=_listed(weights), shortfall=error)
            case Cover(x, prices):
                return Reply(x=_listed(x), prices=_listed(prices))
            case Refusal(_, prices):
                return Reply(refusal="too small", prices=_listed(prices))
            case Mapping():
                return Reply(raised=_by_index(decision))
        if isinstance(event, Job):
            return Reply(machine=decision)
        return Reply(vote=decision) if isinstance(event, Advice) else Reply(expert=decision)


def _by_index(values: Mapping[int, Rational]) -> dict[int, Fraction] | None:
    return {index: Fraction(value) for index, value in sorted(values.items())} or None


def _listed(values: Sequence[Rational] | None) -> list[Fraction] | None:
    return None if values is None else list(map(Fraction, values))
