"""Jobs with release times and sizes."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import lcm
from operator import itemgetter
from typing import Any

from deltaphi.reference.display import counted
from deltaphi.reference.errors import InstanceError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.instances.entries import non_negative_entry, rational_entry
from deltaphi.reference.numbers import Rational, common_denominator, format_rational
from deltaphi.reference.numbers.rounding import SMALL_BITS
from deltaphi.reference.numbers.unreduced import reduce
from deltaphi.reference.readers.cells import Place, convert, located, scaled_numbers
from deltaphi.reference.readers.json_fields import check_keys, index_from, json_list, json_row, number_texts
from deltaphi.reference.values import number_from


class FlowTimeInstance(Instance):
    """Jobs for one machine: job j arrives at `releases[j]` and needs `sizes[j]` of work.

    Every number given is divided by `denominator`, so a reader can pass a long log as integers.
    `skipped` holds the positions, in the log, of jobs that were left out because their size is unknown.
    """

    problem_name = "flow-time"
    json_key = "jobs"
    contents = "jobs with release times and sizes"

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
        kinds = set(map(type, chain(releases, sizes)))
        if not kinds <= {int, Fraction}:
            for job, (release, size) in enumerate(zip(releases, sizes, strict=True)):
                rational_entry(release, "release time", "jobs", job)
                rational_entry(size, "size", "jobs", job)
        if kinds == {Fraction} and denominator == 1:
            vars(self).update(releases=releases, sizes=sizes)
        if Fraction in kinds and _share_small_denominator(releases + sizes):
            ticks, common = common_denominator(releases + sizes)
            releases, sizes = tuple(ticks[: len(sizes)]), tuple(ticks[len(sizes) :])
            denominator *= common
        self.ticks_per_unit = denominator
        self.release_ticks: Sequence[Rational] = releases
        self.size_ticks: Sequence[Rational] = sizes
        self.skipped = tuple(sorted(skipped))
        logged = len(sizes) + len(self.skipped)
        if len({position for position in self.skipped if 0 <= position < logged}) < len(self.skipped):
            raise InstanceError(f"skipped: the positions must differ, and run from 0 to {logged - 1}")
        if min(chain(releases, sizes), default=0) < 0:
            for job, (release, size) in enumerate(zip(self.releases, self.sizes, strict=True)):
                non_negative_entry(release, "release time", "jobs", job)
                non_negative_entry(size, "size", "jobs", job)

    @cached_property
    def releases(self) -> tuple[Fraction, ...]:
        """Each job's release time."""
        return tuple(reduce(ticks, self.ticks_per_unit) for ticks in self.release_ticks)

    @cached_property
    def sizes(self) -> tuple[Fraction, ...]:
        """Each job's size."""
        return tuple(reduce(ticks, self.ticks_per_unit) for ticks in self.size_ticks)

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

    @property
    def size(self) -> str:
        return counted(len(self), "job")

    @property
    def objective(self) -> str:
        return f"total flow time of {self.size}"

    def to_json(self) -> dict[str, Any]:
        pairs = zip(number_texts(self.releases), number_texts(self.sizes), strict=True)
        jobs = [{"release": release, "size": size} for release, size in pairs]
        return {"jobs": jobs, "skipped": list(self.skipped)} if self.skipped else {"jobs": jobs}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "FlowTimeInstance":
        check_keys(value, {"jobs"}, {"skipped"})
        jobs, place = json_list(value["jobs"], "jobs"), "jobs[{}]".format
        plain = set(map(type, jobs)) == {dict} and set(map(len, jobs)) == {2}
        if not plain or set(chain.from_iterable(jobs)) != {"release", "size"}:
            convert(jobs, lambda job: check_keys(job, {"release", "size"}, set()), place)
        releases, sizes = (list(map(itemgetter(key), jobs)) for key in ("release", "size"))
        kinds = set(map(type, releases + sizes))
        if kinds <= {int}:
            read = cls(releases, sizes)
        elif kinds == {str}:
            read = jobs_from_text(releases, sizes, place)
        else:
            read = jobs_from_text(
                convert(releases, _number_text, "jobs[{}], release".format),
                convert(sizes, _number_text, "jobs[{}], size".format),
                place,
            )
        if not (skipped := json_row(value.get("skipped", []), "skipped", index_from)):
            return read
        return cls(read.release_ticks, read.size_ticks, skipped, denominator=read.ticks_per_unit)


def jobs_from_text(releases: Sequence[str], sizes: Sequence[str], place: Place) -> FlowTimeInstance:
    """Read the two columns of a list of jobs."""
    count = len(sizes)
    values, denominator = scaled_numbers(
        [*releases, *sizes],
        lambda index: f"{place(index % count)}, {'size' if index >= count else 'release'}",
    )
    with located(place):
        return FlowTimeInstance(values[:count], values[count:], denominator=denominator)


def _share_small_denominator(numbers: Sequence[Rational]) -> bool:
    """Whether their common denominator is short, or no more than a few times as long as their own are."""
    denominators = [number.denominator for number in numbers]
    limit = max(SMALL_BITS, 8 * sum(map(int.bit_length, denominators)) // len(denominators))
    common = 1
    for denominator in set(denominators):
        if common % denominator and (common := lcm(common, denominator)).bit_length() > limit:
            return False
    return True


def _number_text(value: object) -> str:
    return value if type(value) is str else format_rational(number_from(value))
