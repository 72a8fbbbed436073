"""Votes as a table, with a column for each expert and one for the outcome."""

from functools import cache

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers.text import quote
from deltaphi.reference.problems.experts.instance import ExpertsInstance
from deltaphi.reference.readers.cells import convert
from deltaphi.reference.readers.columns import data_columns
from deltaphi.reference.readers.layouts import TableLayout
from deltaphi.reference.readers.options import Format, Missing, ReadOptions
from deltaphi.reference.readers.table import Table, name_of

_VOTES = dict.fromkeys(["1", "1.0", "y", "yes", "t", "true"], 1) | dict.fromkeys(
    ["0", "0.0", "n", "no", "f", "false"], 0
)
_UNKNOWN = {"", "?", "na", "n/a", "nan", "null"}
_MISSING_VOTE = 2


def _votes(table: Table, options: ReadOptions) -> ExpertsInstance:
    outcome = _outcome(options)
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
    if len(table.names) == 1:
        raise InputError("the table has no column for an expert")
    table = data_columns(table, options.columns, apart=[column], words=_VOTES | labels)
    width, cells = len(table.names), table.cells()
    words = _words(labels, set(map(name_of, set(cells))) - _UNKNOWN)
    rows = table.in_rows(convert(cells, cache(vote), table.place))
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


def _outcome(options: ReadOptions) -> str:
    return name_of("outcome" if options.outcome is None else options.outcome)


def _marked(table: Table, options: ReadOptions) -> int:
    """How surely a table holds votes: 3 with `--outcome`, 2 by its header or another option, else 0."""
    if options.outcome is not None:
        return 3
    return 2 if _outcome(options) in table.names or options.for_votes else 0


LAYOUTS = (TableLayout(Format.VOTES, _votes, lambda options: [_outcome(options)], _marked),)
