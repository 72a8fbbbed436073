"""The heaviest walks and the worst cycle of a graph whose edges carry two integers, `over` and `under`.

At the quotient (p, q) an edge weighs q·over - p·under. Bellman-Ford rounds either settle on the heaviest walk
from each node, which is the potential, or run into a cycle of positive weight, whose own quotient is greater.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from math import gcd
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deltaphi.adversaries.ratios.certificates import Quotient
from deltaphi.reference.rules import TooLargeError

Array = NDArray[Any]
INFINITY = (1, 0)
MAX_LONG_EDGES = 5_000_000
"""How many edges may have weights beyond 64 bits, which take several times the memory."""


def integers(values: Sequence[int]) -> Array:
    """An array that holds these integers exactly."""
    largest = max(map(abs, values), default=0)
    return np.array(values, np.int32 if largest < 2**31 else np.int64 if largest < 2**63 else object)


def weigh(over: Array, under: Array, quotient: Quotient, steps: int) -> Array:
    """Each edge's weight, in a type in which the sum of this many steps cannot overflow."""
    p, q = quotient
    largest = max(p, q) * (int(over.max()) + int(under.max()) + 1)
    kind = np.int64 if largest * steps < 2**60 else object
    if kind is object and len(over) > MAX_LONG_EDGES:
        raise TooLargeError(f"with costs of so many digits, the limit is {MAX_LONG_EDGES:,} edges")
    weights: Array = over.astype(kind)
    weights *= q
    weights -= under.astype(kind) * p
    return weights


class Walks(NamedTuple):
    """The weight of the heaviest walk from each node, and its first edge, or -1 for the empty walk."""

    potential: Array
    policy: Array


class Graph:
    """A directed graph in arrays. Edge e leads to `targets[e]`, and carries `over[e]` and `under[e]`.

    The edges of node v run from `starts[v]` to the next start. Every node has an edge, and can be reached
    from node 0.
    """

    def __init__(self, starts: Array, targets: Array, over: Array, under: Array) -> None:
        self.starts, self.targets, self.over, self.under = starts, targets, over, under
        self.degrees = np.diff(starts, append=len(targets))

    @cached_property
    def sources(self) -> Array:
        """The node that each edge leaves."""
        return np.repeat(np.arange(len(self.starts), dtype=np.int32), self.degrees)

    def quotient(self, edges: Sequence[int]) -> Quotient:
        """The quotient of a walk, in lowest terms."""
        over, under = sum(self.over[edges].tolist()), sum(self.under[edges].tolist())
        return over // gcd(over, under), under // gcd(over, under)

    def worst_cycle(self, tick: Callable[[], None]) -> tuple[Quotient, list[int], Walks]:
        """The greatest quotient of any cycle, such a cycle's edges, and the heaviest walks at it.

        If the quotient is 0, the list of edges is empty.
        """
        quotient, cycle = (0, 1), []
        while not isinstance(found := self.heaviest(quotient, tick), Walks):
            quotient, cycle = self.quotient(found), found
        return quotient, cycle, found

    def worst_walk(self, quotient: Quotient, walks: Walks, tick: Any) -> tuple[Quotient, list[int], Walks]:
        """The greatest quotient of a walk from node 0, its edges, and the heaviest walks at that quotient.

        This gives the strict ratio. It starts from the results of `worst_cycle`, and returns them with no
        edges if no walk has a greater quotient.
        """
        edges: list[int] = []
        while walks.potential[0] > 0:
            edges = self.walk(walks)
            quotient = self.quotient(edges)
            walks = self.walks_at(quotient, tick)
        return quotient, edges, walks

    def walks_at(self, quotient: Quotient, tick: Callable[[], None]) -> Walks:
        """The heaviest walks, at a quotient that is at least the worst cycle's."""
        found = self.heaviest(quotient, tick)
        assert isinstance(found, Walks)
        return found

    def heaviest(self, quotient: Quotient, tick: Callable[[], None]) -> Walks | list[int]:
        """The heaviest walks, or else the edges of a cycle of positive weight."""
        size = len(self.starts)
        weights = weigh(self.over, self.under, quotient, 2 * size + 8)
        potential, policy = np.zeros(size, weights.dtype), np.full(size, -1)
        for rounds in count(1):
            tick()
            offers = potential[self.targets]
            offers += weights
            best = np.maximum.reduceat(offers, self.starts)
            if not (raised := best > potential).any():
                break
            # Any value that no offer has will do for the other nodes.
            taken = np.flatnonzero(offers == np.repeat(np.where(raised, best, best + 1), self.degrees))
            policy[self.sources[taken]] = taken
            potential = np.maximum(potential, best)
            # An edge is taken only for a strict gain, so any cycle of taken edges is positive.
            is_power_of_two = rounds.bit_count() == 1
            if is_power_of_two and (cycle := self._best_cycle(policy)):
                return cycle
        return Walks(potential, policy)

    def walk(self, walks: Walks) -> list[int]:
        """The heaviest walk from node 0."""
        node, edges = 0, []
        while (edge := int(walks.policy[node])) >= 0:
            edges.append(edge)
            node = self.targets[edge]
        return edges

    def way_to(self, node: int) -> list[int]:
        """A shortest walk from node 0, if the nodes are numbered breadth first."""
        first = np.full(len(self.starts), len(self.targets), np.int32)
        np.minimum.at(first, self.targets, np.arange(len(self.targets), dtype=np.int32))
        edges = []
        while node:
            edges.append(int(first[node]))
            node = self.sources[edges[-1]]
        return edges[::-1]

    def _best_cycle(self, policy: Array) -> list[int]:
        """Of the cycles that the policy has, one of the greatest quotient, and then the shortest."""
        ends = np.where(policy >= 0, self.targets[policy], np.arange(len(policy)))
        for _ in range(len(policy).bit_length()):
            ends = ends[ends]
        best: list[int] = []
        p, q, seen = 0, 1, set()
        for node in np.flatnonzero((np.bincount(ends, minlength=len(ends)) > 0) & (policy >= 0)).tolist():
            cycle = []
            while node not in seen:
                seen.add(node)
                cycle.append(int(policy[node]))
                node = int(self.targets[cycle[-1]])
            if cycle:
                over, under = self.quotient(cycle)
                is_tie = over * q == p * under
                if over * q > p * under or (is_tie and len(cycle) < len(best)):
                    best, p, q = cycle, over, under
        return best
