"""TIMESTAMP, in its deterministic form.

Problem: list update.
Rule: move the requested item before the first item that has been requested at most once since its own last
request. An item stays where it is on its first request, and if no such item is ahead of it.
Guarantee: the ratio is at most 2.
Source: Albers, Improved randomized on-line algorithms for the list update problem, 1998.
"""

from collections import Counter

from deltaphi.reference import Player
from deltaphi.reference.problems.list_update.problem import ListUpdate, Order


class Timestamp(Player):
    """Keeps the list, and in `recent` the last two requests for each item, the newest first."""

    problem = ListUpdate

    def __init__(self, setting: ListUpdate) -> None:
        self.order = list(setting.start())
        self.recent: list[int] = []

    def decide(self, item: int) -> Order:
        if item in self.recent:
            last = self.recent.index(item)
            since = Counter(self.recent[:last])
            # The item itself has not been requested since, so the search ends there at the latest.
            place = next(place for place, other in enumerate(self.order) if since[other] <= 1)
            self.order.remove(item)
            self.order.insert(place, item)
            if self.recent.count(item) == 2:
                del self.recent[self.recent.index(item, last + 1)]
        self.recent.insert(0, item)
        return tuple(self.order)
