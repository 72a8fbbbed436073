"""Runs of the two expert problems."""

from fractions import Fraction
from operator import mul
from typing import Any

from deltaphi.proofs.audit.families import column
from deltaphi.proofs.audit.recorders.base import Recorder, effort
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.audit.settings import setting
from deltaphi.reference.numbers import Enclosure, Rational, common_denominator
from deltaphi.reference.players import Sample
from deltaphi.reference.problems.experts.events import Outcome
from deltaphi.reference.problems.losses.events import Losses
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run


class LearningRecorder(Recorder):
    """Adds `vote[t]` or `pick[t]`, and `paid[t]`, the loss that the decision's own odds lead to expect."""

    reserved = ("cost",)

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._decision: Any = None
        self._paid: list[Rational | Enclosure] = []
        self._rate_bits = sum(rate.denominator.bit_length() for rate in self.algorithm.options.values()) or 1
        self._derived_bits = 0

    @property
    def least_work(self) -> int:
        return int(self.instance.experts) + 2

    def observe(self, step: Step) -> None:
        if not self.has_room:
            return
        if not isinstance(event := step.event, Outcome | Losses):
            self._decision = step.decision
            return
        row = (event.outcome, 1 - event.outcome) if isinstance(event, Outcome) else event.losses
        losses, denominator = common_denominator(row)
        self._paid.append(_expected(self._decision, losses, denominator))
        self._derived_bits += self._rate_bits + denominator.bit_length() - 1
        self.work += self.least_work * effort(self.keep_state(step) or self._derived_bits)
        self.audited += 1

    def scenes(self, run: Run) -> list[Scene]:
        point = self.state_families() | setting(self.algorithm, self.instance).point
        point |= {"T": self.audited, "b": self.audited, "paid": column(self._paid)}
        choices: Any = run.runner.decisions[: self.audited]
        if "outcome" in point:
            point["vote"] = column(choices)
        else:
            point["pick"] = column(choice + 1 for choice in choices)
        cost = run.cost if self.audited == self.events else None
        return [Scene(self.theorem, point, {"T": int}, self.place, cost)]


def _expected(decision: int | Sample, losses: list[int], denominator: int) -> Rational | Enclosure:
    if not isinstance(decision, Sample):
        return Fraction(losses[decision], denominator)
    weighted, total = sum(map(mul, decision.weights, losses)), sum(decision.weights) * denominator
    if not (error := decision.error * (max(losses) - min(losses))):
        return Fraction(weighted, total)
    return Enclosure(Fraction(weighted - error, total), Fraction(weighted + error, total))
