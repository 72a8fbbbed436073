"""Porting a rule for k servers. Each case is small, and catches the mistake that it names."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, ClassVar

from deltaphi.porting.dialect import Cases, Variations
from deltaphi.porting.making import TINY, CaseMaker
from deltaphi.porting.messages import Reply
from deltaphi.porting.requests import RequestDialect, as_rationals
from deltaphi.porting.transcripts import Case
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.problems.k_server.problem import KServer

_RING = ((0, 1, 2, 1), (1, 0, 1, 2), (2, 1, 0, 1), (1, 2, 1, 0))
_UNEVEN = '[[0,2,2,"3/2",1],[2,0,1,"3/2",2],[2,1,0,2,"4/3"],["3/2","3/2",2,0,1],[1,2,"4/3",1,0]]'


def _space(servers: int, requests: str, **space: Any) -> RequestInstance:
    return RequestInstance(KServer(servers, **space), requests.split())


def _any_rule(case: CaseMaker) -> Iterator[Case]:
    yield case("outside", "The wrong server sent beyond the ends", _space(2, "-2 10 11"))
    yield case("covered", "A move although a server is on the request", _space(3, "0 1 2"))
    yield case("one-server", "A search for a second server", _space(1, "3 -1/2"))
    yield case("near-middle", "Positions in doubles", _space(2, f"{Fraction(1, 2) + TINY}"))
    yield case("points", "Requests that come as JSON integers", _space(2, "4 1 3", points=5))
    yield from case.attacks("k-server", 10, servers=3)


def _double_coverage(case: CaseMaker) -> Iterator[Case]:
    yield case("between", "Only one server moved, or both all the way", _space(2, "5 2 5/2"))
    yield case("neighbours", "A server moved that is not next to the request", _space(4, "4/3"))
    yield case("together", "Both of two servers on one point moved", _space(3, "1/2 1 -1"))
    yield case("metric", "A table of distances taken for a line", _space(2, "3", metric=_RING))
    yield from _any_rule(case)


def _nearest_server(case: CaseMaker) -> Iterator[Case]:
    yield case("tie", "A tie given to the higher point", _space(2, "1/2"))
    yield case("metric", "A table of distances taken for a line", _space(2, "3", metric=_RING))
    yield case("crossed", "A tie decided by where the servers began", _space(2, "3 2", metric=_RING))
    yield from _any_rule(case)


class Serving(RequestDialect):
    """The decision is the servers' positions. They are rationals where the requests are."""

    cases: ClassVar[Cases] = {"double-coverage": _double_coverage, "nearest-server": _nearest_server}
    variations: ClassVar[Variations] = {
        "double-coverage": {"servers": ("2", "3", "4", "1"), "points": (None, None, "12")},
        "nearest-server": {
            "servers": ("2", "3", "4", "1"),
            "points": (None, None, "5"),
            "metric": (None, None, _UNEVEN),
        },
    }

    def reply(self, message: Any, decision: Any) -> Reply:
        on_rationals = isinstance(getattr(message, "request", None), str)
        return super().reply(message, as_rationals(decision) if on_rationals else decision)


DIALECT = Serving
