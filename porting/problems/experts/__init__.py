"""The wire protocol's messages and replies for voting with experts' advice."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, ClassVar

from msgspec import structs

from deltaphi.porting.comparison import Mismatch, Tolerance, compare_choices
from deltaphi.porting.dialect import RATES, Cases, Dialect, Variations, listed, required
from deltaphi.porting.margins import Margin
from deltaphi.porting.messages import Reply
from deltaphi.porting.problems.experts import cases as vectors
from deltaphi.porting.transcripts import Case
from deltaphi.reference.numbers import exact_sum
from deltaphi.reference.players import Event, Sample
from deltaphi.reference.problems.experts.events import Advice, Outcome


class Voting(Dialect):
    """The dialect of voting. A reply is a `vote`, and from a randomised rule also the `weights`."""

    choice: ClassVar[str] = "vote"
    messages: ClassVar[tuple[type[Event], ...]] = (Advice, Outcome)
    cases: ClassVar[Cases] = {
        "halving": vectors.halving,
        "weighted-majority": vectors.weighted_majority,
        "adaptive-weighted-majority": vectors.adaptive_weighted_majority,
        "randomized-weighted-majority": vectors.randomized_weighted_majority,
    }
    variations: ClassVar[Variations] = {
        "weighted-majority": {"epsilon": RATES},
        "randomized-weighted-majority": {"epsilon": RATES},
    }

    def reply(self, message: Any, decision: Any) -> Reply:
        if not isinstance(decision, Sample):
            return Reply(**{self.choice: decision})
        return structs.replace(
            self.reply(message, decision.choice), weights=listed(decision.weights), shortfall=decision.error
        )

    def decision(self, message: Any, reply: Reply) -> object:
        choice = required(getattr(reply, self.choice), self.choice)
        if message.draw is None:
            return choice
        return Sample(choice, required(reply.weights, "weights"), reply.shortfall)

    def compare(self, tolerance: Tolerance, message: Any, expected: Reply, actual: Reply) -> Mismatch | None:
        return tolerance.odds(expected, actual) or compare_choices(self.choice, expected, actual)

    def margin(
        self, message: Any, state: Mapping[str, Any], case: Case, step: int, chosen: int
    ) -> Margin | None:
        weights, votes = state["weights"], message.predictions
        if message.draw is not None:
            return draw_margin(message.draw, weights, [vote == chosen for vote in votes])
        if chosen not in (0, 1):
            return None
        lead = exact_sum(weight if vote else -weight for weight, vote in zip(weights, votes, strict=True))
        return Margin.of(abs(lead) / exact_sum(weights), "the majority's lead, as a part of all the weight")


def draw_margin(draw: Fraction, weights: Sequence[Fraction], wanted: Sequence[bool]) -> Margin | None:
    """How far a draw is from one that picks an expert who is `wanted`."""
    total = exact_sum(weights)
    spans = pairwise(accumulate((weight / total for weight in weights), initial=Fraction(0)))
    gaps = [max(low - draw, draw - high) for (low, high), fits in zip(spans, wanted, strict=True) if fits]
    return Margin.of(min(gaps), "how far the draw is from giving the port's choice") if gaps else None


DIALECT = Voting
