"""One sympy expression as a term or a formula."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from deltaphi.proofs.kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    fresh,
    implies,
    make,
    number,
    symbol,
)
from deltaphi.proofs.language import derivatives
from deltaphi.proofs.language.names import objection
from deltaphi.proofs.language.notation.aggregates import Span, product, remainder
from deltaphi.proofs.language.source import MAX_NESTING, MAX_SIZE

OPERATORS = {
    sympy.exp: "exp",
    sympy.Abs: "abs",
    sympy.floor: "floor",
    sympy.ceiling: "ceil",
    sympy.Min: "min",
    sympy.Max: "max",
    sympy.And: "and",
    sympy.Or: "or",
    sympy.Not: "not",
    sympy.Implies: "implies",
    sympy.Lt: "<",
    sympy.Le: "<=",
    sympy.Eq: "==",
    sympy.Ne: "!=",
    sympy.Ge: ">=",
    sympy.Gt: ">",
}
_CONSTANTS = {sympy.E: make("exp", ONE), sympy.true: TRUE, sympy.false: FALSE}
_MOST_FACTS = 12  # Those that are tried, in pairs, to order the ends of a sum.


class Unreadable(Exception):
    """Why an expression is outside the language."""


def plain_name(named: Any) -> str:
    r"""The name of a Symbol, an Idx or an IndexedBase, without LaTeX's marks: `\eta_{1}` gives `eta_1`."""
    return re.sub(r"[\\{}]", "", unicodedata.normalize("NFKC", named.name))


def name_of(named: Any) -> str:
    """The plain name, if a variable may have it."""
    name = plain_name(named)
    if cause := objection(name):
        raise Unreadable(cause)
    return name


def _product(factors: Sequence[Term]) -> Term:
    return make("*", *factors) if len(factors) > 1 else factors[0] if factors else ONE


def _is_negative_number(expression: Any) -> bool:
    return bool(expression.is_Rational and expression.p < 0)


def _may_lack_a_value(expression: Any) -> bool:
    powers = [power for power in expression.atoms(sympy.Pow) if not (power.exp.is_Integer and power.exp >= 0)]
    return bool(powers or expression.has(sympy.log, sympy.Mod))


class Walker:
    """Reads expressions whose free symbols have the `names`, of which the `integers` are integers.

    `nonnegative` holds sympy expressions that are assumed to be at least 0.
    """

    def __init__(
        self, names: Collection[str], integers: Collection[str], nonnegative: Sequence[Any] = ()
    ) -> None:
        self._names, self._integers, self._nonnegative = names, integers, list(nonnegative)
        self._bound: dict[Any, Term] = {}
        self._depth = self._size = 0

    def read(self, expression: Any) -> Term:
        """The term or the formula. Raises `Unreadable`, or the kernel's `Rejected`."""
        self._depth, self._size = self._depth + 1, self._size + 1
        if self._depth > MAX_NESTING or self._size > MAX_SIZE:
            raise Unreadable(f"the limits are {MAX_NESTING} levels of nesting and {MAX_SIZE:,} parts")
        term = self._node(expression)
        self._depth -= 1
        return term

    def _node(self, expression: Any) -> Term:
        match expression:
            case sympy.Rational():
                return number(Fraction(expression.p, expression.q))
            case sympy.Float():
                return self._float(expression)
            case sympy.Symbol() | sympy.Idx():
                return self._bound[expression] if expression in self._bound else self._free(expression)
            case sympy.Indexed():
                return self._free(
                    expression.base, *[self._whole(index, "an index") for index in expression.indices]
                )
            case sympy.Add():
                return self._addition(expression.as_ordered_terms())
            case sympy.Mul():
                return self._quotient(expression.args)
            case sympy.Pow():
                return self._quotient([expression])
            case sympy.log():
                return reduce(Term.__truediv__, [make("log", self.read(part)) for part in expression.args])
            case sympy.Piecewise():
                return self._piecewise(expression.args)
            case sympy.Sum() | sympy.Product():
                return self._over(expression, expression.limits)
            case sympy.Mod():
                return remainder(*map(self.read, expression.args))
            case sympy.Derivative():
                return self._derivative(expression)
            case sympy.Equivalent():
                parts = [self.read(part) for part in expression.args]
                return make("and", *map(implies, parts, [*parts[1:], parts[0]]))
            case sympy.UnevaluatedExpr():
                return self.read(expression.args[0])
        if expression in _CONSTANTS:
            return _CONSTANTS[expression]
        if type(expression) in OPERATORS:
            return self._applied(OPERATORS[type(expression)], expression.args)
        if isinstance(expression, AppliedUndef):
            raise Unreadable(
                f"sympy's Function {expression.name!r} is not in the language; for a family, use IndexedBase"
            )
        raise Unreadable(
            f"sympy's {type(expression).__name__ if expression.args else expression} is not in the language"
        )

    def _applied(self, op: str, arguments: Sequence[Any]) -> Term:
        if op in ("and", "or"):
            # sympy forgets the order of the parts, and the language reads from the left. So a condition
            # such as x > 0 goes before the log(x) that it guards.
            arguments = sorted(arguments, key=_may_lack_a_value)
        parts = [self.read(part) for part in arguments]
        return (
            reduce(lambda left, right: make(op, left, right), parts)
            if op in ("min", "max")
            else make(op, *parts)
        )

    def _float(self, expression: Any) -> Term:
        if expression and not 1e-300 < abs(expression) < 1e300:
            raise Unreadable("a Float is too large or too small; use Rational")
        exact = sympy.Rational(expression)
        if Fraction(str(expression)) != Fraction(exact.p, exact.q):
            decimal = f"{float(expression):.15g}"
            raise Unreadable(
                f"the Float {decimal} may be that decimal or {exact}; write Rational('{decimal}')"
            )
        return self.read(exact)

    def _free(self, named: Any, *indices: Term) -> Term:
        name = name_of(named)
        return symbol(name, *indices, integer=name in self._integers)

    def _whole(self, expression: Any, role: str) -> Term:
        term = self.read(expression)
        if not term.integer:
            reals = sorted(known.name for known in term.symbols if not known.integer)
            advice = f"make {', '.join(reals)} with integer=True" if reals else "use floor or ceiling"
            raise Unreadable(f"{role} must be an integer; {advice}")
        return term

    def _addition(self, summands: Sequence[Any]) -> Term:
        parts = [self.read(summands[0])]
        for summand in summands[1:]:
            first, *rest = sympy.Mul.make_args(summand)
            subtracted = _is_negative_number(first)
            parts.append(-self._quotient([-first, *rest]) if subtracted else self.read(summand))
        return make("+", *parts)

    def _quotient(self, factors: Sequence[Any]) -> Term:
        """sympy writes `x/y` as `x*y**-1`, and `-x` as `-1*x`."""
        if len(factors) == 1 and factors[0].is_Rational:
            return self.read(factors[0])
        if factors[0] == -1:
            return -self._quotient(factors[1:])
        top, bottom = [], []
        for factor in factors:
            if factor.is_Rational:
                top += [number(factor.p)] if factor.p != 1 else []
                bottom += [number(factor.q)] if factor.q != 1 else []
            elif not isinstance(factor, sympy.Pow):
                top.append(self.read(factor))
            elif _is_negative_number(factor.exp):
                bottom.append(self._power(factor.base, -factor.exp))
            else:
                top.append(self._power(factor.base, factor.exp))
        return _product(top) / _product(bottom) if bottom else _product(top)

    def _power(self, base: Any, exponent: Any) -> Term:
        if base is sympy.E:
            return make("exp", self.read(exponent))
        if exponent is sympy.S.Half:
            return make("sqrt", self.read(base))
        return self.read(base) if exponent is sympy.S.One else self.read(base) ** self.read(exponent)

    def _piecewise(self, pieces: Sequence[Any]) -> Term:
        term = ONE / ZERO  # Where no condition holds, sympy has no value either.
        for value, condition in reversed(pieces):
            term = (
                self.read(value)
                if condition is sympy.true
                else make("if", self.read(condition), self.read(value), term)
            )
        return term

    def _derivative(self, expression: Any) -> Term:
        term = self.read(expression.expr)
        for named, times in expression.variable_count:
            if not times.is_Integer or times > MAX_NESTING:
                raise Unreadable(f"the order of a Derivative must be a number, at most {MAX_NESTING}")
            variable = self.read(named)
            for _ in range(times):
                term, cause = make("diff", term, variable), derivatives.of_a_constant(term, variable)
                if cause:
                    raise Unreadable(cause)
        return term

    def _over(self, whole: Any, limits: Sequence[Any]) -> Term:
        """A Sum or a Product over some of its limits, of which the last is the outermost.

        In sympy, a sum from 5 to 1 is minus that from 2 to 4, and a product is its inverse. In the language
        both are empty.
        """
        if not limits:
            return self.read(whole.function)
        named, low, high = limits[-1]
        ends = [self._whole(end, "the end of a range") for end in (low, high, high + 1, low - 1)]
        ascends = self._is_nonnegative(high - low + 1)
        variable = fresh(name_of(named), True, *map(symbol, self._names), *self._bound.values())
        outer = self._bound, self._nonnegative
        # What is known of a symbol outside the range is not known of the range's variable.
        known = [fact for fact in self._nonnegative if not fact.has(named)]
        inside = [named - low, high - named] if ascends and not (low.has(named) or high.has(named)) else []
        self._bound, self._nonnegative = self._bound | {named: variable}, [*inside, *known]
        body = self._over(whole, limits[:-1])
        self._bound, self._nonnegative = outer
        forwards, backwards = Span(variable, ends[0], ends[1], body), Span(variable, ends[2], ends[3], body)
        descends = not ascends and self._is_nonnegative(low - high - 1)
        if isinstance(whole, sympy.Product):
            return (
                product(forwards) if ascends else (1 if descends else product(forwards)) / product(backwards)
            )
        if ascends:
            return forwards.total(body)
        return -backwards.total(body) if descends else forwards.total(body) - backwards.total(body)

    def _is_nonnegative(self, expression: Any) -> bool:
        # A sum's variable runs over its range, whatever its symbol assumes.
        plain = {named: sympy.Dummy(integer=True) for named in self._bound}
        facts = self._nonnegative[:_MOST_FACTS]
        return any(
            sympy.expand_mul((expression - sum(used)).xreplace(plain)).is_nonnegative
            for count in range(3)
            for used in combinations(facts, count)
        )
