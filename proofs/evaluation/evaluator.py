"""Terms and formulas at one point and one precision. Each term is compiled to a closure, once."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

from flint import arb, fmpq

from deltaphi.proofs.evaluation.arithmetic import (
    DOUBT,
    OPERATIONS,
    Number,
    Undefined,
    as_integer,
    fraction,
    in_doubt,
    is_exact,
)
from deltaphi.proofs.evaluation.logic import (
    ANY,
    NEITHER,
    NO,
    YES,
    Code,
    Truth,
    comparison,
    conditional,
    connective,
    negated,
)
from deltaphi.proofs.evaluation.rows import IrregularError, Mask, Row, operated
from deltaphi.proofs.evaluation.slopes import slope
from deltaphi.proofs.kernel.calculus import defined, expand
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.terms import TRUE, Term, body_at, fresh
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.numbers.precision import precision

Value: TypeAlias = int | Fraction | Enclosure | Term | fmpq | arb | None
"""A term here has no variables, like `exp(1)`. A ball stands for all its points. None is not known."""
Point: TypeAlias = Mapping[str, Value | Callable[..., Value]]
"""Values by name. A family is a function of its indices, which are `int` unless they are fractional."""


SHORTEST_ROW = 3
"""Fewer indices are quicker one by one."""

_INDEX = "#"  # No point has this name, so a bound variable hides none that a family's terms may use.
_TRUTHS = [Truth(flags) for flags in range(ANY + 1)]


class Evaluator:
    """Evaluates at a point. It remembers sums, so one evaluator should serve all the formulas of a run.

    With `symbolic`, irrational values keep a closed form, which is slower and can show them equal.
    A sum or a quantifier that would take the count of visited indices past `steps` is left in doubt.
    After a formula is found undefined, `fault` holds the last operation that had no value.
    If `members` is set, it reads a family at indices of which some are rows, and `across` can be used.
    """

    def __init__(
        self, point: Point, precision: int = 128, *, symbolic: bool = False, steps: int = 10**9
    ) -> None:
        self.precision, self.symbolic, self.steps = precision, symbolic, steps
        self.fault: Undefined | None = None
        self.sums: dict[tuple[Any, ...], tuple[int, Number]] = {}
        self.values: dict[str, Any] = {}
        self.members: Callable[[str, Sequence[Number]], Number] | None = None
        self.assign(point)

    def assign(self, point: Point) -> None:
        """Give values to more names, or new values to some. Cached sums are dropped unless only integers
        change.
        """
        for name, value in point.items():
            if type(value) is not int or type(self.values.get(name, 0)) is not int:
                self.sums.clear()
            self.values[name] = value if callable(value) else self.number(value)

    def value(self, term: Term) -> Number:
        """An `int` or `fmpq` if exact, else a ball, which is not finite if the term may have no value.

        Raises `Undefined` if it certainly has none.
        """
        with precision(self.precision):
            return _compile(term)(self)

    def across(self, term: Term, name: str, indices: range) -> Any:
        """A term's `Row` or a formula's `Mask` as a variable runs through a range, or its one value there.

        None if the indices must be taken one by one. No other variable of the term may stand for a row.
        """
        outer, self.values[name] = self.values.get(name), Row(indices)
        try:
            return self.value(term)
        except (Undefined, TypeError):
            # Beside `IrregularError`, flint raises a plain TypeError where a row meets a ball.
            return None
        finally:
            self.values[name] = outer

    def truth(self, formula: Term) -> Truth:
        """The truth values that the formula may have at the point.

        `and`, `or`, `implies` and `if` short-circuit, so a part that is not reached may be undefined.
        """
        return _TRUTHS[self.value(formula)]

    def allows(self, formula: Term) -> bool:
        """Whether the formula may be true."""
        return bool(self.value(formula) & YES)

    def number(self, value: Value) -> Number:
        """A value of a point, as this evaluator computes with it."""
        if type(value) is int or type(value) is fmpq:
            return value
        if isinstance(value, Fraction | int):
            top, bottom = value.as_integer_ratio()
            return top if bottom == 1 else fmpq(top, bottom)
        if isinstance(value, Enclosure):
            lower = self.number(value.lower)
            with precision(self.precision):
                return lower if value.is_exact else arb(lower).union(arb(self.number(value.upper)))
        if isinstance(value, Term):
            return self.value(value)
        if isinstance(value, float):
            raise TypeError("a value must be exact, not a float")
        return DOUBT if value is None else value

    def each(self, name: str, low: int, high: int) -> Generator[int, None, None]:
        """Set a variable to each integer of a range in turn, and restore it when the iterator is closed."""
        values, outer = self.values, self.values.get(name)
        self.steps -= max(0, high - low + 1)
        try:
            for index in range(low, high + 1):
                values[name] = index
                yield index
        finally:
            values[name] = outer


@cache
def _compile(term: Term) -> Code:
    match term.op:
        case "number":
            constant = term.value.numerator if term.integer else fmpq(*term.value.as_integer_ratio())
            return lambda _: constant
        case "symbol":
            name = term.value.name
            return _member(name, term.args) if term.args else lambda at: at.values[name]
        case "sum":
            return _sum(term)
        case "forall" | "exists":
            return _quantifier(term)
        case "diff":
            return _derivative(term)
    parts = [_compile(argument) for argument in term.args]
    match term.op, parts:
        case "+" | "*", _:
            return _fold(term.op, parts)
        case "neg", [inner]:
            return lambda at: -inner(at)
        case "and" | "or", _:
            return connective(parts, YES if term.op == "and" else NO)
        case "not", [inner]:
            return lambda at: negated(inner(at))
        case "implies", [premise, conclusion]:
            return connective([lambda at: negated(premise(at)), conclusion], NO)
        case "if", [test, yes, no]:
            return conditional(test, yes, no)
        case op, [left, right] if term.formula:
            return comparison(op, left, right)
    return _operation(term, parts)


def _operation(term: Term, parts: list[Code]) -> Code:
    operation = OPERATIONS[term.op]

    def run(at: Evaluator) -> Number:
        arguments = [part(at) for part in parts]
        if Row in map(type, arguments):
            return operated(term.op, arguments)
        try:
            return operation(*arguments, at.symbolic)
        except Undefined as fault:
            fault.term = term
            raise

    return run


def _fold(op: str, parts: list[Code]) -> Code:
    if len(parts) < 2:
        return parts[0] if parts else lambda _: int(op == "*")
    left, right = _fold(op, parts[: len(parts) // 2]), _fold(op, parts[len(parts) // 2 :])
    if op == "+":
        return lambda at: left(at) + right(at)

    def product(at: Evaluator) -> Number:
        first, second = left(at), right(at)
        result = first * second
        if type(result) is arb and result.is_zero():
            return DOUBT if in_doubt(first) or in_doubt(second) else 0
        return result

    return product


def _member(name: str, indices: tuple[Term, ...]) -> Code:
    parts = [_compile(index) for index in indices]

    def run(at: Evaluator) -> Number:
        found = [part(at) for part in parts]
        for position, index in enumerate(found):
            if type(index) is not int:
                if not is_exact(index):
                    return at.members(name, found) if at.members and Row in map(type, found) else DOUBT
                found[position] = int(index.p) if index.q == 1 else fraction(index)
        value = at.values[name](*found)
        return value if type(value) is int or type(value) is fmpq else at.number(value)

    return run


def _sum(term: Term) -> Code:
    variable = fresh(_INDEX, True, term)
    summand = body_at(term, variable)
    name, low, high, body = variable.value.name, *map(_compile, (*term.args[:2], summand))
    others = [known.name for known in summand.symbols - variable.symbols if not known.arity]

    def run(at: Evaluator) -> Number:
        first, last = as_integer(low(at)), as_integer(high(at))
        if first is None or last is None:
            return DOUBT
        key = (term, first, *[value if type(value := at.values[other]) is int else None for other in others])
        # Going on from the last partial sum keeps `sum(s in 1..t: ...)` for every t linear.
        reached, total = at.sums.get(key, (first - 1, 0))
        if reached > last:
            reached, total = first - 1, 0
        if last - reached > at.steps:
            return DOUBT
        with closing(at.each(name, reached + 1, last)) as walk:
            for _ in walk:
                total = total + body(at)
        at.sums[key] = max(last, reached), total
        return total

    return run


def _quantifier(term: Term) -> Code:
    variable = fresh(_INDEX, term.value, term)
    ranged = index_range(term, variable)
    if ranged is None:
        possible = YES | NO if defined(term) is TRUE else ANY
        return lambda _: possible
    name, (low, high, body) = variable.value.name, map(_compile, ranged)
    usual, deciding = (YES, NO) if term.op == "forall" else (NO, YES)
    others = [known.name for known in term.symbols if not known.arity]

    def run(at: Evaluator) -> int:
        try:
            first, last = as_integer(low(at)), as_integer(high(at))
        except Undefined:
            return ANY
        if first is None or last is None or last - first >= at.steps:
            return ANY
        if at.members and any(type(at.values[other]) is Row for other in others):
            raise IrregularError  # Only one variable can stand for a row, and this one is the better choice.
        if at.members and last - first + 1 >= SHORTEST_ROW:
            found = at.across(ranged[2], name, range(first, last + 1))
            if isinstance(found, Mask) or found in (YES, NO):
                return usual if found == usual else deciding
        some, every = 0, usual
        with closing(at.each(name, first, last)) as walk:
            for _ in walk:
                truth = body(at)
                if truth == NEITHER:
                    return NEITHER
                some, every = some | truth, every & truth
        return some & (deciding | NEITHER) | every

    return run


def _derivative(term: Term) -> Code:
    body, variable = term.args
    itself, smooth, computed = _compile(body), _compile(defined(term)), _compile(expand(term))

    def run(at: Evaluator) -> Number:
        value = itself(at)
        if smooth(at) == YES:
            return computed(at)
        try:
            return slope(body, variable, value, at.value, at.symbolic)
        except Undefined as fault:
            fault.term = term
            raise

    return run
