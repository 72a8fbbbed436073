"""Jobs as a table, or as a log."""

from deltaphi.reference.errors import InputError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.problems.flow_time.instance import jobs_from_text
from deltaphi.reference.problems.flow_time.swf import is_log, read_swf
from deltaphi.reference.readers.columns import find_columns
from deltaphi.reference.readers.layouts import TableLayout, TextLayout
from deltaphi.reference.readers.options import Format, ReadOptions
from deltaphi.reference.readers.table import Table

_KEYS = ("release", "size")


def _table(table: Table, options: ReadOptions) -> Instance:
    """The columns of other names are left out, unless the options choose two of them."""
    columns = [] if options.columns is None else find_columns(table, options.columns)
    if options.columns is not None and len(columns) != len(_KEYS):
        raise InputError("for a table of jobs, --columns gives two columns: the release, and then the size")
    if not columns or {table.names[column] for column in columns} == set(_KEYS):
        columns = list(map(table.column, _KEYS))
    table.note_read(columns)
    release, size = columns
    return jobs_from_text([row[release] for row in table.rows], [row[size] for row in table.rows], table.line)


def _marked(table: Table, options: ReadOptions) -> int:
    """A name such as `size (s)` leads to the message that names the columns needed."""
    if set(_KEYS) <= set(table.names):
        return 2
    return any(name.startswith(_KEYS) for name in table.names)


LAYOUTS = (
    TableLayout(Format.JOBS, _table, lambda options: _KEYS, _marked),
    TextLayout(Format.SWF, read_swf, is_log, ".swf"),
)
