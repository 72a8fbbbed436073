"""Signs of polynomials, with proofs that are built only if the search ends up using them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import prod
from typing import TypeAlias

from flint import fmpq

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import MAX_WORK, require
from deltaphi.proofs.kernel.normal import comparison, normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import ONE, ZERO, Term, make, number
from deltaphi.proofs.prover.algebra.polynomials import Poly, primitive, variables
from deltaphi.proofs.prover.logic import axiom, clash, use
from deltaphi.proofs.prover.polynomials import Ring


class Sign:
    """`poly > 0`, `poly >= 0` or `poly == 0`."""

    def __init__(self, poly: Poly, relation: str, build: Callable[[], Theorem]) -> None:
        self.poly, self.relation, self._build = poly, relation, build
        self.strict, self.equation = relation == ">", relation == "=="

    @cached_property
    def theorem(self) -> Theorem:
        """The kernel's theorem, whose two sides differ by exactly the polynomial."""
        return self._build()

    @cached_property
    def text(self) -> str:
        """What it says, as a key."""
        return f"{self.poly}{self.relation}"

    @cached_property
    def variables(self) -> frozenset[int]:
        """The variables that occur."""
        return frozenset(variables(self.poly))


# A multiplier times facts. The multiplier is a positive number, unless one of the facts is an equation.
Summand: TypeAlias = tuple[Poly | fmpq | int, Sequence[Sign]]


class OrderedRing(Ring):
    """A ring with the rules of order: each method gives the sign of a polynomial from the signs of others."""

    def formula(self, poly: Poly, relation: str) -> Term:
        """The comparison of a polynomial with 0."""
        return make(relation, self.term(poly), ZERO)

    def is_integer(self, poly: Poly) -> bool:
        """Whether every variable that occurs is an integer."""
        return all(self.atoms[variable].integer for variable in variables(poly))

    def read(self, theorem: Theorem) -> Sign:
        """A proved comparison as a fact. `p != 0` becomes `p^2 > 0`."""
        difference, relation = comparison(theorem.conclusion)
        poly = self.poly(difference)
        if relation != "!=":
            return Sign(poly, relation, lambda: theorem)
        above, below = self.assume(poly, True), self.assume(-poly, True)
        zero = self.equality(self.assume(poly, False), self.assume(-poly, False))
        square, absurd = poly**2, Sign(self.zero, ">", lambda: clash(zero.theorem, theorem))
        otherwise = self.refute(square, True, absurd)
        otherwise = self.cases(below, self.derive(square, [(1, [below, below])]), otherwise)
        return self.cases(above, self.derive(square, [(1, [above, above])]), otherwise)

    def assume(self, poly: Poly, strict: bool) -> Sign:
        """A hypothesis, which `cases` or `refute` will discharge."""
        relation = ">" if strict else ">="
        return Sign(poly, relation, lambda: rules.assume(self.formula(poly, relation)))

    def deny(self, poly: Poly, strict: bool) -> Sign:
        """The hypothesis that a goal is false."""
        return self.assume(-poly, not strict)

    def refute(self, poly: Poly, strict: bool, absurd: Sign) -> Sign:
        """`poly >= 0` (`> 0` if `strict`), from a proof of `0 > 0` under `deny(poly, strict)`."""
        relation = ">" if strict else ">="
        return Sign(poly, relation, lambda: rules.contradiction(self.formula(poly, relation), absurd.theorem))

    def square(self, poly: Poly) -> Sign:
        """`poly^2 >= 0`."""
        return Sign(poly**2, ">=", lambda: axiom("square", x=self.term(poly)))

    def total(self, *summands: Summand) -> Sign:
        """The sign of a sum of multiples of products of facts: `total((2, [a, b]))` is that of `2*a*b`."""
        products = [prod([fact.poly for fact in facts], start=self.one * by) for by, facts in summands]
        return self.derive(sum(products, self.zero), summands)

    def derive(self, poly: Poly, summands: Sequence[Summand], scale: Sequence[Sign] = ()) -> Sign:
        """The sign of `poly`, where `poly` times the positive facts in `scale` equals the summands' total."""
        self.budget.spend("sign")
        self.budget.spend("monomial", len(poly) + len(summands))
        signs = {_sign(facts) for _, facts in summands}
        relation = ">" if ">" in signs else ">=" if ">=" in signs else "=="
        if all(map(_is_number, scale)):
            return Sign(poly, relation, lambda: self._arithmetic(poly, relation, summands, scale))

        def side(goal: Poly, terms: Sequence[Summand]) -> Sign:
            denial = (1, [*scale, self.deny(goal, relation == ">")])
            return self.refute(goal, relation == ">", self.derive(self.zero, [denial, *terms]))

        if relation != "==":
            return side(poly, summands)
        return self.equality(side(poly, summands), side(-poly, [(-by, facts) for by, facts in summands]))

    def _arithmetic(
        self, poly: Poly, relation: str, summands: Sequence[Summand], divisors: Sequence[Sign] = ()
    ) -> Theorem:
        # One inference cannot be interrupted, so one that the kernel would give up on is not begun.
        work = sum(len(facts) * (len(facts) + len(poly)) for _, facts in summands)
        require(work <= MAX_WORK // 2, "checking would take more work than the limit allows")
        unit = prod([1 / fact.poly.leading_coefficient() for fact in divisors], start=self.one)
        self.budget.spend("inference", work)
        written = []
        for by, facts in summands:
            numbers = [fact for fact in facts if _is_number(fact)]
            multiplier = self.one * prod([fact.poly for fact in numbers], start=unit * by)
            written.append((self.term(multiplier), [fact.theorem for fact in facts if fact not in numbers]))
        if len(written) == 1 and written[0][0] is ONE and len(written[0][1]) == 1:
            (only,) = written[0][1]
            if comparison(only.conclusion)[1] == relation:
                return only
        return rules.arithmetic(self.formula(poly, relation), written)

    def equality(self, above: Sign, below: Sign) -> Sign:
        """From `p >= 0` and `-p >= 0`, `p == 0`."""

        def build() -> Theorem:
            sides = [self.weakened(side, ">=") for side in (below, above)]
            return use(axiom("antisymmetry", x=self.term(above.poly), y=ZERO), *sides)

        return Sign(above.poly, "==", build)

    def weakened(self, fact: Sign, relation: str) -> Theorem:
        """The fact's theorem, with a relation that its own implies: `p >= 0` from `p > 0`, say."""
        if fact.relation == relation:
            return fact.theorem
        return rules.arithmetic(self.formula(fact.poly, relation), [(ONE, [fact.theorem])])

    def cases(self, hypothesis: Sign, yes: Sign, no: Sign) -> Sign:
        """Join the sign `yes`, proved under a hypothesis, with `no`, proved under its denial."""
        relation = yes.relation if yes.relation == no.relation else ">="

        def build() -> Theorem:
            test, first = hypothesis.theorem.conclusion, self.weakened(yes, relation)
            if normal(test) not in first.hypotheses:
                return first
            return rules.cases(test, first, self.weakened(no, relation))

        return Sign(yes.poly, relation, build)

    def rounded(self, fact: Sign) -> Sign:
        """An inequality between integers, tightened to the next whole value."""
        if fact.poly.is_constant() or not self.is_integer(fact.poly):
            return fact
        scale, whole, offset = primitive(fact.poly)
        below = int((-offset).floor() if fact.strict else (-offset).ceil() - 1)
        if below + 1 == -offset:
            return fact
        margin: list[Summand] = [(-offset - below, [])] if -offset > below else []
        above = self.derive(whole - below, [(1 / scale, [fact]), *margin])
        return Sign(
            whole - below - 1,
            ">=",
            lambda: use(axiom("integer-gap", m=number(below), n=self.term(whole)), above.theorem),
        )


def _is_number(fact: Sign) -> bool:
    """Whether a fact only says that a positive number is positive."""
    return fact.strict and fact.poly.is_constant() and fact.poly.leading_coefficient() > 0


def _sign(facts: Sequence[Sign]) -> str:
    relations = {fact.relation for fact in facts}
    return "==" if "==" in relations else ">=" if ">=" in relations else ">"
