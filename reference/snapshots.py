"""Snapshots: an object's whole state as one hashable value, for comparing states and restoring them.

A snapshot is an int, a str, None, or a tuple that begins with a word for its kind: `[1, "a"]` has the
snapshot `("list", 1, "a")`. Mutable objects are numbered as they are met, and `("again", 0)` is the first.
"""

import inspect
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cache
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, ModuleType
from typing import Any

from deltaphi.reference.labels import Label

Snapshot = Any

_BARE = frozenset({int, str, type(None)})
_ATOMS = (int, str, Fraction, Decimal, float, complex, bytes, range, Enum, type, ModuleType, CodeType)


class BackwardSet(set[Any]):
    """A set that gives its members in the opposite order. Its snapshot is that of a plain set."""

    def __iter__(self) -> Iterator[Any]:
        return iter(list(super().__iter__())[::-1])

    def pop(self) -> Any:
        self.remove(member := next(iter(self), None))
        return member


class _Itself:
    """An object that is no part of the state, and is known by its identity."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)


def snapshot(owner: object, fixed: Iterable[object] = ()) -> Snapshot:
    """A value that is equal for two objects only if they are in the same state.

    It holds attributes, nested objects, the order of each dict, and which parts are one and the same object.
    It does not look into the `fixed` objects, nor hold the order of a set.
    """
    known: dict[int, Snapshot] = {id(value): ("itself", _Itself(value)) for value in fixed}
    met: list[object] = []  # They are kept, since an id may be used again once its object is gone.

    def of(value: Any) -> Snapshot:
        kind: Any = type(value)
        if kind in _BARE:
            return value
        form = _form(kind)
        if form == "tuple":
            return form, *map(of, value)
        if form == "label":
            return form, value.serial
        if form == "atom":
            return form, kind, value
        if form == "frozenset":
            return form, members(value)
        if id(value) in known:
            return known[id(value)]
        if form == "record":
            return form, kind, *map(of, value)
        if form == "frozen":
            return form, kind, *pairs(vars(value))
        if form == "function" and _is_shared(value):
            return "atom", kind, value
        known[id(value)] = "again", len(met)
        met.append(value)
        if form == "list":
            return form, *map(of, value)
        if form == "dict" or (form == "ordered" and not vars(value)):
            return "dict", kind, *pairs(value)
        if form == "object":
            return form, kind, *pairs(vars(value))
        if form == "set":
            return form, members(value)
        if form == "cell":
            return form, of(value.cell_contents)
        if kind is FunctionType:
            inside = value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value)
            return form, value.__code__, _Itself(value.__globals__), *map(of, inside)
        # What `copy` and `pickle` would rebuild it from. A name means that there is only one.
        if isinstance(recipe := value.__reduce_ex__(4), str):
            return "recipe", ("itself", _Itself(value))
        return "recipe", *[of(list(part) if isinstance(part, Iterator) else part) for part in recipe]

    def pairs(mapping: Any) -> list[Snapshot]:
        return [part if type(part) in _BARE else of(part) for pair in mapping.items() for part in pair]

    def members(values: Iterable[object]) -> Snapshot:
        before, parts = len(met), list(map(of, values))
        # Objects are numbered in the order of the walk, which must then be kept.
        return frozenset(parts) if len(met) == before else ("tuple", *parts)

    return of(owner)


def restore(whole: Snapshot, label: Callable[[int], Any], new_set: Callable[[], set[Any]] = set) -> Any:
    """A new object in the state of a snapshot, with `label(serial)` for each label."""
    met: list[Any] = []

    def keep(value: Any) -> Any:
        met.append(value)
        return value

    def pairs(parts: Snapshot) -> Iterator[tuple[Any, Any]]:
        values = iter([made(part) if type(part) is tuple else part for part in parts])
        return zip(values, values, strict=True)

    def made(part: Snapshot) -> Any:
        if type(part) is not tuple:
            return frozenset(map(made, part)) if type(part) is frozenset else part
        match part[0]:
            case "tuple":
                return tuple(map(made, part[1:]))
            case "object" | "frozen" as form:
                value = object.__new__(part[1])
                vars(keep(value) if form == "object" else value).update(pairs(part[2:]))
            case "dict":
                (value := keep(part[1]())).update(pairs(part[2:]))
            case "list":
                (value := keep([])).extend(map(made, part[1:]))
            case "frozenset":
                return frozenset(made(part[1]))
            case "label":
                return label(part[1])
            case "atom":
                return part[2]
            case "set":
                (value := keep(new_set())).update(made(part[1]))
            case "again":
                return met[part[1]]
            case "itself":
                return part[1].value
            case "record":
                return tuple.__new__(part[1], map(made, part[2:]))
            case "cell":
                value = keep(CellType())
                value.cell_contents = made(part[1])
            case "function":
                place = len(met)
                keep(None)
                met[place] = value = FunctionType(part[1], part[2].value, closure=made(part[3]))
                value.__defaults__, value.__kwdefaults__, value.__dict__ = map(made, part[4:])
            case _:
                place = len(met)
                keep(None)
                met[place] = value = made(part[1])(*made(part[2])) if len(part) > 2 else made(part[1])
                _fill(value, *map(made, part[3:]))
        return value

    return made(whole)


def leaves(part: Snapshot) -> Iterator[Any]:
    """The numbers, texts, classes and other atoms in a snapshot, with None for a label or a reference."""
    if type(part) is tuple and part[0] in ("label", "again"):
        yield None
    elif type(part) in (tuple, frozenset):
        for inner in part[1:] if type(part) is tuple else part:
            yield from leaves(inner)
    else:
        yield part


def renamed(part: Snapshot, rename: Callable[[int], int]) -> Snapshot:
    """The snapshot with `rename(serial)` as each label's serial."""
    if type(part) is tuple:
        if part[0] == "label":
            return "label", rename(part[1])
        return tuple([renamed(inner, rename) for inner in part])
    return frozenset([renamed(inner, rename) for inner in part]) if type(part) is frozenset else part


@cache
def _form(kind: type) -> str:
    if kind is BackwardSet:
        return "set"
    if kind in (tuple, frozenset, list, dict, set, Label, CellType):
        return kind.__name__.lower()
    # What a logger remembers is no player's state.
    if issubclass(kind, _ATOMS) or kind.__module__ == "logging":
        return "atom"
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return "record"
    if kind in (FunctionType, BuiltinFunctionType):
        return "function"
    # An object is its attributes, unless it has slots or extends a class that is written in C.
    slots = any(vars(base).get("__slots__") for base in kind.__mro__)
    if kind.__dictoffset__ and not slots and inspect.getattr_static(kind, "__new__") is object.__new__:
        options = getattr(kind, "__dataclass_params__", None)
        return "frozen" if options and options.frozen and options.eq else "object"
    return "ordered" if kind is OrderedDict else "recipe"


def _is_shared(function: Any) -> bool:
    """Whether a function is the same for all objects, unlike a lambda in a method or `items.append`."""
    if isinstance(function, FunctionType):
        return "<locals>" not in function.__qualname__
    return isinstance(function.__self__, ModuleType | type | None)


def _fill(value: Any, state: Any = None, entries: Any = None, pairs: Any = None) -> None:
    """Finish an object from the rest of its recipe, as `pickle` does."""
    for entry in entries or ():
        value.append(entry)
    for key, entry in pairs or ():
        value[key] = entry
    if state is not None and hasattr(value, "__setstate__"):
        value.__setstate__(state)
    elif state is not None:
        for attributes in state if isinstance(state, tuple) else [state]:
            for name, entry in (attributes or {}).items():
                object.__setattr__(value, name, entry)
