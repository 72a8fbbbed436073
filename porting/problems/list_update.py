"""Porting a rule for list update. Each case is small, and catches the mistake that it names."""

from collections.abc import Iterator
from typing import ClassVar

from deltaphi.porting.dialect import Cases, Variations
from deltaphi.porting.making import CaseMaker
from deltaphi.porting.requests import RequestDialect
from deltaphi.porting.transcripts import Case
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.problems.list_update.problem import ListUpdate


def _list(items: int, requests: str) -> RequestInstance:
    return RequestInstance(ListUpdate(items), requests.split())


def _any_rule(case: CaseMaker) -> Iterator[Case]:
    yield case("front", "A move of the item that is first already", _list(3, "0 0"))
    yield case("one-item", "A list of one item", _list(1, "0 0"))
    yield from case.attacks("list-update", 12, items=4)


def _move_to_front(case: CaseMaker) -> Iterator[Case]:
    yield case("shift", "A swap with the first item, or a move by one place", _list(3, "2"))
    yield case("item", "The request taken as a place in the list", _list(3, "2 0"))
    yield from _any_rule(case)


def _transpose(case: CaseMaker) -> Iterator[Case]:
    yield case("one-place", "A move by more than one place", _list(3, "2"))
    yield case("item", "The request taken as a place in the list", _list(3, "2 2"))
    yield from _any_rule(case)


def _timestamp(case: CaseMaker) -> Iterator[Case]:
    yield case("first-request", "A move on an item's first request", _list(3, "2 1"))
    yield case("once", "An item that was requested once since is not passed", _list(3, "2 0 2"))
    yield case("twice", "An item that was requested twice since is passed", _list(3, "2 0 0 2"))
    yield case("last-request", "Requests counted from an earlier one than the last", _list(2, "1 0 0 1 1"))
    yield case("stay", "A move backwards, when no item ahead may be passed", _list(4, "1 0 0 1"))
    yield from _any_rule(case)


class Reordering(RequestDialect):
    """The decision is the whole list."""

    cases: ClassVar[Cases] = {
        "move-to-front": _move_to_front,
        "transpose": _transpose,
        "timestamp": _timestamp,
    }
    variations: ClassVar[Variations] = {name: {"items": ("3", "4", "2", "6")} for name in cases}


DIALECT = Reordering
