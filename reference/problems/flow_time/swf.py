"""The Standard Workload Format of the Parallel Workloads Archive."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.numbers import Rational
from deltaphi.reference.readers.cells import located, scaled_numbers

FIELDS = 18
_CONTINUED, _PARTS = "2", {"2", "3", "4"}  # The status of a part that is not the last, and of any part.
# A log starts with comments and then four numbers, or with a whole job that has an unknown field.
_COMMENTED_LOG = re.compile(r"(?:\s*+;[^\r\n]*+)++\s*+(?:[-+\d.]++[ \t]++){3}[-+\d]")
_BARE_LOG = re.compile(rf"\s*+(?=[^\r\n]*\s-1\s)(?:[-+\d.]++[ \t]++){{{FIELDS - 1}}}[-+\d]")


def is_log(text: str) -> bool:
    """Whether a file begins as a log does."""
    return bool(_COMMENTED_LOG.match(text) or _BARE_LOG.match(text))


def read_swf(text: str) -> FlowTimeInstance:
    """Read field 2 as the release time and field 4 as the size. Jobs of size −1, unknown, are left out.

    The partial executions of a job, which field 11 marks, are one job.
    """
    cells: list[str] = []
    lines, numbers, statuses = [], [], []
    for number, line in enumerate(text.splitlines(), 1):
        fields = line.partition(";")[0].split()
        # Some logs add fields, but twice as many are two jobs that lost the break between them.
        if FIELDS <= len(fields) < 2 * FIELDS - 1:
            cells += fields[1:4:2]
            lines.append(number)
            numbers.append(fields[0])
            statuses.append(fields[10])
        elif fields:
            raise InputError(
                f"line {number}: a job in SWF has {FIELDS} fields, but this line has {len(fields)}"
            )
    values, denominator = scaled_numbers(
        cells, lambda index: f"line {lines[index // 2]}, field {2 + index % 2 * 2}"
    )
    releases, sizes = values[::2], values[1::2]
    if not _PARTS.isdisjoint(map(_whole, set(statuses))):
        rows = zip(lines, map(_whole, numbers), map(_whole, statuses), sizes, strict=True)
        jobs = _joined(rows, unknown=-denominator)
        releases, lines = [releases[job.row] for job in jobs], [lines[job.row] for job in jobs]
        sizes = [job.size for job in jobs]
    skipped = [job for job, size in enumerate(sizes) if size == -denominator]
    if skipped:
        known = [job for job, size in enumerate(sizes) if size != -denominator]
        releases, sizes = [releases[job] for job in known], [sizes[job] for job in known]
        lines = [lines[job] for job in known]
    with located(lambda job: f"line {lines[job]}"):
        return FlowTimeInstance(releases, sizes, skipped, denominator=denominator)


@dataclass
class _Job:
    row: int  # Its first, which alone need have the release time.
    size: Rational
    has_summary: bool = False
    parts: Rational | None = None  # The sum of their sizes.
    ended: bool = False  # Whether its last part has been met.


def _joined(rows: Iterable[tuple[int, str, str, Rational]], unknown: int) -> list[_Job]:
    """Join the lines of each job number. The size is the summary line's, or else the sum of the parts."""
    jobs: list[_Job] = []
    latest: dict[str, _Job] = {}
    for row, (line, number, status, size) in enumerate(rows):
        is_part, job = status in _PARTS, latest.get(number)
        if is_part and (number == "-1" or (size < 0 and size != unknown)):
            raise InputError(f"line {line}: a partial execution needs a job number, and a size from 0 or -1")
        if job is None or (job.ended if is_part else job.has_summary):
            jobs.append(job := _Job(row, unknown))
            latest[number] = job
        if is_part:
            job.parts = unknown if unknown in (size, job.parts) else size + (job.parts or 0)
            job.ended = status != _CONTINUED
        else:
            job.size, job.has_summary = size, True
    for job in jobs:
        if job.size == unknown and job.parts is not None:
            job.size = job.parts
    return jobs


def _whole(field: str) -> str:
    """Some logs write every field with decimal places."""
    return field.partition(".")[0]
