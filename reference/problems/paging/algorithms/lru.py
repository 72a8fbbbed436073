"""Least recently used.

Problem: paging, from an empty cache.
Rule: evict the page whose last request is oldest.
Guarantee: the theorem `lru`.
Source: Sleator and Tarjan, Amortized efficiency of list update and paging rules, 1985.
"""

from collections import OrderedDict

from deltaphi.reference import Player
from deltaphi.reference.problems.paging.problem import Page, Paging


class LeastRecentlyUsed(Player):
    """Keeps the cached pages in the order of their last requests."""

    problem = Paging

    def __init__(self, setting: Paging) -> None:
        self.size = setting.cache
        self.pages: OrderedDict[Page, None] = OrderedDict()

    def decide(self, page: Page) -> Page | None:
        if page in self.pages:
            self.pages.move_to_end(page)
            return None
        self.pages[page] = None
        return self.pages.popitem(last=False)[0] if len(self.pages) > self.size else None

    def state(self) -> dict[str, object]:
        """The pages from the most recently requested to the least, and None for each empty slot."""
        return {"queue": [*reversed(self.pages), *[None] * (self.size - len(self.pages))]}
