"""Load balancing in the report."""

from deltaphi.cli.reporting.exhibits import Exhibit, Plan

EXHIBIT = Exhibit(
    3,
    "Load balancing",
    ("softmax-greedy", "softmax-doubling", "load-balancing-lower-bound"),
    {
        "softmax-greedy": Plan("softmax-star", options={"target": 1}),
        "softmax-doubling": Plan("load-balancing", algorithm="softmax-greedy"),
    },
)
