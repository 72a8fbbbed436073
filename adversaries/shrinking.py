"""Shrinking any instance, wherever it came from, while it keeps some property."""

from collections.abc import Callable, Iterator
from typing import TypeVar, cast

from deltaphi.adversaries.catalogue import tactics_for
from deltaphi.adversaries.tactics import Cells
from deltaphi.reference.errors import InstanceError
from deltaphi.reference.instances.base import Instance

AnyInstance = TypeVar("AnyInstance", bound=Instance)


def shrink(instance: AnyInstance, keeps: Callable[[AnyInstance], bool]) -> AnyInstance:
    """Drop events, drop columns such as machines, and simplify values, for as long as `keeps` accepts.

    The result is the last instance that `keeps` accepted, and no single such change is left to make.
    """
    table = _Table(instance, cast(Callable[[Instance], bool], keeps))
    before = None
    while before is not table.instance:
        before = table.instance
        table.drop_events()
        table.drop_columns()
        table.simplify_cells()
    return cast(AnyInstance, table.instance)


class _Table:
    """An instance as rows of cells."""

    def __init__(self, instance: Instance, keeps: Callable[[Instance], bool]) -> None:
        self.instance = instance
        self._tactics = tactics_for(instance.problem)
        self.rows = self._tactics.cells(instance)
        self._keeps = keeps

    def drop_events(self) -> None:
        header = self._tactics.header_rows
        for start, end in _spans(header, lambda: len(self.rows)):
            # The rows behind move up into the span, so it is tried again. One event always stays.
            while end <= len(self.rows) and end - start < len(self.rows) - header:
                if not self._adopt(self.rows[:start] + self.rows[end:]):
                    break

    def drop_columns(self) -> None:
        if (fixed := self._tactics.fixed_columns) is None or not self.rows:
            return

        def width() -> int:
            return len(self.rows[0]) - fixed

        for start, end in _spans(0, width):
            while end <= width() and end - start < width():
                if not self._adopt([row[:start] + row[end:] for row in self.rows]):
                    break

    def simplify_cells(self) -> None:
        if self.rows and (restated := self._tactics.restated(self.instance, self.rows)):
            self._adopt(restated)
        for at in range(len(self.rows)):
            for column in range(len(self.rows[at])):
                row = self.rows[at]
                for value in self._tactics.simpler(self.instance, row[column]):
                    changed = [*row[:column], value, *row[column + 1 :]]
                    if self._adopt([*self.rows[:at], changed, *self.rows[at + 1 :]]):
                        break

    def _adopt(self, rows: Cells) -> bool:
        """Take these rows if they make an instance that `keeps` accepts, and say whether they did."""
        try:
            candidate = self._tactics.from_cells(self.instance, rows)
        except InstanceError:
            return False
        if kept := self._keeps(candidate):
            self.instance, self.rows = candidate, rows
        return kept


def _spans(first: int, count: Callable[[], int]) -> Iterator[tuple[int, int]]:
    """The spans to try to drop: halves, then quarters and so on, of the range from `first` to `count()`.

    For 0 to 4 they are (0, 2), (2, 4), (0, 1), (1, 2) and so on. The range may shrink between two spans.
    """
    length = count() - first
    while length > 1:
        length = (length + 1) // 2
        start = first
        while start + length <= count():
            yield start, start + length
            start += length
