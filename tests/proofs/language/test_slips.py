"""Text with one reading is read, and text with two is refused.

A case is `claim ;; assumption ;; ... @ integers`.
"""

import pytest

from deltaphi.proofs.language import parse_claim, parse_example, parse_outlines
from deltaphi.reference.errors import InputError

A_TOTAL, B_TOTAL = "sum(i in 1..n: a[i])", "sum(i in 1..n: b[i])"


def read(case):
    texts, _, integers = case.partition(" @ ")
    claim, *given = texts.split(" ;; ")
    return parse_claim(claim, given, integers.split())


def outline(lines):
    return parse_outlines("theorem one\n" + lines.replace(" ;; ", "\n"))[0]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("log log n > 0", "log(log(n)) > 0"),
        (r"x \le y \tag{1}", "x <= y"),
        (r"\sum_{i=1}^n -p_i \ln p_i \ge 0 @ n", "sum(i in 1..n: -p[i]*log(p[i])) >= 0 @ n"),
        *[
            (rf"\sum_{{i=1}}^n a_i {sign} \sum_{{i=1}}^n b_i > 0 @ n", f"{A_TOTAL} {plain} {B_TOTAL} > 0 @ n")
            for sign, plain in (("", "*"), (r"\cdot", "*"), ("/", "/"))
        ],
        ("if x > 0 then y > 0", "x > 0 implies y > 0"),
        (
            "if x > 0 then y = 0 and z = if y > 1 then 1 else 2 else y = 1 and z = 0",
            "(x > 0 implies y = 0 and z = (if y > 1 then 1 else 2)) and (not x > 0 implies y = 1 and z = 0)",
        ),
        (
            "if x > 0 then if y > 0 then 1 else 2 else 3 <= z",
            "(if x > 0 then (if y > 0 then 1 else 2) else 3) <= z",
        ),
        ("|x + y| <= |x| + |y|", "abs(x + y) <= abs(x) + abs(y)"),
        ("||x| - |y|| <= 2|x||y|", "abs(abs(x) - abs(y)) <= 2*abs(x)*abs(y)"),
        ("log_2(n) + log10(n) = log_b(n)", "log2(n) + log(n)/log(10) == log(n)/log(b)"),
        ("2 ln n + T log_2 n <= 2 sqrt(T)", "2*log(n) + T*log2(n) <= 2*sqrt(T)"),
        ("x, y >= 0 => x*y >= 0", "x >= 0 and y >= 0 implies x*y >= 0"),
        ("x > 0, y > 0 → 0 < x, y", "x > 0 and y > 0 implies 0 < x and 0 < y"),
        ("0 <= x, y, z <= 1", "(0 <= x <= 1) and (0 <= y <= 1) and (0 <= z <= 1)"),
        ("true ;; x >= 0, y, z >= 1", "true ;; x >= 0 and y >= 1 and z >= 1"),
        ("x > 0 <=> -x < 0", "(x > 0 implies -x < 0) and (-x < 0 implies x > 0)"),
        ("2x^2 + 3(x + 1) = (n + 1)(n + 2)", "2*x^2 + 3*(x + 1) == (n + 1)*(n + 2)"),
        ("ALG <= 2 OPT + (1 + eps)OPT + x²y", "ALG <= 2*OPT + (1 + eps)*OPT + x^2*y"),
        ("x^2 (1 - x) <= w[1]w[2]", "x^2*(1 - x) <= w[1]*w[2]"),
        ("M <= 2*M^* + Phi' + M⋆", "M <= 2*M_star + Phi_prime + M_star"),
        ("x*-y <= x * -x + 2* -x", "x*(-y) <= x*(-x) + 2*(-x)"),
        ("∆ > 1e5*-1 + y.", "Δ > 100000*(-1) + y"),
        ("∀i, j ∈ [n], w[i] ≥ w[j] @ n", "forall i, j in 1..n: w[i] >= w[j] @ n"),
        ("w[i] > 0 for i = 1, ..., n @ n", "forall i in 1..n: w[i] > 0 @ n"),
        (r"\forall i = 1, \dots, n, \; w_i > 0 @ n", "forall i in 1..n: w[i] > 0 @ n"),
        (r"w_i > 0 \text{ for } i = 1, \ldots, n @ n", "forall i in 1..n: w[i] > 0 @ n"),
        ("x > 0 ;; x in (0, 1] ;; y, z ∈ [0, ∞)", "x > 0 ;; 0 < x <= 1 ;; 0 <= y and 0 <= z"),
        ("x > 0 ;; x in {-1, 1} ;; x in ℝ", "x > 0 ;; x == -1 or x == 1"),
        ("n^2 >= n ;; n in Z", "n^2 >= n @ n"),
        ("x in Z implies x^2 >= x", "floor(x) == x implies x^2 >= x"),
        ("w[k] > 0 ;; k in [n] @ n", "w[k] > 0 ;; 1 <= k <= n @ n k"),
        ("w[i] >= 0 for all i in {1, 2, ..., n} @ n", "forall i in 1..n: w[i] >= 0 @ n"),
        ("w[i] >= 0, ∀i ∈ [n] @ n", "forall i in 1..n: w[i] >= 0 @ n"),
        ("for all i = 1..n: w[i], v[i] > 0 @ n", "forall i in 1..n: w[i] > 0 and v[i] > 0 @ n"),
        ("w[i] > 0 for some i in 1..n @ n", "exists i in 1..n: w[i] > 0 @ n"),
        ("forall x in [0, 1]: x^2 <= x", "forall real x: 0 <= x <= 1 implies x^2 <= x"),
        ("forall x, y > 0: x*y > 0", "forall real x, y: x > 0 and y > 0 implies x*y > 0"),
        ("forall 1 <= i < j <= n: p[i] < p[j] @ n", "forall i in 1..n, j in i + 1..n: p[i] < p[j] @ n"),
        ("sum(w[i] for i in 1..n) > 0 @ n", "sum(i in 1..n: w[i]) > 0 @ n"),
        ("eta^2 <= eta ;; 0 <= η <= 1", "eta^2 <= eta ;; 0 <= eta <= 1"),
        ("ε_1 + Φ[λ] > 0 ;; eps_1 > Phi[lambda] @ lambda", "ε_1 + Φ[λ] > 0 ;; ε_1 > Φ[λ] @ λ"),
        (r"\ell^2 \ge 0 ;; ℓ > 0", "l^2 >= 0 ;; l > 0"),
        (r"\eta \le η", "eta <= eta"),
        (r"w_{t+1} \le w_t ;; w_t > 0 ;; w₁ = 1 @ t", "w[t + 1] <= w[t] ;; w[t] > 0 ;; w[1] == 1 @ t"),
        (r"w_t \le 1 ;; w_t < w_1 ;; t \in \mathbb{Z}", "w[t] <= 1 ;; w[t] < w[1] @ t"),
        (r"\sqrt{ab} \le a ;; ab = 1", "sqrt(a*b) <= a ;; a*b == 1"),
        (r"\eta \le 1 ;; OPT = 2eta", "eta <= 1 ;; OPT == 2*eta"),
        (r"{u}_{1} \ge 0", "u_1 >= 0"),
        (r"x^2 \le x ;; x \in [0,1] ;; y \in \left(0, \infty\right)", "x^2 <= x ;; 0 <= x <= 1 ;; 0 < y"),
        (r"n \ge x ;; n \in \mathbb{Z}_{>0} ;; x \in \mathbb{R}_{\ge 0}", "n >= x ;; 1 <= n ;; 0 <= x @ n"),
        (r"\forall i \in [n]: x_i \ge 0 @ n", "forall i in 1..n: x[i] >= 0 @ n"),
        (r"\forall i, j \in \{1, 2, \dots, n\}, x_i \ge x_j @ n", "forall i, j in 1..n: x[i] >= x[j] @ n"),
        (r"x_i \ge 0 \quad \forall i \in [n] @ n", "forall i in 1..n: x[i] >= 0 @ n"),
        (r"x_i \ge 0, \text{ for all } i \in [n] @ n", "forall i in 1..n: x[i] >= 0 @ n"),
        (r"\sum_{1 \le i < j \le n} x_i x_j \ge 0 @ n", "sum(i in 1..n, j in i + 1..n: x[i]*x[j]) >= 0 @ n"),
        (r"\sum_{i \in [n]} \pi_i \le 1 @ n", "sum(i in 1..n: pi[i]) <= 1 @ n"),
        (r"p_j \le p_{\max} + p_{\text{old}} @ j", "p[j] <= p_max + p_old @ j"),
        (r"x, y \ge 0 \to xy \ge 0", "x >= 0 and y >= 0 implies x*y >= 0"),
        (r"\frac{x_t}{x_t+1} \le 1 @ t", "x[t]/(x[t] + 1) <= 1 @ t"),
    ],
)
def test_an_ordinary_form_is_read(written, plain):
    assert read(written) == read(plain)


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("if x > 0 then y > 0 else y < 0 and z > 0", "inside the 'else' or after it"),
        ("if x > 0 then if y > 0 then z > 0 else z < 0", "either 'if'"),
        ("if x > 0 then y > 0, z > 0", "this comma"),
        ("exists real x: if x > 0 then x < 0", "'A and B'"),
        ("M <= 2*M* + 5", "write M_star"),
        ("M <= 2M* + 5", "write M_star"),
        ("M ≤ 2 M ∗ − 1", "write M_star"),
        ("M <= M * + 1", "write M_star"),
        ("M <= 2 M* log(n)", "write M_star"),
        ("2w_t+1 <= 2w_t", "write w[t + 1]"),
        ("w_t + 1 > w_t @ t", "write w[t]"),
        ("PhiT <= Phi[T] @ T", "write Phi[T]"),
        ("dPhi/dt <= 0", "makes no derivative"),
        ("a^2 + b^2 >= 2ab ;; ab > 0", "the product a*b"),
        ("log(1 + x) <= x, x > -1", "or be a condition"),
        (r"\ln(1 + x) \le x, \quad x > -1", "or be a condition"),
        ("x^2 == x ;; x in 0..1", "integers only"),
        (r"w_i^{t+1} \le w_i^t @ i t", "an index or a power"),
        ("x* - x <= 0", "write x_star"),
        ("x*-x <= 0", "write x_star"),
        ("M ≤ M∗ + 1", "write M_star"),
        ("M ≤ 2*M∗(1 + η)", "write M_star"),
        ("x[1]* - x[1] <= 0", "write x_star"),
        ("M* <= M", "write M_star"),
        (r"\eta \le M ;; M <= M* + 1", "star"),
        ("diff(ALG, t) + diff(Phi, t) <= 2*diff(OPT, t)", "does not hold t"),
        (r"\frac{d}{dt}\Phi \le 0", "does not hold t"),
        ("diff(x^2, x)(0 + 1) == 2", "point of the derivative"),
        ("Phi_t+1 - Phi_t <= 1 @ t", "write Phi[t + 1]"),
        ("Phi_t+1 - Phi_t <= 1", "write Phi[t + 1]"),
        ("w_T+1 > 0 @ T", "write w[T + 1]"),
        ("forall t in 1..T: Φt+1 − Φt ≤ 1 @ T", "write Φ[t + 1]"),
        (r"\Phi_t+1 - \Phi_t \le 1 @ t", "write Phi[t + 1]"),
        (r"w_{t+1} \le 1 ;; w_t+1 < 1 @ t", "write w[t + 1]"),
        ("sum(i in 1..n: xi)^2 <= n*sum(i in 1..n: xi^2) @ n", "write x[i]"),
        ("forall t in 1..T: Phi[T + 1] <= Phi[T] @ T", "does not use t"),
        ("w[T] <= w[1] ;; w[t + 1] <= w[t] @ t T", "one t or of every t"),
        (r"\sum_{i=1}^n \sum_{j=1}^n p_ij \le 1 @ n", "inside the script"),
        (r"e^2x \ge 0", "inside the script"),
        ("w_1 <= sum(i in 1..n: w[i]) @ n", "write w[1]"),
        ("w₁ <= w[2] ;; w[2] <= w₁", "write w[1]"),
        ("w_i <= w[i] @ i", "write w[i]"),
        ("x^2 + y^2 >= 2*xy", "the product x*y"),
        ("(1 - η)^T >= 1 - ηT", "the product η*T"),
        ("logn <= n", "log(n)"),
        ("ln(1 − η) ≥ −η − η2", "write η^2"),
        ("1 − x ≤ e−x", "pasted flat"),
        ("(1 + 1/n)n ≤ e", "pasted flat"),
        ("ℓ >= l", "one variable or two"),
        (r"\frac{ℓ}{2} \ge l", "one variable or two"),
        ("x1 >= 0 ;; x_1 >= 0", "one variable or two"),
        ("eps > 0 ;; epsilon > 0", "one variable or two"),
        ("x > 0 ;; \u0445 > 0", r"'\u0445' and 'x'"),
        ("Opt > 0 ;; OPT > 0", "one variable or two"),
        (r"\log n \le \ln n", "natural or to base 2"),
        (r"\log n \le 1 ;; ln(n) < 1", "natural or to base 2"),
        ("pi > 3", "pi is no number"),
        ("π > 3", "π is no number"),
        ("x < inf", "inf is no number"),
        ("x < ∞", "infinity is no number"),
        ("n^2 >= n @ N", "N is declared an integer, but"),
        ("n >= 1 ;; n in N", "at 0 or at 1"),
        (r"x > 0 ;; x \in \mathbb{R}_+", "may hold 0"),
        (r"\forall i \in \{0, 2, \dots, n\}: x_i > 0 @ n", "steps of 1"),
        ("forall t >= 1: t^2 >= t", "an integer or a real"),
        ("x > 0 ;; e in [0, 1]", "Euler's number"),
        ("eta > 0 ;; forall t in 1..T: y[t] >= 0 and eta > 0 @ T", "inside the 'forall'"),
        ("forall t in 1..T: y[t] >= 0 implies sum(s in 1..T: y[s]) >= 0 @ T", "inside the 'forall'"),
        ("exists t in 1..T: y[t] > 0 implies S > 0 @ T", "inside the 'exists'"),
        ("1/2x > 0", "inside the denominator"),
        ("1/x^2 y > 0", "inside the denominator"),
        ("e^2x > 0", "inside the power"),
        ("√2x > 0", "inside the power or the function"),
        ("ln 2x > 0", "inside the power or the function"),
        ("ln n/eta > 0", "inside ln"),
        ("x^1/2 >= 0", "write ^(1/2)"),
        ("|2|x| - 1| > 0", "pair up in two ways"),
        ("x > 2 y > 0", "second formula"),
        ("x >= 0 y", "expected an operator"),
        ("x <= 2 (3)", "expected an operator"),
        ("n >= 2 even", "expected an operator"),
        ("x <= 1_000", "expected an operator"),
        ("x <= 1,500", "a comma parts"),
        ("0 <= x, y <= 1", "two terms of one chain"),
        ("x, y = 1, 2", "expected a comparison"),
        ("x > 0 implies y > 0, z > 0", "write 'and'"),
        ("c <= 1 ;; forall t in 1..T: c + P[t] - P[t] <= 1 @ T", "from itself"),
        (r"\sum_{t=1}^T (P_t - P_t) \le 0 @ T", "from itself"),
        ("count(i in 1..n: x[i] > x[i]) <= n/2 @ n", "no member of this range"),
        ("|{i in 1..n: 1 < x[i] < 0}| <= n/2 @ n", "no member of this range"),
        ("sum(i in 1..n if i > n: x[i]) <= 0 @ n", "no member of this range"),
        ("diff(p*q, p) <= 1 ;; p + q == 1", "makes q depend on p"),
        ("diff(t + P, t) <= 1 ;; 2*P == t^2", "makes P depend on t"),
        ("sum(i in 1..n: x[j]) <= n @ n", "did you mean i?"),
        ("x =< 1", "write <= or <"),
        ("x << 1", "write <= or <"),
        ("x => 0", "write >="),
        ("n! >= n @ n", "prod(i in 1..n: i)"),
        ("‖u‖2 ≥ ‖u‖ ;; u ∈ R^d", "pasted flat"),
        ("∑ x ≥ 0", "sum(i in 1..n: x[i])"),
    ],
)
def test_a_slip_is_refused_with_what_to_write(case, cause):
    with pytest.raises(InputError) as raised:
        read(case)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    "case",
    [
        "xy <= x + y ;; xy <= x",
        "xy[1] <= x + y + yz",
        "mu >= m*u",
        "pi <= 1 ;; pi < 1",
        "0 < pi < 1 implies pi^2 < pi",
        "pi[1] > 0",
        "pi^2 >= pi @ pi",
        "x_t/(x_t+1) <= c_max+1 - c_max",
        "H_n + 1 > 0 ;; H_n >= n @ n",
        "x[1] <= x0 + x_max ;; x[0] <= x0",
        "w_1 <= w[2] ;; w[1] == w_1",
        "forall i in 1..n: lo <= x[i] + xi <= hi ;; xi > 0 @ n",
        "(x - x2)^2 >= 0",
        "log(x) == ln(x) + diff(2, x)",
        "x_i + xi > Phi + phi ;; phi > 0",
        "eta > 0 ;; T >= 1 ;; forall t in 1..T: y[t] >= 0 and eta > 0 @ T",
        "eta > 0 ;; forall t in 1..T: (y[t] >= 0 and eta > 0) @ T",
        "M > 0 ;; forall t in 1..T: y[t] > 0 implies M > 0 @ T",
        "p[1] > 0 ;; p[k] > 0 ;; 1 <= k <= 1 @ k",
        "sum(i in 1..n: x[k]) == n*x[k] @ i n k",
        "count(i in 1..n: i > n) == 0 @ n",
        "count(i in 1..n: 1 <= x[i] <= 1) <= n @ n",
        "sum(i in 1..n if i >= n: x[i]) <= 1 @ n",
        "c - P[t] - P[t] <= c @ t",
        "diff(a*x^2, x) >= 0 ;; x == a + 1",
        "diff(a*x^2, x) >= 0 ;; a*x == 1",
        "diff(p*q, p) <= 1 ;; p + q - 1 == 0",
    ],
)
def test_no_more_than_the_slip_is_refused(case):
    assert read(case).claim.formula


@pytest.mark.parametrize(
    "arguments", [(42,), (None,), ("x > 0", [1]), ("x > 0", None), ("x > 0", [], [b"x"])]
)
def test_what_is_not_text_is_refused(arguments):
    with pytest.raises(InputError, match="must be text"):
        parse_claim(*arguments)


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("given 0 <= eta <= 1 ;; show η^2 <= η", "given 0 <= eta <= 1 ;; show eta^2 <= eta"),
        ("let xy := 2x ;; show xy = x + y by cases x = 0, a(x = 2y)", "show 2*x == x + y"),
        ("let Phi[_t] = c ;; let Z[t] = 0 ;; show Phi[1] > Z[1]", "show c > 0"),
        ("given n in Z, x > 0 ;; show w[n] > 0", "integer n ;; given true and x > 0 ;; show w[n] > 0"),
        ("integer k ;; show x > 0 ;;   trust cases ;;   example x = 1", "show x > 0"),
        *[
            (
                f"define H[k] = if {test} ;; show H[2] > 0",
                "define H[k] = if k <= 0 then 0 else H[k - 1] + 1 ;; show H[2] > 0",
            )
            for test in (
                "k < 1 then 0 else H[k - 1] + 1",
                "k >= 1 then H[k - 1] + 1 else 0",
                "0 < k then H[k - 1] + 1 else 0",
            )
        ],
    ],
)
def test_an_ordinary_line_is_read(written, plain):
    assert outline(written).statement == outline(plain).statement


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("integer T ;; let Phi[t] = w[T] ;; show Phi[2] <= Phi[1]", "Phi does not use t"),
        ("let gap(x, y) = x - z ;; show gap(1, 2) > 0", "gap does not use y"),
        ("define H[k] = c ;; show H[1] > 0", "H does not use k"),
        ("let W[t] = wt + t ;; show W[1] > 0", "write w[t]"),
        ("show x^2 >= x ;;   given x >= 1", "cannot stand under"),
        ("show x^2 >= x ;;   integer x", "out from under"),
        ("integer N ;; show n^2 >= n", "did you mean n?"),
        (
            "integer T ;; given forall t in 1..T: y[t] <= 1 ;;   and 0 < eta ;; show eta > 0",
            "inside the 'forall'",
        ),
        ("integer n ;; show n >= 1 #{i in 1..n: x[i] > 0} + 1", "may begin a comment or count a set"),
        ("integer t ;; let D[s] = P[s] - P[s] ;; show D[t] <= 0", "from itself"),
        ("step a: M <= M* + 1 ;; show true", "write M_star"),
        ("given x > 0 ;; 2x > 1 ;; show true", "continues the one above"),
        ("given x > 2 ;; y ;; show true", "continues the one above"),
    ],
)
def test_a_slip_in_a_file_is_refused(lines, cause):
    with pytest.raises(InputError) as raised:
        outline(lines)
    assert cause in str(raised.value)


def test_a_citation_and_an_example_keep_to_the_spelling_that_they_refer_to():
    read_in_file = outline(
        "given η > 0 ;; example eta = 1 ;; find least eta ;; show η > 0 by other(eta = eta)"
    )
    assert str(read_in_file.steps[0].citations[0].bindings) == "(('eta', (), η),)"
    assert str((read_in_file.examples[0].assignments[0].target, read_in_file.find.objective)) == "(η, η)"
    assert [str(one.target) for one in parse_example("eta = 1, ℓ = 2", read("η > ℓ")).assignments] == [
        "η",
        "l",
    ]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"x \not\le y \land x \ngeq y \land x \not< y", "not x <= y and not x >= y and not x < y"),
        (r"x \notin [0, 1) \lor x \not\in \mathbb{Z}", "not 0 <= x < 1 or not floor(x) == x"),
        (
            "x ≰ y and x ∉ (0, 1] and x not in 1..3 @ x",
            "not x <= y and not 0 < x <= 1 and not 1 <= x <= 3 @ x",
        ),
        ("x\u0338= y or x =\u0338 y", "not x == y or not x == y"),
        (r"a \not\equiv b \pmod{n}", "not mod(a - b, n) == 0"),
        ("u ≰ v ;; u, v in R^d", "not u <= v ;; u, v in R^d"),
    ],
)
def test_a_negated_relation_is_the_denial_of_the_plain_one(written, plain):
    assert read(written) == read(plain)


@pytest.mark.parametrize(
    ("refused", "cause", "meant"),
    [
        ("sum(i in 10..1: x[i]) <= 0", "swap its ends", "sum(i in 10..1: x[i]) == 0"),
        ("prod(i in t + 1..t: x[i]) > 0 @ t", "swap its ends", "prod(i in 1..0: x[i]) > 0"),
        ("y > 0 ;; forall i in 2..1: x[i] > y", "swap its ends", "forall i in 2..1: x[i] > y"),
        ("sum(i in 1..n: w[j]) >= w[j] @ n j", "does not use i", "sum(i in 1..n: w[j]) == n*w[j] @ n j"),
        ("count(i in 1..n: w[j] > 0) > 0 @ n j", "does not use i", "count(i in 1..n: w[1] > 0) > 0 @ n"),
        (
            "x == 0 ;; forall t in 1..T: L[t] == sum(s in 1..t: y[t]) @ T",
            "does not use s",
            "x == 0 ;; x == sum(t in 1..T: sum(s in 1..t: y[t])) @ T",
        ),
        ("exists real x: x > 0 implies x < 0", "'A and B'", "exists real x: (x > 0 implies x < 0)"),
        ("w[i] > 0 => w[i] > 1 for some i in 1..3", "'A and B'", "y > 0 => w[i] > 1 for some i in 1..3"),
        ("2n ≥ n + 1 @ n", "2*n or 2^n", "2n ≥ n² @ n"),
        ("2𝑘 − 1 > 0", "2*k or 2^k", "2x − 1 > 0 and 2 k > 0"),
        (
            "x > 0 ;; forall t in 1..T: c[t] + Phi[t] <= Phi[t] + 2*o[t] @ T",
            "cancels",
            "x > 0 ;; forall t in 1..T: c[t] - Phi[t] <= Phi[t] + 2*o[t] @ T",
        ),
        ("x ≤ 10−3", "pasted flat", "x ≤ 10 − 3"),
        ("1 − e−1 > x", "pasted flat", "1 − e/(e−1) > x"),
        ("1 − 2−n > 0", "pasted flat", "2−n > 0"),
        ("x != y != z", "neighbours differ", "0 < x != 1"),
        ("forall i in [1, n]: i^2 >= i", "integer or a real", "forall t in [1, n]: t^2 >= t"),
        (r"x^T x \ge 0", "transpose", r"x^T x \ge 0 ;; T > 1"),
        (r"\sum_{i=1}^n x_j \ge 0 @ n", "does not use i", r"\sum_{i=1}^n x_0 \ge 0 @ n"),
        (r"\sum_{i=1}^n p_i^t \ge 0 @ n", "index or a power", r"\sum_{i=1}^n (p_i)^t p_i^k \ge 0 @ n"),
        (r"\sum_{i=1}^n x_i - y_i \ge 0 @ n", "in brackets", r"\sum_{i=1}^n x_i - y_n \ge 0 @ n"),
        ("forall t in 1..3: w[t] <= w[t]", "with itself", "w[1] <= w[1]"),
        ("a ≢ b", "modulus", "a ≢ b (mod 2)"),
    ],
)
def test_a_slip_is_refused_and_its_neighbour_is_read(refused, cause, meant):
    with pytest.raises(InputError) as error:
        read(refused)
    assert cause in str(error.value) and read(meant).claim.formula


def test_what_lies_under_a_step_is_spared():
    inner = "  let S = sum(i in 1..n: w[n]) ;;   step inner: S == n*w[n]"
    assert outline(f"integer n ;; step outer: n >= 0 ;; {inner} ;; show n < n + 1").steps[0].steps
