"""Attacks on online algorithms: constructions (`attack`), searches (`falsify`, `worst_case`) and `ratio`.

The Hypothesis strategies are in `deltaphi.adversaries.strategies`.
"""

from typing import TYPE_CHECKING

from deltaphi.reference.lazy import lazily

if TYPE_CHECKING:
    from deltaphi.adversaries.adversary import Adversary, Attack
    from deltaphi.adversaries.attacking import attack
    from deltaphi.adversaries.catalogue import ADVERSARIES
    from deltaphi.adversaries.falsifying import Falsification, falsify
    from deltaphi.adversaries.outcomes import Finding, VictimError
    from deltaphi.adversaries.problems.flow_time.exchange import Exchange, exchanges
    from deltaphi.adversaries.problems.flow_time.schedule_files import read_schedule
    from deltaphi.adversaries.problems.flow_time.schedules import Piece, Schedule, schedule_of
    from deltaphi.adversaries.ratios.asking import ratio
    from deltaphi.adversaries.ratios.results import BestRatio, Ratio
    from deltaphi.adversaries.search.worst import WorstCase, worst_case
    from deltaphi.adversaries.shrinking import shrink
else:
    __getattr__ = lazily(__name__)

__all__ = [
    "ADVERSARIES",
    "Adversary",
    "Attack",
    "BestRatio",
    "Exchange",
    "Falsification",
    "Finding",
    "Piece",
    "Ratio",
    "Schedule",
    "VictimError",
    "WorstCase",
    "attack",
    "exchanges",
    "falsify",
    "ratio",
    "read_schedule",
    "schedule_of",
    "shrink",
    "worst_case",
]
