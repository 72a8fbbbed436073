"""The exchange argument, told step by step."""

from typing import cast

from deltaphi.adversaries.adversary import Attack, Story
from deltaphi.adversaries.problems.flow_time.exchange import exchanges, random_schedule
from deltaphi.adversaries.problems.flow_time.schedule_files import pieces_to_json
from deltaphi.adversaries.problems.flow_time.schedules import Schedule, schedule_of
from deltaphi.reference.numbers import abbreviate, format_rational
from deltaphi.reference.problems.flow_time.instance import FlowTimeInstance


def tell_exchanges(found: Attack) -> Story:
    """Turn a schedule into SRPT's by exchanges, and report each one.

    The start is the user's schedule if one was given, and otherwise the victim's own, or a random one if the
    victim is SRPT itself.
    """
    start, jobs = found.start, cast(FlowTimeInstance, found.instance)
    if start is None:
        is_srpt = found.algorithm.name == found.adversary.victim
        start = random_schedule(jobs, found.seed) if is_srpt else schedule_of(found.algorithm, jobs)

    def shown(schedule: Schedule) -> str:
        pieces = [f"{job}:[{abbreviate(at)}, {abbreviate(end)})" for job, at, end in schedule.pieces]
        return " ".join(pieces) if len(pieces) <= 24 else f"{len(pieces)} pieces"

    steps = []
    rows = {"schedule": f"{shown(start)}; flow time {abbreviate(start.flow_time)}"}
    last = start
    for number, step in enumerate(exchanges(start), 1):
        last, until = step.schedule, step.agrees_until
        moved = [piece for piece in last.pieces if piece.job in (step.job, step.displaced)]
        steps.append(
            {
                "time": format_rational(step.time),
                "job": step.job,
                "displaced": step.displaced,
                "agrees_until": None if until is None else format_rational(until),
                "flow_time": format_rational(last.flow_time),
                "pieces": pieces_to_json(moved),
            }
        )
        other = "idle time" if step.displaced is None else f"job {step.displaced}"
        agreement = "throughout" if until is None else f"until {abbreviate(until)}"
        rows[f"step {number}"] = (
            f"at {abbreviate(step.time)}, job {step.job} goes before {other}; "
            f"flow time {abbreviate(last.flow_time)}; agrees with SRPT {agreement}"
        )
    rows["result"] = shown(last)
    rows["checked"] = "no step raises the number of active jobs, and each extends the common prefix"
    keys: dict[str, object] = {
        "schedule": pieces_to_json(start.pieces),
        "flow_time": format_rational(start.flow_time),
        "steps": steps,
        "result": pieces_to_json(last.pieces),
    }
    return Story(keys, rows, start)
