"""Runs of load balancing."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any, ClassVar

from deltaphi.proofs.audit.families import Column, Table
from deltaphi.proofs.audit.recording import Recorder, Setting, number_or_row
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.load_balancing.algorithms.softmax_greedy import SoftmaxGreedy
from deltaphi.reference.problems.load_balancing.events import Job
from deltaphi.reference.problems.load_balancing.optimum.makespan import MakespanCertificate
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run


class BalancingRecorder(Recorder):
    """Adds `machine[j]` and the loads `L[j, i]` before job j, and `best[j]` and `O[j, i]` for the rival."""

    noun = "job"
    reserved = ("target", "loads")
    of_rival = ("best", "O", "OPT")
    claims = (
        "forall i in 1..m: L[n + 1, i] <= bound",
        "forall i in 1..m: sum(j in 1..n: if i == machine[j] then p[j, i] else 0) <= bound",
        "forall i in 1..m: sum(k in 1..K, j in first[k]..first[k + 1] - 1:"
        " if i == machine[k, j] then p[j, i] else 0) <= bound",
    )
    variants: ClassVar = {"softmax-greedy": ("target", "softmax-doubling")}

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._machines: list[int] = []
        self._targets: list[Any] = []
        self._in_phases = self.arities.get("L") == 3

    @classmethod
    def setting(cls, algorithm: Algorithm, instance: Any, rounded: bool = True) -> Setting:
        unit = algorithm.options.get("target", Fraction(1))

        @cache
        def forbidden() -> Fraction:
            # Doubling stops below twice the optimum, so this is longer than every target and the optimum.
            return Fraction(4 * sum(max(time or 0 for time in row) for row in instance.times) + 2 * unit)

        times = Table(instance.times, lambda row: [forbidden() if x is None else x for x in row], unit=unit)
        return Setting(
            {**algorithm.options, "m": instance.machines, "n": len(instance), "a": 1, "p": times}, unit
        )

    @classmethod
    def obstacle(cls, algorithm: Algorithm, optimum: Enclosure) -> str | None:
        target = algorithm.options.get("target")
        if target is None or optimum.upper <= target:
            return None
        known = "the optimum is above it" if optimum.lower > target else "none was found"
        return f"a schedule that meets the target, and {known}"

    @classmethod
    def measure(cls, algorithm: Algorithm) -> str:
        return "cost/target" if "target" in algorithm.options else "cost"

    @property
    def least_work(self) -> float:
        return self.prices.event(self.instance.machines)

    def observe(self, step: Step) -> None:
        # A refused job goes to a machine that does not exist.
        self._machines.append(step.decision if isinstance(step.decision, int) else -1)
        self.keep_state(step)
        self.count(self.least_work, ahead=self.least_work)
        if self._in_phases:
            self._targets.append(step.state().get("target"))

    def scenes(self, run: Run) -> list[Scene]:
        assert run.optimum is not None and isinstance(run.optimum.certificate, MakespanCertificate)
        found, best = self.setting(self.algorithm, self.instance), run.optimum.certificate.assignment
        (ours, paid), (rivals, charged) = self._loads(self._machines), self._loads(best[: self.events])
        point = self.state_families() | found.point
        point |= {
            "n": self.events,
            "OPT": run.optimum.value.upper / found.unit,
            "machine": Column(machine + 1 for machine in self._machines),
            "best": Column(machine + 1 for machine in best),
            "L": Table(ours, unit=found.unit),
            "O": Table(rivals, unit=found.unit),
        }
        events: dict[str, Any] = {"n": int}
        if self._in_phases:
            del point["L"], point["machine"]
            point |= self._phases()
            events["first"] = int
            events["K"] = lambda phase: min(point["first"](phase + 1), self.events)
            if run.optimum.value.upper == 0:
                self.answer_only = (
                    "no job takes time, so the run has no phase, and only its bound was checked"
                )
        ledger = {"paid": paid.__getitem__, "charged": charged.__getitem__}
        sample = self.spread.sample
        return [Scene(self.theorem, point, events, self.place, run.cost, found.unit, None, ledger, sample)]

    def _loads(self, machines: Sequence[int]) -> tuple[list[list[Fraction]], list[Fraction]]:
        """The loads before each job, and from index 1 what each job adds to the makespan."""
        rows, rises, makespan = [[Fraction(0)] * self.instance.machines], [Fraction(0)], Fraction(0)
        for times, machine in zip(self.instance.times, machines, strict=False):
            rows.append(_with(rows[-1], machine, times[machine] or 0))
            rises.append(max(rows[-1][machine], makespan) - makespan)
            makespan += rises[-1]
        return rows, rises

    def _phases(self) -> dict[str, Any]:
        """Split the run where its target doubled.

        The reference rule supplies what a run does not show: the machine that a phase tried last, and the
        targets if `state()` has none. The theorem's hypotheses check both.
        """
        empty = [Fraction(0)] * self.instance.machines
        rule = SoftmaxGreedy(len(empty), self.algorithm.options.get("epsilon", Fraction(0)))
        targets: list[Fraction] = []
        first, machines, loads = [1], {}, {(1, 1): empty}
        for job, (times, machine, target) in enumerate(
            zip(self.instance.times, self._machines, self._targets, strict=False), 1
        ):
            if target is None:
                rule.loads = list(loads[len(first), job])
                rule.decide(Job(times))
                target = rule.target
            target = fraction(number_or_row(target, "target"))
            if not targets and target > 0:
                targets.append(target)
            while targets and target > targets[-1]:
                phase, old = len(first), targets[-1]
                sizes = {i: time / old for i, time in enumerate(times) if time is not None and time <= old}
                tried = rule.powers.least_increase(loads[phase, job], sizes) if sizes else -1
                machines[phase, job] = tried + 1
                loads[phase, job + 1] = _with(loads[phase, job], tried, sizes.get(tried, 0))
                doubles = (target / old).denominator == 1 and (target / old).numerator.bit_count() == 1
                targets.append(2 * old if doubles else target)
                first.append(job)
                loads[phase + 1, job] = empty
            machines[len(first), job] = machine + 1
            size = times[machine] / targets[-1] if targets else times[machine]
            loads[len(first), job + 1] = _with(loads[len(first), job], machine, size)
        if not targets:
            return {}
        return {
            "K": len(targets),
            "first": Column([*first, self.events + 1]),
            "target": Column(targets),
            "machine": Column(machines, arity=2),
            "L": Table(loads, arity=3),
        }


def _with(loads: list[Fraction], machine: int, size: Fraction | int) -> list[Fraction]:
    return loads if machine < 0 else [*loads[:machine], loads[machine] + size, *loads[machine + 1 :]]


RECORDER = BalancingRecorder
