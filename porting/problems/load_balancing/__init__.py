"""The wire protocol's messages and replies for load balancing."""

from collections.abc import Mapping
from typing import Any, ClassVar

from deltaphi.porting.comparison import Mismatch, Tolerance, compare_choices, compare_refusals
from deltaphi.porting.dialect import LIMITS, RATES, Cases, Dialect, Variations, required
from deltaphi.porting.margins import Margin
from deltaphi.porting.messages import Reply, printable
from deltaphi.porting.problems.load_balancing import cases as vectors
from deltaphi.porting.problems.load_balancing.margins import placement_margin
from deltaphi.porting.transcripts import Case
from deltaphi.reference.players import Refusal
from deltaphi.reference.problems.load_balancing.events import Job


class Balancing(Dialect):
    """The dialect of load balancing. A reply is a `machine`, or a `refusal` of the target."""

    messages = (Job,)
    cases: ClassVar[Cases] = {"softmax-greedy": vectors.softmax_greedy}
    variations: ClassVar[Variations] = {"softmax-greedy": {"epsilon": ("0", "0", *RATES), "target": LIMITS}}

    def reply(self, message: Any, decision: Any) -> Reply:
        return Reply(refusal="too small") if isinstance(decision, Refusal) else Reply(machine=decision)

    def decision(self, message: Any, reply: Reply) -> object:
        if reply.refusal is not None:
            return Refusal(printable(reply.refusal))
        return required(reply.machine, "machine")

    def compare(self, tolerance: Tolerance, message: Any, expected: Reply, actual: Reply) -> Mismatch | None:
        return compare_refusals(expected, actual, actual.machine) or compare_choices(
            "machine", expected, actual
        )

    def margin(
        self, message: Any, state: Mapping[str, Any], case: Case, step: int, chosen: int
    ) -> Margin | None:
        times = message.times
        if state["target"]:
            base = 2 - case.settled.options["epsilon"]
            return placement_margin(base, times, state, case.exchanges[step].expect, chosen)
        if 0 <= chosen < len(times) and times[chosen] is not None:
            return Margin.of(times[chosen], f"the job's time on machine {chosen}, against 0")
        return None


DIALECT = Balancing
