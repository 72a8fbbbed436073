"""The dialect of each problem, found by its name."""

from typing import cast

from deltaphi.porting.dialect import Dialect
from deltaphi.porting.requests import RequestDialect
from deltaphi.reference.catalogue import name_of_problem, particular
from deltaphi.reference.errors import InputError
from deltaphi.reference.problem import Problem


def dialect_for(problem: type[Problem]) -> Dialect:
    """A fresh dialect: the problem's own, or else the derived one."""
    if (own := particular("deltaphi.porting.problems", problem)) is not None:
        return cast(Dialect, own.DIALECT())
    if problem.parts is not None:
        raise InputError(
            f"{name_of_problem(problem)} has parts of its own, so its messages cannot be derived"
        )
    return RequestDialect()
