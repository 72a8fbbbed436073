"""The meaning of quotients, roots, `abs`, `min`, `max`, `floor` and `ceil`, as facts about their atoms."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, comparison, polynomial
from deltaphi.proofs.kernel.terms import COMPARISONS, Term, equal, make, symbol
from deltaphi.proofs.prover.algebra.context import Attempt, Context
from deltaphi.proofs.prover.algebra.facts import Fact, Ring
from deltaphi.proofs.prover.algebra.polynomials import Poly
from deltaphi.proofs.prover.algebra.roots import from_powers
from deltaphi.proofs.prover.logic import TRUTH, axiom, congruent, parts, use

INTERPRETED = ("/", "sqrt", "abs", "min", "max", "floor", "ceil")
MOST_POWER = 8  # In the numerator or the denominator of a rational exponent.
SIDE_EFFORT = 3  # The most that is spent on showing that a quotient or a root is defined.

# Runs an attempt in every case, and joins the results.
Cases: TypeAlias = Callable[[Attempt], Fact | None]


@cache
def atoms_of(term: Term) -> frozenset[Term]:
    """The atoms of a term or a formula, with those that give them their meaning."""
    if term.formula and term.op not in COMPARISONS:
        return frozenset[Term]().union(*[atoms_of(part) for part in term.args if not part.loose])
    monomials = comparison(term)[0] if term.formula else polynomial(term)
    direct = frozenset(ATOMS[serial] for monomial in monomials for serial in monomial)
    inner = [part for atom in direct if atom.op in INTERPRETED or meaning(atom) for part in atom.args]
    return direct.union(*map(atoms_of, inner))


@cache
def meaning(atom: Term) -> list[rules.Theorem]:
    """What a conditional or a small rational power is, as formulas that may have cases."""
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
    """For the root of a product of several atoms, the roots of those that stand to an odd power."""
    monomials = list(polynomial(atom.args[0])) if atom.op == "sqrt" else []
    if len(monomials) != 1 or len(set(monomials[0])) < 2:
        return []
    return [
        make("sqrt", ATOMS[serial]) for serial in sorted(set(monomials[0])) if monomials[0].count(serial) % 2
    ]


def unfold(context: Context, atoms: Sequence[Term], effort: int) -> Cases:
    """Add what the atoms mean, inner ones first. One that is not shown to be defined stays opaque."""
    ring, effort = context.ring, min(effort, SIDE_EFFORT)
    for position, atom in enumerate(atoms):
        match atom.op:
            case "/":
                context = _quotient(context, atom, effort)
            case "sqrt":
                context = _root(context, atom, effort)
            case "floor" | "ceil":
                context = context.given(*map(ring.read, parts(axiom(atom.op, x=atom.args[0]))))
            case "abs" | "min" | "max" if not context.absurd:
                return _piecewise(context, atom, atoms[position + 1 :], effort)
    return lambda attempt: attempt(context)


def _quotient(context: Context, atom: Term, effort: int) -> Context:
    ring, divisor = context.ring, context.ring.poly(atom.args[1])
    sign = context.sign(divisor, True, min(effort, 1)) or context.prove(divisor**2, True, effort)
    if not sign:
        return context
    product = divisor * ring.poly(atom) - 1
    inverse = Fact(product, "==", lambda: use(axiom("inverse", x=atom.args[1]), unequal(ring, divisor, sign)))
    return context.given(sign, inverse)


def unequal(ring: Ring, poly: Poly, positive: Fact) -> rules.Theorem:
    """`poly != 0`, from a positive multiple of it."""
    zero = Fact(poly, "==", lambda: rules.assume(ring.formula(poly, "==")))
    multiple = ring.zero if poly.is_zero() else positive.poly / poly
    absurd = ring.derive(ring.zero, [(1, [positive]), (-multiple, [zero])])
    return rules.contradiction(ring.formula(poly, "!="), absurd.theorem)


def _root(context: Context, atom: Term, effort: int) -> Context:
    ring, root, radicand = context.ring, context.ring.poly(atom), context.ring.poly(atom.args[0])
    sign = context.prove(radicand, True) or context.prove(radicand, False, effort)
    if not sign:
        return context

    @cache
    def law() -> list[rules.Theorem]:
        return parts(use(axiom("sqrt", x=atom.args[0]), ring.weakened(sign, ">=")))

    size, square = (
        Fact(root, ">=", lambda: law()[0]),
        Fact(root**2 - radicand, "==", lambda: law()[1]),
    )
    if sign.strict:
        size = from_powers(ring, size, ring.zero, ring.total((1, [square]), (1, [sign])))
    context = context.given(size)
    value = ring.one
    for factor in root_factors(atom):
        value, radicand = value * ring.poly(factor), radicand / ring.poly(factor.args[0])
    if not value.is_one() and (product := context.prove(value)):
        # The radicand is now c times a square, so the root is a multiple of `value` if c is a square too.
        scale = radicand.leading_coefficient()
        if scale > 0 and (scale.p * scale.q).is_square():
            product = context.prove(value * radicand.sqrt())
            gap = root**2 - radicand * value**2
            known = context.prove(gap - square.poly), context.prove(square.poly - gap)
            if product and known[0] and known[1]:
                above = from_powers(ring, size, product.poly, ring.total((1, [known[0]]), (1, [square])))
                below = from_powers(ring, product, root, ring.total((1, [known[1]]), (-1, [square])))
                if not (above.strict or below.strict):
                    square = ring.equality(above, below)
    return context.given(square)


def _piecewise(context: Context, atom: Term, later: Sequence[Term], effort: int) -> Cases:
    ring = context.ring
    laws = parts(axiom(atom.op, **dict(zip("xy", atom.args, strict=False))))
    tests = [ring.read(rules.assume(law.conclusion.args[0])) for law in laws]
    values = [ring.read(use(law, test.theorem)) for law, test in zip(laws, tests, strict=True)]
    yes, no = [unfold(context.given(*pair), later, effort) for pair in zip(tests, values, strict=True)]

    def run(attempt: Attempt) -> Fact | None:
        first = yes(attempt)
        second = first and no(attempt)
        return ring.cases(tests[0], first, second) if first and second else None

    return run
