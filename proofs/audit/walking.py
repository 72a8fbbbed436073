"""Evaluating a term along a range of indices, without walking the term again for each.

There are two ways to settle many indices at once. While a term is evaluated at one index, everything that it
reads reports for how many indices it stays the same, and the least report is how long the result lasts. Where
those stretches are short, the variable is set to a whole row of indices instead.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count
from math import ceil
from typing import Any

from deltaphi.proofs.audit import shapes
from deltaphi.proofs.audit.budget import ENTRIES_PER_UNIT, Meter
from deltaphi.proofs.audit.families import FOREVER, Sparse, Stretched
from deltaphi.proofs.evaluation import Evaluator, Number, Truth
from deltaphi.proofs.evaluation.arithmetic import is_exact
from deltaphi.proofs.evaluation.evaluator import SHORTEST_ROW
from deltaphi.proofs.evaluation.rows import Mask, Row
from deltaphi.proofs.kernel.terms import Term

WINDOW = 256
"""The most events in one row. Such rows start at its multiples, so that all walks can share their parts."""

_TRIAL_WORK = 200  # After this much, it shows whether a term's stretches are long.
_STREAK = 6  # A term that changes at so many events in a row is likely to go on.
# A term is tried as a row while it has credit. A row that fails takes 1, and this comes back for each index.
_FIRST_CREDIT, _CREDIT_PER_INDEX = 8, 1 / 64
_TRUE, _FALSE = int(Truth.TRUE), int(Truth.FALSE)

Stretch = tuple[int, int, Number]
"""A place among some indices, from 0, how many of them it covers, and their one value or their `Row`."""


@dataclass(slots=True)
class Course:
    """A term prepared for evaluation along one variable, with statistics for choosing stretches or rows."""

    term: Term
    prepared: Term
    variable: str
    work: float = 0
    covered: int = 0
    credit: float = _FIRST_CREDIT
    streak: int = 0
    has_lasted: bool = False  # Whether any of its stretches was longer than one index.
    was_row: bool = False  # Whether its last evaluation was of a row.

    @property
    def prefers_rows(self) -> bool:
        """Whether its stretches have proved too short to pay."""
        return self.work >= _TRIAL_WORK and self.work * ENTRIES_PER_UNIT > self.covered


class Walker:
    """Evaluates lifted terms. `summed` gives the function that stands for a lifted sum."""

    def __init__(self, at: Evaluator, meter: Meter, summed: Callable[[str], Callable[..., Number]]) -> None:
        self.at, self.values, self._meter, self._summed = at, at.values, meter, summed
        self._sparse = frozenset(name for name, value in at.values.items() if isinstance(value, Sparse))
        self._lasting = FOREVER
        self._lifted: dict[Term, Term] = {}
        self._courses: dict[tuple[Term, Term], Course] = {}
        self.values |= {shapes.NOW: self._now, shapes.SIDE: self._side}

    def value(self, term: Term) -> Number:
        """The value of a term, or the flags of a formula, at the variables that are now set."""
        lifted = self._lifted.get(term)
        if lifted is None:
            lifted = self._lifted[term] = self._supplied(shapes.lifted(term))
        return self.at.value(lifted)

    def inside(self, variables: Mapping[str, Any], work: Callable[..., Number], *arguments: Any) -> Number:
        """Call `work` with some variables set to other values, then restore them and the current stretch
        length.
        """
        values, lasting = self.values, self._lasting
        outer = {name: values.get(name) for name in variables}
        values.update(variables)
        try:
            return work(*arguments)
        finally:
            values.update(outer)
            self._lasting = lasting

    def course(self, term: Term, variable: Term) -> Course:
        """A term, made ready for walks along this variable."""
        found = self._courses.get((term, variable))
        if found is None:
            lifted = self._supplied(shapes.lifted(term))
            prepared = self._supplied(shapes.along(lifted, variable, self._sparse))
            found = self._courses[term, variable] = Course(lifted, prepared, variable.value.name)
        return found

    def stretch(self, course: Course, index: int) -> tuple[Number, int]:
        """The value at this index, and how many indices from here on share it."""
        self._meter.spend(1)
        self.values[course.variable] = index
        course.credit += _CREDIT_PER_INDEX
        outer, self._lasting = self._lasting, FOREVER
        try:
            return self.at.value(course.prepared), self._lasting
        finally:
            self._lasting, course.was_row = outer, False

    def walk(self, course: Course, indices: Sequence[int], in_time: bool) -> Iterator[Stretch]:
        """The stretches of some rising indices, which number events if the walk is `in_time`."""
        place, end = 0, len(indices)
        whole = not in_time and end >= SHORTEST_ROW and isinstance(indices, range)
        course.streak = 0
        while place < end:
            if whole and course.prefers_rows:
                whole = False
                if (row := self.row(course, range(indices[0], indices[-1] + 1))) is not None:
                    yield place, end - place, row.part(place, end) if type(row) is Row else row
                    return
                if (met := self._premise_holds(course, range(indices[place], indices[-1] + 1))) is not None:
                    yield from self._walk_where(course, indices, place, met)
                    return
            value, length = self.piece(course, indices, place, in_time)
            yield place, length, value
            place += length

    def _premise_holds(self, course: Course, indices: range) -> list[bool] | None:
        """For `A implies B`, whether A is true at each index. None if that is unsure or saves nothing."""
        if course.term.op != "implies" or course.has_lasted or self.at.symbolic:
            return None
        self._meter.spend(1 + len(indices) / ENTRIES_PER_UNIT)
        found = self.at.across(course.term.args[0], course.variable, indices)
        if isinstance(found, Mask):
            return found.truths
        return [False] * len(indices) if found == _FALSE else None

    def _walk_where(
        self, course: Course, indices: Sequence[int], place: int, met: list[bool]
    ) -> Iterator[Stretch]:
        """The stretches of an implication from `place` on. It is true wherever its premise is not `met`."""
        for single in [*compress(count(place), met), len(indices)]:
            if place < single:
                course.was_row = True
                yield place, single - place, _TRUE
            if single < len(indices):
                yield single, 1, self.stretch(course, indices[single])[0]
            place = single + 1

    def piece(self, course: Course, indices: Sequence[int], place: int, in_time: bool) -> tuple[Number, int]:
        """The value or the row from this place on, and how many places it covers."""
        if in_time and course.streak >= _STREAK and course.work >= _TRIAL_WORK and course.credit > 0:
            for size in (WINDOW, WINDOW // 4, WINDOW // 16):
                start, stop = _unbroken(indices, place, size)
                if stop - start >= SHORTEST_ROW:
                    row = self.row(course, range(indices[start], indices[start] + stop - start))
                    if row is not None:
                        course.streak -= 1  # The next index alone will show whether the term has settled.
                        return row.part(place - start, stop - start) if type(
                            row
                        ) is Row else row, stop - place
            course.streak = -_STREAK
        before = self._meter.spent
        value, length = self.stretch(course, indices[place])
        course.streak = course.streak + 1 if length == 1 else 0
        if length > 1:
            course.has_lasted = True
            last = min(len(indices), place + length)
            length = (
                last if type(indices) is range else bisect_left(indices, indices[place] + length, place, last)
            )
            length -= place
        course.work += self._meter.spent - before
        course.covered += length
        return value, length

    def row(self, course: Course, indices: range) -> Number | None:
        """A term's exact values at these indices, or the flags of a formula that is true at all of them."""
        if course.credit <= 0 or self.at.symbolic:
            return None
        self._meter.spend(1 + len(indices) / ENTRIES_PER_UNIT)
        found = self.at.across(course.term, course.variable, indices)
        is_good = found == _TRUE if course.term.formula else type(found) is Row or is_exact(found)
        course.credit, course.was_row = (
            course.credit + (len(indices) * _CREDIT_PER_INDEX if is_good else -1),
            True,
        )
        return found if is_good else None

    def _supplied(self, term: Term) -> Term:
        for known in term.symbols:
            if known.name[0] == "$":
                self._family(known.name)
        return term

    def _family(self, name: str) -> Callable[..., Number]:
        if name not in self.values:
            way, _, inner = name.partition(":")
            self.values[name] = self._reader(way, self._family(inner)) if inner else self._summed(name)
        found: Callable[..., Number] = self.values[name]
        return found

    def _reader(self, way: str, family: Callable[..., Number]) -> Callable[[int, int], Number]:
        def read_once(row: int, index: int) -> Number:
            self._lasting = 1
            return family(row, index)

        if not isinstance(family, Stretched):
            return read_once
        stretch = family.down if f"{way}:" == shapes.DOWN else family.across

        def read(row: int, index: int) -> Number:
            value, length = stretch(row, index)
            if length < self._lasting:
                self._lasting = length
            return value

        return read

    def _now(self, index: int) -> int:
        self._lasting = 1
        return index

    def _side(self, index: int, mark: Any) -> int:
        if index > mark:
            return 1
        self._lasting = min(self._lasting, ceil(mark - index) or 1)
        return -1 if index < mark else 0


def is_far_longer(times: Sequence[int], indices: Sequence[int]) -> bool:
    """Whether a long row for each index is clearly quicker than a short one for each time."""
    return len(times) >= 4 * len(indices)


def _unbroken(indices: Sequence[int], place: int, size: int) -> tuple[int, int]:
    """The start and stop of the run of consecutive indices around `place`, within its window of `size`."""
    start, places = place - place % size, range(len(indices))
    stop, gaps = min(start + size, len(indices)), indices[place] - place

    def skipped(at: int) -> int:
        return indices[at] - at

    return bisect_left(places, gaps, start, place, key=skipped), bisect_right(
        places, gaps, place, stop, key=skipped
    )
