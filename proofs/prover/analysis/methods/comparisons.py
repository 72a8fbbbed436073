"""Closes inequalities by comparing the logarithms, exponentials or squares of their two sides.

For example, `sqrt(1 - exp(-x^2)) <= x` for `x >= 0` is reduced to `1 - exp(-x^2) <= x^2`.
"""

from fractions import Fraction
from functools import partial
from math import lcm

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, normal, polynomial
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.prover.analysis import lemmas
from deltaphi.proofs.prover.analysis.derived import added
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.methods.cases import split
from deltaphi.proofs.prover.analysis.ring import HIGHEST_POWER
from deltaphi.proofs.prover.analysis.shapes import atoms, by_power, exp, log, positive, power, transcendental
from deltaphi.proofs.prover.logic import at, use


def exponentials(goal: Goal) -> Moves:
    """Closes sums of logarithms with rational coefficients: the exponential of the sum must exceed 1.

    Example: `log(a) + log(b) <= 2*log((a + b)/2)` given `a > 0`, `b > 0`.
    """
    terms = {monomial: Fraction(scale) for monomial, scale in polynomial(goal.term).items() if monomial}
    if all(len(monomial) == 1 and ATOMS[monomial[0]].op == "log" for monomial in terms):
        common = lcm(*[scale.denominator for scale in terms.values()])
        if all(abs(common * scale) <= HIGHEST_POWER for scale in terms.values()):
            term = common * goal.term
            lemma = at(lemmas.exp_reflects(goal.strict), x=0, y=term)
            yield Move(0, [Goal(goal.region, positive(exp(term) - exp(0), goal.strict))], partial(use, lemma))


def _sides(goal: Goal, atom: Term) -> tuple[Term, Term] | None:
    """The larger and the smaller side, if the goal's term has just two powers of the atom."""
    parts = [part * power(atom, degree) for degree, part in by_power(goal.term, atom).items()]
    if len(parts) != 2:
        return None
    samples = goal.region.samples(goal.term)
    larger, other = parts if samples.sign(parts[0]) > 0 else reversed(parts)
    return larger, -other


def logarithms(goal: Goal, nested: bool) -> Moves:
    """Closes goals with a power on one side, by comparing the logarithms of the two sides.

    Unless `nested`, it does so only if that leaves no exponential of a variable.
    Example: `c^x <= 1 + (c - 1)*x` given `c > 1`, `0 <= x <= 1`.
    """
    region, seen = goal.region, set()
    for atom in [atom for atom in atoms(goal.term) if atom.op == "exp" and atom.symbols]:
        if (sides := _sides(goal, atom)) is None or normal(sides[0]) in seen:
            continue
        larger, smaller = sides
        seen.add(normal(larger))
        factors = [factor for side in sides for factor, _ in region.form(side).factors if factor.op != "exp"]
        if nested != any(
            part.op == "exp" and part.symbols for factor in factors for part in transcendental(factor)
        ):
            continue
        if region.plausible(smaller <= 0) or not region.plausible(larger > 0):
            continue
        narrow = region if region.plausible(smaller > 0) else region.given(smaller > 0)
        order = positive(log(larger) - log(smaller), goal.strict)
        subgoals = [Goal(region, larger > 0), Goal(narrow, smaller > 0), Goal(narrow, order)]
        if narrow is region or any(transcendental(part.args[0]) for part in transcendental(goal.term)):
            yield Move(
                2 if nested else 1,
                subgoals,
                partial(_from_logarithms, goal, larger, smaller, narrow is not region),
            )


def _from_logarithms(goal: Goal, larger: Term, smaller: Term, narrowed: bool, *proved: Theorem) -> Theorem:
    above, below, order = proved
    theorem = use(at(lemmas.log_reflects(goal.strict), x=smaller, y=larger), below, above, order)
    if not narrowed:
        return theorem
    return rules.cases(smaller > 0, theorem, added(goal.formula, above, rules.assume(smaller <= 0)))


def squares(goal: Goal) -> Moves:
    """Closes goals with a square root on one side, by comparing the squares of the two sides.

    Example: `sqrt(1 - exp(-x^2)) <= x` given `x >= 0`.
    """
    region = goal.region
    for atom in [atom for atom in atoms(goal.term) if atom.op == "sqrt"]:
        if (sides := _sides(goal, atom)) is None:
            continue
        larger, smaller = sides
        if not region.plausible(larger >= 0):
            yield split(goal, larger >= 0, 1)
        elif not region.plausible(smaller >= 0):
            yield split(goal, smaller >= 0, 1)
        else:
            subgoals = [
                Goal(region, larger >= 0),
                Goal(region, positive(larger**2 - smaller**2, goal.strict)),
            ]
            lemma = at(lemmas.square_reflects(goal.strict), x=smaller, y=larger)
            yield Move(2 if transcendental(goal.term) else 1, subgoals, partial(use, lemma))
