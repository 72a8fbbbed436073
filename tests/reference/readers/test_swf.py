import pytest

from deltaphi.reference import FlowTimeInstance, InputError


def log(*jobs):
    """Each job is its number, release, size and status."""
    lines = [f"{job} {at} 0 {size}{' -1' * 6} {status}{' -1' * 7}" for job, at, size, status in jobs]
    return "\n".join(["; Version: 2.2", *lines])


@pytest.mark.parametrize(
    "jobs",
    [
        [(1, 5, 100, 1), (1, 5, 60, 2), (1, 5, 40, 3), (2, 7, 9, 1)],
        [(1, 5, 60, 2), (2, 7, 9, 0), (1, -1, 30, 2), (1, -1, 10, "4.0")],
        [(1, 5, 60, 2), (1, -1, 40, 3), (1, 5, 100, 1), (2, 7, 9, 5)],
        [(1, 5, -1, 1), (1, 5, 60, 2), (1, -1, 40, 3), (2, 7, 9, 3)],
        [(1, 5, 60, 2), (1, -1, 40, 3), (1, 7, 4, 2), (1, -1, 5, 3)],
        [(1, 5, 100, 1), (1, 7, 9, 1)],
    ],
)
def test_the_parts_of_a_job_are_one_job(read, jobs):
    assert read(log(*jobs)) == FlowTimeInstance([5, 7], [100, 9])


def test_a_job_with_a_part_of_unknown_size_is_skipped(read):
    assert read(log((1, 0, -1, 2), (1, 0, 4, 3), (2, 1, 2, 1))) == FlowTimeInstance([1], [2], [0])


@pytest.mark.parametrize("part", [(-1, 0, 4, 3), (1, 0, -2, 3)])
def test_a_part_needs_a_job_number_and_a_size(read, part):
    with pytest.raises(InputError, match="line 3: a partial execution needs"):
        read(log((1, 0, 6, 2), part))
