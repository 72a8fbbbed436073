"""A port of three of the example problems' algorithms. Its argument names a fault to plant."""

import json
import sys
from fractions import Fraction

FAULT = sys.argv[1]


def counter(start):
    at = remote = 0
    message = yield {}
    while True:
        remote += message["request"] != at
        if remote == int(start["options"]["patience"]) + (FAULT == "late"):
            at, remote = message["request"], 0
        message = yield {"decision": at}


def leader(start):
    mean, seen = [Fraction(1, 2)] * start["setting"]["dimension"], 0
    yield {}
    while True:
        shown = yield {"decision": list(map(float if FAULT == "floats" else str, mean))}
        seen += 1
        mean = [old + (Fraction(new) - old) / seen for old, new in zip(mean, shown["request"], strict=True)]
        yield {}


def patience(start):
    weights, ticks = [4, 6, 9 + (FAULT == "odds")], 0
    message = yield {}
    while True:
        decision = None
        if message["request"] == "free":
            ticks = 0
        elif ticks is not None:
            drawn = yield {"odds": [["spin", sum(weights[ticks + 1 :])], ["sleep", weights[ticks]]]}
            decision = drawn["outcome"]
            ticks = None if decision == "sleep" else ticks + 1
        message = yield {"decision": decision}


RUNS = {
    "migration:Counter": counter,
    "forecasting:FollowTheLeader": leader,
    "spinning:RandomPatience": patience,
}
for message in map(json.loads, sys.stdin):
    if message["event"] == "hello":
        reply = {"protocol": 1, "algorithms": list(RUNS)}
    elif message["event"] == "start":
        reply = next(run := RUNS[message["algorithm"]](message))
    else:
        reply = run.send(message)
    print(json.dumps(reply), flush=True)
