"""The vectors' cases. Each is as small as it can be while it catches the mistake that it names."""

from collections.abc import Iterator

from deltaphi.porting.making import CaseMaker, numbers
from deltaphi.porting.transcripts import Case
from deltaphi.reference.problems.set_cover.instance import SetCoverInstance


def sets_of(count: int, elements: str, costs: str | None = None) -> SetCoverInstance:
    """Each element is written as the hexadecimal digits of its sets."""
    rows = [[int(digit, 16) for digit in word] for word in elements.split()]
    return SetCoverInstance(count, rows, None if costs is None else numbers(costs))


def set_cover(case: CaseMaker) -> Iterator[Case]:
    ring = [sorted({step % 31, (3 * step + 1) % 31, (7 * step + 2) % 31}) for step in range(31)]
    opening = "379ab 1379c 1378f 15678 57cf 358bc 356c 589c 89c 59ce 689e 58abe 268a"
    # The last of these elements takes a denominator past 4,096 bits.
    chain = opening + " 28ae 15ae 0568e"
    yield case("one-set", "A single set, where the offset 1/m is 1", sets_of(1, "0 0"))
    yield case("covered", "Changing x for an element that is covered", sets_of(3, "01 01 012 2 12"))
    yield case("offset", "An offset of 1/k for the element's k sets, not 1/m", sets_of(5, "01 123 34"))
    yield case("thirds", "x in doubles", sets_of(4, "012 123 03"))
    yield case("overlaps", "Errors that build up over many elements", SetCoverInstance(31, ring))
    yield case(
        "rounding",
        "Rounding down, too early, too late or to the wrong grid; not counting covered elements",
        sets_of(16, chain + " 379ab" * 16 + " 04d 24d 4d"),
    )
    yield case("4096-bits", "Rounding one bit too early", sets_of(16, opening + " 145e 245b 346d"))
    yield case("4097-bits", "Rounding one bit too late", sets_of(16, opening + " 12bf 025d 1a 08 df"))
    yield case("exact", "Rounding in an exact run", sets_of(16, chain), exact=True)
    yield from case.attacks("set-cover", 8)
