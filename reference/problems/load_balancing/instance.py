"""The times of jobs on unrelated machines."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from deltaphi.reference.display import counted
from deltaphi.reference.errors import InstanceError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.instances.entries import non_negative_entry, row_width
from deltaphi.reference.numbers import Rational
from deltaphi.reference.readers.json_fields import check_keys, json_rows, json_width, number_texts
from deltaphi.reference.values import number_from


@dataclass(frozen=True, init=False)
class LoadBalancingInstance(Instance):
    """Jobs for unrelated machines: `times[job][machine]`, where None forbids the machine."""

    problem_name = "load-balancing"
    json_key = "times"
    contents = "times of jobs on machines"
    read_options = ("machines",)

    times: tuple[tuple[Fraction | None, ...], ...]
    machines: int

    def __init__(self, times: Iterable[Iterable[Rational | None]], machines: int | None = None) -> None:
        # Equal integers share one Fraction, which saves most of the memory of a large instance.
        shared = lru_cache(1 << 17)(Fraction)

        def entry(time: Rational, job: int) -> Fraction:
            return non_negative_entry(shared(time) if type(time) is int else time, "time", "times", job)

        rows = tuple(
            tuple([None if time is None else entry(time, job) for time in row])
            for job, row in enumerate(times)
        )
        machines = row_width(rows, machines, "times", "machines")
        for job, row in enumerate(rows):
            if all(time is None for time in row):
                raise InstanceError("no machine may take this job", "times", job)
        vars(self).update(times=rows, machines=machines)

    def __len__(self) -> int:
        return len(self.times)

    @property
    def size(self) -> str:
        return f"{counted(len(self), 'job')} on {counted(self.machines, 'machine')}"

    @property
    def objective(self) -> str:
        return f"makespan of {self.size}"

    def to_json(self) -> dict[str, Any]:
        width = {} if self.times else {"machines": self.machines}
        return {"times": list(map(number_texts, self.times)), **width}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "LoadBalancingInstance":
        check_keys(value, {"times"}, {"machines"})
        times = json_rows(value, "times", lambda time: None if time is None else number_from(time))
        return cls(times, json_width(value, "machines", times))
