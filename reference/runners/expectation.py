"""The expected cost of a randomised rule, from following every outcome of every draw."""

from collections.abc import Hashable, Mapping
from copy import deepcopy
from fractions import Fraction
from itertools import product
from typing import Any

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import Rational, exact_sum
from deltaphi.reference.numbers.rounding import Total
from deltaphi.reference.players import Algorithm, Odds, Player
from deltaphi.reference.rules import Rules, TooLargeError
from deltaphi.reference.snapshots import snapshot
from deltaphi.reference.values import describe

MAX_STATES = 2_000
"""How many pairs of a player's state and a configuration are followed at once."""
MAX_BRANCHES = 200_000
"""How many times in a run the player is copied."""

# A player, and the probability of being in its state with each configuration.
_Group = tuple[Any, dict[Any, Fraction]]


def positive_weights(odds: Odds) -> dict[Any, Rational]:
    """The outcomes that can come up, with their weights."""
    if not isinstance(odds.weights, Mapping):
        raise InputError(f"Odds takes a dict from outcomes to their weights, not {describe(odds.weights)}")
    for outcome, weight in odds.weights.items():
        if not isinstance(weight, int | Fraction) or weight < 0:
            raise InputError(
                f"the weight of {describe(outcome)} must be an int or a Fraction from 0 up, "
                f"not {describe(weight)}"
            )
    if not any(odds.weights.values()):
        raise InputError("its odds give no outcome a weight")
    return {outcome: weight for outcome, weight in odds.weights.items() if weight}


class Expectation:
    """Plays copies of a player through all outcomes, and merges the copies that are in the same state.

    `total` is the expected cost, and `costs` that of each step, unless `obstacle` says why it had to give up.
    """

    def __init__(self, algorithm: Algorithm, rules: Rules) -> None:
        self.total = Total(algorithm.exact)
        self.costs: list[Rational] = []
        self.obstacle: str | None = None
        self._algorithm, self._rules = algorithm, rules
        self._groups: list[_Group] | None = None
        self._branches = 0

    def serve(self, request: Any, played: Any) -> None:
        """Present a request to every copy. One must be able to make the decision that was `played`."""
        if self.obstacle is not None:
            return
        rules = self._rules
        if self._groups is None:
            self._groups = [(self._algorithm.factory(rules.setting), {rules.start(): Fraction(1)})]
        groups, costs, possible = [], [], set()
        try:
            for player, chances in self._groups:
                for copy, decisions in self._branch(player, request):
                    following: dict[Any, Fraction] = {}
                    for (decision, odds), (at, chance) in product(decisions, chances.items()):
                        possible.add(admitted := rules.admit(at, request, decision))
                        after, cost = rules.step(at, request, admitted)
                        following[after] = following.get(after, 0) + chance * odds
                        costs.append(chance * odds * cost)
                    if rules.setting.decides_first:
                        copy.learn(request)
                    groups.append((copy, following))
            self._groups = _merged(groups)
        except TooLargeError as error:
            self.obstacle, self._groups = str(error), []
            return
        if played not in possible:
            raise InputError(
                "two copies of it decide differently, so it has chance of its own; return Odds instead"
            )
        self.costs.append(exact_sum(costs))
        self.total.add(*self.costs[-1].as_integer_ratio())

    def _branch(self, player: Any, request: Any) -> list[tuple[Any, list[tuple[Any, Fraction]]]]:
        """The players that one step can leave, each with its decisions and their probabilities."""
        answer = player.decide() if self._rules.setting.decides_first else player.decide(request)
        if type(answer) is not Odds:
            return [(player, [(answer, Fraction(1))])]
        weights = positive_weights(answer)
        total = exact_sum(weights.values())
        chances = [(outcome, weight / total) for outcome, weight in weights.items()]
        if type(player).drawn is Player.drawn:
            return [(player, chances)]
        self._branches += len(chances)
        if self._branches > MAX_BRANCHES:
            raise TooLargeError(f"its draws branch more than {MAX_BRANCHES:,} times")
        try:
            copies = [*(deepcopy(player) for _ in chances[1:]), player]
        except (TypeError, RecursionError) as error:
            raise TooLargeError(f"the player cannot be copied: {error}") from error
        pairs = zip(copies, chances, strict=True)
        return [(copy, [(copy.drawn(outcome), chance)]) for copy, (outcome, chance) in pairs]


def _merged(groups: list[_Group]) -> list[_Group]:
    if len(groups) > 1:
        merged: dict[Hashable, _Group] = {}
        for player, chances in groups:
            _, known = merged.setdefault(snapshot(player), (player, {}))
            for at, chance in chances.items():
                known[at] = known.get(at, 0) + chance
        groups = list(merged.values())
    if sum(len(chances) for _, chances in groups) > MAX_STATES:
        raise TooLargeError(f"its draws lead to more than {MAX_STATES:,} states")
    return groups
