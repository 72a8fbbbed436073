"""Instances in JSON, deltaphi's own format."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole
from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    Instance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)
from deltaphi.reference.numbers import Rational, format_rational, parse_rational
from deltaphi.reference.numbers.text import quote
from deltaphi.reference.readers.cells import convert, jobs_from_text, whole

# The keys that each kind of instance must have, and those that it may have.
_KEYS = {
    "jobs": ({"jobs"}, {"skipped"}),
    "elements": ({"elements", "sets"}, {"costs"}),
    "times": ({"times"}, {"machines"}),
    "predictions": ({"predictions", "outcomes"}, {"experts"}),
    "losses": ({"losses"}, {"experts"}),
}
_REMARKS = {"id", "name", "comment", "description"}
_WIDEST_EMPTY = 1_000_000


def read_json(text: str) -> Instance:
    """Read an instance from JSON text."""
    try:
        try:
            value = json.loads(text, parse_float=str, parse_constant=str)
            # Looking for repeated keys doubles the time, and there are none if every colon is accounted for.
            if isinstance(value, dict) and text.count(":") == len(value) + 2 * _plain_jobs(value):
                return instance_from_json(value)
        except (json.JSONDecodeError, InputError):
            raise
        except ValueError:
            pass  # An integer is too long for `int`.
        value = json.loads(
            text, parse_float=str, parse_constant=str, parse_int=_integer, object_pairs_hook=_object
        )
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply; an instance has three levels") from None
    return instance_from_json(value)


def _plain_jobs(value: dict[str, Any]) -> int:
    jobs = value.get("jobs")
    plain = isinstance(jobs, list) and set(map(type, jobs)) == {dict} and set(map(len, jobs)) == {2}
    return len(value["jobs"]) if plain else 0


def _integer(text: str) -> int | str:
    return int(text) if len(text) < 100 else text


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(value := dict(pairs)) < len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {quote(repeated)} appears twice in one object")
    return value


def instance_from_json(value: object) -> Instance:
    """Return the instance that decoded JSON describes. Decimals must be strings or `Decimal`s, not floats."""
    if not isinstance(value, dict) or len(kinds := _KEYS.keys() & value.keys()) != 1:
        raise InputError(f"an instance is a JSON object with exactly one of the keys {', '.join(_KEYS)}")
    (kind,) = kinds
    _check_keys(value, *_KEYS[kind])
    if kind == "jobs":
        return _jobs(value)
    if kind == "elements":
        costs = None if value.get("costs") is None else _row(value["costs"], "costs", _number)
        return SetCoverInstance(_count(value, "sets") or 0, _rows(value, "elements", _index), costs)
    if kind == "times":
        times = _rows(value, "times", lambda time: None if time is None else _number(time))
        return LoadBalancingInstance(times, _width(value, "machines", times))
    if kind == "losses":
        losses = _rows(value, "losses", _number)
        return LossesInstance(losses, _width(value, "experts", losses))
    votes = _rows(value, "predictions", _vote)
    return ExpertsInstance(votes, _row(value["outcomes"], "outcomes", _vote), _width(value, "experts", votes))


def _check_keys(value: object, required: set[str], optional: set[str]) -> None:
    if not isinstance(value, dict):
        raise InputError(f"expected an object with the keys {' and '.join(sorted(required))}")
    for key in value:
        if key not in required | optional | _REMARKS:
            raise InputError(
                f"unknown key {quote(key)}; the keys are {', '.join(sorted(required | optional))}"
            )
    if lacking := required - value.keys():
        raise InputError(f"the key {min(lacking)!r} is missing")


def _jobs(value: dict[str, Any]) -> FlowTimeInstance:
    jobs, place = _list(value["jobs"], "jobs"), "jobs[{}]".format
    if not _plain_jobs(value) or set(chain.from_iterable(jobs)) != {"release", "size"}:
        convert(jobs, lambda job: _check_keys(job, {"release", "size"}, set()), place)
    releases, sizes = (list(map(itemgetter(key), jobs)) for key in ("release", "size"))
    if set(map(type, releases + sizes)) <= {int}:
        read = FlowTimeInstance(releases, sizes)
    else:
        read = jobs_from_text(
            convert(releases, _text, "jobs[{}], release".format),
            convert(sizes, _text, "jobs[{}], size".format),
            place,
        )
    if not (skipped := _row(value.get("skipped", []), "skipped", _index)):
        return read
    if len({position for position in skipped if 0 <= position < len(jobs) + len(skipped)}) < len(skipped):
        raise InputError(
            f"skipped: the positions must differ, and run from 0 to {len(jobs) + len(skipped) - 1}"
        )
    return FlowTimeInstance(read.release_ticks, read.size_ticks, skipped, denominator=read.ticks_per_unit)


def _list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{name}: expected a list, not {_kind(value)}")
    return value


def _row(value: object, name: str, read: Callable[[Any], Any]) -> list[Any]:
    cells = _list(value, name)
    return cells if set(map(type, cells)) <= {int} else convert(cells, read, lambda index: f"{name}[{index}]")


def _rows(value: dict[str, Any], name: str, read: Callable[[Any], Any]) -> list[list[Any]]:
    remembered = cache(read)

    def cell(entry: object) -> Any:
        return remembered(entry) if type(entry) is str else read(entry)

    return [_row(row, f"{name}[{index}]", cell) for index, row in enumerate(_list(value[name], name))]


def _count(value: dict[str, Any], name: str) -> int | None:
    return convert([value[name]], _index, lambda _: name)[0] if name in value else None


def _width(value: dict[str, Any], name: str, rows: list[list[Any]]) -> int | None:
    width = _count(value, name)
    if width is not None and width > max(_WIDEST_EMPTY, len(rows[0]) if rows else 0):
        raise InputError(f"{name}: the count is beyond the rows' length and the limit of {_WIDEST_EMPTY:,}")
    return width


def _kind(value: object) -> str:
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    names = {list: "a list", dict: "an object", int: "a number", float: "a float, which is inexact"}
    return names.get(type(value)) or quote(value)


def _text(value: object) -> str:
    if type(value) is str:
        return value
    if type(value) is int or type(value) is Fraction:
        return format_rational(value)
    if type(value) is Decimal:
        return str(value)
    raise InputError(f"expected a number, not {_kind(value)}")


def _number(value: object) -> Rational:
    return value if type(value) is int else parse_rational(_text(value))


def _index(value: object) -> int:
    return whole(_number(value))


def _vote(value: object) -> Rational:
    return int(value) if isinstance(value, bool) else _number(value)


def instance_to_json(instance: Instance) -> dict[str, Any]:
    """Return an instance as JSON values that read back the same. Rationals are strings."""
    if isinstance(instance, FlowTimeInstance):
        pairs = zip(_texts(instance.releases), _texts(instance.sizes), strict=True)
        jobs = [{"release": release, "size": size} for release, size in pairs]
        return {"jobs": jobs, "skipped": list(instance.skipped)} if instance.skipped else {"jobs": jobs}
    value: dict[str, Any]
    if isinstance(instance, SetCoverInstance):
        value = {"sets": instance.sets, "elements": list(map(list, instance.elements))}
        return value if set(instance.costs) == {1} else value | {"costs": _texts(instance.costs)}
    if isinstance(instance, LoadBalancingInstance):
        value, width = {"times": list(map(_texts, instance.times))}, {"machines": instance.machines}
    elif isinstance(instance, LossesInstance):
        value, width = {"losses": list(map(_texts, instance.losses))}, {"experts": instance.experts}
    else:
        value = {"predictions": list(map(list, instance.predictions)), "outcomes": list(instance.outcomes)}
        width = {"experts": instance.experts}
    # Only a table with no rows needs to state its width.
    return value if len(instance) else value | width


def _texts(numbers: Iterable[Fraction | None]) -> list[str | None]:
    return [None if number is None else format_rational(number) for number in numbers]


def write_instance(path: Path | str, instance: Instance) -> None:
    """Write an instance as a JSON file."""
    write_whole(Path(path), json.dumps(instance_to_json(instance)) + "\n")
