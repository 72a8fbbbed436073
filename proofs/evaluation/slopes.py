"""Whether a term is differentiable at a point where the kernel's sufficient condition fails.

Both `abs(x)` and `x*abs(x)` fail that condition at 0, and only the first has no derivative there. The
leading term of the change on each side of the point tells them apart.
"""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from deltaphi.proofs.evaluation.arithmetic import (
    DOUBT,
    OPERATIONS,
    Number,
    Undefined,
    absolute,
    as_integer,
    divide,
    floor,
    in_doubt,
    is_exact,
    log,
    power,
    sign,
)
from deltaphi.proofs.kernel.calculus import defined, expand
from deltaphi.proofs.kernel.terms import COMPARISONS, Term, make


class _Unclear(Exception):
    """The leading terms do not settle it."""


class _Germ(NamedTuple):
    """`limit + rate*h^order + o(h^order)` at a small distance h > 0. With no order, just `limit`."""

    limit: Number
    rate: Number = 0
    order: fmpq | None = None

    def plus(self, other: "_Germ") -> "_Germ":
        order = min((germ.order for germ in (self, other) if germ.order is not None), default=None)
        return _Germ(self.limit + other.limit, sum(g.rate for g in (self, other) if g.order == order), order)

    def scaled(self, factor: Number) -> "_Germ":
        return _Germ(0) if sign(factor) == 0 else _Germ(self.limit * factor, self.rate * factor, self.order)

    def times(self, other: "_Germ") -> "_Germ":
        linear = self.scaled(other.limit).plus(other._replace(limit=0).scaled(self.limit))
        if self.order is None or other.order is None:
            return linear
        return linear.plus(_Germ(0, self.rate * other.rate, self.order + other.order))

    def side(self) -> int:
        """The sign at all small distances."""
        side = sign(self.limit)
        if side == 0 and self.order is not None:
            side = sign(self.rate) or None
        if side is None:
            raise _Unclear
        return side


def slope(
    term: Term, variable: Term, value: Number, evaluate: Callable[[Term], Number], symbolic: bool
) -> Number:
    """The derivative of a term that has this value at the point. Raises `Undefined` if there is none."""
    slopes = []
    for direction in (1, -1):
        try:
            limit, rate, order = _Side(variable, direction, evaluate, symbolic).germ(term)
        except (_Unclear, Undefined):
            continue
        jump = sign(limit - value)
        if jump or (order is not None and order < 1 and sign(rate)):
            raise Undefined("the term is not differentiable")
        if jump == 0 and (order is None or order >= 1):
            slopes.append(direction * rate if order == 1 else 0)
    kink = sign(slopes[0] - slopes[1]) if len(slopes) == 2 else None
    if kink:
        raise Undefined("the term is not differentiable")
    return slopes[0] if kink == 0 else DOUBT


class _Side(NamedTuple):
    variable: Term
    direction: int
    evaluate: Callable[[Term], Number]
    symbolic: bool

    def germ(self, term: Term) -> _Germ:
        if term is self.variable:
            germ = _Germ(self.evaluate(term), self.direction, fmpq(1))
        elif self.variable.value not in term.symbols:
            germ = _Germ(self.evaluate(term))
        else:
            germ = self.compound(term)
        if in_doubt(germ.limit) or in_doubt(germ.rate):
            raise _Unclear
        return germ

    def compound(self, term: Term) -> _Germ:
        match term.op, term.args:
            case "+" | "*", parts:
                return reduce(_Germ.plus if term.op == "+" else _Germ.times, map(self.germ, parts))
            case "neg", (inner,):
                return self.germ(inner).scaled(-1)
            case "/", (top, bottom):
                return self.germ(top).times(self.power(self.germ(bottom), -1))
            case "sqrt", (inner,):
                return self.power(self.germ(inner), fmpq(1, 2))
            case "^", (base, exponent) if self.variable.value not in exponent.symbols:
                return self.power(self.germ(base), self.germ(exponent).limit)
            case "^", (base, exponent):
                return self.germ(make("exp", exponent * make("log", base)))
            case "exp" | "log" | "log2", (inner,):
                limit, rate, order = self.germ(inner)
                value = OPERATIONS[term.op](limit, self.symbolic)
                unit = log(2, self.symbolic) if term.op == "log2" else 1
                return _Germ(value, value * rate if term.op == "exp" else divide(rate, limit * unit), order)
            case "abs", (inner,):
                germ = self.germ(inner)
                if sign(germ.limit) == 0:
                    return germ._replace(rate=absolute(germ.rate))
                return germ.scaled(germ.side())
            case "min" | "max", (left, right):
                spread = self.germ(make("abs", left - right)).scaled(1 if term.op == "max" else -1)
                return self.germ(left + right).plus(spread).scaled(fmpq(1, 2))
            case "floor", (inner,):
                germ = self.germ(inner)
                whole = as_integer(floor(germ.limit))
                if whole is None:
                    raise _Unclear
                is_just_below = germ.plus(_Germ(-whole)).side() < 0
                return _Germ(whole - 1 if is_just_below else whole)
            case "ceil", (inner,):
                return self.germ(-make("floor", -inner))
            case "if", (test, yes, no) if test.op in COMPARISONS:
                side = self.germ(test.args[0] - test.args[1]).side()
                return self.germ(yes if self.evaluate(make(test.op, side, 0)) == 1 else no)
            case "diff", (_, variable) if variable is self.variable and self.evaluate(defined(term)) == 1:
                return self.germ(expand(term))
        raise _Unclear

    def power(self, base: _Germ, exponent: Number) -> _Germ:
        value = power(base.limit, exponent, self.symbolic)
        if base.order is None or sign(exponent) == 0:
            return _Germ(value)
        if sign(base.limit) != 0:
            return _Germ(value, divide(exponent * value * base.rate, base.limit), base.order)
        if not is_exact(exponent) or (as_integer(exponent) is None and base.side() < 0):
            raise _Unclear
        return _Germ(0, power(base.rate, exponent, self.symbolic), base.order * exponent)
