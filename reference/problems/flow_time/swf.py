"""The Standard Workload Format of the Parallel Workloads Archive."""

import re

from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.readers.cells import located, scaled_numbers

FIELDS = 18
# A log starts with comments and then four numbers, or with a whole job that has an unknown field.
_COMMENTED_LOG = re.compile(r"(?:\s*+;[^\r\n]*+)++\s*+(?:[-+\d.]++[ \t]++){3}[-+\d]")
_BARE_LOG = re.compile(rf"\s*+(?=[^\r\n]*\s-1\s)(?:[-+\d.]++[ \t]++){{{FIELDS - 1}}}[-+\d]")


def is_log(text: str) -> bool:
    """Whether a file begins as a log does."""
    return bool(_COMMENTED_LOG.match(text) or _BARE_LOG.match(text))


def read_swf(text: str) -> FlowTimeInstance:
    """Read field 2 as the release time and field 4 as the size. Jobs of size −1, unknown, are left out."""
    cells: list[str] = []
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        fields = line.partition(";")[0].split()
        # Some logs add fields, but twice as many are two jobs that lost the break between them.
        if FIELDS <= len(fields) < 2 * FIELDS - 1:
            cells += fields[1:4:2]
            lines.append(number)
        elif fields:
            raise InputError(
                f"line {number}: a job in SWF has {FIELDS} fields, but this line has {len(fields)}"
            )
    values, denominator = scaled_numbers(
        cells, lambda index: f"line {lines[index // 2]}, field {2 + index % 2 * 2}"
    )
    releases, sizes = values[::2], values[1::2]
    skipped = [job for job, size in enumerate(sizes) if size == -denominator]
    if skipped:
        known = [job for job, size in enumerate(sizes) if size != -denominator]
        releases, sizes = [releases[job] for job in known], [sizes[job] for job in known]
        lines = [lines[job] for job in known]
    with located(lambda job: f"line {lines[job]}"):
        return FlowTimeInstance(releases, sizes, skipped, denominator=denominator)
