import json

import pytest
from typer.testing import CliRunner

from deltaphi.cli.app import make_app
from deltaphi.cli.output import progress


@pytest.fixture
def run(tmp_path):
    def invoke(algorithm, content, *options, name="instance.json"):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return CliRunner().invoke(
            make_app(), ["run", algorithm, str(tmp_path / name), *options], catch_exceptions=False
        )

    return invoke


def test_json_gives_rationals_as_strings_and_quantities_as_two_ends(run):
    jobs = {"jobs": [{"release": 0, "size": "3/2"}, {"release": 0, "size": 1}]}
    report = json.loads(run("round-robin", jobs, "--json", "--decisions").stdout)
    assert report["cost"] == {"lower": "9/2", "upper": "9/2"}
    assert (report["optimum"]["lower"], report["ratio"]["upper"]) == ("7/2", "9/7")
    assert report["decisions"] == ["5/2", "2"]


@pytest.mark.parametrize("rows", ["0.00,1.50\n2.25,10.00", "0.00,1.5\n2.25,10", "0.0,1.50\n2.25,10.000"])
def test_decimals_are_exact_with_a_fixed_or_a_varying_number_of_places(run, rows):
    report = json.loads(
        run("srpt", f"release,size\n{rows}\n", "--json", "--decisions", name="jobs.csv").stdout
    )
    assert report["decisions"] == ["3/2", "49/4"]


def test_votes_are_integers_and_no_audit_skips_the_optimum(run):
    votes = {"predictions": [[1, 0], [1, 0]], "outcomes": [0, 0]}
    report = json.loads(run("weighted-majority", votes, "--json", "--decisions", "--no-audit").stdout)
    assert (report["decisions"], report["optimum"]) == ([1, 0], None)


def test_regret_is_shown_where_a_negative_optimum_gives_no_ratio(run):
    report = json.loads(run("multiplicative-weights", {"losses": [[-1, 1, 1]]}, "--json").stdout)
    assert (report["ratio"], report["regret"]["lower"]) == (None, "4/3")


def test_a_logged_job_of_unknown_size_is_counted_and_has_no_decision(run):
    log = "".join(f"{job} 0 0 {size}" + " -1" * 14 + "\n" for job, size in enumerate([2, -1, 1], 1))
    report = json.loads(run("srpt", log, "--json", "--decisions", name="log.swf").stdout)
    assert (report["skipped"], report["decisions"]) == (1, ["3", None, "1"])


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_result_of_five_thousand_digits_is_read_and_printed_whole(run, options):
    size = "1234567890" * 500 + "/7"
    assert size in run("srpt", {"jobs": [{"release": 1, "size": size}]}, *options).stdout


@pytest.mark.parametrize(
    ("algorithm", "instance", "option", "reason"),
    [
        ("softmax-greedy", {"times": [[3, 2]]}, "--target", "takes at least 2 on every machine"),
        ("covering-lp-feasibility", {"sets": 2, "elements": [[0], [1]]}, "--budget", "costs at least 2"),
    ],
)
def test_too_small_is_an_answer_with_its_reason(run, algorithm, instance, option, reason):
    text, data = (run(algorithm, instance, option, "1", *flags) for flags in ([], ["--json"]))
    assert text.exit_code == data.exit_code == 1
    assert reason in text.stdout
    assert reason in json.loads(data.stdout)["too_small"]


def test_unequal_costs_exit_2_and_name_the_file_and_the_ways_out(deltaphi, tmp_path):
    (tmp_path / "cover.json").write_text('{"sets": 2, "elements": [[0]], "costs": [1, 2]}')
    result = deltaphi("run", "set-cover", "cover.json", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert all(word in result.stderr for word in ("cover.json", "--unit-costs", "covering-lp"))


def test_what_a_users_class_prints_stays_out_of_the_json(deltaphi, tmp_path):
    (tmp_path / "times.json").write_text('{"times": [[3, 2]]}')
    (tmp_path / "chatty.py").write_text(
        "from deltaphi.reference import Balancer\n"
        "class First(Balancer):\n"
        "    def __init__(self, machines): print('hello')\n"
        "    def decide(self, event): return 0\n"
    )
    result = deltaphi("run", "chatty:First", "times.json", "--json", cwd=tmp_path)
    assert json.loads(result.stdout)["ratio"]["lower"] == "3/2"
    assert "hello" in result.stderr


@pytest.mark.parametrize(("delay", "shown"), [(0, "work: 1,000 of 2,000\n"), (float("inf"), "")])
def test_progress_goes_to_standard_error_once_the_delay_is_over(capsys, delay, shown):
    with progress("work", delay) as report:
        report(1000, 2000)
    assert capsys.readouterr() == ("", shown)
