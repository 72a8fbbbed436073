from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given

from deltaphi.adversaries import Schedule, exchanges, read_schedule, schedule_of
from deltaphi.adversaries.problems.flow_time.exchange import MAX_JOBS, ExchangeError, check_exchange
from deltaphi.adversaries.problems.flow_time.schedules import lay_out
from deltaphi.adversaries.strategies import schedules
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.running import run

SAMPLE = Path(__file__).parent / "samples" / "schedule-1.json"
JOBS = FlowTimeInstance([0, 0, 1], [2, 2, 1])


def by_unit(letters):
    return Schedule(JOBS, [("abc".index(job), at, at + 1) for at, job in enumerate(letters) if job != "."])


def active(schedule, time):
    return sum(
        start <= time < end for start, end in zip(schedule.jobs.releases, schedule.completions, strict=True)
    )


@given(schedules())
def test_any_schedule_becomes_srpts_with_no_more_active_jobs_at_any_step(schedule):
    times = []
    for step in exchanges(schedule):
        for time in {*schedule.completions, *step.schedule.completions}:
            assert active(step.schedule, time) <= active(schedule, time)
        times.append(step.time)
        schedule = step.schedule
    assert times == sorted(set(times))
    assert list(schedule.completions) == run("srpt", schedule.jobs).decisions


def test_the_prefix_grows_where_the_number_of_agreeing_steps_does_not():
    steps = list(exchanges(by_unit("baabc")))
    assert [step.schedule for step in steps] == [by_unit("aabbc"), by_unit("aacbb")]
    assert [(step.time, step.job, step.displaced, step.agrees_until) for step in steps] == [
        (0, 0, 1, 2),
        (2, 2, 1, None),
    ]


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ("bbcaa", "ababc", "active jobs rises at time 2"),
        ("aabbc", "aabb.c", "active jobs rises at time 5"),
        ("baabc", "bbaac", "prefix does not grow"),
        ("aacbb", "aacbb", "prefix does not grow"),
    ],
)
def test_the_check_refuses_a_bad_exchange(before, after, message):
    with pytest.raises(ExchangeError, match=message):
        check_exchange(by_unit(before), by_unit(after), by_unit("aacbb"))


def test_a_schedulers_run_becomes_a_schedule(load):
    assert schedule_of(load("fifo"), JOBS) == by_unit("aabbc")
    assert schedule_of(load("round-robin"), JOBS).flow_time <= run("round-robin", JOBS).cost.lower
    with pytest.raises(InputError, match="speed 1"):
        schedule_of(load("fifo", speed=2), JOBS)


def test_too_many_jobs_are_refused():
    zeros = [0] * (MAX_JOBS + 1)
    with pytest.raises(InputError, match="takes up to"):
        next(exchanges(lay_out(FlowTimeInstance(zeros, zeros), [])))


def test_the_stored_sample_opens():
    assert read_schedule(SAMPLE).completions == (3, Fraction(9, 2), 5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"start": "7/2"', '"start": 2.5', r"schedule\[2\]: it starts at 5/2, while job 0 is running"),
        ('"end": 5', '"end": 6', r"jobs\[2\]: its size is 1/2, but the schedule runs it for 3/2"),
        (
            '"job": 1, "start": 0',
            '"job": 2, "start": 0',
            r"schedule\[0\]: job 2 runs at 0, before its release",
        ),
        ('"job": 0', '"job": 3', r"schedule\[1\]: there is no job 3"),
        ('"end": 3', '"end": 1', r"schedule\[1\]: the end 1 is not after the start 1"),
        ('"end": 3', '"end": "soon"', r"schedule\[1\]: 'soon' is not a number"),
        ('"end": 3', '"stop": 3', r"unknown field `stop` - at `\$.schedule\[1\]`"),
        ('"end": 3', '"end": ' + "[" * 100_000, "nested too deeply"),
        ('"size": 0.5', '"size": -1', r"jobs\[2\].*negative"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_schedule_file_is_refused_with_its_place(tmp_path, old, new, message):
    path = tmp_path / "schedule.json"
    path.write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_schedule(path)
