"""The field's notation means what it says, in plain text and in LaTeX, and is shown back as it was meant."""

import math
import random
from fractions import Fraction

import pytest

from deltaphi.proofs.evaluation import Truth, evaluate
from deltaphi.proofs.language import parse_claim, parse_example, parse_formula, parse_outlines, read_claim
from deltaphi.proofs.language.latex.printing import to_latex
from deltaphi.proofs.language.mathml import typeset_text
from deltaphi.reference.errors import InputError

VECTORS = "u, v, x[t] in R^d"


def reading(case):
    """A case is `claim ;; assumption ;; ...`. Its n, k and T are integers."""
    claim, *given = case.split(" ;; ")
    return read_claim(claim, given, ["n, k, T"], spare_integers=True)


SPELLINGS = {
    "sum(i in 1..n if x[i] > 0: x[i]) >= 0": [
        "sum(i in 1..n: if x[i] > 0 then x[i] else 0) >= 0",
        "sum(i in 1..n where x[i] > 0: x[i]) >= 0",
        "sum(i in 1..n, x[i] > 0: x[i]) >= 0",
        "sum(i in 1..n | x[i] > 0: x[i]) >= 0",
        "sum(x[i] for i in 1..n if x[i] > 0) >= 0",
        r"\sum_{i \in [n] : x_i > 0} x_i \ge 0",
        r"\sum_{\substack{i = 1 \\ x_i > 0}}^n x_i \ge 0",
    ],
    "count(i in 1..n: x[i] > 0) <= n": [
        "count(i in 1..n if x[i] > 0) <= n",
        "|{i in 1..n: x[i] > 0}| <= n",
        "|{i in [n] | x[i] > 0}| <= n",
        "sum(i in 1..n: [x[i] > 0]) <= n",
        "sum(i in 1..n: indicator(x[i] > 0)) <= n",
        r"\left|\{i \in [n] \mid x_i > 0\}\right| \le n",
        r"\#\{1 \le i \le n : x_i > 0\} \le n",
        r"\sum_{i=1}^n \mathbb{1}\{x_i > 0\} \le n",
        r"\sum_{i=1}^n \mathbf{1}_{x_i > 0} \le n",
    ],
    "min(i in 1..n: x[i]) <= max(i in 1..n: x[i])": [
        "min(x[i] for i in 1..n) <= max(1 <= i <= n: x[i])",
        r"\min_{i \in [n]} x_i \le \max_{1 \le i \le n} \{x_i\}",
        r"\min_{i = 1, \dots, n} x_i \le \max_{i=1}^{n} x_i",
    ],
    "max(i in 1..n if i != k: x[i]) > 0": [r"\max_{i \in [n], i \ne k} x_i > 0"],
    "prod(i in 1..n: x[i]*y[i]) > 0": ["product(x[i]*y[i] for i in 1..n) > 0", r"\prod_{i=1}^n x_i y_i > 0"],
    "max(max(x[1], x[2]), x[3]) > x[k]*2": ["max(i in 1..3: x[i]) > x[k]*prod(i in 2..2: i)"],
    "mod(n, k) < k": ["n mod k < k", "n % k < k", r"n \bmod k < k"],
    "mod(n - k, 2) == 0": ["n ≡ k (mod 2)", "n = k (mod 2)", r"n \equiv k \pmod{2}"],
    "x[p[1]] > 0 ;; p is a permutation of 1..n": [
        "x[p(1)] > 0 ;; permutation(p, n)",
        "x[p[1]] > 0 ;; p is a permutation of [n]",
        r"x_{p(1)} > 0 ;; p \in S_n",
    ],
    f"dot(u, x[k] - 2*v) <= norm(u)*norm(v)^2 ;; {VECTORS}": [
        f"<u, x[k] - 2v> <= ||u|| ||v||^2 ;; {VECTORS}",
        f"⟨u, x[k] − 2v⟩ ≤ ‖u‖₂·‖v‖² ;; {VECTORS}",
        f"u·(x[k] - 2*v) <= norm(u, 2)*||v||_2^2 ;; {VECTORS}",
        f"u^T*(x[k] - 2*v) <= sqrt(sum(i in 1..d: u[i]^2))*sum(i in 1..d: v[i]^2) ;; {VECTORS}",
        r"\langle u, x_k - 2v \rangle \le \|u\| \lVert v \rVert_2^2 ;; u, v, x_k \in \mathbb{R}^d",
        rf"\mathbf{{u}}^\top (x_k - 2v) \le \left\|u\right\| ||v||^2 ;; {VECTORS}",
    ],
    f"norm(u, inf) <= norm(u, 1) ;; {VECTORS}": [
        f"||u||_inf <= ‖u‖_1 ;; {VECTORS}",
        rf"\|u\|_\infty \le \|u\|_1 ;; {VECTORS}",
    ],
    f"forall t in 1..T: x[t + 1] == sum(s in 1..t: x[s])/t ;; {VECTORS}": [
        f"forall t in 1..T, i in 1..d: x[t + 1, i] == sum(s in 1..t: x[s, i])/t ;; {VECTORS}"
    ],
    f"f(u) >= dot(grad(f, v), u) ;; f is convex and f is L-smooth ;; {VECTORS}": [
        f"f(u) >= <∇f(v), u> ;; f is convex and L-smooth ;; {VECTORS}",
        f"f(u) >= <grad f(v), u> ;; convex(f), smooth(f, L) ;; {VECTORS}",
        rf"f(u) \ge \nabla f(v)^T u ;; f is a convex function, L-smooth ;; {VECTORS}",
    ],
    "grad(f, x) > f(y/2) ;; f is (2*mu)-strongly convex": [
        "f'(x) > f(y/2) ;; strongly_convex(f, 2*mu)",
        r"f'(x) > f(\frac{y}{2}) ;; f is 2*mu-strongly-convex",
    ],
    "f[1](x) > 0 ;; (forall t in 1..T: f[t] is G-Lipschitz)": [
        "f[1](x) > 0 ;; f[t] is G-lipschitz for all t in 1..T"
    ],
}


@pytest.mark.parametrize(("usual", "other"), [(one, other) for one in SPELLINGS for other in SPELLINGS[one]])
def test_the_spellings_of_a_form_mean_the_same(usual, other):
    assert reading(other).statement == reading(usual).statement
    assert "<code>" not in typeset_text(other.split(" ;; ")[-1]) or "\\" in other


@pytest.mark.parametrize("usual", SPELLINGS)
def test_a_form_is_shown_back_as_it_is_written(usual):
    shown = " ;; ".join(reading(usual).texts())
    assert shown == usual.replace(VECTORS, "u in R^d and v in R^d and x[t] in R^d")
    assert reading(shown).statement == reading(usual).statement


@pytest.mark.parametrize("usual", [usual for usual in SPELLINGS if ";;" not in usual])
def test_a_form_is_printed_as_latex_that_reads_back(usual):
    assert parse_formula(f"${to_latex(parse_formula(usual, ['n, k']))}$", ["n, k"]) is parse_formula(
        usual, ["n, k"]
    )


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("max(i in 1..n: x[i])", max),
        ("min(i in 1..n: x[i])", min),
        ("max(i in 1..n if x[i] < 0: x[i])", lambda xs: max(x for x in xs if x < 0)),
        ("min(i, j in 1..n: x[i] - x[j])", lambda xs: min(xs) - max(xs)),
        ("prod(i in 1..n: x[i])", math.prod),
        ("prod(i in 1..n if x[i] != 0: 1/x[i])", lambda xs: math.prod(1 / x for x in xs if x)),
        ("count(i in 1..n: x[i] > 0)", lambda xs: sum(x > 0 for x in xs)),
        ("sum(i in 1..n: mod(x[i], -2/3))", lambda xs: sum(x % Fraction(-2, 3) for x in xs)),
    ],
)
def test_a_closed_form_has_the_value_that_python_gives(term, value):
    generator, formula = random.Random(0), parse_formula(f"abs({term} - y) < 1e-20", ["n"])
    for _ in range(60):
        xs = [Fraction(generator.randint(-3, 3), 2) for _ in range(generator.randint(0, 5))]
        point = {"n": len(xs), "x": lambda i, xs=xs: xs[i - 1], "y": 0}
        try:
            point["y"] = value(xs)
        except ValueError:
            assert evaluate(formula, point) is Truth.UNDEFINED
        else:
            assert evaluate(formula, point) is Truth.TRUE
            assert evaluate(formula, point | {"y": point["y"] + 1}) is Truth.FALSE


@pytest.mark.parametrize(
    ("quality", "curvature", "holds"),
    [
        ("convex", 0, True),
        ("convex", -1, False),
        ("concave", -1, True),
        ("2-strongly convex", 2, True),
        ("3-strongly convex", 2, False),
        ("2-smooth", -2, True),
        ("2-smooth", 3, False),
        ("2-smooth", -3, False),
        ("2-strongly convex and 2-smooth", 2, True),
        ("1-strongly concave and 3-smooth", -2, True),
        ("(-5)-strongly convex and 2-smooth", -2, True),
        ("(-5)-strongly convex and 2-smooth", -3, False),
        ("concave and 1-smooth", -2, False),
        ("convex and 1-Lipschitz", 0, True),
        ("1/2-Lipschitz", 0, False),
        ("a function", 5, True),
    ],
)
def test_a_quality_holds_of_just_the_quadratics_that_have_it(quality, curvature, holds):
    statement = reading(f"sum(t in 1..3: f(x[t])) > f(y) ;; f is {quality}").statement
    places = {"y": Fraction(1, 3), "x": lambda t: t - 2}
    value, slope = (lambda x: curvature * Fraction(x * x, 2) + x), (lambda x: curvature * x + 1)
    point = places | {"f_y": value(places["y"]), "grad_f_y": slope(places["y"])}
    point |= {"f_x": lambda t: value(t - 2), "grad_f_x": lambda t: slope(t - 2)}
    assert evaluate(statement.given[0], point) is (Truth.TRUE if holds else Truth.FALSE)


def test_values_that_fit_no_smooth_convex_function_are_excluded():
    """These meet the tangent inequalities and the descent lemma, but a gradient cannot jump so fast."""
    given = reading("f(x) > f(y) ;; f is convex ;; f is 1-smooth").statement.given
    point = {"x": 0, "y": 1, "f_x": 0, "f_y": 0, "grad_f_x": 0, "grad_f_y": Fraction(1, 2)}
    assert [evaluate(one, point) for one in given] == [Truth.TRUE, Truth.FALSE]


def test_equal_points_have_equal_values():
    given = reading("f[1](x) == f[k](y) ;; forall t in 2..3: f[t] is convex").statement.given[0]
    point = {"x": 0, "y": 0, "k": 1, "f_x": lambda t: 0, "grad_f_x": lambda t: 0, "grad_f_y": lambda t: 0}
    assert evaluate(given, point | {"f_y": lambda t: 0}) is Truth.TRUE
    assert evaluate(given, point | {"f_y": lambda t: int(t == 1)}) is Truth.FALSE


def test_a_point_without_a_value_is_not_assumed_to_have_one():
    statement = reading("f(1/x) >= f(1/x) + 0*f(y) ;; f is convex").statement
    point = dict.fromkeys(("x", "y", "f_at", "f_y", "grad_f_at", "grad_f_y"), 0)
    assert [evaluate(one, point) for one in (*statement.given, statement.claim)] == [
        Truth.TRUE,
        Truth.UNDEFINED,
    ]


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("norm(x + y) <= norm(x) + norm(y)", "expected a vector"),
        ("||x|| >= 0", "expected a vector"),
        (r"\mathbf{x} \ge 0", "a bold x is a vector"),
        (f"u + 1 == v ;; {VECTORS}", "mixes a number and a vector"),
        (f"u <= R ;; {VECTORS}", "mixes a number and a vector"),
        (f"dot(u, w) > 0 ;; {VECTORS} ;; w in R^n", "R^d and a vector in R^n"),
        (f"u*v > 0 ;; {VECTORS}", "write dot(u, v)"),
        (f"u^2 > 0 ;; {VECTORS}", "take its norm"),
        (f"|u| > 0 ;; {VECTORS}", "take its norm"),
        (f"2*u^T > 0 ;; {VECTORS}", "needs another after it"),
        (f"norm(x) > 0 ;; {VECTORS}", "declared as x[t]"),
        (f"forall d in 1..2: norm(u) > d ;; {VECTORS}", "also a free variable"),
        ("x in R^d implies x == x", "an assumption of its own"),
        ("x == x ;; x in R^0", "a dimension is"),
        ("n + 1 mod k == 0", "mod may take"),
        ("n mod 2*k == 0", "mod may take"),
        ("n == 1 mod k", "mod may take"),
        ("n ≡ 1", "needs its modulus"),
        ("x <= 5% + y", "a percentage"),
        ("max(i, j in 1..n if i < j: x[i] - x[j]) > 0", "one max inside another"),
        (r"\prod_{i=1}^n x_i / n > 0", "inside the \\prod or after it"),
        ("f is convex", "can only be assumed"),
        ("f(x) > 0 ;; x > 0 or f is convex", "f is not a function"),
        ("f > 0 ;; f is convex", "needs its argument"),
        ("f(x) > 0 ;; f is smooth", "with one constant"),
        ("f'(x) > 0 ;; f is G-Lipschitz", "must be convex, concave or smooth"),
        ("f(x) > 0 ;; f is mu-strongly convex and G-Lipschitz", "Lipschitz goes alone"),
        ("diff(x*f(x), x) > 0 ;; f is convex", "unknown function"),
        (f"f(u) > f(1) ;; f is convex ;; {VECTORS}", "takes a vector in R^d elsewhere"),
        ("f[1](x) > 0 ;; f[t] is convex", "a family of functions is declared"),
    ],
)
def test_a_misuse_is_refused(case, cause):
    with pytest.raises(InputError) as raised:
        reading(case)
    assert cause in str(raised.value)


def test_a_let_may_be_a_vector_or_take_one():
    lines = ["vector u, z, x[t] in R^d", "let gap[t] = x[t] - u", "let size(z) = norm(z)^2 + z[1]"]
    [outline] = parse_outlines("\n".join(["theorem one", *lines, "show size(gap[2]) > gap[1, 1]"]))
    plain = "sum(i in 1..d: (x[2, i] - u[i])^2) + (x[2, 1] - u[1]) > x[1, 1] - u[1]"
    assert outline.statement[1:] == parse_claim(plain, ["d >= 1"], ["d"])[1:]


def test_an_example_may_give_a_whole_vector():
    lines = ["theorem one", f"given {VECTORS}", "example u = 0, x[t] = t*u", "show dot(u, x[1]) >= 0"]
    [outline] = parse_outlines("\n".join(lines))
    same = parse_example("u[i] = 0, x[t, i] = t*u[i]", outline.statement)
    assert outline.examples[0].assignments == same.assignments


def test_the_new_words_are_not_reserved():
    lets = [
        "let norm(a) = a + count",
        "let dot(a, b) = a*b",
        "let convex(a) = a > mod",
        "given convex(is +",
        "vector)",
    ]
    [outline] = parse_outlines("\n".join(["theorem one", *lets, "show norm(prod)^2 > dot(grad, smooth)"]))
    assert outline.statement[1:] == parse_claim("(prod + count)^2 > grad*smooth", ["is + vector > mod"])[1:]
