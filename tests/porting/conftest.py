import shutil
import sys
from pathlib import Path

import pytest

from deltaphi.porting import Port

EXAMPLES = Path(__file__).parents[2] / "examples" / "javascript"
# Only the tests of hanging ports may run into a time limit.
PATIENCE = 120


@pytest.fixture(autouse=True)
def patient_commands(monkeypatch):
    monkeypatch.setenv("DELTAPHI_PORT_TIMEOUT", str(PATIENCE))


@pytest.fixture(scope="session")
def javascript():
    with Port(["node", str(EXAMPLES / "port.mjs")], PATIENCE) as port:
        yield port


@pytest.fixture
def doubles():
    with Port(["node", str(EXAMPLES / "doubles.mjs")], PATIENCE) as port:
        yield port


@pytest.fixture
def edited(tmp_path):
    """The JavaScript port with each given piece of text, which must occur once, replaced by the next."""

    def edit(*pieces):
        folder = shutil.copytree(EXAMPLES, tmp_path / "edited", dirs_exist_ok=True)
        for old, new in zip(pieces[::2], pieces[1::2], strict=True):
            files = [folder / "port.mjs", *folder.glob("problems/*.mjs")]
            (path,) = (file for file in files for _ in range(file.read_text().count(old)))
            path.write_text(path.read_text().replace(old, new))
        return Port(["node", str(folder / "port.mjs")], PATIENCE)

    return edit


@pytest.fixture
def scripted():
    """A Python port that greets with every scheduler and halving, and then runs the given code."""

    def script(code, timeout=PATIENCE):
        greeting = '{"protocol":1,"algorithms":["srpt","round-robin","fifo","halving"]}'
        prelude = f"import os, sys, time\ninput()\nprint({greeting!r})\n"
        return Port([sys.executable, "-u", "-I", "-S", "-c", prelude + code], timeout)

    return script
