"""A largest matching, with a vertex cover of the same size (König)."""

from collections import deque
from collections.abc import Collection, Sequence


def largest_matching(requests: Sequence[Collection[int]]) -> tuple[list[int | None], list[int]]:
    """Each request's offline partner or None, and the offline side of a smallest cover.

    Each request looks for an alternating path to a free vertex. If it finds none, then the vertices that it
    reached stay matched among themselves for good, and belong to the cover.
    """
    partners: list[int | None] = [None] * len(requests)
    owners: dict[int, int] = {}
    cover: set[int] = set()
    for new in range(len(requests)):
        reached_from: dict[int, int] = {}
        waiting, free = deque([new]), None
        while waiting and free is None:
            request = waiting.popleft()
            for vertex in sorted(requests[request]):
                if vertex not in reached_from and vertex not in cover:
                    reached_from[vertex] = request
                    if vertex not in owners:
                        free = vertex
                        break
                    waiting.append(owners[vertex])
        if free is None:
            cover.update(reached_from)
        while free is not None:
            owners[free] = request = reached_from[free]
            partners[request], free = free, partners[request]
    return partners, sorted(cover)
