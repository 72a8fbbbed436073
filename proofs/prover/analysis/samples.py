"""Values of terms at a few points of a region. They steer the search and prove nothing."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from random import Random
from typing import Any

from flint import arb, fmpq

from deltaphi.proofs.evaluation import Evaluator
from deltaphi.proofs.evaluation.arithmetic import DOUBT, OPERATIONS, Number, Undefined, as_ball, divide, sign
from deltaphi.proofs.kernel.terms import ONE, Term, is_natural, make
from deltaphi.proofs.prover.analysis.shapes import linear_in, variables
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.sampling import Choices, points

PRECISION = 320
Column = list[arb]

_ZERO = arb(0)
_FEW_FACTORS = 4  # A power up to this one is multiplied out, which is faster.
_ENOUGH, _ROUNDS = 36, 8
_MODEST = 12  # Past this size, or this near an end, a value can cancel to nothing at the working precision.
_DISTANCES = (1 / 64, 1 / 16, *[k / 8 for k in range(1, 9)], 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7, 9)
_NEAR = (2**-8, 2**-12, 2**-20, 2**-32)
_FAR = (14, 24, 48, 2**7, 2**10, 2**16, 2**30)
# Each round draws points of these kinds: the steps, how many points, and whether they are plain.
_KINDS = [
    ([fmpq(*step.as_integer_ratio()) for step in steps], count, plain)
    for steps, count, plain in (((0,), 7, True), (_DISTANCES, 8, True), ((0, 0, *_NEAR, *_FAR), 7, False))
]


def ball(value: Fraction | int) -> arb:
    """A rational as a ball."""
    return arb(fmpq(value.numerator, value.denominator))


def sign_of(value: Number) -> int:
    """1 or -1 where the ball shows a sign, and otherwise 0."""
    return 1 if value > 0 else -1 if value < 0 else 0


def _apply(op: str, *values: Number) -> arb:
    """An operation of the claim language on balls, or NaN where it has no value."""
    # At the end of a range, a ball around 0 stands for 0, where a root still has a value.
    if op in ("sqrt", "^") and values[0].contains(0) and values[0].is_finite():
        values = (0, *values[1:])
    try:
        return as_ball(OPERATIONS[op](*values, False))
    except Undefined:
        return DOUBT


_ALLOWED = {">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0)}


class Samples:
    """Sample points, stored as one column of balls (intervals) for each variable.

    `plain` marks the points of moderate size, where a ball around 0 is taken to be exactly 0. At the other
    points, which are very large or very near an end, such a ball may only mean that precision was lost.
    """

    def __init__(self, columns: Mapping[Term, Column], plain: Sequence[bool], budget: Budget) -> None:
        self.columns, self.plain, self.budget = dict(columns), list(plain), budget
        self._values = dict(columns)

    def __len__(self) -> int:
        return len(self.plain)

    def of(self, term: Term) -> Column:
        """The values of a term, which are NaN where it has none."""
        if term not in self._values:
            self._values[term] = self._evaluate(term)
        return self._values[term]

    def _evaluate(self, term: Term) -> Column:
        if term.op == "number":
            return [ball(term.value)] * len(self)
        if term.op == "if":
            rows = zip(self.truth(term.args[0]), self.of(term.args[1]), self.of(term.args[2]), strict=True)
            return [yes if test else no for test, yes, no in rows]
        columns = [self.of(argument) for argument in term.args]
        if term.op in ("+", "*") and columns:
            join = operator.add if term.op == "+" else operator.mul
            self.budget.spend("ball", len(self) * (len(columns) - 1))
            return reduce(lambda left, right: list(map(join, left, right)), columns)
        if term.op == "^" and is_natural(term.args[1]) and term.args[1].value <= _FEW_FACTORS:
            return self.of(make("*", ONE, *[term.args[0]] * int(term.args[1].value)))
        if term.op not in OPERATIONS:
            return [DOUBT] * len(self)
        self.budget.spend("function", len(self))
        return list(map(partial(_apply, term.op), *columns))

    def truth(self, formula: Term, lenient: bool = False) -> list[bool]:
        """Where a formula holds. If `lenient`, it does wherever the precision leaves a doubt."""
        if formula.op in ("and", "or"):
            columns = [self.truth(part, lenient) for part in formula.args]
            join = all if formula.op == "and" else any
            return [join(column[row] for column in columns) for row in range(len(self))]
        left, right = formula.args
        self.budget.spend("ball", len(self))
        allowed, values = _ALLOWED[formula.op], self.of(left if right.value == 0 else left - right)
        return [
            (sign in allowed and value.is_finite()) or (lenient and not plain and not sign)
            for value, sign, plain in zip(values, map(sign_of, values), self.plain, strict=True)
        ]

    def holds(self, formula: Term) -> bool:
        """Whether no point speaks against a formula in normal form."""
        return all(self.truth(formula, lenient=True))

    def sign(self, term: Term) -> int:
        """1 if the term is nowhere negative, else -1 if it is nowhere positive, else 0."""
        self.budget.spend("ball", len(self))
        signs = set(map(sign_of, self.of(term)))
        return 1 if -1 not in signs else -1 if 1 not in signs else 0

    def finite(self, term: Term) -> bool:
        """Whether the term has a value at every plain point."""
        return all(
            value.is_finite() or not plain for value, plain in zip(self.of(term), self.plain, strict=True)
        )

    def moved(self, variable: Term, column: Column) -> Samples:
        """The same points with other values of one variable."""
        return Samples(self.columns | {variable: column}, self.plain, self.budget)

    def at(self, variable: Term, value: arb) -> Samples:
        """A single point, at which the variable has this value and no other variable has one."""
        return Samples({variable: [value]}, [True], self.budget)

    def where(self, kept: Sequence[bool]) -> Samples:
        """The points for which `kept` is true."""

        def some(column: Sequence[Any]) -> list[Any]:
            return [value for value, keep in zip(column, kept, strict=True) if keep]

        return Samples(
            {variable: some(column) for variable, column in self.columns.items()},
            some(self.plain),
            self.budget,
        )


def draw(facts: Sequence[Term], unknowns: Sequence[Term], budget: Budget) -> Samples:
    """Points that meet the facts: at the ends of each range, near them, between them and far out."""
    if not unknowns:
        return meeting(Samples({}, [True], budget), facts)
    if len(unknowns) == 1:
        return meeting(_line(facts, unknowns[0], budget), facts)
    chance, choices = Random(0), _Ranges(facts, unknowns, budget)
    found = Samples({variable: [] for variable in unknowns}, [], budget)
    for _ in range(_ROUNDS):
        rows = [
            (row, plain)
            for steps, count, plain in _KINDS
            for row in points(chance.sample(unknowns, len(unknowns)), choices, steps, count, chance)
        ]
        columns = {variable: [as_ball(row[variable]) for row, _ in rows] for variable in unknowns}
        good = meeting(Samples(columns, [plain for _, plain in rows], budget), facts)
        columns = {variable: found.columns[variable] + good.columns[variable] for variable in unknowns}
        found = Samples(columns, found.plain + good.plain, budget)
        if len(found) >= _ENOUGH:
            break
    return found


def meeting(samples: Samples, facts: Sequence[Term]) -> Samples:
    """The points at which the facts hold."""
    truths = [samples.truth(fact) for fact in facts]
    modest = [
        all(abs(column[row]) <= _MODEST for column in samples.columns.values()) for row in range(len(samples))
    ]
    plain = [marked and small for marked, small in zip(samples.plain, modest, strict=True)]
    marked = Samples(samples.columns, plain if any(plain) else samples.plain, samples.budget)
    return marked.where([all(truth[row] for truth in truths) for row in range(len(samples))])


class _Ranges:
    """The range that the facts which are linear in a variable leave to it, given the values of others."""

    def __init__(self, facts: Sequence[Term], unknowns: Sequence[Term], budget: Budget) -> None:
        self._budget = budget
        self._lines = {
            variable: [
                (parts, fact.op, {other for other in variables(fact) if other is not variable})
                for fact in facts
                if fact.op in (">", ">=", "==") and (parts := linear_in(fact.args[0], variable))
            ]
            for variable in unknowns
        }
        self._alone: dict[Term, Choices] = {}  # The ranges by the facts that have no other variable.

    def __call__(self, variable: Term, values: dict[Term, Number]) -> Choices:
        self._budget.spend("pick")
        due = [line for line in self._lines[variable] if line[2] <= values.keys()]
        if any(others for _, _, others in due):
            return self._between(due, values)
        if variable not in self._alone:
            self._alone[variable] = self._between(due, {})
        return self._alone[variable]

    def _between(
        self, due: list[tuple[tuple[Term, Term], str, set[Term]]], values: dict[Term, Number]
    ) -> Choices:
        self._budget.spend("pick", 2 * len(due))
        at = Evaluator({variable.value.name: value for variable, value in values.items()}, PRECISION)
        ends: list[tuple[Number, int, str]] = []
        for parts, relation, _ in due:
            with suppress(Undefined):
                slope, rest = map(at.value, parts)
                if direction := sign(slope):
                    ends.append((divide(-rest, slope), direction, relation))

        def accepts(value: Number) -> bool:
            return all(direction * sign_of(value - end) in _ALLOWED[op] for end, direction, op in ends)

        lows = [end for end, direction, op in ends if direction > 0 or op == "=="]
        highs = [end for end, direction, op in ends if direction < 0 or op == "=="]
        return Choices(max(lows, default=None), min(highs, default=None), accepts)


def _line(facts: Sequence[Term], variable: Term, budget: Budget) -> Samples:
    """Sample points for one variable: a grid on its range, in increasing order."""
    low, high = (
        None if end is None else as_ball(end) for end in _Ranges(facts, [variable], budget)(variable, {})[:2]
    )
    grid: list[tuple[arb, bool]] = []
    if low is not None and high is not None:
        width = high - low
        grid += [(low + width * (k / 32), True) for k in range(1, 32)]
        steps = [(width * step, False) for step in (*_NEAR, 2**-6)]
        if width > 8:
            steps += [(arb(step), False) for step in (*_NEAR, *_DISTANCES, *_FAR) if step < width]
    else:
        steps = [(arb(step), step in _DISTANCES) for step in (*_NEAR, *_DISTANCES, *_FAR)]
    origins = [(end, direction) for end, direction in ((low, 1), (high, -1)) if end is not None]
    for origin, direction in origins or [(_ZERO, 1), (_ZERO, -1)]:
        grid += [(origin, True), *[(origin + direction * step, plain) for step, plain in steps]]
    budget.spend("pick", len(grid))
    grid.sort(key=lambda point: point[0].mid())
    return Samples({variable: [value for value, _ in grid]}, [plain for _, plain in grid], budget)
