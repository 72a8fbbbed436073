"""Coq accepts what is exported, and nothing else."""

import random
import re
import subprocess
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest

from deltaphi.proofs.certificates.export.coq import folder
from deltaphi.proofs.certificates.export.coq.modules import Module
from deltaphi.proofs.certificates.export.coq.names import RESERVED
from deltaphi.proofs.certificates.export.exporting import export
from deltaphi.proofs.certificates.writing import certify, derivation
from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.axioms import AXIOMS
from deltaphi.proofs.kernel.certificate import RULES
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import comparison, negation, normal, term_of
from deltaphi.proofs.kernel.statement import Statement, is_name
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

RELEASED = sorted((Path(__file__).parents[2] / "kernel" / "version-1").glob("*.json"))
STANDARD_AXIOMS = {"classic", "functional_extensionality_dep", "sig_forall_dec", "sig_not_dec"}
OWN = """
theorem growing-sum
  integer n
  given n >= 0
  given 0 < R
  trust positive: forall i in 1..n: a[i] >= R
  define H[k] = if k <= 0 then 0 else H[k - 1] + a[k]
  step same: forall k in 0..n: H[k] == sum(i in 1..k: a[i])
    by induction on k, H
  show sum(i in 1..n: a[i])/R >= n
    by summing positive
"""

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


class Project:
    """One folder for all the tests, so that the checker is compiled once."""

    def __init__(self, path):
        self.path = path

    def run(self, command):
        return subprocess.run(command, shell=True, cwd=self.path, capture_output=True, text=True, check=False)

    def make(self):
        return self.run("coq_makefile -f _CoqProject -o Makefile && make")

    def require_accepted(self):
        done = self.make()
        assert (done.returncode, done.stderr[-3000:]) == (0, "")

    def compile(self, text):
        (self.path / "apart.v").write_text(text)
        return self.run("coqc -Q . Deltaphi apart.v")


@pytest.fixture(scope="module")
def project(require, tmp_path_factory):
    require("coqc")
    return Project(tmp_path_factory.mktemp("coq"))


@pytest.fixture(scope="module")
def own(project, tmp_path_factory):
    """The text of a theorem of a user's, which Coq has accepted."""
    (path := tmp_path_factory.mktemp("own") / "own.proof").write_text(OWN)
    ((_, file),) = export(path, to="coq", output=project.path, jobs=1).written
    project.require_accepted()
    return file.read_text()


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


def test_coq_accepts_the_released_certificates_and_a_theorem_of_the_library(project):
    assert (
        len(export(*RELEASED, "halving", to="coq", output=project.path, jobs=1).written) == len(RELEASED) + 1
    )
    project.require_accepted()
    assert (
        "derivable_pt_lim (fun x => sqrt x) x (1 / sqrt x / 2)"
        in (project.path / "square_root.v").read_text()
    )


def test_a_statement_is_ordinary_coq_with_its_conditions_and_what_it_trusts(own):
    assert """
Theorem growing_sum :
  forall (R_ : R) (a : Z -> R) (n : Z),
  (n >= 0)%Z ->
  0 < R_ ->
  (* On trust: *) (forall i : Z, (1 <= i <= n)%Z -> a i >= R_) ->
  R_ <> 0 /\\ sum 1%Z n (fun i => a i) / R_ >= IZR n.
""" in own  # fmt: skip


def test_a_file_written_apart_applies_a_theorem_which_rests_on_the_standard_axioms_alone(project, own):
    done = project.compile("""
        From Coq Require Import Reals Lia Lra.
        Require Import Deltaphi.growing_sum.
        Open Scope R_scope.
        Theorem two_terms (u v : R) : u >= 5 -> v >= 5 -> (0 + u + v) / 5 >= 2.
        Proof.
          intros. apply (growing_sum 5 (fun i => if (i =? 1)%Z then u else v) 2); [lia | lra |].
          intros i _. now destruct (i =? 1)%Z.
        Qed.
        Require Deltaphi.checker.Laws Deltaphi.checker.Calculus Deltaphi.checker.Recursion.
        Definition everything := (two_terms, Calculus.mean_value, Recursion.define, Laws.induction).
        Print Assumptions everything.
    """)
    assert done.returncode == 0, done.stderr
    assert set(re.findall(r"^\w+\.(\w+)", done.stdout, re.MULTILINE)) == STANDARD_AXIOMS


@pytest.mark.parametrize(("old", "new"), [("sum 1%Z n", "sum 2%Z n"), ("0 < R_", "-1 < R_")])
def test_coq_rejects_a_statement_with_another_constant(project, own, old, new):
    done = project.compile(own.replace(old, new, 1))
    assert done.returncode and "while it is expected to have type" in " ".join(done.stderr.split())


def test_coq_rejects_inferences_that_the_kernel_would_have_refused(project, own):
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


def test_coq_accepts_any_name(project, tmp_path):
    names = [name for name in sorted(RESERVED) if is_name(name)]
    names += [
        "S",
        "O",
        "I",
        "PI",
        "nat",
        "left",
        "Lemma",
        "R_",
        "v6",
        "η",
        "λ",
        "é",
        "ж",
        "量",
        "א",
        "ב",
        "𐐀",
    ]
    square = rules.instantiate(rules.axiom("square"), [(x, make("+", *map(symbol, names)))])
    (path := tmp_path / "names.json").write_text(
        certify([(Statement("3/exp's.é", (), (), square.conclusion), square)])
    )
    assert export(path, to="coq", output=project.path).written == (
        ("3/exp's.é", project.path / "_3_exp_s__.v"),
    )
    project.require_accepted()
