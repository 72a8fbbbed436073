import pickle
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import (
    Abs,
    And,
    Derivative,
    Eq,
    Ge,
    Idx,
    Implies,
    IndexedBase,
    Max,
    Piecewise,
    Rational,
    Sum,
    Symbol,
    log,
    symbols,
)

from deltaphi.proofs import check, to_sympy
from deltaphi.proofs.evaluation import Evaluator
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.language.sympy import prepare
from deltaphi.proofs.language.sympy.claims import from_sympy
from deltaphi.reference.errors import InputError

x, y, N, S, beta = symbols("x y N S beta")
p = Symbol("p", positive=True)
i, j, m = symbols("i j m", integer=True)
n = Symbol("n", integer=True, positive=True)
a, w = IndexedBase("a"), IndexedBase("w", positive=True)


def read(claim, *others):
    statement, _ = from_sympy(claim, *others)
    return [show(part) for part in (statement.claim, *statement.given)]


@pytest.mark.parametrize(
    ("relation", "texts"),
    [
        (N * S / beta >= 1 - x / 2, ["N*S/beta >= 1 - x/2"]),
        (Eq(x ** Rational(-1, 2), -(y**-2)), ["1/sqrt(x) == -(1/y^2)"]),
        (log(p) <= p - sympy.E, ["log(p) <= p - exp(1)", "p > 0"]),
        (Max(x, y, 1) > 0.25 * sympy.ceiling(x), ["max(max(1, x), y) > 1/4*ceil(x)"]),
        (Piecewise((x, x > 0), (1, y > 0)) >= y, ["(if x > 0 then x else if y > 0 then 1 else 1/0) >= y"]),
        (And(log(x) < x, x > 0), ["x > 0 and log(x) < x"]),
        (Implies(x > 1, ~And(x < 0, y < 0)), ["x > 1 implies not (x < 0 and y < 0)"]),
        (Derivative(x**3, x, 2) > y, ["diff(diff(x^3, x), x) > y"]),
        (Ge(sympy.Mul(x, 1 / x, evaluate=False), 1, evaluate=False), ["x/x >= 1"]),
        (Symbol("k", odd=True) > x, ["k > x", "k != 0", "k == 2*floor(k/2) + 1"]),
        (Symbol("z", real=True, positive=False) < x, ["z < x", "z <= 0"]),
        (a[Idx("t", (1, m))] > x, ["a[t] > x", "1 <= t", "t <= m"]),
        (
            Sum(w[i] * a[i, j], (j, 1, i), (i, 1, n)) > w[m],
            [
                "sum(i in 1..n: sum(j in 1..i: a[i, j]*w[i])) > w[m]",
                *("n > 0", "forall i in 1..n: w[i] > 0", "w[m] > 0"),
            ],
        ),
    ],
    ids=str,
)
def test_a_relation_is_read_with_the_assumptions_of_its_symbols(relation, texts):
    assert read(relation) == texts


def test_a_sum_that_may_run_backwards_keeps_the_value_that_sympy_gives_it():
    claim = Sum(a[i] ** 2, (i, 1, m)) >= x
    assert read(claim) == ["sum(i in 1..m: a[i]^2) - sum(i in m + 1..0: a[i]^2) >= x"]
    assert read(claim, [m > -1])[0] == read(claim, ["m >= 0"])[0] == "sum(i in 1..m: a[i]^2) >= x"
    found = check(Ge(Sum(1, (i, 1, m)), 0, evaluate=False))
    assert found.verdict == "refuted" and Sum(1, (i, 1, m)).subs(found.to_sympy(found.witness)).doit() < 0


def test_a_product_that_runs_backwards_is_an_inverse():
    assert check(Eq(sympy.Product(i, (i, 5, 1)), Rational(1, 24), evaluate=False)).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (sympy.sin(x) <= 1, "the claim: sympy's sin is not in the language"),
        (x < sympy.pi, "sympy's pi is not"),
        (Sum(1 / i**2, (i, 1, sympy.oo)) < x, "sympy's oo is not"),
        (sympy.Integral(y, (y, 0, x)) > 0, "sympy's Integral is not"),
        (sympy.Function("f")(x) > 0, "sympy's Function 'f' is not in the language; for a family"),
        (x > 0.1, "the Float 0.1 may be that decimal or 3602879701896397/36028797018963968"),
        (Symbol("q", prime=True) > x, "the symbol q: it is prime"),
        (Symbol("q", rational=True) > x, "the symbol q: it is (algebraic|rational)"),
        (Symbol("z", complex=True) ** 2 >= x, "it is complex, but not real"),
        (Eq(Symbol("z", imaginary=True), x), "it is (imaginary|complex)"),
        (x > Symbol("x", positive=True), "two different symbols are named x"),
        (Symbol("x + 1") > x, "'x \\+ 1' cannot be the name of a variable"),
        (Symbol("e") > x, "e is Euler's number"),
        (a[x] > 0, "an index must be an integer; make x with integer=True"),
        (a[1] > a[1, 2], "a is used with 1 and with 2 indices"),
        (x + 1, "expected text or a sympy relation, such as x >= 0, not Add"),
        (x + 1 == 1 + x, "Python has already made this True"),
        (p**2 >= 0, "sympy has already decided that this is True"),
        (x > 10**5000, "a number is larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_the_language_lacks_is_refused_by_name(claim, cause):
    with pytest.raises(InputError, match=cause):
        check(claim)


def test_text_and_sympy_share_their_names():
    assert read(x * m >= 1, ["x >= m^2"]) == ["x*m >= 1", "x >= m^2"]
    assert read("a[x] > 0", [p > x], [x]) == ["a[x] > 0", "p > 0", "p > x"]
    with pytest.raises(InputError, match="may be one variable or two"):
        read(beta > 0, ["β > 1"])


def test_check_proves_what_the_symbols_assumptions_make_true():
    assert check(log(p) <= p - 1).verdict == "proved"
    assert check(log(x) <= x - 1).verdict == "undefined"
    assert check(m**2 >= m).verdict == "proved"
    assert check(Sum(w[i] * a[i] ** 2, (i, 1, n)) >= 0, explain=True).verdict == "proved"


def test_the_claim_as_read_shows_what_sympy_cancelled():
    assert check(x / x + y > y).read.claim == "y + 1 > y"


@pytest.mark.parametrize(
    "claim",
    [
        p**2 >= p,
        log(p) < p / sympy.E,
        Sum(w[i], (i, 1, n)) >= 1,
        sympy.Product(w[i], (i, 1, n)) >= 1,
        sympy.Mod(m, 3) < 2,
        Symbol(r"\eta_{1}") > 0,
    ],
    ids=str,
)
def test_a_claim_and_its_witness_come_back_in_the_users_symbols(claim):
    found = check(claim)
    witness = found.to_sympy(found.witness)
    assert found.verdict == "refuted" and found.to_sympy(found.read.claim) == claim
    assert claim.subs(witness).doit().subs(witness) is sympy.false


def test_text_converts_with_real_symbols_and_without_sympys_own_names():
    u, k = Symbol("N", real=True), Symbol("k", integer=True)
    assert to_sympy(["log2(N) + E", "abs(k)/2"], integers=["k"]) == [log(u) / log(2) + sympy.E, Abs(k) / 2]
    assert to_sympy("sum(i in 3..1: i)").doit() == 0
    assert to_sympy("9^9^9").is_Pow
    with pytest.raises(InputError, match="sympy has no 'forall'"):
        to_sympy("forall i in 1..3: a[i] > 0")


def test_a_prepared_claim_can_be_sent_to_another_process():
    claim = Sum(Piecewise((w[i], a[i] > 0), (0, True)), (i, 1, n)) >= Derivative(x**2, x)
    assert pickle.loads(pickle.dumps(prepare(claim).statement))() == from_sympy(claim)[0]


def test_a_claim_in_text_does_not_import_sympy():
    code = "import sys, deltaphi.proofs as p; p.check('x^2 >= 0'); sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def expressions(depth):
    leaves = st.sampled_from([x, y, m, i, a[i], *map(Rational, (1, -1, 2, "-3/2"))])
    if not depth:
        return leaves
    inner, ends = expressions(depth - 1), st.sampled_from([m, -m, m + 1, *map(Rational, (0, 3, -2))])
    return st.one_of(
        leaves,
        st.builds(lambda u, v: u + v, inner, inner),
        st.builds(lambda u, v: u - v * 3, inner, inner),
        st.builds(lambda u, v: u * v, inner, inner),
        st.builds(lambda u, v: u / (v**2 + 1), inner, inner),
        st.builds(lambda u, v: Piecewise((u, x < y), (v, True)), inner, inner),
        st.builds(lambda f, u: f(u), st.sampled_from([Abs, sympy.floor, lambda u: u**2]), expressions(0)),
        st.builds(lambda u, low, high: Sum(u, (i, low, high)), inner, ends, ends),
    )


@settings(max_examples=60)
@given(expressions(3), st.integers(-3, 3))
def test_reading_and_writing_keep_the_value(expression, whole):
    def value(expression):
        point = {x: Rational(1, 2), y: Rational(2, 3), m: whole}
        return expression.replace(IndexedBase("a")[i], i**2 - 2).subs(point).doit().subs(i, 1)

    statement, named = from_sympy(Ge(expression, Symbol("z"), evaluate=False))
    term, expected = statement.claim.args[0], value(expression)
    assert value(to_sympy(term, named)) == expected
    point = {"x": Fraction(1, 2), "y": Fraction(2, 3), "m": whole, "i": 1, "a": lambda index: index**2 - 2}
    assert str(Evaluator(point, 64).value(term)) == str(expected)
