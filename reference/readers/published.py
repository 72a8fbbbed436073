"""The published layouts that are nothing but numbers: OR-Library's two, Steiner triples and time matrices."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate

from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import MAX_SETS, Instance, LoadBalancingInstance, SetCoverInstance
from deltaphi.reference.numbers import Rational, abbreviate
from deltaphi.reference.readers.cells import located, numbers
from deltaphi.reference.readers.options import Format


class _Misfit(InputError):
    """The counts in a file do not add up to its length, so it is likely to be in another layout."""


class _Numbers:
    def __init__(self, text: str, machines: int | None) -> None:
        self.text, self.machines = text, machines
        self.values = numbers(text.split(), self.line)

    def line(self, position: int) -> str:
        ends = accumulate(len(line.split()) for line in self.text.splitlines())
        return f"line {next(number for number, end in enumerate(ends, 1) if end > position)}"

    def count(self, position: int, what: str, number: int | None = None) -> int:
        if position < len(self.values) and (value := self.values[position]) >= 0 and value.denominator == 1:
            return int(value)
        what = what if number is None else f"{what} {number + 1}"
        if position >= len(self.values):
            raise _Misfit(f"the file ends before {what}")
        raise _Misfit(f"{self.line(position)}: {what} is {abbreviate(value)}, which is not a count")

    def expect_end(self, position: int) -> None:
        if position != len(self.values):
            raise _Misfit(
                f"its counts call for {abbreviate(position)} numbers, but it has {len(self.values)}"
            )

    def lists(self, start: int, how_many: int, owner: str, gap: int) -> list[slice]:
        """Find lists that each follow `gap` numbers and their own length, and that end with the file."""
        spans = []
        what = f"the count of {owner}"
        for number in range(how_many):
            first = start + gap + 1
            start = first + self.count(first - 1, what, number)
            spans.append(slice(first, start))
        self.expect_end(start)
        return spans

    def indices(self, span: slice, most: int, name: str) -> list[int]:
        """Return numbers from 1 to `most` as indices from 0."""
        values = self.values[span]
        found = [value.numerator - 1 for value in values if 0 < value <= most and value.denominator == 1]
        if len(found) < len(values):
            value = next(value for value in values if not 0 < value <= most or value.denominator > 1)
            raise self.stray(span, value, most, name)
        return found

    def stray(self, span: slice, value: Rational, most: int, name: str) -> InputError:
        return InputError(
            f"{self.line(self.values.index(value, span.start))}: there is no {name} {abbreviate(value)}; "
            f"they are numbered 1 to {abbreviate(most)}"
        )

    def costs(self, positions: Sequence[int]) -> list[Rational]:
        costs = [self.values[position] for position in positions]
        if (least := min(costs, default=0)) < 0:
            raise InputError(
                f"{self.line(positions[costs.index(least)])}: the cost {abbreviate(least)} is negative"
            )
        # Equal costs share one object, which makes a wide instance far quicker to hand to the solver.
        return list(map(cache(Fraction), costs))

    def scp(self) -> Instance:
        elements, sets = self.count(0, "the number of elements"), self.count(1, "the number of sets")
        spans = self.lists(2 + sets, elements, "element", gap=0)
        costs = self.costs(range(2, 2 + sets))
        with located(lambda element: f"{self.line(spans[element].start - 1)}, element {element + 1}"):
            return SetCoverInstance(sets, [self.indices(span, sets, "set") for span in spans], costs)

    def rail(self) -> Instance:
        elements, sets = self.count(0, "the number of elements"), self.count(1, "the number of sets")
        spans = self.lists(2, sets, "set", gap=1)
        # If there are more elements than numbers, one of this many is in no set.
        rows: dict[Rational, list[int]] = {row + 1: [] for row in range(min(elements, len(self.values)))}
        for index, span in enumerate(spans):
            for element in self.values[span]:
                if element in rows:
                    rows[element].append(index)
                elif not 0 < element <= elements or element.denominator > 1:
                    raise self.stray(span, element, elements, "element")
        costs = self.costs([span.start - 2 for span in spans])
        with located(lambda element: f"element {element + 1}"):
            return SetCoverInstance(sets, rows.values(), costs)

    def steiner(self) -> Instance:
        sets, elements = self.count(0, "the number of sets"), self.count(1, "the number of elements")
        self.expect_end(2 + 3 * elements)
        rows = []
        for start in range(2, len(self.values), 3):
            rows.append(self.indices(slice(start, start + 3), min(sets, MAX_SETS), "set"))
            if len(set(rows[-1])) < 3:
                raise InputError(f"{self.line(start)}: a triple must name three different sets")
        return SetCoverInstance(sets, rows)

    def matrix(self) -> Instance:
        lines = list(filter(str.strip, self.text.splitlines()))
        header = len(lines[0].split()) if lines else 0
        if header > 3 or len(self.values) - header != len(lines) - 1:
            raise _Misfit("it needs a first line `jobs machines k`, and then one time on each line")
        if header > 1:
            jobs, machines = self.count(0, "the number of jobs"), self.count(1, "the number of machines")
            if not jobs or not machines:
                raise _Misfit("its first line gives no jobs or no machines")
            self.expect_end(header + jobs * machines)
        elif self.machines is None:
            raise _Misfit(
                "it has no first line `jobs machines k`; give the number of machines with --machines"
            )
        elif len(self.values) % self.machines:
            raise InputError(f"{len(self.values)} times do not make whole jobs on {self.machines} machines")
        else:
            header, machines = 0, self.machines
        starts = range(header, len(self.values), machines)
        rows = [self.values[start : start + machines] for start in starts]
        with located(lambda job: self.line(starts[job] + rows[job].index(min(rows[job])))):
            return LoadBalancingInstance(rows, machines)


LAYOUTS: dict[Format, Callable[[_Numbers], Instance]] = {
    Format.SCP: _Numbers.scp,
    Format.RAIL: _Numbers.rail,
    Format.STEINER: _Numbers.steiner,
    Format.MATRIX: _Numbers.matrix,
}


def read_published(text: str, layouts: Sequence[Format], machines: int | None) -> Instance:
    """Read a file in the one of `layouts` that it fits."""
    source = _Numbers(text, machines)
    read: dict[Format, Instance] = {}
    faults: dict[Format, InputError] = {}
    for layout in layouts:
        try:
            read[layout] = LAYOUTS[layout](source)
        except InputError as error:
            faults[layout] = error
    if read:
        first, *others = read.values()
        if any(other != first for other in others):
            raise InputError(f"it fits {' and '.join(read)}, with different meanings; name one with --format")
        return first
    near = {layout: fault for layout, fault in faults.items() if not isinstance(fault, _Misfit)} or faults
    if len(near) == 1:
        ((layout, fault),) = near.items()
        raise InputError(f"{fault} (read as {layout})")
    causes = "".join(f"\n  as {layout}: {fault}" for layout, fault in near.items())
    raise InputError(f"it fits no layout; --format names one{causes}")
