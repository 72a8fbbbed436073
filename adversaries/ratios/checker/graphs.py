"""The edges of a certificate's graph, worked out again from the two sides' checked moves."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from deltaphi.adversaries.ratios.certificates import RatioCertificate
from deltaphi.adversaries.ratios.checker.machines import CheckedMachine
from deltaphi.adversaries.ratios.contests import Contest
from deltaphi.reference.labels import relabelled
from deltaphi.reference.numbers import Rational
from deltaphi.reference.optima.errors import CertificateError, require

Bundle = tuple[Any, Rational, list[int], tuple[Rational, ...]]
"""A request, the algorithm's cost, and for each move of the rival the next node and its cost."""


class CheckedGraph:
    """The nodes of a certificate. A *view* is the rival's part of one: its state and its items' names."""

    def __init__(self, contest: Contest, certificate: RatioCertificate) -> None:
        self.contest, self.nodes = contest, certificate.nodes
        self.own = CheckedMachine(contest, contest.own, certificate.own)
        self.rival = CheckedMachine(contest, contest.rival, certificate.rival)
        self._views: dict[tuple[int, tuple[int, ...]], int] = {}
        self._numbers: dict[int, dict[int, int]] = {}
        for number, (state, rival, names) in enumerate(self.nodes):
            view = self._views.setdefault((rival, names), len(self._views))
            self._numbers.setdefault(state, {})[view] = number
        self._requests = cache(contest.requests)
        self._answers = lru_cache(2**16)(self._answers_in)
        self._replies = lru_cache(2**19)(self._replies_to)
        self._actions: dict[tuple[int, int, int, tuple[int, ...]], int] = {}
        self._action_list: list[tuple[Any, int, tuple[int, ...]]] = []
        start = self._view(0, [_place(serial, certificate.own.start) for serial in certificate.rival.start])
        require(self.nodes[:1] == [(0, *start)], "its first node is not the start")

    def edges(self) -> Iterator[tuple[int, list[Bundle]]]:
        """Each node with its edges. The nodes must be all those that can be reached, each once."""
        reached = {0}
        for number, (state, rival, names) in enumerate(self.nodes):
            require(number in reached, f"node {number} is not reached from an earlier one")
            bundles = []
            for request, numbers, cost, action in self._answers(state, names.count(-1)):
                try:
                    views, costs = self._replies(rival, names, action)
                    targets = list(map(numbers.__getitem__, views))
                except KeyError:
                    raise CertificateError(f"a step from node {number} leaves its nodes") from None
                reached.update(targets)
                bundles.append((request, cost, targets, costs))
            yield number, bundles

    def named(self, names: Sequence[int], held: int) -> list[int]:
        """A view's names, with the numbers from `held` on for the items that only the rival holds."""
        private = iter(range(held, held + len(names)))
        return [next(private) if name < 0 else name for name in names]

    def _answers_in(self, state: int, private: int) -> list[tuple[Any, dict[int, int], Rational, int]]:
        """The algorithm's answer to each request in a state, beside a rival with `private` items of its own.

        Each is the request, the next node for each view, the cost, and the number of an *action*: the request
        together with the items that the algorithm keeps.
        """
        held, answers = self.own.states[state].size, []
        for index, request in enumerate(self._requests(held + private)):
            ((to, kept, cost),) = self._moves(self.own, state, range(held), request)
            action = self._actions.setdefault((index, private, held, kept), len(self._actions))
            if action == len(self._action_list):
                self._action_list.append((request, held, kept))
            answers.append((request, self._numbers.get(to, {}), cost, action))
        return answers

    def _replies_to(self, state: int, names: Sequence[int], action: int) -> tuple[list[int], tuple[Any, ...]]:
        """For each move of the rival, the next view and the cost."""
        request, held, kept = self._action_list[action]
        moves = self._moves(self.rival, state, self.named(names, held), request, kept)
        return [self._views[self._view(to, new)] for to, new, _ in moves], tuple(map(itemgetter(2), moves))

    def _moves(
        self, side: CheckedMachine, state: int, names: Sequence[int], request: Any, kept: Any = None
    ) -> list[tuple[int, tuple[int, ...], Rational]]:
        """A side's moves, with the names of the next state's items, or with their places in `kept`."""
        if not self.contest.renamed:
            return side.moves(state, request, 0)
        serials: list[int] = []
        relabelled(request, serials.append)
        names = [*names, *sorted(set(serials).difference(names))]
        own_request = relabelled(request, lambda serial: self.contest.label(names.index(serial)))
        name = (names if kept is None else [_place(name, kept) for name in names]).__getitem__
        moves = side.moves(state, own_request, len(names))
        return [(to, tuple(map(name, old)), cost) for to, old, cost in moves]

    def _view(self, state: int, names: Sequence[int]) -> tuple[int, tuple[int, ...]]:
        """The view in which each group of alike items has its names in order."""
        for group in self.rival.alike[state]:
            names = list(names)
            for place, name in zip(group, sorted(names[place] for place in group), strict=True):
                names[place] = name
        return state, tuple(names)


def _place(name: int, names: Sequence[int]) -> int:
    return names.index(name) if name in names else -1
