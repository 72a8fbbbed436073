import ast
import io
import os
import subprocess
import sys
from pathlib import Path

from deltaphi.proofs import kernel
from deltaphi.proofs.kernel.__main__ import main

FOLDER = Path(__file__).with_name("version-1")
STORED = sorted(FOLDER.glob("*.json"))
# What `python -m` does, followed by a list of the modules that it brought in.
ENTRY = """
import atexit, runpy, sys
before = {name for name in sys.modules if name != "deltaphi"}
atexit.register(lambda: print(*sys.modules.keys() - before, file=sys.stderr))
runpy.run_module("deltaphi.proofs.kernel", run_name="__main__")
"""


def run(monkeypatch, *paths):
    monkeypatch.setattr(sys, "argv", ["kernel", *map(str, paths)])
    return main()


def test_the_entry_point_prints_what_is_proved_and_imports_no_third_party_package():
    command = [sys.executable, "-X", "utf8", "-c", ENTRY, *STORED]
    finished = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert finished.stdout == (FOLDER / "statements.txt").read_text(encoding="utf-8")
    outside = {name for name in finished.stderr.split() if name.split(".")[0] not in sys.stdlib_module_names}
    assert {name for name in outside if ".kernel" not in name} == {"deltaphi", "deltaphi.proofs"}


def test_the_entry_point_is_silent_on_a_closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "deltaphi.proofs.kernel", *STORED]
    finished = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert finished.stderr == b""


def test_the_kernel_has_no_assert():
    trees = [ast.parse(path.read_bytes()) for path in Path(kernel.__file__).parent.glob("*.py")]
    assert trees and not any(isinstance(node, ast.Assert) for tree in trees for node in ast.walk(tree))


def test_the_exit_code_tells_of_the_worst_file(tmp_path, monkeypatch, capsys):
    cut, missing = tmp_path / "cut.json", tmp_path / "missing.json"
    cut.write_bytes(STORED[0].read_bytes()[:-20])
    assert run(monkeypatch, cut, FOLDER / "absolute.json") == 1
    printed = capsys.readouterr()
    assert printed.out == "proved: absolute\n  show abs(x) >= 0\n"
    assert printed.err.startswith(f"{cut}: rejected: not valid JSON")
    assert run(monkeypatch, missing, cut) == 2
    assert capsys.readouterr().err.startswith(f"{missing}: No such file")


def test_a_terminal_without_greek_gets_code_points(monkeypatch):
    monkeypatch.setattr(sys, "stdout", terminal := io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    assert run(monkeypatch, FOLDER / "absurd.json") == 0
    terminal.seek(0)
    assert r"0 < \u03b7 < -1" in terminal.read()
