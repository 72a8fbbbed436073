"""Transpose.

Problem: list update.
Rule: swap the requested item with the one before it.
Guarantee: none; the ratio grows with the length of the list.
Source: Rivest, On self-organizing sequential search heuristics, 1976.
"""

from deltaphi.reference import Player
from deltaphi.reference.problems.list_update.problem import ListUpdate, Order


class Transpose(Player):
    """Keeps the list."""

    problem = ListUpdate

    def __init__(self, setting: ListUpdate) -> None:
        self.order = list(setting.start())

    def decide(self, item: int) -> Order:
        place = self.order.index(item)
        if place > 0:
            self.order[place - 1], self.order[place] = item, self.order[place - 1]
        return tuple(self.order)
