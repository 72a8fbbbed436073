import importlib
import sys
from pathlib import Path

import pytest

from deltaphi.reference.registry import load_algorithm

FOLDER = Path(__file__).parent / "samples"


@pytest.fixture
def load(monkeypatch):
    """Load a reference algorithm, or by its capitalised name a class in samples/attack_victims.py."""
    monkeypatch.setattr(sys, "path", [*sys.path, str(FOLDER)])
    importlib.invalidate_caches()
    return lambda name, **options: load_algorithm(
        f"attack_victims:{name}" if name[0].isupper() else name, **options
    )
