"""Candidates by enumeration: simple values first, then tiny distances from notable values, and huge ones."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import count, product
from math import gcd
from typing import Any

from flint import fmpq

from deltaphi.proofs.evaluation import Evaluator, Number
from deltaphi.proofs.kernel.terms import make
from deltaphi.proofs.refuter.charts import Axis, Chart, Mark, Span
from deltaphi.proofs.refuter.problem import Candidate, rounded

_HALF = fmpq(1, 2)
_USUAL = (0, 1, 2, -1, _HALF, 3, -2, fmpq(1, 4), 10, -_HALF, 4, fmpq(1, 10), fmpq(3, 2), 5, 100, -10)
_DIGITS = (1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24, 30, 40, 60, 100)
_MAX_GRID_RANK = 60


def small_rationals(height: int) -> list[Number]:
    """The rationals whose numerator and denominator add up to at most `height`, simplest first."""
    pairs = [(total - bottom, bottom) for total in range(1, height + 1) for bottom in range(1, total + 1)]
    sizes = [top if bottom == 1 else fmpq(top, bottom) for top, bottom in pairs if gcd(top, bottom) == 1]
    return [0, *(value for size in sizes[1:] for value in (size, -size))]


def grid(chart: Chart) -> Iterator[Candidate]:
    """Combinations of the simplest allowed values, those with the least total rank first."""
    at = chart.problem.evaluator({})
    options: dict[tuple[Any, ...], list[Any]] = {}

    def extend(values: tuple[Any, ...], ranks: tuple[int, ...], left: int) -> Iterator[Candidate]:
        if len(values) == len(chart.axes):
            yield {axis.name: value for axis, value in zip(chart.axes, values, strict=True)}
            return
        axis, last = chart.axes[len(values)], len(values) + 1 == len(chart.axes)
        key = (len(ranks), *ranks) if any(len(given.symbols) > 1 for given in axis.given) else (len(ranks),)
        if key not in options:
            at.assign({earlier.name: value for earlier, value in zip(chart.axes, values, strict=False)})
            options[key] = _simple_values(axis, at)
        if not options[key]:
            yield {}  # Tells the caller that work was done.
        for rank, value in enumerate(options[key][: left + 1]):
            if rank == left or not last:
                yield from extend((*values, value), (*ranks, rank), left - rank)

    for total in range(_MAX_GRID_RANK if chart.axes else 1):
        yield from extend((), (), total)


def _simple_values(axis: Axis, at: Evaluator) -> list[Any]:
    span = axis.span(at)
    if span.only:
        return [mark.value for mark in span.only if axis.admits(mark.value, at)]
    ends = [end for end in (span.low, span.high) if end]
    beside = [end.near + step for step in (1, -1) for end in ends]
    if len(ends) == 2:
        beside += [ends[0].near + (ends[1].near - ends[0].near) * part for part in (_HALF, fmpq(1, 4))]
    plain = [Mark(value, value) for value in (*_USUAL, *beside)]
    marks: dict[Number, Mark] = {}
    for mark in (*plain[:5], *ends, *plain[5:]):
        marks.setdefault(fmpq(mark.near), mark)
    fitting = [near for near in marks if span.covers(near) and (near.q == 1 or not axis.variable.integer)]
    return [marks[near].value for near in fitting if axis.admits(marks[near].value, at)]


def lattice(chart: Chart) -> Iterator[Candidate]:
    """Ever larger boxes of consecutive integers for the integer variables, and samples for the rest."""
    chance = random.Random(0)
    whole = [axis.name for axis in chart.axes if axis.variable.integer]
    offsets: dict[str, int] = {}

    def choose(axis: Axis, span: Span, at: Evaluator) -> Any:
        if span.only or axis.name not in offsets:
            return _draw(axis, span, at, chance, 1)
        offset = offsets[axis.name]
        if span.low:
            return span.low.near + offset
        return span.high.near - offset if span.high else (offset + 1) // 2 * (-1) ** offset

    for side in count() if whole else ():
        for combination in product(range(side + 1), repeat=len(whole)) if len(whole) > 1 else [(side,)]:
            if side in combination:
                offsets.update(zip(whole, combination, strict=True))
                yield chart.build(choose)


def scales(charts: list[Chart], chance: random.Random) -> Iterator[Candidate]:
    """Random points at, near or far from notable values. Several variables often share one scale."""
    # A fault is about as small as the error in a constant, or as its square root.
    written = charts[0].problem.constant_bits * 3 // 10
    while True:
        digits = chance.choice((*_DIGITS, written + 2, written // 2 + 2))
        yield chance.choice(charts).build(partial(_draw, chance=chance, digits=digits))


def _draw(axis: Axis, span: Span, at: Evaluator, chance: random.Random, digits: int) -> Any:
    if span.only:
        return chance.choice(span.only).value
    for _ in range(12):
        anchor = _anchor(axis, span, at, chance)
        scale = 10 ** chance.choice((digits, digits, digits, 2 * digits, chance.choice(_DIGITS), 0))
        step = chance.choice((1, -1)) * chance.choice((1, 1, 1, 2, 3, 5, 7))
        kind = chance.random()
        near = anchor.near + (0 if kind < 0.35 else fmpq(step, scale) if kind < 0.8 else step * scale)
        value = anchor.value if kind < 0.35 else near
        if axis.variable.integer:
            near = value = rounded(near) + (step if 0.35 <= kind < 0.6 else 0)
        if span.covers(near) and axis.admits(value, at):
            break
    return value


def _anchor(axis: Axis, span: Span, at: Evaluator, chance: random.Random) -> Mark:
    kind = chance.random()
    if kind < 0.3 and (span.low or span.high):
        return chance.choice([end for end in (span.low, span.high) if end])
    if kind < 0.6 and (landmarks := axis.landmarks(at)):
        return chance.choice(landmarks)
    if span.low and span.high and kind < 0.85:
        part = chance.choice((_HALF, fmpq(chance.randrange(1, 24), 24)))
        value = span.low.near + (span.high.near - span.low.near) * part
    else:
        value = chance.choice(_USUAL[:5] if chance.random() < 0.7 else _USUAL)
    return Mark(value, value)


def extremes(chart: Chart, chance: random.Random) -> Iterator[Candidate]:
    """Points with a value too large or too small to write out, for terms such as `log(log(x))`."""
    for digits, axis in product((300, 1000, 10**4, 10**6, 10**12, 10**40), chart.axes):
        huge = make("^", 10, digits)
        for value in (huge, -huge) if axis.variable.integer else (huge, -huge, make("^", 10, -digits)):
            yield next(scales([chart], chance)) | {axis.name: value}
