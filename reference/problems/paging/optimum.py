"""The fewest misses: Belady's rule finds them, and a few crowded times prove that none can be saved.

A *gap* is the time strictly between two requests in a row for one page. The second request is a hit exactly
if the page stays cached throughout the gap. At any time one slot holds the page just requested, so at most
`cache` - 1 gaps around that time end in hits.
"""

from collections.abc import Hashable, Iterable, Sequence
from heapq import heappop, heappush
from typing import TypeVar

_Page = TypeVar("_Page", bound=Hashable)


def farthest_in_future(cache: int, requests: Sequence[_Page]) -> tuple[list[_Page | None], list[int]]:
    """Evict the page whose next request is farthest. Return the evictions, and times for `least_misses`."""
    never = len(requests)
    # When each request's page is next wanted. A page that never is gets a time of its own past the end.
    following = list(range(never, 2 * never))
    latest: dict[_Page, int] = {}
    for time, page in enumerate(requests):
        if page in latest:
            following[latest[page]] = time
        latest[page] = time

    evictions: list[_Page | None] = [None] * never
    cached: set[_Page] = set()
    heap: list[int] = []  # Minus the next time of each cached page, among times that have passed.
    broken: list[tuple[int, int]] = []  # The time of each eviction inside a gap, and the gap's end.
    for time, page in enumerate(requests):
        if page not in cached:
            if len(cached) == cache:
                end = -heappop(heap)
                evictions[time] = evicted = requests[end % never]
                cached.remove(evicted)
                if end < never:
                    broken.append((time, end))
            cached.add(page)
        heappush(heap, -following[time])

    # Going backwards, mark a time in each broken gap that has none. No gap that is kept then holds two.
    crowded = [never]
    for time, end in reversed(broken):
        if end <= crowded[-1]:
            crowded.append(time)
    return evictions, crowded[:0:-1]


def least_misses(cache: int, requests: Sequence[Hashable], crowded: Iterable[int]) -> int:
    """A lower bound on the misses, for any choice of `crowded` times.

    The hits are at most `cache` - 1 for each of those times, and one for each gap that holds none of them.
    """
    marks = set(crowded)
    hits = (cache - 1) * len(marks)
    latest: dict[Hashable, int] = {}
    last_mark = -1
    for time, page in enumerate(requests):
        if latest.get(page, -2) >= last_mark:
            hits += 1
        latest[page] = time
        if time in marks:
            last_mark = time
    return len(requests) - hits
