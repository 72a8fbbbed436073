from xml.etree import ElementTree

import pytest

from deltaphi.proofs.language.mathml import typeset_point, typeset_text

_SHAPES = {"mfrac": "{{{}}}/{{{}}}", "msup": "{}^{{{}}}", "msub": "{}_{{{}}}", "munderover": "{}[{};{}]"}


def read_aloud(html):
    """The structure of the MathML, in one line. Ill-formed markup and a wrong number of parts fail."""

    def spoken(element):
        parts = [spoken(child) + (child.tail or "") for child in element]
        if element.tag in _SHAPES:
            assert len(parts) == (3 if element.tag == "munderover" else 2)
            return _SHAPES[element.tag].format(*parts)
        text = (element.text or "") + "".join(parts)
        return {"msqrt": f"√{{{text}}}", "mtr": f"<{text}>", "mspace": " "}.get(element.tag, text)

    return " ".join(spoken(ElementTree.fromstring(f"<p>{html.replace('<wbr>', '')}</p>")).split())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a*b/c*d", "{a b}/{c}·d"),
        ("u·v/2 <= ||u||_1^2", "{u·v}/{2}≤‖u‖_{1}^{2}"),
        ("<u, ∇f[t](x)> == n % 2", "⟨u,∇f_{t}(x)⟩=(n mod 2)"),
        ("max(i in 1..n if x > 0: x) < prod(i in 1..n: x)", "maxi∈1 .. n if x>0x<∏[i=1;n]x"),
        ("(alpha + aaaaaaaaaaaaaaa + bbbbbbbbbbbbbbb)/(2*c)", "(α+aaaaaaaaaaaaaaa+bbbbbbbbbbbbbbb)/(2 c)"),
        ("-sum(i in 1..n: first[i] + second[i])*(b - c)", "(−∑[i=1;n](first_{i}+second_{i})) (b−c)"),
        ("a - max(first + second, third)", "a−max(first+second,third)"),
        (
            "(if aaaaaaaaaaaaaaa > bbbbbbbbbbbbbbb then 1 else 0) + 2",
            "(if aaaaaaaaaaaaaaa>bbbbbbbbbbbbbbb then 1 else 0)+2",
        ),
        (
            f"if {'a' * 30} > 0 then 1 else if b > 0 then 2 else 3",
            f"(if {'a' * 30}>0 then 1 else if b>0 then 2 else 3)",
        ),
        ("a/b/c", "{{a}/{b}}/{c}"),
        ("(a + b)/(c - d)", "{a+b}/{c−d}"),
        ("(a + b)*c/d", "{(a+b) c}/{d}"),
        ("a - (b - c)", "a−(b−c)"),
        ("-x^2", "−x^{2}"),
        ("(-x)^(n + 1)", "(−x)^{n+1}"),
        ("a^b^c", "a^{b^{c}}"),
        ("log(x)^2", "(log(x))^{2}"),
        ("2*3^x", "2·3^{x}"),
        ("x*-y", "x·−y"),
        ("c*OPT + 2*eta*y", "c·OPT+2 η y"),
        ("½^n", "(1/2)^{n}"),
        ("Phi[t + 1] >= M_star*x_1", "Φ_{t+1}≥M^{∗}·x_{1}"),
        ("sqrt(abs(x)) != floor(log2(lambda))", "√{|x|}≠⌊log_{2}(λ)⌋"),
        ("sum(i in 1..n: a[i] + 1)", "∑[i=1;n](a_{i}+1)"),
        ("sum(i in 1..n: a[i])*b", "(∑[i=1;n]a_{i}) b"),
        ("sum(i, j in 1..n: a[i, j])^2", "(∑[i=1;n]∑[j=1;n]a_{i,j})^{2}"),
        ("forall t in 1..T: (x < 1 or not y == 2) and z > 0", "∀t∈1 .. T : (x<1 or not y=2) and z>0"),
        ("exists integer k, j: k > j implies true", "∃integer k,j : k>j⟹true"),
        ("y == (if x > 0 then 1 else if x < 0 then -1 else 0)", "y={<1if x>0><−1if x<0><0otherwise>"),
    ],
)
def test_a_formula_keeps_its_meaning(text, shown):
    assert read_aloud(typeset_text(text)) == shown


def test_text_that_is_no_formula_is_escaped():
    assert typeset_text("<b>&") == "<code>&lt;b&gt;&amp;</code>"


def test_a_point_lists_its_values():
    assert read_aloud(typeset_point({"eta": "1/2", "w[1]": "E"})) == "η={1}/{2}, w_{1}=E"


def test_a_long_sum_of_terms_needs_no_deep_recursion():
    assert typeset_text(" + ".join(["x"] * 4000)).count("<mi>x</mi>") == 4000
