"""Requests as the rows of a text or CSV file."""

from collections.abc import Sequence
from typing import Any

from deltaphi.reference.display import counted
from deltaphi.reference.domains import Choices, Domain, Items, Subsets, Tuples
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.numbers.text import quote
from deltaphi.reference.problem import Problem, replaces
from deltaphi.reference.readers.cells import convert, located
from deltaphi.reference.readers.json_instances import decode_json
from deltaphi.reference.readers.options import Format, ReadOptions
from deltaphi.reference.readers.table import is_numeric, name_of, separated, split_rows
from deltaphi.reference.rules import Rules

HEADINGS = frozenset({"request", "requests", "item", "items", "page", "pages", "block", "blocks", "key"})
"""The names that mark the column of requests."""

_TOP = 20
_Rows = Sequence[Sequence[str]]


def read_requests(text: str, is_table: bool, options: ReadOptions, setting: Problem) -> RequestInstance:
    """Read a request from each row. A tuple or a set takes the row's cells as its entries."""
    rules = Rules(setting)
    if replaces(type(setting), "read_requests"):
        return RequestInstance(setting, rules.call("read_requests", text))
    if options.format not in (None, Format.CSV):
        raise InputError(f"--format {options.format} is for another problem; requests are json or csv")
    domain, requests = rules.requests, list[Any]()
    if _has_entries(domain) and text.lstrip().startswith("["):
        numbered = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
        lines = [number for number, _ in numbered]
        requests = convert([line for _, line in numbered], decode_json, lambda row: f"line {lines[row]}")
    else:
        rows, lines, _ = split_rows(*separated(text))
        if not (is_table or options.format) and max(map(len, rows), default=0) == 1:
            rows = [cell.split() for (cell,) in rows] if " " in text else rows
        top, columns = _start_and_columns(rows, lines, domain, options.columns, is_table)
        requests, lines = _requests(rows[top:], lines[top:], domain, columns), lines[top:]
    with located(lambda row: f"line {lines[row]}"):
        return RequestInstance(setting, requests)


def _has_entries(domain: Domain) -> bool:
    if isinstance(domain, Choices):
        return all(isinstance(member, tuple | frozenset) for member in domain.members())
    return isinstance(domain, Tuples | Subsets)


def _start_and_columns(
    rows: _Rows, lines: Sequence[int], domain: Domain, asked: Sequence[str] | None, is_table: bool
) -> tuple[int, list[int] | None]:
    """The first row of requests, and the columns that hold them, or None for all."""
    top = [list(map(name_of, row)) for row in rows[:_TOP]]
    names = None if asked is None else [name_of(name) for name in asked]
    by_number = names is not None and all(name.isdecimal() and int(name) > 0 for name in names)
    if names is not None and not by_number:
        for start, row in enumerate(top, 1):
            if all(row.count(name) == 1 for name in names):
                return start, list(map(row.index, names))
        raise InputError(f"no header has exactly one column named {' and '.join(map(quote, names))}")
    columns = None if names is None else [int(name) - 1 for name in names]
    for start, row in enumerate(top, 1):
        marked = [column for column, name in enumerate(row) if name in HEADINGS]
        if len(marked) == 1 and not _has_entries(domain):
            column = marked[0]
            if not any(row[column] in later[column : column + 1] for later in top[start:]):
                return start, columns or marked
        if any(map(is_numeric, row)) or (len(row) == 1 and " " not in row[0]):
            break
    # Rows of words above rows with numbers are a title or a header, unless they may be requests.
    start = next((place for place, row in enumerate(top) if any(map(is_numeric, row))), 0)
    picked = _requests(rows[:start], lines, domain, columns, strict=False)
    if not any(_is_request(domain, request) for request in picked):
        if start and isinstance(domain, Subsets) and columns is None and len(rows[start - 1]) > 1:
            raise InputError(f"line {lines[start - 1]}: name the columns of a set's members with --columns")
        if start or not (is_table and isinstance(domain, Items) and names is None and top):
            return start, columns
    if names is None and isinstance(domain, Items) and len(top[0]) == 1:
        stands_out = start and all(any(map(is_numeric, row)) for row in top[start:])
        if stands_out or (is_table and rows[0] not in rows[1:]):
            raise InputError(
                f"line {lines[0]}: {quote(rows[0][0])} may be a header or a request; "
                "give its name to --columns if it is a header, or else --columns 1"
            )
    return 0, columns


def _is_request(domain: Domain, written: object) -> bool:
    try:
        domain.read(written)
    except InputError:
        return False
    return True


def _requests(
    rows: _Rows, lines: Sequence[int], domain: Domain, columns: list[int] | None, strict: bool = True
) -> list[Any]:
    """Each row's cell, or list of cells. If it is not `strict`, a row of the wrong length is passed over."""
    whole = _has_entries(domain)
    if columns is None and whole:
        return [row if all(row) else _without_padding(row) for row in rows]
    if columns is not None and len(columns) > 1 and not whole:
        raise InputError(f"a request is one value, but --columns names {len(columns)}")
    widths = set(map(len, rows))
    fitting = widths & {1} if columns is None else {width for width in widths if width > max(columns)}
    if strict and widths != fitting:
        place, row = next(
            (line, row) for line, row in zip(lines, rows, strict=False) if len(row) not in fitting
        )
        advice = "a row holds one request; --columns names its column" if columns is None else "too few"
        raise InputError(f"line {place}: the row has {counted(len(row), 'cell')}: {advice}")
    if whole:
        return [[row[column] for column in columns or ()] for row in rows if len(row) in fitting]
    column = columns[0] if columns else 0
    return [row[column] for row in rows if len(row) in fitting]


def _without_padding(row: Sequence[str]) -> Sequence[str]:
    """A spreadsheet fills the shorter rows with empty cells."""
    return row[: max(place for place, cell in enumerate(row, 1) if cell.strip())]
