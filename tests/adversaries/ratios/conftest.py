from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def examples(monkeypatch):
    """Let a test name the examples, as in `problems.migration:Counter`."""
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "examples")
