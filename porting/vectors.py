"""Vector files: cases with the reference's replies, as versioned JSON with a schema."""

import json
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from deltaphi.porting.cases import SPECIFIED, cases_of
from deltaphi.porting.messages import Reply, Start, decode, encode, printable
from deltaphi.porting.transcripts import Case, Exchange
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text, write_whole
from deltaphi.reference.problems.covering_lp.events import Program
from deltaphi.reference.problems.experts.events import Advice, Outcome
from deltaphi.reference.problems.flow_time.events import Arrival, Completion
from deltaphi.reference.problems.load_balancing.events import Job
from deltaphi.reference.problems.losses.events import Losses, Turn
from deltaphi.reference.problems.set_cover.events import Element
from deltaphi.reference.readers import instance_from_json, instance_to_json

VERSION = 1
MAX_FILE_BYTES = 32 * 2**20

_OPTIONS = {"epsilon", "eta", "delta", "speed", "target", "budget"}
_RATIONAL_SCHEMA = {"type": "string", "pattern": "^-?[0-9]+(/[1-9][0-9]*)?$"}


class Step(Struct, forbid_unknown_fields=True):
    """A message of the wire protocol, and the reference's reply."""

    send: Start | Arrival | Completion | Element | Job | Advice | Outcome | Turn | Losses | Program
    expect: Reply


class Vector(Struct, forbid_unknown_fields=True):
    """One run, from its start message. The instance is the same run's input, as `deltaphi run` reads it."""

    name: str
    catches: str
    instance: dict[str, Any]
    steps: list[Step]


class Vectors(Struct, forbid_unknown_fields=True):
    """Test vectors for a port of deltaphi's algorithms."""

    format: Literal["deltaphi-vectors"]
    version: Literal[1]
    cases: list[Vector]


class _Header(Struct):
    format: str
    version: int


def write_vectors(directory: Path | str) -> list[Path]:
    """Write a file of vectors per algorithm and `schema.json`, and return their paths."""
    paths = [Path(directory, f"{algorithm}.json") for algorithm in SPECIFIED]
    for algorithm, path in zip(SPECIFIED, paths, strict=True):
        write_cases(path, cases_of(algorithm))
    schema = msgspec.json.schema(Vectors, schema_hook=lambda _: dict(_RATIONAL_SCHEMA))
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    write_whole(path := Path(directory, "schema.json"), json.dumps(dialect | schema, indent=2) + "\n")
    return [*paths, path]


def write_cases(path: Path | str, cases: Iterable[Case]) -> None:
    """Write cases as a vector file, with a line for each step. Its folder is made if need be."""
    path = Path(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path.parent}: cannot make the folder: {error.strerror}") from error
    body = b",\n".join(map(_as_lines, cases))
    write_whole(path, b'{"format":"deltaphi-vectors","version":%d,"cases":[\n%b\n]}\n' % (VERSION, body))


def read_cases(path: Path | str) -> list[Case]:
    """Read a vector file, and check that its replies are the reference's."""
    text = read_text(Path(path), MAX_FILE_BYTES)
    try:
        if (version := decode(text, _Header).version) != VERSION:
            raise InputError(f"these vectors have version {version}, and this release reads {VERSION}")
        return [_as_case(vector) for vector in decode(text, Vectors).cases]
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: not a file of vectors: {printable(str(error))}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _as_lines(case: Case) -> bytes:
    steps = b",\n".join(b"  " + encode(exchange._asdict()) for exchange in case.exchanges)
    fields = map(encode, (case.name, case.catches, instance_to_json(case.instance)))
    return b'{"name":%b,"catches":%b,\n "instance":%b,\n "steps":[\n%b]}' % (*fields, steps)


def _as_case(vector: Vector) -> Case:
    name = printable(vector.name)
    start = vector.steps[0].send if vector.steps else None
    # Only a specified name may be loaded: any other could be a module, which would be imported.
    if not isinstance(start, Start) or start.algorithm not in SPECIFIED or start.options.keys() - _OPTIONS:
        raise InputError(f"case {name} must begin by starting a specified algorithm with its own options")
    sent = (getattr(step.send, "draw", None) for step in vector.steps)
    draws: tuple[Fraction, ...] = tuple(draw for draw in sent if draw is not None)
    if not all(0 <= draw < 1 for draw in draws):
        raise InputError(f"case {name}: a draw must be at least 0 and below 1")
    instance = instance_from_json(vector.instance)
    case = Case(start.algorithm, name, printable(vector.catches), instance, start.options, draws, start.exact)
    if case.exchanges != [Exchange(step.send, step.expect) for step in vector.steps]:
        raise InputError(f"case {name}: the steps are not those of the reference on its instance")
    return case
