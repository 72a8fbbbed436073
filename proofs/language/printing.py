"""Terms as text, with the field's notation folded back: `max(i in 1..n: x[i])`, `norm(w[t])^2`, `f(x)`.

The kernel's own printer shows the same terms written out. This one extends it, and nothing trusts it.
"""

from collections.abc import Sequence
from dataclasses import replace

from deltaphi.proofs.kernel import printing as kernel
from deltaphi.proofs.kernel.statement import is_name
from deltaphi.proofs.kernel.terms import (
    COMPARISONS,
    ONE,
    TRUE,
    ZERO,
    Term,
    body_at,
    fresh,
    number,
    substitute,
)
from deltaphi.proofs.language.notation import aggregates
from deltaphi.proofs.language.notation.aggregates import Span
from deltaphi.proofs.language.notation.glossary import Glossary

_OPEN, _IMPLIES, _NOT, _SUM = kernel._OPEN, kernel._IMPLIES, kernel._NOT, kernel._SUM
_POWER, _ATOM = kernel._POWER, kernel._ATOM
FOLDED = (("max", aggregates.as_greatest), ("min", aggregates.as_least), ("prod", aggregates.as_product))


def show(term: Term, *context: Term, glossary: Glossary | None = None) -> str:
    """The text of a term. With its statement's `glossary`, vectors and functions are shown as such."""
    glossary = glossary or Glossary()
    while any(member.value in term.symbols for member in glossary.meanings):
        term = substitute(term, glossary.meanings)
    return _Printer(glossary, term, *context).at(term, _OPEN)


class _Printer(kernel._Printer):
    def __init__(self, glossary: Glossary, *scope: Term) -> None:
        super().__init__(*scope)
        self.glossary = glossary

    def under(self, variable: Term) -> "_Printer":
        return _Printer(self.glossary, variable, *self.scope)

    def form(self, term: Term) -> tuple[str, int]:
        if term.loose:
            return super().form(term)
        if term is aggregates.NO_MEMBER:
            return "a maximum or a minimum over an empty range", _OPEN
        if (text := self.member(term) or self.aggregate(term)) is not None:
            return text, _ATOM
        if (span := aggregates.as_permutation(term, *self.scope)) is not None:
            name = self.indexed(span.body.value.name, span.body.args[:-1])
            return f"{name} is a permutation of {self.at(span.low, _SUM)}..{self.at(span.high, _SUM)}", _NOT
        if term.op == "sqrt" and (squared := self.vector_form(term.args[0])) and squared[1] == _POWER:
            return squared[0].removesuffix("^2"), _ATOM
        return self.vector_form(term) or super().form(term)

    def listed(self, *terms: Term) -> str:
        return ", ".join([self.at(term, _OPEN) for term in terms])

    def member(self, term: Term) -> str | None:
        """A whole vector, or a function's value."""
        if term.op == "+" and len(term.args) == 2 and (inner := self.glossary.application(term.args[0])):
            return (
                self.member(term.args[0]) if aggregates.needing(term.args[0], inner.point) is term else None
            )
        if (application := self.glossary.application(term)) is not None:
            name = self.indexed(application.name, application.indices)
            point = self.listed(self.glossary.unpacked(application))
            shown = [index for index in application.coordinate if index not in self.glossary.dimensions]
            whole = f"grad({name}, {point})" if application.gradient else f"{name}({point})"
            return self.indexed(whole, shown)
        if term.op == "symbol" and term.args and term.args[-1] in self.glossary.dimensions:
            return self.indexed(term.value.name, term.args[:-1])
        return None

    def indexed(self, name: str, indices: Sequence[Term]) -> str:
        """`w[t, i]`, or `w` alone if there are no indices."""
        return f"{name}[{self.listed(*indices)}]" if indices else name

    def aggregate(self, term: Term) -> str | None:
        if (parts := aggregates.as_remainder(term)) is not None:
            return f"mod({self.listed(*parts)})"
        for word, recognised in FOLDED:
            if (span := recognised(term, *self.scope)) is not None:
                size = self.vector(span) if word == "max" and span.body.op == "abs" else None
                return self.ranged(word, span) if size is None else f"norm({self.listed(size.args[0])}, inf)"
        span = aggregates.as_selected(term, *self.scope)  # A maximum, as the prover's normal form leaves it.
        return None if span is None else self.ranged("max", span)

    def ranged(self, word: str, span: Span) -> str:
        inner = self.under(span.index)
        head = f"{span.index} in {self.at(span.low, _SUM)}..{self.at(span.high, _SUM)}"
        if span.condition is not TRUE:
            head += f" if {inner.at(span.condition, _IMPLIES)}"
        return f"{word}({head}: {inner.at(span.body, _OPEN)})"

    def vector(self, span: Span) -> Term | None:
        """The span's body as a vector, if its index only picks the coordinates of vectors."""

        def fits(term: Term) -> bool:
            if span.index.value not in term.symbols:
                return True
            if term.op == "symbol":
                application = self.glossary.application(term)
                known = (
                    self.glossary.functions[application.name]
                    if application and application.coordinate
                    else None
                )
                declared = known or self.glossary.vectors.get(term.value.name)
                picks = term.args[-1:] == (span.index,) and not any(
                    span.index.value in a.symbols for a in term.args[:-1]
                )
                return picks and declared is not None and declared.dimension is span.high
            varying = [part for part in term.args if span.index.value in part.symbols]
            if term.op in ("*", "/"):
                return (
                    len(varying) == 1 and fits(varying[0]) and (term.op == "*" or varying[0] is term.args[0])
                )
            values = term.args[1:] if term.op == "if" else term.args
            constant = [part for part in values if part is not ZERO and part not in varying]
            return (term.op in ("neg", "sum") or (term.op in ("+", "if") and not constant)) and all(
                map(fits, varying)
            )

        varying = [part for part in span.body.args if span.index.value in part.symbols]
        if span.low is not ONE or span.condition is not TRUE or not varying or not all(map(fits, varying)):
            return None
        return substitute(span.body, {span.index: self.glossary.coordinate(span.high)})

    def vector_form(self, term: Term) -> tuple[str, int] | None:
        """A norm, an inner product or a comparison of vectors."""
        if not self.glossary.vectors or term.op not in ("sum", "forall") or term.loose:
            return None
        index = fresh("%", term.value, term, *self.scope)
        ranged = (
            (*term.args[:2], body_at(term, index)) if term.op == "sum" else kernel.index_range(term, index)
        )
        if ranged is None or (body := self.vector(Span(index, *ranged))) is None:
            return None
        vectors = [part for part in body.args if self.glossary.dimension(part) is not None]
        if body.op in COMPARISONS and body.op != "!=" and (len(vectors) == 2 or ZERO in body.args):
            return self.form(body)
        if body.op == "^" and body.args[1] is number(2):
            return f"norm({self.listed(*vectors)})^2", _POWER
        if body.op == "abs":
            return f"norm({self.listed(*vectors)}, 1)", _ATOM
        return (
            (f"dot({self.listed(*vectors)})", _ATOM)
            if body.op == "*" and len(vectors) == len(body.args) == 2
            else None
        )

    def binder(self, term: Term) -> tuple[str, int]:
        variable = fresh(term.hint if is_name(term.hint) else "i", term.value, term, *self.scope)
        body = body_at(term, variable)
        if term.op == "sum":
            span = Span(variable, term.args[0], term.args[1], body)
            if body.op != "if" or body.args[2] is not ZERO:
                return self.ranged("sum", span), _ATOM
            if body.args[1] is ONE:
                return self.ranged("count", replace(span, body=body.args[0])), _ATOM
            return self.ranged("sum", replace(span, body=body.args[1], condition=body.args[0])), _ATOM
        head = f"{'integer' if term.value else 'real'} {variable}"
        if (ranged := kernel.index_range(term, variable)) is not None:
            head, body = f"{variable} in {self.at(ranged[0], _SUM)}..{self.at(ranged[1], _SUM)}", ranged[2]
        # Brackets show that a last part without the variable is inside all the same.
        joins = (
            body.op in ("and", "or", "implies") and body.args and variable.value not in body.args[-1].symbols
        )
        return f"{term.op} {head}: {self.under(variable).at(body, _NOT if joins else _OPEN)}", _OPEN
