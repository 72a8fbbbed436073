"""The runner of a problem that is defined by its methods."""

from bisect import bisect_right
from collections.abc import Sequence
from copy import copy, deepcopy
from itertools import accumulate
from typing import Any, Self

from deltaphi.reference.catalogue import name_of_problem
from deltaphi.reference.errors import InputError, UnsuitableInstanceError
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.numbers import Enclosure, Rational
from deltaphi.reference.players import Algorithm, Event, Odds
from deltaphi.reference.problem import Problem
from deltaphi.reference.rules import Rules
from deltaphi.reference.runners.base import Observer, Progress, Runner
from deltaphi.reference.runners.expectation import Expectation, positive_weights
from deltaphi.reference.settings import fields_of, make_setting
from deltaphi.reference.values import frozen


class Request(Event, frozen=True):
    """A request was served. An observer gets this; a player gets the request itself."""

    request: Any


class RequestRunner(Runner):
    """Plays a `Player`: `serve` one request after another. `paid` is the cost of the decisions made."""

    derived = True

    def __init__(
        self, algorithm: Algorithm, setting: Problem | None = None, observer: Observer | None = None
    ) -> None:
        self.setting = algorithm.setting if setting is None else setting
        super().__init__(algorithm, observer, self.setting)
        self.rules = Rules(self.setting)
        self.paid: Rational = 0
        self._at, self._step = self.rules.walker()
        self._last: Rational = 0
        self._requests: list[Any] = []
        self._decisions: list[Any] = []
        self._expectation = Expectation(algorithm, self.rules) if algorithm.randomized else None
        if self._expectation is not None and not self.player.copyable:
            self._expectation.obstacle = "the player cannot be copied"

    @classmethod
    def prepare(cls, algorithm: Algorithm, instance: RequestInstance) -> RequestInstance:
        if not isinstance(instance.setting, algorithm.problem):
            wanted, found = name_of_problem(algorithm.problem), name_of_problem(instance.problem)
            raise UnsuitableInstanceError(f"{algorithm.name} solves {wanted}, but the instance is of {found}")
        fields = fields_of(instance.setting)
        if fields == (given := {**fields, **algorithm.fields}):
            return instance
        return RequestInstance(make_setting(instance.problem, given), instance.requests)

    @classmethod
    def ready_for(cls, algorithm: Algorithm, instance: RequestInstance, observer: Observer | None) -> Self:
        return cls(algorithm, instance.setting, observer)

    def serve(self, request: object) -> Any:
        """Present a request, and return the algorithm's decision."""
        self._serve_all([self.rules.requests.read(request)], None)
        return self._decisions[-1]

    def fork(self) -> Self:
        """A runner that goes on from here with a copy of the player, and with no history or cost so far."""
        other = copy(self)
        other.player, other._at = deepcopy(self.player, {id(self.setting): self.setting}), copy(self._at)
        other.paid, other._requests, other._decisions = 0, [], []
        return other

    def play(self, instance: RequestInstance, progress: Progress | None = None) -> None:
        """Serve every request."""
        self._serve_all(instance.requests, progress)

    @property
    def configuration(self) -> Any:
        """The algorithm's configuration, as a hashable value."""
        return frozen(self._at) if isinstance(self._at, list | set) else self._at

    @property
    def cost(self) -> Enclosure:
        """The cost so far, or the gain if the problem maximises."""
        if self._expectation is not None and self._expectation.obstacle is None:
            return self._expectation.total.value
        return Enclosure.exactly(self.paid)

    @property
    def expected(self) -> bool:
        return self._expectation is not None and self._expectation.obstacle is None

    @property
    def expected_costs(self) -> list[Rational] | None:
        """The expected cost of each step of a randomised rule, if the expectation is known."""
        return self._expectation.costs if self._expectation is not None and self.expected else None

    @property
    def obstacle(self) -> str | None:
        return None if self._expectation is None else self._expectation.obstacle

    @property
    def decisions(self) -> list[Any]:
        """The decision for each request."""
        return self._decisions

    def instance(self) -> RequestInstance:
        """The requests so far."""
        return RequestInstance(self.setting, self._requests)

    def _state(self) -> dict[str, object]:
        return {"configuration": self.configuration, "paid": self._last, "cost": self.cost}

    def _serve_all(self, requests: Sequence[Any], progress: Progress | None) -> None:
        player, admit, blind = self.player, self.rules.admit, self.setting.decides_first
        for request in requests:
            self._requests.append(request)
            self.steps += 1
            try:
                decision = player.decide() if blind else player.decide(request)
                if type(decision) is Odds:
                    decision = player.drawn(self._outcome(decision))
                decision = admit(self._at, request, decision)
                self._at, self._last = self._step(self._at, request, decision)
                if blind:
                    player.learn(request)
                if self._expectation is not None:
                    self._expectation.serve(request, decision)
            except (Exception, SystemExit) as error:
                raise self._failure(error) from error
            self.paid += self._last
            self._decisions.append(decision)
            if self._observer is not None:
                self._observe(Request(request), decision)
            if progress is not None and (self._observer is not None or not self.steps & 63):
                progress(self.steps, len(requests))

    def _outcome(self, odds: Odds) -> Any:
        """The first outcome whose running total of weights passes the draw."""
        if (draw := self._draw()) is None:
            raise InputError("it returned Odds, so its class must set randomized = True")
        weights = positive_weights(odds)
        sums = list(accumulate(weights.values()))
        return list(weights)[bisect_right(sums, draw * sums[-1])]
