"""A region: the assumptions of a goal, with the samples, signs and simplifications cached for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal, polynomial, term_of
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, TRUE, Term, equal, number
from deltaphi.proofs.prover import core
from deltaphi.proofs.prover.analysis import laws
from deltaphi.proofs.prover.analysis.forms import Form, factored
from deltaphi.proofs.prover.analysis.ring import Law, Simplifier
from deltaphi.proofs.prover.analysis.samples import Samples, draw
from deltaphi.proofs.prover.analysis.shapes import linear_in, positive, signed, variables
from deltaphi.proofs.prover.failures import Unproved
from deltaphi.proofs.prover.logic import axiom, evident, instance, restated

if TYPE_CHECKING:
    from deltaphi.proofs.prover.analysis.search import GoalTree, Result
    from deltaphi.proofs.prover.analysis.slopes import Slope


class Bound(NamedTuple):
    """A variable lies above (direction 1) or below (-1) a term that does not mention it."""

    term: Term
    direction: int
    strict: bool


@cache
def _offset(fact: Term) -> tuple[Term, Fraction]:
    """Split the side of an inequality in normal form: `x + y - 1 > 0` gives `(x + y, -1)`."""
    terms = polynomial(fact.args[0])
    return term_of({m: c for m, c in terms.items() if m}), Fraction(terms.get((), 0))


def essential(formulas: Iterable[Term]) -> tuple[Term, ...]:
    """The formulas in normal form and split at `and`, without the bounds that another one makes redundant.

    Only bounds that differ by a number are compared: of `x > 0` and `x >= 1`, the second is kept.
    """
    best: dict[Term, Term] = {}
    for whole in map(normal, formulas):
        for fact in whole.args if whole.op == "and" else (whole,):
            key = _offset(fact)[0] if fact.op in (">", ">=") else fact
            rival = best.setdefault(key, fact)
            if rival is not fact and (_offset(fact)[1], fact.op) < (_offset(rival)[1], rival.op):
                best[key] = fact
    return tuple(sorted(best.values(), key=lambda fact: fact.serial))


class Region:
    """The points at which some formulas in normal form hold. Its theorems have them as hypotheses."""

    def __init__(self, search: GoalTree, facts: tuple[Term, ...]) -> None:
        self.search, self.budget, self.facts = search, search.budget, facts
        self.slopes: dict[Term, list[Slope]] = {}
        self._samples: dict[tuple[Term, ...], Samples] = {}
        self._laws: dict[Term, Law | None] = {}
        self._forms: dict[Term, Form] = {}
        self._obvious: dict[Term, Theorem | None] = {}

    def __repr__(self) -> str:
        return f"{list(self.facts)}"

    @cached_property
    def assumed(self) -> list[Theorem]:
        """Each fact as a theorem."""
        return [rules.assume(fact) for fact in self.facts]

    @cached_property
    def variables(self) -> frozenset[Term]:
        """The variables of the facts."""
        return frozenset(variable for fact in self.facts for variable in variables(fact))

    def given(self, *formulas: Term) -> Region:
        """The part of the region where the formulas hold."""
        return self.search.region([*self.facts, *formulas])

    def samples(self, *terms: Term) -> Samples:
        """Points of the region, with values for the variables of the terms too."""
        wanted = self.variables.union(*map(variables, terms))
        unknowns = tuple(sorted(wanted, key=lambda variable: variable.value.name))
        if unknowns not in self._samples:
            self._samples[unknowns] = draw(self.facts, unknowns, self.budget)
        return self._samples[unknowns]

    def plausible(self, formula: Term) -> bool:
        """Whether the formula holds at every sampled point."""
        self.budget.spend("region", formula.size)
        formula = normal(formula)
        return self.samples(formula).holds(formula)

    def shifted(self, formula: Term) -> Theorem | None:
        """A proof of a normal formula that is true or weakens one fact by a number: `x > 0` from `x >= 1`."""
        if formula is TRUE:
            return evident(formula)
        if formula in self.facts:
            return self.assumed[self.facts.index(formula)]
        if formula.op in (">", ">="):
            if formula.args[0].op == "exp":
                return rules.arithmetic(formula, [(ONE, [axiom("exp-positive", x=formula.args[0].args[0])])])
            part, offset = _offset(formula)
            for fact, theorem in zip(self.facts, self.assumed, strict=True):
                if fact.op in (">", ">=") and _offset(fact)[0] is part:
                    slack = offset - _offset(fact)[1]
                    if slack > 0 or (slack == 0 and fact.op == ">"):
                        margin: list[tuple[Term, list[Theorem]]] = [(number(slack), [])] if slack else []
                        return rules.arithmetic(formula, [(ONE, [theorem]), *margin])
        return None

    def linear(self, formula: Term) -> Theorem | None:
        """Prove a formula in normal form by linear arithmetic, or give None."""
        if formula not in self._obvious:
            found = self.shifted(formula) or core.prove(self.assumed, formula, self.budget.part(0.2), 0)
            self._obvious[formula] = found
        return self._obvious[formula]

    def show(self, formula: Term) -> Theorem | None:
        """Prove a side condition by a short search, or give None."""
        theorem = self.shifted(normal(formula)) or self.search.side_condition(self, normal(formula))
        return theorem and restated(theorem, formula)

    def need(self, formula: Term) -> Theorem:
        """Prove a side condition by a short search, or raise `Unproved`."""
        theorem = self.show(formula)
        if theorem is None:
            raise Unproved
        return theorem

    def sign(self, term: Term, strict: bool) -> int:
        """1 or -1 if the term is shown to have that sign, and otherwise 0."""
        for prove in (self.shifted, self.show):
            for sign in (1, -1):
                if prove(normal(positive(signed(term, sign), strict))):
                    return sign
        return 0

    def law(self, atom: Term) -> Law | None:
        """How an atom is rewritten here."""
        return self._kept(self._laws, atom, lambda: laws.law_of(self, atom))

    def form(self, term: Term) -> Form:
        """The term as a product of irreducible factors, after the laws of exp, log and roots are applied."""

        def compute() -> Form:
            self.budget.check()
            self.budget.spend("form", term.size)
            ring = Simplifier(self, term)
            return factored(ring, *ring.quotient(term))

        return self._kept(self._forms, term, compute)

    def _kept(self, table: dict[Term, Result], key: Term, compute: Callable[[], Result]) -> Result:
        """`table[key]`, computed if it is missing. It is stored only if `GoalTree.settled` allows that."""
        if key in table:
            return table[key]
        result, final = self.search.settled(compute)
        if final:
            table[key] = result
        return result

    def simplified(self, term: Term) -> Term:
        """The term simplified, in normal form."""
        return normal(self.form(term).term)

    def identity(self, left: Term, right: Term) -> Theorem:
        """`left == right`, for terms with the same form. Raises `Unproved` otherwise."""
        if polynomial(left) == polynomial(right):
            return evident(equal(left, right))
        return Simplifier(self, left - right).prove_equal(left, right)

    def bounds(self, variable: Term) -> list[Bound]:
        """The bounds that the facts which are linear in a variable seem to put on it."""
        found = []
        for fact in self.facts:
            parts = linear_in(fact.args[0], variable) if fact.op in (">", ">=") else None
            if parts is not None:
                slope, rest = parts
                for direction in (1, -1):
                    test = normal(signed(slope, direction) > 0)
                    if test is TRUE or (slope.op != "number" and self.plausible(test)):
                        found.append(Bound(normal(-rest / slope), direction, fact.op == ">"))
                        break
        return found

    def adopt(self, theorem: Theorem, values: dict[Term, Term] | None = None) -> Theorem:
        """Bring a theorem of another region into this one: substitute `values`, and prove its hypotheses."""
        values = values or {}
        replaced = {variable.value for variable in values}
        foreign = [h for h in theorem.hypotheses if h not in self.facts or not replaced.isdisjoint(h.symbols)]
        foreign.sort(key=lambda hypothesis: hypothesis.serial)
        for hypothesis in foreign:
            theorem = rules.discharge(hypothesis, theorem)
        theorem = instance(theorem, values) if values else theorem
        for _ in foreign:
            theorem = rules.apply(theorem, self.need(theorem.conclusion.args[0]))
        return theorem
