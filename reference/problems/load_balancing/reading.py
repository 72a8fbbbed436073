"""Times on machines, as a table or as an expected-time-to-compute matrix."""

from fractions import Fraction
from functools import cache

from deltaphi.reference.errors import InputError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers import parse_rational
from deltaphi.reference.problems.load_balancing.instance import LoadBalancingInstance
from deltaphi.reference.readers.cells import convert, located
from deltaphi.reference.readers.columns import data_columns
from deltaphi.reference.readers.layouts import NumbersLayout, TableLayout
from deltaphi.reference.readers.options import Format, ReadOptions
from deltaphi.reference.readers.published import MisfitError, Numbers
from deltaphi.reference.readers.table import Table, name_of

_FORBIDDEN = {"", "-", "inf", "infinity", "none", "null"}


def _table(table: Table, options: ReadOptions) -> Instance:
    table = data_columns(table, options.columns)
    times = convert(table.cells(), cache(_time), table.place)
    if table.empty_line is not None:
        raise InputError(
            f"line {table.empty_line}: no machine may take this job; if the row is no job, remove it"
        )
    with located(table.line):
        return LoadBalancingInstance(table.in_rows(times), len(table.names))


def _time(cell: str) -> Fraction | None:
    return None if name_of(cell) in _FORBIDDEN else parse_rational(cell)


def _matrix(source: Numbers) -> Instance:
    lines = list(filter(str.strip, source.text.splitlines()))
    header = len(lines[0].split()) if lines else 0
    if header > 3 or len(source.values) - header != len(lines) - 1:
        raise MisfitError("it needs a first line `jobs machines k`, and then one time on each line")
    if header > 1:
        jobs, machines = source.count(0, "the number of jobs"), source.count(1, "the number of machines")
        if not jobs or not machines:
            raise MisfitError("its first line gives no jobs or no machines")
        source.expect_end(header + jobs * machines)
    elif source.machines is None:
        raise MisfitError(
            "it has no first line `jobs machines k`; give the number of machines with --machines"
        )
    elif len(source.values) % source.machines:
        raise InputError(f"{len(source.values)} times do not make whole jobs on {source.machines} machines")
    else:
        header, machines = 0, source.machines
    starts = range(header, len(source.values), machines)
    rows = [source.values[start : start + machines] for start in starts]
    with located(lambda job: source.line(starts[job] + rows[job].index(min(rows[job])))):
        return LoadBalancingInstance(rows, machines)


LAYOUTS = (TableLayout(Format.TIMES, _table), NumbersLayout(Format.MATRIX, _matrix))
