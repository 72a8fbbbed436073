"""Requests as the rows of a text or CSV file."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any
from unicodedata import normalize

from deltaphi.reference.domains import Choices, Domain, Subsets, Tuples
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.numbers.text import quote
from deltaphi.reference.problem import Problem, replaces
from deltaphi.reference.readers.cells import convert, located
from deltaphi.reference.readers.columns import LABEL, NO_VALUE, data_columns, names_among
from deltaphi.reference.readers.json_instances import decode_json
from deltaphi.reference.readers.options import Format, ReadOptions
from deltaphi.reference.readers.table import (
    TOP,
    Rows,
    Table,
    column_name,
    is_numeric,
    name_of,
    read_table,
    without_comments,
)
from deltaphi.reference.rules import Rules

HEADINGS = frozenset({"request", "requests", "item", "items", "page", "pages", "block", "blocks", "key"})
"""The names that mark the column of requests."""

_FAULTY_NUMBER = re.compile(r"^#\w|^\W*\d|^(?:about|approx\.?|ca\.?) \d|\d[.,]\d")
_EMPTY_CELL = re.compile(r'^""(?=\r?$)', re.MULTILINE)  # Unlike a blank line, a row with one empty cell.
_NO_ITEM = re.compile(r"#[A-Z]+[/!?]|```")  # The error of a spreadsheet, or the fence of a pasted block.


def read_requests(text: str, is_table: bool, options: ReadOptions, setting: Problem) -> Instance:
    """Read a request from each row. A tuple or a set takes the row's cells as its entries."""
    rules = Rules(setting)
    if replaces(type(setting), "read_requests"):
        return RequestInstance(setting, rules.call("read_requests", text))
    if options.format not in (None, Format.CSV):
        raise InputError(f"--format {options.format} is for another problem; requests are json or csv")
    domain = rules.requests
    if _has_entries(domain) and text.lstrip().startswith("["):
        return _read_json_lines(text, setting)
    is_table = is_table or options.format is not None
    text = text if is_table else without_comments(text)
    if '""' in text and (missing := _EMPTY_CELL.search(text)):
        raise InputError(f"line {len(text[: missing.end()].splitlines())}: the request is missing")

    def tidy(rows: Rows) -> Rows:
        if not is_table and " " in text and max(map(len, rows), default=0) == 1:
            rows = [cell.split() for (cell,) in rows]
        if _has_sets(domain):
            width = max(map(len, rows), default=0)
            rows = [row + [""] * (width - len(row)) for row in rows]
        return rows

    table = read_table(text, partial(_find_header, domain, options.columns, is_table), tidy)
    with located(table.line):
        instance = RequestInstance(setting, _requests(table, domain, options.columns))
    return instance.leaving_out(table.left_out)


def _read_json_lines(text: str, setting: Problem) -> Instance:
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]

    def place(row: int) -> str:
        return f"line {lines[row][0]}"

    with located(place):
        return RequestInstance(setting, convert([line for _, line in lines], decode_json, place))


def _has_entries(domain: Domain) -> bool:
    if isinstance(domain, Choices):
        return all(isinstance(member, tuple | frozenset) for member in domain.members())
    return isinstance(domain, Tuples | Subsets)


def _has_sets(domain: Domain) -> bool:
    """Whether the requests are sets, or otherwise differ in length, so that rows may be ragged."""
    if isinstance(domain, Choices) and _has_entries(domain):
        return any(isinstance(member, frozenset) for member in domain.members()) or (
            len(set(map(len, domain.members()))) > 1
        )
    return isinstance(domain, Subsets)


def _requests(table: Table, domain: Domain, chosen: Sequence[str | int] | None) -> list[Any]:
    if _has_sets(domain):
        if chosen is None and len(table.names) > 1 and any(table.names):
            # Under a header of members, a row such as 0,1 would say which of them are in the set.
            raise InputError("a row lists the members of a set; give the columns that hold them to --columns")
        blank = [line + 1 for line, after in pairwise(table.lines) if after > line + 1]
        if (empty := table.empty_line or next(iter(blank), None)) and frozenset() in domain:
            raise InputError(
                f"line {empty}: the row may be the empty set; remove it, or write rows such as []"
            )
        return [list(filter(str.strip, row)) for row in data_columns(table, chosen).rows]
    if _has_entries(domain):
        return list(data_columns(table, chosen, words=_words(domain)).rows)
    if chosen is None and len(marked := HEADINGS.intersection(table.names)) == 1:
        chosen = list(marked)
    data = data_columns(table, chosen)
    if len(data.names) > 1:
        raise InputError(f"a request is one value, not {len(data.names)}; give its column to --columns")
    cells = data.cells()
    below_header = any(table.names) and len(cells) > 2 and _is_open(domain)
    if below_header and not is_numeric(cells[0]) and all(map(is_numeric, cells[1:])):
        raise InputError(
            f"{data.line(0)}: {quote(cells[0])} alone is no number, and may belong to the header"
        )
    if _is_open(domain):
        _refuse_stray_items(data, cells)
    return cells


def _refuse_stray_items(data: Table, cells: list[str]) -> None:
    """Among numbered items, refuse a cell that is one more by accident: `NaN`, or `1.0` beside `1`."""
    distinct = dict.fromkeys(cells)
    others = [cell for cell in distinct if not (cell.isascii() and cell.isdigit())]
    if len(others) == len(distinct):
        return
    words = [cell for cell in others if not is_numeric(cell)]
    if words and all(name_of(word) in NO_VALUE or _NO_ITEM.match(word) for word in words):
        cause = (
            f"{quote(words[0])} stands among numbers, and may be no request; remove it, or rename the item"
        )
        raise InputError(f"{data.line(cells.index(words[0]))}: {cause}")
    for cell in others:
        if (plain := re.sub(r"(?<=\d)\.0+$", "", normalize("NFKC", cell))) != cell and plain in distinct:
            cause = (
                f"{quote(cell)} and {quote(plain)} may be one item or two; write them alike, or rename one"
            )
            raise InputError(f"{data.line(cells.index(cell))}: {cause}")


def _words(domain: Domain) -> set[str]:
    """The words that an entry of a request may be."""
    if isinstance(domain, Tuples):
        return set().union(*map(_words, domain.entries))
    members = domain.members() if isinstance(domain, Choices) else ()
    entries = (entry for member in members for entry in (member if isinstance(member, tuple) else [member]))
    return {name_of(entry) for entry in entries if isinstance(entry, str)}


def _find_header(
    domain: Domain, chosen: Sequence[str | int] | None, is_table: bool, rows: Rows
) -> tuple[int, bool]:
    """The index of the row at which the requests' table starts, and whether that row is a header.

    A request may itself be a word, so a row of words counts as a header only on further evidence.
    """

    def may_be_request(index: int) -> bool:
        return not _is_title(rows, index) and _is_request(domain, rows[index])

    top = [[name for name in map(column_name, row) if name] for row in rows[:TOP]]
    if names := names_among(chosen):
        for index, row in enumerate(top):
            if names <= set(row):
                return index, True
        raise InputError(f"no header names {' and '.join(map(quote, sorted(names)))}")
    words = next((index for index, row in enumerate(top) if any(map(is_numeric, row))), len(top))
    for index, row in enumerate(top[:words]):
        known = [name for name in row if name in HEADINGS or (len(row) > 1 and LABEL.fullmatch(name))]
        if known and not _recurs(rows, index):
            return index, True
        if may_be_request(index):
            break
    above_numbers = 0 < words < len(top)
    if above_numbers and not any(map(may_be_request, range(words))):
        # Only the first row below the titles can be the header. Later words are faulty requests.
        index = next((index for index in range(words) if not _is_title(rows, index)), words - 1)
        if (is_table or len(top[index]) > 1) and _are_names(top[index], _words(domain)):
            return index, True
    if _is_request(domain, rows[0]) and not _is_open(domain):
        return 0, False
    stands_out = above_numbers and all(any(map(is_numeric, row)) for row in top[words:])
    may_be_header = is_table and words and (chosen is None or len(rows[0]) > 1) and not _recurs(rows, 0)
    if stands_out or may_be_header:
        raise InputError(
            f"the first row, {quote(','.join(rows[0]))}, may be a header or a request. If it is a header, "
            "give --columns the names to read; if not, put a header such as `request` on top"
        )
    return 0, False


def _are_names(cells: Sequence[str], words: Collection[str]) -> bool:
    """Whether these may be names. `NaN`, `#DIV/0!` and `about 5` are rather faulty numbers."""
    return not any(cell in NO_VALUE or cell in words or _FAULTY_NUMBER.search(cell) for cell in cells)


def _is_title(rows: Rows, index: int) -> bool:
    """Whether a row is one phrase."""
    first, *others = rows[index]
    return " " in first.strip() and not "".join(others).strip()


def _recurs(rows: Rows, index: int) -> bool:
    """Whether a cell of this row stands again below it, as the name of a column would not."""
    cells = [(column, cell) for column, cell in enumerate(rows[index]) if cell.strip()]
    return any(row[column : column + 1] == [cell] for column, cell in cells for row in rows[index + 1 :])


def _is_request(domain: Domain, row: Sequence[str]) -> bool:
    cells = list(filter(str.strip, row))
    with suppress(InputError):
        domain.read(cells if _has_entries(domain) or len(cells) > 1 else cells[0])
        return True
    return False


def _is_open(domain: Domain) -> bool:
    """Whether any word at all may be a request, or an entry of one."""
    if isinstance(domain, Tuples):
        return all(map(_is_open, domain.entries))
    return _is_open(domain.of) if isinstance(domain, Subsets) else "any word at all" in domain
