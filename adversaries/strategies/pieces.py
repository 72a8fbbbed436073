"""What the strategies of all problems are built from."""

from fractions import Fraction
from typing import TypeVar

from hypothesis import strategies as st

from deltaphi.reference.errors import InputError

_Event = TypeVar("_Event")

# Few values, so that ties are common. Each list runs from the simplest, which is where shrinking ends.
SMALL = st.sampled_from([Fraction(text) for text in ("0", "1", "2", "3", "1/2", "4", "3/2", "1/3")])
_WIDE = st.sampled_from([Fraction(text) for text in ("10", "1/10", "100", "1/100")])
ANY = st.builds(Fraction, st.integers(0, 24), st.integers(1, 12))
AMOUNTS = st.sampled_from([SMALL, SMALL | _WIDE, SMALL | _WIDE | ANY])


@st.composite
def streams(draw: st.DrawFn, event: st.SearchStrategy[_Event], limit: int) -> list[_Event]:
    """Lists of up to `limit` events, in which single events and the whole pattern may repeat.

    A few draws can thus make a long, regular sequence.
    """
    count = st.just(1) | st.integers(1, limit)
    runs = draw(st.lists(st.tuples(event, count), min_size=1, max_size=limit))
    pattern = [drawn for drawn, repeats in runs for _ in range(repeats)][:limit]
    return (pattern * min(draw(count), limit // len(pattern) + 1))[:limit]


def columns_of(widest: int) -> st.SearchStrategy[list[int]]:
    """A sorted, non-empty list of column indices below `widest`.

    Rows are drawn with `widest` entries and cut down to these columns, so that Hypothesis can drop one column
    without changing the others.
    """
    drawn = st.lists(st.integers(0, widest - 1), min_size=1, max_size=3 * widest)
    return drawn.map(lambda columns: sorted(set(columns)))


def rows_of(
    entry: st.SearchStrategy[Fraction], columns: list[int], widest: int
) -> st.SearchStrategy[list[Fraction]]:
    """Rows that are drawn with `widest` entries, and cut down to these columns."""
    return st.lists(entry, min_size=widest, max_size=widest).map(lambda row: [row[kept] for kept in columns])


def bit_rows(columns: list[int], widest: int) -> st.SearchStrategy[list[int]]:
    """Rows of zeros and ones that are drawn with `widest` entries, and cut down to these columns."""
    return st.integers(0, 2**widest - 1).map(lambda mask: [mask >> kept & 1 for kept in columns])


def indices(width: int, widest: int) -> st.SearchStrategy[int]:
    """An index below `width`, drawn so that it stays as it is while other columns shrink away."""
    return st.integers(0, widest - 1).map(lambda index: index % width)


def require_positive(**limits: int) -> None:
    """Refuse a limit below 1."""
    for name, limit in limits.items():
        if limit < 1:
            raise InputError(f"{name} must be at least 1, not {limit}")
