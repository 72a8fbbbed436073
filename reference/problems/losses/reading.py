"""Losses as a table, with a column for each expert."""

from functools import cache

from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers import parse_rational
from deltaphi.reference.problems.losses.instance import LossesInstance
from deltaphi.reference.readers.cells import convert, located
from deltaphi.reference.readers.columns import data_columns
from deltaphi.reference.readers.layouts import TableLayout
from deltaphi.reference.readers.options import Format, ReadOptions
from deltaphi.reference.readers.table import Table


def _table(table: Table, options: ReadOptions) -> Instance:
    table = data_columns(table, options.columns)
    losses = convert(table.cells(), cache(parse_rational), table.place)
    with located(table.line):
        return LossesInstance(table.in_rows(losses), len(table.names))


LAYOUTS = (TableLayout(Format.LOSSES, _table),)
