import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from operator import methodcaller

import pytest

from deltaphi.reference.processes import OUT_OF_MEMORY, OUT_OF_TIME, Ended, isolated

AMPLE = 600
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")


def events(work, seconds=AMPLE):
    return [event for _, event in isolated([work], seconds)]


def test_messages_arrive_whole_and_in_order_for_each_piece():
    def work(size, send):
        send("x" * size)
        send(size)

    found = list(isolated([partial(work, 5_000_000), partial(work, 1)], AMPLE, jobs=2))
    for position, size in enumerate((5_000_000, 1)):
        assert [event for sender, event in found if sender == position] == ["x" * size, size, Ended()]


def test_work_that_never_returns_to_python_is_stopped():
    assert events(lambda _: sum(range(10**18)), 0.1) == [OUT_OF_TIME]


def test_no_piece_sees_what_another_did():
    seen = []

    def work(send):
        seen.append(1)
        send(len(seen))

    assert [event for _, event in isolated([work, work], AMPLE)] == [1, Ended(), 1, Ended()]


def test_an_error_or_a_crash_ends_only_its_own_piece():
    assert events(lambda _: 1 / 0)[0].cause == "ZeroDivisionError: division by zero"
    assert "died" in events(lambda _: os.kill(os.getpid(), signal.SIGKILL))[0].cause


@linux_only
def test_memory_is_limited():
    assert events(lambda _: bytearray(3 << 30)) == [OUT_OF_MEMORY]


def test_closing_early_leaves_no_process():
    with closing(isolated([lambda send: (send(os.getpid()), time.sleep(AMPLE))], AMPLE)) as running:
        _, child = next(running)
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


def test_without_fork_the_work_is_pickled_to_a_new_interpreter(monkeypatch):
    monkeypatch.delattr(os, "fork")
    assert events(methodcaller("__call__", "hello")) == ["hello", Ended()]


SCRIPT = """
import os, sys
from deltaphi.reference.processes import isolated
kept = os.dup(1)
for _, event in isolated([lambda send: (send("started"), sum(range(10**18)))], 10**5):
    print(event, flush=True)
"""


@linux_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_child_ends_with_its_parent_which_needs_no_main_guard(stop, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        assert parent.stdout.readline() == b"started\n"
        parent.send_signal(stop)
        # The child holds the pipe open through `kept`, so the pipe closes only when both have ended.
        assert parent.communicate(timeout=AMPLE)[0] == b""
