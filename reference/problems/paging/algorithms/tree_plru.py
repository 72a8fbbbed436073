"""Tree pseudo-LRU, as in processors' caches.

Problem: paging, from an empty cache.
Rule: the slots are the leaves of a binary tree, and each inner node points to one of its halves. A request
turns the nodes above its slot away from it. Empty slots are filled from the left, and after that the
pointers lead to the page to evict. The size of the cache must be a power of two.
Guarantee: none; from four slots on it has no finite ratio.
Source: Reineke and Grund, Relative competitive analysis of cache replacement policies, 2008.
"""

from deltaphi.reference import Player, UnsuitableInstanceError
from deltaphi.reference.problems.paging.problem import Page, Paging


class TreePseudoLru(Player):
    """Node 1 is the root, node k has the children 2k and 2k + 1, and slot s is the node `size` + s."""

    problem = Paging

    def __init__(self, setting: Paging) -> None:
        if setting.cache & (setting.cache - 1):
            raise UnsuitableInstanceError(f"the cache must be a power of two, not {setting.cache}")
        self.size = setting.cache
        self.pages: list[Page] = []
        self.slots: dict[Page, int] = {}
        self.pointers = [0] * self.size  # 0 for left and 1 for right.

    def decide(self, page: Page) -> Page | None:
        evicted = None
        if page in self.slots:
            slot = self.slots[page]
        elif len(self.pages) < self.size:
            self.slots[page] = slot = len(self.pages)
            self.pages.append(page)
        else:
            node = 1
            while node < self.size:
                node = 2 * node + self.pointers[node]
            slot = node - self.size
            evicted, self.pages[slot] = self.pages[slot], page
            self.slots[page] = self.slots.pop(evicted)
        node = self.size + slot
        while node > 1:
            self.pointers[node // 2] = 1 - node % 2
            node //= 2
        return evicted
