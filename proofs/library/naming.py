"""Writing a formula in a proof file's own `let` names.

With `let W[t] = sum(i in 1..n: w[t, i])`, the goal `sum(i in 1..n: w[t + 1, i]) > 0` reads `W[t + 1] > 0`.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import normal, polynomial, term_of
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    ZERO,
    Term,
    bind,
    rebuild,
    substitute,
    subterms,
    symbol,
    unbind,
)
from deltaphi.proofs.language.outline import Abbreviation

_MOST_INSTANCES = 200  # Of one `let`, in one formula.


def in_own_names(formula: Term, abbreviations: Mapping[str, Abbreviation]) -> Term:
    """The formula with each occurrence of a `let`'s value replaced by its name. It is only for display."""
    with suppress(Rejected):
        return _folded(formula, _instances(formula, abbreviations), abbreviations)
    return formula


def _instances(formula: Term, abbreviations: Mapping[str, Abbreviation]) -> dict[Term, Term]:
    """Map the normal form of each `let`'s value to its name, such as `W[t + 1]`, largest `let` first.

    The indices tried are those that the formula writes, and each of them plus or minus 1.
    """
    indexed = [node for node in subterms(formula) if node.op in ("symbol", "sum")]
    written = [index for node in indexed for index in node.args[: 2 if node.op == "sum" else None]]
    written = [index for index in written if not index.loose]
    indices = dict.fromkeys(_tidy(index + step) for step in (0, 1, -1) for index in written)
    found: dict[Term, Term] = {}
    for name, let in sorted(abbreviations.items(), key=lambda item: -item[1].value.size):
        needed = let.value.symbols - {parameter.value for parameter in let.parameters}
        if let.value.formula or not let.value.args or not needed or not needed <= formula.symbols:
            continue
        for values in islice(product(indices, repeat=len(let.parameters)), _MOST_INSTANCES):
            value = substitute(let.value, dict(zip(let.parameters, values, strict=True)))
            found.setdefault(normal(value), symbol(name, *values, integer=value.integer))
    return found


def _tidy(index: Term) -> Term:
    """An index with its constant last, as in `t - 1`."""
    parts = dict(polynomial(index))
    constant = parts.pop((), 0)
    if not parts or not constant:
        return normal(index)
    return term_of(parts) + constant if constant > 0 else term_of(parts) - -constant


def _folded(term: Term, names: Mapping[Term, Term], abbreviations: Mapping[str, Abbreviation]) -> Term:
    """The term with each part that is a key of `names` replaced by its name, outermost first."""
    name = None if term.formula else names.get(normal(term))
    if name is not None and (name.integer or not term.integer):
        return name
    if term.op in BINDERS:
        variable, body = unbind(term)
        ends = [_folded(end, names, abbreviations) for end in term.args[:-1]]
        return bind(term.op, variable, *ends, in_own_names(body, abbreviations))
    if term.op == "+" and term is normal(term):
        for multiple, rest in _gathered(term, names):
            return multiple if rest is ZERO else multiple + _folded(rest, names, abbreviations)
    return rebuild(term, tuple([_folded(argument, names, abbreviations) for argument in term.args]))


def _gathered(total: Term, names: Mapping[Term, Term]) -> Iterator[tuple[Term, Term]]:
    """Each way to write a multiplied-out sum as a multiple of a name plus a rest.

    With `let s = a + b`, the sum `2*a + 2*b + c` gives `(2*s, c)`.
    """
    parts = polynomial(total)
    for value, name in names.items():
        own = polynomial(value)
        if len(own) < 2:
            continue
        ratios = {Fraction(parts.get(key, 0), factor) for key, factor in own.items()}
        if len(ratios) == 1 and (ratio := ratios.pop()):
            rest = {key: factor for key, factor in parts.items() if key not in own}
            yield name if ratio == 1 else ratio * name, term_of(rest)
