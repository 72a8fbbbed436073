"""The search for a contradiction: split cases, decide the linear part, and add facts as they are needed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import chain, combinations
from typing import Protocol

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import ATOMS, negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import COMPARISONS, FALSE, Term, equal, fresh, implies, make
from deltaphi.proofs.prover import logic
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.prover.core import bounds, products, triggers
from deltaphi.proofs.prover.core.atoms import atoms_of, meaning
from deltaphi.proofs.prover.core.congruence import Likeness, equal_if_alike, family, likeness
from deltaphi.proofs.prover.core.rows import Conflict, Row, Value, absurdity, row_of, terms_of
from deltaphi.proofs.prover.core.simplex import Simplex, satisfies

_MOST_ROUNDINGS = 6
_meaning = cache(meaning)


class Theory(Protocol):
    """A source of facts about a new atom, given the atoms met before it."""

    def __call__(self, atom: Term, earlier: Iterable[Term], /) -> Iterable[Theorem]: ...


@dataclass(frozen=True)
class Settings:
    """How hard the solver tries.

    `effort` 0 is linear, and 1 and 2 try ever more products of facts. A `forall` is matched against the atoms
    whose distance from the goal is less than `reach`. `strict` is passed to `triggers.matches`, and also
    stops a `forall` that matches nothing from being tried at the ends of its range as a last resort. `theory`
    gives facts about each new atom, and `derive` gives further facts from the `forall` facts and the atoms
    within reach.
    """

    effort: int = 2
    reach: int = 2
    strict: bool = False
    theory: Theory | None = None
    derive: Callable[[Sequence[Fact], Sequence[Term], int], Iterable[Fact]] | None = None


class Fact:
    """A formula in normal form, with a proof that is built on demand.

    `distance` says how far it is from the goal: 0 for the goal's denial and cited facts, and for an instance
    of a `forall` one more than for the atoms that it was matched against.
    """

    def __init__(self, formula: Term, distance: int, prove: Callable[[], Theorem]) -> None:
        self.formula, self.distance, self._prove = formula, distance, prove

    @classmethod
    def of(cls, theorem: Theorem, distance: int = 0) -> Fact:
        """The fact that a theorem states."""
        return cls(normal(theorem.conclusion), distance, lambda: theorem)

    @cached_property
    def proof(self) -> Theorem:
        """A theorem whose conclusion has this normal form."""
        return self._prove()

    @cached_property
    def theorem(self) -> Theorem:
        """A theorem whose conclusion is exactly this formula."""
        return logic.restated(self.proof, self.formula)


@dataclass
class Branch:
    """What is known on one branch of the search."""

    known: dict[Term, Fact] = field(default_factory=dict)
    atoms: dict[Term, int] = field(default_factory=dict)  # Each with its distance from the goal.
    rows: list[Row] = field(default_factory=list)
    clauses: list[Fact] = field(default_factory=list)
    universals: list[Fact] = field(default_factory=list)
    roundings: int = 0
    matched: tuple[int, int] = (0, 0)  # The numbers of universals and of near atoms at the last matching.

    def copy(self) -> Branch:
        """A branch to extend without touching this one."""
        lists = self.rows.copy(), self.clauses.copy(), self.universals.copy()
        return Branch(self.known.copy(), self.atoms.copy(), *lists, self.roundings, self.matched)


class _Closed(Exception):
    """The branch is contradictory."""

    def __init__(self, absurd: Theorem) -> None:
        self.absurd = absurd


class Search:
    """One attempt to derive falsehood."""

    def __init__(self, settings: Settings, budget: Budget) -> None:
        self._settings, self._budget = settings, budget
        self._simplex = Simplex(budget)
        self._waiting: list[Fact] = []
        self._chosen: list[tuple[Fact, Term]] = []  # Each `exists`, and the variable that names its value.
        self._probed: set[Fact] = set()

    def refute(self, facts: Iterable[Fact], branch: Branch | None = None) -> Theorem | None:
        """Falsehood from the facts and the branch, under their hypotheses."""
        mark, chosen = self._simplex.mark(), len(self._chosen)
        self._waiting = list(facts)
        try:
            self._explore(Branch() if branch is None else branch.copy())
            return None
        except _Closed as closed:
            absurd = closed.absurd
            for existence, variable in reversed(self._chosen[chosen:]):
                if triggers.instance(existence.formula, variable) in absurd.hypotheses:
                    absurd = logic.choose(existence.theorem, variable, logic.restated(absurd, FALSE))
            return absurd
        finally:
            self._simplex.undo(mark)
            del self._chosen[chosen:]

    def consequences(self, facts: Iterable[Fact], goal: Term) -> list[Fact]:
        """The comparisons and open disjunctions that follow without splitting, near the atoms of a goal."""
        branch = Branch()
        self._waiting = list(facts)
        try:
            self._meet(branch, normal(goal), 0)
            self._saturate(branch)
        except _Closed as closed:
            return [Fact.of(closed.absurd)]
        named = {variable.value for _, variable in self._chosen}
        plain = [fact for fact in branch.known.values() if fact.formula.op in COMPARISONS]
        return [fact for fact in (*plain, *branch.clauses) if named.isdisjoint(fact.formula.symbols)]

    def _explore(self, branch: Branch) -> None:
        """Return if the branch stays open, and raise `_Closed` if not."""
        while True:
            self._saturate(branch)
            guesses = self._choose(branch)
            if guesses:
                facts = [Fact(guess, far, partial(rules.assume, guess)) for guess, far in guesses.items()]
                absurd = self.refute(facts, branch)
                if absurd is None:
                    return
                used = [guess for guess in guesses if guess in absurd.hypotheses]
                if not used:
                    raise _Closed(absurd)
                self._waiting = [Fact.of(_not_all(used, absurd), min(guesses[guess] for guess in used))]
            elif not self._waiting:
                self._multiply(branch)
                if not self._waiting:
                    return

    def _saturate(self, branch: Branch) -> None:
        """Add everything that follows without splitting."""
        while True:
            self._budget.check()
            while self._waiting:
                self._budget.check()
                batch, self._waiting = self._waiting, []
                for fact in batch:
                    self._learn(branch, fact)
            self._close_on(self._simplex.check())
            self._propagate(branch)
            if not self._waiting:
                self._instantiate(branch)
            if not self._waiting:
                self._close_on(self._simplex.check())
                return

    def _close_on(self, conflict: Conflict | None) -> None:
        if conflict is not None:
            raise _Closed(absurdity(conflict))

    def _learn(self, branch: Branch, fact: Fact) -> None:
        formula = fact.formula
        self._budget.spend("fact", formula.size)
        self._meet(branch, formula, fact.distance)
        if formula in branch.known:
            return
        if formula is FALSE:
            raise _Closed(fact.proof)
        if negation(formula) in branch.known:
            raise _Closed(logic.clash(fact.proof, branch.known[negation(formula)].proof))
        branch.known[formula] = fact
        match formula.op:
            case "and":
                for position, part in enumerate(formula.args):
                    self._learn(branch, Fact(part, fact.distance, partial(_conjunct, fact, position)))
            case "or":
                branch.clauses.append(fact)
            case "forall":
                branch.universals.append(fact)
            case "exists":
                variable = fresh(f"_value{len(self._chosen)}_", formula.value, *branch.known)
                self._chosen.append((fact, variable))
                body = triggers.instance(formula, variable)
                self._learn(branch, Fact(body, fact.distance, partial(rules.assume, body)))
            case "!=":
                self._state(logic.axiom("antisymmetry", x=formula.args[0], y=0), fact.distance)
            case _:
                branch.rows.append(row_of(formula, lambda: fact.theorem))
                self._close_on(self._simplex.add(branch.rows[-1]))

    def _state(self, theorem: Theorem, distance: int) -> None:
        self._waiting.append(Fact.of(theorem, distance))

    def _meet(self, branch: Branch, formula: Term, distance: int) -> None:
        """Record each atom's distance from the goal, and queue the axioms and laws about a new atom."""
        for atom in atoms_of(formula):
            if (known := branch.atoms.get(atom)) is None:
                theory = self._settings.theory
                self._budget.spend("theory" if theory and atom.op == "sum" else "atom", atom.size)
                for theorem in (*_meaning(atom), *(theory(atom, branch.atoms) if theory else ())):
                    self._state(theorem, distance)
            if known is None or distance < known:
                branch.atoms[atom] = distance

    def _propagate(self, branch: Branch) -> None:
        """Drop the clauses that hold, and learn the last open part of any other."""
        clauses, branch.clauses = branch.clauses, []
        for clause in clauses:
            parts = clause.formula.args
            self._budget.spend("clause", len(parts))
            if any(part in branch.known for part in parts):
                continue
            if clause not in self._probed:
                self._probed.add(clause)
                self._probe(branch, clause)
            denied = [branch.known[negation(part)] for part in parts if negation(part) in branch.known]
            left = [part for part in parts if negation(part) not in branch.known]
            if len(left) > 1:
                branch.clauses.append(clause)
            else:
                last = left[0] if left else FALSE
                self._waiting.append(Fact(last, clause.distance, partial(_resolve, clause, denied, last)))

    def _probe(self, branch: Branch, clause: Fact) -> None:
        """Learn which parts of a new clause the rows already rule out, such as an index out of its range."""
        for part in clause.formula.args:
            if negation(part) not in branch.known and (conflict := bounds.ruled_out(self._simplex, part)):
                self._learn(
                    branch, Fact(negation(part), clause.distance, partial(bounds.deny, part, conflict))
                )
                self._close_on(self._simplex.check())

    def _instantiate(self, branch: Branch) -> None:
        """Queue the instances of the `forall` facts at the values that the atoms within reach suggest."""
        near = [atom for atom, distance in branch.atoms.items() if distance < self._settings.reach]
        derive = self._settings.derive
        if not (branch.universals or derive) or branch.matched == (len(branch.universals), len(near)):
            return
        branch.matched = len(branch.universals), len(near)
        variables = [atom for atom in near if not atom.args and not branch.atoms[atom]]
        for distance in range(self._settings.reach):
            targets: defaultdict[object, list[Term]] = defaultdict(list)
            for atom in near:
                if branch.atoms[atom] <= distance:
                    for head, application in triggers.applications(atom):
                        targets[head].append(application)
            if derive is not None:
                within = [atom for atom in near if branch.atoms[atom] <= distance]
                self._budget.spend("derive", (1 + len(branch.universals)) * len(within))
                for fact in derive(branch.universals, within, distance):
                    self._budget.check()
                    if fact.formula not in branch.known:
                        self._waiting.append(fact)
            for fact in branch.universals:
                self._budget.spend("match", len(near))
                values = triggers.matches(fact.formula, targets, self._settings.strict)
                desperate = not values and not fact.distance and not self._settings.strict
                if desperate or triggers.is_blind(fact.formula):
                    values += triggers.boundaries(fact.formula)
                if triggers.is_blind(fact.formula):
                    values += [atom for atom in variables if atom.integer == fact.formula.value]
                for value in values:
                    body = triggers.instance(fact.formula, value)
                    if body not in branch.known:
                        self._waiting.append(Fact(body, distance + 1, partial(_specialise, fact, value)))

    def _holds(self, formula: Term) -> bool:
        """Whether the current point meets a formula. It meets no quantifier."""
        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(map(self._holds, formula.args))
        if formula.op in ("forall", "exists"):
            return False
        return satisfies(self._simplex.value(terms_of(formula.args[0])), formula.op)

    def _choose(self, branch: Branch) -> dict[Term, int]:
        """The formulas to assume next, each with its distance from the goal.

        If the current point breaks a clause, that is one of its parts. Otherwise it is one part of each
        clause that the point meets. It is empty if new facts are waiting, or the branch is complete.
        """
        agreeing: dict[Term, int] = {}
        for clause in sorted(branch.clauses, key=lambda clause: clause.distance):
            parts = [part for part in clause.formula.args if negation(part) not in branch.known]
            met = next(filter(self._holds, parts), None)
            if met is None:
                return {parts[0]: clause.distance}
            agreeing.setdefault(met, clause.distance)
        self._round(branch)
        if not self._waiting:
            self._identify(branch)
        return {} if self._waiting else agreeing

    def _round(self, branch: Branch) -> None:
        """Rule out a fractional value of an integer atom."""
        for atom, distance in branch.atoms.items():
            if atom.integer and branch.roundings < _MOST_ROUNDINGS:
                real, small = self._simplex.value(terms_of(atom))
                if real.q != 1 or small:
                    below = int(real.ceil()) - 1 if small < 0 else int(real.floor())
                    branch.roundings += 1
                    self._state(logic.axiom("integer-gap", m=below, n=atom), distance)
                    return

    def _identify(self, branch: Branch) -> None:
        """Add `i == j implies x[i] == x[j]` and the like, where the current point has the arguments equal."""
        families: defaultdict[object, list[Term]] = defaultdict(list)
        for atom in branch.atoms:
            families[family(atom)].append(atom)
        families.pop(None, None)
        pairs = [pair for atoms in families.values() for pair in combinations(atoms, 2)]
        self._budget.spend("pair", len(pairs))
        arguments = {atom: self._arguments(atom) for atom in dict.fromkeys(chain.from_iterable(pairs))}
        agreeing = [
            (first, second, alike)
            for first, second in pairs
            if arguments[first] == arguments[second]
            and (alike := likeness(first, second) or likeness(second, first))
            and all(self._holds(normal(equal(left, right))) for _, left, right in alike.holes)
        ]
        for first, second, alike in agreeing:
            # Atoms that happen to be equal already matter only to products, and only if they must be.
            differ = self._simplex.value(terms_of(first)) != self._simplex.value(terms_of(second))
            if differ or (self._settings.effort and self._forced(alike)):
                theorem = _equal_if_alike(alike)
                if normal(theorem.conclusion) not in branch.known:
                    self._state(theorem, max(branch.atoms[first], branch.atoms[second]))

    def _arguments(self, atom: Term) -> list[Value]:
        """The values of an atom's arguments at the current point. For a sum, those of its ends."""
        return [self._simplex.value(terms_of(part)) for part in atom.args[: 2 if atom.op == "sum" else None]]

    def _forced(self, alike: Likeness) -> bool:
        """Whether the rows fix the difference of the two arguments at every hole."""
        rows = (bounds.fixed(self._simplex, left - right) for _, left, right in alike.holes)
        return all(row is not None for row in rows)

    def _multiply(self, branch: Branch) -> None:
        """Look for a contradiction among products, unless a factor should first be split on."""
        factors = [ATOMS[serial] for serial in products.factors(branch.rows)] if self._settings.effort else []
        values = {atom: row for atom in factors if (row := bounds.fixed(self._simplex, atom)) is not None}
        varying = [atom for atom in factors if atom not in values]
        for atom in varying:
            for split in bounds.few_values(self._simplex, atom) if atom.integer else ():
                if normal(split.conclusion) not in branch.known:
                    self._state(split, branch.atoms[atom])
        if factors and not self._waiting:
            divisors = [atom.args[1] for atom in branch.atoms if atom.op == "/"]
            signs = [row for term in (*varying, *divisors) if (row := bounds.sign(self._simplex, term))]
            rows = [*values.values(), *signs, *branch.rows]
            near = {atom.serial for atom, distance in branch.atoms.items() if not distance}
            absurd = products.refute(rows, near, self._settings.effort, self._budget)
            if absurd is not None:
                raise _Closed(absurd)


_equal_if_alike = cache(equal_if_alike)


def _conjunct(fact: Fact, position: int) -> Theorem:
    return rules.conjunct(fact.theorem, position)


def _specialise(fact: Fact, value: Term) -> Theorem:
    return rules.specialise(fact.proof if fact.proof.conclusion.op == "forall" else fact.theorem, value)


def _not_all(guesses: list[Term], absurd: Theorem) -> Theorem:
    """From falsehood under the guesses A, B, ..., `not (A and B and ...)`."""
    together = rules.assume(make("and", *guesses))
    if len(guesses) > 1:
        for position in range(len(guesses)):
            absurd = rules.cut(rules.conjunct(together, position), absurd)
    return rules.contradiction(negation(together.conclusion), absurd)


def _resolve(clause: Fact, denied: list[Fact], last: Term) -> Theorem:
    """The last part of a clause, once the others are denied."""
    rule = rules.restate(clause.proof, implies(make("and", *[fact.formula for fact in denied]), last))
    return logic.use(rule, *[fact.proof for fact in denied])
