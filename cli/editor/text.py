"""Places in a text. The parser counts characters, and editors count lines and UTF-16 units."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple


class Span(NamedTuple):
    """A stretch of a text, in characters from its beginning."""

    start: int
    end: int


class Text:
    """An editor's text. `plain` has the same lines and columns, but no byte-order mark and no CR."""

    def __init__(self, written: str) -> None:
        self.rows = re.split(r"\r\n?|\n", re.sub(r"\A\ufeff", " ", written))
        self.plain = "\n".join(self.rows)
        self.starts = list(accumulate((len(row) + 1 for row in self.rows[:-1]), initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the UTF-16 column of an offset, both from 0. In "𝑥 + y", y is in column 5."""
        line = bisect_right(self.starts, offset) - 1
        return line, sum(map(_units, self.rows[line][: offset - self.starts[line]]))

    def offset(self, line: int, column: int) -> int:
        """The offset of a position. One past the end of its line, or of the text, stands for that end."""
        if line >= len(self.rows):
            return len(self.plain)
        return self.starts[line] + bisect_right(list(accumulate(map(_units, self.rows[line]))), column)


def _units(character: str) -> int:
    return 2 if ord(character) > 0xFFFF else 1
