"""Turning what a step cites into facts."""

from collections.abc import Iterator, Sequence
from itertools import islice

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import comparison
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    COMPARISONS,
    Symbol,
    Term,
    between,
    fresh,
    make,
    subterms,
    symbol,
)
from deltaphi.proofs.language.outline import Citation
from deltaphi.proofs.prover import logic
from deltaphi.proofs.prover.core.search import Fact
from deltaphi.proofs.prover.goals import Prover
from deltaphi.proofs.prover.outlines import matching
from deltaphi.proofs.prover.saturation import assumed
from deltaphi.proofs.prover.sums.laws import summed

_MOST_MATCHES = 4


class BadCitation(Exception):
    """A citation that makes no sense. The message says why."""


class Citer:
    """Turns one goal's citations into facts. `notes` lists the conditions of theirs that were not shown."""

    def __init__(self, prover: Prover, goal: Term, near: Sequence[Fact], far: Sequence[Fact]) -> None:
        self._prover, self._goal, self._near, self._far = prover, goal, list(near), far
        self._scope = [goal, *[fact.formula for fact in (*near, *far)]]
        self.notes: list[str] = []

    def fact(self, citation: Citation, theorem: Theorem) -> list[Fact]:
        """A hypothesis or an earlier step, at the cited values, and summed if the citation says so."""
        cited = self._at(citation, theorem, citation.values)
        found = list(self._sum(cited, self._near)) if citation.summed else [cited]
        if not found:
            raise BadCitation(f"'{citation.name}' is not a comparison over a range, so it cannot be summed")
        facts = [Fact.of(part) for whole in found for part in logic.parts(whole)]
        self._near = [*facts, *self._near]
        return facts

    def theorem(self, citation: Citation, theorem: Theorem) -> list[Fact]:
        """The facts from citing another theorem, `hypotheses imply claim`, with its symbols bound to terms.

        A hypothesis that cannot be shown here stays as a premise of the fact.
        """
        instances = [
            logic.instance(theorem, matching.as_values(b)) for b in self._bindings(citation, theorem)
        ]
        return [
            fact for each in instances for fact in self.fact(citation, self._meet_hypotheses(citation, each))
        ]

    def _at(self, citation: Citation, theorem: Theorem, values: Sequence[Term | None]) -> Theorem:
        """Specialise a theorem's leading `forall` variables to the values. None, written `_`, skips one."""
        formula = theorem.conclusion
        if not values:
            return theorem
        if formula.op == "implies":
            premise = formula.args[0]
            inner = self._at(citation, rules.apply(theorem, rules.assume(premise)), values)
            return rules.discharge(premise, inner)
        if formula.op != "forall":
            raise BadCitation(f"'{citation.name}' has fewer forall variables than the values given")
        if values[0] is None:
            variable = self._fresh(theorem)
            return rules.generalise(
                variable, self._at(citation, rules.specialise(theorem, variable), values[1:])
            )
        if formula.value and not values[0].integer:
            cause = f"'{citation.name}' needs an integer, but {values[0]} need not be one"
            if not any(values[0].symbols <= term.symbols for term in self._scope):
                cause += (
                    f"; no forall of this step fixes it, so write _ in its place, or {citation.name} alone"
                )
            raise BadCitation(cause)
        return self._at(citation, rules.specialise(theorem, values[0]), values[1:])

    def _fresh(self, theorem: Theorem) -> Term:
        return fresh("_s", theorem.conclusion.value, theorem.conclusion, *theorem.hypotheses, *self._scope)

    def _sum(self, theorem: Theorem, facts: list[Fact], inside: bool = False) -> Iterator[Theorem]:
        """The sums of a fact over its own ranges, and over those of the goal's sums that lie within them."""
        formula = theorem.conclusion
        if formula.op == "and":
            for part in logic.parts(theorem):
                yield from self._sum(part, facts, inside)
        elif formula.op == "implies":
            premise = self._prover.glance(formula.args[0], facts, self._far)
            if premise is not None:
                yield from self._sum(rules.apply(theorem, premise), facts, inside)
        elif formula.op == "forall" and formula.value:
            index = self._fresh(theorem)
            self._scope.append(index)
            own = index_range(formula, index)
            totals = [term for term in subterms(self._goal) if term.op == "sum"]
            ranges = [(total.args[0], total.args[1]) for total in totals]
            for low, high in dict.fromkeys([*([own[:2]] if own else []), *ranges]):
                if not low.loose and not high.loose:
                    within = [assumed(between(low, index, high)), *facts]
                    for each in self._sum(rules.specialise(theorem, index), within, inside=True):
                        yield from logic.parts(summed(index, low, high, each))
        elif inside and formula.op in COMPARISONS and formula.op != "!=":
            left, right = reversed(formula.args) if formula.op in ("<", "<=") else formula.args
            yield rules.restate(theorem, make(comparison(formula)[1], left - right, 0))

    def _bindings(self, citation: Citation, theorem: Theorem) -> list[matching.Bindings]:
        """The cited bindings, completed by matching the goal or else by the symbols of the same names."""
        formula = theorem.conclusion
        by_name = {known.name: known for known in formula.symbols}
        given: matching.Bindings = {}
        for name, parameters, value in citation.bindings:
            known = by_name.get(name)
            if known is None or known.arity != len(parameters):
                symbols = ", ".join(sorted(map(_with_indices, formula.symbols)))
                raise BadCitation(f"'{citation.name}' has no such symbol as '{name}' here; it has {symbols}")
            if known.integer and not value.integer:
                raise BadCitation(f"'{name}' of '{citation.name}' is an integer, but {value} need not be one")
            given[known] = (parameters, value)
        unbound = formula.symbols - given.keys()
        here = {(known.name, known.arity) for term in self._scope for known in term.symbols}
        whole = matching.match(formula.args[1], self._goal, given)
        if whole is not None and formula.symbols <= whole.keys():
            return [whole]
        # A theorem about families that all go by the same names here is meant as it stands.
        same_names = any(s.arity for s in unbound) and all((s.name, s.arity) in here for s in unbound)
        found = (
            () if same_names else islice(matching.landmark_matches(formula.args[1], self._goal, given), 50)
        )
        complete = {frozenset(b.items()): b for b in found if formula.symbols <= b.keys()}
        unsettled = sorted(_with_indices(s) for s in unbound if (s.name, s.arity) not in here)
        if unsettled and not complete:
            names = ", ".join(unsettled)
            self.notes.append(f"'{citation.name}' was not used; name your terms for its {names}")
            return []
        return list(complete.values())[:_MOST_MATCHES] or [self._namesakes(formula) | given]

    def _namesakes(self, formula: Term) -> matching.Bindings:
        """Bindings for the real symbols of a theorem whose names are integers here."""
        here = {known for term in self._scope for known in term.symbols}
        bindings: matching.Bindings = {}
        for known in formula.symbols:
            if not known.integer and known._replace(integer=True) in here:
                indices = tuple(symbol(f"_{position}", integer=True) for position in range(known.arity))
                bindings[known] = (indices, symbol(known.name, *indices, integer=True))
        return bindings

    def _meet_hypotheses(self, citation: Citation, theorem: Theorem) -> Theorem:
        """The theorem's claim, under those of its hypotheses that cannot be shown."""
        met, missing = [], []
        for hypothesis in theorem.conclusion.args[0].args:
            prover = Prover(self._prover.budget.part(self._prover.budget.left / 2))
            shown = prover.prove(hypothesis, self._near, self._far, is_hinted=True)
            met.append(shown or rules.assume(hypothesis))
            if shown is None:
                missing.append(hypothesis)
                self.notes.append(f"'{citation.name}' needs {hypothesis}, which was not shown")
        result = rules.apply(theorem, rules.conjoin(met))
        for hypothesis in missing:
            result = rules.discharge(hypothesis, result)
        return result


def _with_indices(known: Symbol) -> str:
    """A symbol as a message names it: `x`, or `w[_, _]` for a family of two indices."""
    return known.name + (f"[{', '.join('_' * known.arity)}]" if known.arity else "")
