"""A typed program that uses each package's public interface. It passes `mypy --strict`.

python examples/typed_user.py node examples/javascript/port.mjs
"""

import sys
from fractions import Fraction

from deltaphi.adversaries import Attack, attack, falsify
from deltaphi.porting import Conformance, Port, conform
from deltaphi.proofs import Verdict, check
from deltaphi.reference import (
    Advice,
    Enclosure,
    FlowTimeInstance,
    Outcome,
    Voter,
    load_algorithm,
    optimum,
    run,
)


class FollowTheLeader(Voter):
    """Repeats the expert who has made the fewest mistakes."""

    def __init__(self, experts: int) -> None:
        self.mistakes = [0] * experts
        self.predictions: tuple[int, ...] = ()

    def decide(self, event: Advice) -> int:
        self.predictions = event.predictions
        return event.predictions[self.mistakes.index(min(self.mistakes))]

    def learn(self, event: Outcome) -> None:
        for expert, prediction in enumerate(self.predictions):
            self.mistakes[expert] += prediction != event.outcome


def main(command: list[str]) -> None:
    """Run, prove, attack, and test the port that `command` starts."""
    jobs = FlowTimeInstance(releases=[0, 0, 1], sizes=[3, 1, Fraction(1, 2)])
    round_robin = load_algorithm("round-robin", speed=3)
    cost: Enclosure | None = run(round_robin, jobs).cost
    best: Fraction = optimum(jobs).value.upper
    print(f"round robin at speed 3 costs {cost}, and the optimum at speed 1 is {best}")

    verdict: Verdict = check("s/(s - 2) <= 3", given=["s >= 3"]).verdict
    print(f"its ratio s/(s - 2) is at most 3 from speed 3 on: {verdict}")

    beaten: Attack = attack("two-experts", load_algorithm(FollowTheLeader), size=10)
    print(f"following the leader makes {beaten.cost} mistakes, and the best expert {beaten.optimum}")
    found = falsify("round-robin", "cost <= optimum", tries=200).counterexample
    if found is not None:
        print(f"round robin is not optimal on {len(found.instance)} jobs")

    with Port(command) as port:
        outcome: Conformance = conform(port, ["round-robin"], examples=10)
        print(f"the port conforms: {outcome.passed}; it costs {run(port.playing(round_robin), jobs).cost}")


if __name__ == "__main__":
    main(sys.argv[1:])
