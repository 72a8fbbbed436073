"""The runner for experts' losses: in each turn the algorithm picks an expert, and then learns the losses."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from deltaphi.reference.numbers import Rational, format_decimal
from deltaphi.reference.numbers.scaled import Scaled
from deltaphi.reference.numbers.weights import first_above
from deltaphi.reference.players import Algorithm, Sample
from deltaphi.reference.problems.experts.runner import LearningRunner
from deltaphi.reference.problems.losses.events import Losses, Turn
from deltaphi.reference.problems.losses.instance import LossesInstance
from deltaphi.reference.runners.base import Observer, Progress


class LossesRunner(LearningRunner):
    """Runs a `Picker`. For each turn, call `pick` and then `reveal`."""

    def __init__(self, algorithm: Algorithm, experts: int, observer: Observer | None = None) -> None:
        super().__init__(algorithm, experts, observer)
        self._losses: list[Sequence[Fraction]] = []

    def pick(self) -> int | Sample:
        """Return the algorithm's expert for this turn."""
        return self._choose(Turn(self._draw()), self.experts, "expert")

    def reveal(self, losses: Iterable[Rational]) -> None:
        """Give every expert's loss in this turn: charge the last pick, and let the algorithm learn."""
        row = tuple([Fraction(loss) if isinstance(loss, int) else loss for loss in losses])
        self._reveal(row, Scaled.of(row))

    def play(self, instance: LossesInstance, progress: Progress | None = None) -> None:
        """Play every turn."""
        bare = self._observer is None and vars(type(self.player)).get("takes_scaled", False)
        for shown, row in zip(instance.rows if bare else instance.losses, instance.rows, strict=True):
            self.pick()
            self._reveal(shown, row)
            self._report(progress, len(instance))

    def instance(self) -> LossesInstance:
        """The steps so far. Losses that are not yet revealed are taken as 0."""
        return LossesInstance([*self._losses, (Fraction(0),) * self.experts][: self.steps], self.experts)

    def _reveal(self, shown: Any, row: Scaled) -> None:
        self._losses.append(shown)
        self._learn(Losses(shown), list(row.numerators), row.denominator)

    def _require_drawn(self, event: Turn, sample: Sample) -> None:
        if event.draw is None:
            return
        earliest, latest = first_above(sample.weights, event.draw, sample.error)
        if not earliest <= sample.choice <= latest:
            raise self._illegal(
                f"it picked expert {sample.choice}, but the draw {format_decimal(event.draw)} picks expert "
                f"{earliest}: the first whose running total of weights is above the draw times their sum"
            )
