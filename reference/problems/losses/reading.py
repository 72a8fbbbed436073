"""Losses as a table, with a column for each expert."""

from collections.abc import Sequence
from itertools import starmap
from typing import cast

from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers.scaled import Scaled
from deltaphi.reference.problems.losses.instance import LossesInstance
from deltaphi.reference.readers.cells import located, scaled_numbers
from deltaphi.reference.readers.columns import data_columns
from deltaphi.reference.readers.layouts import TableLayout
from deltaphi.reference.readers.options import Format, ReadOptions
from deltaphi.reference.readers.table import Table


def _table(table: Table, options: ReadOptions) -> Instance:
    table = data_columns(table, options.columns)
    width = len(table.names)

    def read(step: int, cells: list[str]) -> Scaled:
        values, denominator = scaled_numbers(cells, lambda column: table.place(step * width + column))
        return Scaled.of(values) if denominator == 1 else Scaled(cast(Sequence[int], values), denominator)

    with located(table.line):
        return LossesInstance(starmap(read, enumerate(table.rows)), width)


LAYOUTS = (TableLayout(Format.LOSSES, _table),)
