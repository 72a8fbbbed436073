"""What the axioms say about a single atom."""

from functools import cache

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, polynomial
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, make, symbol, unequal
from deltaphi.proofs.prover.logic import at, axiom


@cache
def atoms_of(term: Term) -> tuple[Term, ...]:
    """The atoms of a normal term or formula, those in their arguments too, but none under a binder."""
    if term.op in ("forall", "exists"):
        return ()
    if term.formula:
        return tuple(dict.fromkeys(atom for part in term.args for atom in atoms_of(part)))
    found: dict[Term, None] = {}
    for atom in [ATOMS[serial] for monomial in polynomial(term) for serial in monomial]:
        found[atom] = None
        if atom.op == "if" and atom.args[0].op == "forall":
            continue  # A product over a range is written so, and has laws of its own.
        for argument in atom.args[:2] if atom.op == "sum" else atom.args:
            found.update(dict.fromkeys(atoms_of(argument)))
    return tuple(found)


@cache
def _reciprocal(positive: bool) -> Theorem:
    """`x > 0 implies 1/x > 0 and x*(1/x) == 1`, or the same with `<` if not `positive`."""
    x = symbol("x")
    signed, goal = rules.assume(x > 0 if positive else x < 0), 1 / x > 0 if positive else 1 / x < 0
    nonzero = rules.arithmetic(unequal(x, 0) if positive else unequal(0, x), [(ONE, [signed])])
    inverse = rules.apply(axiom("inverse"), nonzero)
    wrong = rules.assume(make("<=" if positive else ">=", 1 / x, 0))
    absurd = rules.arithmetic(ZERO > ZERO, [(ONE, [signed, wrong]), (ONE, [inverse]), (ONE, [])])
    return rules.discharge(signed.conclusion, rules.conjoin([rules.contradiction(goal, absurd), inverse]))


def meaning(atom: Term) -> list[Theorem]:
    """The facts that tie an atom to its arguments."""
    match atom.op, atom.args:
        case "abs" | "floor" | "ceil" | "sqrt" | "log2", (argument,):
            return [axiom(atom.op, x=argument)]
        case "min" | "max", (left, right):
            return [axiom(atom.op, x=left, y=right)]
        case "if", _:
            return [rules.conditional(atom)]
        case "exp", (argument,):
            return [axiom("exp-positive", x=argument)]
        case "^", (base, exponent):
            return [axiom("power", x=base, y=exponent)]
        case "/", (_, divisor):
            signs = [at(_reciprocal(positive), x=divisor) for positive in (True, False)]
            return [*signs, axiom("antisymmetry", x=divisor, y=0)]
    return []
