"""Sequences of requests of one length, as a space for annealing."""

from collections.abc import Callable
from itertools import cycle, islice
from random import Random
from typing import Any

from deltaphi.adversaries.requests.looking_ahead import look_ahead
from deltaphi.adversaries.requests.moves import any_value, nearby_value, palette
from deltaphi.adversaries.search.annealing import Script, Scripts
from deltaphi.reference.domains import Items
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problem import Problem
from deltaphi.reference.rules import Rules
from deltaphi.reference.settings import fields_of

Requests = Script[int, Any]


class Sequences(Scripts[int, Any]):
    """The search space of sequences of `length` requests. A script's `setting` is the number of items in use.

    Bad sequences are mostly periodic, so beside the usual changes to one request there are some that repeat a
    request or a pattern.
    """

    def __init__(self, setting: Problem, length: int) -> None:
        super().__init__(min(length, 10), length)
        self._problem = setting
        self._domain = Rules(setting).requests
        self._labels = usual_labels(setting)

    def random_setting(self, random: Random) -> int:
        return random.choice(
            [usual_labels(self._problem)] * 2 + [random.randint(2, 2 * usual_labels(self._problem))]
        )

    def random_row(self, random: Random) -> Any:
        return any_value(self._domain, self._labels, random)

    def nearby_row(self, row: Any, random: Random) -> Any:
        return nearby_value(self._domain, row, self._labels, random)

    def instance(self, point: Requests) -> RequestInstance:
        return RequestInstance(self._problem, point.rows)

    def opening(self, algorithm: Algorithm, seconds: float) -> Requests | None:
        labels = usual_labels(self._problem)
        found = look_ahead(algorithm, self._problem, palette(self._domain, labels), self.length, seconds)
        return None if found is None else Script(labels, found)

    def fresh(self, random: Random) -> Requests:
        self._labels = labels = self.random_setting(random)
        pattern = [self.random_row(random) for _ in range(random.randint(1, self.length))]
        if isinstance(self._domain, Items) and random.random() < 0.3:
            pattern = list(range(labels))
        return Script(labels, tuple(islice(cycle(pattern), self.length)))

    def move(self, script: Requests, random: Random) -> Requests:
        self._labels = script.setting
        if random.random() < 0.7:
            rows = super().move(script, random).rows
            return Script(script.setting, (*rows, self.random_row(random))[: self.length])
        start = random.randrange(self.length)
        pattern = script.rows[start : start + random.choice([1, random.randint(1, self.length)])]
        end = random.choice([self.length, random.randint(start, self.length)])
        repeated = tuple(islice(cycle(pattern), end - start))
        return Script(script.setting, script.rows[:start] + repeated + script.rows[end:])

    def simplify(self, point: Requests, score: Callable[[Requests], float]) -> Requests:
        return point


def usual_labels(setting: Problem) -> int:
    """How many distinct items a search uses: one more than the setting's largest integer field below 10,000.

    For a cache of 4 pages that is 5. It is at least 2, and 3 if there is no such field.
    """
    counts = [value for value in fields_of(setting).values() if type(value) is int and value < 10_000]
    return max([1, *counts]) + 1 if counts else 3
