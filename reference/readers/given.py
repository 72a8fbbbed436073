"""An instance in any of the forms that the library takes."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from deltaphi.reference.errors import InputError, UnsuitableInstanceError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.parts import parts_of
from deltaphi.reference.problem import Problem
from deltaphi.reference.values import describe

InstanceLike = Instance | Path | str | Mapping[str, Any] | Sequence[Any]
"""An instance, its file, its decoded JSON, or a list of requests."""


def as_instance(
    given: InstanceLike, problem: type[Problem] | None = None, fields: Mapping[str, object] | None = None
) -> Instance:
    """An instance as it is, and anything else read as one of this problem."""
    if isinstance(given, Instance):
        return given
    if isinstance(given, Path | str):
        from deltaphi.reference.readers.reading import read_instance

        return read_instance(given, None, problem, fields)
    from deltaphi.reference.readers.json_instances import instance_from_json

    if not isinstance(given, Iterable):
        raise InputError(f"expected an instance, a file or a list of requests, not {describe(given)}")
    return instance_from_json(dict(given) if isinstance(given, Mapping) else list(given), problem, fields)


def require_problem(instance: Instance, problem: type[Problem], who: str) -> None:
    """Refuse an instance that is for another kind of problem."""
    if not isinstance(instance, wanted := parts_of(problem).instance):
        cause = f"needs {wanted.contents}, but the instance holds {instance.contents}"
        raise UnsuitableInstanceError(f"{who} {cause}")
