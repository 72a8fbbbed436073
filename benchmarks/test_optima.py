"""The exact covering LP against QSopt_ex (`esolver`) and GLPK (`glpsol --xcheck`), as whole processes."""

import json
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest
from inputs import random_program

from deltaphi.reference.readers import read_instance, write_instance

# A peer is stopped after this long, and the ratio shown is then too low.
PEER_SECONDS = 40

pytestmark = pytest.mark.skipif(
    not (shutil.which("esolver") and shutil.which("glpsol")), reason="needs qsopt-ex and glpk-utils"
)


def write_program(path, instance):
    objective = "\n + ".join(f"{cost} x{index}" for index, cost in enumerate(instance.costs))
    rows = ["\n + ".join(f"x{index}" for index in row) for row in instance.elements]
    constraints = "".join(f" e{element}: {row} >= 1\n" for element, row in enumerate(rows))
    path.write_text(f"Minimize\n cost: {objective}\nSubject To\n{constraints}End\n")


def finishes(line):
    try:
        subprocess.run(line, capture_output=True, check=True, timeout=PEER_SECONDS)
    except subprocess.TimeoutExpired:
        return False
    return True


@pytest.fixture
def race(benchmark, timed, command, row, tmp_path):
    def race(name, instance, *arguments):
        program, solution = tmp_path / "cover.lp", tmp_path / "cover.sol"
        write_program(program, instance)
        peers = {
            "esolver": timed(lambda: finishes(["esolver", "-O", solution, "-L", program])),
            "glpsol": timed(lambda: finishes(["glpsol", "--xcheck", "--lp", program])),
        }
        runs = []
        benchmark.pedantic(
            lambda: runs.append(timed(lambda: command("optimum", "--json", *arguments))), rounds=3
        )
        output, ours = min(runs, key=lambda run: run[1])
        value = json.loads(output)["optimum"]
        assert value["lower"] == value["upper"]
        if peers["esolver"][0]:
            stated = next(line for line in solution.read_text().splitlines() if "Value =" in line)
            assert Fraction(stated.partition("=")[2]) == Fraction(value["lower"])
        peer, (finished, theirs) = min(peers.items(), key=lambda entry: entry[1][1])
        target = "2×" if theirs > 1 else "none"
        row(f"Exact LP, {name}", peer if finished else f"{peer}, stopped", theirs, ours, target)

    return race


@pytest.mark.parametrize(
    ("elements", "sets", "size", "dearest"),
    [
        (500, 5000, 10, 1),
        (1000, 10_000, 20, 100),
        (500, 60_000, 7, 2),
        # The peers need little more than a second for these, so start-up weighs most.
        (600, 6000, 50, 100),
        (2400, 2400, 10, 100),
        (200, 30_000, 10, 100),
        (100, 15_000, 30, 3),
    ],
)
def test_random_program(race, tmp_path, elements, sets, size, dearest):
    instance = random_program(elements, sets, size, dearest)
    write_instance(tmp_path / "cover.json", instance)
    race(f"random {elements:,} × {sets:,}, costs to {dearest}", instance, tmp_path / "cover.json")


@pytest.mark.parametrize(
    ("name", "costs"), [("scpc1", "unit"), ("rail516", "given"), ("scpnrg1", "given"), ("scpnrg1", "unit")]
)
def test_published_program(race, request, name, costs):
    if not (folder := request.config.getoption("--data")):
        pytest.skip("needs --data")
    path = Path(folder, "set-cover", f"{name}.txt")
    instance = read_instance(path)
    if costs == "unit":
        race(f"`{name}`, unit costs", instance.with_unit_costs(), path, "--unit-costs")
    else:
        race(f"`{name}`", instance, path)
