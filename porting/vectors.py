"""Vector files: cases with the reference's replies, as versioned JSON with a schema."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec import Struct

from deltaphi.porting.cases import DIALECTS, SPECIFIED, Tested, cases_of, name_of_tested
from deltaphi.porting.catalogue import dialect_for
from deltaphi.porting.messages import Reply, Start, decode, encode, printable
from deltaphi.porting.requests import RequestDialect
from deltaphi.porting.transcripts import Case, Exchange
from deltaphi.reference.catalogue import ALGORITHMS
from deltaphi.reference.destinations import SCHEMA, VECTORS, make_folder, require_kind
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text, write_whole
from deltaphi.reference.players import Event
from deltaphi.reference.readers import instance_from_json, instance_to_json
from deltaphi.reference.registry import load_algorithm, settled

VERSION = 1
MAX_FILE_BYTES = 32 * 2**20

_RATIONAL_SCHEMA = {"type": "string", "pattern": "^-?[0-9]+(/[1-9][0-9]*)?$"}


_KINDS = dict.fromkeys(
    [*(kind for dialect in DIALECTS for kind in dialect.messages), *RequestDialect.messages]
)
if TYPE_CHECKING:
    Message = Event
else:
    Message = reduce(or_, _KINDS, Start)


class Step(Struct, forbid_unknown_fields=True):
    """A message of the wire protocol, and the reference's reply."""

    send: Message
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


def write_vectors(directory: Path | str, algorithms: Sequence[Tested] = ()) -> list[Path]:
    """Write a file of vectors for each algorithm, by default the specified ones, and `schema.json`."""
    tested = algorithms or SPECIFIED
    paths = [Path(directory, file_name(name_of_tested(algorithm))) for algorithm in tested]
    require_kind(schema_path := Path(directory, "schema.json"), SCHEMA)
    for path, algorithm in zip(paths, tested, strict=True):
        write_cases(path, cases_of(algorithm))
    schema = msgspec.json.schema(Vectors, schema_hook=lambda _: dict(_RATIONAL_SCHEMA))
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    write_whole(schema_path, json.dumps(dialect | schema, indent=2) + "\n")
    return [*paths, schema_path]


def file_name(algorithm: str) -> str:
    """The name of the file of an algorithm's cases. Not every system allows the colon of `module:Class`."""
    return f"{algorithm.replace(':', '.')}.json"


def write_cases(path: Path | str, cases: Iterable[Case]) -> None:
    """Write cases as a vector file, with a line for each step. Its folder is made if need be."""
    path = Path(path)
    require_kind(path, VECTORS)
    make_folder(path.parent)
    body = b",\n".join(map(_as_lines, cases))
    write_whole(path, b'{"format":"deltaphi-vectors","version":%d,"cases":[\n%b\n]}\n' % (VERSION, body))


def read_cases(path: Path | str, algorithms: Sequence[Tested] = ()) -> list[Case]:
    """Read a vector file, and check that its replies are the reference's.

    A file never decides what code is loaded: a case of a user's class needs that class in `algorithms`.
    """
    # Only the class is taken from those, since each case has its own options.
    players = {each.name: each.player for each in map(settled, algorithms)}
    text = read_text(Path(path), MAX_FILE_BYTES)
    try:
        if (version := decode(text, _Header).version) != VERSION:
            raise InputError(f"these vectors have version {version}, and this release reads {VERSION}")
        return [_as_case(vector, players) for vector in decode(text, Vectors).cases]
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: not a file of vectors: {printable(str(error))}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _as_lines(case: Case) -> bytes:
    steps = b",\n".join(b"  " + encode(exchange._asdict()) for exchange in case.exchanges)
    fields = map(encode, (case.name, case.catches, instance_to_json(case.instance)))
    return b'{"name":%b,"catches":%b,\n "instance":%b,\n "steps":[\n%b]}' % (*fields, steps)


def _as_case(vector: Vector, players: Mapping[str, Any]) -> Case:
    name = printable(vector.name)
    exchanges = [Exchange(step.send, step.expect) for step in vector.steps]
    if not (exchanges and isinstance(start := exchanges[0].send, Start)):
        raise InputError(f"case {name} must begin by starting an algorithm")
    if start.algorithm not in ALGORITHMS and start.algorithm not in players:
        cause = f"is for {printable(start.algorithm)}, which is not loaded unless you name it too"
        raise InputError(f"case {name} {cause}")
    player = start.algorithm if start.algorithm in ALGORITHMS else players[start.algorithm]
    options = {**start.options, **start.other_options}
    algorithm = replace(load_algorithm(player, options, exact=start.exact), name=start.algorithm)
    draws = tuple(dialect_for(algorithm.problem).draws(exchanges))
    if not all(0 <= draw < 1 for draw in draws):
        raise InputError(f"case {name}: a draw must be at least 0 and below 1")
    instance = instance_from_json(vector.instance, algorithm.problem)
    catches = printable(vector.catches)
    case = Case(start.algorithm, name, catches, instance, options, draws, start.exact, algorithm)
    if encode(case.exchanges) != encode(exchanges):
        raise InputError(f"case {name}: the steps are not those of the reference on its instance")
    return case
