"""CSV files as spreadsheets and data frames save them."""

import csv
import io
import re
from collections.abc import Callable, Collection, MutableSequence, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers.text import MAX_CHARACTERS
from deltaphi.reference.readers.cells import Value
from deltaphi.reference.readers.packed import PackedRows

TOP = 20
"""The header is looked for in this many rows."""
# A summary of the table is looked for in this many last rows.
_BOTTOM = 6
# Rows are packed if they have more characters than this on average.
_WIDE = 200
_SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|])"?[^\S\n]*$', re.IGNORECASE | re.MULTILINE)
_QUOTED = re.compile(r'(?<![^,;|\s])"(?:[^"]++|"")*+"?')
_NUMERIC = re.compile(r"\s*[-+−]?[.,]?\d[-+\d.,/eE]*\s*")
_DECIMAL_COMMA = re.compile(r"\s*[-+−]?\d*,\d+(?:[eE][-+]?\d+)?\s*")
_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2},\d{3}\s*")
_DOTTED_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2}(?:\.\d{3})*\s*")
_SUMMARY = re.compile(r"(?:(?:grand |sub-?)?totals?|sum|mean|average|avg|median|min|max|count) *:?")
# With `++` at its end, Python before 3.11.5 would also take the `#` of a request such as `#12`.
_COMMENTS = re.compile(r"(?:\s*+#(?: [^\r\n]*+)?(?:\r\n?|\n))+")
_MARK = re.compile(r"^#\s*(?=[^\W\d])")

Rows = MutableSequence[list[str]]


def name_of(cell: str) -> str:
    """Return a cell as it is compared with names and labels."""
    return cell.strip().casefold()


def column_name(heading: str) -> str:
    """Return a heading as it is compared. `# job` is `job`, since numpy writes its header as a comment."""
    return _MARK.sub("", name_of(heading))


def without_comments(text: str) -> str:
    """The text with blank lines in place of the first ones that begin `# `."""
    comments = _COMMENTS.match(text)
    return "\n" * len(comments[0].splitlines()) + text[comments.end() :] if comments else text


@dataclass
class Table:
    """Rows of equal length under a header, with the line on which each ends."""

    headings: list[str]
    rows: Rows
    lines: list[int]
    # The first line below the header with separators and nothing else.
    empty_line: int | None
    left_out: tuple[str, ...] = ()

    @cached_property
    def names(self) -> list[str]:
        return list(map(column_name, self.headings))

    def line(self, row: int) -> str:
        return f"line {self.lines[row]}"

    def place(self, cell: int) -> str:
        """Name the place of an entry of `cells()`."""
        row, column = divmod(cell, len(self.names))
        name = self.names[column]
        return f"{self.line(row)}, column {name[:40]!r}" if name else f"{self.line(row)}, column {column + 1}"

    def cells(self) -> list[str]:
        return list(chain.from_iterable(self.rows))

    def in_rows(self, values: Sequence[Value]) -> list[Sequence[Value]]:
        """What was read from `cells()`, row by row."""
        width = len(self.names)
        return [values[start : start + width] for start in range(0, len(values), width)]

    def column(self, name: str) -> int:
        if self.names.count(name) != 1:
            found = ", ".join(repr(name[:40]) for name in self.names[:TOP] if name) or "nothing"
            raise InputError(f"the header needs exactly one column {name!r}, but it names {found}")
        return self.names.index(name)

    def note_read(self, columns: Collection[int]) -> None:
        """Record that all other columns are left out. One with no name goes by its position."""
        others = sorted(set(range(len(self.headings))).difference(columns))
        self.left_out = tuple(self.headings[column] or str(column + 1) for column in others)
        if 0 in others:
            self._refuse_commented_rows()

    def _refuse_commented_rows(self) -> None:
        """A `#` before a cell that is not read would have no effect. Labels such as `#1` all have one."""
        marked = [index for index, row in enumerate(self.rows) if row[0].startswith("#")]
        if 0 < len(marked) < len(self.rows):
            raise InputError(
                f"{self.line(marked[0])}: the row may be data or commented out; remove the row, or its '#'"
            )

    def only(self, columns: Sequence[int]) -> "Table":
        """A table of these columns, in this order."""
        if list(columns) == list(range(len(self.headings))):
            return self
        kept = ([row[column] for column in columns] for row in self.rows)
        rows = PackedRows(kept) if isinstance(self.rows, PackedRows) else list(kept)
        headings = [self.headings[column] or f"{column + 1}" for column in columns]
        return Table(headings, rows, self.lines, self.empty_line)


def read_table(
    text: str,
    find_header: Callable[[Rows], tuple[int, bool]],
    tidy: Callable[[Rows], Rows] = lambda rows: rows,
) -> Table:
    """Split a CSV text. `tidy` may change the cells of the rows first.

    `find_header` says where the table starts, below any titles, and whether it starts with a header.
    """
    declared = _SEPARATOR_LINE.match(text)
    text, separator = (text[declared.end() :], declared[1]) if declared else (text, _separator(text))
    rows, lines, empty_lines = _split(text, separator)
    if not (rows := tidy(rows)):
        raise InputError("the table is empty")
    top, has_header = find_header(rows)
    headings = [cell.strip() if has_header else "" for cell in rows[top]]
    empty_line = next((line for line in empty_lines if line > lines[top]), None)
    while has_header and not headings[-1]:
        headings.pop()
    first = top + 1 if has_header else top
    table = Table(headings, rows[first:], lines[first:], empty_line)
    _square(table, has_header)
    _refuse_summaries(table)
    if separator == ";" and "." in text:
        _refuse_dotted_thousands(table)
    if separator != "," and "," in text:
        _use_decimal_points(table)
    return table


def _split(text: str, separator: str) -> tuple[Rows, list[int], list[int]]:
    """Return the rows that hold something, their lines, and the lines of separators alone."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CHARACTERS))
    # A StringIO would take four bytes for each character.
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    rows: Rows = PackedRows() if len(text) > _WIDE * (text.count("\n") + text.count("\r") + 1) else []
    lines, empty_lines = [], []
    try:
        for row in reader:
            if row and (row[0].strip() or "".join(row).strip()):
                rows.append(row)
                lines.append(reader.line_num)
            elif len(row) > 1:
                empty_lines.append(reader.line_num)
    except MemoryError:
        # Python 3.11 spins for ever if it cannot allocate while it leaves a handler.
        rows.clear()
        raise
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: not valid CSV: {error}") from None
    return rows, lines, empty_lines


def _separator(text: str) -> str:
    """Return the separator that most early lines hold. A comma loses ties: it may be a decimal mark."""
    lines = list(islice(io.StringIO(_QUOTED.sub("", text[:100_000]), newline=""), 2 * TOP))
    counts = {separator: sum(separator in line.strip("\r\n") for line in lines) for separator in ";\t|,"}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ","


def is_numeric(cell: str) -> bool:
    """Whether a cell looks like a number."""
    return _NUMERIC.fullmatch(cell) is not None


def _square(table: Table, has_header: bool) -> None:
    """Refuse ragged rows, and drop empty cells to the right of the header."""
    width = len(table.names)
    widths = table.rows.widths() if isinstance(table.rows, PackedRows) else set(map(len, table.rows))
    if widths - {width}:
        for index, row in enumerate(table.rows):
            if len(row) < width or "".join(row[width:]).strip() or (len(row) > width and not has_header):
                raise InputError(
                    f"{table.line(index)}: the row has length {len(row)}, but there are {width} columns"
                )
            table.rows[index] = row[:width]


def _refuse_summaries(table: Table) -> None:
    """Refuse a row such as `Total`. A word that recurs in its column describes rows of data instead."""
    for row in range(len(table.rows))[-_BOTTOM:]:
        for column, cell in enumerate(table.rows[row]):
            if _SUMMARY.fullmatch(name_of(cell)) and sum(other[column] == cell for other in table.rows) == 1:
                if len(table.names) == 1 and not is_numeric(table.rows[0][0]):
                    return  # In a list of words, it is one more word.
                raise InputError(
                    f"{table.line(row)}: this row sums up the others; remove it, or rename {cell.strip()!r}"
                )


def _refuse_dotted_thousands(table: Table) -> None:
    """Refuse a table whose points may all separate thousands, as in 1.500 for fifteen hundred.

    Spreadsheets write that where semicolons separate the cells.
    """
    cells = table.cells()
    dotted = [index for index, cell in enumerate(cells) if "." in cell and _NUMERIC.fullmatch(cell)]
    if dotted and all(_DOTTED_THOUSANDS.fullmatch(cells[index]) for index in dotted):
        raise InputError(
            f"{table.place(dotted[0])}: the point in {cells[dotted[0]].strip()!r} may separate thousands; "
            "save the file without such separators, or with commas between its cells"
        )


def _use_decimal_points(table: Table) -> None:
    """Rewrite decimal commas. If they could separate thousands they stay, and are refused as numbers."""
    numeric = list(filter(_NUMERIC.fullmatch, table.cells()))
    if any("." in cell for cell in numeric) or all(
        _THOUSANDS.fullmatch(cell) for cell in numeric if "," in cell
    ):
        return
    for index, row in enumerate(table.rows):
        table.rows[index] = [
            cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell for cell in row
        ]
