"""The inference rules: the only code that makes a theorem.

A theorem says that its conclusion holds whenever its hypotheses do, for all values of its symbols.
Formulas are compared by their normal forms.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from deltaphi.proofs.kernel.axioms import AXIOMS
from deltaphi.proofs.kernel.calculus import derivative, regular
from deltaphi.proofs.kernel.limits import require, spend
from deltaphi.proofs.kernel.normal import add, comparison, constant, multiply, negation, normal, polynomial
from deltaphi.proofs.kernel.terms import (
    FALSE,
    Term,
    between,
    bind,
    body_at,
    equal,
    implies,
    is_pattern,
    is_variable,
    make,
    substitute,
    subterms,
)


class Theorem:
    """A conclusion under hypotheses (in normal form), with the rule and the arguments that made it."""

    __slots__ = ("conclusion", "hypotheses", "origin")

    def __init__(self, hypotheses: Iterable[Term], conclusion: Term, *origin: object) -> None:
        require(conclusion.formula and not conclusion.loose, "a conclusion must be a formula")
        require(not conclusion.derives, "diff may stand in a statement, but not in a proof")
        self.hypotheses, self.conclusion, self.origin = frozenset(hypotheses), conclusion, origin
        spend(2 + len(self.hypotheses))

    def __repr__(self) -> str:
        return f"⊢ {self.conclusion!r}"


def _require_same(found: Term, wanted: Term) -> None:
    require(
        found is wanted or normal(found) is normal(wanted), "the premise is not the formula that is needed"
    )


def _require_absent(symbol: Term, terms: Iterable[Term], place: str) -> None:
    require(all(symbol.value not in term.symbols for term in terms), f"the symbol must not occur in {place}")


def assume(formula: Term) -> Theorem:
    """A, under the hypothesis A."""
    return Theorem([normal(formula)], formula, "assume", formula)


def restate(theorem: Theorem, formula: Term) -> Theorem:
    """From A, any formula with the same normal form."""
    _require_same(theorem.conclusion, formula)
    return Theorem(theorem.hypotheses, formula, "restate", theorem, formula)


def discharge(premise: Term, theorem: Theorem) -> Theorem:
    """From B under the hypothesis A, `A implies B` without it."""
    hypotheses = theorem.hypotheses - {normal(premise)}
    return Theorem(hypotheses, implies(premise, theorem.conclusion), "discharge", premise, theorem)


def apply(implication: Theorem, premise: Theorem) -> Theorem:
    """From `A implies B` and A, B."""
    require(implication.conclusion.op == "implies", "expected an implication")
    needed, conclusion = implication.conclusion.args
    _require_same(premise.conclusion, needed)
    return Theorem(implication.hypotheses | premise.hypotheses, conclusion, "apply", implication, premise)


def cut(lemma: Theorem, theorem: Theorem) -> Theorem:
    """From A, and B under the hypothesis A, B without it."""
    hypotheses = lemma.hypotheses | (theorem.hypotheses - {normal(lemma.conclusion)})
    return Theorem(hypotheses, theorem.conclusion, "cut", lemma, theorem)


def contradiction(formula: Term, absurd: Theorem) -> Theorem:
    """From falsehood under the hypothesis `not A`, A without it."""
    _require_same(absurd.conclusion, FALSE)
    return Theorem(absurd.hypotheses - {negation(formula)}, formula, "contradiction", formula, absurd)


def cases(formula: Term, if_true: Theorem, if_false: Theorem) -> Theorem:
    """From B under the hypothesis A, and B under `not A`, B without either."""
    _require_same(if_false.conclusion, if_true.conclusion)
    hypotheses = (if_true.hypotheses - {normal(formula)}) | (if_false.hypotheses - {negation(formula)})
    return Theorem(hypotheses, if_true.conclusion, "cases", formula, if_true, if_false)


def conjoin(parts: Sequence[Theorem]) -> Theorem:
    """From A, B, ..., their conjunction. From nothing, truth."""
    conjunction = make("and", *[part.conclusion for part in parts])
    return Theorem(_hypotheses(parts), conjunction, "conjoin", tuple(parts))


def conjunct(theorem: Theorem, position: int) -> Theorem:
    """From a conjunction, one of its parts."""
    parts = theorem.conclusion.args
    require(theorem.conclusion.op == "and" and 0 <= position < len(parts), "expected a part of a conjunction")
    return Theorem(theorem.hypotheses, parts[position], "conjunct", theorem, position)


def generalise(variable: Term, theorem: Theorem) -> Theorem:
    """From A, `forall x: A`, if no hypothesis mentions x."""
    conclusion = bind("forall", variable, theorem.conclusion)
    _require_absent(variable, theorem.hypotheses, "a hypothesis")
    return Theorem(theorem.hypotheses, conclusion, "generalise", variable, theorem)


def specialise(theorem: Theorem, value: Term) -> Theorem:
    """From `forall x: A`, A at a value."""
    require(theorem.conclusion.op == "forall", "expected a forall")
    return Theorem(theorem.hypotheses, body_at(theorem.conclusion, value), "specialise", theorem, value)


def instantiate(theorem: Theorem, values: Sequence[tuple[Term, Term]]) -> Theorem:
    """From A, A with terms for variables and families that no hypothesis mentions."""
    conclusion = substitute(theorem.conclusion, dict(values))
    spend(len(values) * len(theorem.hypotheses) // 4)
    for pattern, _ in values:
        _require_absent(pattern, theorem.hypotheses, "a hypothesis")
    return Theorem(theorem.hypotheses, conclusion, "instantiate", theorem, tuple(values))


def axiom(name: str) -> Theorem:
    """An entry of the table of axioms."""
    require(name in AXIOMS, "no such axiom")
    return Theorem([], AXIOMS[name], "axiom", name)


def conditional(term: Term) -> Theorem:
    """`if A then a else b` is a where A holds, and b elsewhere."""
    require(term.op == "if", "expected a conditional")
    test, yes, no = term.args
    meaning = make("and", implies(test, equal(term, yes)), implies(make("not", test), equal(term, no)))
    return Theorem([], meaning, "conditional", term)


def arithmetic(goal: Term, summands: Sequence[tuple[Term, Sequence[Theorem]]]) -> Theorem:
    """A comparison whose two sides differ by a sum of products of known comparisons, as polynomials.

    Each summand is a multiplier times facts, each read as `p > 0`, `p >= 0` or `p == 0`. The multiplier is
    a positive rational, or any term if one of the facts is an equation.
    """
    products, signs = [], set()
    for multiplier, facts in summands:
        product, relations = polynomial(multiplier), set()
        scale = constant(product)
        for fact in facts:
            factor, relation = comparison(fact.conclusion)
            product = multiply(product, factor)
            relations.add(relation)
        require("!=" not in relations, "a fact with != has no sign")
        require(
            "==" in relations or (scale is not None and scale > 0), "a multiplier is not a positive number"
        )
        signs.add("==" if "==" in relations else ">=" if ">=" in relations else ">")
        products.append(product)
    difference, relation = comparison(goal)
    require(add(products) == difference, "the sum of products differs from the goal")
    follows = {">=": True, ">": ">" in signs, "!=": ">" in signs, "==": signs <= {"=="}}[relation]
    require(follows, "the facts do not give the goal's relation")
    used = [fact for _, facts in summands for fact in facts]
    return Theorem(_hypotheses(used), goal, "arithmetic", goal, tuple(summands))


def induction(variable: Term, start: Term, formula: Term) -> Theorem:
    """What holds at an integer, and passes from each n beyond it to n + 1, holds from there on."""
    require(is_variable(variable) and variable.integer, "induction needs an integer variable")
    _require_absent(variable, [start], "the start")
    first, following = substitute(formula, {variable: start}), substitute(formula, {variable: variable + 1})
    step = bind("forall", variable, implies(make("and", start <= variable, formula), following))
    everywhere = bind("forall", variable, implies(start <= variable, formula))
    return Theorem([], implies(make("and", first, step), everywhere), "induction", variable, start, formula)


def mean_value(variable: Term, low: Term, high: Term, term: Term) -> Theorem:
    """The mean value theorem for a term as a function of one real variable, on `[low, high]`."""
    require(is_variable(variable) and not variable.integer, "the mean value theorem needs a real variable")
    require(not term.formula and not term.derives, "expected a term without diff")
    _require_absent(variable, [low, high], "the ends of the interval")
    closed, inside = between(low, variable, high), make("and", low < variable, variable < high)
    continuous = bind("forall", variable, implies(closed, regular(term, variable, False)))
    smooth = bind("forall", variable, implies(inside, regular(term, variable, True)))
    change = substitute(term, {variable: high}) - substitute(term, {variable: low})
    slope = make("and", inside, equal(change, (high - low) * derivative(term, variable)))
    conclusion = implies(make("and", low < high, continuous, smooth), bind("exists", variable, slope))
    return Theorem([], conclusion, "mean_value", variable, low, high, term)


def definition(member: Term, value: Term) -> Term:
    """The formula that defines a family, once it is checked that some family meets it.

    `member` is the family at distinct integer variables, the first being t. If `value` mentions the family,
    it is `if t <= start then base else rest`, and only `rest` does, at first indices t - 1, t - 2, ...
    """
    indices = member.args
    require(is_pattern(member) and bool(indices), "expected a family at distinct variables")
    require(all(index.integer for index in indices), "the indices must be integer variables")
    require(value.integer or not member.integer, "an integer family needs integer values")
    if member.value in value.symbols:
        guarded = value.op == "if" and value.args[0].op == "<=" and value.args[0].args[0] is indices[0]
        require(guarded, "a recursive definition must begin 'if t <= start then', where t is its first index")
        start = value.args[0].args[1]
        _require_absent(member, [start, value.args[1]], "the base case")
        for index in indices:
            _require_absent(index, [start], "the start")
        for term in subterms(value):
            if term.op == "symbol" and term.value == member.value:
                back = constant(polynomial(indices[0] - term.args[0]))
                require(
                    back is not None and back >= 1, "a recursive use must lower the first index by a constant"
                )
    formula = equal(member, value)
    for index in reversed(indices):
        formula = bind("forall", index, formula)
    return formula


def define(member: Term, value: Term, theorem: Theorem) -> Theorem:
    """Drop a hypothesis that only defines a family which nothing else in the theorem mentions."""
    hypotheses = theorem.hypotheses - {normal(definition(member, value))}
    _require_absent(member, [*hypotheses, theorem.conclusion], "the rest of the theorem")
    return Theorem(hypotheses, theorem.conclusion, "define", member, value, theorem)


def _hypotheses(theorems: Sequence[Theorem]) -> frozenset[Term]:
    spend(sum(1 + len(theorem.hypotheses) // 8 for theorem in theorems))
    return frozenset[Term]().union(*[theorem.hypotheses for theorem in theorems])
