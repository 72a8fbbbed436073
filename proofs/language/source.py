"""Text that is being read, the limits on it, and errors that point into it."""

from typing import NamedTuple

from deltaphi.reference.errors import InputError

MAX_FILE_BYTES = 1_000_000
MAX_LENGTH = 20_000  # Characters in a claim, or in a line of a proof file with its continuations.
MAX_BLOCKS = 2_000
MAX_LINES = 2_000  # In one block, not counting continuations.
MAX_NESTING = 64
MAX_STEP_NESTING = 12
MAX_DIGITS = 2_000  # Also the largest exponent, as in 1e-2000.
MAX_NAME_LENGTH = 100
MAX_SIZE = 100_000  # Nodes in a formula, once every `let` is written out.
MAX_EXPANSION = 500_000  # Nodes in all the uses of `let` names in one block.

_CONTEXT = 60  # Characters shown on each side of a caret.


class Source(NamedTuple):
    """A text and what to call it: a file's path, or words such as "the claim"."""

    name: str
    text: str
    is_file: bool = False

    def require_short(self, start: int, end: int) -> None:
        """Refuse a formula that is longer than the limit."""
        if end - start > MAX_LENGTH:
            raise self.error(start, f"this is longer than the limit of {MAX_LENGTH:,} characters")

    def line(self, position: int) -> str:
        """The line that a position lies in."""
        return self.text[self.text.rfind("\n", 0, position) + 1 :].partition("\n")[0]

    def is_pasted(self, position: int) -> bool:
        """Whether the line seems pasted from a typeset page, which turns x² into x2.

        It does if it has one of the signs −, ≤ and ≥, but no `^`, ², ³ or ⁿ.
        """
        line = self.line(position)
        return any(sign in line for sign in "−≤≥") and not any(mark in line for mark in "^²³ⁿ")

    def error(self, position: int, cause: str) -> InputError:
        """An error that shows the line, with a caret under the position."""
        start = self.text.rfind("\n", 0, position) + 1
        number, column = self.text.count("\n", 0, start) + 1, position - start + 1
        before = self.text[start:position]
        after = self.text[position : position + _CONTEXT + 1].partition("\n")[0]
        before = before if len(before) <= _CONTEXT else "..." + before[-_CONTEXT:]
        after = after if len(after) <= _CONTEXT else after[:_CONTEXT] + "..."
        shown = "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in before + after)
        if self.is_file:
            place = f"{self.name}:{number}:{column}"
        else:
            place = f"{self.name}, {f'line {number}, ' if number > 1 else ''}column {column}"
        return InputError(f"{place}: {cause}\n  {shown.rstrip()}\n  {' ' * len(before)}^")
