import re
from fractions import Fraction
from pathlib import Path

import pytest

from deltaphi.porting import SPECIFIED, Reply
from deltaphi.porting.catalogue import dialect_for
from deltaphi.porting.comparison import Tolerance, compare_faults
from deltaphi.porting.messages import Start, decode
from deltaphi.porting.requests import Decide, Reveal
from deltaphi.porting.transcripts import Recorder
from deltaphi.porting.vectors import Step
from deltaphi.reference import Losses, Outcome, UnsuitableInstanceError, load_algorithm
from deltaphi.reference.rules import Rules
from deltaphi.reference.runners.requests import Request

PAGES = Path(__file__).parents[2] / "docs" / "algorithms"


def worked_example(algorithm):
    (block,) = re.findall(r"```transcript\n(.*?)```", (PAGES / f"{algorithm}.md").read_text(), re.DOTALL)
    pairs = re.findall(r"> (.*)\n< (.*)\n", block)
    assert len(pairs) == block.count("\n") / 2 > 1
    return [decode(f'{{"send":{send},"expect":{expect}}}', Step) for send, expect in pairs]


def assert_same(steps, replies):
    for step, reply in zip(steps, replies, strict=True):
        if isinstance(step.send, Start):
            dialect = dialect_for(load_algorithm(step.send.algorithm).problem)
        elif reply.unsuitable is None:
            assert dialect.compare(Tolerance(Fraction(0)), step.send, reply, step.expect) is None, step
        assert compare_faults(reply, step.expect) is None, step


def test_each_specified_algorithm_has_a_page():
    assert {page.stem for page in PAGES.iterdir()} == set(SPECIFIED)


@pytest.mark.parametrize("algorithm", SPECIFIED)
def test_the_worked_example_is_what_the_reference_does(algorithm):
    steps, exchanges = worked_example(algorithm), []
    for event in (step.send for step in steps):
        if isinstance(event, Start):
            loaded = load_algorithm(algorithm, event.setting, **event.options)
            known = event.size if event.setting is None else loaded.setting
            player = Recorder(loaded, () if known is None else (known,), exchanges)
            continue
        shown = [] if isinstance(event, Decide) else [event]
        if isinstance(event, Request | Reveal):
            shown = [Rules(known).requests.read(event.request)]
        try:
            (player.learn if isinstance(event, Outcome | Losses | Reveal) else player.decide)(*shown)
        except UnsuitableInstanceError:
            assert event is steps[-1].send
    assert [exchange.send for exchange in exchanges] == [step.send for step in steps]
    assert_same(steps, [exchange.expect for exchange in exchanges])


@pytest.mark.parametrize("algorithm", SPECIFIED)
def test_the_worked_example_is_what_the_javascript_port_does(algorithm, javascript):
    steps = worked_example(algorithm)
    assert_same(steps, [javascript.ask(step.send)[0] for step in steps])


def test_a_wrong_worked_example_is_noticed():
    with pytest.raises(AssertionError):
        assert_same(worked_example("halving")[:2], [Reply(), Reply(vote=0)])
