"""`verify` and `recheck` of the whole library, in units of the time that importing sympy takes."""

import os
import statistics
import subprocess
import sys
import time


def wall_seconds(function, repeats):
    def once():
        start = time.perf_counter()
        function()
        return time.perf_counter() - start

    once()
    return statistics.median(once() for _ in range(repeats))


def test_the_library_against_importing_sympy(command, tmp_path, capsys):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    unit = wall_seconds(
        lambda: subprocess.run([sys.executable, "-c", "import sympy"], check=True, env=environment), 9
    )
    verify = wall_seconds(lambda: command("verify", "--certificates", tmp_path), 3)
    certificates = sorted(tmp_path.glob("*.json"))
    recheck = wall_seconds(lambda: command("recheck", *certificates), 3)
    assert certificates
    with capsys.disabled():
        print(f"\nimport sympy: {unit:.2f} s")
        print(f"verify: {verify:.1f} s, {verify / unit:.0f} imports")
        print(f"recheck of {len(certificates)} certificates: {recheck:.1f} s, {recheck / unit:.1f} imports")
