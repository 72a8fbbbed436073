"""Small derived rules for equations and signs."""

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import comparison, normal, term_of
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, Term, equal, fresh, make
from deltaphi.proofs.prover.analysis.shapes import positive
from deltaphi.proofs.prover.logic import congruent, evident, restated


def added(goal: Term, *facts: Theorem) -> Theorem:
    """Prove a comparison by adding up the facts, whose sum must be exactly that comparison."""
    return rules.arithmetic(goal, [(ONE, [fact]) for fact in facts])


def backwards(equation: Theorem) -> Theorem:
    """From `a == b`, `b == a`."""
    left, right = equation.conclusion.args
    return restated(equation, equal(right, left))


def chained(*equations: Theorem) -> Theorem:
    """From `a == b`, `b == c`, ..., that the first term equals the last."""
    return added(equal(equations[0].conclusion.args[0], equations[-1].conclusion.args[1]), *equations)


def multiplied(first: Theorem, second: Theorem) -> Theorem:
    """From `a == b` and `c == d`, `a*c == b*d`."""
    (a, b), (c, d) = first.conclusion.args, second.conclusion.args
    return rules.arithmetic(equal(a * c, b * d), [(c, [first]), (b, [second])])


def inside(op: str, equation: Theorem) -> Theorem:
    """From `a == b`, `op(a) == op(b)`."""
    left, right = equation.conclusion.args
    if normal(left) is normal(right):
        return evident(equal(make(op, left), make(op, right)))
    hole = fresh("hole", False)
    return congruent(equation, hole, make(op, hole))


def same_sign(equation: Theorem, sign: Theorem) -> Theorem:
    """From `a == b`, and that b is positive or not negative, the same of a."""
    (left, right), strict = equation.conclusion.args, is_strict(sign)
    return added(positive(left, strict), equation, restated(sign, positive(right, strict)))


def is_strict(theorem: Theorem) -> bool:
    """Whether the conclusion is a strict inequality."""
    return theorem.conclusion.op in ("<", ">")


def as_sign(theorem: Theorem, term: Term, strict: bool) -> Theorem:
    """From the sign of a positive multiple of the term, `term > 0` or the weaker `term >= 0`."""
    exact = restated(theorem, positive(term, is_strict(theorem)))
    return exact if is_strict(theorem) == strict else added(positive(term, strict), exact)


def side(formula: Term) -> Term:
    """The larger side of a comparison less the smaller: `b - a` for `a <= b`."""
    return term_of(comparison(formula)[0])


def closed(theorem: Theorem, *premises: Term) -> Theorem:
    """Discharge hypotheses: from C under the `premises` A, B, ..., `A and B and ... implies C`."""
    if len(premises) == 1:
        return rules.discharge(premises[0], theorem)
    whole = rules.assume(make("and", *premises))
    for position in range(len(premises)):
        theorem = rules.cut(rules.conjunct(whole, position), theorem)
    return rules.discharge(whole.conclusion, theorem)
