"""The tactics and the adversaries of each problem, found by its name."""

from collections.abc import Mapping
from importlib import import_module
from pkgutil import iter_modules
from typing import cast

from deltaphi.adversaries import problems
from deltaphi.adversaries.adversary import Adversary
from deltaphi.adversaries.requests.tactics import RequestTactics
from deltaphi.adversaries.tactics import Tactics
from deltaphi.reference.catalogue import name_of_problem, particular
from deltaphi.reference.errors import InputError
from deltaphi.reference.problem import Problem


def tactics_for(problem: type[Problem]) -> Tactics:
    """The `TACTICS` of the problem's module in `adversaries.problems`, or else `RequestTactics`."""
    if (own := particular("deltaphi.adversaries.problems", problem)) is not None:
        return cast(Tactics, own.TACTICS)
    if problem.parts is not None:
        raise InputError(
            f"{name_of_problem(problem)} has parts of its own, so the searches cannot be derived"
        )
    return RequestTactics()


ADVERSARIES: Mapping[str, Adversary] = {
    name: adversary
    for module in iter_modules(problems.__path__)
    for name, adversary in import_module(f"{problems.__name__}.{module.name}").TACTICS.adversaries.items()
}
"""The known constructions, by name."""
