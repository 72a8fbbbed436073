"""Solving the game of a problem: the adversary's best strategy, and the algorithm's.

At a quotient (p, q) an edge weighs q·over - p·under, and the adversary may stop when it likes. Strategy
improvement finds what weight it can force. While that is too much, the quotient is raised to the one that
its strategy forces.
"""

from contextlib import suppress
from fractions import Fraction
from math import inf
from typing import NamedTuple

import numpy as np

from deltaphi.adversaries.ratios.certificates import Bound, Quotient, Reply, Strategy
from deltaphi.adversaries.ratios.search.products import Numbering
from deltaphi.adversaries.ratios.search.walks import INFINITY, Array, Graph, weigh
from deltaphi.adversaries.ratios.search.work_functions import Arena, Space
from deltaphi.reference.rules import TooLargeError
from deltaphi.reference.tables import Rows
from deltaphi.reference.values import value_to_json

MAX_EDGES = 4_000_000
MAX_TABLE_EDGES = 10_000_000
"""A table whose own graph might be larger than this is passed over, since it must be checked."""


class Value(NamedTuple):
    """A game's quotient and additive constant, a strategy that forces it, and a table that keeps to it."""

    quotient: Quotient
    additive: Fraction
    strategy: Strategy | None
    table: Rows

    @property
    def size(self) -> tuple[Fraction | float, Fraction]:
        """The key by which values are compared: the quotient as a number, and then the additive constant."""
        return Fraction(*self.quotient) if self.quotient[1] else inf, self.additive


def best_values(space: Space) -> tuple[list[Value], list[Value], Rows]:
    """Lower and upper bounds, each for the ratio and for the strict ratio; and a table that may be good.

    A game with a weakened adversary gives lower bounds, and one with a strengthened adversary upper bounds
    (see `work_functions`). Ever larger games are solved, until the bounds meet or a limit is reached. The
    size of the strengthened game is limited by that of the weakened one, so that it cannot use up all the
    time.
    """
    guess, zero = space.greedy(), Fraction(0)
    lower, upper = [Value((0, 1), zero, None, guess)] * 2, [Value(INFINITY, zero, None, guess)] * 2
    cap, width, strong_cap = space.least, 1, 0

    def offer(values: list[Value]) -> None:
        for kind, value in enumerate(values):
            if value.size < upper[kind].size and len(value.table) * space.moves <= MAX_TABLE_EDGES:
                upper[kind] = value

    with suppress(TooLargeError):
        while [value.size for value in lower] != [value.size for value in upper]:
            weak = Arena(space, cap, width, MAX_EDGES)
            values = solve(weak)
            lower = [new if new.size >= old.size else old for new, old in zip(values, lower, strict=True)]
            if len(values[0].table) * space.moves <= MAX_TABLE_EDGES // 2:
                guess = values[0].table
            if not (weak.capped or weak.narrowed):
                offer(values)
                break
            with suppress(TooLargeError):
                offer(solve(Arena(space, strong_cap, None, min(20_000 + 8 * len(weak.targets), MAX_EDGES))))
                strong_cap = min(max(2 * strong_cap, space.least), cap)
            cap, width = cap * (2 if weak.capped else 1), width + (1 + width // 4 if weak.narrowed else 0)
    return lower, upper, guess


def solve(arena: Arena) -> list[Value]:
    """The game's value for the ratio, and for the strict ratio."""
    values, quotient, strategy = [], (0, 1), None
    for strict in (False, True):
        while True:
            forced, options, offers, endless = _improve(arena, quotient)
            if not (forced > 0 if strict else endless):
                break
            strategy = _strategy(arena, options)
            quotient = strategy.bound.quotient
        values.append(Value(quotient, Fraction(forced, max(quotient)), strategy, _table(arena, offers)))
    return values


def _improve(arena: Arena, quotient: Quotient) -> tuple[int, Array, Array, bool]:
    """Solve the game at one quotient by strategy improvement.

    Return the weight that the adversary can force from the start; its option in each position, or -1 to stop;
    for each edge, its weight plus what can be forced after it; and whether the weight from the start is
    unbounded.
    """
    size, targets = len(arena.positions), arena.targets
    weights = weigh(arena.over, arena.under, quotient, 4 * size + 4)
    # No walk without a cycle weighs as much as `far`, which so stands for infinity.
    far = (int(abs(weights).max()) + 1) * (size + 1)
    owners = np.repeat(np.arange(size), np.diff(arena.first_options, append=len(arena.first_edges)))
    degrees = np.diff(arena.first_edges, append=len(targets))
    options, values = np.full(size, -1), np.zeros(size, weights.dtype)
    while True:
        offers = weights + values[targets]
        offers[values[targets] == far] = far
        worth = np.minimum.reduceat(offers, arena.first_edges)
        best = np.maximum.reduceat(worth, arena.first_options)
        # An option is changed only for a strict gain, so all cycles that the algorithm has are positive.
        better = np.flatnonzero((worth == best[owners]) & (best > values)[owners])
        if not better.size:
            return int(values[0]), options, offers, bool(values[0] == far)
        options[owners[better]] = better

        # The algorithm's lightest way to a stop, by Bellman-Ford rounds from above.
        going = np.flatnonzero(options >= 0)
        counts = degrees[options[going]]
        starts = np.cumsum(counts) - counts
        edges = np.repeat(arena.first_edges[options[going]] - starts, counts) + np.arange(counts.sum())
        values[going] = far
        ends, lengths = targets[edges], weights[edges]
        while True:
            arena.space.tick()
            ahead = values[ends]
            lowered = np.minimum.reduceat(np.where(ahead == far, ahead, ahead + lengths), starts)
            if (lowered == values[going]).all():
                break
            values[going] = lowered


def _edges(arena: Arena, option: int) -> range:
    last = option + 1 == len(arena.first_edges)
    return range(arena.first_edges[option], len(arena.targets) if last else arena.first_edges[option + 1])


def _strategy(arena: Arena, options: Array) -> Strategy:
    """The strategy that takes these options, with the quotient that it forces.

    A stop counts as a free step back to the start, which makes each whole play a cycle.
    """
    space, numbers = arena.space, Numbering()
    positions, starts, steps = [], [], list[tuple[int, int, int]]()
    numbers[0]
    for position in numbers.listed:
        starts.append(len(steps))
        work, at, _ = arena.positions[position]
        replies = []
        for made, edge in enumerate(_edges(arena, options[position]) if options[position] >= 0 else ()):
            asking = position
            if space.setting.decides_first:
                asking = arena.targets[edge]
                if options[asking] < 0:
                    replies.append(Reply(value_to_json(space.choices[at][0][made].decision), None, [], None))
                    steps.append((0, 0, 0))
                    continue
                edge = arena.first_edges[options[asking]]
            request = options[asking] - arena.first_options[asking]
            rivals = [(place, value_to_json(step)) for place, step in arena.steps(work)[request].extends]
            decision, to = space.choices[at][request][made].decision, numbers[int(arena.targets[edge])]
            replies.append(Reply(value_to_json(decision), value_to_json(space.requests[request]), rivals, to))
            steps.append((to, int(arena.over[edge]), int(arena.under[edge])))
        positions.append(replies)
        if not replies:
            steps.append((0, 0, 0))
    targets, over, under = zip(*steps, strict=True)
    # The least quotient is the greatest of its reciprocal.
    graph = Graph(
        np.array(starts),
        np.array(targets),
        np.array(under, arena.under.dtype),
        np.array(over, arena.over.dtype),
    )
    (q, p), _, walks = graph.worst_cycle(space.tick)
    return Strategy(Bound((p * space.scale, q * space.scale), walks.potential.tolist()), positions)


def _table(arena: Arena, offers: Array) -> Rows:
    """The table of the algorithm that always takes the edge after which the adversary can force the least."""
    space, numbers, rows, leaves = arena.space, Numbering(), [], offers.tolist()
    numbers[0]
    for position in numbers.listed:
        at, row, ahead = arena.positions[position][1], [], None
        if space.setting.decides_first:
            edges = _edges(arena, arena.first_options[position])
            ahead = edges.index(min(edges, key=leaves.__getitem__))
            position = arena.targets[edges[ahead]]
        for index, request in enumerate(space.requests):
            edges = _edges(arena, arena.first_options[position] + index)
            edge = min(edges, key=leaves.__getitem__)
            decision = space.choices[at][index][edges.index(edge) if ahead is None else ahead].decision
            row.append((value_to_json(request), value_to_json(decision), numbers[int(arena.targets[edge])]))
        rows.append(row)
    return rows
