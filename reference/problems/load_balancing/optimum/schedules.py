"""Good schedules on unrelated machines, with whole-number times."""

from collections.abc import Iterator, Sequence

# For each job, its time on each machine. A machine that may not take it has a time longer than any schedule.
Times = Sequence[tuple[int, ...]]

_CHANGES_PER_JOB = 2
_NO_JOB = -1


def loads_of(times: Times, machines: int, assignment: Sequence[int]) -> list[int]:
    """Return the load of each machine."""
    loads = [0] * machines
    for row, machine in zip(times, assignment, strict=True):
        loads[machine] += row[machine]
    return loads


def greedy_schedule(times: Times, machines: int) -> list[int]:
    """Place the longest jobs first, each where it ends early without wasting much time."""
    loads, assignment = [0] * machines, [0] * len(times)
    # Among jobs as long, those that may go to fewer machines have the greater total, and come first.
    for job in sorted(range(len(times)), key=lambda job: (-min(times[job]), -sum(times[job]))):
        costs = [load + 2 * time for load, time in zip(loads, times[job], strict=True)]
        assignment[job] = machine = costs.index(min(costs))
        loads[machine] += times[job][machine]
    return assignment


def improvements(times: Times, weights: Sequence[int], start: Sequence[int]) -> Iterator[list[int]]:
    """Yield schedules that are no worse each time, by relieving the fullest machine that can be relieved.

    Relieving a machine that is not the fullest makes room for a later change.
    """
    assignment = list(start)
    for _ in range(_CHANGES_PER_JOB * len(times)):
        loads = loads_of(times, len(weights), assignment)
        for source in sorted(range(len(weights)), key=loads.__getitem__, reverse=True):
            if change := min(_reliefs(times, weights, assignment, loads, source), default=None):
                *_, job, machine, other = change
                assignment[job] = machine
                if other != _NO_JOB:
                    assignment[other] = source
                yield assignment.copy()
                break
        else:
            return


def _reliefs(
    times: Times, weights: Sequence[int], assignment: list[int], loads: list[int], source: int
) -> Iterator[tuple[int, int, int, int, int]]:
    """Yield the moves and swaps that leave both machines below the load of `source`.

    Each is the weighted work that it adds, the larger new load, the job, its new machine, and the job
    that comes back.
    """
    returns = [[(_NO_JOB, 0, 0)] for _ in loads]
    for job, machine in enumerate(assignment):
        if times[job][source] <= loads[source]:
            returns[machine].append((job, times[job][machine], times[job][source]))
    for job, here, _ in returns[source][1:]:
        for machine, there in enumerate(times[job]):
            if there < loads[source] and (room := loads[source] - loads[machine]) > 0:
                for other, freed, back in returns[machine]:
                    if back < here and there - freed < room:
                        added = weights[machine] * (there - freed) + weights[source] * (back - here)
                        larger = max(loads[machine] + there - freed, loads[source] + back - here)
                        yield added, larger, job, machine, other
