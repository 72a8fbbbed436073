"""Closes inequalities by factoring them and proving the sign of each factor.

For example, `(x - 1)*log(x) >= 0` for `x > 0` holds since both factors change sign at 1.
"""

from functools import partial

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ZERO, Term, number, unequal
from deltaphi.proofs.prover.analysis import lemmas
from deltaphi.proofs.prover.analysis.derived import added, same_sign
from deltaphi.proofs.prover.analysis.forms import Form
from deltaphi.proofs.prover.analysis.goals import Goal, Move, Moves
from deltaphi.proofs.prover.analysis.methods.cases import split
from deltaphi.proofs.prover.analysis.shapes import positive, power, signed
from deltaphi.proofs.prover.analysis.slopes import weight
from deltaphi.proofs.prover.logic import at, axiom, use


def factorise(goal: Goal) -> Moves:
    """Closes goals that factor, from the sign of each factor.

    The methods after it get a term that is simplified and irreducible.
    Example: `(x - 1)*log(x) >= 0` given `x > 0`.
    """
    region, form = goal.region, goal.region.form(goal.term)
    if not form.scale:
        yield Move(
            0,
            [],
            lambda: None if goal.strict else added(goal.formula, region.identity(goal.term, ZERO)),
            True,
        )
        return
    odd = sorted([factor for factor, times in form.factors if times % 2], key=weight)
    is_irreducible = [times for _, times in form.factors] == [1]
    if is_irreducible and normal(positive(form.term, goal.strict)) is goal.formula:
        yield from _root(goal)
        return
    samples = region.samples(goal.term)
    signs = {f: samples.sign(f) if len(samples) else region.sign(f, False) for f in odd[:-1]}
    unsigned = [factor for factor, sign in signs.items() if not sign]
    if unsigned:
        yield split(goal, unsigned[0] >= 0, 0)._replace(final=True)
        return
    last = 1 if form.scale > 0 else -1
    for sign in signs.values():
        last *= sign
    if odd:
        signs[odd[-1]] = last
    elif last < 0:
        return
    needs = {
        factor: positive(signed(factor, signs[factor]), goal.strict or times < 0)
        if times % 2
        else unequal(factor, 0)
        for factor, times in form.factors
        if times % 2 or goal.strict
    }
    subgoals = [Goal(region, need) for need in needs.values()]
    build = partial(_multiply, goal, form, signs, list(needs))
    if all(region.plausible(need) for need in needs.values()):
        yield Move(0, subgoals, build, final=True)
    elif odd[:-1] and not goal.strict:
        # The last factor may have any sign where another is 0.
        vanishing = [f for f in odd[:-1] if not region.plausible(signed(f, signs[f]) > 0)]
        yield from (split(goal, signed(f, signs[f]) > 0, 0)._replace(final=True) for f in vanishing[:1])


def _multiply(
    goal: Goal, form: Form, signs: dict[Term, int], factors: list[Term], *proved: Theorem
) -> Theorem:
    known, facts = dict(zip(factors, proved, strict=True)), []
    for factor, times in form.factors:
        base = factor if times > 0 else 1 / factor
        if times % 2:
            once = known[factor] if times > 0 else _reciprocal(factor, signs[factor], known[factor])
            facts += [once] * abs(times)
        elif not goal.strict:
            facts.append(axiom("square", x=power(base, abs(times) // 2)))
        else:
            square = use(at(lemmas.square_positive(), x=factor), known[factor])
            facts += [square if times > 0 else _reciprocal_square(factor, known[factor])] * (abs(times) // 2)
    sign = rules.arithmetic(positive(form.term, goal.strict), [(number(abs(form.scale)), facts)])
    return same_sign(goal.region.identity(goal.term, form.term), sign)


def _reciprocal(factor: Term, sign: int, known: Theorem) -> Theorem:
    return use(at(lemmas.reciprocal_sign(sign), x=factor), known)


def _reciprocal_square(factor: Term, nonzero: Theorem) -> Theorem:
    return use(at(lemmas.reciprocal_square(), x=factor), nonzero)


def _root(goal: Goal) -> Moves:
    """Reduce `sqrt(a) >= 0` to `a >= 0`, and the same with `>`."""
    if goal.term.op == "sqrt":
        (argument,) = goal.term.args

        def build(sign: Theorem) -> Theorem:
            if goal.strict:
                return use(at(lemmas.sqrt_positive(), x=argument), sign)
            return rules.conjunct(use(axiom("sqrt", x=argument), sign), 0)

        yield Move(0, [Goal(goal.region, positive(argument, goal.strict))], build, final=True)
