"""What the linear facts imply about one term: its sign, its value, or that few values are left."""

from functools import partial

from deltaphi.proofs.evaluation.arithmetic import fraction
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term, equal
from deltaphi.proofs.prover import logic
from deltaphi.proofs.prover.core.rows import Conflict, Row, absurdity, row_of, terms_of
from deltaphi.proofs.prover.core.simplex import NOUGHT, Simplex, satisfies

LINEAR = (">", ">=", "==")


def ruled_out(simplex: Simplex, literal: Term) -> Conflict | None:
    """The conflict, if the rows rule out a comparison in normal form. The simplex must be feasible."""
    if literal.op not in LINEAR:
        return None
    row = row_of(literal, partial(rules.assume, literal))
    if satisfies(simplex.value(row.terms), row.relation):
        return None
    conflict = simplex.refutes(row)
    simplex.check()
    return conflict


def deny(literal: Term, conflict: Conflict) -> Theorem:
    """Prove the negation of a literal, from the conflict that `ruled_out` found for it."""
    return rules.contradiction(negation(literal), absurdity(conflict))


def _implied(simplex: Simplex, inequality: Term) -> Row | None:
    conflict = ruled_out(simplex, negation(inequality))
    if conflict is None:
        return None
    wanted = normal(inequality)
    return Row(terms_of(wanted.args[0]), wanted.op, partial(deny, negation(inequality), conflict))


def sign(simplex: Simplex, term: Term) -> Row | None:
    """The sign of a term, if the rows fix it."""
    value = simplex.value(terms_of(term))
    options = [term > 0, term >= 0] if value > NOUGHT else [term < 0, term <= 0]
    rows = (_implied(simplex, option) for option in ([term >= 0, term <= 0] if value == NOUGHT else options))
    return next((row for row in rows if row is not None), None)


def fixed(simplex: Simplex, term: Term) -> Row | None:
    """The value of a term, if the rows leave it only one."""
    real, small = simplex.value(terms_of(term))
    value = fraction(real)
    above = None if small else _implied(simplex, term <= value)
    below = above and _implied(simplex, term >= value)
    if above is None or below is None:
        return None

    def prove() -> Theorem:
        both = logic.use(logic.axiom("antisymmetry", x=term, y=value), above.theorem, below.theorem)
        return logic.restated(both, equal(term, value))

    return Row(terms_of(term - value), "==", prove)


def few_values(simplex: Simplex, atom: Term) -> list[Theorem]:
    """If the rows confine an integer atom n to k and k + 1, the case split `n <= k or n >= k + 1`."""
    value = int(simplex.value(terms_of(atom))[0].floor())
    for low in (value, value - 1):
        if _implied(simplex, atom >= low) and _implied(simplex, atom <= low + 1):
            return [logic.axiom("integer-gap", m=low, n=atom)]
    return []
