"""Options that several commands share, declared once as the fields of a named tuple."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """A decorator that turns each named-tuple parameter of a command into one option for each field.

    Typer sees the fields, and the command is called with the tuple.
    """
    declared = signature(command)
    groups = {
        name: parameter.annotation
        for name, parameter in declared.parameters.items()
        if hasattr(parameter.annotation, "_fields")
    }
    shown = [
        field.replace(kind=field.KEYWORD_ONLY)
        for name, parameter in declared.parameters.items()
        for field in (signature(groups[name]).parameters.values() if name in groups else [parameter])
    ]

    @wraps(command)
    def gathered(**values: Any) -> None:
        tuples = {name: group(*map(values.pop, group._fields)) for name, group in groups.items()}
        command(**values, **tuples)

    vars(gathered)["__signature__"] = declared.replace(parameters=shown)
    return gathered
