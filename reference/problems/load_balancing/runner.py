"""The runner for load balancing: it presents jobs, checks each placement, and keeps the machines' loads."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Self

from deltaphi.reference.errors import TooSmallError
from deltaphi.reference.instances import LoadBalancingInstance
from deltaphi.reference.numbers import Enclosure, Rational
from deltaphi.reference.players import Algorithm, Refusal
from deltaphi.reference.problems.load_balancing.events import Job
from deltaphi.reference.runners.base import Observer, Progress, Runner


class LoadBalancingRunner(Runner):
    """Plays a balancer: `place` one job after another. `loads` holds each machine's load."""

    def __init__(self, algorithm: Algorithm, machines: int, observer: Observer | None = None) -> None:
        super().__init__(algorithm, observer, machines)
        self.loads = [Fraction(0)] * machines
        self._jobs: list[tuple[Fraction | None, ...]] = []
        self._machines: list[int] = []

    @classmethod
    def ready_for(
        cls, algorithm: Algorithm, instance: LoadBalancingInstance, observer: Observer | None
    ) -> Self:
        return cls(algorithm, instance.machines, observer)

    def place(self, times: Iterable[Rational | None]) -> int:
        """Return the job's machine. Raises `TooSmallError` if the algorithm refuses its target."""
        row = tuple(Fraction(time) if isinstance(time, int) else time for time in times)
        self._jobs.append(row)
        self.steps += 1
        event = Job(row, self._draw())
        decision = self._ask(self.player.decide, event)
        if isinstance(decision, Refusal) and "target" in self.algorithm.options:
            self._observe(event, decision)
            raise TooSmallError(f"step {self.steps}: {decision.reason}")
        machine = self._index(decision, len(self.loads), "machine")
        time = row[machine]
        if time is None:
            raise self._illegal(f"machine {machine} may not take this job")
        self.loads[machine] += time
        self._machines.append(machine)
        self._observe(event, machine)
        return machine

    def play(self, instance: LoadBalancingInstance, progress: Progress | None = None) -> None:
        """Place every job."""
        for times in instance.times:
            self.place(times)
            self._report(progress, len(instance))

    @property
    def cost(self) -> Enclosure:
        """The makespan."""
        return Enclosure.exactly(max(self.loads))

    @property
    def decisions(self) -> list[int]:
        """Each job's machine."""
        return self._machines

    def instance(self) -> LoadBalancingInstance:
        """The jobs so far."""
        return LoadBalancingInstance(self._jobs, len(self.loads))

    def _state(self) -> dict[str, object]:
        return {"loads": tuple(self.loads)}
