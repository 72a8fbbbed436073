import pytest

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.statement import Statement, assumption, establish, is_name, obligation
from deltaphi.proofs.kernel.terms import TRUE, make, symbol
from deltaphi.proofs.language import parse_claim, parse_formula

x = symbol("x")


def test_a_claim_must_be_defined_and_an_assumption_is():
    for reading in (obligation, assumption):
        assert reading(parse_formula("0*log(x) == 0")) is parse_formula("x > 0 and 0*log(x) == 0")
        assert reading(x > 0) is (x > 0)


@pytest.mark.parametrize(
    ("given", "condition"),
    [
        ("exists i in 1..n: a[i]/b[i] > 1", "true"),
        ("exists real d: log(d) > 0", "true"),
        ("not forall i in 1..n: 1/b[i] > 1", "true"),
        ("x > 0 or forall i in 1..n: 1/b[i] > 1", "true"),
        ("(if exists i in 1..n: 1/b[i] > 1 then 1 else 0) > x", "true"),
        ("(forall i in 1..n: 1/b[i] > 1) implies x > 0", "true"),
        ("forall i in 1..n: 1/b[i] > 1", "forall i in 1..n: b[i] != 0"),
        ("sum(i in 1..n: 1/b[i]) > 1", "forall i in 1..n: b[i] != 0"),
        ("1/x > 0 and exists i in 1..n: 1/b[i] > 1", "x != 0"),
        ("1/x > 0 implies forall real u: u/y > 1", "x != 0 and (1/x > 0 implies forall real u: y != 0)"),
        ("forall i in 1..n: log(b[i]) > 0 and exists real u: 1/u > 1", "forall i in 1..n: b[i] > 0"),
    ],
)
def test_an_assumption_is_defined_only_at_the_values_that_it_speaks_of(given, condition):
    given, condition = parse_formula(given, "n"), parse_formula(condition, "n")
    assert assumption(given) is (given if condition is TRUE else make("and", condition, given))


def test_an_assumption_with_diff_says_nothing_where_the_kernel_cannot_differentiate():
    # This holds at 0 alone, so assuming the kernel's condition x != 0 would make it a contradiction.
    given = parse_formula("diff(x*abs(x), x) == 0")
    assert normal(assumption(given)) is normal(
        parse_formula("x == 0 or abs(x) + x*(if x > 0 then 1 else -1) == 0")
    )
    assert normal(obligation(parse_formula("diff(x^2, x) > 0"))) is (x > 0)


def test_a_proof_may_rest_on_given_and_trusted_formulas():
    theorem = rules.conjoin([rules.assume(x > 0), rules.assume(x < 1)])
    statement = Statement("both", (x > 0,), (x < 1,), theorem.conclusion)
    establish(statement, theorem)
    for weaker in (statement._replace(given=()), statement._replace(trusted=())):
        with pytest.raises(Rejected, match="does not give"):
            establish(weaker, theorem)


@pytest.mark.parametrize("claim", ["0*log(x) == 0", "1/x == 1/x", "diff(0*abs(x), x) == 0", "x > 0"])
def test_truth_does_not_establish_a_claim_that_may_be_undefined_or_false(claim):
    with pytest.raises(Rejected, match="defined and true"):
        establish(parse_claim(claim), rules.conjoin([]))


@pytest.mark.parametrize("twin", [symbol("x", integer=True), symbol("x", 1)])
def test_one_name_cannot_stand_for_two_symbols(twin):
    with pytest.raises(Rejected, match="two symbols"):
        establish(Statement("twins", (twin > 0,), (), x**2 >= 0), rules.axiom("square"))


@pytest.mark.parametrize("statement", [Statement("term", (x,), (), TRUE), Statement("term", (), (), x)])
def test_a_statement_is_made_of_formulas(statement):
    with pytest.raises(Rejected, match="made of formulas"):
        establish(statement, rules.conjoin([]))


WORDS = "e E log ln min max not if then else forall exists true false"


@pytest.mark.parametrize("name", ["", "1", "x+y", "x\n", "x²", "ﬁ", *WORDS.split()])
def test_a_name_that_reads_as_something_else_is_no_name(name):
    assert not is_name(name)
