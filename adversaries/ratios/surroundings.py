"""What a user's code can reach outside its own objects: class attributes, globals, closures and constants."""

import gc
import sys
from collections.abc import Callable, Iterable
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

_MOST_OBJECTS = 20_000


class Surroundings:
    """The surroundings of an object's code, and of the code that this can call.

    `places` has a way to read each place that could hold state. `constants` are the integers and strings in
    the code, and `keys` those in sets and dicts, where an item could be looked up without being compared.
    """

    def __init__(self, owner: object) -> None:
        self.places: dict[str, Callable[[], Any]] = {}
        self.constants: dict[int | str, None] = {}
        self.keys: dict[int | str, None] = {}
        self._home = type(owner).__module__
        self._waiting: list[Any] = [owner]
        seen: set[int] = set()
        for value in self._waiting:
            if id(value) not in seen and len(seen) < _MOST_OBJECTS:
                seen.add(id(value))
                self._visit(value)

    def _visit(self, value: Any) -> None:
        if isinstance(value, type | FunctionType):
            package = str(value.__module__).partition(".")[0]
            library = package in ("deltaphi", "numpy") or package in sys.stdlib_module_names
            if value.__module__ == self._home or not library:
                (self._visit_class if isinstance(value, type) else self._visit_function)(value)
        elif not isinstance(value, ModuleType | int | str):
            if isinstance(value, dict | set | frozenset):
                self.keys |= _plain(value)
            # The names of an object's attributes are no keys, so its dict is passed by.
            attributes = getattr(value, "__dict__", {})
            inside = [part for part in gc.get_referents(value) if part is not attributes]
            self._waiting += [type(value), *inside, *attributes.values()]

    def _visit_class(self, kind: Any) -> None:
        self._waiting += kind.__bases__
        for name, value in vars(kind).items():
            if not name.startswith(("__", "_abc")) or isinstance(value, FunctionType):
                self._watch(f"{kind.__name__}.{name}", vars(kind), name)
        self.places[f"the attributes of the class {kind.__name__}"] = lambda: [
            name for name in vars(kind) if not name.startswith("__")
        ]

    def _visit_function(self, function: Any) -> None:
        codes = [function.__code__]
        for code in codes:
            codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
            self.constants |= _plain(part for part in code.co_consts if part is not function.__doc__)
            for group in code.co_consts:
                self.keys |= _plain(group if isinstance(group, frozenset | tuple) else ())
        names = sorted({name for code in codes for name in code.co_names})
        for name in filter(function.__globals__.__contains__, names):
            self._watch(f"the global {name}", function.__globals__, name)
            if isinstance(module := function.__globals__[name], ModuleType) and module is not sys:
                for key in filter(vars(module).__contains__, names):
                    self._watch(f"{name}.{key}", vars(module), key)
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        for what, kept in (("default", defaults), ("closure", function.__closure__)):
            self.places.setdefault(f"a {what} of {function.__qualname__}", partial(tuple, kept or ()))
            self._waiting.append(kept)
        self.places[f"an attribute of {function.__qualname__}"] = partial(vars, function)

    def _watch(self, place: str, space: Any, name: str) -> None:
        self.places.setdefault(place, partial(space.get, name))
        self._waiting.append(space[name])


def _plain(values: Iterable[object]) -> dict[int | str, None]:
    """The integers and strings among some values and in their tuples, in a fixed order."""
    flat = [part for value in values for part in (value if isinstance(value, tuple) else [value])]
    return dict.fromkeys(sorted((part for part in flat if isinstance(part, int | str)), key=str))
