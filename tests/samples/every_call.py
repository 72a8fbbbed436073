"""A notebook's cell: a class of its own, and every call of the library."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

from deltaphi.adversaries import VictimError, attack, falsify, worst_case
from deltaphi.porting import Port, conform
from deltaphi.proofs import check, verify
from deltaphi.proofs.audit import audit
from deltaphi.reference import (
    AlgorithmError,
    Balancer,
    FlowTimeInstance,
    LoadBalancingInstance,
    SetCoverInstance,
    load_algorithm,
    optimum,
    run,
)

PORT = ["node", "examples/javascript/port.mjs"]


class First(Balancer):
    step_seconds = 0.3

    def __init__(self, machines):
        pass

    def decide(self, event):
        return next(m for m, time in enumerate(event.times) if time is not None)


class Loops(First):
    def decide(self, event):
        while True:
            pass


def failure(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except (AlgorithmError, VictimError) as error:
        return str(error)
    return "no failure"


def conforms():
    with Port(PORT, timeout=600) as port:
        return conform(port, ["srpt"], examples=2).passed


JOBS = FlowTimeInstance([0, 0, 1], [2, 1, 1])
TIMES = LoadBalancingInstance([[1, 2]], 2)
# Large enough to go to the solver's process.
RING = SetCoverInstance(150, [[n, (n + 1) % 150, (7 * n + 3) % 150] for n in range(150)], range(1, 151))
PATIENT = {"seconds": 600, "tries": 20}
CALLS = {
    "check": lambda: check("x^2 + 1 >= 2*x", timeout=600).verdict == "proved",
    "refute": lambda: check("x^2 >= x", timeout=600).verdict == "refuted",
    "verify": lambda: verify("halving", timeout=600).theorems[0].verdict == "proved",
    "run": lambda: run("srpt", JOBS).cost.lower == 6,
    "hang": lambda: "no answer in 0.3 s" in failure(run, load_algorithm(Loops), TIMES),
    "audit": lambda: audit("fifo", JOBS, proof="srpt").failed,
    "optimum": lambda: optimum(RING, timeout=600).value.is_exact,
    "attack": lambda: attack("two-experts", size=4).cost.lower == 4,
    "falsify": lambda: falsify("fifo", "cost <= OPT", seconds=600).counterexample is not None,
    "worst_case": lambda: worst_case(load_algorithm(First), 2, jobs=2, **PATIENT).tried >= 20,
    "conform": conforms,
}


def wrong_calls():
    return [name for name, call in CALLS.items() if not call()]


def in_threads():
    with ThreadPoolExecutor(4) as pool:
        running = {name: pool.submit(call) for name, call in CALLS.items()}
    return [name for name, call in running.items() if not call.result()]


def in_a_pool(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        return pool.apply(wrong_calls)
