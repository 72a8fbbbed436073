"""CLOCK, or second chance.

Problem: paging, from an empty cache.
Rule: a hit sets the page's bit. To evict, look at the oldest page: if its bit is set, clear it, make the
page the newest and look again. A page comes in as the newest, with its bit clear.
Guarantee: none is proved here.
Source: Corbató, A paging experiment with the Multics system, 1968.
"""

from collections import OrderedDict

from deltaphi.reference import Player
from deltaphi.reference.problems.paging.problem import Page, Paging


class SecondChance(Player):
    """Keeps each cached page's bit, with the page under the hand first."""

    problem = Paging

    def __init__(self, setting: Paging) -> None:
        self.size = setting.cache
        self.bits: OrderedDict[Page, bool] = OrderedDict()

    def decide(self, page: Page) -> Page | None:
        if page in self.bits:
            self.bits[page] = True
            return None
        evicted = None
        while len(self.bits) == self.size:
            evicted, used = self.bits.popitem(last=False)
            if used:
                self.bits[evicted] = False
        self.bits[page] = False
        return evicted
