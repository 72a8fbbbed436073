"""Keeping an audit within its work. Work is counted and never timed, so every machine checks the same events.

A unit is about one evaluation of a short formula on short numbers.
"""

from math import inf

from deltaphi.proofs.kernel.terms import BINDERS, Term, is_natural, subterms
from deltaphi.proofs.language.outline import Outline

UNITS_PER_SECOND = 100_000
"""What an ordinary machine does. It only turns a count into an estimate for the user."""
ENTRIES_PER_UNIT = 32
"""How many entries of a row cost as much as one index alone."""


def effort(bits: int) -> float:
    """The units of work for one evaluation on numbers of this length."""
    return float(1 + (bits / 2048) ** 1.5)


class Prices:
    """Estimates the units of work that checking a theorem at one event takes."""

    def __init__(self, theorem: Outline) -> None:
        lines = [given.formula for given in theorem.given]
        lines += [step.formula for step in theorem.steps if step.name in ("amortised", "show")]
        self._lines = sum(line.op == "forall" for line in lines)
        self._single = sum(map(_takes_entries_singly, lines))
        self._ties = sum(line.op == "forall" and _equates_a_sum(line) for line in lines)

    def event(self, width: int, bits: int = 0, enclosed: bool = False) -> float:
        """The work of an event with rows of this width, and numbers of this length.

        Long numbers are kept until they are checked, so their price also holds the memory to about 2 GB.
        Only an equation needs their sums exactly, and not the one for an expected cost that is `enclosed`.
        """
        long = effort(bits)
        sums = 1 if enclosed and self._ties == 1 else long
        return 2 * self._lines + 8 * sums + width * (0.3 + 2.5 * self._single * long + bits / 1500)


def _equates_a_sum(line: Term) -> bool:
    equations = [part for part in subterms(line) if part.op == "=="]
    return any(part.op == "sum" for equation in equations for part in subterms(equation))


def _takes_entries_singly(term: Term, is_irrational: bool = False) -> bool:
    """Whether a row's entries occur under a function such as `exp`, and so must be evaluated one by one."""
    if term.op == "symbol" and len(term.args) > 1 and term.args[-1].loose and is_irrational:
        return True
    if term.op in ("exp", "log", "log2", "sqrt") or (term.op == "^" and not is_natural(term.args[1])):
        is_irrational = True
    return any(_takes_entries_singly(part, is_irrational and term.op not in BINDERS) for part in term.args)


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
        """Count the next event, whose checks take `work`, and return whether the stride had to grow.

        `ahead` is a lower bound on the work of each later event.
        """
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
    """Counts the work actually done, since a theorem's lines can cost more than was estimated."""

    def __init__(self, limit: float = inf) -> None:
        self.spent, self.limit = 0.0, limit

    def spend(self, units: float) -> None:
        """Count some work, and raise `OutOfWorkError` past the limit."""
        self.spent += units
        if self.spent > self.limit:
            raise OutOfWorkError
