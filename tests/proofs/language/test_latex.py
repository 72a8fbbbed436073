from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.proofs.language import parse_claim, parse_formula
from deltaphi.reference.errors import InputError

AS_IN_PAPERS = [
    (r"\ln(1-\eta) \geq -\eta - \eta^2", "log(1 - eta) >= -eta - eta^2"),
    (r"\frac{M(M+1)}{N} \ge \frac{M^2}{N}", "M*(M + 1)/N >= M^2/N"),
    (r"$1 - x \le e^{-x}$", "1 - x <= exp(-x)"),
    (r"\[ (1-\eta)^y \leq 1 - \eta y. \]", "(1 - eta)^y <= 1 - eta*y"),
    (r"c^x \leqslant 1 + (c-1)x", "c^x <= 1 + (c - 1)*x"),
    (r"\left(1 + \frac{1}{n}\right)^{n} < \mathrm{e}", "(1 + 1/n)^n < e"),
    (r"\sqrt{ab} \le \tfrac12 (a+b)", "sqrt(a*b) <= 1/2*(a + b)"),
    (r"\sqrt[3]{abc} \le \dfrac{a+b+c}{3}", "(a*b*c)^(1/3) <= (a + b + c)/3"),
    (r"2\sqrt{T \ln n} \ge \ln n", "2*sqrt(T*log(n)) >= log(n)"),
    (r"\log_2 m \le \log_{c}(m+1)", "log2(m) <= log(m + 1)/log(c)"),
    (r"\ln^2(1+x) \le \frac{x^2}{1+x}", "log(1 + x)^2 <= x^2/(1 + x)"),
    (r"p\ln\frac{p}{q} \ge p - q", "p*log(p/q) >= p - q"),
    (r"\ln\ln n \le \ln n \ln m", "log(log(n)) <= log(n)*log(m)"),
    (r"\bigl||x| - |y|\bigr| \le |x-y|", "abs(abs(x) - abs(y)) <= abs(x - y)"),
    (r"\lvert x \rvert \cdot |y| = |x||y|", "abs(x)*abs(y) == abs(x)*abs(y)"),
    (r"\min\{a,b\} \le \max(a, b, 0)", "min(a, b) <= max(a, b, 0)"),
    (r"\lfloor x \rfloor \le \left\lceil x \right\rceil", "floor(x) <= ceil(x)"),
    (r"\mathrm{ALG} \le (2+\varepsilon)\,\text{OPT}", "ALG <= (2 + varepsilon)*OPT"),
    (r"M \le (1+\epsilon) M^* + x_1^2 + c_{\max}", "M <= (1 + epsilon)*M_star + x_1^2 + c_max"),
    (r"\Phi' - \hat{x} \ne \bar x", "Phi_prime - x_hat != x_bar"),
    (r"\exp\left(-\frac{\delta^2\mu}{3}\right) < 10^{-9}", "exp(-(delta^2*mu/3)) < 10^(-9)"),
    (r"xe^{-x} \le 1/e", "x*exp(-x) <= 1/e"),
    (r"\sum_{i=1}^k i = \frac{k(k+1)}{2}", "sum(i in 1..k: i) == k*(k + 1)/2"),
    (r"w_1 \le \sum\limits_{i=1}^{k} w_i y_{i,k} + 1", "w[1] <= sum(i in 1..k: w[i]*y[i, k]) + 1"),
    (r"\frac{d}{dx}\left(x \ln x\right) = 1 + \ln x", "diff(x*log(x), x) == 1 + log(x)"),
    (r"\begin{align*} a &\le b \\ &< 2\left[a + 1\right] \end{align*}", "a <= b < 2*(a + 1)"),
    (r"x > 0 \quad\Rightarrow\quad x \neq 0 \text{ and } x \ge 0", "x > 0 implies x != 0 and x >= 0"),
    (r"\log{\left(x \right)}^{2} \geq \left|{x}\right|", "log(x)^2 >= abs(x)"),
    (r"\max(0, x)^2 \le \left|{x - 1}\right|", "max(0, x)^2 <= abs(x - 1)"),
    (r"a \le 2\,b \le [\ln c]^2 + \{a + b\}\ c", "a <= 2*b <= log(c)^2 + (a + b)*c"),
    (r"\Delta x + x[1 - x] \le \Delta + \mathrm{opt}\ln n", "Delta*x + x*(1 - x) <= Delta + opt*log(n)"),
    (r"\ln\sum_{i=1}^k w_i \cdot y_i \le 1/2", "log(sum(i in 1..k: w[i]*y[i])) <= 1/2"),
    (r"\forall i \in \{1,\ldots,k\}, i \ge 1", "forall i in 1..k: i >= 1"),
]


@pytest.mark.parametrize(("latex", "plain"), AS_IN_PAPERS)
def test_latex_means_the_same_as_plain_text(latex, plain):
    assert parse_formula(latex, ["k"]) is parse_formula(plain, ["k"])


@pytest.mark.parametrize(
    ("latex", "plain"),
    [
        ((r"\eta^2 \le \eta", "0 < η < 1"), ("η^2 <= η", "0 < η < 1")),
        ((r"\varepsilon x_{1} \ge 0", "eps > 0", "x1 > 0"), ("eps*x1 >= 0", "eps > 0", "x1 > 0")),
        ((r"\frac{1}{eps} > 0", "eps > 0"), ("1/eps > 0", "eps > 0")),
        ((r"x \le 1", "2x = y"), ("x <= 1", "2*x == y")),
        (("OPT >= 0", r"OPT \ge 1"), ("OPT >= 0", "OPT >= 1")),
    ],
)
def test_latex_and_plain_parts_share_their_variables(latex, plain):
    assert parse_claim(latex[0], latex[1:]) == parse_claim(plain[0], plain[1:])


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"1/2x \le 1", "inside the denominator"),
        (r"1/-2x \le 1", "inside the denominator"),
        (r"\ln 2x \le 1", "inside the argument"),
        (r"\ln n/\eta \le 1", "inside the argument"),
        (r"\ln(x)^2 \le 1", "the argument or the function's value"),
        (r"\ln^{-1} x \le 1", "power or an inverse"),
        (r"x^10 \le 1", "TeX takes one symbol"),
        (r"x^-1 \le 1", "TeX takes one symbol"),
        (r"x^2^3 \le 1", "expected"),
        (r"w^{(t)} \le 1", "an index or a power"),
        (r"2\frac{1}{2} \le 1", "mixed number"),
        (r"1\,000 \le x2", "expected an operator"),
        (r"x2 \le 1", "expected an operator"),
        (r"x \le 1e-9", "power of ten"),
        (r"f(x) \le f", "function's value"),
        (r"f(x+y) \le 1", "unknown function"),
        (r"OPT \le 1", "one name or a product"),
        (r"mu \le 1", "backslash"),
        (r"xlnx \le 1", "backslash"),
        (r"|a|b|c| \le 1", "pair up in two ways"),
        (r"{a+b}c \le 1", "braces do not show"),
        (r"\frac{a}{b}^2 \le 1", "numerator or the fraction"),
        (r"\frac{dy}{dx} \le 1", "a derivative is written"),
        (r"\frac{d^2}{dx^2} x \le 1", "a derivative is written"),
        (r"\frac{d}{dx} x y \le 1", "inside the derivative"),
        (r"\sum_i x_i \le 1", "both ends"),
        (r"\sum_{i=1}^k x_i / \sum_{j=1}^k y_j \le 1", "the term or the whole sum"),
        (r"\sum_{i=1}^k i + i \le 1", "also a free variable"),
        (r"\sum_{i=1}^k p_{ik} \le 1", "two indices or a product"),
        (r"\epsilon \le \varepsilon", "one variable or two"),
        (r"x > 0 \quad y > 0", "two formulas"),
        (r"x > 0 \text{ where } y > 0", "only a name"),
        (r"x \ge 2 & y \ge 0", "two formulas"),
        (r"x \ge 2 \; y \ge 0", "second formula"),
        (r"x \ge 2 \; -1 \le y", "second formula"),
        (r"M* + 1 \le M", "a star or a product"),
        (r"x \ge 0 \, y \ge 0", "second formula"),
        (r"x > 1 \Rightarrow x > 2 \Rightarrow x > 0", "chain of arrows"),
        (r"E[X^2] \le E[2X]^2", "unknown function"),
        (r"\eta w[k] \le w", "function's value"),
        (r"f^{-1}(x) \le f", "function's value"),
        (r"\Delta\Phi \le 0", "unknown function"),
        (r"\operatorname{Var} X \le 1", "unknown function"),
        (r"\mathrm{sin}^2 x \le 1", "unknown function"),
        (r"\{x\} \ge x", "fractional part"),
        (r"[x] \ge x", "integer part"),
        (r"w^{[t]} \le 1", "an index or a power"),
        (r"\eta xᵢ \le 1", "written with _"),
        (r"\frac{k}{2}k!=0", "factorial"),
        (r"\ln\sum_{i=1}^k x_i/k \le 1", "inside the argument"),
        (r"\pi > 3", "pi is not in the language"),
        (r"\sin x \le 1", r"\sin is not in the language"),
        (r"\lg x \le 1", r"\log_2"),
        (r"\frac{1}{2 \le 1", "closes this"),
        (r"(0, 1] \le 1", "expected ), but found ]"),
        pytest.param("{" * 5000 + "x" + "}" * 5000, "nested deeper", id="braces"),
        pytest.param(r"\ln" * 5000 + " x > 0", "nested deeper", id="functions"),
        pytest.param("$" + "x " * 20000, "longer than the limit", id="length"),
    ],
)
def test_ambiguous_or_unknown_latex_is_refused_with_the_cause(latex, cause):
    with pytest.raises(InputError, match="the claim, column") as raised:
        parse_formula(latex, ["k"])
    assert cause in str(raised.value)


def test_a_plain_name_that_latex_would_read_as_a_product_is_refused():
    with pytest.raises(InputError, match="xy is one name in plain text"):
        parse_claim(r"x + y \ge 2", ["xy >= 1"])


_PIECES = r"""x d k e 1 12 0.5 + - * / ^ _ ' = < , . : & \\ $ { } ( ) [ ] \{ \} | \left \right \frac \sqrt
\ln \log
\min \sum \le \eta \hat \partial \forall \in \dots \mathbb{Z} \mathrm{a} \text{if} \text{otherwise}
\text{} {x} {}
(x) _{i=1}^k _k ^2 \begin{cases} \end{cases} \lfloor \rfloor \land \lnot ² ⌊ ª \top"""


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(_PIECES.split()) | st.text(max_size=1), max_size=9))
def test_any_latex_is_read_or_refused(pieces):
    with suppress(InputError):
        assert parse_formula(" ".join(pieces) + r" \le 1", ["k"]).formula
