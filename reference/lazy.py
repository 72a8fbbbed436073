"""Public names that are imported when they are first used."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module


def lazily(package: str) -> Callable[[str], object]:
    """A `__getattr__` for a package that lists its names as imports under `if TYPE_CHECKING:`.

    Type checkers read those imports, and this carries out each one when its name is first asked for.
    """

    def find(name: str) -> object:
        if name not in sys.modules[package].__all__:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(_homes(package)[name]), name)

    return find


@cache
def _homes(package: str) -> dict[str, str]:
    import ast
    import inspect

    tree = ast.parse(inspect.getsource(sys.modules[package]))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    return {alias.name: str(node.module) for node in imports for alias in node.names}
