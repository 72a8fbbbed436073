"""A problem that is defined wrongly gets an error that names the call and the cause."""

import re
from dataclasses import dataclass, make_dataclass
from fractions import Fraction

import pytest
from migration import Counter, Migration

from deltaphi import InputError, Interval, Player, Problem, load_algorithm, optimum, run
from deltaphi.reference import AlgorithmError, InstanceError, ProblemError, RequestInstance
from deltaphi.reference.optima import dynamic


def player_of(**members):
    class Stays(Player):
        problem = type("Bent", (Migration,), members)

        def decide(self, request):
            return 0

    return Stays


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"step": Problem.step}, "Bent must define step(self, at, request, decision)"),
        ({"requests": Problem.requests}, "Bent must define requests(self)"),
        ({"start": lambda self: [0]}, "Bent.start() gave the configuration [0], which cannot be hashed"),
        ({"step": lambda *_: ({1}, 0)}, "Bent.step(0, 1, 0) gave the configuration {1}, which cannot be"),
        ({"step": lambda *_: (0, 0.5)}, "Bent.step(0, 1, 0) gave the cost 0.5, a float"),
        ({"step": lambda *_: 1}, "must return the next configuration and the cost, not 1"),
        ({"step": lambda *_: 1 // 0}, "Bent.step(0, 1, 0) raised ZeroDivisionError"),
        ({"decisions": lambda *_: []}, "Bent.decisions(0, 1) allows no decision"),
        ({"decisions": lambda *_: None}, "Bent.decisions(0, 1) gave a wrong answer: expected a list"),
        ({"decisions": lambda self, at, _: [0, 1] * (1 - at)}, "Bent.decisions(1, 1) allows no decision"),
        ({"requests": lambda self: [0.5, 1]}, "0.5 is a float"),
        ({"requests": lambda self: []}, "allows no request"),
        ({"maximize": True}, "the switch is maximise = True"),
        ({"__annotations__": {"cap": int}, "cap": 1}, "write @dataclass(frozen=True) above it"),
        ({"step_in_place": lambda *_: 0}, "must return a frozenset or a tuple"),
        ({"optimum": lambda self, requests: [0]}, "one decision for each request"),
        ({"optimum": lambda self, requests: [2, 2]}, "step 1: the decision 2 is illegal"),
        ({"optimum": lambda self, requests: [1, 0]}, "Bent.optimum wrongly gives 7"),
        ({"optimum": lambda *_: [0, 0], "certify": lambda *_: 3}, "gives the bound 3, but 2 is attained"),
    ],
)
def test_a_fault_of_the_problem_is_named(members, message):
    with pytest.raises(ProblemError, match=re.escape(message)):
        run(player_of(**members), [1, 1])


@pytest.mark.parametrize(
    ("name", "message"), [("start", "hides Problem.start"), ("maximise", "without a type")]
)
def test_a_field_may_not_hide_a_member_of_problem(name, message):
    bent = make_dataclass("Bent", [(name, int, 0)], bases=(Migration,), frozen=True)
    with pytest.raises(ProblemError, match=message):
        optimum([0], bent)


def test_a_request_outside_the_domain_is_refused_with_its_place():
    with pytest.raises(InstanceError, match=r"requests\[1\]: '2' is not one of 0, 1"):
        run(Counter, [0, 2])


@pytest.mark.parametrize(
    ("decision", "message"), [(2, "'2' is not one of 0, 1"), (1.0, "1.0 is a float"), (None, "is illegal")]
)
def test_an_illegal_decision_is_the_algorithms_fault(decision, message):
    wrong = type("Wrong", (Counter,), {"decide": lambda self, request: decision if request else 0})
    with pytest.raises(AlgorithmError, match=f"step 2: .*{message}"):
        run(wrong, [0, 1])


def test_past_the_limit_the_optimum_says_how_to_supply_one(monkeypatch):
    monkeypatch.setattr(dynamic, "MAX_CONFIGURATIONS", 50)
    remembering = player_of(start=lambda self: (), step=lambda self, at, request, to: ((*at, to), 0))
    assert run(remembering, [0] * 5).optimum.value.upper == 0
    with pytest.raises(InputError, match=r"more than 50 configurations.*optimum\(self, requests\)"):
        run(remembering, [0] * 6)
    with pytest.raises(InputError, match=r"more decisions than.*optimum\(self, requests\)"):
        run(player_of(decisions=lambda *_: Interval(0, 1)), [0])


def test_a_field_that_is_set_wins_over_the_instance():
    instance = RequestInstance(Migration(weight=9), [1, 1])
    assert run(load_algorithm(Counter, patience=1), instance).cost.lower == 10
    assert run(load_algorithm(Counter, patience=1, weight=2), instance).cost.lower == 3


@dataclass(frozen=True)
class Typed(Migration):
    share: Fraction = 1
    sizes: tuple[int, ...] = ()
    metric: tuple[tuple[Fraction, ...], ...] | None = None
    label: str = "a"
    round_trip: bool = False


class Tuned(Counter):
    problem = Typed

    def __init__(self, setting, rate=0.1, depth=2, mode="lazy", key=len):
        self.given = (rate, depth, mode)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("weight", "4.0", 4),
        ("share", "2", Fraction(2)),
        ("sizes", "1, 2", (1, 2)),
        ("metric", '[[0, "1/2"], [0.5, 0]]', ((0, Fraction(1, 2)), (Fraction(1, 2), 0))),
        ("metric", "none", None),
        ("label", "7", "7"),
        ("round_trip", "True", True),
    ],
)
def test_a_field_is_read_as_its_type_and_reads_back(name, text, value):
    setting = load_algorithm(Tuned, {name: text}).setting
    assert (getattr(setting, name), type(getattr(setting, name))) == (value, type(value))
    stored = RequestInstance(setting, [0]).to_json()
    assert RequestInstance.for_problem(stored, Typed, {}).setting == setting


def test_an_option_has_any_name_and_the_kind_of_its_default():
    assert load_algorithm(Tuned).factory(None).given == (Fraction(1, 10), 2, "lazy")
    tuned = load_algorithm(Tuned, {"rate": "1/3", "depth": "3", "mode": "eager"})
    assert tuned.factory(None).given == (Fraction(1, 3), 3, "eager")
    assert tuned.to_json()["options"] == {"rate": "1/3", "depth": "3", "mode": "eager"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"wieght": "2"}, "does not take wieght; it takes patience, weight"),
        ({"weight": "1/2"}, "weight: expected a whole number, not 1/2"),
        ({"patience": "soon"}, "patience: 'soon' is not a number"),
    ],
)
def test_a_wrong_name_or_value_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        load_algorithm(Counter, given)
