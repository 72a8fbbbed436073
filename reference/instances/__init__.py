"""The instances of every problem. Each is checked when it is made, and indices start at 0."""

from typing import TYPE_CHECKING

from deltaphi.reference.lazy import lazily

if TYPE_CHECKING:
    from deltaphi.reference.instances.base import Instance
    from deltaphi.reference.instances.requests import RequestInstance
    from deltaphi.reference.problems.experts.instance import ExpertsInstance
    from deltaphi.reference.problems.flow_time.instance import FlowTimeInstance
    from deltaphi.reference.problems.load_balancing.instance import LoadBalancingInstance
    from deltaphi.reference.problems.losses.instance import LossesInstance
    from deltaphi.reference.problems.set_cover.instance import SetCoverInstance
else:
    __getattr__ = lazily(__name__)

__all__ = [
    "ExpertsInstance",
    "FlowTimeInstance",
    "Instance",
    "LoadBalancingInstance",
    "LossesInstance",
    "RequestInstance",
    "SetCoverInstance",
]
