"""The graph of a contest: each node is a state of the algorithm beside a state of the rival.

In a node, the algorithm's items are named 0, 1, ..., and those that only the rival holds come next. A *view*
is the rival's state with its items' names, where the latter are all -1.
"""

from array import array
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count
from math import lcm
from typing import Any

import numpy as np

from deltaphi.adversaries.ratios.certificates import Node
from deltaphi.adversaries.ratios.contests import Contest
from deltaphi.adversaries.ratios.search.sides import Side
from deltaphi.adversaries.ratios.search.walks import Graph, integers
from deltaphi.reference.rules import TooLargeError

MAX_NODES = 1_000_000
MAX_EDGES = 20_000_000


class Numbering(dict[Any, int]):
    """Gives each new key the next number, which is its place in `listed`. With a `tag`, pairs are listed."""

    def __init__(self, listed: list[Any] | None = None, tag: int | None = None) -> None:
        self.listed, self._tag = [] if listed is None else listed, tag

    def __missing__(self, key: Any) -> int:
        number = self[key] = len(self.listed)
        self.listed.append(key if self._tag is None else (self._tag, key))
        return number


class Product:
    """All nodes that can be reached, in the order of a breadth-first search.

    A node's edges come in *bundles*, one for each request, with an edge for each move of the rival. The
    graph's amounts are integers: the costs times `scale`.
    """

    def __init__(self, contest: Contest, progress: Callable[[int], None]) -> None:
        self.contest = contest
        self._nodes: list[tuple[int, int]] = []
        self.own = Side(contest, contest.own, lambda: progress(len(self._nodes)))
        self.rival = Side(contest, contest.rival, lambda: progress(len(self._nodes)))
        self.requests = cache(contest.requests)
        self._numbers = cache(lambda state: Numbering(self._nodes, state))
        self._views, self._actions, self._costs = Numbering(), Numbering(), Numbering()
        self._explore(progress)

    def nodes(self) -> list[Node]:
        """The nodes, for the certificate."""
        views: list[tuple[int, tuple[int, ...]]] = self._views.listed
        return [(state, *views[view]) for state, view in self._nodes]

    def choice(self, edge: int) -> tuple[int, int]:
        """Which of its node's requests an edge is for, and which of the rival's moves."""
        first = self.graph.starts[self.graph.sources[edge]]
        bundle, first_bundle = np.searchsorted(self._bundles, [edge, first], side="right") - 1
        return int(bundle - first_bundle), int(edge - self._bundles[bundle])

    def _explore(self, progress: Callable[[int], None]) -> None:
        answers, replies = lru_cache(2**16)(self._answers), lru_cache(2**19)(self._replies)
        starts, sizes, targets, own_costs, rival_costs = (array("i") for _ in range(5))
        self._numbers(0)[self._view(0, tuple(places(self.rival.start, self.own.start)))]
        for number, (state, view) in enumerate(self._nodes):
            starts.append(len(targets))
            for node_of, cost, action in answers(state, self._views.listed[view][1].count(-1)):
                views, costs = replies(view, action)
                targets.extend(map(node_of, views))
                rival_costs.extend(costs)
                own_costs.append(cost)
                sizes.append(len(views))
            # The nodes that are waiting will have about as many edges each as those that are done.
            foreseen = len(targets) * len(self._nodes) // (number + 1)
            if len(targets) > MAX_EDGES or foreseen > 3 * MAX_EDGES or len(self._nodes) > MAX_NODES:
                raise self._too_large()
            if number % 64 == 0:
                progress(len(self._nodes))
        self.scale = lcm(*[Fraction(cost).denominator for cost in self._costs])
        amounts = integers([int(cost * self.scale) for cost in self._costs])
        own, rival = np.repeat(amounts[own_costs], sizes), amounts[rival_costs]
        over, under = (rival, own) if self.contest.maximise else (own, rival)
        self.graph = Graph(np.asarray(starts), np.asarray(targets), over, under)
        self._bundles = np.cumsum(sizes, dtype=np.int32) - sizes

    def _answers(self, state: int, private: int) -> list[tuple[Callable[[int], int], int, int]]:
        """For each request: the next node of each view, the algorithm's cost, and its *action*.

        That is all that the next view depends on: the request, and which items the algorithm keeps.
        """
        held, answers = self.own.sizes[state], []
        for index, request in enumerate(self.requests(held + private)):
            (move,), names = self.own.outcomes(state, range(held), request)
            action = self._actions[held, private, index, tuple([names[source] for source in move.sources])]
            answers.append((self._numbers(move.state).__getitem__, self._costs[move.cost], action))
        return answers

    def _replies(self, view: int, action: int) -> tuple[list[int], "array[int]"]:
        """The next view and the cost, for each move of the rival."""
        (state, names), (held, private, index, kept) = self._views.listed[view], self._actions.listed[action]
        moves, names = self.rival.outcomes(state, spelled(names, held), self.requests(held + private)[index])
        rename = places(names, kept).__getitem__
        views = [self._view(to, tuple(map(rename, sources))) for _, to, sources, _ in moves]
        return views, array("i", [self._costs[move.cost] for move in moves])

    def _view(self, state: int, names: tuple[int, ...]) -> int:
        if groups := self.rival.alike[state]:
            names = in_order(names, groups)
        return self._views[state, names]

    def _too_large(self) -> TooLargeError:
        limit = f"{MAX_NODES:,} nodes" if len(self._nodes) > MAX_NODES else f"{MAX_EDGES:,} edges"
        return max(self.own, self.rival, key=lambda side: len(side.states)).too_large(f"{limit} in the graph")


def places(names: Sequence[int], among: Sequence[int]) -> list[int]:
    """Where each name stands among others, or -1."""
    return [among.index(name) if name in among else -1 for name in names]


def spelled(names: Sequence[int], held: int) -> list[int]:
    """A view's names with each -1 replaced by a new number from `held` on.

    `spelled([1, -1, -1], 3)` is `[1, 3, 4]`.
    """
    private = count(held)
    return [name if name >= 0 else next(private) for name in names]


def in_order(names: Sequence[int], groups: list[list[int]], key: Any = None) -> tuple[int, ...]:
    """The names, sorted within each group of places."""
    result = list(names)
    for group in groups:
        ordered = sorted([names[place] for place in group], key=key)
        for place, name in zip(group, ordered, strict=True):
            result[place] = name
    return tuple(result)
