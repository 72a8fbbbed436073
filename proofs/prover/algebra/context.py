"""What is known at one point of a search, and the loop that tries the methods on a goal there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import NamedTuple, TypeAlias

from deltaphi.proofs.prover.algebra.plain import Plain
from deltaphi.proofs.prover.algebra.points import FEW_POINTS, POINTS, Points
from deltaphi.proofs.prover.algebra.polynomials import (
    Poly,
    coefficients,
    degree,
    pseudo_divide,
    variables,
)
from deltaphi.proofs.prover.algebra.signs import OrderedRing, Sign, Summand
from deltaphi.proofs.prover.budget import Budget, OutOfTime
from deltaphi.proofs.prover.failures import surviving_crashes
from deltaphi.proofs.prover.method import Method

HOPELESS = 1000  # More effort than is ever spent.
LARGEST_SHARE = 0.6  # Of the work that is left, for one method on the main goal.
Attempt: TypeAlias = Callable[["Context"], Sign | None]


class Inequality(NamedTuple):
    """A polynomial to be shown positive if `strict`, and else not negative, with how hard to try."""

    poly: Poly
    strict: bool
    effort: int


PolynomialMethod: TypeAlias = Method[Callable[["Context", Inequality], Sign | None]]


@dataclass
class Workspace:
    """What all the contexts of one search have in common."""

    ring: OrderedRing
    methods: Sequence[PolynomialMethod]
    # A step that loses nothing, so that no other need be tried in its place.
    simplify: Callable[[Context, Inequality], Attempt | None]
    budget: Budget
    spare_variables: int  # The ring's first ones, which stand for nothing yet.
    in_method: bool = False  # Whether the goal at hand is one that a method has set.
    # The greatest effort that has failed on a goal, under given facts.
    failures: dict[tuple[frozenset[str], str, bool], int] = field(default_factory=dict)


class Bound(NamedTuple):
    """A fact `a*x + b >= 0` (or `> 0`) that bounds x, with `slope`, the fact `a > 0` or `-a > 0`."""

    fact: Sign
    slope: Sign


class Solved(NamedTuple):
    """An equation that is solved for a variable, whose coefficient `lead` is positive."""

    variable: int
    equation: Sign
    lead: Sign

    def rewrite(self, ring: OrderedRing, fact: Sign) -> Sign:
        """The fact, reduced by the equation: its remainder on division in the variable."""
        times, quotient, rest = pseudo_divide(fact.poly, self.equation.poly, self.variable)
        if quotient.is_zero():
            return fact
        return ring.derive(rest, [(1, [fact, *[self.lead] * times]), (-quotient, [self.equation])])

    def prove(self, context: Context, goal: Inequality) -> Sign | None:
        """Prove a goal by proving its remainder on division by the equation."""
        times, quotient, rest = pseudo_divide(goal.poly, self.equation.poly, self.variable)
        found = context.prove(rest, goal.strict, goal.effort)
        if not found:
            return None
        return context.ring.derive(
            goal.poly, [(1, [found]), (quotient, [self.equation])], [self.lead] * times
        )


class Context:
    """The polynomial facts at one point of the search. Adding a fact makes a new context.

    An equation that is linear in a variable goes into `solved`, if its coefficient is known not to be 0, and
    that variable is eliminated from `facts`. `absurd` is a contradiction among the facts, if one was found.
    """

    def __init__(
        self,
        workspace: Workspace,
        facts: Sequence[Sign] = (),
        solved: Sequence[Solved] = (),
        parent: Context | None = None,
    ) -> None:
        self.workspace, self.ring, self.facts, self.solved = workspace, workspace.ring, facts, solved
        self.ring.budget.spend("context", 1 + len(facts))
        self.absurd: Sign | None = None
        self.depth: int = parent.depth if parent else 0  # The number of case splits that led here.
        self.points: Points = Points(self.ring, facts, parent.points if parent else None)
        self.projections: dict[int, Context] = {}
        self._known: dict[str, Sign] = {}
        self.plain = Plain(self.ring, facts).prove
        self._false: set[tuple[str, bool]] = set()
        self._bounds: dict[int, tuple[list[Bound], list[Bound]]] = {}

    def prove(self, poly: Poly, strict: bool = False, effort: int = 0) -> Sign | None:
        """Prove `poly > 0` if `strict`, else `poly >= 0`, trying each effort up to `effort` in turn."""
        if self.absurd:
            return self.ring.refute(poly, strict, self.absurd)
        if strict and poly.is_zero():
            # The methods need a goal with a term.
            false = self.prove(-self.ring.one, False, effort)
            return false and self.ring.total((1, [false]), (1, []))
        degrees = poly.degrees()
        for rule in self.solved:
            if degrees[rule.variable] > 0:
                return rule.prove(self, Inequality(poly, strict, effort))
        self.ring.budget.spend("question", 1 + len(poly) / 4)
        key = str(poly)
        found = self._known.get(key)
        if not found or (strict and not found.strict):
            found = self.plain(poly, strict) or self._search(key, Inequality(poly, strict, effort))
        if found:
            self._known[key] = found
        return found

    def _search(self, key: str, goal: Inequality) -> Sign | None:
        failures, problem = self.workspace.failures, (self._signature, key, goal.strict)
        while (effort := failures.get(problem, -1) + 1) <= goal.effort:
            failures[problem] = HOPELESS  # For now, so that no method can go round in a circle.
            failed = effort - 1
            try:
                if found := self._try_methods(goal._replace(effort=effort)):
                    return found
                failed = HOPELESS if (key, goal.strict) in self._false else effort
            finally:
                failures[problem] = failed
        return None

    def _try_methods(self, goal: Inequality) -> Sign | None:
        if step := self.workspace.simplify(self, goal):
            return step(self)
        # A curved domain makes even the cheap methods costly enough to deserve a glance at some points.
        curved = any(len(fact.variables) > 1 and fact.poly.total_degree() > 1 for fact in self.facts)
        points = POINTS if goal.effort else (FEW_POINTS if curved else 0)
        if self.points.refute(goal.poly, goal.strict, points):
            self.abandon(goal)
            return None
        for method in self.workspace.methods:
            if method.least <= goal.effort <= method.most:
                with surviving_crashes():
                    if found := self._run(method, goal):
                        return found
        return None

    @cached_property
    def _signature(self) -> frozenset[str]:
        return frozenset(fact.text for fact in self.facts)

    def _run(self, method: PolynomialMethod, goal: Inequality) -> Sign | None:
        workspace = self.workspace
        whole, nested = workspace.budget, workspace.in_method
        whole.check()
        whole.spend("method", len(goal.poly) + len(self.facts))
        if not goal.effort:
            return method.run(self, goal)
        workspace.budget = method.part_of(whole if nested else whole.part(LARGEST_SHARE * whole.left))
        workspace.in_method = True
        try:
            return method.run(self, goal)
        except OutOfTime:
            whole.check()
            return None
        finally:
            workspace.budget, workspace.in_method = whole, nested

    def abandon(self, goal: Inequality) -> None:
        """Remember that a goal is false here, so that it is not tried again."""
        self._false.add((str(goal.poly), goal.strict))

    def sign(self, poly: Poly, strict: bool = False, effort: int = 0) -> Sign | None:
        """Prove that the polynomial, or else its negative, is `>= 0` (`> 0` if `strict`)."""
        for level in range(effort + 1):
            if found := self.prove(poly, strict, level) or self.prove(-poly, strict, level):
                return found
        return None

    def nonzero(self, poly: Poly) -> Sign | None:
        """Prove `poly > 0`, `-poly > 0` or `poly^2 > 0`, whichever comes first."""
        return self.sign(poly, True) or self.prove(poly**2, True)

    def about(self, poly: Poly) -> tuple[list[Sign], list[int]]:
        """The facts that a chain of shared variables links to a polynomial, and those variables.

        For a constant, these are all the facts that have a variable.
        """
        present = set(variables(poly)) or {variable for fact in self.facts for variable in fact.variables}
        while True:
            facts = [fact for fact in self.facts if fact.variables & present]
            if all(fact.variables <= present for fact in facts):
                return facts, sorted(present)
            present = present.union(*[fact.variables for fact in facts])

    def bounds(self, variable: int) -> tuple[list[Bound], list[Bound]]:
        """The lower and the upper bounds on a variable."""
        if variable not in self._bounds:
            lows, highs = self._bounds[variable] = [], []
            for fact in self.facts:
                if not fact.equation and degree(fact.poly, variable) == 1:
                    lead = fact.poly.derivative(variable)
                    if slope := self.sign(lead, True):
                        (lows if slope.poly == lead else highs).append(Bound(fact, slope))
        return self._bounds[variable]

    def cases(
        self, poly: Poly, strict: bool, attempt: Attempt, otherwise: Attempt | None = None
    ) -> Sign | None:
        """Run `attempt` under `poly >= 0` (`> 0` if `strict`) and under its denial, and join the results.

        `otherwise`, if given, takes the place of `attempt` under the denial.
        """
        hypothesis = self.ring.assume(poly, strict)
        yes = attempt(self._case(hypothesis))
        no = yes and (otherwise or attempt)(self._case(self.ring.deny(poly, strict)))
        return self.ring.cases(hypothesis, yes, no) if yes and no else None

    def _case(self, hypothesis: Sign) -> Context:
        case = self.given(hypothesis)
        case.depth = self.depth + 1
        return case

    def split(self, poly: Poly, strict: bool, goal: Inequality) -> Sign | None:
        """Prove a goal where `poly >= 0` (`> 0` if `strict`), and again where that fails."""
        return self.cases(poly, strict, lambda case: case.prove(*goal))

    def keeping(self, facts: Iterable[Sign]) -> Context:
        """The context with these facts in place of its own."""
        return Context(self.workspace, list(facts), self.solved, self)

    def given(self, *facts: Sign) -> Context:
        """The context with more facts."""
        context = self
        for fact in facts:
            self.workspace.budget.check()
            if not context.absurd:
                for rule in context.solved:
                    fact = rule.rewrite(self.ring, fact)
                context = context._equate(fact) if fact.equation else context._bound(fact)
        return context

    def _contradicted(self, *summands: Summand) -> Context:
        context = self.keeping(self.facts)
        context.absurd = self.ring.derive(self.ring.zero, summands)
        return context

    def _bound(self, fact: Sign) -> Context:
        """The context with one more inequality, which may yield an equation or a contradiction."""
        poly, linear = fact.poly, fact.poly.total_degree() <= 1
        check = self.plain if linear else self.prove
        if check(poly, fact.strict):
            return self
        if opposite := check(-poly, False):
            opposite = check(-poly, True) or opposite
            if fact.strict or opposite.strict:
                return self._contradicted((1, [fact]), (1, [opposite]))
            context = self.keeping(old for old in self.facts if old.poly != -poly)
            context = context._equate(self.ring.equality(fact, opposite))
        elif (tighter := self.ring.rounded(fact)) is not fact:
            context = self._bound(tighter)
        elif not linear and (simpler := self._cancelled(fact)):
            context = self.given(*simpler)
        else:
            alone = Plain(self.ring, [fact])
            others = [old for old in self.facts if not old.equation and not alone.prove(old.poly, old.strict)]
            # The new fact may give the sign that is needed to solve an equation.
            context = self.keeping([*others, fact])
            context._known.update(self._known)
            context = context.given(*[old for old in self.facts if old.equation])
        if context is not self:
            context._known[str(poly)] = fact
        return context

    def _cancelled(self, fact: Sign) -> list[Sign]:
        """Simpler facts that say the same, if some factor has a known sign or is repeated."""
        factors = fact.poly.factor()[1]
        for factor, power in factors if len(factors) > 1 or factors[0][1] > 2 else []:
            sign = self.sign(factor, not fact.strict) or (
                fact.strict and power > 1 and self.ring.square(factor)
            )
            if sign:
                rest = fact.poly / sign.poly
                if sign.strict:
                    return [self.ring.derive(rest, [(1, [fact])], [sign])]
                # Neither part of a positive product is zero.
                absurd = self.ring.total((1, [fact]), (1, [sign, self.ring.deny(rest, True)]))
                positive = self.ring.refute(rest, True, absurd)
                return [self.ring.derive(sign.poly, [(1, [fact])], [positive]), positive]
        return []

    def _equate(self, equation: Sign) -> Context:
        """The context with one more equation, less its nonzero factors. It is solved if it can be."""
        ring, poly = self.ring, equation.poly
        if poly.is_zero():
            return self
        for side in (poly, -poly) if len(poly) > 1 else ():
            terms = [self.plain(poly.context().term(value, powers), False) for powers, value in side.terms()]
            signed = [term for term in terms if term]
            if len(signed) == len(terms):
                # No term is negative, so each is zero.
                rests = [[(1, [other]) for other in signed if other is not term] for term in signed]
                return self.given(*[ring.total((-side / poly, [equation]), *rest) for rest in rests])
        factors = poly.factor()[1]
        linear = poly.total_degree() == 1  # Solving it will show any conflict.
        signs = [(None if linear else self.sign(factor, True), factor, power) for factor, power in factors]
        scale = [sign for sign, _, power in signs if sign for _ in range(power)]
        rest = prod([factor for sign, factor, _ in signs if not sign], start=ring.one)
        if rest.is_constant():
            return self._contradicted((1, scale), (-ring.total((1, scale)).poly / poly, [equation]))
        if rest.total_degree() < poly.total_degree():
            top, sides = max(power for _, power in factors), []
            for side in (rest, -rest):
                positive = ring.total((1, [*scale, *[ring.deny(side, False)] * top]))
                absurd = ring.total((1, [positive]), (-positive.poly / poly, [equation]))
                sides.append(ring.refute(side, False, absurd))
            equation = ring.equality(*sides)
        if rule := self._solve(equation):
            kept = [fact for fact in self.facts if rule.variable not in fact.variables]
            moved = [fact for fact in self.facts if rule.variable in fact.variables]
            return Context(self.workspace, kept, [*self.solved, rule], self).given(*moved)
        if self.plain(equation.poly, False) and self.plain(-equation.poly, False):
            return self
        return self.keeping([*self.facts, equation])

    def _solve(self, equation: Sign) -> Solved | None:
        """The equation solved for a variable in which it is linear: a real one, unless all are integers."""
        poly, whole = equation.poly, self.ring.is_integer(equation.poly)
        leads = [
            (variable, coefficients(poly, variable)[1])
            for variable in reversed(variables(poly))
            if degree(poly, variable) == 1 and (whole or not self.ring.atoms[variable].integer)
        ]
        for variable, lead in sorted(leads, key=lambda pair: not pair[1].is_constant()):
            if positive := self.nonzero(lead):
                return Solved(variable, self.ring.total((positive.poly / lead, [equation])), positive)
        return None
