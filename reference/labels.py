"""Labels: stand-ins for items, which can be told apart by equality and in no other way.

Code that runs on labels does the same whatever the items are called, and so `ratio` may rename them.
"""

import dataclasses
import sys
from collections.abc import Callable, Collection
from numbers import Number
from typing import Any, NoReturn, Self


class Inspected(BaseException):
    """Code asked more of a label than equality. It is no `Exception`, so that the code cannot hide it."""


def _called_from(module: str) -> bool:
    return bool(sys._getframe(2).f_globals.get("__name__") == module)


def _refusing(deed: str) -> Callable[..., Any]:
    def method(*_: object) -> NoReturn:
        # reprlib, which writes the messages of errors, tries to sort a set and does without if it cannot.
        raise TypeError if _called_from("reprlib") else Inspected(deed)

    return method


class Label:
    """An item. `serial` is its number, for deltaphi alone, and `code` is its hash.

    `words` are the decisions, such as "bypass", that are taken to be no item's name.
    """

    __slots__ = ("_code", "_words", "serial")

    def __init__(self, serial: int, code: int, words: Collection[object] = ()) -> None:
        self.serial, self._code, self._words = serial, code, words

    def __eq__(self, other: object) -> bool:
        if type(other) is Label:
            return self.serial == other.serial
        if other is not None and isinstance(other, str | Number) and other not in self._words:
            raise Inspected(f"compares an item with {other!r}")
        return False

    def __hash__(self) -> int:
        caller = sys._getframe(1).f_code
        asked = "hash" in caller.co_names and caller.co_name != "__hash__"
        if asked and not _called_from("deltaphi.reference.rules"):
            raise Inspected("takes the hash of an item")
        return self._code

    def __repr__(self) -> str:
        if _called_from("reprlib"):
            return f"#{self.serial}"
        raise Inspected("turns an item into text")

    def __getattr__(self, name: str) -> NoReturn:
        if hasattr(int, name) or hasattr(str, name):
            raise Inspected(f"asks an item for .{name}")
        raise AttributeError(name)

    def __copy__(self, _: object = None) -> Self:
        return self

    __deepcopy__ = __copy__
    __lt__ = __le__ = __gt__ = __ge__ = _refusing("orders items")
    __str__ = __format__ = __len__ = __getitem__ = _refusing("uses an item as text")
    __bool__ = _refusing("takes an item as true or false")
    __index__ = __abs__ = __neg__ = __pow__ = __rshift__ = __lshift__ = _refusing("uses an item as a number")
    __add__ = __sub__ = __mul__ = __mod__ = __floordiv__ = __truediv__ = __and__ = __xor__ = __index__
    __radd__ = __rsub__ = __rmul__ = __rlshift__ = __rand__ = __rxor__ = __divmod__ = __index__


def relabelled(value: Any, rename: Callable[[int], Any]) -> Any:
    """A request, decision or configuration, with `rename(serial)` in place of each label."""
    if type(value) is Label:
        return rename(value.serial)
    if isinstance(value, tuple | frozenset):
        return getattr(value, "_make", type(value))([relabelled(part, rename) for part in value])
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in dataclasses.fields(value) if field.init]
        return dataclasses.replace(
            value, **{name: relabelled(getattr(value, name), rename) for name in names}
        )
    return value
