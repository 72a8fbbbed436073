"""Porting a paging rule. Each case is as small as it can be while it catches the mistake that it names."""

from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING, ClassVar, cast

from deltaphi.porting.dialect import Cases, Variations
from deltaphi.porting.making import CaseMaker
from deltaphi.porting.requests import RequestDialect
from deltaphi.porting.transcripts import Case
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problems.paging.problem import Paging

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_MOST_REQUESTS = 1000


def _pages(cache: int, pages: str) -> RequestInstance:
    return RequestInstance(Paging(cache), pages.split())


def _any_rule(case: CaseMaker) -> Iterator[Case]:
    yield case("room", "An eviction on a hit, or before the cache is full", _pages(2, "a a b a b"))
    yield case("one-slot", "The new page evicted in place of the old one", _pages(1, "a a b a"))
    yield case("page-zero", "The page 0 taken for no page", _pages(1, "0 0 1 0"))
    yield case("names", "Pages that are spelled alike taken as one", _pages(1, "a A 7 007 a"))
    yield case("long-numbers", "Page numbers in doubles", _pages(1, f"{2**53} {2**53 + 1} 0"))
    yield from case.attacks("paging", 16, cache=4)


def _lru(case: CaseMaker) -> Iterator[Case]:
    yield case("hit", "A hit that does not make the page the newest", _pages(2, "a b a c"))
    yield case("frequent", "The least frequently used page evicted", _pages(2, "a a b c"))
    yield case("order", "A bit for each page in place of the order", _pages(3, "a b c c b a d e"))
    yield from _any_rule(case)


def _fifo(case: CaseMaker) -> Iterator[Case]:
    yield case("hit", "A hit that makes the page the newest", _pages(2, "a b a c"))
    yield case("return", "A page that comes back to its old place in the queue", _pages(2, "a b c a d"))
    yield from _any_rule(case)


def _rule_with_bits(case: CaseMaker) -> Iterator[Case]:
    yield case("hit", "A hit that sets no bit, or a new page with its bit set", _pages(2, "a b a c"))
    yield case("all-set", "A hit that moves the page, or a hand that stops early", _pages(2, "a b b a c d"))
    yield case("one-bit", "A count of hits in place of a bit", _pages(2, "a a a b c d"))
    yield from _any_rule(case)


def _clock(case: CaseMaker) -> Iterator[Case]:
    yield case("spared", "A spared page that does not become the newest", _pages(3, "a b c a d e f"))
    yield from _rule_with_bits(case)


def _sieve(case: CaseMaker) -> Iterator[Case]:
    yield case("hand", "A hand that starts again, or a spared page that moves", _pages(3, "a b c a d e f"))
    yield case("newest", "A hand left on the new page after the newest is evicted", _pages(2, "a b a c d"))
    yield from _rule_with_bits(case)


def _tree_plru(case: CaseMaker) -> Iterator[Case]:
    yield case("hit", "True LRU, or a hit that turns no pointer", _pages(4, "a b c d a e"))
    yield case("filling", "Empty slots filled by the pointers", _pages(4, "a b c d e f"))
    yield case("away", "Pointers flipped, and not turned away", _pages(4, "a b c d a a e"))
    yield case("deep", "A tree of only two levels", _pages(8, "a b c d e f g h c f i j k l m"))
    yield case("uneven", "A cache accepted that is no power of two", _pages(6, "a"))
    yield from _any_rule(case)


class Evicting(RequestDialect):
    """The decision is a page, or null."""

    cases: ClassVar[Cases] = {
        "lru": _lru,
        "fifo-paging": _fifo,
        "clock": _clock,
        "sieve": _sieve,
        "tree-plru": _tree_plru,
    }
    variations: ClassVar[Variations] = {
        **{name: {"cache": ("3", "2", "4", "5"), "pages": (None, None, "6")} for name in cases},
        "tree-plru": {"cache": ("4", "2", "8"), "pages": (None, None, "10")},
    }

    def instances(self, algorithm: Algorithm) -> "SearchStrategy[Instance]":
        """Uniform requests over a few more pages than fit, for about 8 times the cache's size.

        Rules differ only where hits and evictions mix, and the usual short patterns seldom get there.
        """
        from hypothesis import strategies as st

        setting = cast(Paging, algorithm.setting)
        pages = range(setting.pages or setting.cache * 3 // 2 + 1)
        length = min(8 * setting.cache, _MOST_REQUESTS)
        return st.integers().map(lambda seed: RequestInstance(setting, Random(seed).choices(pages, k=length)))


DIALECT = Evicting
