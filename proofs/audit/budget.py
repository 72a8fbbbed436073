"""Keeping an audit within its work. Work is counted and never timed, so every machine checks the same events.

A unit is about one evaluation of a short formula on short numbers.
"""

from math import inf

UNITS_PER_SECOND = 100_000
"""What an ordinary machine does. It only turns a count into an estimate for the user."""


def effort(bits: int) -> float:
    """The units of work for one evaluation on numbers of this length."""
    return float(1 + (bits / 2048) ** 1.5)


class Spread:
    """Chooses the events to check while they arrive: all, if their work fits in `limit`.

    Otherwise it takes every second, fourth, eighth... event, with the first and the last. `total` is the
    number of events, if that is known in advance. `work` is that of the chosen ones, and `whole` that of all.
    """

    def __init__(self, limit: float, total: int | None) -> None:
        self.limit, self.total = limit, total
        self.count, self.stride = 0, 1
        self.work = self.whole = 0.0
        self._chosen: dict[int, float] = {}

    def takes(self, event: int) -> bool:
        """Whether an event is chosen so far. One that is not will never be."""
        return (event - 1) % self.stride == 0 or event == self.total

    def needs_row(self, row: int) -> bool:
        """Whether the values before event `row` are read, by that event or by the one before it."""
        return self.takes(row) or self.takes(row - 1)

    def add(self, work: float, ahead: float = 0.0) -> bool:
        """Count the next event, and say whether the choice was thinned. Later ones take at least `ahead`."""
        self.count += 1
        self.whole += work
        if self.takes(self.count):
            self._chosen[self.count] = work
            self.work += work
        before, last = self.stride, self.total or self.count
        while self.stride < last and self.work + ahead * (last - self.count) / self.stride > self.limit:
            self.stride *= 2
            self._chosen = {event: work for event, work in self._chosen.items() if self.takes(event)}
            self.work = sum(self._chosen.values())
        return self.stride > before

    @property
    def sample(self) -> list[int] | None:
        """The chosen events in order, or None for all."""
        events = sorted({*self._chosen, self.count})
        return events if len(events) < self.count else None


class OutOfWorkError(Exception):
    """A line takes far more work than its run led to expect."""


class Meter:
    """Counts the work that is done, since a theorem's lines can be dearer than any estimate from the run."""

    def __init__(self, left: float = inf) -> None:
        self.left = left

    def spend(self, units: float) -> None:
        """Count some work, and raise `OutOfWorkError` if there was not that much left."""
        self.left -= units
        if self.left < 0:
            raise OutOfWorkError
