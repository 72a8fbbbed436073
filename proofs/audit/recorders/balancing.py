"""Runs of load balancing."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from deltaphi.proofs.audit.families import column, exact, table
from deltaphi.proofs.audit.recorders.base import Recorder, number_or_row
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.audit.settings import setting
from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.reference.problems.load_balancing.algorithms.softmax_greedy import SoftmaxGreedy
from deltaphi.reference.problems.load_balancing.events import Job
from deltaphi.reference.problems.load_balancing.optimum.makespan import MakespanCertificate
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run


class BalancingRecorder(Recorder):
    """Adds `machine[j]` and the loads `L[j, i]` before job j, and `best[j]` and `O[j, i]` for the rival."""

    noun = "job"
    reserved = ("target", "loads")

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._machines: list[int] = []
        self._targets: list[Any] = []
        self._in_phases = self.arities.get("L") == 3

    @property
    def least_work(self) -> int:
        return 4 * int(self.instance.machines) + 10

    def observe(self, step: Step) -> None:
        if self.has_room:
            self.audited += 1
            self.work += self.least_work
            # A refused job goes to a machine that does not exist.
            self._machines.append(step.decision if isinstance(step.decision, int) else -1)
            self.keep_state(step)
            if self._in_phases:
                self._targets.append(step.state().get("target"))

    def scenes(self, run: Run) -> list[Scene]:
        assert run.optimum is not None and isinstance(run.optimum.certificate, MakespanCertificate)
        found, best = setting(self.algorithm, self.instance), run.optimum.certificate.assignment
        ours, rivals = self._loads(self._machines), self._loads(best[: self.audited])
        point = self.state_families() | found.point
        point |= {
            "n": self.audited,
            "OPT": run.optimum.value.upper / found.unit,
            "machine": column(machine + 1 for machine in self._machines),
            "best": column(machine + 1 for machine in best),
            "L": table(ours, lambda load: exact(load / found.unit)),
            "O": table(rivals, lambda load: exact(load / found.unit)),
        }
        events: dict[str, Any] = {"n": int}
        if self._in_phases:
            del point["L"], point["machine"]
            point |= self._phases()
            events["first"] = int
            events["K"] = lambda phase: min(point["first"](phase + 1), self.audited)
        ledger = {"paid": _rises(ours).__getitem__, "charged": _rises(rivals).__getitem__}
        cost = run.cost if self.audited == self.events else None
        return [Scene(self.theorem, point, events, self.place, cost, found.unit, None, ledger)]

    def _loads(self, machines: Sequence[int]) -> list[list[Fraction]]:
        rows = [[Fraction(0)] * self.instance.machines]
        for times, machine in zip(self.instance.times, machines, strict=False):
            rows.append(_with(rows[-1], machine, times[machine] or 0))
        return rows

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
        rows = {key: column(row) for key, row in loads.items()}
        return {
            "K": len(targets),
            "first": column([*first, self.audited + 1]),
            "target": column(targets),
            "machine": lambda phase, job: machines.get((phase, job)),
            "L": lambda phase, job, index: rows[phase, job](index) if (phase, job) in rows else None,
        }


def _with(loads: list[Fraction], machine: int, size: Fraction | int) -> list[Fraction]:
    return [load + size if index == machine else load for index, load in enumerate(loads)]


def _rises(rows: list[list[Fraction]]) -> list[Fraction]:
    """What each job adds to the makespan, from index 1."""
    return [Fraction(0), *[after - before for before, after in pairwise(map(max, rows))]]
