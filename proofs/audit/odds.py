"""Checking that a randomised rule chooses by the odds that it reports, on which its expected cost rests.

A step is replayed on copies of the player, with one draw in each of some equal parts of [0, 1). Each choice
must then come up about as often as its odds say. A draw lies at random within its part, so no pattern in a
rule can line up with the draws, and the counts of a correct rule are sums of independent trials. Their
variance is at most about half the number of times that the choice changes from one part to the next. A rule
is blamed only for a gap of 40 draws and 11 standard deviations, which chance gives less than once in 10^15.
"""

import pickle
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from io import BytesIO
from itertools import groupby, pairwise
from math import sqrt
from random import Random
from types import FunctionType, ModuleType
from typing import Any

from msgspec.structs import replace

from deltaphi.reference.errors import AlgorithmError
from deltaphi.reference.players import Algorithm, Sample
from deltaphi.reference.runners import Step
from deltaphi.reference.watching import Replayer, watching

# A step goes on to more draws only while its counts look wrong. Some steps begin with the second number.
_DRAWS = (16, 128, 1024, 8192, 32768)
_CLOSER_STEPS = 8
_DRAW_BITS = 64
_WORK_PER_COPY, _BYTES_PER_WORK, _WORK_PER_CALL = 4, 500, 10


@dataclass(frozen=True)
class Bias:
    """A choice that was not made with its reported probability.

    In `draws` replays of `step`, its frequency was `share`, while the algorithm reported `odds`.
    """

    step: int
    choice: object
    draws: int
    share: Fraction
    odds: Fraction

    def __str__(self) -> str:
        return (
            f"at step {self.step}, {self.draws:,} evenly spread draws gave the choice {self.choice} "
            f"a share of {float(self.share):.3g}, but its odds are {float(self.odds):.3g}"
        )


class Replay(Replayer):
    """Logs a run, then plays it again on a fresh player with other draws. `replayed` counts the
    steps tested.
    """

    def __init__(self, algorithm: Algorithm) -> None:
        self.algorithm = algorithm
        self.size: tuple[Any, ...] = ()
        self.replayed = 0
        self._calls: list[tuple[str, Any]] = []
        self._decisions = 0
        self._has_odds = False
        self._random = Random(algorithm.seed)
        self._can_copy = True

    def observe(self, step: Step) -> None:
        """Take in an event."""
        self._calls.append(("learn" if step.decision is None else "decide", step.event))
        if step.decision is not None:
            self._decisions += 1
        self._has_odds |= isinstance(step.decision, Sample)

    def bias(self, limit: float) -> Bias | None:
        """The first step whose choices do not follow their odds, among those that `limit` units of work can
        test.
        """
        if not self._has_odds:
            return None
        with watching(self.algorithm):
            return self._first_bias(limit)

    def _first_bias(self, limit: float) -> Bias | None:
        player, step, spent, work = self._rebuilt(0), 0, 0.0, 0.0
        for place, (method, event) in enumerate(self._calls):
            if method == "decide":
                step += 1
            is_last = step == self._decisions and work <= limit
            if method == "decide" and (step == 1 or is_last or spent <= limit * step / self._decisions):
                closer = step == 1 or step * _CLOSER_STEPS % self._decisions < _CLOSER_STEPS
                found, work = self._examine(step, place, player, _DRAWS[1:] if closer else _DRAWS)
                self.replayed, spent = self.replayed + 1, spent + work
                if found is not None:
                    return found
            self._call(step, player, method, event)
        return None

    def _examine(
        self, step: int, place: int, player: Any, counts: Sequence[int]
    ) -> tuple[Bias | None, float]:
        """What replaying one decision finds, and the work that it took."""
        copier = _copier(player) if self._can_copy else None
        copy, each = copier or (lambda: self._rebuilt(place), _WORK_PER_CALL * (place + 1.0))
        event, work = self._calls[place][1], 0.0
        for count in counts:
            # Without `randomized` an event has no draw, and the player must do without one here too.
            events = [
                event if event.draw is None else replace(event, draw=draw) for draw in self._draws(count)
            ]
            try:
                answers = [self._call(step, copy(), "decide", drawn) for drawn in events]
            except Exception:
                if copier is None:
                    raise
                # The fault may lie in the copies, which share whatever a class or a module holds.
                self._can_copy = False
                return self._examine(step, place, player, counts)
            work += count * each
            choice, seen, expected, changes = _widest_gap(answers)
            if abs(seen - expected) > 40 + 8 * sqrt(changes):
                return Bias(step, choice, count, Fraction(seen, count), expected / count), work
            if abs(seen - expected) <= 1 + sqrt(changes):
                break
        return None, work

    def _draws(self, count: int) -> list[Fraction]:
        width = (1 << _DRAW_BITS) // count
        return [
            Fraction(part * width + self._random.randrange(width), 1 << _DRAW_BITS) for part in range(count)
        ]

    def _rebuilt(self, calls: int) -> Any:
        """A fresh player that has been through the first calls."""
        player = self.algorithm.factory(*self.size)
        for method, event in self._calls[:calls]:
            self.steps += 1
            getattr(player, method)(event)
        return player

    def _call(self, step: int, player: Any, method: str, event: Any) -> Any:
        self.steps += 1
        try:
            return getattr(player, method)(event)
        except Exception as error:
            cause = (
                f"raised {type(error).__name__} when replayed with the draw {getattr(event, 'draw', None)}"
            )
            raise AlgorithmError(self.algorithm.name, step, f"{cause}: {error}") from error


def _widest_gap(answers: list[Any]) -> tuple[object, int, Fraction, int]:
    """Find the choice whose count among the answers is farthest from what the odds predict.

    Gives that choice, its count, its expected count, and how often an answer differs from the one before.
    """
    choices = [answer.choice if isinstance(answer, Sample) else answer for answer in answers]
    odds = [tuple(enumerate(one.weights)) if isinstance(one, Sample) else ((one, 1),) for one in answers]
    seen = Counter(choices)
    expected: dict[object, Fraction] = dict.fromkeys(seen, Fraction(0))
    for weights, same in groupby(odds):
        scale = Fraction(len(list(same)), sum(weight for _, weight in weights) or 1)
        for choice, weight in weights:
            expected[choice] = expected.get(choice, 0) + scale * weight
    choice = max(expected, key=lambda choice: (abs(seen[choice] - expected[choice]), seen[choice]))
    changes = sum(one != other for one, other in pairwise(zip(choices, odds, strict=True)))
    return choice, seen[choice], expected[choice], changes


def _copier(player: Any) -> tuple[Callable[[], Any], float] | None:
    """A way to copy the player as it is now, and the work of one copy. None if it cannot be copied."""
    shared: list[object] = []

    class Writer(pickle.Pickler):
        def persistent_id(self, held: object) -> int | None:
            if isinstance(held, type | ModuleType) or (
                isinstance(held, FunctionType) and not held.__closure__
            ):
                shared.append(held)
                return len(shared) - 1
            if hasattr(held, "__exit__"):
                raise pickle.PicklingError("a process or a file has no copy")
            return None

    class Reader(pickle.Unpickler):
        def persistent_load(self, number: int) -> object:
            return shared[number]

    try:
        Writer(written := BytesIO()).dump(player)
    except Exception:
        return None
    data = written.getvalue()
    return lambda: Reader(BytesIO(data)).load(), _WORK_PER_COPY + len(data) / _BYTES_PER_WORK
