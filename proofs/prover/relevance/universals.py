"""Facts as rules: for all values of some variables, these guards imply this claim.

`forall i in 1..n: x[i] >= 0` has the variable i, the guards `1 <= i` and `i <= n`, and the claim `x[i] >= 0`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import negation, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import (
    COMPARISONS,
    TRUE,
    Symbol,
    Term,
    fresh,
    implies,
    is_variable,
    make,
    subterms,
)
from deltaphi.proofs.prover.core.atoms import atoms_of
from deltaphi.proofs.prover.core.rows import terms_of
from deltaphi.proofs.prover.core.triggers import linear
from deltaphi.proofs.prover.logic import parts, restated
from deltaphi.proofs.prover.sums.rewriting import cofactor, outer_atoms, varies


def is_member(term: Term) -> bool:
    """Whether a term is a member of a family, such as `x[i]` or `w[t, 1]`."""
    return term.op == "symbol" and bool(term.args)


def is_compound(atom: Term) -> bool:
    """Whether an atom has a member or a sum in it, and so is not made of parameters alone."""
    return any(part.op == "sum" or is_member(part) for part in atoms_of(atom))


def _head(term: Term) -> object:
    """What two terms must share to be matched: a family, the base of a power, or the families in a sum."""
    if term.op == "sum":
        return frozenset(known for known in term.args[2].symbols if known.arity)
    if term.op == "^" and term.args[1].op != "number":
        return term.args[0]
    if term.op == "if" and term.args[0].op in COMPARISONS:
        return next(
            (("if", atom.value) for atom in outer_atoms(term.args[0].args[0]) if is_member(atom)), None
        )
    return term.value if is_member(term) else None


@cache
def _arguments(term: Term) -> tuple[Term, ...]:
    """Where two terms with one head may differ. For `if bin[t] == j then ...` that is j."""
    if term.op != "if":
        return term.args[:2] if term.op == "sum" else term.args
    test = term.args[0].args[0]
    member = next(filter(is_member, outer_atoms(test)))
    slope = cofactor(test, member)
    return (normal(member - test / slope) if slope.op == "number" else test,)


def _key(term: Term) -> object:
    if term.op == "if":
        return None
    if term.op == "sum":
        return None if _head(term) else term.args[2]
    return _head(term), *[None if argument.loose else argument for argument in term.args]


@cache
def _applications(term: Term) -> tuple[Term, ...]:
    return tuple(part for part in subterms(term) if _head(part) is not None)


@cache
def topics(term: Term) -> frozenset[object]:
    """Keys for what a term speaks of: its members, its powers such as `2^k`, and its sums without a family.

    `sum(i in 1..n: w[t, i]) <= x[k]` has the keys for `w[t, _]` and `x[k]`.
    """
    return frozenset(map(_key, _applications(term))) - {None}


@cache
def topics_of_atom(atom: Term) -> frozenset[object]:
    """The `topics` of which a fact must have one to be about this atom."""
    return topics(atom) if atom.op == "sum" else frozenset([_key(atom)])


def sums_with(member: Term) -> frozenset[object]:
    """The topics of the sums that may have a member in a term: `w[t, _]` and `w[_, k]` for `w[t, k]`."""
    places = range(len(member.args))
    return frozenset((member.value, *member.args[:k], None, *member.args[k + 1 :]) for k in places)


def bound_on(guard: Term, variable: Term) -> tuple[int, Term] | None:
    """Read a comparison as a bound on an integer: `(1, least value)`, `(-1, greatest value)` or None.

    For i, `i > k` gives `(1, k + 1)`, and `i <= n` gives `(-1, n)`.
    """
    line = linear(guard.args[0], variable) if guard.op in (">", ">=") else None
    if line is None:
        return None
    direction = 1 if line[0].value > 0 else -1
    step = direction if guard.op == ">" else 0
    edge = normal(-line[1] / line[0] + step)
    return (direction, edge) if edge.integer else None


@dataclass(frozen=True, eq=False)
class Rule:
    """`theorem` is `guard implies guard implies ... claim`, with the variables free. Both may be absent."""

    variables: tuple[Term, ...]
    guards: tuple[Term, ...]
    claim: Term
    theorem: Theorem

    @cached_property
    def whole(self) -> Term:
        """The guards and the claim, in one formula."""
        return make("and", *self.guards, self.claim)

    @cached_property
    def families(self) -> frozenset[Symbol]:
        """The families that it mentions."""
        return frozenset(known for known in self.whole.symbols if known.arity)

    @cached_property
    def is_bound(self) -> bool:
        """Whether the claim only bounds a few unknowns, as `0 <= x[i] <= y[i]` or `W[t] > 0` does."""
        literals = self.claim.args if self.claim.op == "or" else (self.claim,)
        if not all(literal.op in COMPARISONS for literal in literals):
            return False
        terms = [literal.args[0] for literal in literals]
        compound = {atom for term in terms for atom in outer_atoms(term) if atom.args}
        is_linear = all(len(monomial) <= 1 for term in terms for monomial in terms_of(term))
        return is_linear and len(compound) <= (3 if all(map(is_member, compound)) else 1)

    @cached_property
    def ranges(self) -> dict[Term, tuple[Term, Term]]:
        """The ends of each variable that has two."""
        found = {}
        for variable in self.variables:
            bounds = [bound for guard in self.guards if (bound := bound_on(guard, variable))]
            if variable.integer and len(ends := dict(reversed(bounds))) == 2:
                found[variable] = ends[1], ends[-1]
        return found

    @cached_property
    def _patterns(self) -> dict[object, list[Term]]:
        """Its members, powers and sums, by their heads."""
        found: dict[object, list[Term]] = {}
        for application in _applications(self.whole):
            found.setdefault(_head(application), []).append(application)
        return found

    def own_guards(self, variable: Term) -> list[Term]:
        """The guards that have this variable and no other. Of a variable with a range, only its ends."""
        others = [other for other in self.variables if other is not variable]
        own = [
            g for g in self.guards if varies(g, variable) and not any(varies(g, other) for other in others)
        ]
        return own[:2] if variable in self.ranges else own

    def may_speak_of(self, atom: Term) -> bool:
        """False if the atom is a variable that the claim lacks, or has only families that the rule lacks."""
        if is_variable(atom):
            return varies(self.claim, atom)
        return not self.families.isdisjoint(atom.symbols) or not any(known.arity for known in atom.symbols)

    def bindings(self, atom: Term) -> list[dict[Term, Term]]:
        """Each way to match a member, power or sum of the rule with the atom, as values of some variables.

        For the rule `x[i + 1] >= 0` and the atom `x[k]`, that is `{i: k - 1}`.
        """
        found = [
            binding
            for target in (_applications(atom) if atom.op == "sum" else (atom,))
            for pattern in self._patterns.get(_head(target), ())
            if (binding := _match(pattern, target, self.variables)) is not None
        ]
        return [dict(binding) for binding in dict.fromkeys(found)]

    def suggested(self, atom: Term) -> dict[Term, list[Term]]:
        """For each variable, the values that `bindings(atom)` gives it."""
        bindings = self.bindings(atom)
        return {v: list(dict.fromkeys(each[v] for each in bindings if v in each)) for v in self.variables}


@cache
def _match(pattern: Term, target: Term, variables: tuple[Term, ...]) -> tuple[tuple[Term, Term], ...] | None:
    """The values that make those arguments agree which are linear in one variable. None if there are none."""
    values: dict[Term, Term] = {}
    for ours, theirs in zip(_arguments(pattern), _arguments(target), strict=True):
        present = [variable for variable in variables if varies(ours, variable)]
        if ours.loose or theirs.loose:
            continue
        if not present and ours is not theirs and pattern.op == "symbol":
            return None
        if len(present) == 1 and (line := linear(ours, present[0])):
            value = normal((theirs - line[1]) / line[0])
            if values.setdefault(present[0], value) is not value or (
                present[0].integer and not value.integer
            ):
                return None
    return tuple(values.items())


@cache
def rules_of(theorem: Theorem) -> tuple[Rule, ...]:
    """A fact, taken apart. `forall i in 1..n: 0 <= x[i] <= 1` is two rules, with two guards each."""
    return tuple(_rules(theorem, (), ()))


def _rules(theorem: Theorem, variables: tuple[Term, ...], guards: tuple[Term, ...]) -> Iterator[Rule]:
    formula, form = theorem.conclusion, normal(theorem.conclusion)
    if form is TRUE:
        return
    if formula.op == "and":
        for part in parts(theorem):
            yield from _rules(part, variables, guards)
    elif formula.op == "forall":
        variable = fresh("_v", formula.value, formula, *variables, *theorem.hypotheses)
        yield from _rules(rules.specialise(theorem, variable), (*variables, variable), guards)
    elif formula.op == "implies":
        premise = normal(formula.args[0])
        more = premise.args if premise.op == "and" else (premise,)
        claim = rules.apply(theorem, rules.conjoin([rules.assume(guard) for guard in more]))
        yield from _rules(claim, variables, (*guards, *more))
    elif form.op in ("and", "forall"):
        yield from _rules(restated(theorem, form), variables, guards)
    elif form.op == "or" and variables and (ranged := _with_guards(form, variables[-1])) is not None:
        yield from _rules(restated(theorem, ranged), variables, guards)
    else:
        theorem = restated(theorem, form)
        for guard in reversed(guards):
            theorem = rules.discharge(guard, theorem)
        yield Rule(variables, guards, form, theorem)


def _with_guards(clause: Term, variable: Term) -> Term | None:
    """`i < 1 or i > n or A` as `1 <= i <= n implies A`."""
    outside = [part for part in clause.args if bound_on(part, variable)]
    if not outside or len(outside) == len(clause.args):
        return None
    claim = make("or", *[part for part in clause.args if part not in outside])
    return implies(make("and", *map(negation, outside)), normal(claim))
