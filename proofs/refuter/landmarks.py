"""The points at which a formula may change its truth: its edges, and their roots.

An edge is a term whose sign matters. Those of `log(x) <= 1` are `log(x) - 1` and `x`.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import pairwise

from deltaphi.proofs.evaluation import Evaluator, Undefined, sign
from deltaphi.proofs.kernel.calculus import expand
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import ATOMS, Polynomial, add, multiply, polynomial, term_of
from deltaphi.proofs.kernel.terms import COMPARISONS, Term, is_natural, make, number, subterms
from deltaphi.proofs.prover.polynomials import coefficients_of

_MAX_DEGREE = 24  # Multiplying out anything higher costs more than its roots are worth.
_LONGEST_ROOT = 400  # Along a recurrence, roots of roots would grow to megabytes in five steps.


@cache
def edges(formula: Term) -> tuple[Term, ...]:
    """The terms at whose zeros a formula may change its truth, lose its value or have a kink."""
    found: list[Term] = []
    for node in subterms(expand(formula)):
        match node.op, node.args:
            case op, (left, right) if op in (*COMPARISONS, "min", "max"):
                found.append(left - right)
            case "/", (_, inner):
                found += _factors(inner)
            case "log" | "log2" | "sqrt" | "abs", (inner,):
                found += _factors(inner)
            case "^", (base, exponent) if not is_natural(exponent):
                found += _factors(base)
    return tuple(edge for edge in dict.fromkeys(found) if edge.symbols and not edge.loose)


def _factors(term: Term) -> Iterator[Term]:
    if term.op in ("*", "/", "^", "neg"):
        for factor in term.args if term.op == "*" else term.args[:1]:
            yield from _factors(factor)
    else:
        yield term


@cache
def roots(term: Term, variable: Term) -> tuple[Term, ...]:
    """Values of the variable, in the other variables, at which a term may be zero. Only guesses."""
    if variable.value not in term.symbols or _degree(term) > _MAX_DEGREE:
        return ()
    try:
        found = dict.fromkeys(_solve(polynomial(term), variable))
        return tuple(root for root in found if root.size <= max(_LONGEST_ROOT, 2 * term.size))
    except Rejected:
        return ()


def crossings(term: Term, variable: Term, bits: int) -> Iterator[Term]:
    """Numbers within 2^-bits of where a term in one variable changes its sign, found by halving."""

    def sign_at(value: Fraction) -> int | None:
        with suppress(Undefined):
            return sign(Evaluator({variable.value.name: value}, 2 * bits).value(term))
        return None

    for inner, outer in pairwise([Fraction(0), *[Fraction(2) ** power for power in range(-12, 24)]]):
        for near, far in ((inner, outer), (-inner, -outer)):
            if (side := sign_at(near)) and sign_at(far) in (-side, 0):
                while abs(far - near) * 2**bits > 1:
                    middle = (near + far) / 2
                    near, far = (middle, far) if sign_at(middle) == side else (near, middle)
                yield number(far)


@cache
def _degree(term: Term) -> int:
    inner = [_degree(argument) for argument in term.args]
    if term.op == "^" and term.args[1].op == "number":
        return max(int(inner[0] * abs(term.args[1].value)), inner[0])
    return sum(inner) if term.op == "*" else max(inner, default=int(bool(term.symbols)))


def _solve(equation: Polynomial, variable: Term) -> Iterator[Term]:
    serials = {serial for monomial in equation for serial in monomial}
    unknowns = [ATOMS[serial] for serial in sorted(serials) if variable.value in ATOMS[serial].symbols]
    if len(unknowns) == 1:
        for value in _polynomial_roots(coefficients_of(equation, unknowns[0])):
            yield from _invert(unknowns[0], value, variable)
    elif len(unknowns) <= 4 and (inverses := [atom for atom in unknowns if atom.op == "/"]):
        coefficients = coefficients_of(equation, inverses[0])
        top, divisor = max(coefficients), inverses[0].args[1]
        cleared = add(multiply(part, polynomial(divisor ** (top - k))) for k, part in coefficients.items())
        yield from _solve(cleared, variable)


def _polynomial_roots(coefficients: dict[int, Polynomial]) -> Iterator[Term]:
    lowest, highest = min(coefficients), max(coefficients)
    low, middle, high = (term_of(coefficients.get(k, {})) for k in (lowest, lowest + 1, highest))
    if lowest:
        yield term_of({})
    if highest - lowest == 1:
        yield -low / high
    elif highest - lowest == 2:
        spread = make("sqrt", middle**2 - 4 * low * high) if len(coefficients) == 3 else None
        if spread is None:
            yield from (make("sqrt", -low / high), -make("sqrt", -low / high))
        else:
            yield from ((spread - middle) / (2 * high), (-spread - middle) / (2 * high))
    elif len(coefficients) == 2:
        # One of these has no value, and is dropped by whoever tries it.
        positive, negative = ((side * low / high) ** make("/", 1, highest - lowest) for side in (-1, 1))
        yield from (positive, -negative if (highest - lowest) % 2 else -positive)


def _invert(atom: Term, value: Term, variable: Term) -> Iterator[Term]:
    """Values of the variable at which an atom has a value."""
    match atom.op, atom.args:
        case "symbol", _:
            yield value
            return
        case "/", (_, inner):
            targets = [1 / value]
        case "exp", (inner,):
            targets = [make("log", value)]
        case "log" | "log2", (inner,):
            targets = [make("exp", value) if atom.op == "log" else make("^", 2, value)]
        case "sqrt", (inner,):
            targets = [value**2]
        case "abs" | "floor" | "ceil", (inner,):
            targets = [value, -value] if atom.op == "abs" else [value]
        case "^", (inner, exponent) if variable.value not in exponent.symbols:
            targets = [value ** (1 / exponent)]
        case "^", (base, inner) if variable.value not in base.symbols:
            targets = [make("log", value) / make("log", base)]
        case _:
            for side in atom.args if atom.op in ("min", "max") else ():
                yield from roots(side - value, variable)
            return
    for target in targets:
        yield from roots(inner - target, variable)
