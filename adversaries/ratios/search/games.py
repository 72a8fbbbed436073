"""Solving the game of a problem: the adversary's best strategy, and the algorithm's.

At a quotient (p, q) an edge weighs q·over - p·under, and the adversary may stop when it likes. Strategy
improvement finds what weight it can force. While that is too much, the quotient is raised to the one that
its strategy forces.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from deltaphi.adversaries.ratios.certificates import Bound, Quotient, Reply, Strategy
from deltaphi.adversaries.ratios.search.products import Numbering
from deltaphi.adversaries.ratios.search.walks import Array, Graph, weigh
from deltaphi.adversaries.ratios.search.work_functions import Arena, Space
from deltaphi.reference.tables import Rows
from deltaphi.reference.values import value_to_json


class Value(NamedTuple):
    """A game's quotient, a strategy that forces it unless it is 0, and a table that keeps to it."""

    quotient: Quotient
    strategy: Strategy | None
    table: Rows


class Round(NamedTuple):
    """What the games with one cap show, for the ratio and for the strict ratio."""

    positions: int
    lower: tuple[Value, Value]
    upper: tuple[Value, Value]


def rounds(space: Space) -> Iterator[Round]:
    """Solve the weakened and the strengthened game, with a cap that doubles."""
    cap = space.least
    while True:
        losses = space.losses(2 * (cap + space.greatest))
        weak = Arena(space, losses, cap, lowering=False)
        lower = solve(weak)
        upper = lower if weak.exact else solve(Arena(space, losses, cap, lowering=True))
        yield Round(len(weak.positions), lower, upper)
        cap *= 2


def solve(arena: Arena) -> tuple[Value, Value]:
    """The game's value for the ratio, and for the strict ratio."""
    values, quotient, strategy = [], (0, 1), None
    for strict in (False, True):
        while True:
            forced, options, offers, endless = _improve(arena, quotient)
            if not (forced > 0 if strict else endless):
                break
            strategy = _strategy(arena, options)
            quotient = strategy.bound.quotient
        values.append(Value(quotient, strategy, _table(arena, offers)))
    return values[0], values[1]


def _improve(arena: Arena, quotient: Quotient) -> tuple[int, Array, Array, bool]:
    """The weight that the adversary can force from the start; its option in each position, or -1 to stop;
    what each edge leaves it; and whether it can force any weight at all."""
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
    """The algorithm that always takes the edge that leaves the adversary least."""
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
