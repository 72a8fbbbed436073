import importlib
import os
import time

import pytest

from deltaphi.reference.optima import worker

SEARCHES = """
import os, time

def process_id():
    print("a solver's chatter")
    yield os.getpid()

def overrun():
    yield os.getpid()
    time.sleep(3600)

def crash():
    yield 1
    os._exit(9)

def fail():
    yield 1 // 0
"""


@pytest.fixture
def searches(tmp_path, monkeypatch):
    (tmp_path / "sample_searches.py").write_text(SEARCHES)
    monkeypatch.syspath_prepend(tmp_path)
    worker._end_idle_workers()
    yield importlib.import_module("sample_searches")
    worker._end_idle_workers()


def in_an_hour():
    return time.monotonic() + 3600


def test_one_other_process_serves_search_after_search(searches):
    worker.warm_up()
    first, second = (worker.last_answer(in_an_hour(), searches.process_id) for _ in range(2))
    assert first == second != os.getpid()


def test_a_search_that_overruns_is_ended_and_its_last_answer_kept(searches, monkeypatch):
    # The deadline passes once the first answer is in, however slow the machine is.
    worker.last_answer(in_an_hour(), searches.process_id)
    readings = iter([0, 3600])
    monkeypatch.setattr(worker, "monotonic", lambda: next(readings))
    monkeypatch.setattr(worker, "_POLL_SECONDS", 3600)
    process = worker.last_answer(3600, searches.overrun)
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


def test_a_crash_keeps_the_last_answer_and_warns(searches):
    with pytest.warns(RuntimeWarning, match="died"):
        assert worker.last_answer(in_an_hour(), searches.crash) == 1


def test_an_error_in_a_search_reaches_the_caller(searches):
    with pytest.raises(ZeroDivisionError):
        worker.last_answer(in_an_hour(), searches.fail)
