"""Good schedules on unrelated machines, with whole-number times."""

from collections.abc import Iterator, Sequence

# For each job, its time on each machine that may take it.
Times = Sequence[dict[int, int]]


def loads_of(times: Times, machines: int, assignment: Sequence[int]) -> list[int]:
    """Return the load of each machine."""
    loads = [0] * machines
    for row, machine in zip(times, assignment, strict=True):
        loads[machine] += row[machine]
    return loads


def greedy_schedule(times: Times, machines: int) -> list[int]:
    """Place the longest jobs first, each where it ends early without wasting much time."""
    loads, assignment = [0] * machines, [0] * len(times)
    for job in sorted(range(len(times)), key=lambda job: (-min(times[job].values()), len(times[job]))):
        _, machine = min([(loads[machine] + 2 * time, machine) for machine, time in times[job].items()])
        assignment[job] = machine
        loads[machine] += times[job][machine]
    return assignment


def improvements(times: Times, machines: int, start: Sequence[int]) -> Iterator[list[int]]:
    """Yield ever better schedules: move a job off a fullest machine, or swap it for another machine's.

    Of the changes that leave both machines below the makespan, the one that adds the least work is made.
    """
    assignment = list(start)
    loads = loads_of(times, machines, assignment)
    while True:
        makespan = max(loads)
        fullest = loads.index(makespan)
        leaving = [job for job, machine in enumerate(assignment) if machine == fullest]
        # What a machine may give back: (job, its time there, its time on the fullest). Job −1 is nothing.
        returns = [[(-1, 0, 0)] for _ in loads]
        for job, machine in enumerate(assignment):
            if fullest in times[job]:
                returns[machine].append((job, times[job][machine], times[job][fullest]))
        changes = (
            (
                there - here + back - freed,
                max(loads[machine] + there - freed, makespan - here + back),
                job,
                machine,
                other,
            )
            for job in leaving
            for here in [times[job][fullest]]
            for machine, there in times[job].items()
            if machine != fullest
            for other, freed, back in returns[machine]
            if back < here and loads[machine] + there - freed < makespan
        )
        if (change := min(changes, default=None)) is None:
            return
        *_, job, machine, other = change
        assignment[job] = machine
        if other >= 0:
            assignment[other] = fullest
        loads = loads_of(times, machines, assignment)
        yield assignment.copy()
