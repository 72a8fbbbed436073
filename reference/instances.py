"""The instances of the five problems. Each is checked when it is made, and indices start at 0."""

from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any

from deltaphi.reference.errors import InstanceError
from deltaphi.reference.numbers import Rational, abbreviate, common_denominator
from deltaphi.reference.numbers.rounding import SMALL_BITS

MAX_SETS = 10_000_000

_VOTES = frozenset({0, 1})


class FlowTimeInstance:
    """Jobs for one machine: job j arrives at `releases[j]` and needs `sizes[j]` of work.

    Every number given is divided by `denominator`, so a reader can pass a long log as integers.
    `skipped` holds the positions, in the log, of jobs that were left out because their size is unknown.
    """

    def __init__(
        self,
        releases: Iterable[Rational],
        sizes: Iterable[Rational],
        skipped: Iterable[int] = (),
        *,
        denominator: int = 1,
    ) -> None:
        releases, sizes = tuple(releases), tuple(sizes)
        if len(releases) != len(sizes):
            raise InstanceError(f"there are {len(releases)} release times for {len(sizes)} sizes")
        if denominator < 1:
            raise InstanceError("the denominator of the times must be positive")
        numbers: Sequence[Rational] = releases + sizes
        kinds = set(map(type, numbers))
        if not kinds <= {int, Fraction}:
            for job, (release, size) in enumerate(zip(releases, sizes, strict=True)):
                _rational(release, "release time", "jobs", job)
                _rational(size, "size", "jobs", job)
        if Fraction in kinds and _share_small_denominator(numbers):
            numbers, common = common_denominator(numbers)
            denominator *= common
        self.ticks_per_unit = denominator
        self.release_ticks = numbers[: len(sizes)]
        self.size_ticks = numbers[len(sizes) :]
        self.skipped = tuple(sorted(skipped))
        logged = len(sizes) + len(self.skipped)
        if len({position for position in self.skipped if 0 <= position < logged}) < len(self.skipped):
            raise InstanceError(f"skipped: the positions must differ, and run from 0 to {logged - 1}")
        if min(numbers, default=0) < 0:
            for job, (release, size) in enumerate(zip(self.releases, self.sizes, strict=True)):
                _non_negative(release, "release time", "jobs", job)
                _non_negative(size, "size", "jobs", job)

    @cached_property
    def releases(self) -> tuple[Fraction, ...]:
        """Each job's release time."""
        return tuple(Fraction(ticks, self.ticks_per_unit) for ticks in self.release_ticks)

    @cached_property
    def sizes(self) -> tuple[Fraction, ...]:
        """Each job's size."""
        return tuple(Fraction(ticks, self.ticks_per_unit) for ticks in self.size_ticks)

    def __len__(self) -> int:
        return len(self.size_ticks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FlowTimeInstance) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return "FlowTimeInstance(releases={!r}, sizes={!r}, skipped={!r})".format(*self._key())

    def _key(self) -> tuple[object, ...]:
        return self.releases, self.sizes, self.skipped


@dataclass(frozen=True, init=False)
class SetCoverInstance:
    """Elements to cover. Each lists its sets, stored in rising order without repeats. Costs default to 1."""

    sets: int
    elements: tuple[tuple[int, ...], ...]
    costs: tuple[Fraction, ...]

    def __init__(
        self, sets: int, elements: Iterable[Iterable[int]], costs: Iterable[Rational] | None = None
    ) -> None:
        if type(sets) is not int or not 1 <= sets <= MAX_SETS:
            raise InstanceError(f"the number of sets must be a whole number from 1 to {MAX_SETS:,}")
        if costs is None:
            prices = (Fraction(1),) * sets
        else:
            prices = tuple(_non_negative(cost, "cost", "costs", index) for index, cost in enumerate(costs))
        if len(prices) != sets:
            raise InstanceError(f"there are {len(prices)} costs for {sets} sets")
        rows = tuple(_element(tuple(members), sets, index) for index, members in enumerate(elements))
        vars(self).update(sets=sets, elements=rows, costs=prices)

    @property
    def has_equal_costs(self) -> bool:
        """Whether all sets cost the same."""
        return self.costs.count(self.costs[0]) == self.sets

    def with_unit_costs(self) -> "SetCoverInstance":
        """The same sets and elements, with every cost 1."""
        return SetCoverInstance(self.sets, self.elements)

    def __len__(self) -> int:
        return len(self.elements)


@dataclass(frozen=True, init=False)
class LoadBalancingInstance:
    """Jobs for unrelated machines: `times[job][machine]`, where None forbids the machine."""

    times: tuple[tuple[Fraction | None, ...], ...]
    machines: int

    def __init__(self, times: Iterable[Iterable[Rational | None]], machines: int | None = None) -> None:
        rows = tuple(
            tuple(None if time is None else _non_negative(time, "time", "times", job) for time in row)
            for job, row in enumerate(times)
        )
        machines = _width(rows, machines, "times", "machines")
        for job, row in enumerate(rows):
            if all(time is None for time in row):
                raise InstanceError("no machine may take this job", "times", job)
        vars(self).update(times=rows, machines=machines)

    def __len__(self) -> int:
        return len(self.times)


@dataclass(frozen=True, init=False)
class ExpertsInstance:
    """Yes-or-no questions: `predictions[step][expert]` and `outcomes[step]`, each 1 for yes or 0 for no."""

    predictions: tuple[tuple[int, ...], ...]
    outcomes: tuple[int, ...]
    experts: int

    def __init__(
        self, predictions: Iterable[Iterable[int]], outcomes: Iterable[int], experts: int | None = None
    ) -> None:
        rows = tuple(_bits(tuple(row), "predictions", step) for step, row in enumerate(predictions))
        answers = tuple(_bits((outcome,), "outcomes", step)[0] for step, outcome in enumerate(outcomes))
        experts = _width(rows, experts, "predictions", "experts")
        if len(answers) != len(rows):
            raise InstanceError(f"there are {len(answers)} outcomes for {len(rows)} rows of predictions")
        vars(self).update(predictions=rows, outcomes=answers, experts=experts)

    def __len__(self) -> int:
        return len(self.outcomes)


@dataclass(frozen=True, init=False)
class LossesInstance:
    """Losses of experts: `losses[step][expert]`, each in [−1, 1]."""

    losses: tuple[tuple[Fraction, ...], ...]
    experts: int

    def __init__(self, losses: Iterable[Iterable[Rational]], experts: int | None = None) -> None:
        rows = tuple(tuple(_loss(loss, step) for loss in row) for step, row in enumerate(losses))
        vars(self).update(losses=rows, experts=_width(rows, experts, "losses", "experts"))

    def __len__(self) -> int:
        return len(self.losses)


Instance = FlowTimeInstance | SetCoverInstance | LoadBalancingInstance | ExpertsInstance | LossesInstance


def _share_small_denominator(numbers: Iterable[Rational]) -> bool:
    common = 1
    for denominator in {number.denominator for number in numbers}:
        common = lcm(common, denominator)
        if common.bit_length() > SMALL_BITS:
            return False
    return True


def _rational(value: object, name: str, field: str, index: int) -> Fraction:
    if type(value) is Fraction:
        return value
    if type(value) is int:
        return Fraction(value)
    raise InstanceError(f"a {name} must be an int or a Fraction, not {type(value).__name__}", field, index)


def _non_negative(value: object, name: str, field: str, index: int) -> Fraction:
    number = _rational(value, name, field, index)
    if number.numerator < 0:
        raise InstanceError(f"the {name} {abbreviate(number)} is negative", field, index)
    return number


def _loss(value: object, step: int) -> Fraction:
    loss = _rational(value, "loss", "losses", step)
    if abs(loss.numerator) > loss.denominator:
        raise InstanceError(f"the loss {abbreviate(loss)} is outside [-1, 1]", "losses", step)
    return loss


def _element(members: tuple[int, ...], sets: int, index: int) -> tuple[int, ...]:
    if not members:
        raise InstanceError("no set covers this element", "elements", index)
    if set(map(type, members)) != {int}:
        raise InstanceError("a set's index must be a whole number", "elements", index)
    ordered = tuple(sorted(set(members)))
    for end in (ordered[0], ordered[-1]):
        if not 0 <= end < sets:
            cause = f"there is no set {abbreviate(end)}; the sets are numbered 0 to {sets - 1}"
            raise InstanceError(cause, "elements", index)
    return ordered


def _bits(values: tuple[Any, ...], field: str, step: int) -> tuple[int, ...]:
    if not _VOTES.issuperset(values):
        raise InstanceError("a vote must be 0 or 1", field, step)
    try:
        # The quickest way to turn True into 1.
        return tuple(bytes(values))
    except TypeError:
        return tuple(map(int, values))


def _width(rows: Sequence[Sized], width: int | None, field: str, columns: str) -> int:
    if width is None:
        width = len(rows[0]) if rows else 1
    if width < 1:
        raise InstanceError(f"there are no {columns}")
    for index, row in enumerate(rows):
        if len(row) != width:
            raise InstanceError(
                f"the row has {len(row)} entries, but there are {width} {columns}", field, index
            )
    return width
