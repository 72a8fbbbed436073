"""CSV files as spreadsheets and data frames save them."""

import csv
import io
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers.text import MAX_CHARACTERS
from deltaphi.reference.readers.cells import Value

# The header is looked for in this many rows.
_TOP = 20
# A summary of the table is looked for in this many last rows.
_BOTTOM = 6
_SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|])"?[^\S\n]*$', re.IGNORECASE | re.MULTILINE)
_QUOTED = re.compile(r'"[^"]*"')
_NUMERIC = re.compile(r"\s*[-+−]?[.,]?\d[-+\d.,/eE]*\s*")
_DECIMAL_COMMA = re.compile(r"\s*[-+−]?\d*,\d+(?:[eE][-+]?\d+)?\s*")
_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2},\d{3}\s*")
_DOTTED_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2}(?:\.\d{3})*\s*")
_AMOUNT = re.compile(r"[-+−]?\d*[./]\d+|[-−]\d+")
_LABELS = re.compile(
    r"#|unnamed: 0|t|no\.?|nr|(?:(?:job|task|step|round|row)[ _-]?)?(?:id|name|index|number)"
    r"|job|task|step|round|row|day|week|month|year|period|iteration|trial|epoch"
)
_REMARKS = {"date", "timestamp", "comment", "comments", "description", "note", "notes", "remark", "remarks"}
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?|sum")
_SUMMARY = re.compile(rf"(?:{_TOTAL.pattern}|mean|average|avg|median|min|max|count) *:?")


def name_of(cell: str) -> str:
    """Return a cell as it is compared with names and labels."""
    return cell.strip().casefold()


@dataclass
class Table:
    """Rows of equal length under a header, with the line on which each ends."""

    names: list[str]
    rows: list[list[str]]
    lines: list[int]
    # The first line below the header with separators and nothing else.
    empty_line: int | None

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

    def copy(self) -> "Table":
        return Table(list(self.names), list(map(list, self.rows)), self.lines, self.empty_line)

    def column(self, name: str) -> int:
        if self.names.count(name) != 1:
            found = ", ".join(repr(name[:40]) for name in self.names[:_TOP] if name) or "nothing"
            raise InputError(f"the header needs exactly one column {name!r}, but it names {found}")
        return self.names.index(name)

    def drop(self, column: int) -> None:
        for row in [self.names, *self.rows]:
            del row[column]

    def drop_labels(self, keep: str | None = None) -> None:
        """Drop the columns, other than `keep`, that number, name or remark on the rows."""
        for column, name in reversed(list(enumerate(self.names))):
            if name == keep or not any(self.names[:column] + self.names[column + 1 :]):
                continue
            if name in _REMARKS:
                self.drop(column)
            elif _TOTAL.fullmatch(name):
                raise InputError(f"column {column + 1}, {name!r}, may sum up the others; rename or remove it")
            elif _LABELS.fullmatch(name) or (column == 0 and not name):
                cells = {row[column].strip() for row in self.rows}
                if len(cells) < len(self.rows) or any(map(_AMOUNT.fullmatch, cells)):
                    raise InputError(
                        f"column {column + 1}, {name!r}, is named like a label but may hold data; "
                        "rename or remove it"
                    )
                if len(cells) > 2 and not self.rows[-1][column].strip():
                    raise InputError(
                        f"{self.line(-1)}: this row alone has no label, and may sum up the others; "
                        "label or remove it"
                    )
                self.drop(column)


def read_table(text: str, keys: Collection[str]) -> Table:
    """Split a CSV text. A row near the top that holds one of `keys` is the header."""
    text, separator = separated(text)
    rows, lines, empty_lines = split_rows(text, separator)
    if not rows:
        raise InputError("the table is empty")
    top, has_header = _find_header(rows[:_TOP], keys)
    names = [name_of(cell) if has_header else "" for cell in rows[top]]
    empty_line = next((line for line in empty_lines if line > lines[top]), None)
    table = Table(names, rows[top + has_header :], lines[top + has_header :], empty_line)
    _square(table, has_header)
    _refuse_summaries(table)
    if separator == ";" and "." in text:
        _refuse_dotted_thousands(table)
    if separator != "," and "," in text:
        _use_decimal_points(table)
    return table


def separated(text: str) -> tuple[str, str]:
    """Return the text without a first line such as `sep=;`, and its separator."""
    declared = _SEPARATOR_LINE.match(text)
    return (text[declared.end() :], declared[1]) if declared else (text, _separator(text))


def split_rows(text: str, separator: str) -> tuple[list[list[str]], list[int], list[int]]:
    """Return the rows that hold something, their lines, and the lines of separators alone."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CHARACTERS))
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows, lines, empty_lines = [], [], []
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
    lines = [_QUOTED.sub("", line) for line in islice(io.StringIO(text[:100_000], newline=""), 2 * _TOP)]
    counts = {separator: sum(separator in line.strip("\r\n") for line in lines) for separator in ";\t|,"}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ","


def is_numeric(cell: str) -> bool:
    """Whether a cell looks like a number."""
    return _NUMERIC.fullmatch(cell) is not None


def _find_header(rows: list[list[str]], keys: Collection[str]) -> tuple[int, bool]:
    """Return where the table starts, below any titles, and whether it starts with a header."""
    hits = [sum(name_of(cell) in keys for cell in row) for row in rows]
    if any(hits):
        return hits.index(max(hits)), True
    for index, row in enumerate(rows):
        if any(map(_NUMERIC.fullmatch, row)):
            break
        if "".join(row[1:]).strip():
            return index, True
    first = [cell.strip() for cell in rows[0]]
    if not any(map(_NUMERIC.fullmatch, first)):
        return 0, True
    numbering = [[str(start + column) for column in range(len(first))] for start in (0, 1)]
    indexed = [["", *numbers[:-1]] for numbers in numbering if len(first) > 2 or numbers[0] == "0"]
    if len(first) > 1 and (first in numbering or first in indexed):
        raise InputError("the first row may be data or may number the columns; put a row of names on top")
    return 0, False


def _square(table: Table, has_header: bool) -> None:
    """Refuse ragged rows, and drop empty cells to the right of the header."""
    while has_header and not table.names[-1]:
        table.names.pop()
    width = len(table.names)
    if set(map(len, table.rows)) - {width}:
        for index, row in enumerate(table.rows):
            if len(row) < width or "".join(row[width:]).strip() or (len(row) > width and not has_header):
                raise InputError(
                    f"{table.line(index)}: the row has length {len(row)}, but there are {width} columns"
                )
            del row[width:]


def _refuse_summaries(table: Table) -> None:
    """Refuse a row such as `Total`. A word that recurs in its column describes rows of data instead."""
    for row in range(len(table.rows))[-_BOTTOM:]:
        for column, cell in enumerate(table.rows[row]):
            if _SUMMARY.fullmatch(name_of(cell)) and sum(other[column] == cell for other in table.rows) == 1:
                raise InputError(
                    f"{table.line(row)}: this row sums up the others; remove it, or rename {cell.strip()!r}"
                )


def _refuse_dotted_thousands(table: Table) -> None:
    """Where semicolons separate cells, a spreadsheet writes fifteen hundred as 1.500."""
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
    for row in table.rows:
        row[:] = [cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell for cell in row]
