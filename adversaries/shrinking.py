"""Shrinking any instance, wherever it came from, while it keeps some property."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeVar, cast

from deltaphi.reference.errors import InputError, InstanceError
from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    Instance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)

AnyInstance = TypeVar("AnyInstance", bound=Instance)
Table = list[list[Any]]


def shrink(instance: AnyInstance, keeps: Callable[[AnyInstance], bool]) -> AnyInstance:
    """Drop events, drop sets, machines or experts, and simplify numbers, for as long as `keeps` accepts.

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
    """An instance as rows of cells. Costs are a first row, and outcomes a last column."""

    def __init__(self, instance: Instance, keeps: Callable[[Instance], bool]) -> None:
        self.instance = instance
        self.rows = _to_rows(instance)
        self._keeps = keeps

    def drop_events(self) -> None:
        header = int(isinstance(self.instance, SetCoverInstance))
        for start, end in _spans(header, lambda: len(self.rows)):
            while end <= len(self.rows) > header + end - start and self._adopt(
                self.rows[:start] + self.rows[end:]
            ):
                pass

    def drop_columns(self) -> None:
        if isinstance(self.instance, FlowTimeInstance) or not self.rows:
            return
        outcome = int(isinstance(self.instance, ExpertsInstance))

        def width() -> int:
            return len(self.rows[0]) - outcome

        for start, end in _spans(0, width):
            while end <= width() > end - start and self._adopt(
                [row[:start] + row[end:] for row in self.rows]
            ):
                pass

    def simplify_cells(self) -> None:
        if isinstance(self.instance, FlowTimeInstance) and self.rows:
            self._rescale()
        for at in range(len(self.rows)):
            for column in range(len(self.rows[at])):
                row = self.rows[at]
                for value in _simpler(row[column]):
                    changed = [*row[:column], value, *row[column + 1 :]]
                    if self._adopt([*self.rows[:at], changed, *self.rows[at + 1 :]]):
                        break

    def _rescale(self) -> None:
        """Start at time 0, and measure in one of the sizes, if that shortens the numbers."""
        first = min(release for release, _ in self.rows)
        units = sorted({Fraction(1), *(size for _, size in self.rows if size)})
        tables = [[[(release - first) / unit, size / unit] for release, size in self.rows] for unit in units]
        shortest = min(tables, key=_length)
        if _length(shortest) < _length(self.rows):
            self._adopt(shortest)

    def _adopt(self, rows: Table) -> bool:
        try:
            candidate = _from_rows(self.instance, rows)
        except InstanceError:
            return False
        if kept := self._keeps(candidate):
            self.instance, self.rows = candidate, rows
        return kept


def _spans(first: int, count: Callable[[], int]) -> Iterator[tuple[int, int]]:
    """Halves, then quarters and so on, of a range that may shrink meanwhile."""
    length = count() - first
    while length > 1:
        length = (length + 1) // 2
        start = first
        while start + length <= count():
            yield start, start + length
            start += length


def _complexity(value: Fraction) -> int:
    return abs(value.numerator) + 2 * value.denominator + (value < 0)


def _length(rows: Table) -> int:
    return sum(_complexity(value) for row in rows for value in row)


def _simpler(value: object) -> Sequence[Fraction]:
    """Simpler numbers to try, simplest first. Votes, memberships and bans are left as they are."""
    if not isinstance(value, Fraction):
        return ()
    near = {value.limit_denominator(limit) for limit in (1, 2, 4, 10, 100, 1000)}
    options = {Fraction(0), Fraction(1), Fraction(value // 2), Fraction(value // 1), value - 1, *near}
    return sorted((option for option in options if _complexity(option) < _complexity(value)), key=_complexity)


def _to_rows(instance: Instance) -> Table:
    match instance:
        case FlowTimeInstance():
            return [list(job) for job in zip(instance.releases, instance.sizes, strict=True)]
        case SetCoverInstance():
            members = [[index in sets for index in range(instance.sets)] for sets in instance.elements]
            return [list(instance.costs), *members]
        case LoadBalancingInstance():
            return [list(row) for row in instance.times]
        case ExpertsInstance():
            return [
                [*row, outcome] for row, outcome in zip(instance.predictions, instance.outcomes, strict=True)
            ]
        case LossesInstance():
            return [list(row) for row in instance.losses]
    raise InputError("the searches do not know this problem")


def _from_rows(model: Instance, rows: Table) -> Instance:
    match model:
        case FlowTimeInstance():
            return FlowTimeInstance(*zip(*rows, strict=True))
        case SetCoverInstance():
            costs, *members = rows
            elements = [[index for index, member in enumerate(row) if member] for row in members]
            return SetCoverInstance(len(costs), elements, costs)
        case LoadBalancingInstance():
            return LoadBalancingInstance(rows)
        case ExpertsInstance():
            return ExpertsInstance([row[:-1] for row in rows], [row[-1] for row in rows])
        case LossesInstance():
            return LossesInstance(rows)
    raise InputError("the searches do not know this problem")
