"""The game between an adversary and any algorithm. A position is a work function and a configuration.

A *work function* gives each configuration the best total of an offline solution that ends there. It is stored
with its minimum subtracted, since the optimum's future costs depend on nothing else. The *rise* of the
minimum in a step is the optimum's cost for that step.

An entry is dropped if another configuration is so much cheaper that this one can never do better. To keep the
game finite and small, high entries are dropped too, which weakens the adversary, or else lowered, which
strengthens it.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from deltaphi.adversaries.ratios.contests import Entrant, too_many_configurations
from deltaphi.adversaries.ratios.search.products import Numbering
from deltaphi.adversaries.ratios.search.walks import integers
from deltaphi.reference.rules import TooLargeError
from deltaphi.reference.tables import Rows
from deltaphi.reference.values import value_to_json

MAX_CONFIGURATIONS = 1_000
MAX_MOVES = 1_000_000


class Choice(NamedTuple):
    """A legal decision, the number of the next configuration, and the cost times the space's scale."""

    decision: Any
    after: int
    cost: int


class Space:
    """All configurations of a problem, and `choices[configuration][request]`. The start is number 0."""

    def __init__(self, entrant: Entrant, tick: Callable[[int], None]) -> None:
        self.setting, self._tick, self.positions = entrant.setting, tick, 0
        self.requests = list(entrant.rules.requests.members())
        self.sign = -1 if entrant.setting.maximise else 1
        numbers, table, size = Numbering(), [], 0
        numbers[entrant.rules.start()]
        for at in numbers.listed:
            row = [entrant.moves(None, at, request) for request in self.requests]
            table.append([[(made, numbers[after], cost) for made, after, cost in moves] for moves in row])
            size += sum(map(len, row))
            if len(numbers) > MAX_CONFIGURATIONS or size > MAX_MOVES:
                limit = f"{MAX_CONFIGURATIONS:,} configurations or {MAX_MOVES:,} moves for a problem's ratio"
                raise too_many_configurations(entrant, limit, numbers.listed)
        costs = {Fraction(cost) for row in table for moves in row for *_, cost in moves}
        self.scale = lcm(*[cost.denominator for cost in costs])
        self.choices = [
            [[Choice(made, after, int(cost * self.scale)) for made, after, cost in moves] for moves in row]
            for row in table
        ]
        self.moves, self.losses = size, cache(self._losses)
        self.least = int(min(filter(None, costs), default=1) * self.scale)
        self.greatest = int(max(costs) * self.scale)

    def tick(self) -> None:
        """Tell how many positions the latest game has. This raises a TooLargeError when time is up."""
        self._tick(self.positions)

    def greedy(self) -> Rows:
        """The greedy algorithm's table. If it must decide before the request, it takes the first decision."""
        rows: Rows = []
        for row in self.choices:
            rows.append([])
            for request, choices in zip(self.requests, row, strict=True):
                best = min(choices, key=lambda choice: self.sign * choice.cost)
                decision, after, _ = choices[0] if self.setting.decides_first else best
                rows[-1].append((value_to_json(request), value_to_json(decision), after))
        return rows

    def _losses(self, limit: int) -> list[list[int]]:
        """A matrix: at (y, x), how much worse the future can be from configuration y than from x.

        It is the value of a game in which y answers each move of x, so it may be too high but not too low. An
        entry that reaches `limit` is replaced by a number so large that it stands for infinity.
        """
        size, never = len(self.choices), 4 * (limit + self.greatest)
        kind = np.int64 if never < 2**60 else object
        padded = []
        for column in zip(*self.choices, strict=True):
            rows = [
                [choices[place % len(choices)] for choices in column]
                for place in range(max(map(len, column)))
            ]
            padded.append(
                [([c.after for c in row], np.array([self.sign * c.cost for c in row], kind)) for row in rows]
            )
        losses = np.zeros((size, size), kind)
        while True:
            raised = losses.copy()
            for moves in padded:
                self.tick()
                answered = np.full((size, size), never, kind)
                for after, cost in moves:
                    np.minimum(answered, losses[after] + cost[:, None], out=answered)
                for after, cost in moves:
                    np.maximum(raised, answered[:, after] - cost, out=raised)
            raised[raised >= limit] = never
            if (raised == losses).all():
                return list(losses.tolist())
            losses = raised


class Step(NamedTuple):
    """A work function after a request. Each of its entries `extends` an earlier one by a decision."""

    work: int
    rise: int
    extends: list[tuple[int, Any]]


class Arena:
    """The positions that can be reached. In each the adversary picks an *option*, and the algorithm an edge.

    An option is a request, and an edge a decision. If the algorithm decides first, a position's one option
    has an edge for each decision, to a position whose options are the requests, with one edge each.

    Work functions keep their `width` lowest entries, of those up to `cap`. Without a width they keep all,
    lowered to the cap. `capped` and `narrowed` say whether the two limits have changed any.
    """

    def __init__(self, space: Space, cap: int, width: int | None, most_edges: int) -> None:
        self.space, self.capped, self.narrowed = space, False, False
        self._losses, self._cap, self._width = space.losses(2 * (cap + space.greatest)), cap, width
        # A work function is pairs of a configuration's number and its entry.
        self._works, self._steps = Numbering(), dict[int, list[Step]]()
        numbers = Numbering()
        self.positions: list[tuple[int, int, int | None]] = numbers.listed
        """A work function, a configuration, and the number of a decision that has been made ahead."""
        numbers[self._works[((0, 0),)], 0, None]
        first_options, first_edges, targets, costs, rises = (list[int]() for _ in range(5))
        for position in self.positions:
            space.positions = len(self.positions)
            space.tick()
            first_options.append(len(first_edges))
            for edges in self._options(*position):
                first_edges.append(len(targets))
                for target, cost, rise in edges:
                    targets.append(numbers[target])
                    costs.append(cost)
                    rises.append(rise)
            if len(targets) > most_edges:
                raise TooLargeError(f"the game passes the limit of {most_edges:,} edges")
        self.first_options, self.first_edges = np.array(first_options), np.array(first_edges)
        self.targets = np.array(targets)
        own, rival = integers(costs), integers(rises)
        self.over, self.under = (rival, own) if space.setting.maximise else (own, rival)

    def steps(self, work: int) -> list[Step]:
        """What each request makes of a work function."""
        if work not in self._steps:
            self._steps[work] = [self._step(work, request) for request in range(len(self.space.requests))]
        return self._steps[work]

    def _options(self, work: int, at: int, made: int | None) -> Iterator[list[tuple[Any, int, int]]]:
        row = self.space.choices[at]
        if self.space.setting.decides_first and made is None:
            yield [((work, at, made), 0, 0) for made in range(len(row[0]))]
            return
        for step, choices in zip(self.steps(work), row, strict=True):
            offered = choices if made is None else [choices[made]]
            yield [((step.work, after, None), cost, step.rise) for _, after, cost in offered]

    def _step(self, work: int, request: int) -> Step:
        sign = self.space.sign
        best: dict[int, tuple[int, int, Any]] = {}
        for place, (at, entry) in enumerate(self._works.listed[work]):
            for decision, after, cost in self.space.choices[at][request]:
                if after not in best or entry + sign * cost < best[after][0]:
                    best[after] = entry + sign * cost, place, decision
        rising = sorted((total, at) for at, (total, _, _) in best.items())
        least, kept = rising[0][0], list[tuple[int, int]]()
        for total, at in rising:
            entry = total - least
            if any(lower + self._losses[other][at] <= entry for other, lower in kept):
                continue
            capped, narrowed = entry > self._cap, len(kept) == self._width
            self.capped, self.narrowed = self.capped or capped, self.narrowed or narrowed
            if self._width is not None and (capped or narrowed):
                break
            kept.append((at, min(entry, self._cap)))
        kept.sort()
        return Step(self._works[tuple(kept)], sign * least, [best[at][1:] for at, _ in kept])
