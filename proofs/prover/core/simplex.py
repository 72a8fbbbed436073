"""Exact linear feasibility with backtracking, after Dutertre and de Moura. Each monomial is one unknown."""

from itertools import count
from operator import gt, lt
from typing import NamedTuple

from flint import fmpq

from deltaphi.proofs.kernel.normal import Monomial
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.rows import Conflict, Line, Row, Terms, Value

NOUGHT: Value = (fmpq(0), fmpq(0))
_ONE = fmpq(1)


class _Bound(NamedTuple):
    value: Value
    scale: fmpq  # This multiple of the row is the distance from the bound.
    row: Row


def satisfies(value: Value, relation: str) -> bool:
    """Whether `value relation 0`."""
    if value == NOUGHT:
        return relation in (">=", "==")
    return relation == "!=" or (relation != "==" and value > NOUGHT)


class Simplex:
    """A set of rows, and a point that meets them after each successful `check`."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._numbers = count()
        self._unknowns: dict[Monomial, int] = {}
        self._slacks: dict[object, int] = {}
        self._tableau: dict[int, dict[int, fmpq]] = {}
        self._values: dict[int, Value] = {}
        self._lower: dict[int, _Bound] = {}
        self._upper: dict[int, _Bound] = {}
        self._trail: list[tuple[dict[int, _Bound], int, _Bound | None]] = []
        self._suspects: set[int] = set()

    def mark(self) -> int:
        """A state for `undo` to return to."""
        return len(self._trail)

    def undo(self, mark: int) -> None:
        """Forget the rows added since the mark."""
        while len(self._trail) > mark:
            bounds, unknown, previous = self._trail.pop()
            if previous is None:
                del bounds[unknown]
            else:
                bounds[unknown] = previous

    def value(self, terms: Terms) -> Value:
        """A polynomial at the current point. A monomial that no row mentions is 0."""
        self._budget.spend("row", len(terms))
        real, small = NOUGHT
        for monomial, coefficient in terms.items():
            if not monomial:
                real += coefficient
            elif monomial in self._unknowns:
                value = self._values[self._unknowns[monomial]]
                if value[0]:
                    real += coefficient * value[0]
                if value[1]:
                    small += coefficient * value[1]
        return real, small

    def add(self, row: Row) -> Conflict | None:
        """Add a row. A conflict is returned if one shows without pivoting."""
        self._budget.spend("bound", len(row.terms))
        line = row.line
        if not line.terms:
            offset = row.terms.get((), NOUGHT[0])
            holds = satisfies((offset, NOUGHT[0]), row.relation)
            return None if holds else [(fmpq(-1 if offset > 0 else 1), row)]
        unknown = self._unknown(*line.terms) if len(line.terms) == 1 else self._slack(line)
        conflict = line.lower and self._tighten(unknown, _Bound(line.lower, line.scale, row), lower=True)
        if conflict is None and line.upper:
            conflict = self._tighten(unknown, _Bound(line.upper, -line.scale, row), lower=False)
        return conflict

    def refutes(self, row: Row) -> Conflict | None:
        """The conflict that adding a row would cause. The row is not kept."""
        mark = self.mark()
        conflict = self.add(row) or self.check()
        self.undo(mark)
        return conflict

    def _unknown(self, monomial: Monomial) -> int:
        if monomial not in self._unknowns:
            self._unknowns[monomial] = next(self._numbers)
            self._values[self._unknowns[monomial]] = NOUGHT
        return self._unknowns[monomial]

    def _slack(self, line: Line) -> int:
        if line.key not in self._slacks:
            equation: dict[int, fmpq] = {}
            for monomial, coefficient in line.terms.items():
                unknown = self._unknown(monomial)
                _add_multiple(equation, coefficient, self._tableau.get(unknown) or {unknown: _ONE})
            slack = self._slacks[line.key] = next(self._numbers)
            self._tableau[slack], self._values[slack] = equation, self.value(line.terms)
        return self._slacks[line.key]

    def _tighten(self, unknown: int, bound: _Bound, lower: bool) -> Conflict | None:
        own, other, beyond = (self._lower, self._upper, gt) if lower else (self._upper, self._lower, lt)
        if unknown in other and beyond(bound.value, other[unknown].value):
            return [(bound.scale, bound.row), (other[unknown].scale, other[unknown].row)]
        if unknown not in own or beyond(bound.value, own[unknown].value):
            self._trail.append((own, unknown, own.get(unknown)))
            own[unknown] = bound
            value = self._values[unknown]
            if unknown in self._tableau:
                self._suspects.add(unknown)
            elif beyond(bound.value, value):
                self._shift(unknown, bound.value[0] - value[0], bound.value[1] - value[1])
        return None

    def _shift(self, unknown: int, real: fmpq, small: fmpq) -> None:
        values = self._values
        values[unknown] = (values[unknown][0] + real, values[unknown][1] + small)
        for basic, equation in self._tableau.items():
            if unknown in equation:
                rate, value = equation[unknown], values[basic]
                values[basic] = (value[0] + rate * real, value[1] + rate * small)
                self._suspects.add(basic)

    def check(self) -> Conflict | None:
        """Move to a point that meets every row, or return a conflict. Bland's rule ends the search."""
        while self._suspects:
            basic = min(self._suspects)
            value, low, high = self._values[basic], self._lower.get(basic), self._upper.get(basic)
            broken = low if low and value < low.value else high if high and value > high.value else None
            if broken is None:
                self._suspects.discard(basic)
                continue
            self._budget.check()
            conflict: Conflict = [(broken.scale, broken.row)]
            free = []
            for unknown, rate in self._tableau[basic].items():
                stop = (self._upper if (rate > 0) == (broken is low) else self._lower).get(unknown)
                if stop is not None and stop.value == self._values[unknown]:
                    conflict.append((abs(rate) * stop.scale, stop.row))
                else:
                    free.append((unknown in self._lower or unknown in self._upper, unknown))
            if not free:
                return conflict
            self._pivot(basic, min(free)[1], broken.value)
        return None

    def _pivot(self, leaving: int, entering: int, target: Value) -> None:
        rate, value = self._tableau[leaving][entering], self._values[leaving]
        self._shift(entering, (target[0] - value[0]) / rate, (target[1] - value[1]) / rate)
        solved = {
            unknown: -c / rate for unknown, c in self._tableau.pop(leaving).items() if unknown != entering
        }
        solved[leaving] = 1 / rate
        for equation in self._tableau.values():
            if entering in equation:
                self._budget.spend("pivot", 3 + len(solved))
                _add_multiple(equation, equation.pop(entering), solved)
        self._tableau[entering] = solved
        self._suspects.discard(leaving)
        self._suspects.add(entering)


def _add_multiple(total: dict[int, fmpq], factor: fmpq, equation: dict[int, fmpq]) -> None:
    for unknown, coefficient in equation.items():
        value = factor * coefficient
        if unknown in total:
            value += total.pop(unknown)
        if value:
            total[unknown] = value
