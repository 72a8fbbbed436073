"""Deciding which columns of a table hold data, without guessing.

Two kinds are left out: a first column that labels the rows, and a column of text whose name is that of a
label or a remark. If a column of numbers could be either data or a label, an error asks the user to choose
with `--columns`.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers import parse_rational
from deltaphi.reference.numbers.text import is_number, quote
from deltaphi.reference.readers.table import Table, column_name, name_of

LABEL = re.compile(
    r"#|unnamed: 0|no\.?|nr|(?:(?:job|task|step|round|row)[ _-]?)?(?:id|name|index|number)"
    r"|job|task|step|round|row|day|week|month|year|period|iteration|trial|epoch"
)
"""The names of a column that numbers or names the rows."""
_REMARK = re.compile(r"date|timestamp|description|(?:comment|note|remark)s?")
_LIKE_A_LABEL = re.compile(
    r"t|unnamed: .*|level_\d+|.*[ _-]id|(?:(?:job|task|step|round|row)[ _-]?)?(?:idx|num|no\.?|nr\.?|#)"
)
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?|sum")
NO_VALUE = {"", "-", "?", "inf", "infinity", "na", "n/a", "nan", "none", "null"}
"""Cells that are neither text nor a number."""
_POSITIONS = re.compile(r"([0-9]{1,9})(?:(-)([0-9]{1,9})?)?")
_LEAST_COUNTED = 3  # Two numbers are too often 1 and 2 by chance.


def data_columns(
    table: Table, chosen: Sequence[str | int] | None, apart: Collection[int] = (), words: Collection[str] = ()
) -> Table:
    """The table cut down to its data: the columns that the user has `chosen`, or else those detected.

    The columns in `apart` are dropped too, since the caller reads them itself. `words` count as numbers, as
    `yes` does among votes.
    """
    columns = range(len(table.names)) if chosen is None else find_columns(table, chosen)
    kept = [column for column in columns if column not in apart]
    if chosen is None and len(table.names) > 1:
        kept = [column for column in kept if not _is_left_out(table, column, words)]
        if doubts := {column: doubt for column in kept if (doubt := _doubt(table, column))}:
            raise _question(table, doubts, kept)
    if not kept:
        raise InputError("the table has no column of data")
    table.note_read([*kept, *apart])
    return table.only(kept)


def find_columns(table: Table, chosen: Sequence[str | int]) -> list[int]:
    """The indices of columns given by name, by position from 1, or by a range such as `2-5` or `2-`."""
    named = [isinstance(word, str) and column_name(word) in table.names for word in chosen]
    found: list[int] = []
    for word, is_name in zip(chosen, named, strict=True):
        positions = None if all(named) else _POSITIONS.fullmatch(name_of(str(word)))
        if positions is None:
            found.append(table.column(column_name(str(word))))
            continue
        if is_name:
            raise InputError(f"--columns: {quote(word)} may be a name or a position; give names alone")
        first, width = int(positions[1]), len(table.names)
        last = int(positions[3] or width) if positions[2] else first
        if not 1 <= first <= last <= width:
            raise InputError(f"--columns: {quote(word)} is not among the columns, which are 1 to {width}")
        found += range(first - 1, last)
    if len(set(found)) < len(found):
        raise InputError("--columns gives a column twice")
    return found


def names_among(chosen: Sequence[str | int] | None) -> set[str]:
    """Those of the chosen columns that are no positions, and so mark the header."""
    return {name for word in chosen or () if not _POSITIONS.fullmatch(name := column_name(str(word)))}


def _is_left_out(table: Table, column: int, words: Collection[str]) -> bool:
    name = table.names[column]
    is_label = LABEL.fullmatch(name) or (column == 0 and not name and any(table.names))
    if not (is_label or _REMARK.fullmatch(name) or _LIKE_A_LABEL.fullmatch(name)):
        return False
    cells = [row[column].strip() for row in table.rows]
    if is_label and len(cells) > 2 and all(cells[:-1]) and not cells[-1]:
        raise InputError(
            f"{table.line(-1)}: this row alone has no label, and may sum up the others; label or remove it"
        )
    counts = Counter(cells)
    if is_label and column == 0 and len(counts) == len(cells) and "".join(cells).isdigit():
        return True
    filled = [cell for cell in counts if cell.casefold() not in NO_VALUE]
    numbers = sum(counts[cell] for cell in filled if cell.casefold() in words or is_number(cell))
    return not numbers or 2 * numbers < sum(map(counts.__getitem__, filled))


def _doubt(table: Table, column: int) -> str | None:
    """Why a column that is not left out may still be no data."""
    name = table.names[column]
    if _TOTAL.fullmatch(name):
        return "may sum up the others"
    if _REMARK.fullmatch(name):
        return "is named like a remark but may hold data"
    if LABEL.fullmatch(name) or _LIKE_A_LABEL.fullmatch(name) or (not name and any(table.names)):
        return "is named like a label but may hold data" if name else "has no name but may hold data"
    if column == 0 and _counts_up(table):
        return "counts up by one, and may number the rows"
    return None


def _counts_up(table: Table) -> bool:
    start = None
    for count, row in enumerate(table.rows):
        try:
            value = parse_rational(row[0])
        except InputError:
            return False
        start = value if start is None else start
        if value != start + count or start < 0 or start.denominator != 1:
            return False
    return len(table.rows) >= _LEAST_COUNTED


def _question(table: Table, doubts: dict[int, str], kept: list[int]) -> InputError:
    def option(columns: list[int]) -> str:
        runs = [[n + 1 for _, n in run] for _, run in groupby(enumerate(columns), lambda at: at[1] - at[0])]
        # A lone number could be the name of another column.
        alone = [run for run in runs if len(run) == 1 and str(run[0]) not in table.names]
        return "--columns " + ",".join(str(run[0]) if run in alone else f"{run[0]}-{run[-1]}" for run in runs)

    causes = []
    for column, doubt in list(doubts.items())[:5]:
        name = f", {quote(table.headings[column])}," if table.names[column] else ""
        causes.append(f"column {column + 1}{name} {doubt}")
    them = "it" if len(doubts) == 1 else "them"
    answers = [f"{option(kept)} reads {them} as data"]
    if certain := [column for column in kept if column not in doubts]:
        answers.append(f"{option(certain)} leaves {them} out")
    return InputError(f"{'; '.join(causes)}. Say which columns to read: {', and '.join(answers)}")
