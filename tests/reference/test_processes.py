import importlib.util
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial
from operator import methodcaller

import pytest

from deltaphi.reference.processes import OUT_OF_MEMORY, OUT_OF_TIME, Ended, isolated, starting
from deltaphi.reference.processes.starting import can_fork

AMPLE = 600
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")


@pytest.fixture(params=["fork", "nursery"])
def either_start(request, monkeypatch):
    monkeypatch.setattr(starting, "can_fork", lambda: request.param == "fork")


def events(work, seconds=AMPLE, **options):
    return [event for _, event in isolated([work], seconds, **options)]


def test_messages_arrive_whole_and_in_order_for_each_piece(either_start):
    def work(size, send):
        send("x" * size)
        send(size)

    found = list(isolated([partial(work, 5_000_000), partial(work, 1)], AMPLE, jobs=2))
    for position, size in enumerate((5_000_000, 1)):
        assert [event for sender, event in found if sender == position] == ["x" * size, size, Ended()]


def test_work_that_never_returns_to_python_is_stopped(either_start):
    assert events(lambda _: sum(range(10**18)), 0.1) == [OUT_OF_TIME]


def test_no_piece_sees_what_another_did(either_start):
    seen = []

    def work(send):
        seen.append(1)
        send(len(seen))

    assert [event for _, event in isolated([work, work], AMPLE)] == [1, Ended(), 1, Ended()]


def test_an_error_or_a_crash_ends_only_its_own_piece(either_start):
    assert events(lambda _: 1 / 0)[0].cause == "ZeroDivisionError: division by zero"
    assert "died" in events(lambda _: os.kill(os.getpid(), signal.SIGKILL))[0].cause


@linux_only
def test_memory_is_limited(either_start):
    assert events(lambda _: bytearray(3 << 30)) == [OUT_OF_MEMORY]


def test_closing_early_leaves_no_process(either_start):
    with closing(isolated([lambda send: (send(os.getpid()), time.sleep(AMPLE))], AMPLE)) as running:
        _, child = next(running)
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


def test_without_fork_the_work_is_pickled_to_a_new_interpreter(monkeypatch):
    monkeypatch.delattr(os, "fork")
    assert events(methodcaller("__call__", "hello")) == ["hello", Ended()]


def test_the_limit_on_processor_time_stops_work_but_not_waiting(either_start):
    assert events(lambda _: sum(range(10**18)), processor_seconds=0.05) == [OUT_OF_TIME]
    assert events(lambda _: time.sleep(0.3), processor_seconds=0.2) == [Ended()]


def test_a_lock_that_another_thread_holds_is_not_inherited(monkeypatch):
    monkeypatch.setattr(starting, "can_fork", can_fork)
    importing, done = threading.Event(), threading.Event()

    class Slow:
        def find_spec(self, name, *_):
            if name == "colorsys":
                return importlib.util.spec_from_loader(name, self)
            return None

        def create_module(self, _):
            return None

        def exec_module(self, _):
            importing.set()
            done.wait()

    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    monkeypatch.setattr(sys, "meta_path", [Slow(), *sys.meta_path])
    (other := threading.Thread(target=importlib.import_module, args=["colorsys"])).start()
    try:
        importing.wait()
        assert events(lambda send: send(__import__("colorsys").ONE_THIRD), 20) == [1 / 3, Ended()]
    finally:
        done.set()
        other.join()
        del sys.modules["colorsys"]


def test_a_child_of_the_nursery_has_the_present_folder_and_environment(tmp_path, monkeypatch):
    monkeypatch.setattr(starting, "can_fork", lambda: False)
    first = events(lambda send: send(os.getppid()))[0]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLOUR", "red")
    seen = events(lambda send: send((os.getppid(), os.getcwd(), os.environ["COLOUR"])))[0]
    assert seen == (first, str(tmp_path), "red")


def test_a_nursery_that_died_is_replaced(monkeypatch):
    monkeypatch.setattr(starting, "can_fork", lambda: False)
    os.kill(nursery := events(lambda send: send(os.getppid()))[0], signal.SIGKILL)
    os.waitid(os.P_PID, nursery, os.WEXITED | os.WNOWAIT)
    assert events(lambda send: send(1)) == [1, Ended()]


SCRIPT = """
import sys, threading
from deltaphi.reference.processes import isolated
if sys.argv[1] == "nursery":
    threading.Thread(target=threading.Event().wait, daemon=True).start()
list(isolated([lambda send: (open("pipe", "w"), sum(range(10**18)))], 10**5))
"""


@linux_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("start", ["fork", "nursery"])
def test_a_child_ends_with_its_parent_which_needs_no_main_guard(stop, start, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    os.mkfifo(tmp_path / "pipe")
    command = [sys.executable, tmp_path / "script.py", start]
    with (
        subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as parent,
        open(tmp_path / "pipe", "rb") as held,
    ):
        parent.send_signal(stop)
        # The child alone holds the pipe open, so it closes when the child has ended.
        assert held.read() == b""
