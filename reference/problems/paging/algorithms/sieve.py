"""SIEVE.

Problem: paging, from an empty cache.
Rule: pages stay in the order in which they came, and a hit sets the page's bit. To evict, a hand moves on
from where it stopped, towards the newest page and then round from the oldest. It clears set bits, and
evicts the first page whose bit is clear. A page comes in as the newest, with its bit clear.
Guarantee: none; from three slots on it has no finite ratio.
Source: Zhang, Yang, Yue, Vigfusson and Rashmi, SIEVE is simpler than LRU, 2024.
"""

from collections import OrderedDict

from deltaphi.reference import Player
from deltaphi.reference.problems.paging.problem import Page, Paging


class Sieve(Player):
    """The queue, from oldest to newest, is `passed` and then `ahead`. The hand is between them."""

    problem = Paging

    def __init__(self, setting: Paging) -> None:
        self.size = setting.cache
        self.passed: OrderedDict[Page, bool] = OrderedDict()
        self.ahead: OrderedDict[Page, bool] = OrderedDict()

    def decide(self, page: Page) -> Page | None:
        for part in (self.passed, self.ahead):
            if page in part:
                part[page] = True
                return None
        evicted = None
        while len(self.passed) + len(self.ahead) == self.size:
            evicted, used = self.ahead.popitem(last=False)
            if used:
                self.passed[evicted] = False
            if not self.ahead:
                self.passed, self.ahead = self.ahead, self.passed
        self.ahead[page] = False
        return evicted
