"""Recording runs of prediction with expert advice, in which each expert votes 0 or 1."""

from fractions import Fraction
from functools import partial
from operator import mul
from typing import Any, ClassVar

from deltaphi.proofs.audit.families import Column, Table
from deltaphi.proofs.audit.recording import Recorder, Setting
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.reference.numbers import Enclosure, Rational, common_denominator
from deltaphi.reference.optima import optimum
from deltaphi.reference.players import Algorithm, Sample
from deltaphi.reference.problems.experts.optimum import ExpertCertificate
from deltaphi.reference.runners import Step
from deltaphi.reference.running import Run


class VotesRecorder(Recorder):
    """Adds `vote[t]`, and `paid[t]`, the loss that the decision's own odds lead to expect."""

    reserved = ("cost",)
    replays_draws = True
    claims: ClassVar[tuple[str, ...]] = (
        "sum(t in 1..T: paid[t]) <= bound",
        "sum(t in 1..T: if vote[t] == outcome[t] then 0 else 1) <= bound",
    )

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._decision: Any = None
        self._paid: list[Rational | Enclosure] = []
        self._rate_bits = sum(rate.denominator.bit_length() for rate in self.algorithm.options.values()) or 1
        self._derived_bits = self._state_bits = 0

    @classmethod
    def setting(cls, algorithm: Algorithm, instance: Any, rounded: bool = True) -> Setting:
        best = optimum(instance).certificate
        assert isinstance(best, ExpertCertificate)
        sizes = {"n": instance.experts, "T": len(instance), "k": best.expert + 1, "a": 1, "b": len(instance)}
        return Setting({**algorithm.options, **sizes, **cls.feedback(instance)})

    @staticmethod
    def feedback(instance: Any) -> dict[str, Any]:
        """The families of the instance."""
        return {"advice": Table(instance.predictions), "outcome": Column(instance.outcomes)}

    def losses(self, event: Any) -> tuple[list[int], int]:
        """What each choice loses on this feedback, over a common denominator."""
        return common_denominator((event.outcome, 1 - event.outcome))

    def choices(self, run: Run) -> dict[str, Any]:
        """The family of the decisions."""
        return {"vote": Column(run.runner.decisions)}

    @property
    def least_work(self) -> float:
        return self.prices.event(self.instance.experts)

    def observe(self, step: Step) -> None:
        if step.decision is not None:
            self._decision = step.decision
            return
        losses, denominator = self.losses(step.event)
        self._paid.append(_expected(self._decision, losses, denominator))
        self._derived_bits += self._rate_bits + denominator.bit_length() - 1
        self._state_bits = self.keep_state(step) or self._state_bits
        price = partial(self.prices.event, self.instance.experts, self._state_bits or self._derived_bits)
        # Rounded odds give an enclosure of the expected loss, but for a step in which all lose the same.
        rounds = self._state_bits > 0 and isinstance(self._decision, Sample) and self._decision.error > 0
        self.count(price(rounds and isinstance(self._paid[-1], Enclosure)), ahead=price(rounds))

    def scenes(self, run: Run) -> list[Scene]:
        point = self.state_families() | self.setting(self.algorithm, self.instance).point
        point |= self.choices(run) | {"paid": Column(self._paid)}
        return [Scene(self.theorem, point, {"T": int}, self.place, run.cost, sample=self.spread.sample)]


def _expected(decision: int | Sample, losses: list[int], denominator: int) -> Rational | Enclosure:
    if not isinstance(decision, Sample):
        return Fraction(losses[decision], denominator)
    weighted, total = sum(map(mul, decision.weights, losses)), sum(decision.weights) * denominator
    if not (error := decision.error * (max(losses) - min(losses))):
        return Fraction(weighted, total)
    return Enclosure(Fraction(weighted - error, total), Fraction(weighted + error, total))


RECORDER = VotesRecorder
