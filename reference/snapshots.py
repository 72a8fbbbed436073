"""An object's whole state as one hashable value, so that equal states can be told."""

from collections.abc import Hashable, Iterator
from enum import Enum
from fractions import Fraction
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

_ATOMS = (int, str, Fraction, float, bytes, type(None), range, Enum)
_CODE = (type, FunctionType, BuiltinFunctionType, ModuleType)


def snapshot(owner: object) -> Hashable:
    """A value that is equal for two objects only if they are in the same state.

    It holds attributes, nested objects, the order of each dict, and which parts are one and the same object.
    """
    places: dict[int, int] = {}
    alive = []  # An id may be used again once its object is gone.

    def of(value: Any) -> Hashable:
        if isinstance(value, _ATOMS + _CODE):
            return type(value), value
        if type(value) is tuple:
            return tuple, *map(of, value)
        if type(value) is frozenset:
            return frozenset, frozenset(map(of, value))
        if id(value) in places:
            return places[id(value)]
        places[id(value)] = len(places)
        alive.append(value)
        if type(value) is set:
            return set, frozenset(map(of, value))
        if type(value) is list:
            return list, *map(of, value)
        if type(value) is dict:
            return dict, *map(of, value.items())
        # What `copy` and `pickle` would rebuild it from.
        recipe = value.__reduce_ex__(4)
        return tuple(of(list(part) if isinstance(part, Iterator) else part) for part in recipe)

    return of(owner)
