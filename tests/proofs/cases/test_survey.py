import random
import re

import pytest

from deltaphi.proofs.cases.hints import Hints
from deltaphi.proofs.cases.needs import Need, needs
from deltaphi.proofs.cases.survey import Survey
from deltaphi.proofs.claims.stages import decide
from deltaphi.proofs.evaluation import Truth, evaluate
from deltaphi.proofs.kernel.certificate import check
from deltaphi.proofs.kernel.terms import FALSE, between, bind, fresh, implies, make
from deltaphi.proofs.language import parse_claim, parse_example
from deltaphi.proofs.language.claims import parse_term
from deltaphi.proofs.library.shelf import library
from deltaphi.proofs.prover.budget import Budget

AMPLE = 20


def claim(text):
    head, _, given = text.partition(" | ")
    integers = sorted({"T", "n", "k"} & set(re.findall(r"\w+", text)))
    return parse_claim(head, [part for part in given.split("; ") if part], integers)


def surveyed(statement, *examples, efforts=2):
    survey = Survey(statement, [parse_example(text, statement) for text in examples])
    for effort in range(efforts):
        if survey.missing:
            survey.advance(effort, Budget(2))
    return survey


def test_each_range_and_each_premise_of_the_claim_is_a_need():
    text = "x > 1 implies sum(t in 1..T: sum(s in t..T: s)) >= 0 | forall i in 1..n: a[i] > 0 implies x > 0"
    assert [str(need) for need in needs(claim(text)) if need.required] == [
        "the hypotheses hold",
        "the premise x > 1 holds",
        "1..T has two or more members",
        "t..T has two or more members",
        "1..n has two or more members",
    ]


@pytest.mark.parametrize(
    "given",
    [
        "x[0] == 1; forall t in 1..T: x[t] == (1 + sqrt(1 + 4*x[t - 1]^2))/2",
        "T >= 3; x[0] == 1; forall t in 1..T: x[t] == log(1 + x[t - 1])",
        "T >= 30; x[0] == 1; x[1] == 1; forall t in 2..T: x[t] == x[t - 1] + x[t - 2]",
        "k >= 4; T == 2^k - 1; forall t in 1..T: x[t] > t",
        "T >= 7; forall t in 1..T: x[t] > 0; sum(t in 1..T: x[t]) == 1",
        "T >= 3; forall t in 1..T - 1: 0 < x[t] < x[t + 1] < 1",
    ],
)
def test_a_case_is_found_unaided_and_its_printed_values_meet_the_hypotheses(given):
    statement = claim(f"sum(t in 1..T: x[t]^2) >= 0 | {given}")
    survey = surveyed(statement)
    values = {name: parse_term(text) for name, text in survey.points[0].items()}
    point = values | {"x": lambda t: values.get(f"x[{t}]", 0)}
    assert survey.suffices and values["T"].value >= 2
    assert {evaluate(given, point) for given in statement.given} == {Truth.TRUE}


@pytest.mark.parametrize(
    ("given", "exists"),
    [
        ("forall integer t: x[t] > 0", True),
        ("x[0] == 3; forall integer t: t >= 0 implies x[t + 1] == x[t]^2 + t", True),
        ("T >= 10^6; forall t in 1..T: x[t] > 0", True),
        ("exists real y: y^2 == x[1] and y > 5", True),
        # Each of these holds at the few indices that the search looks at.
        ("forall integer t: 0 < x[t] and (t > 50 implies x[t] < 0)", False),
        ("x[0] == 0; forall integer t: t >= 0 implies x[t + 1] == x[t] + 1/(t - 90)", False),
        ("forall integer t: x[t] == 1/(t - 90)", False),
    ],
)
def test_a_hypothesis_about_every_index_must_hold_at_every_index(given, exists):
    statement = claim(f"sum(t in 1..T: x[t]^2) >= 0 | {given}")
    assert surveyed(statement, efforts=1 + exists).suffices is exists


@pytest.mark.parametrize(
    ("text", "cause", "culprits"),
    [
        ("forall t in T..1: Phi[t] <= 0 | T >= 2", "the range T..1 is empty", 1),
        ("forall t in 1..T: a[t] < 0 | T == 0", "the hypotheses force T = 0", 1),
        ("not (exists t in 1..T: a[t] < 0) | T == 0", "the hypotheses force T = 0", 1),
        ("x > 1 and x < 0 implies x == 7", "the premise x > 1 and x < 0 never holds", 0),
        ("forall t in 1..T: a[t] < 0 implies a[t] == 7 | forall t in 1..T: a[t] > 0", "a[t] < 0 never", 1),
        ("T <= 0 implies forall t in 1..T: a[t] < 0 | T >= 0", "the premise force T = 0", 0),
        ("T <= 0 | y > 0; T >= 0; forall t in 1..T: a[t] < a[t]", "the hypotheses force T = 0", 1),
        ("n <= 1 | n >= 1; forall i, j in 1..n: i == j", "the hypotheses force n = 1", 2),
        ("n >= 1 | n >= 1; forall i in 1..n: w[i] == 1; sum(i in 1..n: w[i]) == 1", "force n = 1", 2),
        ("(forall t in 1..T: a[t] < a[t]) implies T <= 0", "the premise force T <= 0", 0),
        ("T >= 0 | T >= 1; forall t in 1..T: eta[t] == 1/log(t)", "contradict each other", 2),
    ],
)
def test_a_claim_without_a_real_case_is_vacuous(text, cause, culprits):
    found = decide(claim(text), Budget(AMPLE))
    assert (found.verdict, len(found.culprits)) == ("vacuous", culprits) and cause in found.fault
    assert check(found.certificate)[-1].claim is FALSE


@pytest.mark.parametrize(
    "text",
    [
        "sum(t in 1..T: a[t]) == 0 | T == 0",
        "forall t in 1..T: a[t] == a[1] | T == 1",
        "T == 1 implies sum(t in 1..T: 1) <= 1",
        "sum(i in 1..1: a[i]) == a[1]",
    ],
)
def test_plain_hypotheses_may_keep_a_range_small(text):
    assert decide(claim(text), Budget(AMPLE)).verdict == "proved"


def test_an_example_gives_the_case_that_the_search_lacks_and_a_wrong_one_does_not():
    statement = claim("x[0] > 0 | forall integer t: x[t] >= t^4 + 1")
    assert not surveyed(statement, efforts=1).suffices
    assert surveyed(statement, "x[t] = t^4 + 1", efforts=1).points == ({"x[i]": "i^4 + 1"},)
    wrong = surveyed(statement, "x[t] = t^4", efforts=1)
    assert not wrong.suffices and "x[t] >= t^4 + 1" in wrong.remarks(Budget(AMPLE))[0]


def test_every_library_theorem_collapses_once_a_hypothesis_forces_the_smallest_size():
    chance, bent = random.Random(0), 0
    for entry in map(library().entry, library().blocks):
        statement = entry.outline.statement
        ranges = [need.range for need in needs(statement) if need.range and not need.path]
        ranges = [each for each in ranges if each.high.symbols]
        if ranges and not entry.repair:
            low, high, _ = span = chance.choice(ranges)
            index = fresh("i", True, statement.claim, *statement.given)
            smallest = bind("forall", index, implies(between(low, index, high), index <= low))
            given = list(statement.given or [smallest])
            given[place] = make("and", given[place := chance.randrange(len(given))], smallest)
            survey = Survey(statement._replace(given=tuple(given)), entry.outline.examples)
            survey.advance(0, Budget(0.03))
            survey.missing = [need for need in survey.missing if need == Need((), span, 2)]
            assert not survey.suffices and survey.collapse(Hints(), Budget(2)), (entry.outline.name, span)
            bent += 1
    assert bent >= 30


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("sum(i in n..1: w[i]) <= 0 | n >= 2", "vacuous"),
        ("forall t in T..1: 2^t <= 2 | T >= 1", "vacuous"),
        ("forall i in 1..n: sum(j in n..i: 1) <= 1 | n >= 1", "vacuous"),
        ("forall i in 1..n: sum(j in i..1: 1) <= 1 | n >= 1", "vacuous"),
        ("sum(i in 1..2, j in i + 1..2: w[j]) <= w[2]", "proved"),
        ("sum(i in 1..n: w[i]^2) - sum(i in n + 1..0: w[i]^2) >= 0 | n >= 1", "proved"),
        ("sum(i in n..1: w[i]) == 0 | n >= 2", "proved"),
        ("sum(i in 1..n: w[i]) <= 0 | n == 0", "proved"),
        ("sum(i in 1..n: i) == n*(n + 1)/2", "refuted"),
    ],
)
def test_a_range_that_runs_backward_proves_nothing_by_accident(text, verdict):
    assert decide(claim(text), Budget(5)).verdict == verdict
