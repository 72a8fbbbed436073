"""Terms, formulas and witnesses as sympy's objects."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import sympy

from deltaphi.proofs.kernel.limits import MAX_DEGREE, MAX_NUMBER_BITS
from deltaphi.proofs.kernel.terms import COMPARISONS, Term, bit_length, unbind
from deltaphi.proofs.language.claims import parse_to_show
from deltaphi.proofs.language.notation.aggregates import Span, as_product, as_remainder
from deltaphi.proofs.language.sympy.reading import OPERATORS, plain_name
from deltaphi.reference.errors import InputError

_FUNCTIONS = {op: function for function, op in OPERATORS.items()} | {
    "+": sympy.Add,
    "*": sympy.Mul,
    "neg": lambda x: -x,
    "/": lambda top, bottom: top / bottom,
    "log": sympy.log,
    "log2": lambda x: sympy.log(x, 2),
    "sqrt": sympy.sqrt,
    "diff": sympy.Derivative,
    "if": lambda test, yes, no: sympy.Piecewise((yes, test), (no, True)),
}


def to_sympy(value: Any, symbols: Iterable[Any] = (), integers: Iterable[str] = ()) -> Any:
    """A term or a formula for sympy, from text or a `Term`. Also a list of them, or a dict like a witness.

    A name stands for the one of your `symbols` that has it. Any other becomes a real Symbol or IndexedBase,
    or an integer one if it is among the `integers`. `to_sympy({"x": "1/2"}, [x])` is `{x: Rational(1, 2)}`.
    """
    known = {plain_name(named): named for named in symbols}
    whole = {name for name, named in known.items() if named.is_integer}
    return _Writer(known, whole.union([integers] if isinstance(integers, str) else integers)).convert(value)


class _Writer:
    def __init__(self, symbols: dict[str, Any], integers: set[str]) -> None:
        self._symbols, self._integers = symbols, integers

    def convert(self, value: Any) -> Any:
        match value:
            case None:
                return None
            case Term():
                return self._term(value)
            case str():
                return self._term(parse_to_show(value, self._integers))
            case int() | Fraction():
                return sympy.Rational(value.numerator, value.denominator)
            case Mapping():
                return {self.convert(name): self.convert(item) for name, item in value.items()}
            case list() | tuple():
                return [self.convert(item) for item in value]
        raise InputError(f"expected a formula, or a list or a dict of them, not {type(value).__name__}")

    def _term(self, term: Term) -> Any:
        if term.op == "number":
            return self.convert(term.value)
        if term.op == "sum":
            index, body = unbind(term)
            return self._over(sympy.Sum, Span(index, term.args[0], term.args[1], body))
        if (span := as_product(term)) is not None:
            return self._over(sympy.Product, span)
        if (division := as_remainder(term)) is not None:
            return sympy.Mod(*map(self._term, division))
        if term.op in ("forall", "exists"):
            raise InputError(f"sympy has no '{term.op}', so it cannot hold {term!r}")
        parts = [self._term(part) for part in term.args]
        if term.op == "symbol":
            name = term.value.name
            facts = {"integer" if term.integer or name in self._integers else "real": True}
            named = (
                self._symbols[name]
                if name in self._symbols
                else (sympy.IndexedBase if parts else sympy.Symbol)(name, **facts)
            )
            return named[tuple(parts)] if parts else named
        if term.op == "^":
            return sympy.Pow(*parts, evaluate=not _is_vast(*parts))
        try:
            # A comparison stays one, even if sympy could decide it.
            return _FUNCTIONS[term.op](*parts, **{"evaluate": False} if term.op in COMPARISONS else {})
        except (TypeError, ValueError) as error:
            raise InputError(f"sympy cannot hold {term!r}: {error}") from None

    def _over(self, kind: Any, span: Span) -> Any:
        name, low, high = span.index.value.name, self._term(span.low), self._term(span.high)
        index = sympy.Symbol(name, integer=True)
        body = _Writer(self._symbols | {name: index}, self._integers).convert(span.body)
        # With `high` below `low - 1` the range is empty, which sympy's would not be.
        return kind(body, (index, low, high if (high - low + 1).is_nonnegative else sympy.Max(high, low - 1)))


def _is_vast(base: Any, exponent: Any) -> bool:
    """Whether sympy would take too long to work out a power."""
    if not exponent.is_Rational:
        return False
    bits = max([bit_length(Fraction(part.p, part.q)) for part in base.atoms(sympy.Rational)], default=1)
    return bool(abs(exponent) > MAX_DEGREE or abs(exponent) * bits > MAX_NUMBER_BITS)
