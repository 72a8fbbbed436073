"""A class that would give a wrong number in silence is refused."""

import sys
from dataclasses import dataclass
from itertools import count

import pytest

from deltaphi import InputError, Player, Problem, falsify, run
from deltaphi.porting import Port, conform

PORT = """
import json, sys
for line in sys.stdin:
    replies = {"hello": {"protocol": 1, "algorithms": [sys.argv[1]]}, "start": {}}
    print(json.dumps(replies.get(json.loads(line)["event"], {"decision": 0})), flush=True)
"""


@dataclass(frozen=True)
class Guessing(Problem):
    def start(self):
        return 0

    def requests(self):
        return [0, 1]

    def decisions(self, at, request):
        return [0, 1]

    def step(self, at, request, guess):
        return 0, int(guess != request)


class Stubborn(Player):
    problem = Guessing

    def decide(self, request):
        return 1


class Fickle(Stubborn):
    made = count()

    def __init__(self, setting):
        self.side = next(self.made) % 2

    def decide(self, request):
        return self.side


def test_a_learn_that_nothing_calls_is_refused():
    class Deaf(Stubborn):
        def learn(self, request):
            self.last = request

    class Listening(Deaf):
        def decide(self, request):
            self.learn(request)
            return self.last

    with pytest.raises(InputError, match="nothing calls learn"):
        run(Deaf, [0])
    assert run(Listening, [0, 1]).decisions == [0, 1]


def test_chance_of_its_own_gives_no_expectation():
    class Secret(Fickle):
        randomized = True

    with pytest.raises(InputError, match="chance of its own"):
        run(Secret, [0, 1])


def test_a_run_that_beats_the_derived_optimum_shows_a_fault_in_the_problem():
    class Lenient(Guessing):
        def decisions(self, at, request):
            return [0]

        def is_legal(self, at, request, guess):
            return True

    with pytest.raises(InputError, match="decisions must list all that is_legal allows"):
        run(type("Bold", (Stubborn,), {"problem": Lenient}), [1])


def test_an_infinite_ratio_breaks_a_bound_on_the_quotient():
    assert falsify(Stubborn, "cost/OPT <= 100", seconds=600, tries=30).counterexample.instance.requests == (
        0,
    )


def test_a_port_is_not_blamed_for_a_class_that_differs_from_itself():
    with (
        Port([sys.executable, "-c", PORT, f"{__name__}:Fickle"]) as port,
        pytest.raises(InputError, match="decides differently in two runs"),
    ):
        conform(port, [Fickle], examples=0)


def test_a_step_that_changes_its_configuration_is_refused():
    class Box:
        guess = 0

    class Changing(Guessing):
        def start(self):
            return Box()

        def step(self, at, request, guess):
            at.guess = guess
            return at, 1

    with pytest.raises(InputError, match="changed its configuration"):
        run(type("Bold", (Stubborn,), {"problem": Changing}), [1])


def test_decisions_without_end_are_refused():
    endless = type("Endless", (Guessing,), {"decisions": lambda *_: count(), "is_legal": lambda *_: True})
    with pytest.raises(InputError, match="yields more than"):
        run(type("Bold", (Stubborn,), {"problem": endless}), [1])
