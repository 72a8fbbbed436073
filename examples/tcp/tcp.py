"""TCP acknowledgement: an acknowledgement costs `fee`, and a packet costs 1 for each tick that it waits."""

from dataclasses import dataclass

from deltaphi import Player, Problem


@dataclass(frozen=True)
class Acknowledgement(Problem):
    fee: int = 4
    burst: int = 2

    def start(self):
        return 0  # The configuration is the number of packets that wait.

    def requests(self):
        return range(self.burst + 1)  # The packets that arrive in one tick.

    def decisions(self, waiting, packets):
        # No optimum pays more than the fee for one tick. Leaving that out keeps the configurations finite.
        return ["ack", "wait"] if waiting + packets <= self.fee else ["ack"]

    def step(self, waiting, packets, decision):
        return (0, self.fee) if decision == "ack" else (waiting + packets, waiting + packets)


class Balance(Player):
    """Acknowledges just before the delay since the last acknowledgement would pass the fee."""

    problem = Acknowledgement
    proof = "tcp.proof"

    def __init__(self, setting):
        self.fee, self.waiting, self.delay = setting.fee, 0, 0

    def decide(self, packets):
        self.waiting += packets
        self.delay += self.waiting
        if self.delay <= self.fee:
            return "wait"
        self.waiting = self.delay = 0
        return "ack"


def features(player, waiting, rival_waiting):
    """The rival is ahead if it has acknowledged since we did."""
    ahead = rival_waiting < waiting
    return {
        "fee_ahead": player.fee if ahead else 0,
        "delay_ahead": player.delay if ahead else 0,
        "delay_behind": 0 if ahead else player.delay,
    }
