"""Simulated annealing over a list of events. A problem supplies the events and the changes to one."""

from abc import abstractmethod
from collections.abc import Callable
from math import inf, log
from random import Random
from typing import Generic, NamedTuple, TypeVar

from deltaphi.adversaries.search.space import Space

Setting = TypeVar("Setting")
Row = TypeVar("Row")

_MOVES_PER_COLUMN = 300


class Script(NamedTuple, Generic[Setting, Row]):
    """A point of the search: the events in `rows`, and a `setting` that holds for all of them.

    The setting is the search's own choice, such as which expert is never wrong.
    """

    setting: Setting
    rows: tuple[Row, ...]


class Scripts(Space[Script[Setting, Row]]):
    """A space that is searched by annealing: up to `length` events over `width` sets, machines or experts."""

    heat = 0.03
    """About the most score that a move may lose, at the start of a climb."""

    def __init__(self, width: int, length: int) -> None:
        self.width = width
        self.length = length

    @abstractmethod
    def random_setting(self, random: Random) -> Setting:
        """The setting of a fresh climb."""

    @abstractmethod
    def random_row(self, random: Random) -> Row:
        """A random event."""

    @abstractmethod
    def nearby_row(self, row: Row, random: Random) -> Row:
        """The event with a small change."""

    def climb(
        self,
        start: Script[Setting, Row] | None,
        score: Callable[[Script[Setting, Row]], float],
        random: Random,
    ) -> None:
        heat = self.heat * 10 ** random.uniform(-1.5 if start else -0.5, 0)
        current = start or self.fresh(random)
        height = score(current)
        moves = _MOVES_PER_COLUMN * self.width
        for left in range(moves, 0, -1):
            moved = self.move(current, random)
            if random.random() < 0.3:
                moved = self.move(moved, random)
            if moved == current:
                continue
            value = score(moved)
            if value >= height + heat * left / moves * log(1 - random.random()):
                current, height = moved, value
            if height == -inf and left < moves - 20:
                return

    def simplify(
        self, point: Script[Setting, Row], score: Callable[[Script[Setting, Row]], float]
    ) -> Script[Setting, Row]:
        """Drop the events that add nothing."""
        height = score(point)
        for at in reversed(range(len(point.rows))):
            shorter = Script(point.setting, point.rows[:at] + point.rows[at + 1 :])
            if shorter.rows and score(shorter) >= height:
                point = shorter
        return point

    def fresh(self, random: Random) -> Script[Setting, Row]:
        """A random script, for a climb that is given no starting point."""
        return Script(self.random_setting(random), (self.random_row(random),))

    def move(self, script: Script[Setting, Row], random: Random) -> Script[Setting, Row]:
        """The script with one event changed, dropped, moved or added."""
        rows = list(script.rows)
        at = random.randrange(len(rows))
        kind = random.random()
        if kind < 0.45:
            rows[at] = self.nearby_row(rows[at], random)
        elif kind < 0.6 and len(rows) > 1:
            del rows[at]
        elif kind < 0.7:
            rows.insert(random.randrange(len(rows)), rows.pop(at))
        else:
            row = self.random_row(random) if kind < 0.8 else rows[at]
            place = at + random.randint(0, 1) if random.random() < 0.7 else random.randint(0, len(rows))
            rows.insert(place, self.nearby_row(row, random) if kind < 0.97 else row)
            if len(rows) > self.length:
                del rows[random.randrange(len(rows))]
        return Script(script.setting, tuple(rows))
