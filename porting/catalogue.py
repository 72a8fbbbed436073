"""Finding a problem's `Dialect`, which defines its messages and replies in the wire protocol."""

from typing import cast

from deltaphi.porting.dialect import Dialect
from deltaphi.porting.requests import RequestDialect
from deltaphi.reference.catalogue import name_of_problem, particular
from deltaphi.reference.errors import InputError
from deltaphi.reference.problem import Problem


def dialect_for(problem: type[Problem]) -> Dialect:
    """A new `DIALECT` of the problem's module in `porting.problems`, or else the default `RequestDialect`."""
    if (own := particular("deltaphi.porting.problems", problem)) is not None:
        return cast(Dialect, own.DIALECT())
    if problem.parts is not None:
        raise InputError(
            f"{name_of_problem(problem)} has parts of its own, so its messages cannot be derived"
        )
    return RequestDialect()
