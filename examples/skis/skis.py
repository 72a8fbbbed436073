"""Ski rental: rent for 1 a day, or buy for `price`, in a season of unknown length."""

from dataclasses import dataclass

from deltaphi.reference import Player, Problem


@dataclass(frozen=True)
class SkiRental(Problem):
    """The configuration is whether one has skis."""

    price: int = 5

    def start(self) -> bool:
        return False

    def requests(self) -> list[str]:
        return ["ski"]

    def decisions(self, owned: bool, request: str) -> list[str]:
        return ["own"] if owned else ["rent", "buy"]

    def step(self, owned: bool, request: str, decision: str) -> tuple[bool, int]:
        return decision != "rent", {"own": 0, "rent": 1, "buy": self.price}[decision]


class BreakEven(Player):
    """Buys on the day on which the rent would reach the price."""

    problem = SkiRental
    proof = "skis.proof"

    def __init__(self, setting: SkiRental) -> None:
        self.price, self.days = setting.price, 0

    def decide(self, request: str) -> str:
        self.days += 1
        return "rent" if self.days < self.price else "buy" if self.days == self.price else "own"
