import inspect
import pickle
import subprocess
import sys
from pathlib import Path

import deltaphi
from deltaphi.proofs import check

HEAVY = {"flint", "highspy", "hypothesis", "jinja2", "lark", "matplotlib", "numpy", "sympy", "typer", "z3"}


def test_importing_every_name_loads_nothing_heavy():
    program = "import sys; from deltaphi import *; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert "deltaphi.reference.problem" in loaded.stdout.split()
    assert not HEAVY & set(loaded.stdout.split())


def test_every_name_leads_to_something_with_a_docstring():
    assert all(getattr(deltaphi, name).__doc__ for name in deltaphi.__all__)
    assert not hasattr(deltaphi, "prove")


def test_the_manual_has_every_name():
    page = (Path(__file__).parents[1] / "docs" / "api.rst").read_text()
    assert [name for name in deltaphi.__all__ if f":: deltaphi.{name}\n" not in page] == ["__version__"]


def test_a_function_can_be_inspected_and_sent_to_another_process():
    assert inspect.signature(deltaphi.check) == inspect.signature(check)
    assert deltaphi.check.__doc__ == check.__doc__
    assert pickle.loads(pickle.dumps(deltaphi.check)) is deltaphi.check
