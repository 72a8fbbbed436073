"""Hypothesis strategies for instances and schedules.

They favour ties, zeros, the ends of ranges and repeated events, and shrink to a few small whole numbers.
Every instance has at least one event.
"""

from typing import TYPE_CHECKING

from deltaphi.reference.lazy import lazily

if TYPE_CHECKING:
    from deltaphi.adversaries.problems.experts.strategies import experts_instances
    from deltaphi.adversaries.problems.flow_time.strategies import flow_time_instances, schedules
    from deltaphi.adversaries.problems.load_balancing.strategies import load_balancing_instances
    from deltaphi.adversaries.problems.losses.strategies import losses_instances
    from deltaphi.adversaries.problems.set_cover.strategies import set_cover_instances
    from deltaphi.adversaries.requests.strategies import request_instances
    from deltaphi.adversaries.strategies.choosing import instances_for
else:
    __getattr__ = lazily(__name__)

__all__ = [
    "experts_instances",
    "flow_time_instances",
    "instances_for",
    "load_balancing_instances",
    "losses_instances",
    "request_instances",
    "schedules",
    "set_cover_instances",
]
