"""Terms in normal form, rewritten the way a person would write them."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from deltaphi.proofs.kernel.normal import ATOMS, Monomial, Polynomial, comparison, polynomial, term_of
from deltaphi.proofs.kernel.terms import BINDERS, COMPARISONS, ONE, Term, implies, make, number, rebuild
from deltaphi.proofs.prover.analysis.shapes import exp, power, product, total

_LARGEST_CLEARED = 12
_MIRRORED = {">": "<", ">=": "<=", "==": "==", "!=": "!="}


def readable(term: Term) -> Term:
    """The same term or formula, with quotients and powers restored and no negative coefficient."""
    if term.op in BINDERS:
        return term
    if term.op in COMPARISONS:
        difference, relation = comparison(term)
        varying = [monomial for monomial in difference if monomial]
        if len(varying) == 1:
            scale = Fraction(difference[varying[0]])
            bound = number(-difference.get((), 0) / scale)
            return make(relation if scale > 0 else _MIRRORED[relation], _sum({varying[0]: 1}), bound)
        common = lcm(*[c.denominator for c in difference.values()])
        common = common if common <= _LARGEST_CLEARED else 1
        larger, smaller = ({m: s * c * common for m, c in difference.items() if s * c > 0} for s in (1, -1))
        return make(relation, _sum(larger), _sum(smaller))
    return rebuild(term, tuple(map(readable, term.args))) if term.formula else _sum(polynomial(term))


def readable_implication(premises: Sequence[Term], conclusion: Term) -> Term:
    """The conclusion under the premises, if there are any."""
    listed = [readable(premise) for premise in premises]
    if not listed:
        return readable(conclusion)
    return implies(listed[0] if len(listed) == 1 else make("and", *listed), readable(conclusion))


def readable_product(factors: Sequence[tuple[Term, int]], scale: Fraction | int = 1) -> Term:
    """A number times whole powers of terms, as a quotient with the factors left unmultiplied."""
    above: list[Term] = []
    below: list[Term] = []
    for factor, times in factors:
        while factor.op == "/" and factor.args[0] is ONE:
            factor, times = factor.args[1], -times
        shown = exp(abs(times) * factor.args[0]) if factor.op == "exp" else factor
        (above if times > 0 else below).append(
            power(readable(shown), 1 if factor.op == "exp" else abs(times))
        )
    quotient = _quotient(abs(Fraction(scale)), above, below)
    return quotient if scale > 0 else -quotient


def _quotient(scale: Fraction, above: list[Term], below: list[Term]) -> Term:
    def flat(factors: list[Term]) -> Term:
        ordered = sorted(factors, key=lambda factor: (factor.op != "number", factor.size))
        return product(
            inner for factor in ordered for inner in (factor.args if factor.op == "*" else [factor])
        )

    top, bottom = flat([number(scale.numerator), *above]), flat([number(scale.denominator), *below])
    return top if bottom is ONE else top / bottom


def _sum(terms: Polynomial) -> Term:
    ordered = sorted(
        terms.items(), key=lambda item: (item[1] < 0, sum(ATOMS[serial].size for serial in item[0]))
    )
    summands = [_monomial(monomial, scale) for monomial, scale in ordered]
    return total([*map(_unbracketed, summands[:1]), *summands[1:]])


def _unbracketed(term: Term) -> Term:
    """A negated product or quotient with the sign on its first factor."""
    if term.op == "neg" and term.args[0].op in ("*", "/"):
        first, *rest = term.args[0].args
        return make(term.args[0].op, _unbracketed(-first), *rest)
    return term


def _monomial(monomial: Monomial, scale: Fraction | int) -> Term:
    factors = [(ATOMS[serial], times) for serial, times in Counter(monomial).items()]
    if scale == 1 and [times for _, times in factors] == [1] and factors[0][0].op != "/":
        return _atom(factors[0][0])
    return readable_product(factors, scale)


def _atom(atom: Term) -> Term:
    if atom.op == "exp" and len(terms := polynomial(atom.args[0])) == 1:
        ((monomial, scale),) = terms.items()
        for place, serial in enumerate(monomial):
            if ATOMS[serial].op == "log":
                exponent = term_of({monomial[:place] + monomial[place + 1 :]: scale})
                return readable(ATOMS[serial].args[0]) ** readable(exponent)
    return atom if atom.op in BINDERS else rebuild(atom, tuple(map(readable, atom.args)))
