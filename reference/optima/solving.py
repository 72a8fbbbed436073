"""The offline optimum of any instance, within a time limit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil, isfinite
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


def optimum(
    instance: Instance, *, timeout: float | None = None, progress: Callable[[int, int], None] | None = None
) -> Optimum:
    """Return the offline optimum. For set cover it is the optimum of the covering LP.

    A makespan or an LP that is not solved in `timeout` seconds gets the best bounds proved by then.
    The default is 300 for an LP and 10 for a makespan, which past 100 jobs then also stops at a gap of 2%.
    During a search, `progress` is told the seconds spent and the seconds allowed.
    """
    if timeout is not None and not (isfinite(timeout) and timeout > 0):
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout:g}")
    start = monotonic()
    allowed = timeout or (COVERING_SECONDS if isinstance(instance, SetCoverInstance) else MAKESPAN_SECONDS)
    deadline = start + allowed

    def waiting() -> None:
        if progress is not None:
            progress(int(monotonic() - start), ceil(allowed))

    def apart(search: Callable[..., Iterator[Certificate]], *arguments: object) -> Optimum | None:
        from deltaphi.reference.optima.worker import last_answer

        # The checks run there too, so that the time limit covers them.
        return last_answer(deadline, _check_each, instance, search, *arguments, waiting=waiting)

    if isinstance(instance, SetCoverInstance):
        for certificate in cover.quick(instance):
            if (found := _checked(instance, certificate)).value.is_exact:
                return found
        return apart(cover.search, instance) or _checked(instance, cover.even_spread(instance))
    if isinstance(instance, LoadBalancingInstance):
        bounds = MakespanSearch(instance)
        found = _checked(instance, bounds.quick(deadline))
        if bounds.lower == bounds.upper:
            return found
        return apart(bounds.search, deadline, timeout is None) or found
    if isinstance(instance, FlowTimeInstance):
        return _checked(instance, flow_time.solve(instance))
    return _checked(instance, experts.solve(instance))


def _checked(instance: Instance, certificate: Certificate) -> Optimum:
    return Optimum(check_optimum(instance, certificate), certificate)


def _check_each(
    instance: Instance, search: Callable[..., Iterator[Certificate]], *arguments: object
) -> Iterator[Optimum]:
    return (_checked(instance, certificate) for certificate in search(*arguments))
