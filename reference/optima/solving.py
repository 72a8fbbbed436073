"""The offline optimum of any instance, within a time limit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import isfinite
from time import monotonic

from deltaphi.reference.display import fields
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import FlowTimeInstance, Instance, LoadBalancingInstance, SetCoverInstance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.optima import cover, experts, flow_time
from deltaphi.reference.optima.certificates import Certificate, check_optimum
from deltaphi.reference.optima.makespan_search import MakespanSearch

MAKESPAN_SECONDS = 10
COVERING_SECONDS = 300


@dataclass(frozen=True)
class Optimum:
    """Bounds on the optimum, and the checked certificate, whose solution costs `value.upper`."""

    value: Enclosure
    certificate: Certificate

    def _repr_html_(self) -> str:
        return fields({"optimum": self.value, "checked by": type(self.certificate).__name__})


def optimum(instance: Instance, *, timeout: float | None = None) -> Optimum:
    """Return the offline optimum. For set cover it is the optimum of the covering LP.

    A makespan or an LP that is not solved in `timeout` seconds gets the best bounds proved by then.
    The default is 300 for an LP and 10 for a makespan, which past 100 jobs then also stops at a gap of 2%.
    """
    if timeout is not None and not (isfinite(timeout) and timeout > 0):
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout:g}")
    if isinstance(instance, SetCoverInstance):
        deadline = monotonic() + (timeout or COVERING_SECONDS)
        for certificate in cover.quick(instance):
            if (found := _checked(instance, certificate)).value.is_exact:
                return found
        best = _search_apart(deadline, instance, cover.search, instance)
        return best or _checked(instance, cover.even_spread(instance))
    if isinstance(instance, LoadBalancingInstance):
        deadline = monotonic() + (timeout or MAKESPAN_SECONDS)
        bounds = MakespanSearch(instance)
        found = _checked(instance, bounds.quick(deadline))
        if bounds.lower == bounds.upper:
            return found
        return _search_apart(deadline, instance, bounds.search, deadline, timeout is None) or found
    if isinstance(instance, FlowTimeInstance):
        return _checked(instance, flow_time.solve(instance))
    return _checked(instance, experts.solve(instance))


def _checked(instance: Instance, certificate: Certificate) -> Optimum:
    return Optimum(check_optimum(instance, certificate), certificate)


def _search_apart(
    deadline: float, instance: Instance, search: Callable[..., Iterator[Certificate]], *arguments: object
) -> Optimum | None:
    from deltaphi.reference.optima.worker import last_answer

    # The checks run there too, so that the time limit covers them.
    return last_answer(deadline, _check_each, instance, search, *arguments)


def _check_each(
    instance: Instance, search: Callable[..., Iterator[Certificate]], *arguments: object
) -> Iterator[Optimum]:
    return (_checked(instance, certificate) for certificate in search(*arguments))
