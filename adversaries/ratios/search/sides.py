"""One side of a contest as a table: its states up to the names of items, and its moves."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from deltaphi.adversaries.ratios.certificates import Machine
from deltaphi.adversaries.ratios.contests import Contest, Entrant, too_many_configurations
from deltaphi.adversaries.ratios.guards import SET_ORDER, attributes_of, state_of
from deltaphi.reference.errors import InputError
from deltaphi.reference.labels import relabelled
from deltaphi.reference.numbers import Rational
from deltaphi.reference.rules import TooLargeError
from deltaphi.reference.snapshots import BackwardSet, Snapshot, renamed, restore
from deltaphi.reference.values import show_value

MAX_STATES = 100_000
MAX_MOVES = 1_000_000
MAX_DEPTH = 5_000
"""Limits for each side: on its states, its moves, and the requests that it takes to reach a state."""
MAX_ITEMS = 40


class Outcome(NamedTuple):
    """A move. Item i of the next state was item `sources[i]`, where a request's new items come last."""

    decision: Any
    state: int
    sources: tuple[int, ...]
    cost: Rational


class Side:
    """The states and moves of the algorithm or of the rival, worked out as they are asked for.

    A state is the snapshot of a player and a configuration, with its items numbered in order of appearance.
    """

    def __init__(self, contest: Contest, entrant: Entrant, tick: Callable[[], None]) -> None:
        self._contest, self._entrant, self._tick = contest, entrant, tick
        self._label = cache(contest.label)
        self.states: list[Snapshot] = []
        self.sizes: list[int] = []
        self.alike: list[list[list[int]]] = []
        self._depths: list[int] = []
        self._numbers: dict[Snapshot, int] = {}
        self._table: dict[tuple[int, Any], list[Outcome]] = {}
        self._moves = 0
        _, self.start = self._enter(state_of(entrant, *contest.begin(entrant, contest.label)), 0)

    def outcomes(self, state: int, names: Sequence[int], request: Any) -> tuple[list[Outcome], list[int]]:
        """The moves of a state whose items have these names, and the names with the request's new items."""
        names = list(names)
        if self._contest.renamed:
            asked: set[int] = set()
            relabelled(request, asked.add)
            names += sorted(asked - set(names))
            request = relabelled(request, lambda name: self._label(names.index(name)))
        if (known := self._table.get((state, request))) is None:
            known = self._table[state, request] = self._play(state, request)
        return known, names

    def objects(self, state: int, names: Sequence[int]) -> tuple[Any, Any]:
        """A new player and a configuration in a state, with these names for its items."""
        return tuple(restore(self.states[state], lambda serial: self._label(names[serial])))

    def machine(self) -> Machine:
        """The moves that were asked for, for the certificate."""
        moves = [
            (state, asked, show_value(move.decision), move.state, move.sources)
            for (state, request), outcomes in self._table.items()
            for asked in [show_value(request)]
            for move in outcomes
        ]
        return Machine(self.start, moves, self.alike)

    def too_large(self, limit: str) -> TooLargeError:
        """The error for passing a limit. It names the part of a player that lately took the most values."""
        if self._entrant.algorithm is None:
            ends = [*self.states[:3], self.states[-1]]
            found = [restore(state, self._label)[1] for state in ends]
            return too_many_configurations(self._entrant, limit, found)
        values = defaultdict(set)
        for state in self.states[-2_000:]:
            for name, value in attributes_of(state).items():
                values[name].add(value)
        name = max(values, key=lambda name: len(values[name]))
        return TooLargeError(
            f"{self._entrant.name} passes the limit of {limit}; {name} takes the most values. "
            "If that grows without end, bound it; otherwise try a smaller setting"
        )

    def _play(self, state: int, request: Any) -> list[Outcome]:
        sets: list[set[Any]] = []

        def new_set() -> set[Any]:
            sets.append(set())
            return sets[-1]

        steps = self._steps(state, request, new_set)
        if sets and steps != self._steps(state, request, BackwardSet):
            raise InputError(f"{self._entrant.name} {SET_ORDER}")
        self._moves += len(steps)
        if self._moves > MAX_MOVES:
            raise self.too_large(f"{MAX_MOVES:,} moves")
        self._tick()
        depth = self._depths[state] + 1
        return [Outcome(decision, *self._enter(after, depth), cost) for decision, after, cost in steps]

    def _steps(self, state: int, request: Any, new_set: Any) -> list[tuple[Any, Snapshot, Rational]]:
        player, at = restore(self.states[state], self._label, new_set)
        moves = self._entrant.moves(player, at, request)
        return [(decision, state_of(self._entrant, player, after), cost) for decision, after, cost in moves]

    def _enter(self, state: Snapshot, depth: int) -> tuple[int, tuple[int, ...]]:
        """The number of a state once its items are renamed, and the names that they had."""
        sources: tuple[int, ...] = ()
        if self._contest.renamed:
            sources = tuple(dict.fromkeys([*_serials(state), *range(len(self._contest.members))]))
            state = renamed(state, sources.index)
        number = self._numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self.sizes.append(len(sources))
            self._depths.append(depth)
            for amount, limit, what in (
                (number, MAX_STATES, "states"),
                (depth, MAX_DEPTH, "requests to reach a state"),
                (len(sources), MAX_ITEMS, "items in a state"),
            ):
                if amount > limit:
                    raise self.too_large(f"{limit:,} {what}")
            self.alike.append(_alike(state, len(sources)) if self._entrant is self._contest.rival else [])
        return number, sources


def _serials(state: Snapshot) -> Iterator[int]:
    """The labels in a snapshot. Those in sets come last, because a set gives them no order."""
    waiting = [state]

    def walk(part: Snapshot) -> Iterator[int]:
        if type(part) is frozenset:
            waiting.extend(
                sorted(part, key=lambda member: (repr(renamed(member, lambda _: 0)), repr(member)))
            )
        elif type(part) is tuple and part[0] == "label":
            yield part[1]
        elif type(part) is tuple:
            for inner in part:
                yield from walk(inner)

    for part in waiting:
        yield from walk(part)


def _alike(state: Snapshot, size: int) -> list[list[int]]:
    """The groups of items that can be exchanged without changing a state, such as the members of a set."""
    groups: list[list[int]] = []
    for item in range(size):
        for group in groups:
            swap = list(range(size))
            swap[item], swap[group[0]] = group[0], item
            if renamed(state, swap.__getitem__) == state:
                group.append(item)
                break
        else:
            groups.append([item])
    return [group for group in groups if len(group) > 1]
