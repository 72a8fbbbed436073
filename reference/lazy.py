"""Public names that are imported when they are first used."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any


def lazily(package: str) -> Callable[[str], object]:
    """A `__getattr__` for a package that lists its names as imports under `if TYPE_CHECKING:`.

    Type checkers read those imports, and this carries out each one when its name is first asked for.
    """

    def find(name: str) -> object:
        if name not in sys.modules[package].__all__:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(_homes(package)[name]), name)

    return find


class Deferred:
    """Stands for a function of such a package, and imports it only when it is called or inspected."""

    def __init__(self, package: str, name: str) -> None:
        self.__module__, self.__name__, self.__qualname__ = package, name, name

    @property
    def __wrapped__(self) -> Any:
        return lazily(self.__module__)(self.__name__)

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self.__wrapped__.__doc__

    def __call__(self, *arguments: object, **keywords: object) -> object:
        return self.__wrapped__(*arguments, **keywords)

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return f"<function {self.__module__}.{self.__name__}>"


@cache
def _homes(package: str) -> dict[str, str]:
    import ast
    import inspect

    tree = ast.parse(inspect.getsource(sys.modules[package]))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    return {alias.name: str(node.module) for node in imports for alias in node.names}
