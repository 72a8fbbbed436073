"""The wire protocol's messages and replies for the covering LP."""

from fractions import Fraction
from typing import Any, ClassVar

from deltaphi.porting.comparison import Mismatch, Tolerance, compare_refusals
from deltaphi.porting.dialect import LIMITS, RATES, Cases, Dialect, Variations, listed, required
from deltaphi.porting.messages import Reply, Start, printable
from deltaphi.porting.problems.covering_lp import cases as vectors
from deltaphi.reference.players import Event, Refusal
from deltaphi.reference.problems.covering_lp.events import Cover, Program

_SECONDS_PER_LP_STEP = 1e-5


class Solving(Dialect):
    """The dialect of the covering LP. One message holds the program, and the reply is a cover or a refusal.

    Either may come with prices, and a refusal must.
    """

    messages = (Program,)
    cases: ClassVar[Cases] = {
        "covering-lp": vectors.covering_lp,
        "covering-lp-feasibility": vectors.covering_lp_feasibility,
    }
    variations: ClassVar[Variations] = {
        "covering-lp": {"delta": RATES},
        "covering-lp-feasibility": {"delta": RATES, "budget": LIMITS},
    }

    def reply(self, message: Any, decision: Any) -> Reply:
        if isinstance(decision, Refusal):
            return Reply(refusal="too small", prices=listed(decision.prices))
        return Reply(x=listed(decision.x), prices=listed(decision.prices))

    def decision(self, message: Any, reply: Reply) -> object:
        if reply.refusal is not None:
            return Refusal(printable(reply.refusal), reply.prices)
        return Cover(required(reply.x, "x"), reply.prices)

    def compare(self, tolerance: Tolerance, message: Any, expected: Reply, actual: Reply) -> Mismatch | None:
        # Prices are optional beside a cover, but they are the proof of a refusal.
        prices = expected.prices if expected.refusal is not None or actual.prices is not None else None
        return (
            compare_refusals(expected, actual)
            or tolerance.lists("x", "x of set", expected.x, actual.x)
            or tolerance.lists("prices", "price of element", prices, actual.prices)
        )

    def extra_seconds(self, start: Start, message: Event) -> float:
        if not isinstance(message, Program):
            return 0
        steps = (len(message.costs) + sum(map(len, message.elements))) * len(message.costs)
        accuracy = max(start.options.get("delta", Fraction(1)), Fraction(1, 10**9))
        return _SECONDS_PER_LP_STEP * steps / accuracy**2


DIALECT = Solving
