import json
import os
from pathlib import Path

INSTANCES = Path(__file__).parents[2] / "examples" / "instances"


def test_json_holds_the_optimum_and_its_certificate(deltaphi):
    result = deltaphi("optimum", INSTANCES / "scp.txt", "--unit-costs", "--json")
    answer = json.loads(result.stdout)
    assert answer["optimum"] == {"lower": "2", "upper": "2"}
    assert (result.returncode, answer["certificate"]["kind"]) == (0, "covering-lp")


def test_a_result_of_5000_digits_is_printed_whole(deltaphi, tmp_path):
    (tmp_path / "job.csv").write_text(f"release,size\n0,{'7' * 5000}\n")
    assert f" {'7' * 5000}\n" in deltaphi("optimum", tmp_path / "job.csv").stdout


def test_unit_costs_are_refused_for_other_problems(deltaphi):
    result = deltaphi("optimum", INSTANCES / "jobs.csv", "--unit-costs")
    assert (result.returncode, result.stdout) == (2, "")
    assert "jobs.csv: --unit-costs is for set cover" in result.stderr


def test_a_small_program_loads_no_solver(deltaphi):
    result = deltaphi(
        "optimum", INSTANCES / "triangle.json", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    )
    assert "3/2" in result.stdout
    assert "optimum.simplex" in result.stderr
    assert "numpy" not in result.stderr
