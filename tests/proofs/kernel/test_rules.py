import re

import pytest

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.certificate import RULES
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.terms import FALSE, ONE, TRUE, ZERO, bind, equal, make, number, symbol
from deltaphi.proofs.language import parse_formula, parse_term

INTEGERS = "m, n, t, j, c"
x, y = symbol("x"), symbol("y")
n, t = symbol("n", integer=True), symbol("t", integer=True)
A, B, C = x > 0, y > 1, symbol("z") > 2
LOOSE = bind("forall", x, A).args[0]


def formula(text):
    return parse_formula(text, INTEGERS)


def term(text):
    return parse_term(text, INTEGERS)


def fact(text):
    return rules.assume(formula(text))


def under(hypotheses, conclusion):
    """A premise, which need not be true, for the rule that is being tested."""
    return rules.Theorem(map(normal, hypotheses), conclusion)


def combine(goal, *summands):
    listed = [(term(multiplier), list(map(fact, facts))) for multiplier, *facts in summands]
    return rules.arithmetic(formula(goal), listed)


def define(member, value):
    return rules.define(term(member), term(value), under([], TRUE))


def mean_value(function, low="a", high="b", variable=x):
    return rules.mean_value(variable, term(low), term(high), term(function))


COUNT = (term("f[t]"), term("if t <= 0 then 0 else f[t - 1] + 1"))
COUNTING = rules.definition(*COUNT)

# A use of a rule, with the hypotheses and the conclusion that it must give.
USES = [
    ("assume", lambda: rules.assume(x < y), [x < y], "x < y"),
    ("restate", lambda: rules.restate(under([B], A), formula("0 < 2*x")), [B], "0 < 2*x"),
    ("discharge", lambda: rules.discharge(B, under([B, C], A)), [C], "y > 1 implies x > 0"),
    ("apply", lambda: rules.apply(under([B], make("implies", A, C)), under([A], 2 * x > 0)), [A, B], "z > 2"),
    ("cut", lambda: rules.cut(under([A], B), under([B, C], x > y)), [A, C], "x > y"),
    ("cut", lambda: rules.cut(under([B], B), under([B], A)), [B], "x > 0"),
    ("contradiction", lambda: rules.contradiction(B, under([y <= 1, C], ZERO > 1)), [C], "y > 1"),
    ("contradiction", lambda: rules.contradiction(B, under([B], FALSE)), [B], "y > 1"),
    ("cases", lambda: rules.cases(B, under([B, A], x > y), under([y <= 1, C], y < x)), [A, C], "x > y"),
    ("cases", lambda: rules.cases(B, under([y <= 1], A), under([B], A)), [B, y <= 1], "x > 0"),
    ("conjoin", lambda: rules.conjoin([under([B], A), under([A], C)]), [A, B], "x > 0 and z > 2"),
    ("conjoin", lambda: rules.conjoin([]), [], "true"),
    ("conjunct", lambda: rules.conjunct(under([C], make("and", A, B)), 0), [C], "x > 0"),
    ("conjunct", lambda: rules.conjunct(under([C], make("and", A, B)), 1), [C], "y > 1"),
    ("generalise", lambda: rules.generalise(x, under([B], x > y)), [B], "forall real x: x > y"),
    (
        "specialise",
        lambda: rules.specialise(under([B], formula("forall real u: exists real x: x > u")), x),
        [B],
        "exists real v: v > x",
    ),
    ("instantiate", lambda: rules.instantiate(under([C], x > y), [(x, y), (y, x)]), [C], "y > x"),
    ("axiom", lambda: rules.axiom("square"), [], "x^2 >= 0"),
    (
        "conditional",
        lambda: rules.conditional(term("if x > 0 then 1 else y")),
        [],
        "(x > 0 implies (if x > 0 then 1 else y) == 1) and (not x > 0 implies (if x > 0 then 1 else y) == y)",
    ),
    ("arithmetic", lambda: combine("x*y/2 > x/2", ["1/2", "x > 0", "y > 1"]), [A, B], "x*y/2 > x/2"),
    ("arithmetic", lambda: combine("x + 1 != 0", ["1", "x >= 0"], ["1"]), [x >= 0], "x + 1 != 0"),
    ("arithmetic", lambda: combine("0 <= x", ["1", "x >= 0"]), [x >= 0], "0 <= x"),
    ("arithmetic", lambda: combine("x*y == 0", ["y", "x == 0"]), [equal(x, 0)], "x*y == 0"),
    ("arithmetic", lambda: combine("x == x"), [], "x == x"),
    (
        "induction",
        lambda: rules.induction(n, term("m"), formula("f[n] > 0")),
        [],
        "f[m] > 0 and (forall integer k: m <= k and f[k] > 0 implies f[k + 1] > 0)"
        " implies (forall integer k: m <= k implies f[k] > 0)",
    ),
    (
        "mean_value",
        lambda: mean_value("sqrt(x)"),
        [],
        "a < b and (forall real u: a <= u <= b implies u >= 0) and (forall real u: a < u < b implies u > 0)"
        " implies (exists real u: a < u < b and sqrt(b) - sqrt(a) == (b - a)*(1/sqrt(u)/2))",
    ),
    ("define", lambda: rules.define(*COUNT, under([COUNTING, B], A)), [B], "x > 0"),
]

# A misuse of a rule, with the cause that the refusal must give.
MISUSES = [
    ("assume", lambda: rules.assume(x), "must be a formula"),
    ("assume", lambda: rules.assume(LOOSE), "must be a formula"),
    ("assume", lambda: fact("diff(x, x) > 0"), "without diff"),
    ("restate", lambda: rules.restate(fact("x >= 0"), A), "not the formula"),
    ("restate", lambda: rules.restate(fact("x > 0"), -x > 0), "not the formula"),
    ("discharge", lambda: rules.discharge(x, fact("x > 0")), "kind of arguments"),
    ("apply", lambda: rules.apply(fact("x > 0 or y > 1"), fact("x > 0")), "expected an implication"),
    ("apply", lambda: rules.apply(fact("x > 0 implies y > 1"), fact("y > 1")), "not the formula"),
    ("contradiction", lambda: rules.contradiction(A, fact("x <= 0")), "not the formula"),
    ("contradiction", lambda: rules.contradiction(x, fact("false")), "expected a formula"),
    ("cases", lambda: rules.cases(A, fact("x > 0"), fact("x <= 0")), "not the formula"),
    ("conjunct", lambda: rules.conjunct(fact("x > 0 or y > 1"), 0), "part of a conjunction"),
    ("conjunct", lambda: rules.conjunct(fact("x > 0 and y > 1"), 2), "part of a conjunction"),
    ("conjunct", lambda: rules.conjunct(fact("x > 0 and y > 1"), -1), "part of a conjunction"),
    ("generalise", lambda: rules.generalise(x, under([A, B], A)), "not occur in a hypothesis"),
    ("generalise", lambda: rules.generalise(term("f[n]"), under([], A)), "needs a variable"),
    ("specialise", lambda: rules.specialise(fact("exists real x: x > 0"), ZERO), "expected a forall"),
    ("specialise", lambda: rules.specialise(fact("forall integer k: k^2 >= k"), x), "by an integer"),
    ("specialise", lambda: rules.specialise(fact("forall real u: u > 0"), LOOSE.args[0]), "by a term"),
    (
        "specialise",
        lambda: rules.specialise(fact("forall real u: u > 0"), term("diff(x, x)")),
        "not in a proof",
    ),
    ("instantiate", lambda: rules.instantiate(fact("x > 0"), [(y, ONE), (x, ZERO)]), "in a hypothesis"),
    ("instantiate", lambda: rules.instantiate(fact("f[1] > 0"), [(symbol("f", x), ZERO)]), "in a hypothesis"),
    ("instantiate", lambda: rules.instantiate(rules.axiom("integer-gap"), [(n, x)]), "by an integer"),
    (
        "instantiate",
        lambda: rules.instantiate(under([], term("c[1]") > 0), [(term("c[n]"), n / 2)]),
        "an integer",
    ),
    ("instantiate", lambda: rules.instantiate(rules.axiom("congruence"), [(term("f[n]"), n)]), "an integer"),
    ("axiom", lambda: rules.axiom("choice"), "no such axiom"),
    ("conditional", lambda: rules.conditional(term("sum(i in 1..2: i)")), "expected a conditional"),
    ("arithmetic", lambda: combine("x > 0", ["1", "x != 0"]), "has no sign"),
    ("arithmetic", lambda: combine("-x > 0", ["-1", "x > 0"]), "not a positive number"),
    ("arithmetic", lambda: combine("0 > 0", ["0", "x > 0"]), "not a positive number"),
    ("arithmetic", lambda: combine("x*y > 0", ["y", "x > 0"]), "not a positive number"),
    ("arithmetic", lambda: combine("x > 1", ["1", "x > 0"]), "differs from the goal"),
    ("arithmetic", lambda: combine("x/x == 1"), "differs from the goal"),
    ("arithmetic", lambda: combine("x > 0", ["1", "x >= 0"]), "goal's relation"),
    ("arithmetic", lambda: combine("x != 0", ["1", "x >= 0"]), "goal's relation"),
    ("arithmetic", lambda: combine("x*y > 0", ["1", "x > 0", "y >= 0"]), "goal's relation"),
    ("arithmetic", lambda: combine("x*y > 0", ["1", "x > 0", "y == 0"]), "goal's relation"),
    ("arithmetic", lambda: combine("x + y == 0", ["1", "x == 0"], ["1", "y >= 0"]), "goal's relation"),
    ("arithmetic", lambda: rules.arithmetic(A, [(A, [fact("x == 0")])]), "expected a term"),
    ("arithmetic", lambda: combine("x > 0", ["1", "x > 0 or y > 0"]), "expected a comparison"),
    ("induction", lambda: rules.induction(x, ZERO, formula("floor(x) == x")), "an integer variable"),
    ("induction", lambda: rules.induction(n + 1, ZERO, n > 0), "an integer variable"),
    ("induction", lambda: rules.induction(n, n - 1, n > 0), "not occur in the start"),
    ("induction", lambda: rules.induction(n, x, n > 0), "by an integer"),
    ("mean_value", lambda: mean_value("n^2", "0", "1", n), "a real variable"),
    ("mean_value", lambda: mean_value("x^2", variable=x + 1), "a real variable"),
    ("mean_value", lambda: mean_value("x^2", low="x - 1"), "the ends of the interval"),
    ("mean_value", lambda: mean_value("x^2", high="x + 1"), "the ends of the interval"),
    ("mean_value", lambda: mean_value("diff(x^2, x)"), "a term without diff"),
    ("mean_value", lambda: rules.mean_value(x, ZERO, ONE, A), "a term without diff"),
    ("define", lambda: rules.define(*COUNT, under([COUNTING], formula("f[0] == 0"))), "rest of the theorem"),
    ("define", lambda: rules.define(*COUNT, under([COUNTING, formula("f[0] == 1")], FALSE)), "rest of the"),
    ("define", lambda: define("x", "1"), "a family at distinct variables"),
    ("define", lambda: define("abs(t)", "t"), "a family at distinct variables"),
    ("define", lambda: define("f[t, t]", "t"), "a family at distinct variables"),
    ("define", lambda: define("f[t^2]", "t"), "a family at distinct variables"),
    ("define", lambda: rules.definition(symbol("f", t, x), x), "must be integer variables"),
    ("define", lambda: define("c[t]", "1/2"), "needs integer values"),
    ("define", lambda: define("f[t]", "f[t - 1]^2 + 1"), "must begin"),
    ("define", lambda: rules.definition(term("f[t]"), formula("not t <= f[t - 1]")), "must begin"),
    ("define", lambda: define("f[t]", "if t > 0 then 0 else f[t - 1]^2 + 1"), "must begin"),
    ("define", lambda: define("f[t]", "if n <= 0 then 0 else f[t - 1]^2 + 1"), "must begin"),
    ("define", lambda: define("f[t, j]", "if j <= 0 then 0 else f[t - 1, j]^2 + 1"), "must begin"),
    ("define", lambda: define("f[t]", "if t <= 0 then f[t - 1]^2 + 1 else 0"), "the base case"),
    ("define", lambda: define("f[t]", "if t <= f[t - 1] then 0 else 1"), "the base case"),
    ("define", lambda: define("f[t]", "if t <= t - 1 then 0 else f[t - 1]^2 + 1"), "in the start"),
    ("define", lambda: define("f[t, j]", "if t <= j then 0 else f[t - 1, j - 1]^2 + 1"), "in the start"),
    ("define", lambda: define("f[t]", "if t <= 0 then 0 else f[t] + 1"), "must lower"),
    ("define", lambda: define("f[t]", "if t <= 0 then 0 else f[t - n] + 1"), "must lower"),
    ("define", lambda: define("f[t]", "if t <= 0 then 0 else sum(i in 1..t: f[i])"), "must lower"),
    ("define", lambda: define("f[t, j]", "if t <= 0 then 0 else f[t - 1, floor(f[t, j])]"), "must lower"),
]


@pytest.mark.parametrize(("rule", "use", "hypotheses", "conclusion"), USES, ids=[row[0] for row in USES])
def test_a_rule_gives_its_conclusion_and_keeps_every_other_hypothesis(rule, use, hypotheses, conclusion):
    theorem = use()
    assert theorem.conclusion is formula(conclusion)
    assert theorem.hypotheses == set(map(normal, hypotheses))
    assert theorem.origin[0] == rule
    assert RULES[rule][0](*theorem.origin[1:]).conclusion is theorem.conclusion


@pytest.mark.parametrize(("rule", "misuse", "cause"), MISUSES, ids=[row[0] for row in MISUSES])
def test_a_misused_rule_is_refused(rule, misuse, cause):
    with pytest.raises(Rejected, match=re.escape(cause)):
        misuse()


def test_every_rule_is_used_and_every_rule_with_a_condition_is_misused():
    assert {row[0] for row in USES} == RULES.keys()
    assert {row[0] for row in MISUSES} == RULES.keys() - {"cut", "conjoin"}


def test_the_mean_value_theorem_does_not_reach_across_a_pole():
    continuous = mean_value("1/x", "-1", "1").conclusion.args[0].args[1]
    assert continuous is formula("forall real u: -1 <= u <= 1 implies u != 0")


@pytest.mark.parametrize(
    ("member", "value", "meaning"),
    [
        ("c[t]", "2*t", "forall integer k: c[k] == 2*k"),
        ("f[t, j]", "t/j", "forall integer k, l: f[k, l] == k/l"),
        (
            "f[t, j]",
            "if t <= m then j else f[t - 2, j + 1] + g[t]",
            "forall integer k, l: f[k, l] == (if k <= m then l else f[k - 2, l + 1] + g[k])",
        ),
    ],
)
def test_a_definition_holds_at_all_integer_indices(member, value, meaning):
    assert rules.definition(term(member), term(value)) is formula(meaning)


def test_a_theorem_shows_its_conclusion():
    assert repr(rules.assume(x > number(1))) == "⊢ x > 1"
