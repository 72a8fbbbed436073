"""Building an instance adaptively: each request is chosen after seeing the algorithm's run so far."""

from collections.abc import Callable, Mapping

from deltaphi.adversaries.outcomes import keeping
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.players import Algorithm
from deltaphi.reference.runners.requests import RequestRunner
from deltaphi.reference.settings import make_setting


def adaptively(
    victim: Algorithm, defaults: Mapping[str, object], choose: Callable[[RequestRunner], object], length: int
) -> RequestInstance:
    """Serve `length` requests, each chosen from the run so far. The victim's fields win over `defaults`."""
    runner = RequestRunner(victim, make_setting(victim.problem, {**defaults, **victim.fields}))
    with keeping(runner.instance):
        for _ in range(length):
            runner.serve(choose(runner))
    return runner.instance()
