"""Ski rental: on each day of skiing, rent for 1 or buy for `price`."""

from dataclasses import dataclass

from deltaphi import Player, Problem


@dataclass(frozen=True)
class SkiRental(Problem):
    price: int = 5

    def start(self):
        return False  # The configuration is whether one owns skis.

    def requests(self):
        return ["ski", "rest"]

    def decisions(self, owned, day):
        return ["rent", "buy"] if day == "ski" and not owned else [None]

    def step(self, owned, day, decision):
        return owned or decision == "buy", {"rent": 1, "buy": self.price, None: 0}[decision]


class BreakEven(Player):
    problem = SkiRental
    proof = "skis.proof"

    def __init__(self, setting):
        self.price, self.days = setting.price, 0

    def decide(self, day):
        if day == "rest" or self.days == self.price:
            return None
        self.days += 1
        return "rent" if self.days < self.price else "buy"
