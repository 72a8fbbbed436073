"""The meaning of quotients, roots, `abs`, `min`, `max`, `floor` and `ceil`, as facts about their atoms."""

from collections.abc import Callable, Sequence
from functools import cache
from math import prod
from typing import TypeAlias

from flint import fmpz

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, comparison, polynomial
from deltaphi.proofs.kernel.terms import COMPARISONS, Term, equal, make, symbol
from deltaphi.proofs.prover.algebra.context import Attempt, Context
from deltaphi.proofs.prover.algebra.polynomials import Poly, degree
from deltaphi.proofs.prover.algebra.roots import from_powers, root_of
from deltaphi.proofs.prover.algebra.signs import OrderedRing, Sign
from deltaphi.proofs.prover.logic import TRUTH, axiom, congruent, parts, use

INTERPRETED = ("/", "sqrt", "abs", "min", "max", "floor", "ceil")
MOST_POWER = 8  # In the numerator or the denominator of a rational exponent.
SIDE_EFFORT = 3  # The most that is spent on showing that a quotient or a root is defined.

# Runs an attempt in every case, and joins the results.
Cases: TypeAlias = Callable[[Attempt], Sign | None]


@cache
def atoms_of(term: Term) -> frozenset[Term]:
    """The atoms of a term or a formula, and those inside an atom that algebra can read, as x in `sqrt(x)`."""
    if term.formula and term.op not in COMPARISONS:
        return frozenset[Term]().union(*[atoms_of(part) for part in term.args if not part.loose])
    monomials = comparison(term)[0] if term.formula else polynomial(term)
    direct = frozenset(ATOMS[serial] for monomial in monomials for serial in monomial)
    inner = [part for atom in direct if atom.op in INTERPRETED or meaning(atom) for part in atom.args]
    return direct.union(*map(atoms_of, inner))


@cache
def meaning(atom: Term) -> list[rules.Theorem]:
    """Theorems that pin down an `if`, or a power with a small fractional exponent such as `x^(2/3)`.

    They may be implications. Any other atom gets an empty list.
    """
    if atom.op == "if":
        return [rules.conditional(atom)]
    if atom.op != "^" or atom.args[1].op != "number" or atom.args[1].integer:
        return []
    base, exponent = atom.args
    top, bottom = exponent.value.as_integer_ratio()
    if max(abs(top), bottom) > MOST_POWER:
        return []
    # Both the base and the atom are whole powers of exp(step).
    step = make("log", base) / bottom
    chain = [axiom("exp-sum", x=times * step, y=step) for times in range(min(top, 1), max(top, bottom))]
    positive, zero = rules.assume(base > 0), rules.assume(equal(base, 0))
    links = [use(axiom("power", x=base, y=exponent), positive), use(axiom("log", x=base), positive)]
    found = [*chain, rules.discharge(base > 0, rules.conjoin(links))]
    if top > 0:
        hole = symbol("base")
        at_zero = [congruent(zero, hole, hole**exponent), use(axiom("power-of-zero", y=exponent), TRUTH)]
        found.append(rules.discharge(zero.conclusion, rules.conjoin(at_zero)))
    return found


def root_factors(atom: Term) -> list[Term]:
    """The roots that a root of a product splits into: `sqrt(x)` and `sqrt(y)` for `sqrt(4*x*y*z^2)`.

    The list is empty unless the number in the product is a square.
    """
    if atom.op != "sqrt" or len(polynomial(atom.args[0])) != 1:
        return []
    ((monomial, scale),) = polynomial(atom.args[0]).items()
    if len(set(monomial)) < 2 or not fmpz(scale.numerator * scale.denominator).is_square():
        return []
    return [make("sqrt", ATOMS[serial]) for serial in sorted(set(monomial)) if monomial.count(serial) % 2]


def unfold(context: Context, atoms: Sequence[Term], effort: int) -> Cases:
    """Add what the atoms mean, inner ones first. One that is not shown to be defined stays opaque."""
    effort = min(effort, SIDE_EFFORT)
    for position, atom in enumerate(atoms):
        match atom.op:
            case "/":
                context = _quotient(context, atom, effort)
            case "sqrt":
                context = _root(context, atom, effort)
            case "floor" | "ceil":
                context = _whole_part(context, atom, min(effort, 1))
            case "abs" | "min" | "max" if not context.absurd:
                return _piecewise(context, atom, atoms[position + 1 :], effort)
    return lambda attempt: attempt(context)


def _whole_part(context: Context, atom: Term, effort: int) -> Context:
    """The context with the two bounds on a `floor` or a `ceil`, and with its sign.

    Rounding may make the sign stronger than the bounds: `floor(x) > -1` gives `floor(x) >= 0`.
    """
    context = context.given(*map(context.ring.read, parts(axiom(atom.op, x=atom.args[0]))))
    value = context.ring.poly(atom)
    sign = context.sign(value, True, effort) or context.sign(value, False, effort)
    return context.given(sign) if sign else context


def _quotient(context: Context, atom: Term, effort: int) -> Context:
    """The context with the sign of d and `d*(1/d) == 1`, for the atom `1/d`, if d is shown not to be 0."""
    ring, divisor = context.ring, context.ring.poly(atom.args[1])
    sign = context.sign(divisor, True, min(effort, 1)) or context.prove(divisor**2, True, effort)
    if not sign:
        return context
    product = divisor * ring.poly(atom) - 1
    return context.given(sign, Sign(product, "==", lambda: inverse(ring, divisor, sign)))


def inverse(ring: OrderedRing, poly: Poly, positive: Sign) -> rules.Theorem:
    """`poly * (1/poly) == 1`, given the fact `poly*q > 0` for some polynomial q."""
    return use(axiom("inverse", x=ring.term(poly)), unequal(ring, poly, positive))


def unequal(ring: OrderedRing, poly: Poly, positive: Sign) -> rules.Theorem:
    """`poly != 0`, given the fact `poly*q > 0` for some polynomial q."""
    zero = Sign(poly, "==", lambda: rules.assume(ring.formula(poly, "==")))
    multiple = ring.zero if poly.is_zero() else positive.poly / poly
    absurd = ring.derive(ring.zero, [(1, [positive]), (-multiple, [zero])])
    return rules.contradiction(ring.formula(poly, "!="), absurd.theorem)


def _root(context: Context, atom: Term, effort: int) -> Context:
    """The context with `r >= 0` and `r^2 == a`, for the atom `r = sqrt(a)`, if `a >= 0` is shown."""
    ring, root, radicand = context.ring, context.ring.poly(atom), context.ring.poly(atom.args[0])
    sign = context.prove(radicand, True) or context.prove(radicand, False, effort)
    if not sign:
        return context

    @cache
    def law() -> list[rules.Theorem]:
        return parts(use(axiom("sqrt", x=atom.args[0]), ring.weakened(sign, ">=")))

    size, square = (
        Sign(root, ">=", lambda: law()[0]),
        Sign(root**2 - radicand, "==", lambda: law()[1]),
    )
    if sign.strict:
        size = from_powers(ring, size, ring.zero, ring.total((1, [square]), (1, [sign])))
    context = context.given(size)
    return _with_ratios(
        context.given(_as_product(context, atom, size, square) or square), ring.atoms.index(atom)
    )


def _as_product(context: Context, atom: Term, size: Sign, square: Sign) -> Sign | None:
    """That the root of a product is the product of the roots."""
    ring, factors = context.ring, root_factors(atom)
    if not factors:
        return None
    rest = ring.poly(atom.args[0]) / prod([ring.poly(factor.args[0]) for factor in factors], start=ring.one)
    value = prod(map(ring.poly, factors), start=rest.sqrt())
    difference = ring.poly(atom.args[0]) - value**2
    product, over, under = context.prove(value), context.prove(difference), context.prove(-difference)
    if not (product and over and under) or over.strict or under.strict:
        return None
    above = from_powers(ring, size, value, ring.total((1, [over]), (1, [square])))
    return ring.equality(
        above, from_powers(ring, product, size.poly, ring.total((1, [under]), (-1, [square])))
    )


def _with_ratios(context: Context, variable: int) -> Context:
    """Add that a square root is a rational multiple of an earlier one, if it is."""
    own = root_of(context, variable)
    for other in [root_of(context, earlier) for earlier in range(variable)] if own else ():
        if own and other:
            offsets = [root.equation.poly.subs({root.variable: 0}) for root in (own, other)]
            relation = context.ring.total((offsets[1], [own.equation]), (-offsets[0], [other.equation]))
            if any(degree(factor, variable) == 1 for factor, _ in relation.poly.factor()[1]):
                return context.given(relation)
    return context


def _piecewise(context: Context, atom: Term, later: Sequence[Term], effort: int) -> Cases:
    """Split on the two cases of an `abs`, `min` or `max`, and unfold the `later` atoms in each."""
    ring = context.ring
    laws = parts(axiom(atom.op, **dict(zip("xy", atom.args, strict=False))))
    tests = [ring.read(rules.assume(law.conclusion.args[0])) for law in laws]
    values = [ring.read(use(law, test.theorem)) for law, test in zip(laws, tests, strict=True)]
    yes, no = [unfold(context.given(*pair), later, effort) for pair in zip(tests, values, strict=True)]

    def run(attempt: Attempt) -> Sign | None:
        first = yes(attempt)
        second = first and no(attempt)
        return ring.cases(tests[0], first, second) if first and second else None

    return run
