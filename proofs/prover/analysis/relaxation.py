"""Restating a problem in real variables alone, and carrying its proof back."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal, polynomial
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import COMPARISONS, Term, fresh, is_variable, rebuild, substitute, symbol
from deltaphi.proofs.prover.analysis.shapes import atoms
from deltaphi.proofs.prover.logic import axiom, instance, parts, restated


def is_plain(formula: Term) -> bool:
    """Whether a formula in normal form has no quantifier outside its terms."""
    return formula.op in COMPARISONS or (formula.op in ("and", "or") and all(map(is_plain, formula.args)))


def literals(facts: Sequence[Theorem]) -> list[Theorem]:
    """The facts in normal form, with their conjunctions taken apart."""
    return [part for fact in facts for part in parts(restated(fact, normal(fact.conclusion)))]


def _is_opaque(term: Term) -> bool:
    if term.op == "if":
        return term.args[0].op not in COMPARISONS
    return term.op in ("sum", "floor", "ceil") or (term.op == "symbol" and (term.integer or bool(term.args)))


def _rounded(fact: Theorem) -> Theorem:
    """A strict inequality between integers as a weak one."""
    formula = fact.conclusion
    if formula.op != ">" or not all(atom.integer for atom in atoms(formula.args[0])):
        return fact
    scale = lcm(*[Fraction(c).denominator for c in polynomial(formula.args[0]).values()])
    whole = normal(scale * formula.args[0])
    return restated(rules.apply(axiom("integer-gap", m=0, n=whole), fact), normal(whole >= 1))


class Relaxation:
    """A goal and comparisons, with a real variable for each integer, sum and member of a family."""

    def __init__(self, facts: Sequence[Theorem], goal: Term) -> None:
        self._goal, self._scope = goal, [goal, *[fact.conclusion for fact in facts]]
        self._names: dict[Term, Term] = {}
        self._relaxed: dict[Term, Term] = {}
        self.goal = self._relax(normal(goal))
        self.facts: dict[Term, Theorem] = {}
        for fact in facts:
            self._add(fact)
        done = 0
        while done < len(self._names):
            term = list(self._names)[done]
            done += 1
            if term.op in ("floor", "ceil"):
                for part in parts(axiom(term.op, x=term.args[0])):
                    self._add(part)

    def _add(self, fact: Theorem) -> None:
        fact = _rounded(restated(fact, normal(fact.conclusion))) if normal(fact.conclusion).args else fact
        self.facts[normal(self._relax(fact.conclusion))] = fact

    def _relax(self, term: Term) -> Term:
        if term not in self._relaxed:
            if not _is_opaque(term):
                self._relaxed[term] = rebuild(term, tuple(map(self._relax, term.args)))
            else:
                name = term.value.name if term.op == "symbol" else term.op[0]
                variable = symbol(name) if is_variable(term) else fresh(name, False, *self._scope)
                if any(variable.value in known.symbols for known in self._scope):
                    variable = fresh(name, False, *self._scope)
                self._scope.append(variable)
                self._names[term] = self._relaxed[term] = variable
        return self._relaxed[term]

    @property
    def integers(self) -> dict[Term, Term]:
        """A map from each real variable that stands for an integer term to that term."""
        return {variable: term for term, variable in self._names.items() if term.integer}

    def original(self, formula: Term) -> Term:
        """A formula on the real variables, in the terms that they stand for."""
        return substitute(formula, {variable: term for term, variable in self._names.items()})

    def restore(self, theorem: Theorem) -> Theorem:
        """The original goal from the original facts, given the relaxed goal under the relaxed facts."""
        used = sorted(theorem.hypotheses, key=lambda formula: formula.serial)
        for hypothesis in used:
            theorem = rules.discharge(hypothesis, theorem)
        if self._names:
            theorem = instance(theorem, {variable: term for term, variable in self._names.items()})
        for hypothesis in reversed(used):
            theorem = rules.apply(theorem, self.facts[hypothesis])
        return restated(theorem, self._goal)
