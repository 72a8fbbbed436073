import json
import sys
from fractions import Fraction

import pytest
from typer.testing import CliRunner

from deltaphi.adversaries import attack, exchanges
from deltaphi.adversaries.problems.flow_time.exchange import random_schedule
from deltaphi.cli.app import make_app
from deltaphi.cli.plotting import figure, plot
from deltaphi.reference import (
    ExpertsInstance,
    FlowTimeInstance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
    Voter,
    load_algorithm,
    run,
)
from deltaphi.reference.errors import InputError

JOBS = FlowTimeInstance([0, 1], [3, 1])


def rectangles(axes):
    return [tuple(path.get_extents().extents.round(9)) for path in axes.collections[-1].get_paths()]


def test_a_schedule_shows_each_share_and_the_area_of_active_jobs_is_the_cost():
    shared, _, active = figure(run("round-robin", JOBS)).axes
    assert rectangles(shared) == [
        (0, -0.45, 1, 0.45),
        (1, -0.225, 3, 0.225),
        (1, 0.775, 3, 1.225),
        (3, -0.45, 4, 0.45),
    ]
    areas = [
        (line.get_ydata()[:-1] * (line.get_xydata()[1:, 0] - line.get_xydata()[:-1, 0])).sum()
        for line in active.lines
    ]
    assert areas == [6, 5]


def test_a_long_log_shows_each_jobs_flow_time_by_its_size():
    _, waits = figure(run("srpt", FlowTimeInstance([0] * 50, [0, *[1] * 49]))).axes
    assert waits.lines[0].get_xydata().tolist() == [[1, done] for done in range(1, 50)]


def test_loads_are_stacked_on_their_machines():
    online, best = figure(
        run("softmax-greedy", LoadBalancingInstance([[1, None], [None, 4], [2, None]]))
    ).axes
    assert rectangles(online) == rectangles(best) == [(-0.4, 0, 0.4, 1), (0.6, 0, 1.4, 4), (-0.4, 1, 0.4, 3)]


def test_a_cover_shows_its_sets_and_its_coverage():
    bought, covered = figure(run("set-cover", SetCoverInstance(3, [[0, 1], [1]]))).axes
    assert bought.lines[0].get_xydata().tolist() == [[0, 0.5], [1, 1]]
    assert list(covered.lines[0].get_ydata()) == [1, 1.5]


@pytest.mark.parametrize(
    "result",
    [
        run(
            load_algorithm("randomized-weighted-majority", epsilon="1/2"),
            ExpertsInstance([[0, 1]] * 2, [1] * 2),
        ),
        run(load_algorithm("multiplicative-weights", eta="1/2"), LossesInstance([[1, 0]] * 2)),
    ],
    ids=["votes", "losses"],
)
def test_weights_move_to_the_better_expert_and_the_line_ends_at_the_regret(result):
    weights, behind = figure(result).axes
    assert weights.collections[0].get_label() == "expert 1"
    assert [1, pytest.approx(2 / 3)] in weights.collections[0].get_paths()[0].vertices.tolist()
    assert behind.lines[-1].get_ydata()[-1] == pytest.approx(5 / 6)


class Yes(Voter):
    def __init__(self, experts):
        pass

    def decide(self, event):
        return 1

    def learn(self, event):
        pass

    def state(self):
        return {"weights": ["heavy", "light"]}


def test_a_rule_without_weights_gets_its_regret_alone():
    (behind,) = figure(run(load_algorithm(Yes), ExpertsInstance([[0, 1]], [0]))).axes
    assert list(behind.lines[-1].get_ydata()) == [0, 1]


@pytest.mark.parametrize("jobs", [4, 30])
def test_the_exchanges_run_from_the_start_to_the_last_step(jobs):
    start = random_schedule(attack("srpt-exchange", size=jobs).instance)
    steps = list(exchanges(start))
    names = [label.get_text() for label in figure(start).axes[0].get_yticklabels()]
    assert len(set(names)) == min(len(steps), 24) + 1
    assert names[-1] == f"step {len(steps)}: flow time {float(steps[-1].schedule.flow_time):g}"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "options", "instance"),
    [
        ("round-robin", {}, FlowTimeInstance([], [])),
        ("srpt", {}, FlowTimeInstance([0] * 50, [0] * 50)),
        ("halving", {}, ExpertsInstance([], [], 2)),
        ("multiplicative-weights", {}, LossesInstance([], 2)),
        ("set-cover", {}, SetCoverInstance(1, [])),
        ("softmax-greedy", {"target": 1}, LoadBalancingInstance([[2, 2]])),
        ("covering-lp-feasibility", {"budget": 1}, SetCoverInstance(3, [[0], [1], [2]])),
    ],
)
def test_empty_and_refused_runs_can_be_drawn(tmp_path, name, options, instance):
    plot(run(load_algorithm(name, **options), instance), tmp_path / "plot.svg")
    assert name in (tmp_path / "plot.svg").read_text(encoding="utf-8")


def test_numbers_past_floats_are_refused(tmp_path):
    with pytest.raises(InputError, match="too large to draw"):
        plot(run("srpt", FlowTimeInstance([0], [Fraction(10) ** 400])), tmp_path / "plot.svg")
    assert not list(tmp_path.iterdir())


def test_the_same_run_gives_the_same_file(tmp_path):
    for name in ("a.svg", "b.svg"):
        plot(run("srpt", JOBS), tmp_path / name)
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


@pytest.mark.parametrize(
    ("command", "name", "start"),
    [
        ("run srpt jobs.csv", "plot.svg", b"<?xml"),
        ("adversary srpt-exchange", "plot.PNG", b"\x89PNG"),
        ("adversary load-balancing --size 4", "plot.pdf", b"%PDF"),
        ("worst-case round-robin --size 2 --tries 20 --jobs 1", "plot.svg", b"<?xml"),
    ],
)
def test_each_command_draws_and_keeps_its_json_clean(tmp_path, monkeypatch, command, name, start):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "jobs.csv").write_text("release,size\n0,3\n1,1\n")
    done = CliRunner().invoke(
        make_app(), [*command.split(), "--plot", name, "--json"], catch_exceptions=False
    )
    assert done.exit_code == 0 and json.loads(done.stdout)["cost"]
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("command", ["run none none.csv", "adversary none", "worst-case none --size 2"])
@pytest.mark.parametrize(
    ("name", "cause"),
    [("plot.jpg", "must end in"), ("no/plot.svg", "folder that exists"), ("plot.svg", "needs matplotlib")],
)
def test_a_plot_that_cannot_be_made_is_refused_before_anything_else(monkeypatch, command, name, cause):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(InputError, match=cause):
        CliRunner().invoke(make_app(), [*command.split(), "--plot", name], catch_exceptions=False)
