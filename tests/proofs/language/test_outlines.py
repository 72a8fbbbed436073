import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.proofs.kernel.terms import symbol
from deltaphi.proofs.language import parse_formula, parse_outlines, parse_term, read_outlines
from deltaphi.proofs.language.outline import Citation, named_steps
from deltaphi.reference.errors import InputError

SAMPLE = Path(__file__).parents[1] / "samples" / "version-1.proof"
FLAT = "theorem t\n  given x > 1\n  let y = x + 1\n  step a: y > 2\n  step b: y > 1\n    by a\n  show y > 0\n"


def outline(*lines):
    return parse_outlines("\n".join(["theorem t", *lines]))[0]


def meaning(read):
    return read.statement, [(name, step.formula, step.citations) for name, step in named_steps(read.steps)]


def test_the_stored_sample_is_read_in_full():
    _, harmonic, losses, erratum = read_outlines(SAMPLE)
    k, t = symbol("k", integer=True), symbol("t", integer=True)
    assert (harmonic.name, harmonic.comment) == ("harmonic-5.1", "Harmonic numbers are not negative.")
    assert [fact.name for fact in harmonic.given] == ["size", "H"]
    assert harmonic.given[1].defines[0] is symbol("H", k)
    assert harmonic.steps[0].induction is k
    assert harmonic.steps[1].text == "H[n] >= 0"
    assert (losses.given[1].text, losses.given[1].trusted) == ("forall t in 1..T: 0 <= loss[t] <= 1", True)
    some, square, each, show = losses.steps
    assert (some.obtains, some.variables, some.witnesses) == (True, (k,), (parse_term("1"),))
    assert square.formula is parse_formula("(loss[k] - 1)^2 >= 0", ["k"])
    assert square.citations == (Citation("square-sign", bindings=(("x", (), symbol("loss", k) - 1),)),)
    assert (each.variables, each.splits) == ((t,), (symbol("loss", t) > 0,))
    assert each.citations == (Citation("bounded", (None,)),)
    assert each.steps[0].citations == (Citation("bounded", (t,)),)
    assert show.formula is parse_formula("sum(t in 1..T: loss[t]) <= T", ["T"])
    assert show.citations == (Citation("bounded", summed=True),)
    assert erratum.repair == "square-sign"


@pytest.mark.parametrize(
    "text",
    [
        re.sub(r"(?m)^ +", "", FLAT),
        FLAT.replace("  ", "\t"),
        FLAT.replace("\n", "\r\n"),
        FLAT.replace("\n", "\r"),
        "\ufeff" + FLAT.replace("\n", "  # a remark\n\n"),
        FLAT.replace("  step b", "   step b"),
        FLAT.replace("  step b", "\tstep b"),
        FLAT.replace("  show", "        show"),
        FLAT.replace("theorem t", "theorem t:").replace("a:", "a :"),
        FLAT.replace("y > 2", "y\n>\n      2"),
        FLAT.replace("  given x > 1\n", "") + "given x > 1",
    ],
)
def test_layout_does_not_change_a_flat_file(text):
    assert meaning(parse_outlines(text)[0]) == meaning(parse_outlines(FLAT)[0])


def test_indentation_nests_steps_and_hints():
    read = outline("step a: true", "  step b: true", "    by one", "  by two", "step c: true", "show true")
    cited = {name: [citation.name for citation in step.citations] for name, step in named_steps(read.steps)}
    assert cited == {"a.b": ["one"], "a": ["two"], "c": [], "show": []}


def test_an_integer_line_holds_for_the_lines_above_it():
    assert outline("show w[n] > 0", "integer n").statement.claim is parse_formula("w[n] > 0", ["n"])


def test_a_step_may_declare_what_the_statement_does_not_mention():
    read = outline("step a: H[n] >= 0", "  integer n", "  define H[k] = k^2", "show true")
    assert read.steps[0].formula is parse_formula("H[n] >= 0", ["n"]) and not read.statement.given


def test_a_form_feed_in_a_comment_breaks_no_line():
    assert outline("# a de\fnition", "show true").steps[0].line == 3


def test_a_let_does_not_capture_its_argument():
    read = outline("let S[t] = sum(i in 1..t: i*t)", "show forall i in 1..3: S[i] > 0")
    assert read.statement.claim is parse_formula("forall j in 1..3: sum(i in 1..j: i*j) > 0")


def test_a_let_may_hold_a_derivative_or_stand_in_one():
    read = outline("let g(a) = x*a + diff(a*t, t)", "let f(u) = u^2", "show g(x) == diff(f(x), x)")
    assert read.statement.claim is parse_formula("x*x + diff(x*t, t) == diff(x^2, x)")


def test_a_quantifier_inside_a_let_gets_a_variable_of_its_own():
    read = outline("let P[t] = forall i in 1..t: i > 0", "show forall i in 1..3: P[i]")
    assert len(set(read.steps[0].variables)) == 2


def test_that_variable_has_no_name_that_a_later_line_uses():
    read = outline("let P = forall real y: y > 0", "step a: P", "show y₁² > 0")
    assert read.steps[0].variables == (symbol("y2"),)


def test_an_error_shows_file_line_and_caret():
    with pytest.raises(InputError) as raised:
        parse_outlines("theorem t\n  show x +\n\t* 2 > 0  # remark", Path("my.proof"))
    assert str(raised.value).splitlines() == [
        "my.proof:3:2: expected a number, a name or '(', but found '*'",
        "   * 2 > 0",
        "   ^",
    ]


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        (["given x > 0"], 1, "has no 'show'"),
        (["show true", "step a: true"], 3, "last step"),
        (["show true", "show true"], 3, "last step"),
        (["given x > 0", "shw x > 0"], 3, "begins with a keyword"),
        (["step x > 0", "show true"], 2, "a name and a colon"),
        (["trust x > 0", "show true"], 2, "a name and a colon"),
        (["by a", "show true"], 2, "must follow a step"),
        (["step a: true", "  step a: true", "show true"], 3, "already taken"),
        (["step a: true", "given a: true", "show true"], 3, "already taken"),
        (["step cases: true", "show true"], 2, "word of the language"),
        (["show true", "theorem t", "show true"], 3, "already has the name"),
        (["repair u", "show true"], 2, "a theorem has none"),
        (["show true", "erratum u", "show false"], 3, "repair THEOREM"),
        (["show true", "erratum u", "repair t", "step a: true", "show false"], 5, "no step but"),
        (["integer n"] * 2001, 1, "2,000 lines in a block"),
        (["let a = " + "x + " * 999 + "x", *["given a > 0"] * 600], 502, "limit of 500,000 parts"),
        (["integer e", "show true"], 2, "Euler's number"),
        (["let e = 1", "show true"], 2, "Euler's number"),
        (["given e > 0", "show true"], 2, "Euler's number"),
        (["given x > 0", "let x = 1", "show true"], 3, "already in use"),
        (["let H[k] = H[k - 1]", "show true"], 2, "use 'define'"),
        (["let f(x, x) = x", "show true"], 2, "twice"),
        (["let f(2) = 1", "show true"], 2, "a name left of"),
        (["let f(x) = diff(x^2, x)", "show true"], 2, "cannot be a parameter"),
        (["let g(a) = diff(a*x, x)", "show g(x) == 2*x"], 3, "may or may not be differentiated"),
        (["define H[k] = k*x", "step a: diff(x*H[1], x) == 0", "show true"], 2, "makes H depend on x"),
        (["define H[k] = k*diff(x^2, x)", "show true"], 2, "cannot hold diff"),
        (["let W[t] = w_t", "show true"], 2, "does not vary with t"),
        (["step a: x^2 >= x", "  given x >= 1", "show x^2 >= x"], 3, "for one step"),
        (["step a: x^2 >= 0", "  integer x", "show x^2 >= x"], 3, "out from under the step"),
        (["step a: true", "  define H[k] = 0", "show H[1] == 0"], 3, "out from under the step"),
        (["given x > 1", "      -1 <= y <= 1", "show true"], 3, "second formula"),
        (["show true", "# next\u2028theorem u\u2028show false"], 3, "U+2028 may end this comment"),
        (["step a: true # easy\x85  step b: false", "show true"], 2, "U+0085 may end this comment"),
        (["let p = w_i/2", "show sum(i in 1..3: p) == 3*p"], 3, "w_i is one name"),
        (["let p = wᵢ/2", "show sum(i in 1..3: p) == 3*p"], 3, "does not vary with i"),
        (["obtain a: exists real y: y == x^2", "step b: diff(x*y, x) == 0", "show true"], 2, "depend on x"),
        (["show y == x^2 implies y >= 0", "  step b: diff(x*y, x) == 0"], 2, "depend on x"),
        (["let f(x) = x", "show f > 0"], 3, "takes 1 argument"),
        (["let W[t] = t", "show W[x] > 0"], 3, "must be an integer"),
        (["let a = x", "let f(x) = a + x", "show true"], 3, "another x"),
        (["step a: true", "  let y = 1", "show y > 0"], 4, "does not reach"),
        (["step a: forall real x: x > 0", "show x > 0"], 2, "also a free variable"),
        (["step a: forall real x: x > 0", "  step b: forall real x: x > 0", "show true"], 3, "has a meaning"),
        (["obtain a: true", "show true"], 2, "expected 'exists'"),
        (["obtain a: exists real y: y > 0", "show y > 0"], 3, "comes from 'obtain'"),
        (["obtain a: exists real y: y > 0", "given y > 1", "show true"], 3, "comes from 'obtain'"),
        (["step a: y > 0", "  obtain b: exists real y: y > 0", "show true"], 3, "already in use"),
        (["define H[k] = H[k] + 1", "show true"], 2, "recursive definition"),
        (["define A[k] = B[k]", "define B[k] = A[k] + 1", "show true"], 3, "earlier definition"),
        (["define c = 1", "show true"], 2, "a new family"),
        (["show x > 0 by induction on x"], 2, "induction needs"),
        (["show true by u(x = 1, x = 2)"], 2, "two values"),
        ([f"{'  ' * k}step s{k}: true" for k in range(20)], 14, "nested deeper"),
        (["let a0 = x", *[f"let a{k + 1} = a{k}*a{k}" for k in range(40)]], 18, "limit of 100,000 parts"),
    ],
)
def test_a_bad_file_is_refused_at_its_line(lines, line, cause):
    with pytest.raises(InputError, match=f"^<text>:{line}:") as raised:
        outline(*lines)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing\n", "holds no theorem"),
        ("My proof\ntheorem t\nshow true", "expected 'theorem NAME'"),
        ("theorem\nshow true", "expected a name"),
        ("theorem two words\nshow true", "expected one name"),
        pytest.param("#" * 1_000_001, "larger than the limit", id="size"),
    ],
)
def test_text_that_is_no_proof_file_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_outlines(text)


_WORDS = re.findall(r"\w+|\s+|.", SAMPLE.read_text())
_POSITIONS = st.integers(0, len(_WORDS) - 1)


@settings(max_examples=500)
@given(st.dictionaries(_POSITIONS, st.sampled_from(_WORDS) | st.text(max_size=2), min_size=1, max_size=3))
def test_any_change_to_a_file_is_read_or_refused(changes):
    with suppress(InputError):
        for read in parse_outlines("".join(changes.get(at, word) for at, word in enumerate(_WORDS))):
            assert read.statement.claim.formula


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ("integer n\n  assume n >= 1", "unless it begins with a keyword"),
        ("step a: x > 0\n    by a\n  stpe b: x > 1", "unless it begins with a keyword"),
        ("given x > 0; y > 0", "write 'and' between formulas"),
    ],
)
def test_a_habit_from_elsewhere_gets_advice(lines, advice):
    with pytest.raises(InputError, match=advice):
        parse_outlines(f"theorem t\n  {lines}\n  show x > 0\n", Path("own.proof"))
