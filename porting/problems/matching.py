"""Porting a matching rule. Each case is small, and catches the mistake that it names."""

from collections.abc import Iterator
from typing import Any, ClassVar

from deltaphi.porting.dialect import Cases, Variations
from deltaphi.porting.making import CaseMaker
from deltaphi.porting.messages import Reply
from deltaphi.porting.requests import RequestDialect, as_rationals
from deltaphi.porting.transcripts import Case
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.problems.matching.problem import Matching


def _graph(offline: int, *neighbours: str) -> RequestInstance:
    return RequestInstance(Matching(offline), map(str.split, neighbours))


def _any_rule(case: CaseMaker) -> Iterator[Case]:
    yield case("alone", "A vertex with no neighbours", _graph(2, "", "1"))
    yield case("full", "A gift to a full neighbour, or to no neighbour", _graph(2, "0", "0"))
    yield from case.attacks("matching", 6)


def _greedy(case: CaseMaker) -> Iterator[Case]:
    yield case("lowest", "The highest neighbour taken, or the first as text", _graph(11, "2 10"))
    yield case("next", "No match when the lowest neighbour is taken", _graph(3, "0", "0 1 2"))
    yield from _any_rule(case)


def _water_filling(case: CaseMaker) -> Iterator[Case]:
    yield case("thirds", "The whole unit given to one neighbour, or amounts in doubles", _graph(3, "0 1 2"))
    yield case("uneven", "Equal amounts in place of equal levels", _graph(3, "0 1", "1 2"))
    yield case("dry", "Water taken from a neighbour above it", _graph(5, "0 1", "0 2 3 4"))
    yield case("overflow", "A level above 1", _graph(3, "0 1 2", "0"))
    yield from _any_rule(case)


class Sharing(RequestDialect):
    """The decision is a rational amount for each offline vertex."""

    cases: ClassVar[Cases] = {"greedy-matching": _greedy, "water-filling": _water_filling}
    variations: ClassVar[Variations] = {name: {"offline": ("4", "7", "2", "1")} for name in cases}

    def reply(self, message: Any, decision: Any) -> Reply:
        return super().reply(message, as_rationals(decision))


DIALECT = Sharing
