"""The definition of the paging problem."""

from collections.abc import Collection, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass

from deltaphi.reference import Items, Problem, Solution
from deltaphi.reference.problems.paging.optimum import farthest_in_future, least_misses

Page = int | str


@dataclass(frozen=True)
class Paging(Problem):
    """A cache of `cache` pages starts empty. A request for a page outside it costs 1, and brings it in.

    The configuration is the set of cached pages. The decision is the page to evict on a miss with a full
    cache, and otherwise None. Pages are any labels, or with `pages` the integers below that number.
    """

    cache: int
    pages: int | None = None

    def __post_init__(self) -> None:
        if self.cache < 1 or (self.pages is not None and self.pages < 1):
            raise ValueError("cache and pages must be at least 1")

    def start(self) -> frozenset[Page]:
        return frozenset()

    def requests(self) -> Items | range:
        return Items() if self.pages is None else range(self.pages)

    def decisions(self, cached: AbstractSet[Page], page: Page) -> Collection[Page | None]:
        return (None,) if page in cached or len(cached) < self.cache else cached

    def step_in_place(self, cached: set[Page | None], page: Page, evicted: Page | None) -> int:
        if page in cached:
            return 0
        cached.discard(evicted)
        cached.add(page)
        return 1

    def optimum(self, requests: Sequence[Page]) -> Solution:
        return Solution(*farthest_in_future(self.cache, requests))

    def certify(self, requests: Sequence[Page], evidence: Sequence[int]) -> int:
        return least_misses(self.cache, requests, evidence)
