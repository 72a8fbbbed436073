"""A schedule as JSON: the jobs of an instance, and under `schedule` a list of pieces."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec

from deltaphi.adversaries.problems.flow_time.schedules import Piece, Schedule
from deltaphi.reference.errors import InputError, InstanceError
from deltaphi.reference.files import read_text
from deltaphi.reference.instances import FlowTimeInstance
from deltaphi.reference.json_keys import refuse_repeated_keys
from deltaphi.reference.numbers import format_rational, parse_rational
from deltaphi.reference.readers import instance_from_json

MAX_BYTES = 10_000_000


class _Piece(msgspec.Struct, forbid_unknown_fields=True):
    job: int
    start: Any
    end: Any


class _File(msgspec.Struct, forbid_unknown_fields=True):
    jobs: Any
    schedule: list[_Piece]


def read_schedule(path: Path | str) -> Schedule:
    """Read a schedule and check that it is feasible."""
    text = read_text(Path(path), MAX_BYTES)
    try:
        file = msgspec.json.Decoder(_File, strict=False, float_hook=str).decode(text)
        refuse_repeated_keys(text)
        jobs = instance_from_json({"jobs": file.jobs})
        assert isinstance(jobs, FlowTimeInstance)
        pieces = enumerate(file.schedule)
        return Schedule(
            jobs, [(piece.job, _time(piece.start, at), _time(piece.end, at)) for at, piece in pieces]
        )
    except (msgspec.DecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None
    except RecursionError:
        raise InputError(f"{path}: the JSON is nested too deeply; a schedule has three levels") from None


def pieces_to_json(pieces: Iterable[Piece]) -> list[dict[str, int | str]]:
    """Pieces as a schedule file lists them."""
    return [
        {"job": job, "start": format_rational(start), "end": format_rational(end)}
        for job, start, end in pieces
    ]


def _time(value: object, index: int) -> Fraction:
    try:
        return parse_rational(str(value))
    except InputError as error:
        raise InstanceError(str(error), "schedule", index) from None
