"""Work is counted, never timed: each costly act must draw on the allowance in proportion to its size."""

import subprocess
import sys
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

from deltaphi.proofs.kernel import calculus, limits, normal, rules, terms
from deltaphi.proofs.kernel.certificate import Reader, check
from deltaphi.proofs.kernel.limits import Rejected, limited_work, spend
from deltaphi.proofs.kernel.printing import show
from deltaphi.proofs.kernel.statement import Statement, establish
from deltaphi.proofs.kernel.terms import ONE, TRUE, ZERO, make, number, symbol

x = symbol("x")
MANY = [symbol(f"v{position}") for position in range(600)]
WIDE = make("+", *MANY)
FACTS = [variable > 0 for variable in MANY]
CONJUNCTION = make("and", *FACTS)
HUGE = Fraction(3**8000, 2**13000)


def polynomial(count, degree=1, coefficient=1):
    return {(variable.serial,) * degree: coefficient for variable in MANY[:count]}


def burdened(count):
    return rules.Theorem(FACTS[:count], TRUE)


# Each makes an act that would fit an allowance of 500 if one kind of work were free.
ACTS = {
    "a node with many symbols": lambda: partial(terms.Term, "neg", None, (WIDE,), "i"),
    "a node with many arguments": lambda: partial(terms.Term, "+", None, (ONE,) * 600, "i"),
    "substitution beside a wide term": lambda: partial(terms.substitute, WIDE + x, {x: ONE}),
    "a long pattern": lambda: partial(terms.is_pattern, symbol("f", *MANY)),
    "a name that avoids many": lambda: partial(terms.fresh, "i", True, *[WIDE] * 4),
    "a walk over a wide term": lambda: lambda: list(terms.subterms(make("+", *[ONE] * 600))),
    "a long sum": lambda: partial(normal.add, [polynomial(600)]),
    "a sum of long numbers": lambda: partial(normal.add, [polynomial(30, coefficient=HUGE) | {(): 1}]),
    "a sum of high degree": lambda: partial(normal.add, [polynomial(30, degree=500) | {(): 1}]),
    "common divisors": lambda: partial(normal.add, [{(): HUGE}] * 3),
    "a product": lambda: partial(normal.multiply, polynomial(30), polynomial(30)),
    "powers of numbers": lambda: (
        lambda: [normal.polynomial.__wrapped__(number(3) ** 7000) for _ in range(20)]
    ),
    "a polynomial as a term": lambda: partial(normal.term_of, normal.polynomial(WIDE)),
    "a long conjunction": lambda: partial(normal.normal.__wrapped__, CONJUNCTION),
    "many conditions": lambda: partial(calculus.defined.__wrapped__, make("+", *[1 / x] * 600)),
    "the product rule": lambda: partial(calculus.derivative.__wrapped__, make("*", *[x] * 30), x),
    "many hypotheses": lambda: partial(rules.restate, burdened(600), TRUE),
    "hypotheses many times": lambda: partial(rules.conjoin, [burdened(80)] * 80),
    "patterns against hypotheses": lambda: partial(rules.instantiate, burdened(80), [(x, ZERO)] * 80),
    "many assumptions": lambda: partial(establish, Statement("s", tuple(FACTS), (), TRUE), burdened(0)),
    "a long text": lambda: partial(show, make("+", *[number(10**4000)] * 3)),
    "a long list": lambda: partial(Reader().read, [0] * 600, [int]),
}


@pytest.mark.parametrize("name", ACTS)
def test_every_kind_of_work_is_charged(name, monkeypatch):
    act = ACTS[name]()
    act()  # What this builds is kept, so that the second run is charged for the one kind of work alone.
    monkeypatch.setattr(limits, "MAX_WORK", 500)
    with limited_work(), pytest.raises(Rejected, match="more work"):
        act()


def test_a_shared_or_known_term_is_paid_for_once(monkeypatch):
    doubled = x
    for _ in range(12):
        doubled += doubled
    make("+", *MANY)  # An earlier test may have made the kernel forget it.
    monkeypatch.setattr(limits, "MAX_WORK", 500)
    with limited_work():
        assert terms.substitute(doubled, {x: ONE}).size == doubled.size
        assert make("+", *MANY) is WIDE
        assert calculus.expand.__wrapped__(WIDE) is WIDE


def test_objects_in_json_are_charged(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORK", 500)
    with pytest.raises(Rejected, match="more work"):
        check(str([{}] * 600))


def test_the_allowance_is_exact_and_ends_with_its_block():
    with limited_work():
        spend(limits.MAX_WORK)
        with pytest.raises(Rejected):
            spend(1)
    spend(2 * limits.MAX_WORK)


def test_depth_is_limited():
    term = x
    for _ in range(limits.MAX_DEPTH - 1):
        term = -term
    with pytest.raises(Rejected, match="deeper"):
        make("+", term, x)


def test_size_is_limited_as_if_nothing_were_shared():
    parts = [make("+", *[x] * 1000)] * 999
    assert make("+", *parts).size == limits.MAX_TERM_SIZE
    with pytest.raises(Rejected, match="term is larger"):
        make("+", *parts, x)


def test_numbers_are_limited():
    largest = number(2**limits.MAX_NUMBER_BITS - 1)
    assert normal.normal(largest + 0) is largest
    for value in (largest.value + 1, 1 / (largest.value + 1)):
        with pytest.raises(Rejected, match="number is larger"):
            number(value)
    with pytest.raises(Rejected, match="number is larger"):
        normal.polynomial(make("*", largest, largest, largest))


@pytest.mark.parametrize("long", [2**511, -(2**511), Fraction(-1, 2**511), Fraction(2**511, 3)])
def test_a_polynomial_is_weighed_by_its_longest_numerator_or_denominator(long):
    assert normal._weight({(): 2**511 - 1, (x.serial,): Fraction(-1, 2**511 - 1)}) == 2
    assert normal._weight({(): long, (x.serial,): 1}) == 4


def test_degree_is_limited():
    with pytest.raises(Rejected, match="degree"):
        normal.normal(x**limits.MAX_DEGREE * x)


MEASURE = """
import pathlib, sys
from deltaphi.proofs.kernel import certificate, limits

def work():
    with limits.limited_work():
        certificate.Reader().statements(certificate.json.loads(pathlib.Path(sys.argv[1]).read_text()))
        return limits.MAX_WORK - limits._work_left.get()[0]

new, again = work(), work()
limits.forget()
forgotten = work()
print(new, again, forgotten)
"""


@pytest.mark.parametrize("name", ["mean", "gauss", "absolute"])
def test_after_forgetting_a_certificate_costs_at_least_what_it_does_in_a_new_process(name):
    path = Path(__file__).with_name("version-1") / f"{name}.json"
    done = subprocess.run([sys.executable, "-c", MEASURE, path], capture_output=True, check=True)
    new, again, forgotten = map(int, done.stdout.split())
    assert again < new <= forgotten


def test_forgetting_empties_every_cache_of_charged_work():
    check(Path(__file__).with_name("version-1").joinpath("mean.json").read_text())
    caches = [f for module in (calculus, normal) for f in vars(module).values() if hasattr(f, "cache_info")]
    assert any(f.cache_info().currsize for f in caches)
    limits.forget()
    assert [f.__name__ for f in caches if f.cache_info().currsize] == []
