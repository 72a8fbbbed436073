"""Recording runs in which the algorithm picks an expert in each round, and pays that expert's loss."""

from typing import Any

from deltaphi.proofs.audit.families import Column, Table
from deltaphi.proofs.audit.problems.experts import VotesRecorder
from deltaphi.reference.numbers import common_denominator
from deltaphi.reference.running import Run


class LossesRecorder(VotesRecorder):
    """Adds `pick[t]`, and the expected loss `paid[t]`."""

    claims = ("sum(t in 1..T: paid[t]) <= bound", "sum(t in 1..T: y[t, pick[t]]) <= bound")
    replays_draws = False  # The runner checks each pick against its draw.

    @staticmethod
    def feedback(instance: Any) -> dict[str, Any]:
        return {"y": Table(instance.losses)}

    def losses(self, event: Any) -> tuple[list[int], int]:
        return common_denominator(event.losses)

    def choices(self, run: Run) -> dict[str, Any]:
        picks: Any = run.runner.decisions
        return {"pick": Column(pick + 1 for pick in picks)}


RECORDER = LossesRecorder
