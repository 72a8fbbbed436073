"""The checker in Coq accepts whatever inferences the kernel does, and no forged one."""

import random
import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction

from deltaphi.proofs.certificates.export.coq import folder
from deltaphi.proofs.certificates.export.coq.modules import Module
from deltaphi.proofs.certificates.writing import derivation
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.axioms import AXIOMS
from deltaphi.proofs.kernel.certificate import RULES
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import comparison, negation, normal, term_of
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    COMPARISONS,
    FALSE,
    FUNCTIONS,
    ONE,
    TRUE,
    bind,
    equal,
    make,
    number,
    rebuild,
    symbol,
    unbind,
)

x, y, z = map(symbol, "xyz")
m, n, k = (symbol(name, integer=True) for name in "mnk")


class Drawn:
    """Seeded terms, and theorems made by the kernel from whatever arguments it accepts."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.pool = [rules.axiom(name) for name in AXIOMS]

    def some(self, draw, least=0):
        return [draw() for _ in range(self.random.randint(least, 3))]

    def integer(self, depth=1):
        if not depth:
            return self.pick([m, n, k, k, *map(number, (0, 1, 2, -1))])
        a, b = self.integer(depth - 1), self.integer(depth - 1)
        return self.pick([
            *(a, a + b, a - b, a * b, -a, a**2, make("abs", a), make("min", a, b), make("max", a, b)),
            *(make("floor", x), make("ceil", y / 2), symbol("g", a, b, integer=True)),
            *(make("if", x < a, a, b), bind("sum", k, a, n, b)),
        ])  # fmt: skip

    def term(self, depth=2):
        if not depth:
            return self.pick(
                [x, x, x, y, z, self.integer(0), number(Fraction(self.pick([-3, 1, 4, -(3**30)]), 2))]
            )
        inner = lambda: self.term(depth - 1)  # noqa: E731
        powers = [
            *map(number, (0, 1, 2, -1, -2, 15_000, Fraction(1, 2))),
            make("+", 2),
            self.integer(),
            inner(),
        ]
        return self.pick([
            inner,
            self.integer,
            lambda: make(self.pick("+*"), *self.some(inner)),
            lambda: make(self.pick(["+", "*", "/", "min", "max"]), inner(), inner()),
            lambda: make(self.pick(["neg", *FUNCTIONS]), inner()),
            lambda: inner() ** self.pick(powers),
            lambda: symbol("f", inner()),
            lambda: make("if", self.formula(depth - 1), inner(), inner()),
            lambda: bind("sum", k, self.integer(0), self.integer(), inner()),
        ])()  # fmt: skip

    def compared(self, depth=1):
        return make(self.pick(COMPARISONS), self.term(depth), self.term(depth))

    def formula(self, depth=2):
        if not depth:
            return self.compared(0)
        inner = lambda: self.formula(depth - 1)  # noqa: E731
        return self.pick([
            lambda: self.compared(depth),
            lambda: make(self.pick(["and", "or"]), *self.some(inner)),
            lambda: make("not", inner()),
            lambda: make("implies", inner(), inner()),
            lambda: bind(self.pick(["forall", "exists"]), self.pick([x, k]), inner()),
        ])()  # fmt: skip

    def disguised(self, term):
        """Something with the same normal form, rearranged at every depth."""
        if term.op in BINDERS:
            variable, body = unbind(term)
            return bind(term.op, variable, *term.args[:-1], self.disguised(body))
        args = [self.disguised(part) for part in term.args]
        if term.op in ("+", "*", "and", "or"):
            self.random.shuffle(args)
        term = rebuild(term, tuple(args))
        if term.op in COMPARISONS:
            return self.pick([term, make(term.op, 3 * args[0] + z, z + args[1] * 3), normal(term)])
        if term.formula:
            return self.pick([term, make("not", negation(term)), make("and", TRUE, term, term)])
        return term if term.integer else self.pick([term, normal(term), make("if", ONE < 0, y, term + x - x)])

    def theorem(self, op=None):
        return self.pick([known for known in self.pool if op in (None, known.conclusion.op)])

    def hypothesis(self, theorem):
        return self.disguised(self.pick(sorted(theorem.hypotheses, key=repr) or [self.formula()]))

    def assume(self):
        return rules.assume(self.formula())

    def restate(self):
        return rules.restate(known := self.theorem(), self.disguised(known.conclusion))

    def discharge(self):
        return rules.discharge(self.hypothesis(known := self.theorem()), known)

    def apply(self):
        known = self.theorem("implies")
        return rules.apply(known, rules.assume(self.disguised(known.conclusion.args[0])))

    def cut(self):
        known = self.theorem()
        return rules.cut(rules.conjunct(rules.assume(make("and", x > 0, self.hypothesis(known))), 1), known)

    def contradiction(self):
        known = self.theorem()
        denial = rules.assume(make("implies", self.disguised(known.conclusion), FALSE))
        return rules.contradiction(self.disguised(known.conclusion), rules.apply(denial, known))

    def cases(self):
        test, claim = self.formula(), self.formula()
        sides = [self.disguised(test), self.disguised(make("not", test))]
        return rules.cases(test, *[
            rules.apply(rules.assume(make("implies", side, self.disguised(claim))), rules.assume(side))
            for side in sides
        ])  # fmt: skip

    def conjoin(self):
        return rules.conjoin(self.some(self.theorem))

    def conjunct(self):
        return rules.conjunct(self.theorem("and"), self.random.randrange(3))

    def generalise(self):
        # The variable may stand in a hypothesis, as long as it cancels there.
        variable = self.pick([x, y, n, k])
        both = rules.conjoin([self.theorem(), rules.assume(z + variable > variable)])
        return rules.generalise(variable, both)

    def specialise(self):
        return rules.specialise(self.theorem("forall"), self.pick([self.term, self.integer])())

    def instantiate(self):
        values = [
            *[
                (variable, self.term())
                for variable in (x, x, y, symbol("f", x), symbol("f", k), symbol("f", y))
            ],
            *[(variable, self.integer()) for variable in (m, n, symbol("g", k, n, integer=True))],
        ]
        return rules.instantiate(self.theorem(), self.some(lambda: self.pick(values), 1))

    def axiom(self):
        return rules.axiom(self.pick(list(AXIOMS)))

    def conditional(self):
        return rules.conditional(make("if", self.formula(), self.term(), self.term()))

    def arithmetic(self):
        def summand():
            factor = self.pick([number(2), number(Fraction(1, 3)), self.term(1)])
            return factor, self.some(lambda: rules.assume(self.compared()))

        summands = self.some(summand)
        products = [
            make("*", c, *[term_of(comparison(f.conclusion)[0]) for f in facts]) for c, facts in summands
        ]
        total, relation = self.disguised(make("+", *products)), self.pick(COMPARISONS)
        return rules.arithmetic(make(relation, y, y + total if "<" in relation else y - total), summands)

    def induction(self):
        return rules.induction(self.pick([k, n]), self.pick([self.integer, self.term])(), self.formula())

    def mean_value(self):
        return rules.mean_value(x, self.pick([y, n, ONE]), z + 1, self.term(self.pick([1, 2, 3])))

    def define(self):
        whole = self.pick([True, False])
        draw, indices = self.integer if whole else self.term, self.pick([[n], [n, m]])

        def member(first, *others):
            return symbol("h", first, *others[: len(indices) - 1], integer=whole)

        earlier = member(self.pick([n - 1, k - 2 + n - k, n - Fraction(3, 2)]), member(n - 1, m))
        rest = self.pick([earlier * draw(), bind("sum", k, 1, n, earlier + k)])
        value = self.pick([draw(), make("if", n <= self.pick([y, ONE, k]), draw(), rest)])
        assumed = rules.assume(self.disguised(rules.definition(member(*indices), value)))
        return rules.define(
            member(*indices), value, rules.conjunct(rules.conjoin([assumed, self.theorem()]), 1)
        )

    def theorems(self, rounds):
        """In each round, one new theorem by each rule."""
        for rule in list(RULES) * rounds:
            found = None
            while found is None or sum(part.size for part in (found.conclusion, *found.hypotheses)) > 400:
                with suppress(Rejected, IndexError):
                    found = getattr(self, rule)()
            self.pool.append(found)
        return self.pool


def module_of(theorems):
    module = Module("drawn")
    for number_, theorem in enumerate(theorems):
        given = sorted(theorem.hypotheses, key=repr)
        module.add_theorem(f"{theorem.origin[0]}_{number_}", theorem, given, [], theorem.conclusion)
    return module


def test_coq_accepts_drawn_inferences_by_every_rule_and_every_axiom(project):
    theorems = Drawn(1).theorems(rounds=12)
    used = Counter(theorem.origin[0] for theorem in theorems)
    assert used.keys() == RULES.keys() and min(used.values()) >= 12
    assert {known.origin[1] for known in derivation(*theorems) if known.origin[0] == "axiom"} == AXIOMS.keys()
    module, drawn = module_of(theorems), Drawn(2)
    for _ in range(20):
        module.add_derivative("slope", drawn.term(), x)
    folder.write(project.path, [("drawn", module)])
    project.require_accepted()


def test_coq_rejects_inferences_that_the_kernel_would_have_refused(project):
    def forged(conclusion, *origin):
        return rules.Theorem([], conclusion, *origin)

    positive, h = rules.assume(x > 0), symbol("h", n)
    circular = rules.assume(bind("forall", n, equal(h, h + 1)))
    absurd = rules.restate(rules.specialise(circular, ONE), FALSE)
    everywhere = rules.Theorem(positive.hypotheses, bind("forall", x, x > 0), "generalise", x, positive)
    forgeries = [
        forged(x > 0, "arithmetic", x > 0, [(x, [])]),
        forged(x**2 > 0, "restate", rules.axiom("square"), x**2 > 0),
        forged(FALSE, "define", h, h + 1, absurd),
        everywhere,
    ]
    text = module_of(forgeries).inferences()
    checks = re.findall(r"establishes d\d+ d\d+", text)
    done = project.compile(text.partition("Lemma")[0] + "".join(f"Compute {check}.\n" for check in checks))
    assert re.findall(r"= (\w+)", done.stdout) == ["false"] * len(forgeries)
