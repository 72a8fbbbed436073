"""The adversaries and search tactics for flow-time scheduling."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.problems.flow_time import constructions
from deltaphi.adversaries.problems.flow_time.exchange import random_jobs
from deltaphi.adversaries.problems.flow_time.schedule_files import read_schedule
from deltaphi.adversaries.problems.flow_time.schedules import Schedule
from deltaphi.adversaries.problems.flow_time.search import Jobs
from deltaphi.adversaries.problems.flow_time.story import tell_exchanges
from deltaphi.adversaries.search.space import Space
from deltaphi.adversaries.tactics import Cells, Tactics, complexity
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.flow_time.instance import FlowTimeInstance
from deltaphi.reference.problems.flow_time.problem import FlowTime

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

from deltaphi.adversaries.problems.flow_time.exchange import MAX_JOBS


def _from_file(path: Path) -> tuple[Instance, Schedule]:
    schedule = read_schedule(path)
    return schedule.jobs, schedule


def _length(rows: Cells) -> int:
    return sum(complexity(value) for row in rows for value in row)


class FlowTimeTactics(Tactics):
    """Tactics for scheduling. For shrinking, each job is a row: its release time and its size."""

    adversaries: ClassVar[Mapping[str, Adversary]] = {
        "non-clairvoyant": Adversary(
            FlowTime, constructions.non_clairvoyant, "round-robin", "jobs", 100, 20_000
        ),
        "round-robin": Adversary(FlowTime, constructions.round_robin, "round-robin", "jobs", 100, 10_000),
        "srpt-exchange": Adversary(
            FlowTime, random_jobs, "srpt", "jobs", 4, MAX_JOBS, tell_exchanges, _from_file
        ),
    }
    length_names = ("n", "jobs")
    fixed_columns = None

    def strategy(self, algorithm: Algorithm, width: int, events: int) -> "SearchStrategy[Instance]":
        from deltaphi.adversaries.problems.flow_time.strategies import flow_time_instances

        return flow_time_instances(events)

    def space(self, algorithm: Algorithm, size: int, events: int | None) -> Space[Any]:
        if events is not None:
            raise InputError("a scheduler's events are its jobs, which the size already counts")
        return Jobs(size)

    def cells(self, instance: FlowTimeInstance) -> Cells:
        return [list(job) for job in zip(instance.releases, instance.sizes, strict=True)]

    def from_cells(self, model: FlowTimeInstance, rows: Cells) -> Instance:
        return FlowTimeInstance(*zip(*rows, strict=True))

    def restated(self, model: FlowTimeInstance, rows: Cells) -> Cells | None:
        """Shift the jobs to start at 0, and scale one size to 1, if that shortens the numbers."""
        first = min(release for release, _ in rows)
        units = sorted({Fraction(1), *(size for _, size in rows if size)})
        tables = [[[(release - first) / unit, size / unit] for release, size in rows] for unit in units]
        shortest = min(tables, key=_length)
        return shortest if _length(shortest) < _length(rows) else None

    def nearest_reference(self, algorithm: Algorithm) -> str:
        return "srpt" if algorithm.clairvoyant else "round-robin"


TACTICS = FlowTimeTactics()
