"""Instances in JSON, deltaphi's own format."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from deltaphi.reference.errors import InputError
from deltaphi.reference.files import write_whole
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.json_keys import without_repeats
from deltaphi.reference.parts import all_parts, parts_of
from deltaphi.reference.problem import Problem


def decode_json(text: str) -> object:
    """Decode an instance's text. Decimals stay text, and a repeated key is refused."""
    try:
        try:
            value = json.loads(text, parse_float=str, parse_constant=str)
            # Looking for repeated keys doubles the time, and there are none if every colon is accounted for.
            if isinstance(value, dict) and text.count(":") == len(value) + sum(map(_keys, value.values())):
                return value
        except json.JSONDecodeError:
            raise
        except ValueError:
            pass  # An integer is too long for `int`.
        return json.loads(
            text, parse_float=str, parse_constant=str, parse_int=_integer, object_pairs_hook=without_repeats
        )
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply; an instance has three levels") from None


def _keys(value: object) -> int:
    """The keys of a list of objects."""
    return sum(map(len, value)) if isinstance(value, list) and set(map(type, value)) == {dict} else 0


def _integer(text: str) -> int | str:
    return int(text) if len(text) < 100 else text


def instance_from_json(
    value: object, problem: type[Problem] | None = None, fields: Mapping[str, object] | None = None
) -> Instance:
    """Return the instance that decoded JSON describes. Decimals must be strings or `Decimal`s, not floats.

    Requests need their `problem`, and `fields` win over the setting that stands with them.
    """
    if problem is not None and problem.parts is None:
        if isinstance(value, list):
            value = {"requests": value}
        if isinstance(value, dict) and "requests" in value:
            return RequestInstance.for_problem(value, problem, fields or {})
    wanted = None if problem is None else parts_of(problem).instance
    if wanted is not None and isinstance(value, dict) and wanted.json_key in value:
        return wanted.from_json(value)
    kinds = {parts.instance.json_key: parts.instance for parts in all_parts()}
    if not isinstance(value, dict) or len(found := kinds.keys() & value.keys()) != 1:
        raise InputError(f"an instance is a JSON object with exactly one of the keys {', '.join(kinds)}")
    if found == {RequestInstance.json_key} and wanted is not None:
        raise InputError(f"it holds {RequestInstance.contents}, where {wanted.contents} are needed")
    return kinds[found.pop()].from_json(value)


def instance_to_json(instance: Instance) -> dict[str, Any]:
    """Return an instance as JSON values that read back the same. Rationals are strings."""
    return instance.to_json()


def write_instance(path: Path | str, instance: Instance) -> None:
    """Write an instance as a JSON file."""
    write_whole(Path(path), json.dumps(instance.to_json()) + "\n")
