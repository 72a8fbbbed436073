"""A randomised rule: a waiting thread spins at 1 for each tick, or goes to sleep, which costs `switch`."""

from dataclasses import dataclass
from fractions import Fraction

from deltaphi import Odds, Player, Problem


@dataclass(frozen=True)
class Spinning(Problem):
    """At each tick a lock is "held", or is "free", which ends the wait. The configuration is being asleep."""

    switch: int = 3

    def start(self):
        return False

    def requests(self):
        return ["held", "free"]

    def decisions(self, asleep, lock):
        return ["spin", "sleep"] if lock == "held" and not asleep else [None]

    def step(self, asleep, lock, decision):
        cost = {"spin": 1, "sleep": self.switch, None: 0}[decision]
        return lock == "held" and decision != "spin", cost


class RandomPatience(Player):
    """Sleeps at tick t of a wait with a chance in proportion to (1 - 1/switch)^(switch - t)."""

    problem = Spinning
    randomized = True

    def __init__(self, setting):
        self.weights = [(1 - Fraction(1, setting.switch)) ** k for k in reversed(range(setting.switch))]
        self.ticks, self.asleep = 0, False

    def decide(self, lock):
        if lock == "free":
            self.ticks, self.asleep = 0, False
        elif not self.asleep:
            return Odds({"spin": sum(self.weights[self.ticks + 1 :]), "sleep": self.weights[self.ticks]})
        return None

    def drawn(self, decision):
        self.asleep = decision == "sleep"
        self.ticks = 0 if self.asleep else self.ticks + 1
        return decision
