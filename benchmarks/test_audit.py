"""Whole audits: beside another installation of deltaphi, and on real files with the default limit."""

import json
import subprocess
from pathlib import Path
from random import Random

import pytest
from inputs import random_votes, write_csv

ROUNDS = 3
VOTES = ["--outcome", "Class", "--yes", "democrat", "--missing", "wrong"]
FILES = [
    *[("covering-lp", f"set-cover/{name}.txt", []) for name in ("scp41", "scp42")],
    ("covering-lp-feasibility", "set-cover/scp41.txt", ["--unit-costs"]),
    *[("set-cover", f"set-cover/{name}.txt", ["--unit-costs"]) for name in ("scp42", "scpnrg1", "rail516")],
    ("srpt", "jobs/hpc2n.swf", []),
    ("round-robin", "jobs/hpc2n.swf", ["--speed", "3"]),
    ("softmax-greedy", "machines/u_i_hilo.0", []),
    ("randomized-weighted-majority", "experts/house-votes-84.data", VOTES),
]


def write_votes(path):
    write_csv(path, random_votes(3_000, experts=40))


def write_losses(path):
    random = Random(1)
    rows = [[f"expert{index}" for index in range(40)]]
    rows += [[f"{random.random():.3f}" for _ in range(40)] for _ in range(1_500)]
    path.write_text("".join(",".join(row) + "\n" for row in rows))


@pytest.mark.parametrize(
    ("name", "size", "write", "target"),
    [
        ("weighted-majority", "3,000 steps", write_votes, "4×"),
        ("multiplicative-weights", "1,500 steps of three decimals", write_losses, "8×"),
    ],
)
def test_beside_another_installation(name, size, write, target, request, tmp_path, command, timed, row):
    if not (other := request.config.getoption("--beside")):
        pytest.skip("it needs --beside")
    write(path := tmp_path / "input.csv")
    line = ["run", name, str(path), "--audit-all", "--json"]
    before, theirs = timed(lambda: subprocess.run([other, *line], capture_output=True, check=True).stdout)
    runs = [timed(lambda: command(*line)) for _ in range(ROUNDS)]
    old, new = json.loads(before), json.loads(runs[0][0])
    assert new["audit"]["status"] == "passed" and new["audit"]["checks"] == old["audit"]["checks"]
    assert all(new[key] == old[key] for key in ("cost", "optimum", "guarantee", "holds"))
    row(f"`{name}`, 40 experts, {size}", "--beside", theirs, min(seconds for _, seconds in runs), target)


@pytest.mark.parametrize(("name", "file", "options"), FILES)
def test_the_default_audit_of_a_real_file_is_whole(name, file, options, request, command, timed, table):
    if not (folder := request.config.getoption("--data")):
        pytest.skip("it needs --data")
    printed, seconds = timed(lambda: command("run", name, Path(folder, file), *options, "--json"))
    found = json.loads(printed)["audit"]
    assert found["status"] == "passed"
    cells = {
        "Algorithm": f"`{' '.join([name, *options[:2] * (options is not VOTES)])}`",
        "File": f"`{Path(file).stem}`",
    }
    table(cells | {"Events": f"{found['events']:,}", "Seconds": f"{seconds:.1f}"})
