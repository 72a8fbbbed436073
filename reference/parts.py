"""A problem's *parts*: its instance class, its runner, and the solver and certificate of its optimum.

A problem that is defined by its methods gets the general parts for sequences of requests, which are called
*derived*. Any other sets `Problem.parts`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from deltaphi.reference.catalogue import PROBLEMS, find_problem
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.optima.certificates import Certificate, Optimum
from deltaphi.reference.optima.clock import Clock
from deltaphi.reference.problem import Problem
from deltaphi.reference.readers.layouts import Layout
from deltaphi.reference.runners.base import Runner


@dataclass(frozen=True)
class Parts:
    """What reads, runs and solves the instances of a problem.

    `solve` seeks the optimum within the clock's time. `layouts` are the file formats of an instance other
    than JSON. If `sizes` is None, a player's constructor takes the setting and then its options. Otherwise it
    takes sizes, such as the number of machines, in place of the setting, and `sizes` holds the smallest valid
    ones, with which a player is made to check its options.
    """

    instance: type[Instance]
    runner: type[Runner]
    certificate: type[Certificate]
    solve: Callable[[Any, Clock], Optimum]
    layouts: tuple[Layout, ...] = ()
    sizes: tuple[int, ...] | None = None


def parts_of(problem: type[Problem]) -> Parts:
    """The problem's own parts, or else the derived ones."""
    return problem.parts or _derived()


def all_parts() -> list[Parts]:
    """The parts of each problem that comes with deltaphi and has its own, and last the derived ones."""
    own = [find_problem(name).parts for name in PROBLEMS]
    return [*filter(None, own), _derived()]


@cache
def _derived() -> Parts:
    from deltaphi.reference.instances.requests import RequestInstance
    from deltaphi.reference.optima.decisions import DecisionsCertificate, solve_requests
    from deltaphi.reference.runners.requests import RequestRunner

    return Parts(RequestInstance, RequestRunner, DecisionsCertificate, solve_requests)
