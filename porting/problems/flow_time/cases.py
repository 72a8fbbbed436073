"""The vectors' cases. Each is as small as it can be while it catches the mistake that it names."""

from collections.abc import Iterator

from deltaphi.porting.making import TINY, CaseMaker, numbers
from deltaphi.porting.transcripts import Case
from deltaphi.reference.problems.flow_time.instance import FlowTimeInstance


def _jobs(*jobs: str) -> FlowTimeInstance:
    """Each job is written as its release and its size."""
    return FlowTimeInstance(*zip(*map(numbers, jobs), strict=True))


def _scheduling(case: CaseMaker) -> Iterator[Case]:
    yield case("tie", "Equal jobs that are released, and so may finish, together", _jobs("0 2", "0 2", "0 2"))
    yield case(
        "size-zero", "A job of size 0, alone or beside others", _jobs("0 0", "0 2", "1 0", "1 1", "3 0")
    )
    yield case("idle-gap", "State kept over an idle gap", _jobs("1 1", "5 3", "6 1", "20 2", "21 2"))
    yield case("same-instant", "A completion at the time of an arrival", _jobs("0 1", "0 3", "1 2", "2 1"))
    yield case(
        "out-of-order", "Job indices taken for the order of arrival", _jobs("2 1", "1 5", "0 3", "1 4")
    )


def srpt(case: CaseMaker) -> Iterator[Case]:
    yield from _scheduling(case)
    yield case("tie-preempts", "A tie kept by the running job, not the lowest index", _jobs("1 2", "0 3"))
    yield case("tie-stays", "A tie given to the newest job, not the lowest index", _jobs("0 3", "1 2"))
    yield case("remaining", "Ordering by size and not by remaining work", _jobs("0 5", "4 2", "4 3", "5 4"))
    yield case("tenths", "Times in doubles, where 0.4 - 0.1 exceeds 0.3", _jobs("0 2/5", "1/10 3/10"))
    yield case("near-tie", "Sizes that doubles cannot tell apart", _jobs(f"0 {1 + TINY}", "0 1"))
    yield from case.attacks("srpt-exchange", 8)


def round_robin(case: CaseMaker) -> Iterator[Case]:
    yield from _scheduling(case)
    yield case("thirds", "Parts of the machine in doubles", _jobs("0 1", "0 2", "0 3", "1/3 1/7"))
    yield case("speed", "Parts multiplied by the speed", _jobs("0 3", "0 6", "1 1"), speed="3")
    yield from case.attacks("round-robin", 12)
    yield from case.attacks("non-clairvoyant", 20)
