"""Move to front.

Problem: list update.
Rule: move the requested item to the front.
Guarantee: the theorem `move-to-front`. The exact ratio on n items is 2 - 2/(n + 1).
Source: Sleator and Tarjan, Amortized efficiency of list update and paging rules, 1985.
"""

from deltaphi.reference import Player
from deltaphi.reference.problems.list_update.problem import ListUpdate, Order


class MoveToFront(Player):
    """Keeps the list."""

    problem = ListUpdate

    def __init__(self, setting: ListUpdate) -> None:
        self.order = list(setting.start())

    def decide(self, item: int) -> Order:
        self.order.remove(item)
        self.order.insert(0, item)
        return tuple(self.order)
