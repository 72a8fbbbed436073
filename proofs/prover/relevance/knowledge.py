"""The facts that hold at one point of a proof, and their instances about a given atom.

Such a point is called a place, and is a `Knowledge`. Assuming a formula or fixing a variable makes an inner
place, which has the facts of the outer one too.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property, wraps
from itertools import count, islice, product
from typing import Any, NamedTuple, TypeVar

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, TRUE, Term, between, equal, is_variable, substitute, symbol
from deltaphi.proofs.prover import core, method
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.logic import TRUTH, congruent, instance, restated
from deltaphi.proofs.prover.relevance import models
from deltaphi.proofs.prover.relevance.universals import (
    Rule,
    is_compound,
    is_member,
    rules_of,
    sums_with,
    topics,
    topics_of_atom,
)
from deltaphi.proofs.prover.sums.rewriting import varies

_MOST_BINDINGS, _DEEPEST = 24, 2
_LINEAR_SECONDS = 0.03
T = TypeVar("T")
Prove = Callable[["Knowledge", Term], Theorem | None]  # The whole search, for a goal at a place.
DeferredProof = Callable[[Prove], Theorem | None]  # How to prove a conjecture, with the help of that search.


class Instance(NamedTuple):
    """A rule at some values. `theorem` says that the guards which are still `undecided` imply the claim.

    It is `direct` if it has the atom that was asked about, and not only a sum with that atom in a term.
    """

    theorem: Theorem
    claim: Term
    undecided: tuple[Term, ...]
    direct: bool = True


class Means(NamedTuple):
    """The budget for finding facts, and the prover for goals without quantifiers."""

    budget: Budget
    scalar: method.Prove


def remembered(function: Callable[[Knowledge, Term], T]) -> Callable[[Knowledge, Term], T]:
    """Cache `function(known, term)` in `known.place_of(term)`, so that inner places share the answer."""

    @wraps(function)
    def ask(known: Knowledge, term: Term) -> T:
        known = known.place_of(term)
        if (function, term) not in known.memory:
            known.memory[function, term] = function(known, term)
        answer: T = known.memory[function, term]
        return answer

    return ask


class Knowledge:
    """The facts at one place of a proof, as `rules`, with a cache (`memory`) of what was derived from them.

    `plain` maps each claim that has no variables and no guards to its theorem. `indices` are the integer
    variables fixed so far. `conjectures` are facts whose proof is put off until a proof has used them.
    """

    def __init__(
        self,
        facts: Sequence[Theorem],
        variables: Sequence[Term],
        outer: Knowledge | Means,
        chosen: Collection[Theorem] = (),
    ) -> None:
        """The facts, for these fixed variables. They are added to an `outer` place, or are the first."""
        self._outer = outer if isinstance(outer, Knowledge) else None
        self._facts, self._variables = facts, variables
        self._is_range = bool(variables) and all(
            any(varies(fact.conclusion, variable) for variable in variables)
            and is_index_bound(fact.conclusion)
            for fact in facts
        )
        self.memory: dict[object, Any] = {}
        new = [rule for fact in facts for rule in rules_of(fact)]
        formulas = {formula for fact in facts for formula in (fact.conclusion, *fact.hypotheses)}
        names = frozenset(known.name for formula in (*formulas, *variables) for known in formula.symbols)
        indices = tuple(variable for variable in variables if is_variable(variable) and variable.integer)
        if isinstance(outer, Knowledge):
            new, names, indices = [*new, *outer.rules], names | outer._names, (*outer.indices, *indices)
        self.budget: Budget = outer.budget
        self.scalar: method.Prove = outer.scalar
        self.conjectures: dict[Term, DeferredProof] = self._outer.conjectures if self._outer else {}
        self.indices: tuple[Term, ...] = indices
        self._names: frozenset[str] = names
        self.rules: tuple[Rule, ...] = tuple({rule.theorem.conclusion: rule for rule in new}.values())
        plain = [rule for rule in self.rules if not rule.variables + rule.guards]
        self.plain = {TRUE: TRUTH} | {rule.claim: rule.theorem for rule in plain}
        own = [fact for fact in facts if self._outer or fact in chosen]
        self.recent: list[Theorem] = [  # The facts that every goal here starts from.
            *[
                rule.theorem
                for fact in own
                for rule in rules_of(fact)
                if not rule.variables and is_compound(rule.claim)
            ],
            *(self._outer.recent if self._outer else ()),
        ]
        self._plain_bounds = [rule for rule in plain if rule.is_bound]

    def assuming(self, *formulas: Term, fixing: Sequence[Term] = ()) -> Knowledge:
        """The place where these formulas are hypotheses too, and these new variables are fixed."""
        if (key := (formulas, *fixing)) not in self.memory:
            self.memory[key] = Knowledge([rules.assume(formula) for formula in formulas], fixing, self)
        found: Knowledge = self.memory[key]
        return found

    def knowing(self, theorem: Theorem) -> Knowledge:
        """The place after a further fact was proved."""
        if (key := ("knowing", normal(theorem.conclusion))) not in self.memory:
            self.memory[key] = Knowledge([theorem], (), self)
        found: Knowledge = self.memory[key]
        return found

    @cached_property
    def _cases(self) -> list[models.Case]:
        hypotheses = frozenset[Term]().union(*[fact.hypotheses for fact in self._facts])
        if self._outer is None:
            return models.cases_of(hypotheses, self.budget)
        assumed = [fact.conclusion for fact in self._facts if fact.origin[0] == "assume"]
        return models.narrowed(self._outer._cases, self._variables, assumed, self.budget)

    def doubts(self, formula: Term) -> bool:
        """Whether a formula is false in a small instance that meets every hypothesis."""
        return models.fails(self._cases, formula, self.budget)

    def inside(self, low: Term, high: Term) -> Inside:
        """The place of one term of a sum from `low` to `high`."""
        if (key := ("inside", normal(low), normal(high))) not in self.memory:
            self.memory[key] = Inside(self, *key[1:])
        found: Inside = self.memory[key]
        return found

    def fresh(self, name: str = "_i", integer: bool = True) -> Term:
        """A variable whose name no fact or fixed variable of this place uses."""
        names = (f"{name}{suffix or ''}" for suffix in count())
        return symbol(next(candidate for candidate in names if candidate not in self._names), integer=integer)

    def conjecture(self, formula: Term, proof: DeferredProof | None = None) -> Theorem:
        """Assume a formula for now. If a proof uses it, `Task` then proves it: by `proof`, or as any goal."""
        self.conjectures[normal(formula)] = proof or (lambda prove: prove(self, formula))
        return rules.assume(formula)

    def shows(self, formula: Term, depth: int = _DEEPEST) -> Theorem | None:
        """A formula that follows linearly from simple bounds, such as `1 <= lead[t] <= n + 1`.

        A bound may be an instance of a rule, whose guards are shown in turn, and so on to this `depth`.
        """
        form = normal(formula)
        if form.op == "and":
            shown = list(filter(None, [self.shows(part, depth) for part in form.args]))
            return restated(rules.conjoin(shown), formula) if len(shown) == len(form.args) else None
        if form in self.plain or not form.args or negation(form) in self.plain:
            theorem = self.plain.get(form)
        else:
            atoms = self._reached(atoms_of(form))
            depth = depth if any(atom.args for atom in atoms) else 0
            if depth and (plainly := self.shows(formula, 0)):
                return plainly
            if (key := ("shows", form, depth)) not in self.memory:
                self.memory[key] = self._show(form, atoms, depth)
            theorem = self.memory[key]
        return theorem and restated(theorem, formula)

    def _reached(self, atoms: tuple[Term, ...]) -> tuple[Term, ...]:
        """These atoms, and those that plain bounds tie to them in up to three rounds.

        A bound with a family counts only if it shares a fixed index, or an atom that is not a variable.
        """
        if (key := ("reached", atoms)) not in self.memory:
            reached = dict.fromkeys(atoms)
            for _ in range(3):
                for rule in self._plain_bounds:
                    shared = [atom for atom in atoms_of(rule.claim) if atom in reached]
                    is_tied = any(atom.args or atom in self.indices for atom in shared)
                    if is_tied or (shared and not rule.families):
                        reached |= dict.fromkeys(atoms_of(rule.claim))
            self.memory[key] = tuple(reached)
        found: tuple[Term, ...] = self.memory[key]
        return found

    def _by_one_bound(self, formula: Term) -> Theorem | None:
        """`t + 1 >= 0` from `t >= 1`."""
        for rule in self._plain_bounds if formula.op == ">=" else ():
            if rule.claim.op == ">=" and atoms_of(rule.claim) == atoms_of(formula):
                slack = normal(formula.args[0] - rule.claim.args[0])
                if slack.op == "number" and slack.value > 0:
                    return rules.arithmetic(formula, [(ONE, [rule.theorem]), (slack, [])])
        return None

    def _show(self, formula: Term, atoms: tuple[Term, ...], depth: int) -> Theorem | None:
        if not depth and (single := self._by_one_bound(formula)):
            return single
        integers, facts = all(atom.integer for atom in atoms_of(formula)), list[Theorem]()
        for atom in atoms if depth else ():
            if atom.args and is_matched(atom) and (atom.integer or not integers):
                facts += _bounds(self, atom, depth - 1)
        reached = set(self._reached(tuple(dict.fromkeys(
            [*atoms, *[atom for fact in facts for atom in atoms_of(normal(fact.conclusion))]]
        ))))  # fmt: skip
        if depth:
            for member in filter(is_member, sorted(reached.difference(atoms), key=_serial)):
                bounds = _bounds(self, member, 0)
                facts += [fact for fact in bounds if reached.issuperset(atoms_of(normal(fact.conclusion)))]
        facts += [fact for claim, fact in self.plain.items() if _is_about(claim, reached)]
        return core.prove(facts, formula, self.budget.part(_LINEAR_SECONDS), 0)

    def at(self, rule: Rule, values: dict[Term, Term], depth: int = _DEEPEST) -> Instance | None:
        """A rule's instance at these values, with the guards that can be shown removed.

        None if a guard is shown to fail, or if the claim is trivially true.
        """
        if (key := (rule, depth, *values.values())) not in self.memory:
            self.memory[key] = self._at(rule, values, depth)
        found: Instance | None = self.memory[key]
        return found

    def _at(self, rule: Rule, values: dict[Term, Term], depth: int) -> Instance | None:
        self.budget.spend("binding", 2 * rule.whole.size)
        self.budget.check()
        guards, undecided = [], []
        for guard in [_given(guard, *values.items()) for guard in rule.guards]:
            shown = self.shows(guard, depth)
            if shown is None and self.shows(negation(guard), 0):
                return None
            guards.append(shown or rules.assume(guard))
            undecided += [] if shown else [guard]
        theorem = instance(rule.theorem, values) if values else rule.theorem
        for met in guards:
            theorem = rules.apply(theorem, met)
        theorem = restated(theorem, claim := normal(theorem.conclusion))
        for guard in undecided:
            theorem = rules.discharge(guard, theorem)
        return None if claim is TRUE else Instance(theorem, claim, tuple(undecided))

    def candidates(self, rule: Rule, atom: Term) -> dict[Term, list[Term]]:
        """For each variable of a rule, the values that the atom suggests, and the fixed indices that fit."""
        found = rule.suggested(atom)
        for variable, values in found.items():
            if variable in rule.ranges and not varies(rule.claim, variable) and not values:
                values += [end for end in rule.ranges[variable][1:] if not _mentions(end, rule)]
            values += [index for index in self._fitting(rule, variable) if index not in values]
        return found

    def _fitting(self, rule: Rule, variable: Term) -> list[Term]:
        guards = rule.own_guards(variable)
        if (key := ("fitting", variable, *guards)) not in self.memory:
            self.memory[key] = [
                index
                for index in (self.indices if variable.integer else ())
                if all(self.shows(_given(guard, (variable, index)), 0) for guard in guards)
            ]
        fitting: list[Term] = self.memory[key]
        return fitting

    def matching(self, rule: Rule, atom: Term, depth: int = _DEEPEST) -> Iterator[Instance]:
        """The instances of a rule that speak of an atom."""
        if not rule.may_speak_of(atom):
            return
        self.budget.spend("binding", 4)
        bindings = [{}] if is_variable(atom) else rule.bindings(atom)
        is_partial = any(len(binding) < len(rule.variables) for binding in bindings)
        candidates = self.candidates(rule, atom) if is_partial else {}
        choices = dict.fromkeys(
            chosen
            for binding in bindings
            for chosen in product(*[[binding[v]] if v in binding else candidates[v] for v in rule.variables])
        )
        for chosen in islice(choices, _MOST_BINDINGS):
            values = dict(zip(rule.variables, chosen, strict=True))
            self.budget.spend("binding", rule.whole.size)
            spoken = topics(_given(rule.whole, *values.items()))
            direct = is_variable(atom) or not spoken.isdisjoint(topics_of_atom(atom))
            in_a_sum = depth == _DEEPEST and is_member(atom) and not spoken.isdisjoint(sums_with(atom))
            if (direct or in_a_sum) and (found := self.at(rule, values, depth)):
                yield found._replace(direct=direct)

    def place_of(self, term: Term) -> Knowledge:
        """The outermost place that knows as much about a term, so that answers can be shared there.

        It leaves each inner place that only fixes and bounds indices which the term lacks.
        """
        known = self
        while known._outer and known._is_range and not any(varies(term, v) for v in known._variables):
            known = known._outer
        return known


class Inside(Knowledge):
    """The place of one term of a sum: `index` is fixed between `low` and `high`."""

    def __init__(self, outside: Knowledge, low: Term, high: Term) -> None:
        self.outside, self.low, self.high, self.index = outside, low, high, outside.fresh()
        super().__init__([rules.assume(between(low, self.index, high))], [self.index], outside)
        self.ends = self.index, low, high


@cache
def _given(formula: Term, *values: tuple[Term, Term]) -> Term:
    return normal(substitute(formula, dict(values)))


def is_index_bound(formula: Term) -> bool:
    """Whether a formula only compares integers, as a range does."""
    form = normal(formula)
    literals = form.args if form.op == "and" else (form,)
    return all(part.op in (">", ">=") for part in literals) and all(atom.integer for atom in atoms_of(form))


def _serial(term: Term) -> int:
    return term.serial


def _mentions(term: Term, rule: Rule) -> bool:
    return any(varies(term, variable) for variable in rule.variables)


def _is_about(claim: Term, atoms: set[Term]) -> bool:
    return claim.op not in ("forall", "exists") and all(atom in atoms for atom in atoms_of(claim))


def is_matched(atom: Term) -> bool:
    """Whether rules are matched against this atom itself: a symbol, a sum, or a power such as `2^k`.

    For any other, such as `log(x[i])`, they are matched against the atoms in its arguments.
    """
    return atom.op in ("symbol", "sum") or (atom.op == "^" and atom.args[1].op != "number")


@remembered
def instances(known: Knowledge, atom: Term) -> list[Instance]:
    """The instances of all rules that speak of an atom."""
    found = [each for rule in known.rules for each in known.matching(rule, atom)] if is_matched(atom) else []
    return found + _at_the_edge(known, atom, found)


def _at_the_edge(known: Knowledge, atom: Term, found: Sequence[Instance]) -> list[Instance]:
    """Instances for a member whose index may lie one past the range of a rule.

    If a rule covers `U[t + 1]` only for `t < T`, this gives `t == T implies U[t + 1] == U[T + 1]`.
    """
    edges: dict[tuple[Term, Term], None] = {}
    for guard in [each.undecided[0] for each in found if len(each.undecided) == 1 and is_member(atom)]:
        for index in [i for i in known.indices if guard.op == ">=" and varies(guard, i) and varies(atom, i)]:
            slope = normal(substitute(guard.args[0], {index: index + 1}) - guard.args[0])
            edge = normal(index - (guard.args[0] + 1) * slope)
            if edge.integer and not varies(edge, index):
                edges[index, edge] = None
    same = []
    for index, edge in edges:
        there = rules.assume(equal(index, edge))
        equation = congruent(there, index, atom)
        claim = normal(equation.conclusion)
        same.append(Instance(rules.discharge(there.conclusion, equation), claim, (normal(there.conclusion),)))
    return same


def _bounds(known: Knowledge, atom: Term, depth: int) -> list[Theorem]:
    """The simple bounds on a member or a sum."""
    known = known.place_of(atom)
    if (key := (_bounds, atom, depth)) not in known.memory:
        usable = [rule for rule in known.rules if rule.is_bound]
        found = [
            each
            for rule in usable
            for each in known.matching(rule, atom, depth)
            if atom in atoms_of(each.claim)
        ]
        known.memory[key] = [each.theorem for each in (*found, *_at_the_edge(known, atom, found))]
    bounds: list[Theorem] = known.memory[key]
    return bounds
