"""Attacks on online algorithms: known constructions, the exchange argument, and two searches.

The Hypothesis strategies are in `deltaphi.adversaries.strategies`.
"""

from deltaphi.adversaries.attacking import ADVERSARIES, Adversary, Attack, attack
from deltaphi.adversaries.exchange import Exchange, exchanges
from deltaphi.adversaries.falsifying import Falsification, falsify
from deltaphi.adversaries.outcomes import Finding, VictimError
from deltaphi.adversaries.schedule_files import read_schedule
from deltaphi.adversaries.schedules import Piece, Schedule, schedule_of
from deltaphi.adversaries.search.worst import WorstCase, worst_case
from deltaphi.adversaries.shrinking import shrink

__all__ = [
    "ADVERSARIES",
    "Adversary",
    "Attack",
    "Exchange",
    "Falsification",
    "Finding",
    "Piece",
    "Schedule",
    "VictimError",
    "WorstCase",
    "attack",
    "exchanges",
    "falsify",
    "read_schedule",
    "schedule_of",
    "shrink",
    "worst_case",
]
