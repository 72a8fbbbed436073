"""Both printers write text that reads back with the same value."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.printing import show, show_statement
from deltaphi.proofs.kernel.terms import (
    COMPARISONS,
    FALSE,
    FUNCTIONS,
    TRUE,
    between,
    bind,
    implies,
    make,
    number,
    rebuild,
    symbol,
)
from deltaphi.proofs.language import parse_formula, parse_outlines
from deltaphi.proofs.language.derivatives import held_fixed
from deltaphi.proofs.language.latex.printing import to_latex
from deltaphi.proofs.library.shelf import library
from deltaphi.reference.errors import InputError

NAMES = ("x", "d", "eps", "η", "x_1", "y1", "M_star", "OPT", "sum", "in", "for", "v_1", "a_n", "vareps")
NAMES += ("Delta", "Delta_1", "Delta_star", "where", "mod", "count", "norm", "R")
n, k, x = symbol("n", integer=True), symbol("k", integer=True), symbol("x")
indices = st.sampled_from([n, k, n + 1, 2 * k, n * k])
leaves = st.one_of(
    st.sampled_from([*map(symbol, NAMES), n, k, make("exp", 1)]),
    st.sampled_from([0, 1, 2, 12, -3, Fraction(1, 2), Fraction(-5, 3)]).map(number),
    st.builds(symbol, st.just("w"), indices),
    st.builds(symbol, st.just("load"), indices, indices),
)


def comparisons(terms):
    return st.builds(make, st.sampled_from(COMPARISONS), terms, terms)


def larger_terms(terms):
    return st.one_of(
        st.builds(make, st.sampled_from(["neg", "neg", *FUNCTIONS]), terms),
        st.builds(make, st.sampled_from(["+", "*", "*", "/", "^", "min", "max"]), terms, terms),
        st.builds(make, st.sampled_from(["+", "*"]), terms, terms, terms),
        terms.map(lambda term: make("diff", x * term, x)),
        st.builds(make, st.just("if"), comparisons(terms), terms, terms),
        st.builds(bind, st.just("sum"), st.just(k), st.just(1), indices, terms),
    )


def has_one_reading(implication):
    premise, conclusion = implication.args
    return not held_fixed([premise], [conclusion])


def larger_formulas(formulas):
    return st.one_of(
        st.builds(make, st.just("not"), formulas),
        st.builds(make, st.sampled_from(["and", "or"]), formulas, formulas),
        st.builds(implies, formulas, formulas).filter(has_one_reading),
        st.builds(bind, st.sampled_from(["forall", "exists"]), st.sampled_from([k, x]), formulas),
        formulas.map(lambda body: bind("forall", k, implies(between(-1, k, n + 1), body))),
        formulas.map(lambda body: bind("exists", k, make("and", between(1, k, n), body))),
    )


formulas = st.recursive(
    comparisons(st.recursive(leaves, larger_terms, max_leaves=8)) | st.sampled_from([TRUE, FALSE]),
    larger_formulas,
    max_leaves=3,
)


def value(term):
    """A form that is the same for terms of equal value, in which a derivative is an unknown function."""

    def plain(part):
        args = tuple(map(plain, part.args))
        if part.op == "diff":
            return symbol("diff", *args)
        if part.op == "^" and args[0] is make("exp", 1):
            return make("exp", args[1])
        return rebuild(part, args)

    return normal(plain(term))


def read_back(text):
    return parse_formula(text, ["n", "k"])


@settings(max_examples=200, derandomize=True)
@given(formulas)
def test_plain_text_reads_back(formula):
    read = read_back(show(formula))
    assert value(read) is value(formula)
    assert show(read_back(show(read))) == show(read)


@settings(max_examples=200, derandomize=True)
@given(formulas)
def test_latex_reads_back(formula):
    assert value(read_back(f"${to_latex(formula)}$")) is value(formula)


def test_each_statement_of_the_library_reads_back():
    for name in library().blocks:
        statement = library().entry(name).outline.statement
        statement = statement._replace(given=statement.given + statement.trusted, trusted=())
        [outline] = parse_outlines("theorem " + show_statement(statement).partition(": ")[2])
        formulas = [(*one.given, one.claim) for one in (outline.statement, statement)]
        assert list(map(value, formulas[0])) == list(map(value, formulas[1]))


def test_text_is_printed_as_latex():
    assert to_latex("x <= 1") == r"x \leq 1"
    assert to_latex("sum(i in 1..n: w[t, i])") == r"\sum_{i = 1}^{n} w_{t, i}"
    with pytest.raises(InputError, match="must be text, not int"):
        to_latex(42)


def test_latex_is_printed_as_a_paper_would_write_it():
    formula = parse_formula("forall t in 1..n: log(1 - eta) >= -2*eta*sum(i in 1..n: w[t, i]/2)", ["n"])
    assert to_latex(formula) == (
        r"\forall t \in \{1, \dots, n\} \colon "
        r"\ln\left(1 - \eta\right) \geq -2 \eta \sum_{i = 1}^{n} \frac{w_{t, i}}{2}"
    )
