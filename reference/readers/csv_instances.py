"""The four kinds of CSV table: jobs, times, votes and losses."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import TypeVar

from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    Instance,
    LoadBalancingInstance,
    LossesInstance,
)
from deltaphi.reference.numbers import parse_rational
from deltaphi.reference.numbers.text import quote
from deltaphi.reference.readers.cells import convert, jobs_from_text, located
from deltaphi.reference.readers.options import Format, Missing, ReadOptions
from deltaphi.reference.readers.table import Table, name_of, read_table

Cell = TypeVar("Cell")

_VOTES = dict.fromkeys(["1", "1.0", "y", "yes", "t", "true"], 1) | dict.fromkeys(
    ["0", "0.0", "n", "no", "f", "false"], 0
)
_UNKNOWN = {"", "?", "na", "n/a", "nan", "null"}
_FORBIDDEN = {"", "-", "inf", "infinity", "none", "null"}
_MISSING_VOTE = 2


def read_csv(text: str, options: ReadOptions, problem: type[Instance] | None) -> Instance:
    """Read a table. `problem` settles whether plain numbers are times or losses."""
    outcome = name_of("outcome" if options.outcome is None else options.outcome)
    table = read_table(text, {"release", "size", outcome})
    layout = options.format
    if layout in (None, Format.CSV):
        layout = _layout_named_by_header(table, options, outcome, problem)
    if layout == Format.JOBS:
        release, size = table.column("release"), table.column("size")
        return jobs_from_text(
            [row[release] for row in table.rows], [row[size] for row in table.rows], table.line
        )
    table.drop_labels(keep=outcome)
    if layout == Format.VOTES:
        return _votes(table, outcome, options)
    return _times_or_losses(table, layout)


def _layout_named_by_header(
    table: Table, options: ReadOptions, outcome: str, problem: type[Instance] | None
) -> Format | None:
    jobs = {"release", "size"}.intersection(table.names)
    if len(jobs) == 2 and outcome in table.names and options.outcome is None:
        raise InputError("the header fits both jobs and votes; name one with --format")
    if outcome in table.names or options.for_votes:
        return Format.VOTES
    if jobs or any(name.startswith(("release", "size")) for name in table.names):
        return Format.JOBS
    wanted = {
        FlowTimeInstance: Format.JOBS,
        LoadBalancingInstance: Format.TIMES,
        LossesInstance: Format.LOSSES,
        ExpertsInstance: Format.VOTES,
    }
    return None if problem is None else wanted.get(problem)


def _split(cells: Sequence[Cell], width: int) -> list[Sequence[Cell]]:
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _times_or_losses(table: Table, layout: Format | None) -> Instance:
    def time(cell: str) -> Fraction | None:
        return None if name_of(cell) in _FORBIDDEN else parse_rational(cell)

    width, cells = len(table.names), table.cells()
    if layout is None:
        try:
            values = convert(cells, cache(time), table.place)
        except InputError as error:
            raise InputError(
                f"{error}. If this is a table of votes, name its outcomes with --outcome"
            ) from None
        negative = any(value is not None and value.numerator < 0 for value in values)
        beyond = any(value is None or abs(value.numerator) > value.denominator for value in values)
        if not negative and not beyond:
            raise InputError("the table fits both times and losses; name one with --format")
        if negative and beyond:
            raise InputError(f"it fits no layout; --format names one{_causes(table)}")
        if beyond:
            return _times(table, values)
        return LossesInstance(_split([value for value in values if value is not None], width), width)
    if layout == Format.TIMES:
        return _times(table, convert(cells, cache(time), table.place))
    with located(table.line):
        return LossesInstance(_split(convert(cells, cache(parse_rational), table.place), width), width)


def _times(table: Table, values: list[Fraction | None]) -> LoadBalancingInstance:
    if table.empty_line is not None:
        raise InputError(
            f"line {table.empty_line}: no machine may take this job; if the row is no job, remove it"
        )
    with located(table.line):
        return LoadBalancingInstance(_split(values, len(table.names)), len(table.names))


def _causes(table: Table) -> str:
    causes = ""
    for layout in (Format.TIMES, Format.LOSSES):
        try:
            _times_or_losses(table, layout)
        except InputError as error:
            causes += f"\n  as {layout}: {error}"
    return causes


def _votes(table: Table, outcome: str, options: ReadOptions) -> ExpertsInstance:
    if outcome not in table.names:
        raise InputError(
            f"the header has no column {quote(outcome)}; name the column of outcomes with --outcome"
        )
    column = table.column(outcome)
    answers = [name_of(row[column]) for row in table.rows]
    labels = _VOTES if options.yes is None else _labels(table, answers, name_of(options.yes))

    def answer(label: str) -> int:
        if label in _UNKNOWN and label not in labels:
            raise InputError("the outcome is missing")
        if label not in labels:
            raise InputError(
                f"the outcome {quote(label)} is not yes or no; name the label for yes with --yes"
            )
        return labels[label]

    def vote(cell: str) -> int:
        if (known := words.get(name_of(cell))) is not None:
            return known
        if name_of(cell) not in _UNKNOWN:
            raise InputError(f"{quote(cell)} is not a vote; write yes/no, y/n, true/false or 1/0")
        if options.missing is None:
            raise InputError("the vote is missing; say how to count it with --missing yes, no or wrong")
        return _MISSING_VOTE if options.missing == Missing.WRONG else _VOTES[options.missing]

    outcomes = convert(answers, answer, table.line)
    table.drop(column)
    if not (width := len(table.names)):
        raise InputError("the table has no column for an expert")
    cells = table.cells()
    words = _words(labels, set(map(name_of, set(cells))) - _UNKNOWN)
    rows = _split(convert(cells, cache(vote), table.place), width)
    if options.missing == Missing.WRONG:
        rows = [
            [1 - truth if cast == _MISSING_VOTE else cast for cast in row]
            for row, truth in zip(rows, outcomes, strict=True)
        ]
    return ExpertsInstance(rows, outcomes, width)


def _words(labels: dict[str, int], cast: set[str]) -> dict[str, int]:
    """Return the meaning of each vote. Where experts name outcomes such as h and t, t is not "true"."""
    plain = _VOTES.keys()
    by_label = not cast <= plain or (cast <= labels.keys() and not labels.keys() <= plain)
    return _VOTES | labels if by_label else labels | _VOTES


def _labels(table: Table, answers: list[str], yes: str) -> dict[str, int]:
    """Return the two labels of the outcomes. A third is likely a slip, and must not pass for no."""
    others = [label for label in dict.fromkeys(answers) if label != yes and label not in _UNKNOWN]
    if others and yes not in answers and (len(others) > 1 or not {yes, *others} <= _VOTES.keys()):
        raise InputError(f"no outcome is {quote(yes)}; the labels are {', '.join(map(quote, others[:5]))}")
    if len(others) > 1:
        place = table.line(answers.index(others[1]))
        raise InputError(
            f"{place}: {quote(others[1])} is a third outcome, beside {quote(yes)} and {quote(others[0])}"
        )
    return dict.fromkeys(others, 0) | {yes: 1}
