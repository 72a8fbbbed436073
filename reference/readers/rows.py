"""Requests as rows of a text or CSV file."""

from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.problem import Problem
from deltaphi.reference.readers.options import ReadOptions


def read_requests(text: str, is_table: bool, options: ReadOptions, setting: Problem) -> RequestInstance:
    """Read a request from each row."""
    return RequestInstance(setting, text.split())
