"""`verify --watch` answers each save."""

import signal
import subprocess
import sys

import pytest

from deltaphi.cli.editor.watching import watched_files
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole


def test_each_save_is_verified_and_ends_the_run_before_it(tmp_path):
    file = tmp_path / "my.proof"
    fermat = "integer a, b, c, n\n  given a >= 1 and b >= 1 and c >= 1 and n >= 3\n  show a^n + b^n != c^n"
    file.write_text(f"theorem first\n  show x > 0\ntheorem endless\n  {fermat}\n")
    command = [sys.executable, "-m", "deltaphi.cli", "verify", "--watch", "--timeout", "3600", str(file)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:

        def until(beginning):
            lines = [process.stdout.readline()]
            while not lines[-1].startswith(beginning):
                assert lines[-1], lines
                lines.append(process.stdout.readline())
            return "".join(lines)

        try:
            until("first: refuted")
            write_whole(file, "theorem t\n  show x >\n")
            assert f"error: {file}:2:" in until("watching")
            write_whole(file, "theorem t\n  show 1 > 0\n")
            assert "theorems proved: 1 of 1" in until("watching")
            process.send_signal(signal.SIGINT)
            assert process.stdout.read() == ""
        finally:
            process.kill()


def test_only_files_are_watched_and_there_must_be_one(tmp_path):
    (file := tmp_path / "my.proof").write_text("not yet a theorem")
    assert watched_files(["halving", f"{file}::t::show", str(file)]) == [str(file)]
    for targets, cause in [([], "needs a proof file"), (["mine.proof"], "No such file"), (["/"], "plain")]:
        with pytest.raises(InputError, match=cause):
            watched_files(targets)
