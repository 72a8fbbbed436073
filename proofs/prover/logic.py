"""Rules of logic derived from the kernel's."""

from collections.abc import Mapping, Sequence
from functools import cache

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    FALSE,
    Operand,
    Term,
    as_term,
    bind,
    body_at,
    implies,
    make,
    symbol,
    unbind,
)

TRUTH = rules.conjoin([])


def evident(formula: Term) -> Theorem:
    """A formula whose normal form is `true`, such as a polynomial identity or `1 < 2`."""
    return rules.restate(TRUTH, formula)


def restated(theorem: Theorem, formula: Term) -> Theorem:
    """The theorem with its conclusion written as `formula`, which has the same normal form."""
    return theorem if theorem.conclusion is formula else rules.restate(theorem, formula)


def instance(theorem: Theorem, values: Mapping[Term, Operand]) -> Theorem:
    """Substitute terms for a theorem's symbols. `{f[i]: i^2}` replaces the whole family f."""
    return rules.instantiate(theorem, [(pattern, as_term(value)) for pattern, value in values.items()])


def at(lemma: Theorem, **values: Operand) -> Theorem:
    """Substitute for the variables of a lemma without hypotheses, by name: `at(lemma, x=2*y)`."""
    sorts = {known.name: known.integer for known in lemma.conclusion.symbols}
    return instance(lemma, {symbol(name, integer=sorts[name]): value for name, value in values.items()})


@cache
def axiom(name: str, **values: Operand) -> Theorem:
    """An axiom, with terms for the variables of these names."""
    return at(axiom(name), **values) if values else rules.axiom(name)


def use(implication: Theorem, *premises: Theorem) -> Theorem:
    """From `A and B and ... implies C` and each premise, C."""
    return rules.apply(implication, premises[0] if len(premises) == 1 else rules.conjoin(premises))


def parts(theorem: Theorem) -> list[Theorem]:
    """The parts of a conjunction, however it is nested."""
    if theorem.conclusion.op != "and":
        return [theorem]
    positions = range(len(theorem.conclusion.args))
    return [part for position in positions for part in parts(rules.conjunct(theorem, position))]


def clash(holds: Theorem, fails: Theorem) -> Theorem:
    """From A and `not A`, falsehood."""
    return rules.apply(rules.restate(fails, implies(holds.conclusion, FALSE)), holds)


def either(disjunction: Theorem, options: Sequence[Term], branches: Sequence[Theorem]) -> Theorem:
    """Proof by cases: from `A or B or ...`, and a proof of C under each of these `options`, C."""
    others = make("and", *[make("not", option) for option in options[:-1]])
    rest = rules.restate(disjunction, implies(others, options[-1]))
    result = rules.cut(
        rules.apply(rest, rules.conjoin([rules.assume(no) for no in others.args])), branches[-1]
    )
    for option, branch in zip(options[:-1], branches, strict=False):
        result = rules.cases(option, branch, result)
    return result


def exhibit(existence: Term, witness: Term, theorem: Theorem) -> Theorem:
    """From a proof of A with the witness for x, the formula `existence`, which is `exists x: A`."""
    nowhere = rules.specialise(rules.assume(_counterclaim(existence)), witness)
    return rules.contradiction(existence, clash(theorem, nowhere))


def _counterclaim(existence: Term) -> Term:
    variable, body = unbind(existence)
    return bind("forall", variable, make("not", body))


def choose(existence: Theorem, variable: Term, theorem: Theorem) -> Theorem:
    """From `exists x: A`, and C under the hypothesis A at a variable that occurs nowhere else, C."""
    goal = theorem.conclusion
    absurd = theorem if goal is FALSE else clash(theorem, rules.assume(make("not", goal)))
    impossible = rules.contradiction(make("not", body_at(existence.conclusion, variable)), absurd)
    absurd = clash(existence, rules.generalise(variable, impossible))
    return absurd if goal is FALSE else rules.contradiction(goal, absurd)


def congruent(equation: Theorem, hole: Term, context: Term) -> Theorem:
    """From `a == b`, that the context with a for the variable `hole` equals the context with b."""
    left, right = equation.conclusion.args
    values = {symbol("x"): left, symbol("y"): right, symbol("f", hole): context}
    return rules.apply(instance(axiom("congruence"), values), equation)
