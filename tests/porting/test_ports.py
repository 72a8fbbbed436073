import os
import select
import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest

from deltaphi.adversaries import attack
from deltaphi.porting import SPECIFIED, Port, PortError
from deltaphi.porting.cases import cases_of
from deltaphi.porting.messages import Start
from deltaphi.reference import (
    AlgorithmError,
    ExpertsRunner,
    FlowTimeInstance,
    InputError,
    LossesInstance,
    Program,
    UnsuitableInstanceError,
    load_algorithm,
    run,
)

JOBS = FlowTimeInstance([0, 0, 0], [1, 2, 3])


def outcome(algorithm, instance):
    try:
        result = run(algorithm, instance, with_optimum=False)
    except UnsuitableInstanceError:
        return "unsuitable"
    return result.cost, result.decisions, result.rounded and result.too_small is None


@pytest.mark.parametrize("name", SPECIFIED)
def test_the_javascript_port_gives_the_cost_and_decisions_of_the_reference(javascript, name):
    for case in cases_of(name):
        if len(case.instance) < 100:
            algorithm = load_algorithm(name, exact=case.exact, **case.options)
            assert outcome(javascript.playing(algorithm), case.instance) == outcome(algorithm, case.instance)


def test_shortened_odds_enclose_the_cost_of_the_reference(javascript):
    random = Random(0)
    losses = LossesInstance([Fraction(random.getrandbits(200), 2**200) for _ in range(3)] for _ in range(40))
    ours, theirs = (
        run(algorithm, losses, with_optimum=False)
        for algorithm in ("multiplicative-weights", javascript.playing("multiplicative-weights"))
    )
    assert ours.decisions == theirs.decisions
    assert 0 in ours.cost - theirs.cost
    assert 0 < theirs.cost.upper - theirs.cost.lower < Fraction(1, 10**30)


@pytest.mark.parametrize(
    ("adversary", "victim"),
    [
        ("non-clairvoyant", "round-robin"),
        ("two-experts", "adaptive-weighted-majority"),
        ("halving", "halving"),
        ("load-balancing", "softmax-greedy"),
    ],
)
def test_an_adversary_forces_the_same_cost_from_the_port(javascript, adversary, victim):
    assert attack(adversary, javascript.playing(victim), 8) == attack(adversary, victim, 8)


def test_two_runs_may_share_one_port(javascript):
    runners = [ExpertsRunner(javascript.playing("halving"), 2) for _ in range(2)]
    for outcome, runner in enumerate(runners):
        runner.predict([0, 1])
        runner.reveal(outcome)
    assert [runner.predict([0, 1]) for runner in runners] == [0, 1]


def test_a_scheduler_in_doubles_can_play_but_one_that_overfills_the_machine_cannot(doubles, edited):
    assert outcome(doubles.playing("round-robin"), JOBS)[0].lower == 14
    with edited("ratio(1, active)", "ratio(1)") as port, pytest.raises(AlgorithmError, match="add up to 2"):
        run(port.playing("round-robin"), JOBS)


def test_a_port_may_ask_for_a_wake_up(scripted):
    replies = ["{}", '{"wake":"5"}', '{"shares":{"0":1}}', "{}"]
    with scripted(f"for reply in {replies}: input(); print(reply)") as port:
        assert outcome(port.playing("fifo"), FlowTimeInstance([0], [1]))[0].lower == 6


def test_an_algorithm_that_the_port_lacks_is_refused(doubles):
    with pytest.raises(InputError, match="lacks srpt; its algorithms are: round-robin"):
        doubles.playing("srpt")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("sys.exit(7)", "exited with status 7"),
        ("os.kill(os.getpid(), 9)", "ended by signal 9"),
        ("os.close(1); time.sleep(999)", "closed its standard output"),
        ("print(input())", "echoed its input"),
        ("input(); print('starting...')", "not JSON: 'starting...'"),
        ("input(); os.write(1, b'\\xff\\n')", "not JSON"),
        ("while input(): print('[]')", r"the reply \[\] is malformed"),
        ("while True: print('y')", "not JSON: 'y'"),
        ("while True: os.write(1, b'y' * 65536)", "64 MiB without ending the line"),
        ("input(); os.write(1, b'{}\\n{}\\n'); input()", "more than one line"),
    ],
)
def test_a_broken_port_gets_a_message_with_the_end_of_its_standard_error(scripted, code, message):
    with scripted(f"os.write(2, b'early\\n' * 30000 + b'last words\\n')\n{code}") as port:
        algorithm = port.playing("srpt")
        for _ in range(2):
            with pytest.raises(AlgorithmError, match=rf"(?s){message}.*\| last words"):
                run(algorithm, JOBS)


@pytest.mark.parametrize("code", ["time.sleep(999)", "while True: os.write(2, b'noise' * 999)"])
def test_a_port_that_hangs_without_reading_runs_out_of_time(scripted, code):
    with scripted(code) as port:
        assert port.algorithms
        port.timeout = 0.2
        with pytest.raises(PortError, match=r"did not reply within 0\.2 s"):
            port.ask(Program(((0,),) * 100_000, (Fraction(1),)))


@pytest.mark.parametrize(
    ("greeting", "message"),
    [('{"protocol":2,"algorithms":[]}', "speaks protocol 2"), ("{}", "must greet with a line like")],
)
def test_a_wrong_greeting_is_refused(greeting, message):
    with Port(["echo", greeting], 120) as port, pytest.raises(PortError, match=message):
        port.playing("srpt")


def test_a_command_is_not_given_to_a_shell(tmp_path):
    with pytest.raises(InputError, match=r"cannot start the port .*No such file"):
        Port([f"touch {tmp_path / 'made'}"]).playing("srpt")
    with pytest.raises(InputError, match="a list of words"):
        Port("node port.mjs")
    assert not list(tmp_path.iterdir())


@pytest.fixture
def lifeline(tmp_path):
    """Code for a port that forks and hangs, and a wait for the end of every process that ran it."""
    os.mkfifo(path := tmp_path / "lifeline")
    reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    code = f"held = open({str(path)!r}, 'w')\ninput()\nif os.fork(): print('{{}}')\ntime.sleep(999)"
    yield code, lambda: bool(select.select([reader], [], [], 120)[0]) and os.read(reader, 1) == b""
    os.close(reader)


def test_closing_ends_the_port_and_its_children(scripted, lifeline):
    code, all_ended = lifeline
    with scripted(code) as port:
        port.ask(Start("srpt"))
    assert all_ended()


def test_the_port_and_its_children_end_even_if_deltaphi_is_killed(scripted, lifeline):
    code, all_ended = lifeline
    driver = (
        "import os, sys; from deltaphi.porting import Port; from deltaphi.porting.messages import Start\n"
        "port = Port(sys.argv[1:], 120); port.ask(Start('srpt')); os.kill(os.getpid(), 9)"
    )
    assert (
        subprocess.run([sys.executable, "-c", driver, *scripted(code).command], check=False).returncode == -9
    )
    assert all_ended()
