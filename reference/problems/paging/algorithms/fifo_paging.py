"""First in, first out.

Problem: paging, from an empty cache.
Rule: evict the page that was brought in first.
Guarantee: the theorem `fifo-paging`.
Source: Sleator and Tarjan, Amortized efficiency of list update and paging rules, 1985.
"""

from collections import OrderedDict

from deltaphi.reference import Player
from deltaphi.reference.problems.paging.problem import Page, Paging


class FirstInFirstOut(Player):
    """Keeps the cached pages in the order in which they came."""

    problem = Paging

    def __init__(self, setting: Paging) -> None:
        self.size = setting.cache
        self.pages: OrderedDict[Page, None] = OrderedDict()

    def decide(self, page: Page) -> Page | None:
        if page in self.pages:
            return None
        self.pages[page] = None
        return self.pages.popitem(last=False)[0] if len(self.pages) > self.size else None

    def state(self) -> dict[str, object]:
        """The pages from the newest to the oldest, and None for each empty slot."""
        return {"queue": [*reversed(self.pages), *[None] * (self.size - len(self.pages))]}
