"""The wire protocol's messages and replies for online fractional set cover."""

from fractions import Fraction
from typing import Any, ClassVar

from deltaphi.porting.comparison import Mismatch, Tolerance
from deltaphi.porting.dialect import Cases, Dialect, by_index
from deltaphi.porting.messages import Reply
from deltaphi.porting.problems.set_cover import cases as vectors
from deltaphi.reference.problems.set_cover.events import Element


class Covering(Dialect):
    """The dialect of online set cover. A reply gives the new x of the sets that are raised.

    Replies are compared by the whole x that results.
    """

    messages = (Element,)
    cases: ClassVar[Cases] = {"set-cover": vectors.set_cover}

    def __init__(self) -> None:
        self._covers: tuple[dict[int, Fraction], dict[int, Fraction]] = ({}, {})

    def reply(self, message: Any, decision: Any) -> Reply:
        return Reply(raised=by_index(decision))

    def decision(self, message: Any, reply: Reply) -> object:
        return reply.raised or {}

    def compare(self, tolerance: Tolerance, message: Any, expected: Reply, actual: Reply) -> Mismatch | None:
        for cover, reply in zip(self._covers, (expected, actual), strict=True):
            cover.update(reply.raised or {})
        return tolerance.tables("x of set", *self._covers)


DIALECT = Covering
