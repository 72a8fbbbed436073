"""The worst requests for a deterministic player, by dynamic programming over copies of it.

A *position* is the player's state and configuration, with the rival's *work function*: its least cost so far
for each configuration in which it may end, less the least of those. Two sequences that reach one position
have the same future. So, for a guess c at the ratio, only the one with the most ALG - c·OPT need be kept. The
ratio of the winner is the next guess, until that stops improving.

Only the best few thousand positions, the *beam*, are kept at each step. While all fit, this finds the very
worst sequence. It is only a search: the caller plays what it finds.
"""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from heapq import nlargest
from time import monotonic
from typing import Any, NamedTuple

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import Rational
from deltaphi.reference.optima.dynamic import first_layer, next_layer, unwound
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problem import Problem
from deltaphi.reference.rules import Rules, TooLargeError
from deltaphi.reference.runners.requests import RequestRunner
from deltaphi.reference.snapshots import snapshot
from deltaphi.reference.watching import watching

# A narrow beam gives a first answer quickly, in case there is no time for the wider ones.
_BEAMS = (4, 40, 400, 4_000)

_Position = tuple[int, int]
"""Two indices: of the player's state with its configuration, and of the work function."""


class _Line(NamedTuple):
    """A sequence with its totals. `path` is a pair of the earlier path and the last request, or None."""

    cost: Rational
    optimum: Rational
    path: Any


def look_ahead(
    algorithm: Algorithm, setting: Problem, requests: Sequence[Any], length: int, seconds: float
) -> tuple[Any, ...] | None:
    """Search for the sequence of `length` members of `requests` on which the algorithm's ratio is worst.

    Return the worst one found in `seconds`. Return None for a randomised algorithm or a problem judged by
    regret, and if none was found, as when the player fails or cannot be copied.
    """
    if algorithm.randomized or setting.by_regret:
        return None
    best, ratio = None, Fraction(1)
    # A fault of the player or the problem is for the ordinary search to meet, which can show the instance.
    with suppress(InputError, TypeError, RecursionError), watching(algorithm):
        game = _Game(algorithm, setting, requests, monotonic() + seconds)
        for beam in _BEAMS:
            while True:
                line = game.worst(length, ratio, beam)
                high, low = (line.optimum, line.cost) if setting.maximise else (line.cost, line.optimum)
                if best is not None and high <= ratio * low:
                    break
                best = line
                if low <= 0:
                    return tuple(unwound(best.path))
                ratio = Fraction(high) / low
            if not game.overflowed:
                break
    return None if best is None else tuple(unwound(best.path))


class _Game:
    """The moves of the player and of the work function, each worked out once."""

    def __init__(
        self, algorithm: Algorithm, setting: Problem, requests: Sequence[Any], deadline: float
    ) -> None:
        self._rules, self._requests, self._deadline = Rules(setting), requests, deadline
        self._runners = [RequestRunner(algorithm, setting)]
        if not self._runners[0].player.copyable:
            raise TooLargeError("the player cannot be copied")
        self.overflowed = False
        self._layers = [first_layer(self._rules)]
        self._states: dict[Hashable, int] = {}
        self._functions: dict[Hashable, int] = {}
        self._player_moves = cache(self._move_player)
        self._rival_moves = cache(self._move_rival)

    def worst(self, length: int, ratio: Fraction, beam: int) -> _Line:
        """The sequence of this length with the most ALG - ratio·OPT, or for a gain OPT - ratio·ALG.

        Only the best `beam` positions are kept at each step. `overflowed` then says whether any were dropped.
        """
        top, bottom = ratio.as_integer_ratio()
        for_cost, for_optimum = (-top, bottom) if self._rules.setting.maximise else (bottom, -top)

        def harm(line: _Line) -> tuple[Rational, bool]:
            return for_cost * line.cost + for_optimum * line.optimum, line.optimum > 0

        self.overflowed = False
        lines: dict[_Position, _Line] = {(0, 0): _Line(0, 0, None)}
        for _ in range(length):
            following: dict[_Position, _Line] = {}
            for (state, function), line in lines.items():
                if monotonic() > self._deadline:
                    raise TooLargeError("time is up")
                moves = zip(
                    self._requests, self._player_moves(state), self._rival_moves(function), strict=True
                )
                for request, (after, paid), (changed, rise) in moves:
                    longer = _Line(line.cost + paid, line.optimum + rise, (line.path, request))
                    known = following.get((after, changed))
                    if known is None or harm(longer) > harm(known):
                        following[after, changed] = longer
            self.overflowed |= len(following) > beam
            lines = dict(nlargest(beam, following.items(), key=lambda entry: harm(entry[1])))
        return max(lines.values(), key=harm)

    def _move_player(self, state: int) -> list[tuple[int, Rational]]:
        moves = []
        for request in self._requests:
            runner = self._runners[state].fork()
            runner.serve(request)
            number = self._states.setdefault(
                (snapshot(runner.player), runner.configuration), len(self._runners)
            )
            if number == len(self._runners):
                self._runners.append(runner)
            moves.append((number, runner.paid))
        return moves

    def _move_rival(self, function: int) -> list[tuple[int, Rational]]:
        moves = []
        for request in self._requests:
            layer = next_layer(self._rules, self._layers[function], request)
            rise = (max if self._rules.setting.maximise else min)(total for total, _ in layer.values())
            offsets = {at: total - rise for at, (total, _) in layer.items()}
            number = self._functions.setdefault(frozenset(offsets.items()), len(self._layers))
            if number == len(self._layers):
                self._layers.append({at: (offset, None) for at, offset in offsets.items()})
            moves.append((number, rise))
        return moves
