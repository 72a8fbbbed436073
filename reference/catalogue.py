"""Finding problems and algorithms by name.

Each folder of `problems/` is a problem, and each file in its `algorithms/` an algorithm, named with hyphens
for underscores. Other packages add theirs by entry points, and a user's own is `module:Class`.
"""

import os
import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from deltaphi.reference.errors import InputError, unknown_name
from deltaphi.reference.players import Player
from deltaphi.reference.problem import Problem
from deltaphi.reference.rules import check_definition

_PACKAGE = "deltaphi.reference.problems"
_FOLDER = Path(__file__).with_name("problems")

_PROBLEM_MODULES = {
    path.parent.name.replace("_", "-"): f"{_PACKAGE}.{path.parent.name}.problem"
    for path in sorted(_FOLDER.glob("*/problem.py"))
}
_ALGORITHM_MODULES = {
    path.stem.replace("_", "-"): f"{_PACKAGE}.{path.parents[1].name}.algorithms.{path.stem}"
    for path in sorted(_FOLDER.glob("*/algorithms/[!_]*.py"))
}
PROBLEMS = tuple(_PROBLEM_MODULES)
"""The names of the problems that come with deltaphi."""
ALGORITHMS = tuple(_ALGORITHM_MODULES)
"""The names of the reference algorithms."""


def algorithms_of(problem: str) -> list[str]:
    """The reference algorithms for the problem of this name."""
    start = f"{_PACKAGE}.{problem.replace('-', '_')}."
    return [name for name, module in _ALGORITHM_MODULES.items() if module.startswith(start)]


def find_problem(problem: str | type[Problem]) -> type[Problem]:
    """The problem of this name or `module:Class`, or the class itself, once its definition is checked."""
    found = _find("problem", problem, _PROBLEM_MODULES, Problem) if isinstance(problem, str) else problem
    if not (isinstance(found, type) and issubclass(found, Problem)):
        raise InputError(f"{problem} is no problem: that is a subclass of deltaphi.Problem")
    check_definition(found)
    return found


def find_player(name: str) -> object:
    """What the name of an algorithm, or `module:Class`, stands for."""
    return _find("algorithm", name, _ALGORITHM_MODULES, Player)


def name_of_problem(problem: type[Problem]) -> str:
    """The name under which `find_problem` finds it."""
    return _own_name(problem, _PROBLEM_MODULES) or f"{problem.__module__}:{problem.__qualname__}"


def reference_name(player: type) -> str | None:
    """The name of a reference algorithm's class. Any other class has none, even a subclass."""
    return _own_name(player, _ALGORITHM_MODULES)


def particular(package: str, problem: type[Problem]) -> ModuleType | None:
    """The submodule of `package` that is named after a built-in problem or its nearest base that has one.

    Other layers keep their code for single problems in such modules: for paging,
    `particular("deltaphi.porting.problems", problem)` imports `deltaphi.porting.problems.paging`. If there is
    no such module, this returns None.
    """
    for ancestor in problem.__mro__:
        name = _own_name(ancestor, _PROBLEM_MODULES)
        if name is not None and find_spec(module := f"{package}.{name.replace('-', '_')}"):
            return import_module(module)
    return None


def modules_named(name: str) -> list[ModuleType]:
    """Import the module of this name, such as `reading`, from each problem's folder that has one."""
    folders = [path.parent.name for path in sorted(_FOLDER.glob(f"*/{name}.py"))]
    return [import_module(f"{_PACKAGE}.{folder}.{name}") for folder in folders]


def _own_name(found: type, modules: Mapping[str, str]) -> str | None:
    return next((name for name, module in modules.items() if module == found.__module__), None)


def _find(kind: str, name: str, modules: Mapping[str, str], base: type) -> object:
    if name in modules:
        (found,) = (
            value
            for value in vars(import_module(modules[name])).values()
            if isinstance(value, type) and issubclass(value, base) and value.__module__ == modules[name]
        )
        return found
    if ":" in name:
        return import_named(name)
    from importlib.metadata import entry_points

    added = entry_points(group=f"deltaphi.{kind}s")
    if name not in added.names:
        raise unknown_name(kind, name, [*modules, *sorted(added.names)], ", or module:Class")
    try:
        return added[name].load()
    except Exception as error:
        raise InputError(
            f"{name}: cannot load {added[name].value}: {type(error).__name__}: {error}"
        ) from error


def import_named(name: str) -> object:
    """What `module:name` stands for. The module may lie in the current folder."""
    module, _, attribute = name.rpartition(":")
    if not all(part.isidentifier() for part in module.split(".")) or module.endswith(".py"):
        raise InputError(f"{name}: write the module as Python imports it, such as folder.file:Class")
    directory = os.getcwd()
    sys.path.insert(0, directory)
    try:
        loaded = import_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"{name}: cannot import {module}: {type(error).__name__}: {error}") from error
    finally:
        # Worker processes need the folder too, but it must not shadow the libraries imported later.
        sys.path.remove(directory)
        if directory not in sys.path:
            sys.path.append(directory)
    if not hasattr(loaded, attribute):
        raise InputError(f"{name}: the module {module} has no class {attribute!r}")
    return getattr(loaded, attribute)
