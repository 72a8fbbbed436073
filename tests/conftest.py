import os
import signal
import subprocess
import sys
import threading

import pytest
from hypothesis import HealthCheck, settings

from deltaphi.reference.processes import starting

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
os.environ["DELTAPHI_CACHE"] = ""  # No test reads or writes the user's proofs.
os.environ["DELTAPHI_RAISE_CRASHES"] = "1"  # Otherwise the prover goes on after a bug in one of its methods.
# A run in the background starts with Ctrl-C ignored, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def forking(monkeypatch):
    """Fork beside the idle threads of the test runner too, so that children inherit planted faults."""
    monkeypatch.setattr(
        starting,
        "can_fork",
        lambda: hasattr(os, "fork") and threading.current_thread() is threading.main_thread(),
    )


@pytest.fixture(scope="session")
def deltaphi():
    """Run the command line as a whole process."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "deltaphi.cli", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    return run
