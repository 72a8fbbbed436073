"""The wire protocol's messages and replies for flow-time scheduling."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar

from msgspec import structs

from deltaphi.porting.comparison import Mismatch, Tolerance
from deltaphi.porting.dialect import Cases, Dialect, ReplyError, Variations, by_index
from deltaphi.porting.margins import Margin
from deltaphi.porting.messages import Reply
from deltaphi.porting.problems.flow_time import cases as vectors
from deltaphi.porting.transcripts import Case
from deltaphi.reference.numbers import abbreviate
from deltaphi.reference.players import Event
from deltaphi.reference.problems.flow_time.events import Arrival, Completion, Shares, Wake

# How far from the whole machine the parts may add up, so that a scheduler in floats can play.
_PARTS_SLACK = Fraction(1, 10**6)


class Division:
    """How a scheduler's replies so far divide the machine."""

    def __init__(self) -> None:
        self.shares: dict[int, Fraction] = {}
        self.total = Fraction(0)
        self.scale = Fraction(1)

    def update(self, event: Event, reply: Reply) -> None:
        """Take in one event and its reply."""
        if isinstance(event, Completion):
            self.total -= self.shares.pop(event.job, 0)
        for job, share in (reply.shares or {}).items():
            self.total += share - self.shares.pop(job, 0)
            if share:
                self.shares[job] = share
        self.scale = Fraction(1) if reply.scale is None else reply.scale

    def parts(self) -> dict[int, Fraction]:
        """Each running job's part of the machine."""
        return {job: share * self.scale for job, share in self.shares.items()}


class Scheduling(Dialect):
    """The dialect of scheduling. A reply gives the shares that change.

    Replies are compared by the resulting part of the machine that each job gets.
    """

    messages = (Arrival, Completion, Wake)
    cases: ClassVar[Cases] = {"srpt": vectors.srpt, "round-robin": vectors.round_robin}
    variations: ClassVar[Variations] = {"round-robin": {"speed": ("1", "3", "3/2")}}

    def __init__(self) -> None:
        self._division, self._other = Division(), Division()

    def reply(self, message: Any, decision: Any) -> Reply:
        wake = None if decision.wake is None else Fraction(decision.wake)
        reply = Reply(shares=by_index(decision.changes), wake=wake)
        self._division.update(message, reply)
        total = self._division.total
        return reply if total in (0, 1) else structs.replace(reply, scale=1 / total)

    def decision(self, message: Any, reply: Reply) -> object:
        self._division.update(message, reply)
        used = self._division.total * self._division.scale
        if used != 1 and self._division.shares and abs(used - 1) > _PARTS_SLACK:
            raise ReplyError(f"the port's shares times its scale add up to {abbreviate(used)}, and not to 1")
        return Shares(reply.shares or {}, reply.wake)

    def compare(self, tolerance: Tolerance, message: Any, expected: Reply, actual: Reply) -> Mismatch | None:
        self._division.update(message, expected)
        self._other.update(message, actual)
        wanted, given = self._division.parts(), self._other.parts()
        if len(wanted) == len(given) == 1 and wanted.keys() != given.keys():
            return Mismatch(f"job {min(wanted)} must run, not job {min(given)}", min(given))
        if expected.wake is None and actual.wake is not None:
            return Mismatch("the port asks for a wake-up, and the reference does not")
        if expected.wake is not None and not (
            actual.wake is not None and tolerance.allows(expected.wake, actual.wake)
        ):
            return Mismatch(f"the port must ask to be woken at {abbreviate(expected.wake)}")
        return tolerance.tables("part of the machine for job", wanted, given)

    def margin(
        self, message: Any, state: Mapping[str, Any], case: Case, step: int, chosen: int
    ) -> Margin | None:
        if chosen not in (remaining := state["remaining"]):
            return None
        gap = remaining[chosen] - remaining[min(state["shares"], default=chosen)]
        magnitude = max(Fraction(1), message.time, remaining[chosen])
        return Margin.of(gap, f"how much more work job {chosen} has left", magnitude)


DIALECT = Scheduling
