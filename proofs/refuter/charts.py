"""Building points that meet the assumptions, one variable at a time.

A chart is an order of the variables. Each variable is an axis, whose range follows from the assumptions and
the values before it. Under `0 <= x <= y <= 1`, with y first and y = 1/2, the range of x is from 0 to 1/2.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, permutations
from typing import Any, NamedTuple

from flint import fmpq

from deltaphi.proofs.evaluation import Evaluator, Number, Undefined
from deltaphi.proofs.kernel.calculus import derivative
from deltaphi.proofs.kernel.terms import Term, is_variable, make
from deltaphi.proofs.refuter.landmarks import edges, roots
from deltaphi.proofs.refuter.problem import MAX_BITS, Candidate, Problem, nearby

_MAX_DERIVED_SIZE = 200


class Mark(NamedTuple):
    """A notable value: a rational at or very near it, and the value as a candidate holds it."""

    near: Number
    value: Any


class Span(NamedTuple):
    """The ends of a variable's range, None if unbounded. If only some values are allowed, those."""

    low: Mark | None = None
    high: Mark | None = None
    only: tuple[Mark, ...] = ()

    def covers(self, value: Number) -> bool:
        """Whether a value lies between the ends."""
        return (self.low is None or self.low.near <= value) and (self.high is None or value <= self.high.near)


@dataclass
class Axis:
    """A variable, with the assumptions that mention it and otherwise only the variables before it."""

    variable: Term
    earlier: Sequence[Term]
    problem: Problem

    def __post_init__(self) -> None:
        self.name: str = self.variable.value.name
        self._known = {variable.value for variable in (*self.earlier, self.variable)}
        mine = [given for given in self.problem.given if self.variable.value in given.symbols]
        self.given = [given for given in mine if given.symbols <= self._known]
        self.solved = [given for given in self.given if self._roots(edges(given)[:1])]
        self._breaks = self._roots(edge for given in self.solved for edge in edges(given))
        self._moves = any(len(given.symbols) > 1 for given in self.solved)
        self._span: Span | None = None

    def _roots(self, terms: Iterable[Term]) -> list[Term]:
        found = [root for term in terms if term.symbols <= self._known for root in roots(term, self.variable)]
        return list(dict.fromkeys(found))

    @cached_property
    def _landmarks(self) -> list[Term]:
        changes = [edge for edge in edges(self.problem.claim) if edge.symbols <= self._known]
        turns = [derivative(edge, self.variable) for edge in changes if edge.size <= _MAX_DERIVED_SIZE]
        return [*self._roots([*changes, *turns]), *self._breaks, *self.earlier[-4:]]

    def landmarks(self, at: Evaluator) -> list[Mark]:
        """The zeros and turning points of the claim's edges, the assumptions' ends, and earlier values."""
        return self._marks(self._landmarks, at)

    def _marks(self, terms: Iterable[Term], at: Evaluator) -> list[Mark]:
        marks: dict[Number, Mark] = {}
        for term in terms:
            for side in ("floor", "ceil") if self.variable.integer else (None,):
                value = make(side, term) if side else term
                try:
                    near = nearby(at.value(value))
                except Undefined:
                    continue
                if near is not None and fmpq(near).height_bits() <= MAX_BITS:
                    marks.setdefault(fmpq(near), Mark(near, value))
        return [marks[near] for near in sorted(marks)]

    def admits(self, value: Any, at: Evaluator, given: Sequence[Term] | None = None) -> bool:
        """Give the variable a value, and tell whether its assumptions may hold there."""
        at.assign({self.name: value})
        return all(map(at.allows, self.given if given is None else given))

    def span(self, at: Evaluator) -> Span:
        """The variable's range, where the earlier ones have the evaluator's values."""
        if self._span is None or self._moves:
            self._span = self._find_span(at)
        return self._span

    def _find_span(self, at: Evaluator) -> Span:
        marks = self._marks(self._breaks, at)
        if not marks:
            return Span()
        ends = [None, *marks, None]
        nears = [mark.near for mark in marks]
        inner = [fmpq(low + high) / 2 for low, high in pairwise(nears)]
        probes = [nears[0] - 1 - abs(nears[0]), *inner, nears[-1] + 1 + abs(nears[-1])]
        open_parts = [part for part, probe in enumerate(probes) if self.admits(probe, at, self.solved)]
        if open_parts:
            return Span(ends[open_parts[0]], ends[open_parts[-1] + 1])
        allowed = [mark for mark in marks if self.admits(mark.value, at, self.solved)]
        return Span(only=tuple(allowed or marks[:1]))


class Chart:
    """The variables of a problem in one order, each as an `Axis` whose range depends on those before it."""

    def __init__(self, problem: Problem, order: Sequence[Term]) -> None:
        self.problem = problem
        self.axes = [Axis(variable, order[:place], problem) for place, variable in enumerate(order)]

    def build(self, choose: Callable[[Axis, Span, Evaluator], Any]) -> Candidate:
        """A candidate, with each value chosen in turn."""
        candidate: Candidate = {}
        at = self.problem.evaluator({})
        for axis in self.axes:
            candidate[axis.name] = choose(axis, axis.span(at), at)
            at.assign({axis.name: candidate[axis.name]})
        return candidate


def _stated_last(order: Sequence[Term], problem: Problem) -> list[Term]:
    """The order, with each variable that an equation states moved behind the variables of its value."""
    values: dict[Term, Term] = {}
    for left, right in (given.args for given in problem.given if given.op == "=="):
        stated, value = (left, right) if is_variable(left) and left not in values else (right, left)
        values.setdefault(stated, value)
    placed, waiting = [v for v in order if v not in values], [v for v in order if v in values]
    while waiting:
        missing = {variable.value for variable in waiting}
        placed.append(next((v for v in waiting if missing.isdisjoint(values[v].symbols)), waiting[0]))
        waiting.remove(placed[-1])
    return placed


def charts(problem: Problem, count: int) -> list[Chart]:
    """A few orders of the variables. Those that solve the most assumptions, equations above all, lead."""
    variables, chance = problem.variables, random.Random(0)
    if len(variables) <= 3:
        orders = [list(order) for order in permutations(variables)]
    else:
        orders = [variables, variables[::-1], *(chance.sample(variables, len(variables)) for _ in range(10))]
        orders = [_stated_last(order, problem) for order in orders]

    def unsolved(order: Sequence[Term]) -> int:
        total = 0
        for given in problem.given:
            last = [variable for variable in order if variable.value in given.symbols][-1:]
            if last and not any(roots(edge, last[0]) for edge in islice(edges(given), 1)):
                total += 100 if given.op == "==" else 10
            elif last and given.op == "==":
                # The equation is best spent on a real variable that it states outright.
                total += 20 if last[0].integer else 0
                total += 0 if last[0] in given.args else 1
        return total

    return [Chart(problem, order) for order in sorted(orders, key=unsolved)[:count]]
