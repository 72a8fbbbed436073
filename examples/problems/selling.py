"""A problem that maximises: sell a few units to buyers who come one at a time."""

from dataclasses import dataclass
from fractions import Fraction

from deltaphi import Interval, Player, Problem


@dataclass(frozen=True)
class Selling(Problem):
    """Each buyer offers between 1 and `top` for one unit. The configuration is the stock that is left."""

    maximise = True

    stock: int = 2
    top: Fraction = Fraction(4)

    def start(self):
        return self.stock

    def requests(self):
        return Interval(1, self.top)

    def decisions(self, left, offer):
        return ["wait", "sell"] if left else ["wait"]

    def step(self, left, offer, decision):
        return (left - 1, offer) if decision == "sell" else (left, 0)


class RisingPrice(Player):
    """Asks 1 for the first unit, and `factor` times as much for each next one."""

    problem = Selling

    def __init__(self, setting, factor: Fraction = 2):
        self.left, self.price, self.factor = setting.stock, 1, factor

    def decide(self, offer):
        if not self.left or offer < self.price:
            return "wait"
        self.left, self.price = self.left - 1, self.price * self.factor
        return "sell"
