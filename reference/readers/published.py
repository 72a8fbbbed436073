"""Files that are nothing but numbers, as benchmarks are published."""

from itertools import accumulate

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import Rational, abbreviate
from deltaphi.reference.readers.cells import numbers


class MisfitError(InputError):
    """The counts in a file do not add up to its length, so it is likely to be in another layout."""


class Numbers:
    """The whitespace-separated numbers of a file, with methods that read them as counts, lists and indices.

    `machines` is the reading option of that name.
    """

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
            raise MisfitError(f"the file ends before {what}")
        raise MisfitError(f"{self.line(position)}: {what} is {abbreviate(value)}, which is not a count")

    def expect_end(self, position: int) -> None:
        if position != len(self.values):
            raise MisfitError(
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
