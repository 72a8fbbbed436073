"""Where a table starts, below any titles, and whether it starts with a header."""

import re
from collections.abc import Collection

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers.text import is_number, quote
from deltaphi.reference.readers.columns import LABEL, NO_VALUE
from deltaphi.reference.readers.table import TOP, Rows, column_name, is_numeric, name_of

_COUNTS = re.compile(r"\s*\d+(?: +\d+)+\s*")


def find_header(keys: Collection[str], rows: Rows) -> tuple[int, bool]:
    """The index of the row at which a table of numbers starts, and whether that row is a header.

    The header is the row near the top with the most of `keys`, or else the first row of words. If the first
    row could be either data or column numbers, this raises an InputError.
    """
    hits = [(sum(column_name(cell) in keys for cell in row), not _is_comment(row)) for row in rows[:TOP]]
    if max(hits)[0]:
        return hits.index(max(hits)), True
    for first_cell, *others in rows[:TOP]:
        if _COUNTS.fullmatch(first_cell) and not any(map(is_numeric, others)):
            raise InputError(
                f"the row {quote(first_cell)} seems to be of a published layout, which holds numbers "
                "and spaces alone; remove any quotes and separators, and begin each title with '# '"
            )
    for index, row in enumerate(rows[:TOP]):
        if _holds_values(row):
            break
        is_title = _is_comment(row) and index + 1 < len(rows) and not _holds_values(rows[index + 1])
        if "".join(row[1:]).strip() and not is_title:
            return index, True
    first = list(map(column_name, rows[0]))
    if not _holds_values(first):
        return 0, True
    below = name_of(rows[1][0]) if len(rows) > 1 else ""
    if LABEL.fullmatch(first[0]) and below != first[0]:
        return 0, True  # Such as `year,1,2,3`.
    numbering = [[str(start + column) for column in range(len(first))] for start in (0, 1)]
    indexed = [numbers[:-1] for numbers in numbering if len(first) > 2 or numbers[0] == "0"]
    is_word = not is_numeric(first[0]) and first[0] not in NO_VALUE
    if (
        (len(first) > 1 and first in numbering)
        or ((is_word or not first[0]) and first[1:] in indexed)
        or (is_word and is_number(below))
    ):
        raise InputError("the first row may be data or may number the columns; put a row of names on top")
    return 0, False


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("# ")


def _holds_values(row: list[str]) -> bool:
    """Whether a row is data and no header: it has a number, or only cells such as `NaN`."""
    return any(map(is_numeric, row)) or NO_VALUE.issuperset(map(name_of, row))
