import os
import shutil
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest

from deltaphi.adversaries import VictimError, worst_case
from deltaphi.adversaries.search import workers
from deltaphi.reference.errors import AlgorithmError, InputError
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.running import run

# The searches end by their number of tries, so the machine's speed does not matter.
PATIENT = {"seconds": 600, "jobs": 1}


def assert_replays(algorithm, found):
    again = run(algorithm, found.instance)
    assert (again.cost, again.optimum.value) == (found.cost, found.optimum)


@pytest.mark.parametrize(
    ("name", "size", "options", "tries", "ratio"),
    [
        ("round-robin", 8, {}, 8000, 2.84),
        ("set-cover", 4, {}, 4000, 2.23),
        ("Fifo", 4, {}, 300, 3),
        ("softmax-greedy", 2, {"target": "5/2"}, 1000, 1.9),
        ("softmax-greedy", 8, {"target": 1}, 1500, 3.98),
        ("softmax-greedy", 8, {}, 1500, 4.5),
        ("LeastLoaded", 6, {}, 1500, 5.9),
        ("softmax-greedy", 1, {}, 20, 1),
        ("covering-lp", 3, {"delta": "1/2"}, 30, 1),
    ],
)
def test_the_search_reaches_a_high_ratio_that_replays(load, name, size, options, tries, ratio):
    algorithm = load(name, **options)
    found = worst_case(algorithm, size, tries=tries, **PATIENT)
    assert found.ratio.lower >= ratio
    assert_replays(algorithm, found)
    if name == "round-robin":
        assert len(found.instance) == size
        assert max(time.denominator for time in found.instance.sizes) <= 10**5


@pytest.mark.parametrize(
    ("name", "events", "regret"), [("halving", None, 2), ("multiplicative-weights", 1, "3/2")]
)
def test_for_experts_the_search_maximises_regret(name, events, regret):
    assert worst_case(name, 4, events=events, tries=1500, **PATIENT).regret.lower == Fraction(regret)


def test_one_process_repeats_its_search():
    first, second = (worst_case("set-cover", 5, tries=200, seed=7, **PATIENT) for _ in range(2))
    assert first == second


def test_an_interruption_keeps_the_best_so_far():
    scores = []

    def interrupt(tried, best):
        scores.append(best)
        if tried > 100:
            raise KeyboardInterrupt

    found = worst_case("set-cover", 4, seconds=600, jobs=2, progress=interrupt)
    assert found.stopped == "interrupted"
    assert float(found.ratio.lower) >= scores[-1] > 1


def test_leaving_ends_a_worker_that_is_in_the_middle_of_sending_its_result(monkeypatch):
    monkeypatch.setattr(workers, "run_climb", lambda algorithm, size: (os.getpid(), bytes(size)))
    with workers.local_workers(load_algorithm("srpt"), 1) as started:
        started.start(0)
        while not (results := started.finished(600)):
            pass
        started.start(10**7)
        assert started.finished(600) == []
    with pytest.raises(ProcessLookupError):
        os.kill(results[0][0], 0)


def test_a_failing_victim_leaves_an_instance_that_replays_the_failure(load):
    with pytest.raises(VictimError, match="no room") as caught:
        worst_case(load("Crowded"), 5, **PATIENT)
    with pytest.raises(AlgorithmError, match="no room"):
        run(load("Crowded"), caught.value.instance)


def test_a_victim_that_ends_its_process_is_reported(load):
    with pytest.raises(InputError, match="hangs, ends its process"):
        worst_case(load("Exits"), 3, **PATIENT)


def test_a_budget_that_fits_no_instance_is_reported(load):
    with pytest.raises(InputError, match="declined all"):
        worst_case(load("covering-lp-feasibility", budget="1/2"), 2, tries=10, **PATIENT)


def test_a_class_that_cannot_be_pickled_runs_in_a_fork_and_is_refused_beside_threads(load):
    class Local(load("Fifo").factory.func):
        lock = threading.Lock()

    assert worst_case(load_algorithm(Local), 3, tries=5, **PATIENT).tried >= 5
    with ThreadPoolExecutor(1) as pool, pytest.raises(InputError, match="cannot be sent to another process"):
        pool.submit(worst_case, load_algorithm(Local), 3).result()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 0}, "the size must be from 1"),
        ({"seconds": float("nan")}, "positive number of seconds"),
        ({"tries": 0}, "tries must be at least 1"),
        ({"jobs": 0}, "processes must be from 1"),
        ({"events": 5}, "events are its jobs"),
        ({"cluster": " "}, "address is empty"),
        ({"cluster": " ", "jobs": 2}, "not both"),
    ],
)
def test_a_senseless_request_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        worst_case("fifo", **{"size": 3, **options})


def test_an_absent_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
            worst_case("fifo", 3, cluster=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


@pytest.fixture(scope="module")
def cluster():
    """Started before any test extends `sys.path`, so its workers cannot import the users' classes."""
    from distributed import LocalCluster

    # Dask serves its status over HTTP even with no dashboard, so that too is kept on the loopback address.
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=quiet
    ) as started:
        yield started


def test_a_failure_on_a_cluster_comes_back_with_its_instance(cluster, load):
    with pytest.raises(VictimError, match="the vote must be") as caught:
        worst_case(load("VotesTwo"), 3, seconds=600, cluster=cluster.scheduler_address)
    assert caught.value.instance.experts == 3


def test_a_problem_that_the_workers_cannot_import_is_sent_to_them(cluster, tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "examples" / "problems" / "selling.py", tmp_path / "far_away.py")
    monkeypatch.syspath_prepend(tmp_path)
    found = worst_case("far_away:RisingPrice", 4, seconds=600, tries=30, cluster=cluster.scheduler_address)
    assert (found.stopped, found.tried >= 30, found.ratio.upper < 0.5) == (None, True, True)


def test_a_cluster_that_loses_a_worker_still_ends_with_a_replayable_instance(cluster, load):
    killed_at = []

    def kill_one(tried, best):
        if tried > 200 and not killed_at:
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
            killed_at.append(tried)

    algorithm = load("Fifo")
    found = worst_case(
        algorithm, 4, seconds=600, tries=1500, cluster=cluster.scheduler_address, progress=kill_one
    )
    assert killed_at[0] < 1500 <= found.tried
    assert found.stopped is None
    assert found.ratio.lower > 2
    assert_replays(algorithm, found)


def test_losing_the_scheduler_keeps_the_best_so_far(cluster):
    def close(tried, best):
        cluster.close()

    found = worst_case("set-cover", 3, seconds=600, cluster=cluster.scheduler_address, progress=close)
    assert "failed" in found.stopped
    assert_replays("set-cover", found)
