import inspect
import pickle
import re
import sys
from fractions import Fraction

import pytest

from deltaphi import reference
from deltaphi.reference import (
    ALGORITHMS,
    FlowTimeInstance,
    InputError,
    Picker,
    Scheduler,
    Voter,
    load_algorithm,
    run,
)

DEFAULTS = {"exact": False, "speed": 1, "target": None, "budget": None}


@pytest.mark.parametrize("name", ALGORITHMS)
def test_an_algorithm_can_be_sent_to_another_process(name):
    algorithm = load_algorithm(name)
    assert pickle.loads(pickle.dumps(algorithm)).factory.func is algorithm.factory.func


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("weighted-majority", {"epsilon": 0}, "epsilon must be above 0 and at most 1/2, not 0"),
        ("randomized-weighted-majority", {"epsilon": "0.6"}, "at most 1/2, not 3/5"),
        ("multiplicative-weights", {"eta": 1}, "eta must be"),
        ("softmax-greedy", {"epsilon": 1}, "at least 0 and below 1"),
        ("softmax-greedy", {"epsilon": "-1/2"}, "at least 0 and below 1"),
        ("softmax-greedy", {"target": 0}, "target must be above 0"),
        ("covering-lp", {"delta": 1}, "delta must be above 0 and below 1"),
        ("covering-lp-feasibility", {"delta": "1e-9999"}, "delta must be at least 1e-6"),
        ("covering-lp", {"delta": 0}, "delta must be above 0 and below 1"),
        ("covering-lp", {"delta": "1e999999999"}, "delta: the exponent"),
        ("covering-lp", {"delta": 0.1}, "not 0.1"),
        ("covering-lp-feasibility", {"budget": -1}, "budget must be above 0"),
        ("round-robin", {"speed": 0}, "speed must be above 0"),
        ("srpt", {"speed": 2}, "srpt does not take speed"),
        ("weighted-majority", {"eta": "1/4"}, "does not take eta; it takes epsilon"),
        ("halving", {"unit_costs": True}, "no set costs"),
        ("round_robin", {}, "did you mean round-robin?"),
        ("no_such_module:Rule", {}, "cannot import no_such_module"),
        ("rules.py:Rule", {}, "as Python imports it"),
        ("fractions:Rule", {}, "has no class 'Rule'"),
        ("fractions:Fraction", {}, "must say which problem it solves"),
        (type("Slip", (Voter,), {"proofs": "mine.proof"}), {}, "the audit looks for proof = "),
        (Voter, {}, "must define decide and learn"),
    ],
)
def test_a_bad_name_or_option_is_refused_with_its_cause(name, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_algorithm(name, **options)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_class_made_directly_has_the_defaults_of_the_commands(name):
    parameters = inspect.signature(load_algorithm(name).factory.func).parameters
    assert all(parameters[key].default == value for key, value in DEFAULTS.items() if key in parameters)


def test_a_rate_may_be_one_half():
    assert load_algorithm("multiplicative-weights", eta="1/2").options == {"eta": Fraction(1, 2)}


def test_a_default_written_as_a_decimal_counts_as_that_option():
    class Rule(Scheduler):
        decide = None

        def __init__(self, speed=1.5, epsilon=0.3, eta="1/3"):
            self.given = (speed, epsilon, eta)

    algorithm = load_algorithm(Rule)
    assert algorithm.factory().given == (Fraction(3, 2), Fraction(3, 10), Fraction(1, 3))
    assert algorithm.options["speed"] == Fraction(3, 2)


def test_the_least_delta_is_a_millionth():
    assert load_algorithm("covering-lp", delta="1e-6").options == {"delta": Fraction(1, 10**6)}
    with pytest.raises(InputError, match="at least 1e-6"):
        load_algorithm("covering-lp", delta="0.999e-6")


def test_an_option_with_no_default_is_asked_for():
    class Rule(Picker):
        decide = learn = None

        def __init__(self, experts, target):
            pass

    with pytest.raises(InputError, match="needs the option target"):
        load_algorithm(Rule)
    assert load_algorithm(Rule, target=2).options == {"target": 2}


def test_a_class_gets_the_options_that_its_constructor_names():
    class Rule(Picker):
        decide = learn = None

        def __init__(self, experts, eta, epsilon=Fraction(1, 3)):
            self.given = (experts, eta, epsilon)

    assert load_algorithm(Rule).factory(4).given == (4, Fraction(1, 10), Fraction(1, 3))
    assert load_algorithm(Rule, eta="0.25").factory(4).given == (4, Fraction(1, 4), Fraction(1, 3))


def test_a_scheduler_in_the_current_folder_runs_at_any_speed(tmp_path, monkeypatch):
    (tmp_path / "equal_shares.py").write_text(
        "from deltaphi.reference import Arrival, Scheduler, Shares\n"
        "class Equal(Scheduler):\n"
        "    def decide(self, event):\n"
        "        return Shares({event.job: 1} if isinstance(event, Arrival) else {})\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert run(load_algorithm("equal_shares:Equal", speed=2), FlowTimeInstance([0, 0], [1, 3])).decisions == [
        1,
        2,
    ]


def test_every_public_name_resolves():
    assert all(getattr(reference, name) is not None for name in reference.__all__)
    assert not hasattr(reference, "Fraction")
