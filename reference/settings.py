"""The fields of a problem and the options of an algorithm, read as the types that they are declared with."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from fractions import Fraction
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from deltaphi.reference.domains import Choices
from deltaphi.reference.errors import InputError, unknown_name
from deltaphi.reference.problem import Problem
from deltaphi.reference.values import frozen, kind_of, number_from, value_to_json, whole

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def hints_of(owner: object) -> dict[str, Any]:
    """The declared types of a class's fields or a function's parameters, if all can be resolved."""
    try:
        # `Problem` mentions this name, and imports it for type checkers only.
        return get_type_hints(owner, localns={"Parts": object})
    except (NameError, TypeError):
        return {}


def typed(name: str, raw: object, hint: Any, default: object = None) -> Any:
    """Read a value given as text, JSON or Python. Without a declared type, the default's kind decides.

    `typed("sizes", "1, 3/2", tuple[Fraction, ...])` is `(Fraction(1), Fraction(3, 2))`.
    """
    if hint is None and default is not None:
        hint = int | Fraction if type(default) is int else type(default)
    try:
        return _read(raw, hint)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _read(raw: object, hint: Any) -> Any:
    kind, arguments = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return _read_any_of(raw, arguments)
    if kind is Literal:
        return Choices(arguments).read(raw)
    if kind is NoneType:
        return Choices([None]).read(raw)
    if kind is bool:
        if (truth := _TRUTHS.get(str(raw).strip().lower())) is None:
            raise InputError(f"expected true or false, not {kind_of(raw)}")
        return truth
    if kind is int:
        return whole(number_from(raw))
    if kind in (Fraction, float):
        return Fraction(number_from(raw))
    if kind is str:
        if not isinstance(raw, str):
            raise InputError(f"expected text, not {kind_of(raw)}")
        return raw
    if kind in (tuple, list, Sequence, set, frozenset):
        entries = _entries(raw)
        if kind is not tuple or not arguments or arguments[-1] is ...:
            arguments = (arguments[0] if arguments else None,) * len(entries)
        if len(entries) != len(arguments):
            raise InputError(f"expected {len(arguments)} entries, not {len(entries)}")
        return (frozenset if kind in (set, frozenset) else tuple)(map(_read, entries, arguments))
    if isinstance(raw, list | tuple) or (isinstance(raw, str) and raw.lstrip().startswith("[")):
        return _read(raw, tuple)
    return _read_any_of(raw, (int, Fraction, str)) if isinstance(raw, str) else frozen(raw)


def _read_any_of(raw: object, hints: Sequence[Any]) -> Any:
    """Read a value as the first of these types that accepts it. `str` is tried last, as it takes any text."""
    errors = []
    for hint in sorted(hints, key=lambda hint: (hint is str, hint is not NoneType)):
        try:
            return _read(raw, hint)
        except InputError as error:
            errors.append(error)
    raise errors[-1]


def _entries(raw: object) -> list[object]:
    if isinstance(raw, list | tuple | set | frozenset):
        return list(raw)
    if not isinstance(raw, str):
        raise InputError(f"expected a list, not {kind_of(raw)}")
    if not raw.lstrip().startswith("["):
        return [entry.strip() for entry in raw.split(",")] if raw.strip() else []
    try:
        return list(frozen(json.loads(raw, parse_float=str, parse_constant=str)))
    except (ValueError, RecursionError):
        raise InputError('write a list as 1,2,3/2 or as JSON, such as [[0, 1], ["1/2", 0]]') from None


def field_names(problem: type[Problem]) -> list[str]:
    """The names of the fields that make up a problem's setting."""
    return [field.name for field in dataclasses.fields(problem) if field.init]


def read_fields(problem: type[Problem], given: Mapping[str, object]) -> dict[str, Any]:
    """Some fields of a problem's setting, each as its declared type."""
    hints, known = hints_of(problem), field_names(problem)
    for name in given:
        if not known:
            raise InputError(f"{problem.__name__} has no setting, so {name} cannot be set")
        if name not in known:
            raise unknown_name(f"field of {problem.__name__} named", name, known)
    return {
        name: typed(name, raw, hints.get(name), getattr(problem, name, None)) for name, raw in given.items()
    }


def make_setting(problem: type[Problem], given: Mapping[str, object]) -> Problem:
    """The problem with these fields, and the defaults of the others."""
    values, hints = read_fields(problem, given), hints_of(problem)
    for field in dataclasses.fields(problem):
        if not field.init or field.name in values or field.default_factory is not dataclasses.MISSING:
            continue
        if field.default is dataclasses.MISSING:
            raise InputError(f"{problem.__name__} needs its {field.name}; give --set {field.name}=VALUE")
        if isinstance(field.default, float):
            values[field.name] = typed(field.name, repr(field.default), Fraction)
        elif hints.get(field.name) in (Fraction, float) and field.default is not None:
            values[field.name] = typed(field.name, field.default, Fraction)
    try:
        return problem(**values)
    except Exception as error:
        cause = error if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{problem.__name__} refuses its setting: {cause}") from error


def fields_of(setting: Problem) -> dict[str, Any]:
    """The fields of a setting, as a dict from their names to their values."""
    return {name: getattr(setting, name) for name in field_names(type(setting))}


def setting_to_json(setting: Problem) -> dict[str, Any]:
    """The setting as an instance file holds it. A field is left out if both it and its default are None."""
    return {
        name: value_to_json(frozen(value))
        for name, value in fields_of(setting).items()
        if value is not None or getattr(type(setting), name, 0) is not None
    }
